"""Computing the conditions of a RayJob."""

from raytide.api.rayjob.status import ConditionType, Deployment, JobStatus
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError
from raytide.meta.times import parse_timestamp, timestamp
from raytide_operator.controllers.rayjob.plan import cleanup
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot
from raytide_operator.controllers.rayjob.status import waiting
from raytide_operator.runtime.conditions import ConditionUpdate


def compute_conditions(snapshot: Snapshot) -> list[ConditionUpdate]:
    """Returns the present value of every condition that applies to the job."""
    failure = next(iter(snapshot.failures), None)
    updates = [
        _spec_valid(snapshot),
        _admitted(snapshot),
        _started(snapshot),
        _agent_ready(snapshot),
        _end(snapshot),
        ConditionUpdate(ConditionType.RESOURCE_FAILURE, True, failure) if failure else None,
        _cluster_retained(snapshot),
    ]
    return [update for update in updates if update]


def _spec_valid(snapshot: Snapshot) -> ConditionUpdate:
    if not snapshot.job.errors:
        return ConditionUpdate(ConditionType.SPEC_VALID, True, Cause("Valid"))
    message = str(SpecError(snapshot.job.errors))
    if snapshot.status.ray_cluster_name:
        message += ". What runs is left running, and these fields count as unset"
    cause = Cause("InvalidRayJobSpec", message)
    return ConditionUpdate(ConditionType.SPEC_VALID, False, cause, warn=True)


def _admitted(snapshot: Snapshot) -> ConditionUpdate | None:
    if not snapshot.job.queue or snapshot.is_finished:
        return None
    cause = waiting.queue_cause(snapshot)
    return ConditionUpdate(ConditionType.ADMITTED, cause is None, cause or Cause("Admitted"))


def _started(snapshot: Snapshot) -> ConditionUpdate:
    status = snapshot.status
    has_run = status.job_status not in ("", JobStatus.PENDING)
    if has_run and snapshot.state in (*Deployment.ACTIVE, *Deployment.FINISHED):
        return ConditionUpdate(ConditionType.STARTED, True, Cause("DriverStarted"))
    if snapshot.is_finished:
        return ConditionUpdate(ConditionType.STARTED, False, Cause(status.reason or "Finished"))
    return ConditionUpdate(ConditionType.STARTED, False, waiting.waiting_cause(snapshot))


def _agent_ready(snapshot: Snapshot) -> ConditionUpdate | None:
    if snapshot.state not in Deployment.ACTIVE or not snapshot.may_be_submitted:
        return None
    if problem := waiting.agent_problem(snapshot):
        return ConditionUpdate(ConditionType.AGENT_READY, False, problem, warn=True)
    is_ready = snapshot.report is not None
    cause = Cause("AgentReports" if is_ready else "AgentStarting")
    return ConditionUpdate(ConditionType.AGENT_READY, is_ready, cause)


def _end(snapshot: Snapshot) -> ConditionUpdate | None:
    status = snapshot.status
    if snapshot.state == Deployment.COMPLETE:
        return ConditionUpdate(ConditionType.COMPLETE, True, Cause(status.job_status.title()))
    cause = Cause(status.reason, status.message)
    return ConditionUpdate(ConditionType.FAILED, True, cause) if snapshot.is_finished else None


def _cluster_retained(snapshot: Snapshot) -> ConditionUpdate | None:
    if not (snapshot.is_finished and (cluster := snapshot.own_cluster)):
        return None
    delays, end = cleanup.policy_delays(snapshot), parse_timestamp(snapshot.status.end_time) or 0
    whole = [delays[policy] for policy in ("DeleteCluster", "DeleteSelf") if policy in delays]
    stays = f"RayCluster {cluster.name} stays until the RayJob is deleted"
    if whole:
        cause = Cause("DeletionScheduled", f"it is deleted at {timestamp(end + min(whole))}")
    elif cleanup.is_retained(snapshot):
        result = snapshot.status.job_status or snapshot.state
        cause = Cause("NoRuleMatches", f"no valid deletion rule matches {result}, so {stays}")
    else:
        cause = Cause("WorkersDeleted" if "DeleteWorkers" in delays else "NoDeletion", stays)
    warn = cause.reason == "NoRuleMatches"
    return ConditionUpdate(ConditionType.CLUSTER_RETAINED, True, cause, warn=warn)
