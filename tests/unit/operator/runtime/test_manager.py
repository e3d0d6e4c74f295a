"""Which reconciles may run side by side."""

import asyncio
from unittest.mock import AsyncMock, MagicMock

import pytest

from raytide.meta import kinds
from raytide_operator.runtime.controller import Result
from raytide_operator.runtime.manager import ControllerRunner
from raytide_operator.runtime.metrics import OperatorMetrics
from raytide_operator.runtime.object_store import CachedObject, ObjectKey
from raytide_operator.runtime.queue import WorkQueue
from raytide_operator.runtime.stub_reads import BYTES_PER_NAMESPACE

pytestmark = pytest.mark.looptime

LARGE, SMALL = 2 * BYTES_PER_NAMESPACE, BYTES_PER_NAMESPACE // 100


class World:
    """A queue and its runner. Each reconcile takes a second, and objects are stubs by default."""

    def __init__(self):
        self.objects, self.begun, self.attempts, self.leads = {}, {}, 0, True
        self.queue = WorkQueue(kinds.RAY_CLUSTER, workers=16)
        controller = MagicMock(reconcile=self._reconcile, postpone=lambda cached: None)
        caches = MagicMock(refresh=AsyncMock(), lags=lambda namespace: False)
        caches.queues = {controller.kind: self.queue}
        caches.stores[controller.kind].get = self.objects.get
        context = MagicMock(caches=caches, metrics=OperatorMetrics())
        self._runner, self._start = ControllerRunner(controller, context, lambda: self.leads), now()

    def add(self, namespace, name, size, *, is_stub=True):
        key = ObjectKey(namespace, name)
        body, sizes = {"metadata": key._asdict() | {"generation": 1}}, {"whole_size": size}
        self.objects[key] = CachedObject(None, body, None, size=0 if is_stub else size, **sizes)
        self.queue.add(key)

    async def run_for(self, seconds):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(self.queue.run(self._handle), seconds)

    async def _handle(self, key):
        self.attempts += 1
        return await self._runner.handle(key)

    async def _reconcile(self, cached):
        self.begun[str(cached.key)] = round(now() - self._start)
        await asyncio.sleep(1)
        return Result()


def now():
    return asyncio.get_running_loop().time()


async def test_a_namespace_has_one_large_cluster_at_a_time_in_memory_beyond_its_limit():
    world = World()
    for namespace, name in ("a1", "a2", "b1"):
        world.add(namespace, name, LARGE)
    world.add("a", "cached", LARGE, is_stub=False)
    await world.run_for(5)
    assert world.begun == {"a/1": 0, "a/cached": 0, "b/1": 0, "a/2": 1}


async def test_ordinary_clusters_beyond_the_limit_are_reconciled_side_by_side():
    world = World()
    for name in range(12):
        world.add("a", str(name), SMALL)
    await world.run_for(0.5)
    assert len(world.begun) == 12


async def test_small_clusters_behind_a_large_one_run_side_by_side_after_it():
    world = World()
    world.add("a", "large", LARGE)
    for name in range(60):
        world.add("a", str(name), SMALL)
    await world.run_for(10)
    assert len(world.begun) == 61 and max(world.begun.values()) == 5


async def test_a_large_cluster_is_not_passed_by_small_ones_for_ever():
    world, later = World(), asyncio.get_running_loop().call_later
    for name in range(10):
        later(0.7 * name, world.add, "a", str(name), SMALL)
    later(0.1, world.add, "a", "large", LARGE)
    await world.run_for(10)
    assert world.begun["a/large"] == 1 and len(world.begun) == 11


async def test_clusters_that_wait_do_not_keep_asking_and_a_deleted_one_stops_no_other():
    world = World()
    for name in range(100):
        world.add("a", str(name), LARGE)
    asyncio.get_running_loop().call_later(0.5, world.objects.pop, ObjectKey("a", "1"))
    await world.run_for(99.5)
    assert len(world.begun) == 99 and world.attempts < 200


async def test_a_cluster_that_is_deleted_while_the_lease_is_lost_holds_up_no_other():
    world = World()
    for name in "12":
        world.add("a", name, LARGE)

    def lead_again():
        del world.objects[ObjectKey("a", "2")]
        world.leads = True
        world.add("a", "3", LARGE)

    asyncio.get_running_loop().call_later(0.5, setattr, world, "leads", False)
    asyncio.get_running_loop().call_later(3, lead_again)
    await world.run_for(5)
    assert world.begun == {"a/1": 0, "a/3": 3}
