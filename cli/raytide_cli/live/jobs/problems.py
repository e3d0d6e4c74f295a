"""Finds what a RayJob waits for, from its queue to its driver, or why it has failed."""

from collections.abc import Iterator

from raytide.api.rayjob.spec import INTERACTIVE_MODE, K8S_JOB_MODE
from raytide.api.rayjob.status import ConditionType, Deployment, JobStatus
from raytide.meta import keys, kinds, limits
from raytide.meta.errors import SpecError
from raytide.rayconfig.driver import can_add_node_for, can_hold
from raytide_cli.live.findings import Blocker
from raytide_cli.live.jobs.advice import ADVISOR, blocker
from raytide_cli.live.jobs.observation import JobObservation
from raytide_cli.live.owners import ownership
from raytide_cli.terminal import format_resource


def problems_of(seen: JobObservation) -> list[Blocker]:
    if seen.deleted:
        return [ownership.deletion_problem(seen, ADVISOR)]
    if refusal := limits.refused_part(seen.body.get("status")):
        return [blocker("Unreadable", str(refusal))]
    if seen.status.state == Deployment.FAILED:
        return [_failure(seen)]
    if seen.is_finished:
        return []
    if seen.is_multikueues:
        return [_suspension(seen)] if seen.job.spec.suspend else []
    problems = list(_operator_problems(seen))
    if seen.status.state in (Deployment.SUSPENDED, Deployment.SUSPENDING, Deployment.RETRYING):
        problems.append(_between_attempts(seen))
    elif seen.status.state in Deployment.ACTIVE and not seen.status.dashboard_url:
        problems.append(_cluster_problem(seen))
    elif seen.status.state in Deployment.ACTIVE:
        problems += _driver_problems(seen)
    return problems


def submitter_problem(seen: JobObservation) -> Blocker | None:
    """Returns why the newest Pod of the submitter's Job does not run, if it has an error."""
    for pod in seen.submitter_pods[-1:]:
        phases = (b.get("status", {}) for b in seen.pod_bodies if b["metadata"]["name"] == pod.name)
        has_succeeded = next(phases).get("phase") == "Succeeded"
        if not has_succeeded and (error := pod.problem or pod.ended):
            cause = f"the submitter's Pod {pod.name}: {error.reason}: {error.message}"
            return blocker("SubmitterFailing", cause, pod=pod.name)
    return None


def _operator_problems(seen: JobObservation) -> Iterator[Blocker]:
    status = seen.status
    if not status.state:
        yield ownership.why_not_picked_up(seen, ADVISOR)
    if seen.operator_behind:
        cause = "the status does not follow the spec or Ray, so it may be out of date"
        if seen.report and seen.report.job and seen.report.job.status:
            cause += f"; the agent reports {seen.report.job.status}"
        yield blocker("OperatorBehind", cause)
    if invalid := seen.condition(ConditionType.SPEC_VALID, "False"):
        yield blocker("InvalidSpec", invalid.message)
    elif status.state == Deployment.VALIDATION_FAILED:
        yield blocker("InvalidSpec", status.message)
    # The operator's own verdict counts, since its settings and its version may differ from ours.
    elif not status.state and seen.job.errors:
        yield blocker("InvalidSpec", str(SpecError(seen.job.errors)))
    if refused := seen.condition(ConditionType.RESOURCE_FAILURE, "True"):
        yield blocker("Blocked", f"{refused.reason}: {refused.message}")


def _between_attempts(seen: JobObservation) -> Blocker:
    status, started = seen.status, seen.condition(ConditionType.STARTED, "False")
    if status.state == Deployment.SUSPENDED:
        return _suspension(seen)
    ended = "the attempt is being ended"
    if status.state == Deployment.RETRYING:
        ended = f"attempt {status.failed} has failed ({status.reason})"
    remains = started.message if started else ""
    return blocker(status.state, "; ".join(filter(None, (ended, remains))))


def _suspension(seen: JobObservation) -> Blocker:
    queued, queue = seen.condition(ConditionType.ADMITTED, "False"), seen.job.queue
    if not queue:
        return blocker("Suspended", "spec.suspend is true")
    label = f"{keys.KUEUE_JOB_LABEL}={seen.metadata['uid']}"
    return blocker(
        "Queued",
        f"{queued.reason}: {queued.message}" if queued else f"it waits in LocalQueue {queue}",
        more=f"`kubectl describe workloads -l {label}` shows its Workload.",
        seconds=seen.seconds_since(queued.last_transition_time) if queued else None,
    )


def _cluster_problem(seen: JobObservation) -> Blocker:
    status, cluster = seen.status, seen.cluster
    name, seconds = status.ray_cluster_name, seen.seconds_since(status.start_time)
    started = seen.condition(ConditionType.STARTED, "False")
    is_missing = cluster is None and kinds.RAY_CLUSTER.plural not in seen.forbidden
    is_selected = bool(seen.job.selected_cluster)
    if (is_missing and is_selected) or (started and started.reason == "RayClusterNotFound"):
        cause = f"RayCluster {name}, which spec.clusterSelector names, does not exist"
        return blocker("RayClusterNotFound", cause, seconds=seconds)
    if is_missing:
        cause = f"RayCluster {name} does not exist yet"
        return blocker("ClusterNotCreated", cause, name=seen.metadata["name"], seconds=seconds)
    cause, more = f"RayCluster {name} is not ready", ""
    if cluster is None:
        cause = (started and started.message) or status.message or cause
    elif cluster.head and cluster.head.ready and seen.job.spec.min_ready_workers is None:
        more = "To start with fewer workers, set spec.minReadyWorkers."
    return blocker("ClusterStarting", cause, more=more, seconds=seconds)


def _driver_problems(seen: JobObservation) -> Iterator[Blocker]:
    """Yields what is wrong, or awaited, between a ready cluster and the driver's end."""
    status = seen.status
    if status.state == Deployment.WAITING:
        yield blocker("WaitingForJobId", "its cluster is ready, and spec.jobId is empty")
        return
    if status.job_status in JobStatus.FINAL:
        return
    if agent := _agent_problem(seen):
        yield agent
    if status.job_status == JobStatus.PENDING:
        yield _pending_driver(seen)
    elif not status.job_status and (submitter := submitter_problem(seen)):
        yield submitter
    elif not (status.job_status or agent):
        reason = "NotSubmitted" if seen.job.mode == INTERACTIVE_MODE else "Submitting"
        started = seen.condition(ConditionType.STARTED, "False")
        if started and started.reason == "SubmitterFailing":
            reason = started.reason
        yield blocker(reason, started.message if started else f"Ray has no job {status.job_id} yet")


def _agent_problem(seen: JobObservation) -> Blocker | None:
    """Returns why Ray's view of the job is not known, from the Pods, the report or the status."""
    pods = [(pod.name, pod.problem) for pod in seen.agent_pods if not pod.terminating]
    head = seen.own_cluster.head if seen.own_cluster else None
    if not pods and head and head.agent:
        pods = [(head.name, head.agent.problem)]
    for name, problem in pods:
        if problem:
            cause = f"the agent in Pod {name} is down: {problem.reason}: {problem.message}"
            return blocker("AgentCannotStart", cause, pod=name)
    stated = seen.condition(ConditionType.AGENT_READY, "False")
    # A silent agent's last report may be old.
    if seen.report and seen.report.problem and not (stated and stated.reason == "AgentSilent"):
        seconds = int(seen.report.problem_seconds)
        return blocker("RayUnreachable", seen.report.problem, seconds=seconds)
    if stated is None:
        return None
    cause = stated.message or "the agent has yet to report"
    return blocker(stated.reason, cause, seconds=seen.seconds_since(stated.last_transition_time))


def _pending_driver(seen: JobObservation) -> Blocker:
    job, info = seen.job, seen.status.ray_job_info
    cluster, needs = seen.cluster.cluster if seen.cluster else None, job.driver_resources
    seconds = seen.seconds_since(info.start_time) if info else None
    amounts = ", ".join(format_resource(*each) for each in sorted(needs.items()))
    if cluster and not (can_hold(cluster.head, needs) or can_add_node_for(needs, cluster)):
        cause = f"the driver needs {amounts} on one node, and no group has that"
        return blocker("NoNodeForDriver", cause, seconds=seconds)
    waits = [f"a node with {amounts}"] if needs else []
    waits += ["its runtime environment"] if job.runtime_env else []
    cause = f"the driver waits for {' or for '.join(waits) or 'Ray to start it'}"
    return blocker("DriverPending", cause, seconds=seconds)


def _failure(seen: JobObservation) -> Blocker:
    status, name = seen.status, seen.metadata["name"]
    has_log = seen.job.mode == K8S_JOB_MODE and bool(status.job_status)
    return blocker(
        status.reason or Deployment.FAILED,
        status.message.partition("\n")[0],
        more=f"`kubectl logs job/{name}` has the driver's log." if has_log else "",
        seconds=seen.seconds_since(status.end_time),
    )
