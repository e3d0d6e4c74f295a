"""Keeping idle workers warm until another Pod needs their GPUs."""

import pytest

from raytide.meta import keys
from tests.factories import group, template
from tests.simulation.pools.test_reclaim import with_idle_workers
from tests.simulation.pools.world import GPU, PODS, POOLS, PoolWorld


def test_p8_warm_workers_stay_until_a_plain_pod_needs_one():
    world, owner = with_idle_workers({"a": 2}, {"keepWarmSeconds": 400})
    world.run(200)
    assert [worker.reason for worker in owner.report.workers] == ["KeptWarm"] * 2

    assert world.run(5, world.plain_pod("notebook"))
    assert len(world.removals) == 1
    assert not world.run(180, lambda: not owner.pods)
    assert world.run(30, lambda: not owner.pods)


def test_warm_workers_outlast_the_operator_and_not_the_pool():
    world, owner = with_idle_workers({"a": 1}, {"keepWarmSeconds": 3600})
    world.run(70)
    world.restart_operator()
    world.run(10)
    assert owner.idle
    world.api.delete(POOLS, None, "pool")
    assert world.run(10, lambda: not owner.pods)


@pytest.mark.parametrize(
    ("fields", "gpus"),
    [({"idleTimeoutSeconds": 60}, 1), ({}, 2)],
    ids=["a stated timeout", "a wide worker"],
)
def test_only_small_workers_with_no_timeout_of_their_own_are_kept_warm(fields, gpus):
    world = PoolWorld({"a": 2}, {"keepWarmSeconds": 3600})
    owner = world.team(group(gpus=gpus, **fields))
    world.fill(owner, gpus=gpus)
    owner.finish()
    assert world.run(70, lambda: not owner.pods)


def test_a_warm_worker_does_not_hold_its_cluster_at_its_gpu_cap():
    world = PoolWorld({"a": 4}, {"keepWarmSeconds": 3600})
    owner = world.team(group(), group("wide", gpus=2), autoscalerOptions={"maxGPUs": 2})
    world.fill(owner)
    owner.finish()
    world.run(100)
    assert owner.idle
    world.fill(owner, gpus=2)


def test_the_members_of_a_pod_group_do_not_wait_for_warm_workers():
    world, _ = with_idle_workers({"a": 2}, {"keepWarmSeconds": 3600})
    for name in "xyz":
        metadata = {"name": name, "namespace": "o", "labels": {keys.COSCHEDULING_LABEL: "group"}}
        world.api.create(PODS, {"metadata": metadata} | template({GPU: 1}))
    assert not world.run(50, lambda: world.removals)
    assert world.run(25, lambda: len(world.removals) == 2)
