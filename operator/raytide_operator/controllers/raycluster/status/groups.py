"""Computing the status of a worker group: its counts, and why it lacks ready Pods."""

from collections.abc import Sequence

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.status import PodFailure, WorkerGroupStatus
from raytide.meta.cause import Cause
from raytide.pods.scheduling import GATED, NO_CLAIM
from raytide.pods.summary import Pod
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot
from raytide_operator.controllers.raycluster.status import kueue

STARTING = "Starting"
NOT_READY = "NotReady"
CREATE_REFUSED = "CreateRefused"
PODS_FAILING = "PodsFailing"
SCHEDULER_TIMEOUT_SECONDS = 10


def group_status(snapshot: Snapshot, group: WorkerGroupSpec) -> WorkerGroupStatus:
    live = [pod for pod in snapshot.pods_of(group.name) if pod.live]
    desired = group.desired_replicas * group.hosts
    ready = sum(pod.ready and not pod.retiring for pod in live)
    short = ready < desired and not snapshot.suspending
    cause = shortage_cause(snapshot, group.name, live, desired) if short else None
    backoff = snapshot.backoffs.get(group.name) if short else None
    refused = snapshot.blocker or (backoff and backoff.refused)
    last = backoff.cause if backoff and backoff.at_start else None
    return WorkerGroupStatus(
        group_name=group.name,
        desired=desired,
        current=len(live),
        ready=ready,
        outdated=sum(map(snapshot.is_outdated, live)),
        reason=cause.reason if cause else None,
        message=cause.message if cause else None,
        refused=bool(refused and short and len(live) < desired) or None,
        last_failure=PodFailure(reason=last.reason, message=last.message) if last else None,
    )


def shortage_cause(snapshot: Snapshot, group: str, live: Sequence[Pod], desired: int) -> Cause:
    """Returns why the group has fewer ready Pods than it wants."""
    backoff = snapshot.backoffs.get(group)
    lacks_pods = sum(not pod.retiring for pod in live) < desired
    if lacks_pods and (cause := _create_blocker(snapshot, group)):
        return cause
    if any(pod.scheduling.gated for pod in live) and (queued := kueue.waiting_cause(snapshot)):
        return Cause(GATED, queued.message)
    if refusal := _admission_refusal(snapshot, live):
        return refusal
    for pod in sorted(live, key=lambda pod: pod.name):
        if pod.problem and not pod.ready:
            return Cause(pod.problem.reason, f"{pod.name}: {pod.problem.message}")
    if backoff and not backoff.refused and backoff.failures > 1:
        message = f"{backoff.failures} attempts in a row failed; last, {backoff.cause.message}"
        return Cause(PODS_FAILING, message)
    if any(pod.joined_once and not pod.ray.ready for pod in live):
        return Cause(NOT_READY, "Ray has started and does not pass its readiness probe")
    if ignored := next((pod for pod in live if is_ignored_by_scheduler(pod, snapshot.now)), None):
        if ignored.scheduling.awaits_claim:
            causes = "a ResourceQuota may refuse it, or its template is missing"
            return Cause(NO_CLAIM, f"{ignored.name} has not got its ResourceClaim: {causes}")
        message = f"{ignored.scheduling.scheduler} has not looked at its Pods: is it running?"
        return Cause("NoScheduler", message)
    return Cause(STARTING, "Pods are starting")


def is_ignored_by_scheduler(pod: Pod, now: float) -> bool:
    waits = pod.uid and not (pod.scheduled or pod.problem or pod.scheduling.awaits_lock)
    return bool(waits) and now >= pod.created + SCHEDULER_TIMEOUT_SECONDS


def _create_blocker(snapshot: Snapshot, group: str) -> Cause | None:
    backoff, rollback = snapshot.backoffs.get(group), snapshot.rollback_backoffs.get(group)
    refusal = Cause(CREATE_REFUSED, backoff.cause.message) if backoff and backoff.refused else None
    wait = rollback.cause if rollback else snapshot.waits.get(group)
    return snapshot.blocker or refusal or wait


def _admission_refusal(snapshot: Snapshot, live: Sequence[Pod]) -> Cause | None:
    waiting = {pod.gang for pod in live if pod.gang and not pod.scheduled}
    for gang in snapshot.gangs:
        if gang.name in waiting and gang.stage == "WaitingForAdmission" and gang.reason:
            return Cause(gang.reason, gang.message or "")
    return None
