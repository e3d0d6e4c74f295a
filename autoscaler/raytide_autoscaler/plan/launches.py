"""Deciding which workers pending work needs, and saying why each piece of it waits."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from raytide.api.pods import Cause
from raytide.api.resources import CPU, GPU
from raytide_autoscaler.plan.demand import Gang, LabelRule, Shape, matches
from raytide_autoscaler.plan.fleet import Group, Phase
from raytide_autoscaler.plan.layout import RUNNING, Layout, Slot, initial_layout, suitable_groups
from raytide_autoscaler.plan.ray_state import Node, RayState
from raytide_autoscaler.plan.room import Room

TASK, GANG, REQUEST = "task or actor", "placement group", "request_resources"

PLACING = "RayIsPlacing"
WORKERS_STARTING = "WorkersStarting"
MAX_REPLICAS = "MaxReplicas"
THROTTLED = "Throttled"
NO_GROUP_FITS = "NoGroupFits"
NODES_BUSY = "NodesBusy"


@dataclass(frozen=True)
class Waiting:
    kind: str
    shape: Shape
    count: int
    cause: Cause


@dataclass(frozen=True)
class Need:
    launches: Mapping[str, int]
    # The workers, ordered ones included, that pending work is counting on.
    workers: frozenset[str]
    waiting: tuple[Waiting, ...]


def find_need(
    groups: Sequence[Group], other_nodes: Sequence[Node], ray: RayState, *, conservative: bool
) -> Need:
    if not (ray.tasks or ray.gangs or ray.requested):
        return Need({}, frozenset(), ())
    layout, waiting = initial_layout(groups, other_nodes), list[Waiting]()
    for gang in ray.gangs:
        layout, entries = _place_gang(layout, gang)
        waiting += entries
    budget = _conservative_budget(groups) if conservative else math.inf
    waiting += _place_shapes(layout, TASK, ray.tasks, budget)
    if ray.requested:
        layout = layout.emptied()
        unmet = _place_shapes(layout, REQUEST, ray.requested, budget)
        waiting += (entry for entry in unmet if entry.cause.reason != PLACING)
    return Need(dict(+layout.launches), frozenset(layout.needed), tuple(waiting))


def _place_shapes(
    layout: Layout, kind: str, demand: Mapping[Shape, int], budget: float
) -> Iterator[Waiting]:
    for shape in _largest_first(demand):
        placed = layout.place(shape, demand[shape], budget=budget - layout.launches.total())
        causes = Counter[Cause]()
        for slot, count in placed:
            causes[_wait_for(slot)] += count
        if unplaced := demand[shape] - causes.total():
            causes[_why_unplaced(layout, shape)] = unplaced
        yield from (Waiting(kind, shape, count, cause) for cause, count in causes.items())


def _place_gang(layout: Layout, gang: Gang) -> tuple[Layout, list[Waiting]]:
    """Launches for all of the bundles or for none."""
    bundles = Counter(gang.bundles)
    if gang.strategy == "STRICT_PACK":
        bundles = Counter([_merged(gang.bundles)])
    spread = gang.id if gang.strategy == "STRICT_SPREAD" else None
    trial, slots = layout.copy(), list[Slot]()
    for shape in _largest_first(bundles):
        placed = trial.place(shape, bundles[shape], spread=spread)
        if sum(count for _, count in placed) < bundles[shape]:
            cause = _why_unplaced(trial, shape)
            return layout, [Waiting(GANG, s, count, cause) for s, count in bundles.items()]
        slots += (slot for slot, _ in placed)
    if not slots:
        return layout, []
    cause = _wait_for(max(slots, key=lambda slot: slot.origin != RUNNING))
    return trial, [Waiting(GANG, shape, count, cause) for shape, count in bundles.items()]


def _merged(bundles: Sequence[Shape]) -> Shape:
    amounts, rules = Counter[str](), set[LabelRule]()
    for bundle in bundles:
        amounts.update(dict(bundle.amounts))
        rules.update(bundle.selectors[0])
    return Shape(tuple(sorted(amounts.items())), (tuple(sorted(rules)),))


def _largest_first(shapes: Iterable[Shape]) -> list[Shape]:
    def size(shape: Shape) -> tuple[bool, int, int, int, Shape]:
        picky = any(shape.selectors)
        return picky, shape.amount(GPU), len(shape.amounts), shape.amount(CPU), shape

    return sorted(shapes, key=size, reverse=True)


def _conservative_budget(groups: Sequence[Group]) -> int:
    running = sum(len(group.in_phase(Phase.BUSY, Phase.IDLE)) for group in groups)
    coming = sum(len(group.in_phase(Phase.STARTING)) + group.unborn for group in groups)
    return max(1, running) - coming


def _wait_for(slot: Slot) -> Cause:
    if slot.origin == RUNNING:
        return Cause(PLACING, "a running node appears to have room")
    return Cause(WORKERS_STARTING, f"workers of group {slot.group} are on their way")


def _why_unplaced(layout: Layout, shape: Shape) -> Cause:
    groups = {
        group.name: group
        for selector in shape.selectors
        for group in suitable_groups(layout.groups, shape, selector)
    }
    if any(layout.headroom(group) for group in groups.values()):
        return Cause(THROTTLED, "upscalingMode Conservative waits for the starting workers first")
    if groups:
        limits = ", ".join(f"{name} ({group.spec.ceiling})" for name, group in groups.items())
        return Cause(MAX_REPLICAS, f"every group that fits is at its maxReplicas: {limits}")
    for slot in layout.slots:
        if Room.of(slot.total).holds(shape) and any(
            matches(s, slot.labels) for s in shape.selectors
        ):
            return Cause(NODES_BUSY, "only nodes that are in use fit, and no group could add one")
    return Cause(NO_GROUP_FITS, "no worker group has these resources and labels on one node")
