"""A trial placement of work on the nodes that exist, are coming, or could be launched."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from raytide.api.resources import CPU, GPU, MEMORY
from raytide_autoscaler.plan.demand import Selector, Shape, matches
from raytide_autoscaler.plan.fleet import Group, Phase
from raytide_autoscaler.plan.ray_state import Node
from raytide_autoscaler.plan.room import Room

RUNNING, ORDERED, NEW = "running", "ordered", "new"


@dataclass(frozen=True, kw_only=True)
class Slot:
    """One node. `worker` names its replica, and is empty for a node that we do not scale."""

    origin: str
    group: str = ""
    worker: str = ""
    total: Mapping[str, int]
    room: Room
    labels: Mapping[str, str]
    gangs: frozenset[str] = frozenset()


@dataclass
class Layout:
    groups: Sequence[Group]
    slots: list[Slot]
    launches: Counter[str] = field(default_factory=Counter)
    # The workers that were given work, whether they exist or not.
    needed: set[str] = field(default_factory=set)

    def copy(self) -> "Layout":
        return Layout(self.groups, list(self.slots), Counter(self.launches), set(self.needed))

    def emptied(self) -> "Layout":
        """The same nodes with nothing running on them."""
        return replace(self.copy(), slots=[replace(s, room=Room.of(s.total)) for s in self.slots])

    def place(
        self, shape: Shape, count: int, *, spread: str | None = None, budget: float = math.inf
    ) -> list[tuple[Slot, int]]:
        """Places as many as it can, launching at most `budget` replicas, and says where.

        With `spread`, a placement group's id, no node gets two of that group's bundles.
        """
        placed: list[tuple[Slot, int]] = []
        for selector in shape.selectors:
            start = 0
            while count:
                filled = list(self._fill(start, shape, selector, count, spread))
                placed += filled
                count -= sum(taken for _, taken in filled)
                start = len(self.slots)
                launched = count and self._launch(shape, selector, count, spread, budget)
                if not launched:
                    break
                budget -= launched
        return placed

    def headroom(self, group: Group) -> int:
        return max(0, group.spec.ceiling - group.size - self.launches[group.name])

    def _fill(
        self, start: int, shape: Shape, selector: Selector, count: int, spread: str | None
    ) -> Iterator[tuple[Slot, int]]:
        for index in range(start, len(self.slots)):
            slot = self.slots[index]
            taken = min(count, slot.room.holds(shape), 1 if spread else count)
            if taken <= 0 or spread in slot.gangs or not matches(selector, slot.labels):
                continue
            gangs = slot.gangs | {spread} if spread else slot.gangs
            self.slots[index] = replace(slot, room=slot.room.without(shape, taken), gangs=gangs)
            self.needed.add(slot.worker)
            yield slot, taken
            count -= taken
            if not count:
                return

    def _launch(
        self, shape: Shape, selector: Selector, count: int, spread: str | None, budget: float
    ) -> int:
        offers = []
        for group in suitable_groups(self.groups, shape, selector):
            per_node = 1 if spread else Room.of(group.resources).holds(shape)
            per_replica = per_node * group.spec.hosts
            replicas = int(min(-(-count // per_replica), self.headroom(group), budget))
            if replicas > 0:
                served = min(count, replicas * per_replica)
                offers.append((_price(group, replicas, served), group.name, group, replicas))
        if not offers:
            return 0
        *_, group, replicas = min(offers, key=lambda offer: offer[:2])
        first = self.launches[group.name]
        for number in range(first, first + replicas):
            self.slots += _future_slots(group, NEW, f"{group.name}/new/{number}")
        self.launches[group.name] += replicas
        return replicas


def initial_layout(groups: Sequence[Group], other_nodes: Iterable[Node]) -> Layout:
    """Work goes first where it keeps no worker that could leave, and last to what is not there."""
    slots = [_running_slot(node) for node in other_nodes]
    for phase in (Phase.BUSY, Phase.IDLE):
        slots += (
            _running_slot(node, group.name, worker.name)
            for group in groups
            for worker in group.in_phase(phase)
            for node in worker.nodes
        )
    starting = ((group, worker) for group in groups for worker in group.in_phase(Phase.STARTING))
    for group, worker in sorted(starting, key=lambda pair: bool(pair[1].pods[0].trouble)):
        slots += _future_slots(group, ORDERED, worker.name)
    for group in groups:
        for number in range(group.unborn):
            slots += _future_slots(group, ORDERED, unborn_name(group, number))
    return Layout(groups, slots)


def unborn_name(group: Group, number: int) -> str:
    return f"{group.name}/unborn/{number}"


def suitable_groups(groups: Sequence[Group], shape: Shape, selector: Selector) -> list[Group]:
    """Work that needs no GPU starts a GPU worker only if no other kind could ever hold it."""
    fitting = [
        group
        for group in groups
        if matches(selector, group.labels) and Room.of(group.resources).holds(shape)
    ]
    plain = [group for group in fitting if not group.resources.get(GPU) and group.spec.ceiling]
    return plain or fitting


def _price(group: Group, replicas: int, served: int) -> tuple[Fraction | int, ...]:
    pods = replicas * group.spec.hosts
    costs = (Fraction(pods * group.resources.get(name, 0), served) for name in (GPU, CPU, MEMORY))
    return (-group.spec.priority, *costs, Fraction(pods, served))


def _running_slot(node: Node, group: str = "", worker: str = "") -> Slot:
    return Slot(
        origin=RUNNING,
        group=group,
        worker=worker,
        total=node.total,
        room=Room.of(node.free),
        labels=node.labels,
        gangs=node.gangs,
    )


def _future_slots(group: Group, origin: str, worker: str) -> list[Slot]:
    slot = Slot(
        origin=origin,
        group=group.name,
        worker=worker,
        total=group.resources,
        room=Room.of(group.resources),
        labels=group.labels,
    )
    return [slot] * group.spec.hosts
