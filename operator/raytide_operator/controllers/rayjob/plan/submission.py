"""Deciding who submits an attempt, and what its agent is ordered to do."""

from enum import Enum, auto

from raytide.api.rayjob.spec import HTTP_MODE, INTERACTIVE_MODE, SIDECAR_MODE
from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.build.rayjob.request import is_submitted_by_its_job, job_request
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.times import parse_timestamp
from raytide.protocol.agent import JobOrder, Orders
from raytide.rayconfig.driver import can_add_node_for
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot


class SubmittedBy(Enum):
    AGENT = auto()
    # The Job that has the RayJob's name.
    JOB = auto()
    USER = auto()
    # KubeRay's operator or its container in the head.
    KUBERAY = auto()


def submitted_by(snapshot: Snapshot) -> SubmittedBy:
    job, submitter = snapshot.job, snapshot.submitter
    if job.mode == INTERACTIVE_MODE:
        return SubmittedBy.USER
    if submitter and submitter.submits:
        return SubmittedBy.JOB
    if not snapshot.is_adopted:
        return SubmittedBy.JOB if is_submitted_by_its_job(job) else SubmittedBy.AGENT
    if job.mode == HTTP_MODE and _has_its_first_gcs(snapshot):
        return SubmittedBy.AGENT
    return SubmittedBy.KUBERAY if job.mode in (HTTP_MODE, SIDECAR_MODE) else SubmittedBy.JOB


def _has_its_first_gcs(snapshot: Snapshot) -> bool:
    """Whether Ray has run since before KubeRay could submit, and so would know the job."""
    running_since = snapshot.head.ray.running_since if snapshot.head else None
    ready = snapshot.cluster.status.condition("RayClusterProvisioned") if snapshot.cluster else None
    times = (ready.last_transition_time if ready else None, snapshot.status.start_time)
    earliest = max(parse_timestamp(text) or 0 for text in times)
    return running_since is not None and running_since <= earliest


def request_of(snapshot: Snapshot) -> Json:
    status = snapshot.status
    return job_request(
        snapshot.job,
        submission_id=status.job_id,
        attempt=snapshot.attempt,
        number=status.failed + 1,
        address=status.dashboard_url,
    )


def must_stop(snapshot: Snapshot) -> bool:
    """Whether the attempt's driver may not run any longer."""
    return snapshot.deleted or snapshot.state not in Deployment.ACTIVE or snapshot.is_overdue


def is_stopped(snapshot: Snapshot) -> bool:
    """Whether the attempt's driver surely does not run, and will not."""
    if not snapshot.may_be_submitted or not (snapshot.head or snapshot.keeps_records):
        return True
    report = snapshot.report
    if report and not report.status and submitted_by(snapshot) is SubmittedBy.JOB:
        # The failure shows that the agent has looked since it was told of the submitter's end.
        return report.stop_sent and report.failure is not None and not _may_yet_submit(snapshot)
    return has_taken_stop(snapshot)


def has_taken_stop(snapshot: Snapshot) -> bool:
    """Whether the agent reports that the job has ended, or was stopped before it began."""
    if (report := snapshot.report) is None:
        return False
    # Ray stops a PENDING job once it has placed it.
    not_begun = report.status in ("", JobStatus.PENDING) or report.failure is not None
    return report.status in JobStatus.FINAL or (report.stop_sent and not_begun)


def awaits_submitters_end(snapshot: Snapshot) -> bool:
    """Whether the attempt has to stop, and its Job may yet submit what Ray has not shown."""
    has_agent = any(owned.kind == kinds.CONFIG_MAP for owned in snapshot.owned_objects)
    is_unseen = snapshot.may_be_submitted and not snapshot.status.job_status and has_agent
    return is_unseen and must_stop(snapshot) and submitted_by(snapshot) is SubmittedBy.JOB


def _may_yet_submit(snapshot: Snapshot) -> bool:
    """Whether a submitter runs, or is yet to. A Pod outlasts its Job by up to its grace period."""
    submitter = snapshot.submitter
    has_job = submitter and submitter.submits and not (submitter.finished or submitter.suspended)
    return bool(has_job) or any(pod.ended is None for pod in snapshot.submitter_pods)


def plan_orders(snapshot: Snapshot) -> Orders:
    """Returns the agent's orders. They follow the stored status, so a restart repeats them."""
    job, status, by = snapshot.job, snapshot.status, submitted_by(snapshot)
    if not snapshot.may_be_submitted:
        return Orders()
    # The request also tells the agent its own job from a stranger's, which it must not stop.
    submits = by is SubmittedBy.AGENT and not status.job_status and not job.errors
    resources = job.driver_resources if submits else {}
    parsed = snapshot.cluster.parsed if resources and snapshot.cluster else None
    order = JobOrder(
        attempt=snapshot.attempt,
        submission_id=status.job_id,
        request=request_of(snapshot) if submits else None,
        may_exist=snapshot.is_adopted,
        can_add_node=can_add_node_for(resources, parsed),
        expected=bool(status.job_status) or _submitter_has_ended(snapshot, by),
        stop=must_stop(snapshot),
        print_log=job.mode == SIDECAR_MODE
        and by is not SubmittedBy.JOB
        and not snapshot.is_adopted,
    )
    return Orders(job=order)


def _submitter_has_ended(snapshot: Snapshot, by: SubmittedBy) -> bool:
    submitter, head = snapshot.submitter, snapshot.head
    if by is SubmittedBy.JOB:
        # A Job that submits is made before the RayJob is Running, and never again.
        was_deleted = submitter is None and snapshot.state == Deployment.RUNNING
        has_gone = (was_deleted or must_stop(snapshot)) and not _may_yet_submit(snapshot)
        return has_gone or (submitter is not None and submitter.finished)
    if by is SubmittedBy.KUBERAY and snapshot.job.mode == SIDECAR_MODE:
        return head is not None and head.ray.ready and not head.ready
    return by is SubmittedBy.KUBERAY
