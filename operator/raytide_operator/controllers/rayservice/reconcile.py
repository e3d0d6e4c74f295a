"""One reconcile of a RayService: store its next steps, and then write what they need."""

import json
from dataclasses import replace

from raytide.api.rayservice.status import (
    OWN_FIELDS,
    RayServiceStatus,
    has_our_status,
    read_service_status,
)
from raytide.api.rayservice.upgrade import Phase
from raytide.meta import keys, kinds
from raytide.meta.base import Json, pick
from raytide_operator.controllers.rayservice.adopter import Adopter
from raytide_operator.controllers.rayservice.apply import Applier
from raytide_operator.controllers.rayservice.observe import QUOTA_SECONDS, Observer
from raytide_operator.controllers.rayservice.plan.adoption import plan_adoption
from raytide_operator.controllers.rayservice.plan.objects import Plan, plan_objects
from raytide_operator.controllers.rayservice.plan.snapshot import Decision, Snapshot
from raytide_operator.controllers.rayservice.plan.transitions import decide
from raytide_operator.controllers.rayservice.state import CachedService
from raytide_operator.controllers.rayservice.status import summary
from raytide_operator.controllers.rayservice.status.conditions import compute_conditions
from raytide_operator.runtime.conditions import new_warnings
from raytide_operator.runtime.controller import Context, Result

_START_OVER = Result(0)
# More steps than this never follow each other without a wait, unless a webhook undoes them.
_MOST_STEPS = 8
_STEPS_UNDONE = Result(10.0)
# How soon a time that has passed is noticed: in an upgrade's steps, and at rest.
_STEP_SECONDS, _REST_SECONDS = 1.0, 60.0


class Reconciler:
    def __init__(
        self, context: Context, observer: Observer, applier: Applier, adopter: Adopter
    ) -> None:
        self._context, self._observer = context, observer
        self._applier, self._adopter = applier, adopter

    async def reconcile(self, cached: CachedService) -> Result:
        snapshot = await self._observer.snapshot(cached)
        if snapshot.deleted:
            return await self._finalize(cached, snapshot)
        # Later on, a cluster without an owner is one that somebody has set aside.
        if not has_our_status(cached.body) and await self._adopter.adopt(cached, snapshot.service):
            return Result(_STEP_SECONDS)
        if marks := plan_adoption(snapshot):
            await self._write_objects(cached, snapshot, Plan(changes=list(marks)))
            if plan_adoption(snapshot := await self._observer.snapshot(cached)):
                return Result(cached.write_backoffs.seconds_to_retry())

        for steps in range(_MOST_STEPS):  # noqa: B007
            is_behind = _is_behind_annotation(snapshot)
            decision = Decision(snapshot.progress) if is_behind else decide(snapshot)
            is_stored = has_our_status(cached.body) and not is_behind
            if decision.progress == snapshot.progress and is_stored:
                break
            await self._write_status(cached, snapshot, decision)
            await self._hold(cached)
            snapshot = await self._observer.snapshot(cached)
            if snapshot.deleted or cached.gone:
                return _START_OVER
        else:
            return _STEPS_UNDONE

        # A step that was just stored has shown that the cache is current.
        plan = plan_objects(snapshot)
        if not await self._write_objects(cached, snapshot, plan, is_current=steps > 0):
            return _START_OVER
        await self._write_status(
            cached, replace(snapshot, failures=cached.state.failures), decision
        )
        await self._hold(cached)
        return Result(_seconds_to_requeue(cached, snapshot, decision))

    async def _write_objects(
        self, cached: CachedService, snapshot: Snapshot, plan: Plan, *, is_current: bool = False
    ) -> bool:
        """Carries out a plan. Returns False if the service has changed since the snapshot."""
        if plan:
            exists = is_current or await self._context.caches.refresh(cached)
            if not exists or cached.body["metadata"]["resourceVersion"] != snapshot.version:
                return False
        cached.state.failures = await self._applier.apply(cached, snapshot, plan) if plan else ()
        return True

    async def _write_status(
        self, cached: CachedService, snapshot: Snapshot, decision: Decision
    ) -> None:
        """Stores the decision's status, unless the RayService has changed since the snapshot."""
        after, state, events = (
            replace(snapshot, progress=decision.progress),
            cached.state,
            self._context.events,
        )
        updates = compute_conditions(after, decision.waits)
        status, version = summary.next_status(after, updates), snapshot.version
        if not status.crd_revision:
            version = await self._annotate(cached, status, version)
        body = summary.as_stored(status.but(last_update_time=None))
        stored = summary.as_stored(read_service_status(cached.body).but(last_update_time=None))
        # KubeRay's CRD also drops some fields of the clusters' statuses.
        if body != stored and (body, stored) != state.written:
            stamped = body | {"lastUpdateTime": snapshot.timestamp}
            warnings = new_warnings(updates, snapshot.status.conditions)
            await self._context.status.write(cached, stamped, warnings, version=version)
            kept = summary.as_stored(read_service_status(cached.body).but(last_update_time=None))
            state.written = (body, kept) if kept != body else None
        if status.crd_revision:
            await self._drop_annotation(cached)
        if change := summary.describe_change(snapshot.progress, decision.progress):
            cause, is_warning = change
            (events.warning if is_warning else events.normal)(cached, cause.reason, cause.message)

    async def _annotate(self, cached: CachedService, status: RayServiceStatus, version: str) -> str:
        """Stores what KubeRay's CRD drops from a status. Returns the resourceVersion after that."""
        fields = pick(status.to_json(), *OWN_FIELDS)
        text = json.dumps(fields, separators=(",", ":")) if fields else None
        if text == cached.body["metadata"].get("annotations", {}).get(keys.STATUS_ANNOTATION):
            return version
        return await self._patch(cached, version, {"annotations": {keys.STATUS_ANNOTATION: text}})

    async def _drop_annotation(self, cached: CachedService) -> None:
        """Removes what was stored under KubeRay's CRD, or it would count after a move back."""
        metadata = cached.body["metadata"]
        if keys.STATUS_ANNOTATION in metadata.get("annotations", {}) and not cached.gone:
            fields = {"annotations": {keys.STATUS_ANNOTATION: None}}
            await self._patch(cached, metadata["resourceVersion"], fields)

    async def _hold(self, cached: CachedService) -> None:
        """Adds the finalizer. Without a status of Raytide's, it would be taken for KubeRay's."""
        metadata = cached.body["metadata"]
        finalizers = metadata.get("finalizers", [])
        if keys.SERVICE_FINALIZER not in finalizers and not (
            cached.gone or "deletionTimestamp" in metadata
        ):
            fields = {"finalizers": [*finalizers, keys.SERVICE_FINALIZER]}
            await self._patch(cached, metadata["resourceVersion"], fields)

    async def _finalize(self, cached: CachedService, snapshot: Snapshot) -> Result:
        """Deletes the clusters of a deleted RayService, and then lets the deletion go on."""
        finalizers = cached.body["metadata"].get("finalizers", [])
        # With --cascade=orphan, the garbage collector is about to release the clusters.
        if keys.SERVICE_FINALIZER not in finalizers or "orphan" in finalizers:
            return Result()
        if snapshot.clusters:
            await self._write_objects(cached, snapshot, plan_objects(snapshot))
            return Result(QUOTA_SECONDS)
        others = [name for name in finalizers if name != keys.SERVICE_FINALIZER]
        await self._patch(cached, snapshot.version, {"finalizers": others})
        return Result()

    async def _patch(self, cached: CachedService, version: str, metadata: Json) -> str:
        patch = {"metadata": metadata | {"resourceVersion": version}}
        stored = await self._context.kube.patch(kinds.RAY_SERVICE, *cached.key, patch)
        self._context.caches.stores[kinds.RAY_SERVICE].update(stored)
        return str(stored["metadata"]["resourceVersion"])


def _is_behind_annotation(snapshot: Snapshot) -> bool:
    """Whether an operator ended between a step's two writes under KubeRay's CRD.

    The status has to catch up, or its clusters would count again once the record has gone.
    """
    return snapshot.status.cluster_names != (snapshot.progress.active, snapshot.progress.pending)


def _seconds_to_requeue(
    cached: CachedService, snapshot: Snapshot, decision: Decision
) -> float | None:
    upgrade = snapshot.progress.upgrade
    if cached.state.failures:
        return min(cached.write_backoffs.seconds_to_retry(), QUOTA_SECONDS)
    if snapshot.retired or (upgrade and upgrade.phase in Phase.IN_STEPS):
        return _STEP_SECONDS
    if snapshot.progress.pending or decision.waits:
        return QUOTA_SECONDS
    return _REST_SECONDS if snapshot.clusters else None
