"""The metrics of GPUPools."""

import time

from prometheus_client import CollectorRegistry

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.gpupool.status import PinnedWorker
from raytide.meta import kinds
from raytide.pool.snapshot import Pool
from raytide_operator.controllers.gpupool.gauges import PoolCollector
from raytide_operator.controllers.gpupool.plan.accounts import LISTED_PER_NAMESPACE, Account
from raytide_operator.controllers.gpupool.state import PoolState
from raytide_operator.runtime.object_store import CachedObject
from tests.unit.pool.builders import node

TEAM = {"pool": "p", "namespace": "team", "share": "research"}


def a_pool_in_use(actors=1):
    """Returns the registry of a pool whose team had two busy GPUs for 10 s, and now has one."""
    share = {"name": "research", "namespaces": ["team"], "guaranteedGPUs": 1, "maxGPUs": 3}
    pool = Pool("p", GpuPoolSpec.model_validate({"shares": [share]}), {"a": node(gpus=4)})
    worker = {"namespace": "team", "rayCluster": "c", "gpus": 1, "reason": "DetachedActor"}
    worker["since"] = "2026-01-01T00:00:00Z"
    pinned = [PinnedWorker(pod="p", actor=f'a"\n{n}', **worker) for n in range(actors)]
    state, now = PoolState(), time.monotonic()
    state.count(Account(pool, {("team", "busy"): 2}), now - 10)
    state.count(Account(pool, {("team", "pinned"): 1}, {"team": 2}, {"team": 5}, [], pinned), now)
    cached = CachedObject(kinds.GPU_POOL, {"metadata": {"name": "p"}}, state)
    registry = CollectorRegistry()
    registry.register(PoolCollector(lambda: [cached], lambda: {("p", "released"): 3}))
    return registry


def test_a_team_has_its_gpus_its_gpu_seconds_and_its_wait():
    value = a_pool_in_use().get_sample_value
    busy = TEAM | {"state": "busy"}
    assert (value("raytide_pool_gpus", busy), value("raytide_pool_waiting_gpus", TEAM)) == (0, 2)
    assert round(value("raytide_pool_gpu_seconds_total", busy)) == 20
    assert value("raytide_pool_free_gpus", {"pool": "p"}) == 3
    assert value("raytide_pool_hand_overs_total", {"pool": "p", "result": "released"}) == 3


def test_one_namespace_cannot_fill_a_scrape_with_actors():
    families = a_pool_in_use(actors=500).collect()
    (actors,) = (each for each in families if each.name == "raytide_pool_detached_actor_gpus")
    assert len(actors.samples) == LISTED_PER_NAMESPACE
