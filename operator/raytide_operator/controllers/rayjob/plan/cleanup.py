"""Deciding what is deleted after an attempt, and what that has to wait for."""

from collections.abc import Mapping

from raytide.api.rayjob.deletion import POLICY_ORDER, Policy
from raytide.api.rayjob.spec import SIDECAR_MODE, RayJob
from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.build.rayjob.pods import BY_COMMAND
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot

# How long the head stays for its log to be copied, and for the workers to go before it.
LOG_SECONDS = 30
# A user's own command may have more to do after the job. KubeRay waits as long.
COMMAND_SECONDS = 300


def deletion_delays(
    job: RayJob, state: str, job_status: str, *, deletes_job: bool = False
) -> Mapping[Policy, int]:
    """Returns the policies for a job that has finished in this way, each with its delay.

    `deletes_job` is the operator's setting that makes shutdownAfterJobFinishes delete the RayJob.
    """
    spec, strategy = job.spec, job.spec.deletion_strategy
    failed = state == Deployment.FAILED
    if strategy and strategy.deletion_rules:
        conditions = [(rule.policy, rule.condition) for rule in strategy.deletion_rules]
        # Without this, a job that fails by a deadline would match nothing, and keep its GPUs.
        is_covered = any(condition.job_deployment_status for _, condition in conditions)
        results = {job_status, *([JobStatus.FAILED] if failed and not is_covered else [])}
        delays: dict[Policy, int] = {}
        for policy, condition in conditions:
            if condition.job_status in results or condition.job_deployment_status == state:
                delays[policy] = min(
                    condition.ttl_seconds, delays.get(policy, condition.ttl_seconds)
                )
        return delays
    if strategy and (failed or job_status == JobStatus.SUCCEEDED):
        chosen = strategy.on_success if job_status == JobStatus.SUCCEEDED else strategy.on_failure
        return {chosen.policy: spec.ttl_seconds_after_finished} if chosen and chosen.policy else {}
    if spec.shutdown_after_job_finishes:
        return {"DeleteSelf" if deletes_job else "DeleteCluster": spec.ttl_seconds_after_finished}
    return {}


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


def log_seconds(snapshot: Snapshot) -> int:
    submitter = snapshot.submitter
    has_command = submitter and submitter.attempt and submitter.submits == BY_COMMAND
    return COMMAND_SECONDS if has_command and not snapshot.is_finished else LOG_SECONDS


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
