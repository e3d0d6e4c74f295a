"""Deciding which objects a RayJob's stored status calls for."""

from collections.abc import Iterator

from raytide.api.rayjob.status import Deployment, Reason
from raytide.build import origin
from raytide.build.rayjob.pods import BY_COMMAND
from raytide.build.rayjob.request import has_own_command
from raytide.meta import keys, kinds
from raytide.meta.cause import Cause
from raytide_operator.controllers.rayjob.plan import agent, cleanup, readiness
from raytide_operator.controllers.rayjob.plan.actions import (
    Action,
    CreateCluster,
    CreateSubmitter,
    Plan,
)
from raytide_operator.controllers.rayjob.plan.records import Submitter
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot, Timer
from raytide_operator.controllers.rayjob.plan.submission import (
    SubmittedBy,
    must_stop,
    submitted_by,
)
from raytide_operator.controllers.rayjob.plan.transitions import is_evicted, reuses_cluster
from raytide_operator.controllers.rayjob.plan.workers import release_workers
from raytide_operator.controllers.shared.actions import Delete, Patch
from raytide_operator.controllers.shared.cluster import Cluster
from raytide_operator.runtime.owned.diff import ObjectAction, diff_objects

# The youngest age at which a failed Job is replaced, so that one that cannot run is not hammered.
REPLACE_SECONDS = 10
PENDING_SECONDS = 5
_LOG_NOT_COPIED = Cause("LogNotCopied", "The cluster is deleted before all of the log was copied")
_ENDING = (Deployment.RETRYING, Deployment.SUSPENDING)


def plan_objects(snapshot: Snapshot) -> Plan:
    plan = agent.plan_agent(snapshot)
    plan.cleanup += _submitter_changes(snapshot)
    if snapshot.deleted:
        return plan
    plan.cleanup[:0] = _cluster_changes(snapshot)
    plan.creates[:0] = _creates(snapshot)
    plan.service = _service(snapshot)
    return plan


def _cluster_changes(snapshot: Snapshot) -> Iterator[Action]:
    job, cluster, due = snapshot.job, snapshot.own_cluster, cleanup.due_policy(snapshot)
    for name, uid in snapshot.stray_clusters.items():
        yield Delete(kinds.RAY_CLUSTER, name, uid, "no attempt uses it")
    if cluster and not cluster.has_annotation(keys.JOB_UID_ANNOTATION):
        marks = {keys.JOB_UID_ANNOTATION: job.uid, keys.ADOPTED_CLUSTER_ANNOTATION: "true"}
        patch = {"metadata": {"uid": cluster.uid, "annotations": marks}}
        yield Patch(kinds.RAY_CLUSTER, cluster.name, patch, "it is taken over from KubeRay")
    if cluster and snapshot.state in _ENDING and not reuses_cluster(snapshot):
        yield from _delete_cluster(snapshot, cluster, f"the job is {snapshot.state.lower()}")
    elif cluster and due:
        yield from _clean_up(snapshot, cluster, whole=due != "DeleteWorkers")
    elif snapshot.state in Deployment.ACTIVE and is_evicted(snapshot) and not job.spec.suspend:
        suspension = {"metadata": {"uid": job.uid}, "spec": {"suspend": True}}
        yield Patch(kinds.RAY_JOB, job.name, suspension, "Kueue has evicted it")
    if due == "DeleteSelf" and snapshot.is_finished and not cleanup.waits_for_log(snapshot):
        yield Delete(kinds.RAY_JOB, job.name, job.uid, "it has finished")


def _clean_up(snapshot: Snapshot, cluster: Cluster, *, whole: bool) -> Iterator[Action]:
    """Yields the next step of a clean-up that is due: the workers go first, and then the rest."""
    for_log = cleanup.waits_for_log(snapshot)
    if whole and not for_log and not cleanup.waits_for_workers(snapshot):
        yield from _delete_cluster(snapshot, cluster, "the attempt has ended")
        return
    driver = snapshot.report.driver_ip if snapshot.report and for_log else ""
    if patch := release_workers(cluster, snapshot.pods, driver):
        yield Patch(kinds.RAY_CLUSTER, cluster.name, patch, "its workers go, as the job has ended")


def _delete_cluster(snapshot: Snapshot, cluster: Cluster, why: str) -> Iterator[Action]:
    # KubeRay gives the job the PodGroup, which would keep its place in Volcano's queue.
    if cluster.has_annotation(keys.ADOPTED_CLUSTER_ANNOTATION) or not cluster.has_annotation(
        keys.JOB_UID_ANNOTATION
    ):
        yield Delete(kinds.VOLCANO_POD_GROUP, f"ray-{snapshot.job.name}-pg", "", why)
    is_cut_short = (
        snapshot.state not in _ENDING and snapshot.head and cleanup.has_uncopied_log(snapshot)
    )
    warning = _LOG_NOT_COPIED if is_cut_short else None
    yield Delete(kinds.RAY_CLUSTER, cluster.name, cluster.uid, why, warning)


def _submitter_changes(snapshot: Snapshot) -> Iterator[Action]:
    if (submitter := snapshot.submitter) is None or submitter.terminating:
        return
    if why := _why_submitter_goes(snapshot, submitter):
        yield Delete(kinds.JOB, submitter.name, submitter.uid, why)
    elif _could_submit_late(snapshot, submitter):
        patch = {"metadata": {"uid": submitter.uid}, "spec": {"suspend": True}}
        yield Patch(kinds.JOB, submitter.name, patch, "it is suspended, so that it cannot submit")


def _why_submitter_goes(snapshot: Snapshot, submitter: Submitter) -> str | None:
    if snapshot.state in (*_ENDING, Deployment.SUSPENDED):
        return "its attempt has ended"
    if snapshot.state in Deployment.ACTIVE and submitter.attempt not in ("", snapshot.attempt):
        return "it belongs to an earlier attempt"
    is_old_enough = snapshot.now >= submitter.created + REPLACE_SECONDS
    if submitter.failure and submitter.submits != BY_COMMAND and _needs_log_job(snapshot):
        return "it has failed, and a new one copies the log" if is_old_enough else None
    return None


def _could_submit_late(snapshot: Snapshot, submitter: Submitter) -> bool:
    """Whether the Job could yet submit when it must not, perhaps to a new head."""
    if not submitter.submits or submitter.finished or submitter.suspended:
        return False
    # A new head knows nothing of a job that has had its result, either.
    has_cluster = snapshot.cluster and not snapshot.cluster.terminating
    forgets = snapshot.has_result and has_cluster and not snapshot.keeps_records
    if submitter.submits == BY_COMMAND and forgets and readiness.loss_of_head(snapshot):
        return True
    if not (snapshot.state == Deployment.FAILED or snapshot.deleted):
        return False
    was_lost = snapshot.status.reason == Reason.APP_FAILED and not (
        snapshot.report and snapshot.report.end_time
    )
    resubmits = submitter.submits == BY_COMMAND and (
        was_lost or not cleanup.waits_for_log(snapshot)
    )
    return resubmits or not snapshot.status.job_status


def _needs_log_job(snapshot: Snapshot) -> bool:
    """Whether Ray has a log that a Job should be following."""
    if not snapshot.wants_log_job or not snapshot.status.job_status or snapshot.deleted:
        return False
    if snapshot.has_result or snapshot.is_finished:
        return snapshot.state not in _ENDING and cleanup.waits_for_log(snapshot)
    # Its Pod would compete with the driver's start, so only a long PENDING gets it sooner.
    is_due = (
        snapshot.elapsed(Timer.PENDING) >= PENDING_SECONDS or Timer.PENDING not in snapshot.timers
    )
    return is_due and snapshot.state == Deployment.RUNNING and snapshot.head is not None


def _creates(snapshot: Snapshot) -> Iterator[Action]:
    job, status = snapshot.job, snapshot.status
    is_starting = snapshot.state == Deployment.INITIALIZING and not (
        job.errors or must_stop(snapshot)
    )
    if is_starting and not (snapshot.cluster or job.selected_cluster or status.dashboard_url):
        yield CreateCluster(status.ray_cluster_name)
    if snapshot.submitter:
        return
    if _needs_log_job(snapshot):
        yield CreateSubmitter(submits=False)
    elif is_starting and status.dashboard_url and submitted_by(snapshot) is SubmittedBy.JOB:
        # Raytide's program is told Ray's session, which the agent has to report first.
        report = snapshot.report
        if has_own_command(job) or (report and report.session):
            yield CreateSubmitter(submits=True)


def _service(snapshot: Snapshot) -> list[ObjectAction]:
    """Returns the writes to the Service that leads to the head. It goes with the last cluster."""
    existing = [owned for owned in snapshot.owned_objects if owned.kind == kinds.SERVICE]
    cluster = snapshot.own_cluster
    if cluster is None:
        is_idle = snapshot.is_finished or snapshot.state == Deployment.SUSPENDED
        return diff_objects([], existing, lambda owned: is_idle and not owned.terminating)
    is_running = snapshot.state in Deployment.ACTIVE and snapshot.status.dashboard_url
    if not (is_running and cluster.parsed) or snapshot.has_result:
        return []
    body = origin.head_service(snapshot.job, cluster.parsed, snapshot.settings)
    return diff_objects([(kinds.SERVICE, body)] if body else [], existing, lambda owned: False)
