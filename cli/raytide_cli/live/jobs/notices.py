"""Finds a RayJob's deadlines, and what is worth knowing though it holds nothing up."""

from collections.abc import Iterator

from raytide.api.rayjob.deletion import POLICY_ORDER
from raytide.api.rayjob.status import ConditionType, Deployment, was_started_by_kuberay
from raytide.meta.times import parse_timestamp, timestamp
from raytide.rayconfig.job_deletion import deletion_delays
from raytide_cli.live.findings import Deadline, Notice
from raytide_cli.live.jobs.advice import ADVISOR
from raytide_cli.live.jobs.observation import JobObservation
from raytide_cli.live.jobs.problems import submitter_problem

_DELETED = {
    "DeleteWorkers": "the workers are deleted",
    "DeleteCluster": "the cluster is deleted",
    "DeleteSelf": "the RayJob is deleted, with all that it has made",
}
# What cannot be shown without the right to read each resource.
NEEDED_FOR = {
    "rayclusters": "The state of its cluster, and the GPUs that it holds",
    "rayjobs": "Its RayJobs",
    "pods": "The state of the submitter's and the agent's Pods",
    "configmaps": "The agent's own report",
}


def notices_of(seen: JobObservation, gpus: float | None) -> Iterator[Notice]:
    """Yields who else runs the job, its earlier failures, and what it keeps after its end."""
    status, subject = seen.status, "The job"
    if seen.is_finished:
        yield from _retained_cluster(seen, gpus)
        return
    if seen.is_multikueues:
        cause, fix = "MultiKueue runs it in another Kubernetes cluster", "Look there."
        yield Notice(subject=subject, reason="ManagedElsewhere", cause=cause, advice=fix)
    elif was_started_by_kuberay(seen.body):
        cause = "KubeRay has started it, and Raytide has not taken it over"
        yield Notice(subject=subject, reason="LeftToKubeRay", cause=cause, advice=ADVISOR.take_over)
    if status.failed and status.state != Deployment.RETRYING:
        cause = f"{status.failed} of {seen.job.spec.backoff_limit + 1} attempts have failed"
        fix = f"The Events in `kubectl describe rayjob {seen.metadata['name']}` say why."
        yield Notice(subject=subject, reason="Retried", cause=cause, advice=fix)
    if status.job_status and (problem := submitter_problem(seen)):
        words = problem.model_dump(include={"reason", "cause", "advice"})
        yield Notice(subject="The driver's log is not being copied", **words)


def deadlines_of(seen: JobObservation) -> Iterator[Deadline]:
    """Yields when an attempt fails for lack of time, or when a finished job's objects go."""
    status = seen.status

    def deadline(reason: str, moment: float, cause: str, field: str) -> Deadline:
        times = {"time": timestamp(moment), "seconds_left": int(moment - seen.now)}
        words = {"cause": cause, "advice": f"To allow more time, edit spec.{field}."}
        return Deadline.model_validate({"subject": "the job", "reason": reason} | words | times)

    if status.state in Deployment.ACTIVE and (start := parse_timestamp(status.start_time)):
        spec = seen.job.spec
        if spec.pre_running_deadline_seconds and status.state != Deployment.RUNNING:
            cause, field = "the attempt fails unless it is Running", "preRunningDeadlineSeconds"
            moment = start + spec.pre_running_deadline_seconds
            yield deadline("PreRunningDeadline", moment, cause, field)
        if spec.active_deadline_seconds:
            cause, field = "the driver is stopped, and the job fails", "activeDeadlineSeconds"
            yield deadline("ActiveDeadline", start + spec.active_deadline_seconds, cause, field)
    elif seen.is_finished and (end := parse_timestamp(status.end_time)):
        has_rules = bool((strategy := seen.job.spec.deletion_strategy) and strategy.deletion_rules)
        field = "deletionStrategy" if has_rules else "ttlSecondsAfterFinished"
        delays = deletion_delays(seen.job, status.state, status.job_status)
        remain = {
            "DeleteWorkers": seen.own_cluster and seen.own_cluster.workers,
            "DeleteCluster": seen.own_cluster,
            "DeleteSelf": True,
        }
        for policy in (each for each in POLICY_ORDER if each in delays and remain[each]):
            yield deadline(policy, end + delays[policy], _DELETED[policy], field)


def _retained_cluster(seen: JobObservation, gpus: float | None) -> Iterator[Notice]:
    status, cluster = seen.status, seen.own_cluster
    stated = seen.condition(ConditionType.CLUSTER_RETAINED, "True")
    if not (cluster or stated) or (cluster and cluster.deleted):
        return
    delays = deletion_delays(seen.job, status.state, status.job_status)
    goes = "DeleteCluster" in delays or "DeleteSelf" in delays
    if goes and not gpus:
        return
    cause = f"RayCluster {status.ray_cluster_name} stays until "
    cause += "its deadline" if goes else "the RayJob is deleted"
    if seen.job.spec.deletion_strategy and not delays:
        cause += f", since no deletion rule matches {status.job_status or status.state}"
    fix = f"To free it now, run `kubectl delete rayjob {seen.metadata['name']}`."
    if not (delays or seen.job.spec.deletion_strategy):
        fix += " spec.shutdownAfterJobFinishes deletes a cluster at its job's end."
    held = f"{gpus:g} x GPU" if gpus else "a cluster"
    yield Notice(
        subject=f"The job has finished, and still holds {held}",
        reason="ClusterRetained",
        cause=cause,
        advice=fix,
        seconds=seen.seconds_since(status.end_time),
    )
