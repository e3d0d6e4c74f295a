"""Checks a plan against its input, with none of the planner's own logic."""

from collections import Counter, defaultdict

from benchmarks.planner.exact import fits_node
from raytide.packing.demand import UNIT, matches
from raytide.packing.result import SERVED, TASK
from raytide.packing.supply import NEW, State


def check(supply, demand, plan):
    _check_bounds(supply, demand, plan)
    _check_nodes(supply, plan)
    _check_tasks(demand, plan)
    _check_gangs(demand, plan)


def _check_bounds(supply, demand, plan):
    offers = {offer.name: offer for offer in supply.offers}
    assert all(0 < count <= offers[name].headroom for name, count in plan.launches.items())
    launched = sum(
        offers[name].resources.get("GPU", 0) * offers[name].hosts * count
        for name, count in plan.launches.items()
    )
    if supply.gpu_cap is not None and launched:
        held = sum(node.total.get("GPU", 0) for node in supply.nodes if node.worker)
        assert held + launched <= supply.gpu_cap * UNIT
    if supply.launch_budget is not None and not demand.gangs:
        assert sum(plan.launches.values()) <= max(0, supply.launch_budget)
    if supply.pod_headroom is not None:
        assert (
            sum(offers[name].hosts * n for name, n in plan.launches.items()) <= supply.pod_headroom
        )
    assert plan.spares <= plan.workers <= {node.worker for node in supply.nodes}


def _check_nodes(supply, plan):
    offers = {offer.name: offer for offer in supply.offers}
    unused, new = Counter(map(id, supply.nodes)), Counter()
    for node, shares in plan.placements:
        if node.worker.startswith(NEW):
            new[node.group] += 1
            assert node.free == offers[node.group].resources
        else:
            unused[id(node)] -= 1
            assert unused[id(node)] >= 0
            assert not node.worker or node.worker in plan.workers - plan.spares
        assert node.state != State.DRAINING
        assert fits_node(node.free, [s.shape for s in shares for _ in range(s.amount)])
        for share in shares:
            assert any(matches(selector, node.labels) for selector in share.shape.selectors)
    assert all(n <= plan.launches[name] * offers[name].hosts for name, n in new.items())


def _check_tasks(demand, plan):
    placed, served, listed = Counter(), Counter(), Counter()
    for _, shares in plan.placements:
        for share in shares:
            placed[share.shape] += 0 if share.gang else share.amount
    for entry in plan.waiting:
        if entry.kind == TASK:
            listed[entry.shape] += entry.count
            served[entry.shape] += entry.count if entry.cause.reason in SERVED else 0
    assert listed == Counter(demand.tasks)
    assert placed == served


def _check_gangs(demand, plan):
    bundles, hosts = defaultdict(Counter), defaultdict(dict)
    for index, (node, shares) in enumerate(plan.placements):
        for share in shares:
            bundles[share.gang][share.shape] += share.amount
            hosts[share.gang][index] = node
    for gang in demand.gangs:
        if gang.id not in bundles:
            continue
        assert bundles[gang.id] == Counter(gang.bundles)
        if gang.strategy == "STRICT_PACK":
            assert len(hosts[gang.id]) == 1
        if gang.strategy == "STRICT_SPREAD":
            assert len(hosts[gang.id]) == len(gang.bundles)
            assert not any(gang.id in node.gangs for node in hosts[gang.id].values())
