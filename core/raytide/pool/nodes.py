"""What a pool needs to know of a Node."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from raytide.api.raycluster.gpu_profiles import GpuProfile
from raytide.gpu.requests import counts_gpus
from raytide.meta import quantity
from raytide.meta.base import Json
from raytide.pool.cards import Card, read_cards
from raytide.pool.selectors import Taint

# Amounts are whole thousandths, as Kubernetes' own are.
MILLI = 1000
_CORDON = Taint("node.kubernetes.io/unschedulable", "", "NoSchedule")
_KARPENTER_LABEL = "karpenter.sh/nodepool"


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    name: str
    # Its cards if they are sliced, or else the devices that it advertises.
    gpus: int
    allocatable: Mapping[str, int]
    labels: Mapping[str, str] = field(default_factory=dict)
    taints: tuple[Taint, ...] = ()
    cards: Mapping[str, Card] = field(default_factory=dict)

    @property
    def is_consolidated(self) -> bool:
        """Whether a node autoscaler is known to remove the node once it is empty."""
        return _KARPENTER_LABEL in self.labels


def read_node(profile: GpuProfile, body: Json) -> Node:
    metadata, spec = body["metadata"], body.get("spec", {})
    written = body.get("status", {}).get("allocatable", {})
    allocatable = {name: int(quantity.parse(amount) * MILLI) for name, amount in written.items()}
    devices = sum(n for name, n in allocatable.items() if counts_gpus(name, profile)) // MILLI
    # The annotation outlives a device plugin that has been removed.
    cards = read_cards(metadata.get("annotations", {})) if devices else ()
    taints = [Taint(t["key"], t.get("value", ""), t["effect"]) for t in spec.get("taints") or ()]
    return Node(
        name=metadata["name"],
        gpus=len(cards) or devices,
        allocatable=allocatable,
        labels=metadata.get("labels", {}),
        taints=tuple(dict.fromkeys([*taints, *[_CORDON] * bool(spec.get("unschedulable"))])),
        cards={card.id: card for card in cards},
    )
