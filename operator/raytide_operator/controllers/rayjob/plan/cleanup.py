"""Deciding what is deleted after an attempt, and what that has to wait for."""

import math
from collections.abc import Mapping

from raytide.api.rayjob.deletion import POLICY_ORDER, Policy
from raytide.api.rayjob.spec import INTERACTIVE_MODE, SIDECAR_MODE
from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.build.rayjob.pods import BY_COMMAND
from raytide.rayconfig.job_deletion import deletion_delays
from raytide.rayconfig.resources import asks_for_no_gpu
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot

# How long the head stays for its log to be copied, and for the workers to go before it.
LOG_SECONDS = 30
# For a Pod that starts late, or a user's command that has more to do. KubeRay waits as long.
LONGEST_LOG_SECONDS = 300
# For a user's own client, which fails if its stream is cut. Ray takes up to 4 s to close that.
CLIENT_SECONDS = 10


def policy_delays(snapshot: Snapshot) -> Mapping[Policy, int]:
    """Returns the policies that apply to this attempt, once it is known how it has ended."""
    job, status, state = snapshot.job, snapshot.status, snapshot.state
    if state in Deployment.ACTIVE and snapshot.has_result:
        failed = status.job_status == JobStatus.FAILED
        if failed and status.failed < job.spec.backoff_limit:
            return {} if job.spec.reuse_cluster_on_retry else {"DeleteCluster": 0}
        state = Deployment.FAILED if failed else Deployment.COMPLETE
    if state not in Deployment.FINISHED:
        return {}
    deletes_job = snapshot.settings.delete_finished_jobs
    delays = deletion_delays(job, state, status.job_status, deletes_job=deletes_job)
    # endTime is rounded down to a second, and nothing may go early.
    return {policy: seconds and seconds + 1 for policy, seconds in delays.items()}


def due_policy(snapshot: Snapshot) -> Policy | None:
    """Returns the strongest policy whose delay is over. Delays count from the RayJob's end."""
    delays = policy_delays(snapshot)
    waited = max(0, snapshot.since_end) if snapshot.is_finished else 0
    due = [policy for policy in POLICY_ORDER if policy in delays and delays[policy] <= waited]
    return due[-1] if due else None


def log_seconds(snapshot: Snapshot) -> float:
    """Returns for how long after the job's end its log is waited for."""
    submitter = snapshot.submitter
    if snapshot.is_finished or submitter is None:
        return LOG_SECONDS
    if submitter.attempt and submitter.submits == BY_COMMAND:
        return LONGEST_LOG_SECONDS
    if not _is_wait_free(snapshot):
        return LOG_SECONDS
    # A Pod that is slow to start gets its time from then on.
    pods, end = snapshot.pods_of_submitter, snapshot.now - snapshot.since_end
    starts = (pod.running_since or (end if pod.ended else math.inf) for pod in pods)
    return min(LONGEST_LOG_SECONDS, LOG_SECONDS + max(0, max(starts, default=math.inf) - end))


def _is_wait_free(snapshot: Snapshot) -> bool:
    """Whether only a head without GPUs is kept for the log, and no quota is."""
    cluster, head, report = snapshot.own_cluster, snapshot.head, snapshot.report
    if snapshot.job.queue or not (cluster and cluster.parsed and head and report):
        return False
    return report.driver_ip == head.ip and asks_for_no_gpu(cluster.parsed.head)


def has_uncopied_log(snapshot: Snapshot) -> bool:
    """Whether a submitter or the agent has yet to print all of the driver's log."""
    submitter, mode = snapshot.submitter, snapshot.job.mode
    if not snapshot.status.job_status:
        return False
    if submitter:
        is_replaced = submitter.failure is not None and submitter.submits != BY_COMMAND
        return is_replaced or not (submitter.finished or submitter.suspended)
    if mode == SIDECAR_MODE and not snapshot.is_adopted:
        return not (snapshot.report and snapshot.report.log_printed)
    return snapshot.wants_log_job


def waits_for_log(snapshot: Snapshot) -> bool:
    """Whether the head and the driver's node are still needed for the log."""
    had = snapshot.status.ray_cluster_status
    name = had.head.pod_name if had and had.head else None
    has_log = snapshot.head is not None and name in (None, snapshot.head.name)
    if snapshot.job.mode == INTERACTIVE_MODE and snapshot.status.job_status:
        return has_log and snapshot.since_end < CLIENT_SECONDS
    return has_log and snapshot.since_end < log_seconds(snapshot) and has_uncopied_log(snapshot)


def waits_for_workers(snapshot: Snapshot) -> bool:
    """Whether workers that are being deleted still hold their GPUs.

    Their cluster stays until they have gone, since its PodGroups and its quota would go with it.
    """
    workers = (pod for pod in snapshot.pods if not pod.is_head)
    return not snapshot.is_finished and snapshot.since_end < LOG_SECONDS and any(workers)


def is_retained(snapshot: Snapshot) -> bool:
    """Whether a finished job's cluster stays for good, though its user has asked for deletions."""
    has_policy = snapshot.job.spec.deletion_strategy or snapshot.job.errors
    return bool(has_policy) and not policy_delays(snapshot)
