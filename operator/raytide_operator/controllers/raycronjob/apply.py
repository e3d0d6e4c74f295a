"""Creating and deleting a RayCronJob's RayJobs."""

from collections.abc import Iterable, Sequence
from http import HTTPStatus

from raytide.api.raycronjob.spec import RayCronJob
from raytide.build.scheduled_jobs import scheduled_job
from raytide.kube.client import ApiError
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp
from raytide_operator.controllers.raycronjob.plan import FAILED_CREATE, OwnedJob
from raytide_operator.controllers.raycronjob.state import CachedCronJob
from raytide_operator.runtime.controller import Context

CREATE, DELETE = "create", "delete"


class Applier:
    """Makes the writes, and records each refusal in the RayCronJob's `write_backoffs`."""

    def __init__(self, context: Context) -> None:
        self._context = context

    async def start(
        self, cached: CachedCronJob, cron_job: RayCronJob, tick: float, replaced: Sequence[OwnedJob]
    ) -> None:
        """Deletes the replaced RayJobs, and then creates the tick's."""
        job = scheduled_job(cron_job, tick, self._context.settings.selector)
        name, refusal = job["metadata"]["name"], None
        try:
            if replaced:
                await self._require_admission(job)
            for old in replaced:
                await self._delete(cached, old, f"which {name} replaces")
            cached.state.unseen.add(name)
            await self._context.kube.create(kinds.RAY_JOB, job)
        except ApiError as error:
            refusal = Cause(FAILED_CREATE, f"The run of {timestamp(tick)} cannot start: {error}")
        else:
            cached.state.last_tick = tick
            self._context.events.normal(cached, "SuccessfulCreate", f"Created RayJob {name}")
        cached.state.refusal = refusal
        cached.write_backoffs.record(CREATE, refusal)

    async def delete_history(self, cached: CachedCronJob, jobs: Iterable[OwnedJob]) -> None:
        refusal = None
        for job in jobs:
            try:
                await self._delete(cached, job, "which is past the history limit")
            except ApiError as error:
                refusal = Cause("FailedDelete", f"RayJob {job.name} cannot be deleted: {error}")
                if error.status != HTTPStatus.CONFLICT:
                    self._context.events.warning(cached, refusal.reason, refusal.message)
        cached.write_backoffs.record(DELETE, refusal)

    async def _require_admission(self, job: Json) -> None:
        """Raises ApiError if the RayJob would be refused, so that no work is ended for nothing."""
        try:
            await self._context.kube.create(kinds.RAY_JOB, job, dry_run=True)
        except ApiError as error:
            # The deletion may make the room.
            if "exceeded quota" not in str(error):
                raise

    async def _delete(self, cached: CachedCronJob, job: OwnedJob, why: str) -> None:
        kube, namespace = self._context.kube, cached.key.namespace
        await kube.delete(kinds.RAY_JOB, namespace, job.name, uid=job.uid, version=job.version)
        cached.state.deleted.add(job.uid)
        self._context.events.normal(cached, "SuccessfulDelete", f"Deleted RayJob {job.name}, {why}")
