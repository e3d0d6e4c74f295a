"""maxReplicas, the GPU cap and the launch budget, and what waits because of them."""

from raytide.packing.supply import State
from tests.unit.packing.builders import gang, node, offer, planned, reasons, shape

G1, G8 = offer("g1"), offer("g8")
ONE = shape(GPU=1)


def test_the_cap_counts_existing_workers_and_spares_cpu_groups():
    nodes = [node(G1, "a", GPU=0, CPU=0), node(G1, "b", State.DRAINING)]
    offers, tasks = [G1, G8, offer("c16")], {ONE: 8, shape(CPU=16): 1}
    result = planned(offers, tasks, nodes=nodes, gpu_cap=5)
    assert result.launches == {"g1": 3, "c16": 1}
    assert reasons(result) == {"WorkersStarting": 4, "GpuCap": 5}


def test_a_gang_above_the_cap_gets_nothing():
    result = planned([G1], gangs=[gang("PACK", [ONE] * 4)], gpu_cap=3)
    assert (result.launches, reasons(result)) == ({}, {"GpuCap": 4})


def test_a_gang_that_cannot_form_blocks_neither_later_gangs_nor_tasks():
    gangs = [gang("PACK", [ONE] * size, f"pg{size}") for size in (6, 3, 4)]
    result = planned([offer("g1", 5)], {ONE: 1}, gangs=gangs)
    assert result.launches == {"g1": 4}
    assert reasons(result) == {"WorkersStarting": 4, "MaxReplicas": 10}


def test_gangs_come_before_tasks():
    result = planned([offer("g1", 2)], {shape(GPU=0.1): 20}, gangs=[gang("PACK", [ONE] * 2)])
    assert reasons(result) == {"WorkersStarting": 2, "MaxReplicas": 20}


def test_the_budget_slows_the_best_plan_down_without_changing_it():
    result = planned([G1, G8], {ONE: 5}, launch_budget=2)
    assert result.launches == {"g1": 2}
    assert reasons(result) == {"WorkersStarting": 2, "Throttled": 3}


def test_gangs_are_exempt_from_the_budget():
    result = planned([G1], {ONE: 5}, gangs=[gang("PACK", [ONE] * 4)], launch_budget=-1)
    assert result.launches == {"g1": 4}
    assert reasons(result) == {"WorkersStarting": 4, "Throttled": 5}


def test_a_thousand_node_sized_tasks_are_one_plan():
    assert planned([G1, G8], {shape(GPU=8): 1000}).launches == {"g8": 1000}
