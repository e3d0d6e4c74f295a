"""The manager: it runs the controllers, each with its own queue and workers."""

import asyncio
import logging
import random
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, Generic

from raytide.kube.client import ApiError, Kube
from raytide.kube.reflector import Source
from raytide.meta import kinds
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner
from raytide_operator.runtime.caches import Caches
from raytide_operator.runtime.controller import Context, Controller, Result
from raytide_operator.runtime.events import EventRecorder
from raytide_operator.runtime.leadership import Leadership
from raytide_operator.runtime.lease import Lease
from raytide_operator.runtime.metrics import OperatorMetrics
from raytide_operator.runtime.object_store import CachedObject, ObjectKey, ObjectStore, State
from raytide_operator.runtime.queue import WorkQueue
from raytide_operator.runtime.status_writer import StatusWriter
from raytide_operator.runtime.stub_reads import StubReads
from raytide_operator.settings import OperatorSettings

log = logging.getLogger(__name__)

# Every call has a timeout, so a reconcile that takes this long is stuck.
_STUCK_SECONDS = 600
# Waits this long are only a safety net, and get jitter so that objects do not come due together.
_JITTER_ABOVE_SECONDS = 25
_CACHE_LAGS = Result(1.0)
# The end of another reconcile queues the object sooner.
_NAMESPACE_BUSY = Result(300.0)


class Manager:
    """Owns what the controllers share. With no Lease, this replica always leads."""

    def __init__(
        self,
        kube: Kube,
        settings: OperatorSettings,
        metrics: OperatorMetrics | None = None,
        lease: Lease | None = None,
    ) -> None:
        metrics = metrics or OperatorMetrics()
        caches = Caches(kube, settings, metrics.count_unreadable)
        events = EventRecorder(kube, lambda: any(q.is_behind() for q in caches.queues.values()))
        status = StatusWriter(kube, caches, events)
        self.context = Context(kube, settings, caches, events, status, metrics)
        self.leadership = Leadership(lease, caches)
        self._controllers: list[Controller[Any]] = []
        leads = kube.transport.may_write = self.leadership.leads
        metrics.leader.set_function(leads)
        metrics.queue_depth.set_function(lambda: sum(map(len, caches.queues.values())) * leads())

    def add(self, controller: Controller[Any]) -> None:
        """Registers a controller, and the watches of its kind and of the kinds that it owns."""
        kind, caches, now = controller.kind, self.context.caches, self.context.kube.clock.now

        def forget(owner: Owner) -> None:
            caches.owned.forget_owner(owner)
            controller.forget(owner)

        store = ObjectStore(kind, now, controller.new_state, controller.stub, forget)
        queue = WorkQueue(kind, self.context.settings.concurrency)
        caches.watch_resources(store, queue, optional=controller.optional)
        label = controller.owner_label
        labels = ",".join(filter(None, (label, controller.owned_selector)))
        for owned in controller.owns:
            source = Source(owned, labels=labels, optional=controller.optional)
            caches.watch_owned(kind, source, label, controller.needs_reconcile)
        self._controllers.append(controller)

    async def require_crds(self) -> None:
        """Raises ApiError with advice if a kind cannot be listed. An optional one is logged."""
        for controller in self._controllers:
            try:
                await _require_crd(self.context.kube, controller.kind, self.context.settings)
            except ApiError as error:
                if not controller.optional:
                    raise
                log.warning("no %s is run for now: %s", controller.kind.name, error)

    def liveness_problem(self) -> str | None:
        longest = max(queue.longest_running() for queue in self.context.caches.queues.values())
        return "a reconcile is stuck" if longest > _STUCK_SECONDS else None

    async def run(self) -> None:
        """Runs the caches, the election and every controller until it is cancelled."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self.context.events.run())
            group.create_task(self.leadership.run())
            for controller in self._controllers:
                group.create_task(controller.run())
                handle = ControllerRunner(controller, self.context, self.leadership.leads).handle
                group.create_task(self.context.caches.queues[controller.kind].run(handle))


class ControllerRunner(Generic[State]):
    """Calls one controller's `reconcile`, once the caches can give it a whole, current object."""

    def __init__(
        self, controller: Controller[State], context: Context, leads: Callable[[], bool]
    ) -> None:
        self._controller, self._caches, self._metrics = controller, context.caches, context.metrics
        self._leads, self._stub_reads = leads, StubReads()

    async def handle(self, key: ObjectKey) -> float | None:
        """Reconciles an object if it can be now, and returns the seconds until it is due again.

        Then the stubs that wait may get a turn.
        """
        result = None
        try:
            result = await self._run_if_possible(key)
        finally:
            # However it has ended, or the line would stop at an object that was deleted.
            if result is not _NAMESPACE_BUSY:
                self._stub_reads.end(key)
            for admitted in self._stub_reads.admit_waiting(key.namespace):
                self._caches.queues[self._controller.kind].add(admitted)
        return result.requeue_after

    async def _run_if_possible(self, key: ObjectKey) -> Result:
        store = self._caches.stores[self._controller.kind]
        cached = store.get(key)
        # A standby may drop the key, since a new leader queues every object.
        if cached is None or not self._leads():
            return Result()
        # The caches may lack objects that an earlier leader made, or that a restore brought back.
        if self._caches.lags(key.namespace):
            return _CACHE_LAGS
        if postponed := self._controller.postpone(cached):
            return postponed
        if cached.is_stub and not self._stub_reads.begin(key, cached.whole_size):
            return _NAMESPACE_BUSY
        cached.reconciling = True
        try:
            return _with_jitter(await self._reconcile(cached))
        finally:
            cached.reconciling = False
            store.trim(cached)

    async def _reconcile(self, cached: CachedObject[State]) -> Result:
        metrics = self._metrics
        with metrics.reconcile_seconds.time(), metrics.reconcile_errors.count_exceptions():
            if cached.is_stub and not await self._caches.refresh(cached):
                return Result()
            cached.write_backoffs.reset_on_edit(cached.body["metadata"]["generation"])
            return await self._controller.reconcile(cached)


def _with_jitter(result: Result) -> Result:
    seconds = result.requeue_after or 0
    return Result(seconds * random.uniform(0.8, 1)) if seconds > _JITTER_ABOVE_SECONDS else result


async def _require_crd(kube: Kube, kind: Kind, settings: OperatorSettings) -> None:
    query = {"limit": "1", "labelSelector": settings.selector_for(kind)}
    try:
        await kube.list_page(kind, settings.namespaces_for(kind)[0], query)
    except ApiError as error:
        if error.status == HTTPStatus.BAD_REQUEST and settings.selector:
            raise ApiError(error.status, f"--selector: {error}") from None
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        command = "raytide crd" if kind == kinds.RAY_CLUSTER else f"raytide crd {kind.name.lower()}"
        advice = f"the {kind.name} CRD is not installed: run {command} | kubectl apply -f -"
        raise ApiError(error.status, advice) from None
