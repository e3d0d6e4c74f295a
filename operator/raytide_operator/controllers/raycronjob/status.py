"""Computing a RayCronJob's status."""

from collections.abc import Sequence

from raytide.api.conditions import Condition
from raytide.api.raycronjob.status import MAX_ACTIVE, ConditionType, JobReference, RayCronJobStatus
from raytide.meta import kinds
from raytide.meta.base import Json, pick
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError
from raytide.meta.times import timestamp
from raytide_operator.controllers.raycronjob import plan
from raytide_operator.controllers.raycronjob.plan import Snapshot
from raytide_operator.runtime.conditions import ConditionUpdate, as_conditions


def condition_updates(snapshot: Snapshot, cause: Cause) -> list[ConditionUpdate]:
    """Returns both conditions. `cause` says where the schedule stands."""
    errors = snapshot.cron_job.errors
    validity = Cause(plan.INVALID, str(SpecError(errors))) if errors else Cause("Valid")
    warn = cause.reason in (plan.MISSED, plan.FAILED_CREATE)
    return [
        ConditionUpdate(ConditionType.SPEC_VALID, not errors, validity, warn=bool(errors)),
        ConditionUpdate(ConditionType.ON_SCHEDULE, cause.reason == plan.SCHEDULED, cause, warn),
    ]


def new_status(
    snapshot: Snapshot, updates: Sequence[ConditionUpdate], before: Sequence[Condition]
) -> RayCronJobStatus:
    cron_job, tick, success = snapshot.cron_job, snapshot.last_tick, snapshot.last_success
    return RayCronJobStatus(
        last_schedule_time=None if tick is None else timestamp(tick),
        last_successful_time=None if success is None else timestamp(success),
        active=[
            JobReference(
                api_version=kinds.RAY_JOB.api_version,
                kind=kinds.RAY_JOB.name,
                namespace=cron_job.namespace,
                name=job.name,
                uid=job.uid,
            )
            for job in snapshot.active[-MAX_ACTIVE:]
        ],
        observed_generation=cron_job.generation,
        conditions=list(as_conditions(updates, before, cron_job.generation, snapshot.now)),
    )


def status_to_write(status: RayCronJobStatus, stored: RayCronJobStatus) -> Json | None:
    """Returns the status as JSON, unless the stored one has all of it that the CRD would keep."""
    new, old = status.to_json(), stored.to_json()
    if old.pop("crdRevision", None) is None:
        new, old = pick(new, "lastScheduleTime"), pick(old, "lastScheduleTime")
    return None if new == old else new
