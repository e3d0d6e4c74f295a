"""Demands with more shapes than the search takes on."""

import random
from dataclasses import replace
from fractions import Fraction
from unittest.mock import Mock

import pytest

from benchmarks.planner.cases import STRATEGIES, gpus_of, half_free, random_case
from benchmarks.planner.exact import fewest_gpus
from benchmarks.planner.lower_bound import least_gpus
from benchmarks.planner.many_shapes import cut_from_nodes, differing_gangs, with_own_memory
from raytide.packing.demand import Demand, Shape
from raytide.packing.planner import plan
from raytide.packing.solver import best_fit, schedule
from raytide.packing.supply import State, Supply
from tests.unit.packing.builders import gang, node, offer, planned, reasons, shape
from tests.unit.packing.checker import check
from tests.unit.packing.test_properties import assert_feasible_and_stable, with_every_feature

GROUPS = half_free(0)


@pytest.mark.parametrize(
    "demand",
    [
        with_own_memory(300, (0.25, 0.5, 1, 1, 2), 48),
        with_own_memory(300, (0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1), 24),
        Demand(tasks=dict.fromkeys(with_own_memory(100, (0.5, 1, 2), 64).tasks, 50)),
        cut_from_nodes(600),
    ],
    ids=["own memory", "small fractions", "many of each", "cut from nodes"],
)
def test_the_gpus_are_within_three_percent_of_the_bound(demand):
    result = plan(GROUPS, demand)
    check(GROUPS, demand, result)
    assert reasons(result).keys() == {"WorkersStarting"}
    assert 1 <= gpus_of(GROUPS, result.launches) / least_gpus(GROUPS, demand.tasks) <= 1.03


def test_the_bound_is_never_above_the_optimum_and_sees_a_device_that_two_cannot_share():
    assert least_gpus(GROUPS, {Shape.of({"GPU": 0.6}): 5, Shape.of({"GPU": 0.4}): 1}) == 5
    for seed in range(1, 40, 2):
        supply, demand = random_case(seed)
        supply, demand = Supply(offers=supply.offers), Demand(tasks=demand.tasks)
        if (optimum := fewest_gpus(supply, demand)) is not None:
            assert least_gpus(supply, demand.tasks) <= optimum


def with_many_shapes(seed):
    """Returns a case with every feature, whose tasks each ask for their own memory."""
    rng, (supply, demand) = random.Random(seed), with_every_feature(seed)
    tasks = {}
    for base in rng.choices(list(demand.tasks), k=30):
        memory = ("memory", rng.randint(1, 24 * 2**30) * 10_000)
        tasks[replace(base, amounts=(*base.amounts, memory))] = rng.choice((1, 1, 3))
    gangs = differing_gangs(60, STRATEGIES).gangs if seed % 4 == 0 else demand.gangs
    return supply, replace(demand, tasks=tasks, gangs=gangs)


@pytest.mark.parametrize("seed", range(20))
def test_a_plan_is_feasible_and_stands_once_applied(seed):
    assert_feasible_and_stable(*with_many_shapes(seed), seed)


def test_of_many_placement_groups_at_a_limit_the_earliest_that_fit_are_served():
    pairs = [gang("PACK", [shape(GPU=1, CPU=1 + n / 100)] * 2, f"pg{n}") for n in range(100)]
    too_wide = gang("STRICT_PACK", [shape(GPU=1)] * 3, "wide")
    single = gang("PACK", [shape(GPU=1)], "single")
    result = planned([offer("g1", 21)], gangs=[too_wide, *pairs, single])
    assert result.gang_workers().keys() == {"single", *(f"pg{n}" for n in range(10))}


def test_cpu_work_of_many_shapes_uses_a_starting_gpu_worker():
    full, gpus = offer("c16", headroom=0), offer("g4", headroom=0)
    nodes = [node(full, "c", CPU=0), node(gpus, "g", State.STARTING)]
    result = planned([full, gpus], {shape(CPU=1 + n / 100): 1 for n in range(17)}, nodes=nodes)
    assert reasons(result) == {"WorkersStarting": 17} and result.workers == {"g"}


@pytest.mark.parametrize("cap", [None, 60])
def test_the_pass_that_confirms_a_plan_solves_nothing_again(monkeypatch, cap):
    solutions = Mock(wraps=schedule._admit_whole_gangs)
    monkeypatch.setattr(schedule, "_admit_whole_gangs", solutions)
    assert plan(replace(GROUPS, gpu_cap=cap), differing_gangs(60, STRATEGIES)).launches
    assert solutions.call_count == 1


def test_countless_tiny_tasks_take_a_bounded_number_of_steps(monkeypatch):
    steps = Mock(wraps=best_fit._nearest_first)
    monkeypatch.setattr(best_fit, "_nearest_first", steps)
    large = {Shape.of({"CPU": 9 + n / 100}): 1 for n in range(20)}
    tiny = {Shape.of({"memory": 1 + n}): 10**6 for n in range(270)}
    assert plan(GROUPS, Demand(tasks=large | tiny)).launches == {"c16": 20}
    assert 0 < steps.call_count < 20_000


def test_a_placement_group_that_fits_only_in_sum_does_not_spoil_the_packing_of_the_rest():
    too_many = gang("STRICT_SPREAD", [shape(GPU=4)] * 300, "spread")
    packs = [
        gang("STRICT_PACK", [shape(GPU=1, CPU=1)] * size, f"pg{size}-{n}")
        for size in (3, 5)
        for n in range(30)
    ]
    result = planned([offer("g4", 100), offer("g8", 100)], gangs=[too_many, *packs])
    assert result.launches == {"g8": 30}


def test_many_placement_groups_get_slices_that_only_their_first_selector_may_start():
    slices = offer("g1-slice", 100, card_share=Fraction(1, 4), labels={"zone": "a"})
    cards = offer("g1", headroom=0, labels={"zone": "b"})
    gangs = [gang("PACK", [shape("a", "b", GPU=1)], f"pg{n}") for n in range(51)]
    assert planned([slices, cards], gangs=gangs).launches == {"g1-slice": 51}
