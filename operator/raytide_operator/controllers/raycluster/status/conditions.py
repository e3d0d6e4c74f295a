"""Computing the conditions of a cluster."""

from collections.abc import Iterator, Sequence

from raytide.api.gpupool.status import HEAD_NODE_NOTICE, WAITING_FOR_POOL
from raytide.api.raycluster.status import WorkerGroupStatus
from raytide.meta import keys, names
from raytide.meta.cause import Cause
from raytide.pods.scheduling import GATED, LOCK_CONTENTION
from raytide.pods.summary import Pod
from raytide.pool.causes import GIVING_WAY
from raytide_operator.controllers.raycluster.plan import termination
from raytide_operator.controllers.raycluster.plan.pods import PREDECESSOR, head_stays_down
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot
from raytide_operator.controllers.raycluster.status import groups, kueue
from raytide_operator.controllers.raycluster.status.warnings import up_to_date, warning_conditions
from raytide_operator.runtime.conditions import ConditionUpdate

# Every worker is not ready for a moment between its startup probe and its readiness probe.
_ORDINARY_START = (groups.STARTING, groups.NOT_READY, LOCK_CONTENTION)
_NO_HEAD = Cause("HeadPodNotFound", "there is no head Pod")


def compute_conditions(
    snapshot: Snapshot, workers: Sequence[WorkerGroupStatus]
) -> list[ConditionUpdate]:
    """Returns the present value of every condition that applies to the cluster."""
    head = snapshot.head
    head_ready = _head_ready(snapshot, head)
    provisioned = _provisioned(snapshot, head_ready, workers)
    autoscaler = _autoscaler_ready(snapshot, head) if snapshot.cluster.autoscaled else None
    failures, pool, notice = snapshot.object_failures, snapshot.pool, snapshot.pool.head_notice
    updates = [
        _ready(snapshot, head_ready, autoscaler, provisioned, workers),
        ConditionUpdate("SpecValid", True, Cause("Valid")),
        head_ready,
        provisioned,
        autoscaler,
        *_suspension(snapshot),
        kueue.admitted_condition(snapshot),
        _replica_failure(snapshot),
        _workers_waiting(workers),
        ConditionUpdate(WAITING_FOR_POOL, True, pool.wait) if pool.wait else None,
        ConditionUpdate(HEAD_NODE_NOTICE, True, notice, warn=True) if notice else None,
        ConditionUpdate("ResourceFailure", True, failures[0]) if failures else None,
        up_to_date(snapshot),
        *warning_conditions(snapshot),
    ]
    return [update for update in updates if update]


def invalid_spec_conditions(message: str) -> list[ConditionUpdate]:
    cause = Cause("InvalidRayClusterSpec", f"{message}. Running Pods are left as they are")
    return [
        ConditionUpdate("Ready", False, cause),
        ConditionUpdate("SpecValid", False, cause, warn=True),
    ]


def suspension_conditions(pods: Sequence[Pod], now: float) -> list[ConditionUpdate]:
    """Returns the suspension's conditions from the Pods alone, for an invalid spec."""
    going = Cause("RayClusterSuspending", termination.describe(pods, now) if pods else "")
    return [
        ConditionUpdate("RayClusterSuspending", bool(pods), going),
        ConditionUpdate("RayClusterSuspended", not pods, Cause("RayClusterSuspended")),
    ]


def reconcile_failed_conditions(message: str) -> list[ConditionUpdate]:
    cause = Cause("ReconcileFailed", f"the operator cannot finish a reconcile: {message}")
    return [
        ConditionUpdate("Ready", False, cause),
        ConditionUpdate("ResourceFailure", True, cause, warn=True),
    ]


def _head_ready(snapshot: Snapshot, head: Pod | None) -> ConditionUpdate:
    if head and head.ready:
        return ConditionUpdate("HeadPodReady", True, Cause("HeadPodRunningAndReady"))
    cause = groups.shortage_cause(snapshot, names.HEAD_GROUP, [head] if head else [], 1)
    if head is None and head_stays_down(snapshot):
        cause = Cause("HeadPodNotFound", f"{keys.NO_HEAD_RESTART_ANNOTATION} forbids a new one")
    elif head is None and (cause.reason == groups.STARTING or snapshot.suspending):
        cause = _NO_HEAD
    elif head and head.agent and (problem := head.agent.problem):
        message = f"the agent ({head.agent.image}) is down: {problem.reason}: {problem.message}"
        cause = Cause("AgentCannotStart", message)
    elif head and head.ray.ready:
        cause = Cause("ContainersNotReady", "Ray is ready, and another container of its Pod is not")
    return ConditionUpdate("HeadPodReady", False, cause)


def _autoscaler_ready(snapshot: Snapshot, head: Pod | None) -> ConditionUpdate:
    sidecar = head.sidecar if head else None
    if sidecar and sidecar.ready:
        running = "Raytide" if sidecar.is_raytide else "Ray"
        wanted = "Ray" if snapshot.cluster.uses_rays_autoscaler else "Raytide"
        message = f"{running}'s autoscaler runs"
        if running != wanted:
            message += f"; {wanted}'s takes over when the head Pod is replaced"
        cause = Cause(f"{running}AutoscalerRunning", message)
        return ConditionUpdate("AutoscalerReady", True, cause)
    if head is None:
        return ConditionUpdate("AutoscalerReady", False, _NO_HEAD)
    if sidecar is None and head.uid:
        advice = "the head Pod was made without the autoscaler; delete it to get one that has it"
        return ConditionUpdate("AutoscalerReady", False, Cause("SidecarMissing", advice), warn=True)
    if sidecar and sidecar.problem:
        problem = sidecar.problem
        message = f"the autoscaler ({sidecar.image}) is down: {problem.reason}: {problem.message}"
        return ConditionUpdate("AutoscalerReady", False, Cause("SidecarCannotStart", message), True)
    waiting = f"it has yet to reach the GCS; see the log of {head.name}, container autoscaler"
    return ConditionUpdate("AutoscalerReady", False, Cause("SidecarStarting", waiting))


def _provisioned(
    snapshot: Snapshot, head_ready: ConditionUpdate, workers: Sequence[WorkerGroupStatus]
) -> ConditionUpdate:
    complete = head_ready.status and all(group.ready >= group.desired for group in workers)
    was_complete = snapshot.status.is_true("RayClusterProvisioned")
    holds = not snapshot.suspending and (complete or was_complete)
    reason = "AllPodRunningAndReadyFirstTime" if holds else "RayClusterPodsProvisioning"
    return ConditionUpdate("RayClusterProvisioned", holds, Cause(reason))


def _ready(
    snapshot: Snapshot,
    head_ready: ConditionUpdate,
    autoscaler: ConditionUpdate | None,
    provisioned: ConditionUpdate,
    workers: Sequence[WorkerGroupStatus],
) -> ConditionUpdate:
    if snapshot.suspending:
        parts = ("the cluster is suspended", _describe_remaining_pods(snapshot))
        return ConditionUpdate("Ready", False, Cause("Suspended", "; ".join(filter(None, parts))))
    if snapshot.blocker:
        return ConditionUpdate("Ready", False, snapshot.blocker, warn=True)
    if autoscaler and autoscaler.warn:
        return ConditionUpdate("Ready", False, autoscaler.cause)
    if not head_ready.status:
        message = f"head: {head_ready.cause.message}"
        return ConditionUpdate("Ready", False, Cause(head_ready.cause.reason, message))
    # Workers come and go with the work, so a running autoscaled cluster needs only its minimum.
    elastic = snapshot.cluster.autoscaled and provisioned.status
    for spec, group in zip(snapshot.cluster.workers, workers, strict=True):
        if group.ready < (spec.floor * spec.hosts if elastic else group.desired):
            message = f"group {group.group_name}: {group.message}"
            return ConditionUpdate("Ready", False, Cause(group.reason or groups.STARTING, message))
    return ConditionUpdate("Ready", True, Cause("Ready"))


def _suspension(snapshot: Snapshot) -> Iterator[ConditionUpdate]:
    left = _describe_remaining_pods(snapshot) if snapshot.suspending else ""
    stuck = bool(left) and all(termination.is_stuck(pod, snapshot.now) for pod in snapshot.pods)
    # A resume does not wait for stuck Pods. New Pods come only once this status has been stored.
    goes_on = bool(left) and (snapshot.cluster.suspended or not stuck)
    cause = Cause("RayClusterSuspending", left if goes_on else "")
    yield ConditionUpdate("RayClusterSuspending", goes_on, cause, warn=goes_on and stuck)
    done = snapshot.suspending and not left
    yield ConditionUpdate("RayClusterSuspended", done, Cause("RayClusterSuspended"))


def _describe_remaining_pods(snapshot: Snapshot) -> str:
    return termination.describe(snapshot.pods, snapshot.now) if snapshot.pods else ""


def _workers_waiting(workers: Sequence[WorkerGroupStatus]) -> ConditionUpdate | None:
    """Returns the condition that shows that a group cannot grow, if one cannot."""
    waiting = (g for g in workers if g.reason and g.reason not in _ORDINARY_START)
    if (group := next(waiting, None)) is None:
        return None
    cause = Cause(str(group.reason), f"group {group.group_name}: {group.message}")
    # A refusal has a Warning of its own, a predecessor is normally gone in seconds, every new Pod
    # of an elastic job is gated, and giving way is what a pool is for.
    usual = group.refused or group.reason in (PREDECESSOR, GATED, GIVING_WAY)
    return ConditionUpdate("WorkersWaiting", True, cause, warn=not usual)


def _replica_failure(snapshot: Snapshot) -> ConditionUpdate | None:
    refusals = (backoff.cause for backoff in snapshot.backoffs.values() if backoff.refused)
    cause = next(refusals, snapshot.write_failure)
    return ConditionUpdate("ReplicaFailure", True, cause) if cause else None
