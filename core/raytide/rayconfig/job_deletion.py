"""Which deletions a finished RayJob's spec asks for."""

from collections.abc import Mapping

from raytide.api.rayjob.deletion import Policy
from raytide.api.rayjob.spec import RayJob
from raytide.api.rayjob.status import Deployment, JobStatus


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
