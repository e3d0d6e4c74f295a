"""The arithmetic of a rolling upgrade: the workers for a capacity, and the steps."""

import math
import random
from functools import cache

import pytest

from raytide.api.rayservice.upgrade import Budget, PlannedDeployment, UpgradeCluster
from raytide.meta.cause import Cause
from raytide.protocol.serve import SHARE_OF_NODE
from raytide.rayconfig.serve_config import at_capacity
from raytide_operator.controllers.rayservice.plan.rolling.steps import Steps, capacity_reached
from raytide_operator.controllers.rayservice.plan.rolling.workers import Sizer, counted_bounds
from tests.factories import cluster, fraction_group, group

GPU = {"GPU": 1}
NO_CPUS = {"rayStartParams": {"num-cpus": "0"}}


def deployment(replicas, *bundles, name="a", most=None):
    bounds = {"min_replicas": 1 if most else replicas, "max_replicas": most or replicas}
    return PlannedDeployment(name=name, replicas=replicas, bundles=list(bundles or [GPU]), **bounds)


@cache
def cluster_with(gpus=1, cpus=8, **fields):
    own = group(gpus=gpus, cpus=cpus, **{"maxReplicas": 1000} | fields)
    return cluster(own, head=NO_CPUS, autoscaled=True)


def sizer(*deployments, of=None):
    of = of or cluster_with()
    bounds = counted_bounds(of, of)
    return Sizer(
        of, UpgradeCluster(ray_cluster_name="c", bounds=bounds, deployments=[*deployments])
    )


def plan(old, new=None, *, surge=1, available=1, **devices):
    """Returns the steps, and both clusters as the upgrade begins."""
    new, workers = new or old, old.workers_at(100)
    steady = max(sum(each.values()) for each in (workers, new.workers_at(100) or {}))
    budget = Budget(workers=steady + surge, devices=devices, min_available=available)
    source = old.planned.but(target_capacity=100, workers=workers, in_service=True)
    return Steps(budget, old, new), source, new.planned


def walk(steps, source, target):
    """Yields both clusters after each step, once the emptied workers have gone."""
    for _ in range(1000):
        if target.target_capacity == 100:
            return
        step = steps.after(source.but(workers=steps.workers_to_keep(source)), target)
        assert not isinstance(step, Cause), step
        source, target = step
        yield step
    raise AssertionError("the steps do not end")


def count(*sizers, **limits):
    steps, source, target = plan(*sizers, **limits)
    return steps.count(source, target)


@pytest.mark.parametrize(
    ("deployments", "shape", "capacity", "workers"),
    [
        ([deployment(4)], {}, 0, 0),
        ([deployment(4)], {}, 75, 3),
        ([deployment(5)], {"gpus": 2}, 100, 3),
        ([deployment(6, {"GPU": 1 / 3})], {}, 100, 2),
        ([deployment(4, GPU | {"CPU": 5})], {"gpus": 4}, 100, 4),
        ([deployment(3, GPU | {SHARE_OF_NODE: 0.5})], {"gpus": 8}, 100, 2),
        ([deployment(3, GPU, GPU)], {"numOfHosts": 2}, 100, 3),
        ([deployment(2, {"GPU": 0.25}), deployment(2, {"GPU": 0.75}, name="b")], {}, 100, 2),
        ([deployment(2, GPU | {"accelerator_type:L4": 0.001})], {}, 100, 2),
        ([deployment(3, most=10)], {}, 50, 3),
        ([deployment(1)], {"minReplicas": 4}, 50, 2),
        ([deployment(1, {"GPU": 1 + 1e-7}), deployment(1, {"GPU": 5e-324}, name="b")], {}, 100, 2),
        ([deployment(3)], {"maxReplicas": 2}, 100, None),
        ([deployment(1, {"GPU": 2})], {}, 100, None),
    ],
)
def test_the_workers_for_a_capacity(deployments, shape, capacity, workers):
    needed = sizer(*deployments, of=cluster_with(**shape)).workers_at(capacity)
    assert needed == (None if workers is None else {"gpu": workers})


def test_the_budget_covers_cpu_workers_only_if_no_worker_has_a_device():
    mixed, plain = cluster(group(), group("cpu", gpus=0)), cluster(group("cpu", gpus=0))
    assert [each.group_name for each in counted_bounds(mixed, plain)] == ["gpu"]
    assert counted_bounds(plain, mixed) == []
    assert [each.group_name for each in counted_bounds(plain, plain)] == ["cpu"]


def can_place(bundles, nodes):
    """Whether any assignment puts these amounts of GPUs and CPUs on these nodes."""
    if not bundles:
        return True
    (gpus, cpus), *rest = bundles
    return any(
        can_place(rest, [*nodes[:n], (free[0] - gpus, free[1] - cpus), *nodes[n + 1 :]])
        for n, free in enumerate(nodes)
        if free[0] >= gpus and free[1] >= cpus and free not in nodes[:n]
    )


def test_the_workers_hold_the_replicas_with_at_most_one_to_spare():
    for seed in range(300):
        rng, deployments, bundles = random.Random(seed), [], []
        for name in "abc"[: rng.randint(1, 3)]:
            gpus, cpus, replicas = (
                rng.choice([0.25, 0.5, 1, 2]),
                rng.randint(1, 6),
                rng.randint(1, 3),
            )
            deployments.append(deployment(replicas, {"GPU": gpus, "CPU": cpus}, name=name))
            bundles += [(gpus, cpus)] * replicas
        node = rng.choice([2, 4]), 8
        workers = sizer(*deployments, of=cluster_with(*node)).workers_at(100)["gpu"]
        assert can_place(sorted(bundles, reverse=True), [node] * workers), seed
        assert not can_place(sorted(bundles, reverse=True), [node] * (workers - 2)), seed


@pytest.mark.parametrize(
    ("replicas", "limits", "expected"),
    [
        (3, {}, [(3, 1), (2, 1), (2, 2), (1, 2), (1, 3)]),
        (4, {"surge": 2}, [(4, 2), (2, 2), (2, 4)]),
        (3, {"surge": 9}, [(3, 3)]),
        (2, {"surge": 0, "available": 0.5}, [(1, 0), (1, 1), (0, 1), (0, 2)]),
        (1, {"surge": 0, "available": 0}, [(0, 0), (0, 1)]),
        (2, {"surge": 9, "hami.io/gpu": 3}, [(2, 1), (1, 1), (1, 2)]),
    ],
)
def test_the_replicas_of_both_clusters_at_each_step(replicas, limits, expected):
    own = sizer(deployment(replicas))
    steps = walk(*plan(own, **limits))
    assert [tuple(at_capacity(replicas, c.target_capacity) for c in s) for s in steps] == expected
    assert count(own, **limits) == len(expected)


def test_a_plan_that_cannot_end_says_why():
    three, two_kinds = sizer(deployment(3)), sizer(deployment(2), deployment(2, name="b"))
    assert count(three, surge=0).reason == count(two_kinds).reason == "MaxSurgeTooLow"
    assert "needs 4 hami.io/gpu" in count(three, **{"hami.io/gpu": 3}).message
    assert count(three, sizer(deployment(3, {"GPU": 2}))).reason == "ReplicasDoNotFit"


def test_the_capacity_that_running_replicas_make_up():
    own = sizer(deployment(4))
    planned = own.planned.but(target_capacity=75)
    reached = [capacity_reached(own, planned, {"a": running}) for running in range(5)]
    assert reached == [0, 25, 50, 75, 75]


def random_sizer(rng):
    deployments = [
        deployment(
            replicas := rng.randint(1, 6),
            rng.choice([GPU, GPU, {"GPU": 0.5}, {"GPU": 1, "CPU": 3}, {"CPU": 1}]),
            name=name,
            most=rng.choice([None, None, replicas + 4]),
        )
        for name in rng.sample("abc", rng.randint(1, 2))
    ]
    return sizer(*deployments, of=cluster_with(rng.choice([1, 2]), minReplicas=rng.choice([0, 2])))


def check_limits(steps, source, target):
    assert sum(source.workers.values()) + sum(target.workers.values()) <= steps.budget.workers
    of_target = {each.name: each for each in target.deployments}
    for old in (each for each in source.deployments if each.name in of_target):
        shares = (
            min(1, at_capacity(each.max_replicas, its.target_capacity) / each.replicas)
            for each, its in ((old, source), (of_target[old.name], target))
        )
        assert math.fsum(shares) >= steps.budget.min_available - 1e-6


def test_the_steps_keep_their_limits_and_end_and_so_does_a_rollback_from_any_of_them():
    planned = 0
    for seed in range(1000):
        rng = random.Random(seed)
        old = random_sizer(rng)
        new = rng.choice([old, random_sizer(rng)])
        limits = {"surge": rng.randint(0, 3), "available": rng.choice([1, 1, 0.75, 0.5, 0])}
        steps, source, target = plan(old, new, **limits)
        if isinstance(total := steps.count(source, target), Cause):
            continue
        planned += 1
        taken, back = list(walk(steps, source, target)), Steps(steps.budget, new, old)
        assert len(taken) == total
        for source, target in taken:
            check_limits(steps, source, target)
            for pair in walk(back, target, source):
                check_limits(back, *pair)
    assert planned > 500


def test_many_like_deployments_are_planned_and_many_unlike_ones_are_refused():
    like = (deployment(100, {"GPU": 0.01}, name=f"d{n}") for n in range(100))
    assert count(sizer(*like)) == 199
    unlike = (deployment(100, {"GPU": 1 / (n + 99)}, name=f"d{n}") for n in range(100))
    assert count(sizer(*unlike)).reason == "TooLargeToPlan"


def test_replicas_of_a_fraction_stay_on_the_smallest_slices_that_hold_them():
    sizes = {"half": 8000, "fifth": 3200, "quarter": 4000}
    slices = (fraction_group(name, memory) for name, memory in sizes.items())
    ladder = cluster(group("whole"), *slices, head=NO_CPUS, autoscaled=True)
    workers = sizer(deployment(2, {"GPU": 0.25}), of=ladder).workers_at(100)
    assert workers == {"whole": 0, "half": 0, "fifth": 0, "quarter": 2}
