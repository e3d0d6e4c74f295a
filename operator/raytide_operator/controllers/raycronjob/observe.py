"""Taking the snapshot of a RayCronJob and its RayJobs."""

import re
from dataclasses import replace
from typing import Any

from raytide.api.raycronjob.spec import TICK_ANNOTATION, RayCronJob
from raytide.api.raycronjob.status import MAX_ACTIVE, read_cron_job_status
from raytide.api.rayjob.status import ConditionType, Deployment, JobStatus
from raytide.build.scheduled_jobs import selector_errors
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.limits import shortened
from raytide.meta.owners import Owner, controller_uid, is_controlled_by
from raytide.meta.times import parse_timestamp
from raytide.validation.raycronjob import parse_cron_job
from raytide_operator.controllers.raycronjob.plan import OwnedJob, Snapshot
from raytide_operator.controllers.raycronjob.state import CachedCronJob, latest
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.index import Index
from raytide_operator.runtime.object_store import CachedObject, ObjectKey

_FINISHED = (*Deployment.FINISHED, Deployment.VALIDATION_FAILED)
# The clocks of two API servers may differ by this much.
_CLOCK_SKEW_SECONDS = 30


class Observer:
    """Follows the RayJob controller's cache, and queues a RayCronJob when its RayJobs change."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._jobs = Index[Owner, OwnedJob]()
        self._owners: dict[str, Owner] = {}
        context.caches.stores[kinds.RAY_JOB].listeners.append(self._on_job)

    async def snapshot(self, cached: CachedCronJob, *, reread_active: bool = False) -> Snapshot:
        """Returns the snapshot. RayJobs that the cache may lack are read from the API server."""
        state, jobs = cached.state, {job.name: job for job in self._jobs[cached.owner].values()}
        doubted = self.uncached(cached)
        if reread_active:
            doubted.update([job.name for job in jobs.values() if not job.finished][-MAX_ACTIVE:])
        for name in sorted(doubted):
            body = await self._context.kube.get(kinds.RAY_JOB, cached.key.namespace, name)
            if body and is_controlled_by(body["metadata"], cached.body["metadata"]):
                jobs[name] = read_job(body)
            else:
                jobs.pop(name, None)
                state.unseen.discard(name)
        for job in jobs.values():
            state.learn(job)
        state.deleted &= {job.uid for job in jobs.values()}
        metadata, status = cached.body["metadata"], read_cron_job_status(cached.body)
        in_order = sorted(jobs.values(), key=lambda job: (job.created, job.name))
        return Snapshot(
            cron_job=self._cron_job(cached),
            now=self._context.kube.clock.now(),
            created=parse_timestamp(metadata["creationTimestamp"]) or 0,
            deleting="deletionTimestamp" in metadata,
            last_tick=latest(state.last_tick, parse_timestamp(status.last_schedule_time)),
            last_success=latest(state.last_success, parse_timestamp(status.last_successful_time)),
            jobs=[self._completed(cached, job) for job in in_order],
        )

    def uncached(self, cached: CachedCronJob) -> set[str]:
        """Returns the names of the RayJobs that may exist although the cache lacks them."""
        listed = {job.name for job in read_cron_job_status(cached.body).active[:MAX_ACTIVE]}
        known = {job.name for job in self._jobs[cached.owner].values()}
        return (listed | cached.state.unseen) - known - {""}

    def _cron_job(self, cached: CachedCronJob) -> RayCronJob:
        if cached.parsed is None:
            settings = self._context.settings
            parsed = parse_cron_job(cached.body, settings)
            if errors := tuple(selector_errors(parsed, settings.selector)):
                parsed = replace(parsed, spec=None, schedule=None, errors=errors)
            cached.parsed = parsed
        cron_job: RayCronJob = cached.parsed
        return cron_job

    def _completed(self, cached: CachedCronJob, job: OwnedJob) -> OwnedJob:
        """Adds to a RayJob what its own body does not say."""
        if job.uid in cached.state.deleted:
            return replace(job, deleting=True)
        clusters = self._context.caches.stores[kinds.RAY_CLUSTER]
        cluster = clusters.get(ObjectKey(cached.key.namespace, job.cluster_name))
        # A stub does not say whose it is.
        if cluster and (cluster.is_stub or controller_uid(cluster.body["metadata"]) == job.uid):
            return replace(job, keeps_cluster=True)
        return job

    def _on_job(self, cached: CachedObject[Any]) -> None:
        old_owner = self._owners.pop(cached.uid, None)
        old = self._jobs[old_owner].get(cached.uid) if old_owner else None
        if old_owner:
            self._jobs.discard(old_owner, cached.uid)
        owner = Owner(cached.key.namespace, controller_uid(cached.body["metadata"]))
        job = read_job(cached.body) if owner.uid else None
        if job and not cached.gone:
            self._owners[cached.uid] = owner
            self._jobs.put(owner, cached.uid, job)
        caches = self._context.caches
        if job and (cron_job := caches.stores[kinds.RAY_CRON_JOB].find(owner)):
            cron_job.state.learn(job)
            cron_job.state.unseen.discard(job.name)
        if cached.gone or (old_owner, old) != (owner, job):
            for each in {owner, old_owner or owner}:
                if cron_job := caches.stores[kinds.RAY_CRON_JOB].find(each):
                    caches.queues[kinds.RAY_CRON_JOB].add(cron_job.key)


def read_job(body: Json) -> OwnedJob:
    """Summarizes a RayJob, or the stub of one."""
    metadata, status = body["metadata"], body.get("status") or {}
    state = status.get("jobDeploymentStatus")
    created = parse_timestamp(metadata["creationTimestamp"]) or 0
    return OwnedJob(
        name=metadata["name"],
        uid=metadata["uid"],
        version=metadata["resourceVersion"],
        created=created,
        tick=_tick(metadata, created),
        finished=state in _FINISHED,
        succeeded=state == Deployment.COMPLETE and status.get("jobStatus") != JobStatus.STOPPED,
        ended=parse_timestamp(status.get("endTime")),
        deleting="deletionTimestamp" in metadata,
        cluster_name=shortened(status.get("rayClusterName", "")),
        keeps_cluster=any(
            (condition.get("type"), condition.get("status"))
            == (ConditionType.CLUSTER_RETAINED, "True")
            for condition in status.get("conditions") or ()
        ),
    )


def _tick(metadata: Json, created: float) -> float | None:
    """Returns the tick in a RayJob's name. Only `@every` needs the seconds from the annotation."""
    found = re.search(r"-([0-9]{8,10})$", metadata["name"])
    if not found or (minute := int(found[1]) * 60) > created + _CLOCK_SKEW_SECONDS:
        return None
    stated = parse_timestamp((metadata.get("annotations") or {}).get(TICK_ANNOTATION))
    return stated if stated is not None and 0 <= stated - minute < 60 else minute
