"""Putting a RayJob's status together, and saying what is worth an Event."""

from collections.abc import Sequence

from raytide.api.conditions import Condition
from raytide.api.rayjob.status import ConditionType, Deployment, RayJobStatus
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot
from raytide_operator.runtime.conditions import ConditionUpdate, as_conditions


def with_conditions(
    snapshot: Snapshot, updates: Sequence[ConditionUpdate], before: Sequence[Condition]
) -> RayJobStatus:
    """Returns the snapshot's status with these conditions. Its message says what it waits for."""
    status, generation = snapshot.status, snapshot.job.generation
    conditions = list(as_conditions(updates, before, generation, snapshot.now))
    fields: Json = {"conditions": conditions, "observed_generation": generation}
    if snapshot.state in Deployment.ACTIVE and not status.job_status:
        started = next(each for each in conditions if each.type == ConditionType.STARTED)
        fields["message"] = started.message
    return status.model_copy(update=fields)


def as_stored(status: RayJobStatus) -> Json:
    """Returns the status to write. KubeRay's CRD would drop the conditions."""
    dropped = ("crdRevision",) if status.crd_revision else ("crdRevision", "conditions")
    return {
        key: value for key, value in status.to_json().items() if value != "" and key not in dropped
    }


def is_step(before: RayJobStatus, after: RayJobStatus) -> bool:
    """Whether the change is one that has to be stored before anything is done for it."""
    fields = ("job_deployment_status", "job_status", "job_id", "ray_cluster_name", "dashboard_url")
    return any(getattr(before, field) != getattr(after, field) for field in fields)


def describe_step(before: RayJobStatus, after: RayJobStatus) -> tuple[Cause, bool] | None:
    """Returns the Event for a change of state, and whether it is a Warning."""
    if after.state in (before.state, Deployment.VALIDATION_FAILED):
        return None
    if after.state in (Deployment.FAILED, Deployment.RETRYING):
        return Cause(after.reason or after.state, f"{after.state}: {after.message}"), True
    result = f": Ray says {after.job_status}" if after.state == Deployment.COMPLETE else ""
    return Cause(after.state, f"The RayJob is {after.state}{result}"), False
