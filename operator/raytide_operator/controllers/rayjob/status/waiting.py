"""Saying what a RayJob waits for, from its queue to its driver."""

from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.meta import names
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError
from raytide_operator.controllers.raycluster.status import kueue
from raytide_operator.controllers.rayjob.plan import agent, readiness, transitions
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot, Timer
from raytide_operator.controllers.rayjob.plan.submission import SubmittedBy, submitted_by
from raytide_operator.controllers.rayjob.plan.timers import FIRST_REPORT_SECONDS


def queue_cause(snapshot: Snapshot) -> Cause | None:
    """Returns what Kueue says, while it keeps the job suspended."""
    job = snapshot.job
    if not (job.queue and job.spec.suspend):
        return None
    return kueue.queue_cause(job.queue, snapshot.workload, suspended=True)


def waiting_cause(snapshot: Snapshot) -> Cause:
    """Returns why the driver of an unfinished job does not run."""
    job, state = snapshot.job, snapshot.state
    if state in (Deployment.RETRYING, Deployment.SUSPENDING):
        return Cause(state, transitions.what_remains(snapshot) or "")
    if state == Deployment.SUSPENDED:
        queued = queue_cause(snapshot)
        return Cause("Queued", queued.message) if queued else Cause(state, "spec.suspend is true")
    if job.errors and not snapshot.status.job_status:
        return Cause("InvalidRayJobSpec", str(SpecError(job.errors)))
    if snapshot.failures and not snapshot.status.job_status:
        return snapshot.failures[0]
    if not snapshot.status.dashboard_url:
        return _cluster_cause(snapshot)
    if state == Deployment.WAITING:
        return Cause("WaitingForJobId", "submit a job to the cluster, and name it in spec.jobId")
    if snapshot.status.job_status == JobStatus.PENDING:
        return _pending_cause(snapshot)
    return agent_problem(snapshot) or _submission_cause(snapshot)


def _cluster_cause(snapshot: Snapshot) -> Cause:
    name, cluster = snapshot.status.ray_cluster_name, snapshot.cluster
    if cluster is None and snapshot.job.selected_cluster:
        message = f"RayCluster {name}, which spec.clusterSelector names, does not exist"
        return Cause("RayClusterNotFound", message)
    ready = cluster.status.condition("Ready") if cluster else None
    if ready is None or ready.status == "True":
        error = readiness.pod_error(snapshot)
        return error or Cause("ClusterStarting", f"RayCluster {name} is not ready yet")
    return Cause(ready.reason, f"RayCluster {name} is not ready: {ready.message}")


def _pending_cause(snapshot: Snapshot) -> Cause:
    amounts = ", ".join(
        f"{n:g} {name}" for name, n in sorted(snapshot.job.driver_resources.items())
    )
    needs = [f"a node with {amounts}"] if amounts else []
    needs += ["its runtime environment"] if snapshot.job.runtime_env else []
    waits = f", and the driver waits for {' or for '.join(needs)}" if needs else ""
    return Cause("DriverPending", f"Ray has the job{waits}")


def _submission_cause(snapshot: Snapshot) -> Cause:
    by, job_id = submitted_by(snapshot), snapshot.status.job_id
    if by is SubmittedBy.USER:
        return Cause("NotSubmitted", f"nobody has submitted {job_id} to the cluster yet")
    for pod in snapshot.pods_of_submitter if by is SubmittedBy.JOB else ():
        if problem := pod.problem or pod.ended:
            message = f"the submitter's Pod {pod.name}: {problem.reason}: {problem.message}"
            return Cause("SubmitterFailing", message)
    who = f"Job {snapshot.job.name}" if by is SubmittedBy.JOB else "the agent"
    return Cause("Submitting", f"{who} has yet to submit {job_id}")


def agent_problem(snapshot: Snapshot) -> Cause | None:
    """Returns why Ray's view of the job is not known, if it should be."""
    if snapshot.has_result:
        return None
    is_late = snapshot.report is None and snapshot.elapsed(Timer.SILENCE) >= FIRST_REPORT_SECONDS
    pod = next((pod for pod in snapshot.agent_pods if not pod.terminating), None)
    head = snapshot.head
    where = pod or head
    problem = pod.problem if pod else head.agent.problem if head and head.agent else None
    if where and problem:
        message = f"the agent in Pod {where.name} is down: {problem.reason}: {problem.message}"
        return Cause("AgentCannotStart", message)
    if is_late or agent.is_silent(snapshot):
        log = (
            f"see the log of {names.AGENT_PROGRAM} in Pod {where.name}"
            if where
            else "it has no Pod"
        )
        return Cause("AgentSilent", f"the agent does not report. It needs the API server; {log}")
    report = snapshot.agent_report if snapshot.report else None
    return Cause("RayUnreachable", report.problem) if report and report.problem else None
