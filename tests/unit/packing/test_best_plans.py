"""Cases that a planner gets wrong if it is greedy, or takes a node's GPUs for one number."""

import pytest

from tests.unit.packing.builders import gang, node, offer, planned, reasons, shape

G1, G2, G3, G4, G7, G8 = (offer(f"g{n}") for n in (1, 2, 3, 4, 7, 8))
ONE, MOST, TASK = shape(GPU=1), shape(GPU=0.6), shape(GPU=1, CPU=1)
WITH_MEMORY = [
    offer(n, has={"memory": m * 2**30}) for n, m in (("c16", 64), ("g1", 32), ("g8", 256))
]
THREES_AND_ONES = [shape(GPU=3)] * 4 + [TASK] * 4

TASK_ROWS = {
    "fractions share no device": ([G2], {MOST: 3}, {"g2": 2}),
    "fractions on a large node": ([G8], {MOST: 13}, {"g8": 2}),
    "small nodes for a small need": ([G1, G8], {TASK: 5}, {"g1": 5}),
    "and with priority": ([offer("g1", priority=10), G8], {TASK: 5}, {"g1": 5}),
    "CPU work beside GPU work": (WITH_MEMORY, {TASK: 1, shape(CPU=1): 64}, {"g1": 1, "c16": 4}),
    "tenths add up exactly": ([G3], {shape(GPU=0.1): 30}, {"g3": 1}),
    "largest first is not best": ([G7], {shape(GPU=3): 2, shape(GPU=2): 4}, {"g7": 2}),
    "nor is it at scale": ([G7], {shape(GPU=3): 500, shape(GPU=2): 1000}, {"g7": 500}),
    "small work fills the gaps": ([G4], {shape(GPU=3): 4, TASK: 4}, {"g4": 4}),
    "CPU work waits for its group": ([offer("c16", 1), G1], {shape(CPU=1): 100}, {"c16": 1}),
    "fewest Pods at equal cost": ([G1, G2, G8], {ONE: 11}, {"g8": 1, "g2": 1, "g1": 1}),
}

GANG_ROWS = {
    "nothing for a gang that cannot form": ([offer("g2", 1)], [gang("PACK", [MOST] * 3)], {}),
    "STRICT_PACK counts devices": ([G2, G4], [gang("STRICT_PACK", [MOST] * 3)], {"g4": 1}),
    "a gang that only just fits": ([offer("g4", 4)], [gang("PACK", THREES_AND_ONES)], {"g4": 4}),
    "gangs are packed together": (
        [offer("g1", 4), G8],
        [gang("PACK", [ONE], f"pg{n}") for n in range(8)],
        {"g8": 1},
    ),
    "a spread gang fills another's gaps": (
        [G1, G8],
        [gang("STRICT_SPREAD", [ONE] * 4, "a"), gang("PACK", [shape(GPU=7)] * 4, "b")],
        {"g8": 4},
    ),
    "SPREAD is only a wish": ([G4], [gang("SPREAD", [ONE] * 4)], {"g4": 1}),
}


@pytest.mark.parametrize(("offers", "tasks", "best"), TASK_ROWS.values(), ids=TASK_ROWS)
def test_tasks_get_the_best_plan(offers, tasks, best):
    assert planned(offers, tasks).launches == best


@pytest.mark.parametrize(("offers", "gangs", "best"), GANG_ROWS.values(), ids=GANG_ROWS)
def test_gangs_get_the_best_plan(offers, gangs, best):
    assert planned(offers, gangs=gangs).launches == best


def test_two_free_halves_are_not_a_gpu_once_the_task_has_stayed_pending():
    nodes = [node(G2, "a", GPU=1)]
    first = planned([G2], {ONE: 1}, nodes=nodes)
    assert (first.launches, first.doubtful) == ({}, {ONE})
    assert planned([G2], {ONE: 1}, nodes=nodes, distrusted=first.doubtful).launches == {"g2": 1}


def test_a_floor_above_the_maximum_gets_as_much_as_there_is():
    result = planned([offer("g1", 4)], requested={ONE: 5})
    assert result.launches == {"g1": 4}
    assert reasons(result) == {"WorkersStarting": 4, "MaxReplicas": 1}
