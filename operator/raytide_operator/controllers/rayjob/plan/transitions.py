"""Deciding a RayJob's next status. Everything else that the operator does follows from that.

A step is stored before anything is done for it, so a restart can repeat no submission.
"""

from typing import Any

from raytide.api.rayjob.spec import INTERACTIVE_MODE
from raytide.api.rayjob.status import Deployment, JobStatus, RayJobInfo, RayJobStatus, Reason
from raytide.build.rayjob.request import has_own_command
from raytide.meta import names
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError
from raytide.meta.times import timestamp
from raytide.protocol.agent import REFUSED, JobFailure
from raytide_operator.controllers.rayjob.plan import cleanup, readiness
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot, Timer
from raytide_operator.controllers.rayjob.plan.submission import (
    SubmittedBy,
    has_taken_stop,
    is_stopped,
    submitted_by,
)

# How long a job that has passed its deadline waits to hear that its driver has stopped.
DEADLINE_STOP_SECONDS = 15
# How long anything else waits for a driver to stop, or for a Pod past its grace period.
PATIENCE_SECONDS = 300
# Clients of KubeRay look for a failure by a deadline beside the jobStatus that it had until then.
FINAL_STATUS_DELAY = 3
_NOT_RETRIED = (Reason.DEADLINE, Reason.STATUS_CHECK_TIMEOUT)
_SUFFIX_LENGTH = 5


def next_status(snapshot: Snapshot) -> RayJobStatus:
    """Returns the status after the job's next step, with the conditions as they were."""
    state = snapshot.state
    if state in Deployment.ACTIVE:
        return _advance(snapshot)
    if state in (Deployment.RETRYING, Deployment.SUSPENDING):
        return _end_attempt(snapshot)
    if state in Deployment.FINISHED:
        return _with_final_job_status(snapshot)
    if (before := snapshot.status.state_before_validation) != state:
        return _changed(snapshot.status, before, reason="", message="")
    return _begin(snapshot)


def _changed(status: RayJobStatus, state: str | None = None, **fields: Any) -> RayJobStatus:
    return status.model_copy(update=fields | ({"job_deployment_status": state} if state else {}))


def _begin(snapshot: Snapshot, cluster: str | None = None) -> RayJobStatus:
    """Starts an attempt, unless the job is suspended or invalid. `cluster` is one to reuse."""
    job, before = snapshot.job, snapshot.status
    kept = (
        "succeeded",
        "failed",
        "start_time",
        "observed_generation",
        "crd_revision",
        "conditions",
    )
    status = RayJobStatus(**{field: getattr(before, field) for field in kept})
    was_started = before.state in (Deployment.SUSPENDING, Deployment.SUSPENDED)
    if before.state == Deployment.SUSPENDING or (
        job.spec.suspend and (was_started or not job.errors)
    ):
        return _changed(status, Deployment.SUSPENDED)
    if job.errors:
        reason, message = Reason.VALIDATION_FAILED, str(SpecError(job.errors))
        return _changed(status, Deployment.VALIDATION_FAILED, reason=reason, message=message)
    suffix = names.digest(f"{job.uid}/{snapshot.version}", 2 * _SUFFIX_LENGTH)
    cluster, job_id = cluster or job.selected_cluster, job.spec.job_id
    # Ray takes an id only once, and this cluster may know it from an earlier attempt.
    if not job_id or (cluster and before.start_time):
        job_id = f"{job_id or job.name}-{suffix[:_SUFFIX_LENGTH]}"
    return _changed(
        status,
        Deployment.INITIALIZING,
        ray_cluster_name=cluster or f"{job.name}-{suffix[_SUFFIX_LENGTH:]}",
        job_id="" if job.mode == INTERACTIVE_MODE else job_id,
        start_time=timestamp(snapshot.now),
    )


def _advance(snapshot: Snapshot) -> RayJobStatus:
    """Takes the next step of an attempt. Ray's own result comes before every other cause."""
    job, stored, report = snapshot.job, snapshot.status, snapshot.report
    if snapshot.has_result:
        return _conclude(snapshot)
    status = _with_observations(snapshot)
    we_stopped_it = status.job_status == JobStatus.STOPPED and report and report.stop_sent
    if we_stopped_it and snapshot.is_overdue:
        return _fail(snapshot, stored, _deadline_cause(snapshot))
    if status.job_status in JobStatus.FINAL:
        return status
    if job.spec.suspend:
        return _changed(stored, Deployment.SUSPENDING)
    if is_evicted(snapshot):
        return stored
    if cause := _failure(snapshot):
        return _fail(snapshot, stored, cause)
    if snapshot.state == Deployment.INITIALIZING:
        return _initialize(snapshot, status)
    if snapshot.state == Deployment.WAITING and job.spec.job_id:
        return _changed(status, Deployment.RUNNING, job_id=job.spec.job_id, message="")
    return status


def is_evicted(snapshot: Snapshot) -> bool:
    """Whether the job's cluster was suspended for an eviction that Kueue did not carry out."""
    cluster = snapshot.own_cluster if snapshot.job.queue else None
    return cluster is not None and cluster.body["spec"].get("suspend") is True


def _with_observations(snapshot: Snapshot) -> RayJobStatus:
    """Returns the status with the cluster's status and Ray's view of the job copied into it."""
    status, report, fields = snapshot.status, snapshot.report, dict[str, Any]()
    # The copy names the head that may have the job, so the loss of that one has to be seen first.
    if snapshot.cluster and not (status.dashboard_url and readiness.loss_of_head(snapshot)):
        ours = {"worker_groups": None, "gangs": None, "crd_revision": None}
        fields["ray_cluster_status"] = snapshot.cluster.status.model_copy(update=ours)
    if report and report.status in (JobStatus.PENDING, JobStatus.RUNNING, *JobStatus.FINAL):
        fields |= {"job_status": report.status, "message": report.message}
        fields["ray_job_info"] = _ray_times(report.start_time, report.end_time)
    problem = report and snapshot.agent_report and snapshot.agent_report.problem
    since = status.job_status_check_failure_start_time or timestamp(snapshot.now)
    return _changed(
        status, job_status_check_failure_start_time=since if problem else None, **fields
    )


def _ray_times(start: float | None, end: float | None) -> RayJobInfo:
    return RayJobInfo(
        start_time=timestamp(start) if start else None, end_time=timestamp(end) if end else None
    )


def _initialize(snapshot: Snapshot, status: RayJobStatus) -> RayJobStatus:
    job, by = snapshot.job, submitted_by(snapshot)
    if job.errors:
        return status
    if not status.dashboard_url and job.selected_cluster not in (None, status.ray_cluster_name):
        return _begin(snapshot)
    if not (address := status.dashboard_url or readiness.dashboard_address(snapshot)):
        return status
    if by is SubmittedBy.USER:
        return _changed(status, Deployment.WAITING, dashboard_url=address, job_id="")
    if not (job.spec.entrypoint.strip() or has_own_command(job) or snapshot.is_adopted):
        return _fail(snapshot, status, Cause(Reason.SUBMISSION_FAILED, "spec.entrypoint: is empty"))
    if not status.job_id:
        return _begin(snapshot, status.ray_cluster_name)
    # A Job that submits is made first, so that a missing one is later known to have been deleted.
    has_job = snapshot.submitter and snapshot.submitter.attempt in ("", snapshot.attempt)
    awaits_job = by is SubmittedBy.JOB and not has_job
    state, message = (snapshot.state, status.message) if awaits_job else (Deployment.RUNNING, "")
    return _changed(status, state, dashboard_url=address, message=message)


def _failure(snapshot: Snapshot) -> Cause | None:
    """Returns why an attempt without a result has failed, if it has."""
    report, agent = snapshot.report, snapshot.agent_report
    if snapshot.is_overdue:
        settled = is_stopped(snapshot) or has_taken_stop(snapshot)
        settled = settled or snapshot.elapsed(Timer.STOP) >= DEADLINE_STOP_SECONDS
        return _deadline_cause(snapshot) if settled else None
    needs_this_head = snapshot.status.dashboard_url or readiness.stays_without_head(snapshot)
    if needs_this_head and (loss := readiness.loss_of_head(snapshot)):
        return Cause(Reason.APP_FAILED, f"{loss}. The attempt is not run a second time")
    if report and report.failure:
        return _reported_failure(snapshot, report.failure)
    if report and agent and agent.problem_seconds >= snapshot.settings.job_status_timeout:
        timeout = snapshot.settings.job_status_timeout
        message = f"Ray has not answered for {timeout} s: {agent.problem}"
        return Cause(Reason.STATUS_CHECK_TIMEOUT, message)
    return _pre_running_failure(snapshot) if snapshot.state != Deployment.RUNNING else None


def _deadline_cause(snapshot: Snapshot) -> Cause:
    seconds = snapshot.job.spec.active_deadline_seconds
    message = f"The attempt has not ended within spec.activeDeadlineSeconds, {seconds} s"
    return Cause(Reason.DEADLINE, _with_last_wait(snapshot, message))


def _with_last_wait(snapshot: Snapshot, message: str) -> str:
    waited = snapshot.state != Deployment.RUNNING and snapshot.status.message
    return f"{message}. {snapshot.status.message}" if waited else message


def _reported_failure(snapshot: Snapshot, failure: JobFailure) -> Cause:
    submitter, job_id = snapshot.submitter, snapshot.status.job_id
    if failure.reason == REFUSED:
        return Cause(Reason.SUBMISSION_FAILED, failure.message)
    if snapshot.status.job_status or submitted_by(snapshot) is not SubmittedBy.JOB:
        return Cause(Reason.APP_FAILED, failure.message)
    if submitter is None:
        return Cause(Reason.SUBMISSION_FAILED, "The submitter's Job went before Ray had the job")
    if submitter.failure:
        ends = (pod.ended.message for pod in snapshot.pods_of_submitter if pod.ended)
        how = next(ends, submitter.failure.message)
        return Cause(Reason.SUBMISSION_FAILED, f"Job {submitter.name} failed to submit: {how}")
    if submitter.complete:
        advice = "A submitter's own command has to use RAY_JOB_SUBMISSION_ID"
        message = f"Job {submitter.name} has ended, and Ray does not know {job_id}. {advice}"
        return Cause(Reason.APP_FAILED, message)
    return Cause(Reason.APP_FAILED, failure.message)


def _pre_running_failure(snapshot: Snapshot) -> Cause | None:
    spec = snapshot.job.spec
    deadline = snapshot.after_start(spec.pre_running_deadline_seconds)
    if deadline is not None and snapshot.now >= deadline:
        seconds = spec.pre_running_deadline_seconds
        message = f"The attempt is not Running within spec.preRunningDeadlineSeconds, {seconds} s"
        return Cause(Reason.PRE_RUNNING_DEADLINE, _with_last_wait(snapshot, message))
    allowed = spec.start_error_deadline_seconds
    error = readiness.pod_error(snapshot) if not snapshot.status.dashboard_url else None
    if error and allowed is not None and snapshot.elapsed(Timer.POD_ERROR) >= allowed:
        message = f"An error has outlasted spec.startErrorDeadlineSeconds, {allowed} s"
        return Cause(Reason.PRE_RUNNING_DEADLINE, f"{message}. {error.message}")
    return None


def _fail(snapshot: Snapshot, status: RayJobStatus, cause: Cause) -> RayJobStatus:
    """Ends the attempt as failed, and the RayJob too unless it has a retry left."""
    fields: dict[str, Any] = {"reason": cause.reason, "message": cause.message}
    fields |= {"failed": status.failed + 1, "job_status_check_failure_start_time": None}
    if status.job_status and cause.reason != Reason.DEADLINE:
        fields["job_status"] = JobStatus.FAILED
    if status.failed < snapshot.job.spec.backoff_limit and cause.reason not in _NOT_RETRIED:
        return _changed(status, Deployment.RETRYING, **fields)
    return _changed(status, Deployment.FAILED, end_time=timestamp(snapshot.now), **fields)


def _conclude(snapshot: Snapshot) -> RayJobStatus:
    """Finishes an attempt that has Ray's result, once its log is copied and its cluster deleted.

    Kueue frees the quota at that step, so the GPUs have to be free by then.
    """
    status = snapshot.status
    deletes = cleanup.due_policy(snapshot) in ("DeleteCluster", "DeleteSelf")
    has_time = snapshot.since_end < cleanup.log_seconds(snapshot) + cleanup.LOG_SECONDS
    if cleanup.waits_for_log(snapshot) or (deletes and snapshot.own_cluster and has_time):
        return status
    if status.job_status == JobStatus.FAILED:
        return _fail(snapshot, status, Cause(Reason.APP_FAILED, status.message))
    succeeded = status.succeeded + (status.job_status == JobStatus.SUCCEEDED)
    end = timestamp(snapshot.now)
    return _changed(status, Deployment.COMPLETE, succeeded=succeeded, end_time=end)


def reuses_cluster(snapshot: Snapshot) -> bool:
    """Whether a retry keeps its cluster, which has to be as the failed attempt found it."""
    job, cluster = snapshot.job, snapshot.own_cluster
    asked = job.spec.reuse_cluster_on_retry and not (job.spec.suspend or job.errors)
    if not (asked and cluster and cluster.parsed and snapshot.state == Deployment.RETRYING):
        return False
    written = (job.cluster_spec or {}).get("workerGroupSpecs") or ()
    suspended = sum(bool(group.suspend) for group in cluster.parsed.workers)
    is_whole = suspended <= sum(bool(group.get("suspend")) for group in written)
    return is_whole and snapshot.may_be_submitted and not readiness.loss_of_head(snapshot)


def _end_attempt(snapshot: Snapshot) -> RayJobStatus:
    """Moves on from Retrying or Suspending, once nothing of the attempt is left."""
    if what_remains(snapshot):
        return snapshot.status
    return _begin(snapshot, snapshot.status.ray_cluster_name if reuses_cluster(snapshot) else None)


def what_remains(snapshot: Snapshot) -> str | None:
    """Names the part of an ended attempt that the next one must not overlap with."""
    if snapshot.submitter:
        return f"Job {snapshot.submitter.name} has yet to go"
    if snapshot.shares_cluster or reuses_cluster(snapshot):
        return "the driver has yet to stop" if waits_for_stop(snapshot) else None
    if snapshot.cluster:
        return f"RayCluster {snapshot.cluster.name} has yet to go"
    for pod in snapshot.pods:
        if snapshot.now < (pod.deletion_timestamp or snapshot.now) + PATIENCE_SECONDS:
            return f"Pod {pod.name} has yet to go"
    return None


def waits_for_stop(snapshot: Snapshot) -> bool:
    """Whether a driver that has to stop is still waited for. An outage uses up no patience."""
    return not is_stopped(snapshot) and snapshot.elapsed(Timer.STOP) < PATIENCE_SECONDS


def _with_final_job_status(snapshot: Snapshot) -> RayJobStatus:
    """Gives a job that has failed by a deadline the jobStatus that its driver has ended with."""
    status, report = snapshot.status, snapshot.report
    if snapshot.has_result or not status.job_status or snapshot.since_end < FINAL_STATUS_DELAY:
        return status
    if report and report.status == JobStatus.STOPPED:
        times = _ray_times(report.start_time, report.end_time)
        return _changed(status, job_status=JobStatus.STOPPED, ray_job_info=times)
    if not waits_for_stop(snapshot):
        return _changed(status, job_status=JobStatus.FAILED)
    return status
