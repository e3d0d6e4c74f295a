"""Which devices a node has, and what a container learns about those it was given."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

_LONGEST_NODE_NAME = 48  # the kubelet allows 63 characters for the whole id


class Devices(Protocol):
    def ids(self) -> Sequence[str]: ...

    def allocate(self, ids: Sequence[str]) -> Mapping[str, str]:
        """The environment of a container for which the kubelet chose these devices."""


@dataclass(frozen=True)
class WholeCards:
    """Each device is one card, as with a plain device plugin."""

    node: str
    count: int

    def ids(self) -> Sequence[str]:
        node = self.node
        if len(node) > _LONGEST_NODE_NAME:
            node = (
                f"{node[: _LONGEST_NODE_NAME - 9]}-{hashlib.sha256(node.encode()).hexdigest()[:8]}"
            )
        return [f"GPU-{node}-{index}" for index in range(self.count)]

    def allocate(self, ids: Sequence[str]) -> Mapping[str, str]:
        return {"NVIDIA_VISIBLE_DEVICES": ",".join(ids)}
