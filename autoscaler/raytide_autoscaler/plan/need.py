"""Putting the cluster to the packing planner, and keeping its answer while nothing changes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from raytide.api.options import AutoscalerOptions
from raytide.packing import planner, result, supply
from raytide.packing.demand import Demand
from raytide.packing.supply import Offer, State, Supply
from raytide_autoscaler.plan.fleet import Group, Phase, Worker, unborn_name
from raytide_autoscaler.plan.ray_state import Node

_STATES = {Phase.BUSY: State.BUSY, Phase.IDLE: State.IDLE, Phase.DRAINING: State.DRAINING}


@dataclass(frozen=True)
class Need:
    supply: Supply
    demand: Demand
    answer: result.Plan


def find_need(before: Need | None, offered: Supply, demand: Demand) -> Need:
    if before and (before.supply, before.demand) == (offered, demand):
        return before
    answer = planner.plan(offered, demand)
    return Need(offered, demand, _without_stalled_at_the_cap(offered, demand, answer) or answer)


def supply_of(
    groups: Sequence[Group],
    others: Sequence[supply.Node],
    backed_off: Collection[str],
    options: AutoscalerOptions,
) -> Supply:
    offers, nodes = [], list(others)
    for group in groups:
        headroom = max(0, group.spec.ceiling - group.size)
        offer = replace(group.offer, headroom=headroom, backed_off=group.name in backed_off)
        offers.append(offer)
        for worker in group.workers:
            nodes += _nodes_of(worker, offer)
        for number in range(group.unborn):
            nodes += offer.replica(unborn_name(group, number), State.ORDERED)
    conservative = options.upscaling_mode == "Conservative"
    return Supply(
        offers=tuple(offers),
        nodes=tuple(nodes),
        gpu_cap=options.max_gpus,
        launch_budget=_conservative_budget(groups) if conservative else None,
    )


def running_node(node: Node, state: State, worker: str = "", group: str = "") -> supply.Node:
    return supply.Node(
        state=state,
        total=node.total,
        free=node.free,
        worker=worker,
        group=group,
        labels=node.labels,
        gangs=node.gangs,
    )


def _nodes_of(worker: Worker, offer: Offer) -> Iterator[supply.Node]:
    if worker.phase == Phase.STARTING:
        stalled = offer.backed_off and worker.is_held_up
        yield from offer.replica(worker.name, State.STALLED if stalled else State.STARTING)
    elif (state := _STATES.get(worker.phase)) is not None:
        yield from (running_node(node, state, worker.name, offer.name) for node in worker.nodes)


def _without_stalled_at_the_cap(
    offered: Supply, demand: Demand, answer: result.Plan
) -> result.Plan | None:
    """Stalled workers can fill the GPU cap. If another group would serve, they have to go first."""
    waits_on_stalled = any(w.cause.reason == result.WORKERS_STALLED for w in answer.waiting)
    if offered.gpu_cap is None or not waits_on_stalled or answer.launches:
        return None
    held_back = {offer.name for offer in offered.offers if offer.backed_off}
    unstarted = (State.STALLED, State.ORDERED)
    freed = replace(
        offered,
        offers=tuple(replace(o, headroom=0) if o.backed_off else o for o in offered.offers),
        nodes=tuple(
            n for n in offered.nodes if not (n.group in held_back and n.state in unstarted)
        ),
    )
    other = planner.plan(freed, demand)
    return replace(answer, workers=other.workers) if other.launches else None


def _conservative_budget(groups: Sequence[Group]) -> int:
    running = sum(len(group.in_phase(Phase.BUSY, Phase.IDLE)) for group in groups)
    starting = (w for group in groups for w in group.in_phase(Phase.STARTING) if not w.is_held_up)
    return max(1, running) - sum(1 for _ in starting) - sum(group.unborn for group in groups)
