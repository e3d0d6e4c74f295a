"""Which idle workers make room for a Pod."""

import itertools
import random
from dataclasses import replace

import pytest

from raytide.pool.reclaim import plan_reclaim
from raytide.pool.state import State
from tests.unit.pool.builders import CARD_MIB, NOW, choose, node, pod, snapshot

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def on(name, *sizes, **fields):
    return [pod(size, nodeName=name, **fields) for size in sizes]


@pytest.mark.parametrize(
    ("sizes", "wanted", "chosen"),
    [
        ((1, 1, 1, 1, 4), 4, [4]),
        ((4, 2, 1, 1), 1, [2]),
        ((1, 1, 2, 4), 5, [0, 3]),
        ((2, 2, 2, 2), 3, [0, 1]),
    ],
)
def test_the_fewest_workers_go_then_the_fewest_gpus_then_the_longest_idle(sizes, wanted, chosen):
    assert choose([node(gpus=8)], on("a", *sizes), pod(wanted))[0] == chosen


def test_free_room_counts_and_needs_no_worker():
    nodes, idle = [node("a", 2), node("b", 3)], on("a", 1, 1) + on("b", 1, 1)
    assert choose(nodes, idle, pod(2))[0] == [2]
    chosen, cause = choose(nodes, idle, pod(1))
    assert (chosen, cause.reason) == ([], "HasRoom")


def test_cpus_count_and_so_do_pods_with_no_gpu():
    nodes = [node("a", 2, cpus=8), node("b", 2, cpus=8)]
    idle = on("a", 1, 1) + on("b", 1, 1, cpus=4)
    assert choose(nodes, idle, pod(1, cpus=6), busy=on("a", 0, cpus=6))[0] == [2, 3]


def test_the_minimum_is_kept_across_nodes_and_gangs():
    nodes, idle = [node("a", 1), node("b", 1)], on("a", 1) + on("b", 1)
    assert choose(nodes, idle, (pod(), pod()))[0] == [0, 1]
    assert choose(nodes, idle, (pod(), pod()), minimum=1)[0] == []


@pytest.mark.parametrize(("deleted_in", "chosen"), [(30, []), (-4, []), (3600, [0]), (-6, [0])])
def test_a_pod_that_is_being_deleted_is_waited_for_unless_that_takes_long(deleted_in, chosen):
    going = replace(on("a", 1)[0], deletion_timestamp=NOW + deleted_in)
    assert choose([node(gpus=2)], on("a", 1), pod(), busy=[going])[0] == chosen


def affinity(*terms):
    return {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": list(terms)}}}}


def term(key, operator, *values, part="matchExpressions"):
    return {part: [{"key": key, "operator": operator, "values": list(values)}]}


TAINT = {"key": "k", "value": "v", "effect": "NoSchedule"}


@pytest.mark.parametrize(
    ("of_node", "of_pod", "fits"),
    [
        ({"taints": [TAINT]}, {}, False),
        ({"taints": [TAINT | {"effect": "PreferNoSchedule"}]}, {}, True),
        ({"taints": [TAINT]}, {"tolerations": [{"key": "k", "value": "v"}]}, True),
        ({"taints": [TAINT]}, {"tolerations": [{"key": "k"}]}, False),
        ({"taints": [TAINT]}, {"tolerations": [{"operator": "Exists"}]}, True),
        ({"taints": [TAINT]}, {"tolerations": [TAINT | {"effect": "NoExecute"}]}, False),
        ({"unschedulable": True}, {}, False),
        ({}, {"nodeSelector": {"size": "8"}}, True),
        ({}, {"nodeSelector": {"size": "4"}}, False),
        ({}, affinity(term("size", "In", "4"), term("size", "Gt", "4")), True),
        ({}, affinity(term("size", "Lt", "8")), False),
        ({}, affinity(term("zone", "NotIn", "x")), True),
        ({}, affinity(term("zone", "Exists")), False),
        ({}, affinity(term("metadata.name", "In", "a", part="matchFields")), True),
        ({}, affinity({}), False),
        ({}, affinity(term("size", "In", "8", *map(str, range(3000)))), False),
    ],
)
def test_a_node_has_to_be_one_that_the_scheduler_would_take(of_node, of_pod, fits):
    nodes = [node(gpus=1, labels={"size": "8"}, **of_node)]
    assert bool(choose(nodes, on("a", 1), pod(**of_pod))[0]) == fits


def slices(card, *sizes, **fields):
    return [pod(memory=size, card=card, **fields) for size in sizes]


def test_p4_a_whole_card_is_the_one_whose_slices_are_all_idle():
    idle = slices("a0", 4000) + slices("a1", 4000, 4000, 4000)
    assert choose([node(cards="TT")], idle, pod(), busy=slices("a0", 4000))[0] == [1, 2, 3]


@pytest.mark.parametrize(
    ("claimant", "chosen"),
    [
        (pod(memory=4000), [1]),
        (pod(memory=8000), [0]),
        (pod(2, memory=4000), [1, 3]),
        (pod(memory=4000, annotations={"nvidia.com/use-gputype": "t4"}), [3]),
        (pod(memory=4000, annotations={"nvidia.com/nouse-gputype": "A10"}), [3]),
        (pod(memory=4000, annotations={"nvidia.com/use-gpuuuid": "a1"}), [3]),
        (pod(memory=1000, cores=100), [3]),
        (pod(memory=CARD_MIB + 1), []),
    ],
)
def test_a_slice_takes_the_least_from_a_card_that_it_accepts(claimant, chosen):
    idle = slices("a0", 8000, 4000, 4000) + slices("a1", CARD_MIB)
    assert choose([node(cards=["NVIDIA-A100", "NVIDIA-T4"])], idle, claimant)[0] == chosen


def test_the_cause_names_the_wrong_kind_of_card():
    claimant = pod(annotations={"nvidia.com/use-gputype": "H100"})
    nodes, idle = [node(cards=["T4"]), node("b", cards=["H100"])], slices("a0", 8000)
    chosen, cause = choose(nodes, idle, claimant, busy=slices("b0", 100))
    assert not chosen and cause.message.endswith("0.5 on cards of a kind that it does not ask for")


def test_the_higher_priority_gets_the_one_idle_worker():
    claims = [pod(namespace="old"), pod(namespace="urgent", priority=5)]
    plan = plan_reclaim(snapshot([node(gpus=1)], on("a", 1), [], claims), State())
    assert [each.request.claimant for each in plan.begun] == [claims[1].uid]


def test_a_flood_of_pods_that_fit_nowhere_does_not_hold_up_another_namespace():
    nodes = [node(f"n{number}", 1) for number in range(500)]
    idle = [pod(nodeName=each.name) for each in nodes]
    claims = [*(pod(2, cpus=f"{n + 1}m", namespace="flood") for n in range(1000)), pod()]
    plan = plan_reclaim(snapshot(nodes, idle, [], claims), State())
    assert len(plan.begun) == 1 and len(plan.state.no_room) == 10


def fewest_by_trying_all(nodes, idle, busy, fits):
    for count in range(len(idle) + 1):
        for victims in itertools.combinations(idle, count):
            if any(fits(each, [p for p in (*idle, *busy) if p not in victims]) for each in nodes):
                return count
    return None


def random_whole_cards(rng):
    nodes, held = [node(name, 6) for name in "abc"], []
    for each in nodes:
        sizes = itertools.accumulate(rng.choice([1, 1, 2, 3]) for _ in range(6))
        bounds = [0, *(total for total in sizes if total <= 6)]
        held += on(each.name, *(high - low for low, high in itertools.pairwise(bounds)))
    wanted = rng.randint(1, 6)

    def fits(each, pods):
        return sum(p.requests.gpus[0].count for p in pods if p.node == each.name) + wanted <= 6

    return nodes, held, pod(wanted), fits


def random_slices(rng):
    nodes, held = [node(name, cards="TT") for name in "ab"], []
    for card in ("a0", "a1", "b0", "b1"):
        sizes = [rng.choice([2000, 4000, 7000, 8000]) for _ in range(3)]
        held += slices(card, *sizes[: 3 if sum(sizes) <= CARD_MIB else 2])
    wanted = rng.choice([4000, 9000, 12000, CARD_MIB])

    def fits(each, pods):
        loads = (sum(s.memory for p in pods for s in p.slices if s.card == c) for c in each.cards)
        return min(loads) + wanted <= CARD_MIB

    return nodes, held, pod(memory=wanted), fits


@pytest.mark.parametrize("case", [random_whole_cards, random_slices])
def test_the_choice_makes_room_and_is_as_small_as_any(case):
    counts = set()
    for seed in range(150):
        rng = random.Random(seed)
        nodes, held, claimant, fits = case(rng)
        rng.shuffle(held)
        idle, busy = held[:7], held[7:]
        chosen, cause = choose(nodes, idle, claimant, busy)
        best = fewest_by_trying_all(nodes, idle, busy, fits)
        left = [each for n, each in enumerate(idle) if n not in chosen] + busy
        assert len(chosen) == (best or 0), seed
        assert any(fits(each, left) for each in nodes) == (
            cause.reason in ("Reclaiming", "HasRoom")
        )
        counts.add(best)
    assert counts >= {None, 0, 1, 2, 3}
