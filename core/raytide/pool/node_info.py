"""The Pods on each node and the sum of what they hold, kept up to date as the scheduler does."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from raytide.pool.cards import Slice
from raytide.pool.pods import PoolPod

# The containers on a card, and the memory and the cores that they hold.
Load = tuple[int, int, int]
NO_LOAD: Load = (0, 0, 0)


@dataclass(slots=True)
class NodeInfo:
    # Both are by UID.
    pods: dict[str, PoolPod] = field(default_factory=dict)
    deleting: dict[str, PoolPod] = field(default_factory=dict)
    requested: dict[str, int] = field(default_factory=dict)
    # By card.
    loads: dict[str, Load] = field(default_factory=dict)


class NodeInfos(dict[str, NodeInfo]):
    """By the node's name. Tenants can make up names, so whatever sums to nothing is dropped."""

    def __init__(self, pods: Iterable[PoolPod] = ()) -> None:
        super().__init__()
        for pod in pods:
            self.add(pod)

    def add(self, pod: PoolPod) -> None:
        info = self.get(pod.node) or self.setdefault(pod.node, NodeInfo())
        info.pods[pod.uid] = pod
        if pod.deletion_timestamp is not None:
            info.deleting[pod.uid] = pod
        _count(info, pod, 1)

    def remove(self, pod: PoolPod) -> None:
        info = self[pod.node]
        del info.pods[pod.uid]
        info.deleting.pop(pod.uid, None)
        _count(info, pod, -1)
        if not info.pods:
            del self[pod.node]


def add_load(loads: dict[str, Load], part: Slice, sign: int) -> None:
    card, asked_memory, asked_cores = part
    containers, memory, cores = loads.pop(card, NO_LOAD)
    if containers + sign:
        loads[card] = containers + sign, memory + sign * asked_memory, cores + sign * asked_cores


def _count(info: NodeInfo, pod: PoolPod, sign: int) -> None:
    for name, amount in pod.requests.amounts:
        if total := info.requested.pop(name, 0) + sign * amount:
            info.requested[name] = total
    for part in pod.slices:
        add_load(info.loads, part, sign)
