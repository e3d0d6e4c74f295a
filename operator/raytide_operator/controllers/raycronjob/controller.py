"""The RayCronJob controller: it creates the RayJob that is due, records it, and trims history."""

import math
from http import HTTPStatus
from itertools import islice

from raytide.api.raycronjob.status import read_cron_job_status
from raytide.kube.client import ApiError
from raytide.meta import kinds
from raytide.meta.cause import Cause
from raytide_operator.controllers.raycronjob.apply import CREATE, DELETE, Applier
from raytide_operator.controllers.raycronjob.observe import Observer
from raytide_operator.controllers.raycronjob.plan import (
    ALREADY_ACTIVE,
    SUSPENDED,
    Snapshot,
    past_history_limits,
    plan_tick,
)
from raytide_operator.controllers.raycronjob.state import CachedCronJob, CronJobState
from raytide_operator.controllers.raycronjob.status import (
    condition_updates,
    new_status,
    status_to_write,
)
from raytide_operator.controllers.rayjob.ownership import TAKE_OVER, has_our_status, why_left_alone
from raytide_operator.runtime.conditions import new_warnings
from raytide_operator.runtime.controller import Context, Controller, Result

_DELETES_PER_RECONCILE = 20
_SHORTEST_SECONDS = 0.05
# Timers do not count the time for which a machine sleeps, nor follow a clock that is set.
_LONGEST_SECONDS = 600.0
# No watch tells of a RayJob that the cache lacks.
_POLL_SECONDS = 10.0
_LEFT_ALONE, _CACHE_LAGS = Result(60.0), Result(1.0)


class RayCronJobController(Controller[CronJobState]):
    """Needs the RayCluster and RayJob controllers to be added first, since it uses their caches."""

    kind, optional = kinds.RAY_CRON_JOB, True

    def __init__(self, context: Context) -> None:
        self._context = context
        self._observer, self._applier = Observer(context), Applier(context)

    def new_state(self) -> CronJobState:
        return CronJobState()

    async def reconcile(self, cached: CachedCronJob) -> Result:
        if self._is_left_alone(cached):
            return _LEFT_ALONE
        snapshot = await self._observer.snapshot(cached)
        starts = plan_tick(snapshot).tick is not None and not cached.write_backoffs.active(CREATE)
        trims = any(past_history_limits(snapshot)) and not cached.write_backoffs.active(DELETE)
        if starts or trims:
            # The cache may not yet show a suspension, a raised limit, or a tick that has run.
            if not await self._context.caches.refresh(cached) or self._is_left_alone(cached):
                return Result()
            snapshot = await self._start_due_job(cached)
        plan = plan_tick(snapshot)
        refusal = cached.state.refusal if plan.tick is not None else None
        if not await self._write_status(cached, snapshot, refusal or plan.cause):
            return _CACHE_LAGS
        # Only now, since a RayJob is the evidence of its tick until the status has that.
        expired = list(islice(past_history_limits(snapshot), _DELETES_PER_RECONCILE))
        if trims:
            await self._applier.delete_history(cached, expired)
        waits = [_LONGEST_SECONDS, (plan.due_again or math.inf) - self._context.kube.clock.now()]
        if plan.tick is not None or expired:
            waits.append(cached.write_backoffs.seconds_to_retry())
        if self._observer.uncached(cached):
            waits.append(_POLL_SECONDS)
        return Result(max(_SHORTEST_SECONDS, min(waits)))

    async def _start_due_job(self, cached: CachedCronJob) -> Snapshot:
        """Creates the RayJob that is due, if any, and returns the snapshot after that."""
        snapshot = await self._observer.snapshot(cached)
        if plan_tick(snapshot).replaced:
            # One that has just finished is history, and is not replaced.
            snapshot = await self._observer.snapshot(cached, reread_active=True)
        plan = plan_tick(snapshot)
        if plan.tick is None or cached.write_backoffs.active(CREATE):
            return snapshot
        await self._applier.start(cached, snapshot.cron_job, plan.tick, plan.replaced)
        return await self._observer.snapshot(cached)

    async def _write_status(self, cached: CachedCronJob, snapshot: Snapshot, cause: Cause) -> bool:
        """Writes the status and its Events. Returns false if the cached object was out of date."""
        stored, events = read_cron_job_status(cached.body), self._context.events
        before = stored.conditions or cached.state.conditions
        updates = condition_updates(snapshot, cause)
        status = new_status(snapshot, updates, before)
        version = cached.body["metadata"]["resourceVersion"]
        try:
            await self._context.status.write(
                cached, status_to_write(status, stored), version=version
            )
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
            return False
        cached.state.conditions = status.conditions
        for warning in new_warnings(updates, before):
            events.warning(cached, warning.reason, warning.message)
        is_news = all(cause.reason != old.reason for old in before)
        if is_news and cause.reason in (SUSPENDED, ALREADY_ACTIVE):
            events.normal(cached, cause.reason, cause.message)
        return True

    def _is_left_alone(self, cached: CachedCronJob) -> bool:
        """Whether the RayCronJob is KubeRay's to run. In `auto`, one Event says why."""
        body, run = cached.body, self._context.settings.ray_jobs
        why = why_left_alone(body, run, self._context.caches.stores[kinds.RAY_JOB])
        has_run = "lastScheduleTime" in (body.get("status") or {})
        if not why and run == "auto" and has_run and not has_our_status(body):
            why = f"KubeRay has run it. To take it over, {TAKE_OVER}"
        if why and run != "never" and not cached.state.warned_of_kuberay:
            note = f"Raytide does not run this RayCronJob: {why}"
            self._context.events.warning(cached, "LeftToKubeRay", note)
        cached.state.warned_of_kuberay = bool(why)
        return bool(why)
