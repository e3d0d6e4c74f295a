"""One reconcile of a RayJob: store its next steps, and then write what the stored status needs."""

from dataclasses import replace

from raytide.api.rayjob.spec import SIDECAR_MODE
from raytide.api.rayjob.status import Deployment, RayJobStatus, was_started_by_kuberay
from raytide.meta import keys, kinds
from raytide.meta.base import Json
from raytide_operator.controllers.rayjob.apply import Applier
from raytide_operator.controllers.rayjob.observe import Observer, next_queue_poll
from raytide_operator.controllers.rayjob.plan import timers
from raytide_operator.controllers.rayjob.plan.objects import plan_objects
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot
from raytide_operator.controllers.rayjob.plan.transitions import next_status
from raytide_operator.controllers.rayjob.state import CachedJob
from raytide_operator.controllers.rayjob.status import summary
from raytide_operator.controllers.rayjob.status.conditions import compute_conditions
from raytide_operator.runtime.conditions import new_warnings
from raytide_operator.runtime.controller import Context, Result

_START_OVER = Result(0)
# More steps than this never follow each other without a wait, unless a webhook undoes them.
_MOST_STEPS = 6
_STEPS_UNDONE = Result(10.0)
# No watch shows a cluster that the operator's selector leaves out.
_UNWATCHED_SECONDS = 5.0


class Reconciler:
    def __init__(self, context: Context, observer: Observer, applier: Applier) -> None:
        self._context, self._observer, self._applier = context, observer, applier

    async def reconcile(self, cached: CachedJob) -> Result:
        snapshot = await self._observer.snapshot(cached)
        if snapshot.deleted:
            return await self._finalize(cached, snapshot)
        if metadata := _missing_metadata(cached.body, snapshot):
            await self._patch_metadata(cached, snapshot, metadata)
            snapshot = await self._observer.snapshot(cached)

        for steps in range(_MOST_STEPS):  # noqa: B007
            snapshot, status = await self._next_status(cached, snapshot)
            if snapshot.deleted or cached.gone:
                return _START_OVER
            if not summary.is_step(snapshot.status, status):
                break
            cached.state.failures = ()
            await self._write_status(cached, replace(snapshot, failures=()), status)
            snapshot = await self._observer.snapshot(cached)
        else:
            return _STEPS_UNDONE

        # A step that was just stored has shown that the cache is current.
        if not await self._write_objects(cached, snapshot, is_current=steps > 0):
            return _START_OVER
        await self._write_status(cached, replace(snapshot, failures=cached.state.failures), status)
        return Result(self._seconds_to_requeue(cached, snapshot))

    async def _next_status(
        self, cached: CachedJob, snapshot: Snapshot
    ) -> tuple[Snapshot, RayJobStatus]:
        """Returns the next status. Before an attempt is cut short, its report is read anew."""
        status = next_status(snapshot)
        was_running = snapshot.state in Deployment.ACTIVE and snapshot.may_be_submitted
        if was_running and not snapshot.has_result and status.state not in Deployment.ACTIVE:
            snapshot = await self._observer.snapshot(cached, reread_report=True)
            status = next_status(snapshot)
        return snapshot, status

    async def _write_objects(
        self, cached: CachedJob, snapshot: Snapshot, *, is_current: bool = False
    ) -> bool:
        """Writes the job's objects. Returns False if the job has changed since the snapshot."""
        plan = plan_objects(snapshot)
        if not self._applier.has_work(cached, plan):
            cached.state.failures = ()
            return True
        exists = is_current or await self._context.caches.refresh(cached)
        if not exists or cached.body["metadata"]["resourceVersion"] != snapshot.version:
            return False
        cached.state.failures = await self._applier.apply(cached, snapshot, plan)
        return True

    async def _write_status(
        self, cached: CachedJob, snapshot: Snapshot, status: RayJobStatus
    ) -> None:
        """Stores a status with its conditions, unless the RayJob has changed since the snapshot."""
        stored, after = snapshot.status, replace(snapshot, status=status)
        before = stored.conditions if stored.crd_revision else cached.state.conditions
        updates = compute_conditions(after)
        status = summary.with_conditions(after, updates, before)
        body, warnings = summary.as_stored(status), new_warnings(updates, before)
        if body != summary.as_stored(stored):
            await self._context.status.write(cached, body, version=snapshot.version)
        cached.state.conditions, events = status.conditions, self._context.events
        for cause in warnings:
            events.warning(cached, cause.reason, cause.message)
        if step := summary.describe_step(stored, status):
            cause, is_warning = step
            (events.warning if is_warning else events.normal)(cached, cause.reason, cause.message)

    def _seconds_to_requeue(self, cached: CachedJob, snapshot: Snapshot) -> float | None:
        waits, poll = [timers.seconds_to_requeue(snapshot)], next_queue_poll(cached)
        waits.append(poll and max(0.1, poll - snapshot.now))
        if cached.state.failures:
            waits.append(cached.write_backoffs.seconds_to_retry())
        if self._context.settings.selector and snapshot.state in Deployment.ACTIVE:
            waits.append(_UNWATCHED_SECONDS)
        return min(filter(None, waits), default=None)

    async def _finalize(self, cached: CachedJob, snapshot: Snapshot) -> Result:
        """Stops the driver of a deleted RayJob, and then lets the deletion go on."""
        finalizers = cached.body["metadata"].get("finalizers", [])
        if keys.JOB_FINALIZER not in finalizers:
            return Result()
        if not await self._write_objects(cached, snapshot):
            return _START_OVER
        if wait := timers.deletion_wait(snapshot):
            return Result(min(wait, cached.write_backoffs.seconds_to_retry()))
        others = [name for name in finalizers if name != keys.JOB_FINALIZER]
        await self._patch_metadata(cached, snapshot, {"finalizers": others})
        return Result()

    async def _patch_metadata(self, cached: CachedJob, snapshot: Snapshot, fields: Json) -> None:
        patch = {"metadata": fields | {"resourceVersion": snapshot.version}}
        stored = await self._context.kube.patch(kinds.RAY_JOB, *cached.key, patch)
        self._context.caches.stores[kinds.RAY_JOB].update(stored)


def _missing_metadata(body: Json, snapshot: Snapshot) -> Json:
    """Returns the finalizer, and the mark of an attempt that KubeRay may have submitted."""
    finalizers, fields = body["metadata"].get("finalizers", []), dict[str, object]()
    if keys.JOB_FINALIZER not in finalizers and not snapshot.is_finished:
        fields["finalizers"] = [*finalizers, keys.JOB_FINALIZER]
    submits = (
        snapshot.status.dashboard_url
        or snapshot.submitter
        or (snapshot.job.mode == SIDECAR_MODE and snapshot.cluster)
    )
    is_over = snapshot.is_finished or snapshot.is_adopted
    if was_started_by_kuberay(body) and submits and not is_over:
        fields["annotations"] = {keys.ADOPTED_ATTEMPT_ANNOTATION: snapshot.attempt}
    return fields
