"""What is free on one node, and whether a Pod fits into it."""

from collections.abc import Iterable
from dataclasses import dataclass

from raytide.gpu.requests import GpuRequest
from raytide.pool.cards import ALL_CORES, Card, CardFilter, Slice
from raytide.pool.node_info import NO_LOAD, Load, NodeInfo, add_load
from raytide.pool.nodes import MILLI, Node
from raytide.pool.pods import PoolPod, Requests, slice_of


@dataclass(frozen=True, slots=True, eq=False)
class Room:
    node: Node
    free: dict[str, int]
    loads: dict[str, Load]

    @classmethod
    def of(cls, node: Node, info: NodeInfo | None = None) -> "Room":
        requested, loads = (info.requested, info.loads) if info else ({}, {})
        return cls(node, {r: n - requested.get(r, 0) for r, n in node.allocatable.items()}, loads)

    def with_pods(self, pods: Iterable[PoolPod]) -> "Room":
        return Room(self.node, self.free.copy(), self.loads.copy())._changed(pods, 1)

    def without(self, pods: Iterable[PoolPod]) -> "Room":
        return Room(self.node, self.free.copy(), self.loads.copy())._changed(pods, -1)

    def lacking(self, requests: Requests) -> dict[str, int]:
        """Returns how much more of each of the node's resources a Pod needs."""
        free = self.free
        return {r: n - free.get(r, 0) for r, n in requests.amounts if n > free.get(r, 0)}

    def fit(self, requests: Requests, cards: CardFilter) -> tuple[Slice, ...] | None:
        """Returns the slices that a Pod would get here, or None if it does not fit."""
        return None if self.lacking(requests) else self.slices_for(requests, cards)

    def slices_for(self, requests: Requests, cards: CardFilter) -> tuple[Slice, ...] | None:
        """Returns the slices that a Pod would get, on the fullest cards that have room."""
        if not self.node.cards:
            return None if requests.is_sliced else ()
        loads, taken = self.loads.copy(), list[Slice]()
        for request in requests.gpus:
            usable = [
                card
                for card in self.node.cards.values()
                if has_room(card, loads.get(card.id, NO_LOAD), request) and cards.accepts(card)
            ]
            if len(usable) < request.count:
                return None
            usable.sort(key=lambda card: card.memory - loads.get(card.id, NO_LOAD)[1])
            for card in usable[: request.count]:
                taken.append(slice_of(request, card))
                add_load(loads, taken[-1], 1)
        return tuple(taken)

    def missing_gpus(self, requests: Requests) -> float:
        """Returns a number of GPUs that at least has to be freed for a Pod."""
        if not self.node.cards:
            free = self.free
            return sum([max(0, n - free.get(name, 0)) for name, n in requests.devices]) / MILLI
        request, loads = requests.gpus[0], self.loads
        asked, whole = request.memory, (request.memory_percentage or 100) / 100 - 1
        missing = [
            (loads.get(name, NO_LOAD)[1] + asked) / card.memory + (-1 if asked else whole)
            for name, card in self.node.cards.items()
        ]
        return sum([part for part in sorted(missing)[: request.count] if part > 0])

    def card_has_room(self, card: Card, request: GpuRequest) -> bool:
        return has_room(card, self.loads.get(card.id, NO_LOAD), request)

    def _changed(self, pods: Iterable[PoolPod], sign: int) -> "Room":
        free, loads = self.free, self.loads
        for pod in pods:
            for name, amount in pod.requests.amounts:
                if name in free:
                    free[name] -= sign * amount
            for part in pod.slices:
                add_load(loads, part, sign)
        return self


def has_room(card: Card, load: Load, request: GpuRequest) -> bool:
    """Whether a card takes another container, by HAMi's rules."""
    containers, memory, cores = load
    _, asked_memory, asked_cores = slice_of(request, card)
    if containers >= card.slots or memory + asked_memory > card.memory:
        return False
    # All the cores mean the card alone, and a container with no limit needs some to be left.
    is_exclusive = asked_cores == ALL_CORES == card.cores
    return cores + max(1, asked_cores) <= card.cores and not (is_exclusive and containers)
