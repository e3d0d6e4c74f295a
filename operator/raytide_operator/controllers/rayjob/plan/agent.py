"""Deciding whether a RayJob needs an agent, and whether that needs a Pod of its own."""

from collections.abc import Iterator

from raytide.api.rayjob.spec import SIDECAR_MODE
from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.build.rayjob import children
from raytide.meta import keys, kinds, names
from raytide.protocol.agent import HEARTBEAT_SECONDS, Orders
from raytide_operator.controllers.rayjob.plan.actions import Action, CreateAgentPod, Plan
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot, Timer
from raytide_operator.controllers.rayjob.plan.submission import is_stopped, plan_orders
from raytide_operator.controllers.rayjob.plan.transitions import PATIENCE_SECONDS, waits_for_stop
from raytide_operator.controllers.shared.actions import Delete
from raytide_operator.runtime.owned.diff import diff_objects

# An agent that has written nothing for this long is replaced.
SILENT_SECONDS = 3 * HEARTBEAT_SECONDS
_SILENT = "it reports nothing"


def plan_agent(snapshot: Snapshot) -> Plan:
    """Returns a plan with the agent's objects, orders and Pod, and nothing else."""
    existing = [owned for owned in snapshot.owned_objects if owned.kind != kinds.SERVICE]
    # An agent that has gone is not brought back for a job that has ended.
    has_work = _has_work(snapshot) and bool(existing or snapshot.state in Deployment.ACTIVE)
    # A head mounts its agent's token for as long as the cluster exists.
    is_mounted = snapshot.own_cluster is not None and has_agent_in_head(snapshot)
    # The report tells how the driver ended, until the status does.
    is_read = snapshot.is_finished and bool(existing and snapshot.status.job_status)
    needed = has_work or is_mounted or (is_read and not snapshot.has_result)
    # An agent goes on asking Ray for a job that it has to stop and cannot find.
    is_given_up = snapshot.is_finished and snapshot.elapsed(Timer.STOP) >= PATIENCE_SECONDS
    orders = Orders() if is_given_up and _is_sought(snapshot) else plan_orders(snapshot)
    plan = Plan(orders=orders if needed else None)
    if not snapshot.deleted:
        wanted = children.agent_objects(snapshot.job) if needed else []
        plan.agent_objects = diff_objects(wanted, existing, lambda owned: not owned.terminating)
    plan.cleanup += _pod_deletions(snapshot, has_work=has_work)
    if has_work and _needs_new_pod(snapshot):
        # A Pod on a lost node stays terminating, and keeps its name.
        taken = repr((snapshot.attempt, sorted(pod.name for pod in snapshot.agent_pods)))
        plan.creates.append(CreateAgentPod(f"{snapshot.job.name}-agent-{names.digest(taken, 5)}"))
    return plan


def has_agent_in_head(snapshot: Snapshot) -> bool:
    cluster = snapshot.cluster
    return not snapshot.shares_cluster and bool(
        cluster and cluster.has_annotation(keys.AGENT_ANNOTATION)
    )


def _has_work(snapshot: Snapshot) -> bool:
    if snapshot.state in (*Deployment.ACTIVE, Deployment.RETRYING, Deployment.SUSPENDING):
        return not (snapshot.deleted and is_stopped(snapshot))
    return snapshot.is_finished and waits_for_stop(snapshot)


def _is_sought(snapshot: Snapshot) -> bool:
    return snapshot.report is None or snapshot.report.status not in JobStatus.FINAL


def is_silent(snapshot: Snapshot) -> bool:
    return snapshot.elapsed(Timer.SILENCE) >= SILENT_SECONDS


def _pod_deletions(snapshot: Snapshot, *, has_work: bool) -> Iterator[Action]:
    for pod in snapshot.agent_pods:
        has_had_time = snapshot.now - (pod.running_since or snapshot.now) >= SILENT_SECONDS
        reasons = {
            "its attempt has ended": not (has_work and snapshot.may_be_submitted),
            "it has ended": pod.ended is not None,
            _SILENT: is_silent(snapshot) and has_had_time,
        }
        if not pod.terminating and (why := next(filter(reasons.get, reasons), None)):
            yield Delete(kinds.POD, pod.name, pod.uid, why)
            # Its token may be what fails, for example after the signing key was rotated.
            secrets = (
                o for o in snapshot.owned_objects if o.kind == kinds.SECRET and why == _SILENT
            )
            yield from (Delete(kinds.SECRET, o.name, o.uid, "it is made anew") for o in secrets)


def _needs_new_pod(snapshot: Snapshot) -> bool:
    if not (snapshot.may_be_submitted and snapshot.head) or (
        snapshot.has_result and is_stopped(snapshot)
    ):
        return False
    if any(not pod.terminating for pod in snapshot.agent_pods):
        return False
    # In SidecarMode the kubelet does not restart an agent that has exited with 0.
    agent = snapshot.head.agent if snapshot.job.mode == SIDECAR_MODE else None
    has_exited = agent is not None and agent.has_exited
    return not has_agent_in_head(snapshot) or has_exited or is_silent(snapshot)
