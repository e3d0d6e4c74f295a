"""The GPUPool controller: it runs the pools' loop while there are any, and writes status."""

import asyncio
import time
from collections import Counter

from pydantic import ValidationError

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.gpupool.status import GpuPoolStatus, read_pool_status
from raytide.build.blueprint import Blueprint
from raytide.meta import kinds
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError, field_errors
from raytide.meta.owners import Owner
from raytide_operator.controllers.gpupool.loop import PoolLoop, publish
from raytide_operator.controllers.gpupool.state import CachedPool, PoolState
from raytide_operator.controllers.gpupool.status import status_of, stored_seconds, with_problem
from raytide_operator.controllers.raycluster.controller import RayClusterController
from raytide_operator.runtime.controller import Context, Controller, Result
from raytide_operator.runtime.owned.record import OwnedObject

# A status is written at most this often, and this often if only its GPU-hours have changed.
_STATUS_SECONDS, _HOURS_SECONDS = 2.0, 30.0
# Nothing tells of a change of leader.
_LEADER_POLL_SECONDS = 0.2
_SHORTEST_WAIT = 0.01
_WATCH_POLL = Result(5.0)


class GpuPoolController(Controller[PoolState]):
    """Its orders are carried out by the RayCluster controller, which has to be added first."""

    kind, optional = kinds.GPU_POOL, True

    def __init__(self, context: Context, clusters: RayClusterController) -> None:
        self._context, self._ray_pods, self._orders = context, clusters.pods, clusters.pool_orders
        self._loop: PoolLoop | None = None
        self._pools_changed = asyncio.Event()
        self._orders.on_change = self._on_cluster
        caches = context.caches
        caches.stores[kinds.RAY_CLUSTER].listeners.append(lambda each: self._on_cluster(each.owner))
        caches.owned.listeners.append(self._on_owned)

    def new_state(self) -> PoolState:
        return PoolState()

    def pools(self) -> list[CachedPool]:
        """Returns the pools, oldest first."""
        pools = self._context.caches.stores[self.kind]
        return sorted(pools, key=lambda p: (p.body["metadata"]["creationTimestamp"], p.key.name))

    def hand_overs(self) -> Counter[tuple[str, str]]:
        """Returns how many there have been, by pool and result."""
        return self._loop.recorder.hand_overs if self._loop else Counter()

    async def run(self) -> None:
        self._context.caches.stores[self.kind].listeners.append(self._on_pool)
        for cached in self.pools():
            self._on_pool(cached)
        while True:
            while not self._should_plan():
                self._pools_changed.clear()
                await (
                    asyncio.sleep(_LEADER_POLL_SECONDS)
                    if self.pools()
                    else self._pools_changed.wait()
                )
            self._loop = PoolLoop(self._context, self._ray_pods, self._orders, self.pools)
            async with asyncio.TaskGroup() as group:
                planning = group.create_task(self._loop.run())
                while self._should_plan():  # noqa: ASYNC110
                    await asyncio.sleep(_LEADER_POLL_SECONDS)
                planning.cancel()
            self._loop = None
            publish(self._context, self._orders, None)
            self._orders.is_starting = bool(self.pools())
            for cached in self.pools():
                cached.state.forget_counts()

    async def reconcile(self, cached: CachedPool) -> Result:
        state, before = cached.state, read_pool_status(cached.body)
        status = self._status(cached, before)
        if status is not None and status.to_json() != before.to_json():
            is_news = _without_hours(status) != _without_hours(before)
            due = state.written_at + (_STATUS_SECONDS if is_news else _HOURS_SECONDS)
            if (wait := due - time.monotonic()) > 0:
                return Result(max(wait, _SHORTEST_WAIT))
            await self._context.status.write(cached, status.to_json())
            state.written_at = time.monotonic()
        return _WATCH_POLL

    def _status(self, cached: CachedPool, before: GpuPoolStatus) -> GpuPoolStatus | None:
        """Returns None until the present spec has been planned."""
        state, now = cached.state, self._context.kube.clock.now()
        error = self._loop.observer.watches.error if self._loop else None
        unwatched = Cause("CannotWatch", f"no worker is reclaimed: {error}") if error else None
        if problem := state.invalid or unwatched:
            return with_problem(before, problem, state.generation, now)
        if state.account is None or state.account.pool.spec != state.spec:
            return None
        if state.stored_seconds is None:
            state.stored_seconds = stored_seconds(before)
        return status_of(state.account, state.total_seconds, before, state.generation, now)

    def _should_plan(self) -> bool:
        return bool(self.pools()) and self._context.kube.transport.may_write()

    def _on_pool(self, cached: CachedPool) -> None:
        state, generation = cached.state, cached.body["metadata"]["generation"]
        if generation == state.generation and not cached.gone:
            return
        state.generation = generation
        try:
            state.spec, state.invalid = GpuPoolSpec.model_validate(cached.body["spec"]), None
        except ValidationError as error:
            message = f"{SpecError(field_errors('spec', error))}. Any earlier spec stays in force"
            state.invalid = Cause("InvalidSpec", message)
        if self._loop:
            self._loop.changed.set()
        elif self.pools():
            self._orders.is_starting = True
        elif self._orders.is_starting:
            publish(self._context, self._orders, None)
        self._pools_changed.set()

    def _on_cluster(self, owner: Owner, blueprint: Blueprint | None = None) -> None:
        if self._loop:
            self._loop.observer.on_cluster(owner, blueprint)

    def _on_owned(self, owned: OwnedObject) -> None:
        if self._loop and owned.kind == kinds.CONFIG_MAP:
            self._loop.observer.reports.note_change(owned.owner)


def _without_hours(status: GpuPoolStatus) -> object:
    return status.model_dump(exclude={"namespaces": {"__all__": {"gpu_hours"}}})
