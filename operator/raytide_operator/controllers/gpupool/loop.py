"""The loop that plans all pools together, since one Pod may fit several."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from raytide.meta import kinds
from raytide.meta.owners import Owner
from raytide.pool.reclaim import Plan, plan_reclaim
from raytide.pool.snapshot import Snapshot
from raytide.pool.state import State
from raytide_operator.controllers.gpupool.observe import Observer
from raytide_operator.controllers.gpupool.plan.accounts import accounts_of
from raytide_operator.controllers.gpupool.plan.annotations import stored_hand_overs
from raytide_operator.controllers.gpupool.plan.limits import count_limits
from raytide_operator.controllers.gpupool.plan.orders import Lasting, lasting_orders, orders_of
from raytide_operator.controllers.gpupool.recorder import Recorder
from raytide_operator.controllers.gpupool.state import CachedPool
from raytide_operator.controllers.raycluster.expectations import PodStore
from raytide_operator.controllers.raycluster.order_store import OrderStore, Published
from raytide_operator.runtime.controller import Context

log = logging.getLogger(__name__)

# The pause after a plan, as a multiple of its CPU time: planning gets a fifth of the time at most.
_PAUSE_PER_CPU_SECOND, _SHORTEST_PAUSE = 4, 0.01
# Timers, such as minIdleSeconds, are looked at this often while anybody waits, and otherwise.
_TICK_SECONDS, _TICK_AT_REST = 0.25, 5.0
_ACCOUNT_SECONDS, _ACCOUNT_SECONDS_PER_CPU_SECOND = 1.0, 100
# The longest that GPU Pods are held back for the first plan, and that it waits for the reports.
_START_SECONDS, _REPORTS_SECONDS = 30.0, 2.0
# Orders stand for this long after the last plan.
_ORDERS_SECONDS = 15.0
_POLL_SECONDS = 0.05


class PoolLoop:
    """Lives while this replica leads and a pool exists. `pools` gives them, oldest first."""

    def __init__(
        self,
        context: Context,
        ray_pods: PodStore,
        store: OrderStore,
        pools: Callable[[], list[CachedPool]],
    ) -> None:
        self.changed = asyncio.Event()
        self.observer = Observer(context, ray_pods, self.changed)
        self.recorder = Recorder(context.events, self.observer.cluster)
        self._context, self._store, self._pools = context, store, pools
        self._state: State | None = None
        self._lasting: Mapping[str, Lasting] = {}
        self._summaries: Mapping[str, str] = {}
        self._accounts_due = self._planned_at = 0.0

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self.observer.run())
            await self._wait_for_caches()
            while True:
                began = time.process_time()
                self.changed.clear()
                tick = self._plan_or_log()
                pause = max(_SHORTEST_PAUSE, _PAUSE_PER_CPU_SECOND * (time.process_time() - began))
                await asyncio.sleep(pause)
                with suppress(TimeoutError):
                    async with asyncio.timeout(tick):
                        await self.changed.wait()

    async def _wait_for_caches(self) -> None:
        """Waits for the lists, and briefly for the reports. Clusters go on alone if lists fail."""
        watches, began = self.observer.watches, time.monotonic()
        while not watches.are_synced:
            if self._store.is_starting and (
                watches.error or time.monotonic() - began > _START_SECONDS
            ):
                self._publish(None)
            await asyncio.sleep(_POLL_SECONDS if self._store.is_starting else 1)
        self._snapshot()
        ends = time.monotonic() + _REPORTS_SECONDS
        while not self.observer.reports.are_current and time.monotonic() < ends:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    def _plan_or_log(self) -> float:
        """Plans once. Returns the seconds until a timer may be due."""
        try:
            # No worker is chosen from caches that may be out of date.
            if not self.observer.watches.error:
                tick, self._planned_at = self._plan(), time.monotonic()
                return tick
        except Exception:
            log.exception("cannot plan the GPUPools")
            self._context.metrics.reconcile_errors.inc()
        if self._store.is_starting or time.monotonic() - self._planned_at > _ORDERS_SECONDS:
            # No hold, limit or deadline outlasts the plans. Warm workers stay so.
            lasting = {each.view.inputs.owner: each.orders for each in self._lasting.values()}
            self._publish(Published(lasting, (), {}))
        return _TICK_AT_REST

    def _plan(self) -> float:
        snapshot, observer = self._snapshot(), self.observer
        views, pools = observer.views, observer.pools
        limits = count_limits(snapshot, views.values())
        snapshot = replace(snapshot, shortfalls=limits.shortfalls)
        if self._state is None:
            stored = stored_hand_overs(views.values(), snapshot)
            self._state = State(hand_overs={each.worker.id: each for each in stored})
        plan = plan_reclaim(snapshot, self._state)
        self._state = plan.state
        self.recorder.record(snapshot, plan)
        if is_accounted := time.monotonic() >= self._accounts_due:
            self._account(snapshot, plan)
        self._lasting = lasting_orders(views, snapshot, pools, self._lasting)
        orders = orders_of(self._lasting, snapshot, plan, limits, pools, self._summaries)
        self._publish(Published(orders, limits.namespaces, limits.gpus_left))

        givers = (each.worker.cluster for each in plan.state.hand_overs.values())
        involved = {*givers, *(claim.cluster for claim in snapshot.claims)} & views.keys()
        is_active = bool(
            observer.watches.unschedulable or limits.shortfalls or plan.state.hand_overs
        )
        observer.reports.hurry({views[uid].inputs.owner for uid in involved} if is_active else None)
        if is_active:
            return _TICK_SECONDS
        return _TICK_AT_REST if is_accounted else self._accounts_due - time.monotonic()

    def _snapshot(self) -> Snapshot:
        specs = {each.key.name: each.state.spec for each in self._pools() if each.state.spec}
        return self.observer.snapshot(specs)

    def _account(self, snapshot: Snapshot, plan: Plan) -> None:
        began, observer = time.process_time(), self.observer
        accounts = accounts_of(snapshot, observer.views, plan.causes, observer.pools)
        self._summaries = {name: account.summary for name, account in accounts.items()}
        for cached in self._pools():
            cached.state.count(accounts.get(cached.key.name), time.monotonic())
            self._context.caches.queues[kinds.GPU_POOL].add(cached.key)
        cost = _ACCOUNT_SECONDS_PER_CPU_SECOND * (time.process_time() - began)
        self._accounts_due = time.monotonic() + max(_ACCOUNT_SECONDS, cost)

    def _publish(self, published: Published | None) -> None:
        publish(self._context, self._store, published, self._can_grow)

    def _can_grow(self, owner: Owner) -> bool:
        view = self.observer.views.get(owner.uid)
        return view is not None and any(need.missing for need in view.needs.values())


def publish(
    context: Context,
    store: OrderStore,
    published: Published | None,
    can_grow: Callable[[Owner], bool] = lambda owner: False,
) -> None:
    """Stores the orders, and queues each cluster for which they make a difference."""
    clusters = list(context.caches.stores[kinds.RAY_CLUSTER])
    before, had_left = [store.of(cached.owner) for cached in clusters], store.gpus_left()
    store.publish(published)
    has_more = any(gpus > had_left.get(share, 0) for share, gpus in store.gpus_left().items())
    for cached, old in zip(clusters, before, strict=True):
        new = store.of(cached.owner)
        if (new is not old and new != old) or (has_more and new.limits and can_grow(cached.owner)):
            is_asked = any(each.reclaim for each in (new.annotations or {}).values())
            context.caches.queues[kinds.RAY_CLUSTER].add(cached.key, urgent=is_asked)
