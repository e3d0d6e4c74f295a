"""Seeded random cases: every plan is feasible, within bounds, repeatable and stable."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from benchmarks.planner.cases import gpus_of, random_case, scaled, with_slices
from benchmarks.planner.exact import fewest_gpus
from raytide.packing.demand import LabelRule
from raytide.packing.planner import plan
from raytide.packing.result import SERVED
from raytide.packing.supply import NEW, State
from tests.unit.packing.checker import check

ZONES = ("east", "west")


def with_every_feature(seed, make=random_case):
    rng, (supply, demand) = random.Random(-seed), make(seed)

    def rarely(usual, *others):
        return rng.choice(others) if rng.random() < 0.2 else usual

    def with_selectors(shape):
        rules = [(LabelRule("zone", (zone,)),) for zone in rng.sample(ZONES, rng.randint(1, 2))]
        return rarely(shape, replace(shape, selectors=tuple(rules)))

    offers = tuple(
        replace(
            offer,
            labels={"zone": rng.choice(ZONES)},
            hosts=rarely(1, 2, 3),
            priority=rarely(0, 1, -1),
            cost=rarely(None, Fraction(1), Fraction(7, 2)),
            card_share=rarely(offer.card_share, Fraction(1, 4)),
            backed_off=rarely(False, True),
            spare=rarely(0, 1, 2),
        )
        for offer in supply.offers
    )
    nodes = list(supply.nodes)
    for number in range(rng.choice((0, 0, 2))):
        nodes += rng.choice(offers).replica(f"old-{number}", rng.choice(list(State)))
    limits = {"gpu_cap": rarely(None, 8, 20), "launch_budget": rarely(None, 0, 1, 3)}
    tasks = {with_selectors(shape): count for shape, count in demand.tasks.items()}
    some = rng.choice(list(tasks))
    return (
        replace(supply, offers=offers, nodes=tuple(nodes), **limits),
        replace(
            demand,
            tasks=tasks,
            requested=rarely({}, {some: 6}),
            distrusted=frozenset(rarely((), [some], ["pg0"])),
        ),
    )


def slices_with_every_feature(seed):
    return with_every_feature(seed, with_slices)


def applied(supply, result, rng):
    """The next round's supply, in another order, and the names of the workers launched."""
    nodes, offers, names = list(supply.nodes), [], set()
    for offer in supply.offers:
        count = result.launches.get(offer.name, 0)
        offers.append(replace(offer, headroom=offer.headroom - count))
        for number in range(count):
            names.add(name := f"pod-{offer.name}-{number:03}")
            nodes += offer.replica(name, State.STALLED if offer.backed_off else State.STARTING)
    rng.shuffle(nodes)
    rng.shuffle(offers)
    budget = supply.launch_budget and supply.launch_budget - len(names)
    return replace(supply, offers=tuple(offers), nodes=tuple(nodes), launch_budget=budget), names


def assert_feasible_and_stable(supply, demand, seed):
    first = plan(supply, demand)
    check(supply, demand, first)
    later, launched = applied(supply, first, random.Random(seed))
    second = plan(later, demand)
    check(later, demand, second)
    assert second.launches == {}
    assert second.workers == first.workers | launched


def partly_joined(supply, demand, result, rng):
    """About half of the launched workers join and take the tasks planned for them."""
    nodes, tasks, launched = list(supply.nodes), Counter(demand.tasks), Counter()
    for node, shares in result.placements:
        if node.worker.startswith(NEW):
            launched[node.group] += 1
            node = replace(node, worker=f"pod-{len(nodes)}", state=State.STARTING)
            if rng.random() < 0.5:
                free = Counter(node.free)
                for share in (share for share in shares if not share.gang):
                    tasks[share.shape] -= share.amount
                    free.subtract({name: n * share.amount for name, n in share.shape.amounts})
                node = replace(node, state=State.BUSY, free=dict(free))
            nodes.append(node)
    offers = tuple(replace(o, headroom=o.headroom - launched[o.name]) for o in supply.offers)
    return replace(supply, offers=offers, nodes=tuple(nodes)), replace(demand, tasks=+tasks)


@pytest.mark.parametrize("make", [random_case, with_every_feature, slices_with_every_feature])
@pytest.mark.parametrize("seed", range(120))
def test_a_plan_is_feasible_and_stands_once_applied(make, seed):
    assert_feasible_and_stable(*make(seed), seed)


@pytest.mark.parametrize("seed", range(100))
def test_nothing_more_is_launched_as_workers_join(seed):
    supply, demand = random_case(seed)
    later = partly_joined(supply, demand, plan(supply, demand), random.Random(seed))
    assert plan(*later).launches == {}


@pytest.mark.parametrize("seed", range(30))
def test_the_order_of_the_input_does_not_matter(seed):
    supply, demand = with_every_feature(seed)
    backwards = replace(supply, offers=supply.offers[::-1], nodes=supply.nodes[::-1])
    tasks = dict(reversed(demand.tasks.items()))
    assert plan(backwards, replace(demand, tasks=tasks)) == plan(supply, demand)


@pytest.mark.parametrize("make", [random_case, with_slices])
def test_gpus_are_within_half_a_percent_of_the_optimum(make):
    ours = best = 0
    for seed in range(120):
        supply, demand = make(seed)
        result, optimum = plan(supply, demand), fewest_gpus(supply, demand)
        served = all(entry.cause.reason in SERVED for entry in result.waiting)
        assert served == (optimum is not None), seed
        if served:
            ours, best = ours + gpus_of(supply, result.launches), best + optimum
    assert 0 < best <= ours <= best * 1.005


@pytest.mark.parametrize("seed", range(50, 60))
def test_a_case_ten_times_as_large_is_feasible_and_close_to_the_optimum(seed):
    supply, demand = scaled(random_case(seed), 10)
    result, optimum = plan(supply, demand), fewest_gpus(supply, demand)
    check(supply, demand, result)
    assert all(entry.cause.reason in SERVED for entry in result.waiting) == (optimum is not None)
    assert optimum is None or gpus_of(supply, result.launches) <= optimum * 1.02
