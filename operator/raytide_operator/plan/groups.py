"""How a group stands: its counts, and why it is short."""

from collections.abc import Sequence

from raytide.api.groups import WorkerGroupSpec
from raytide.api.pods import Cause, Pod
from raytide.api.status import WorkerGroupStatus
from raytide_operator.plan.snapshot import Snapshot

STARTING = "Starting"
CREATE_REFUSED = "CreateRefused"
PODS_FAILING = "PodsFailing"


def group_status(snapshot: Snapshot, group: WorkerGroupSpec) -> WorkerGroupStatus:
    live = [pod for pod in snapshot.pods_of(group.name) if pod.live]
    desired = group.desired_replicas * group.hosts
    ready = sum(pod.ready and not pod.retiring for pod in live)
    short = ready < desired and not snapshot.suspending
    cause = why_short(snapshot, group.name, live, desired) if short else None
    return WorkerGroupStatus(
        group_name=group.name,
        desired=desired,
        current=len(live),
        ready=ready,
        outdated=sum(map(snapshot.is_outdated, live)),
        reason=cause.reason if cause else None,
        message=cause.message if cause else None,
    )


def why_short(snapshot: Snapshot, group: str, live: Sequence[Pod], desired: int) -> Cause:
    backoff = snapshot.backoffs.get(group)
    if len(live) < desired:
        if snapshot.blocker:
            return snapshot.blocker
        if backoff and backoff.refused:
            return Cause(CREATE_REFUSED, backoff.cause.message)
    for pod in sorted(live, key=lambda pod: pod.name):
        if pod.trouble and not pod.ready:
            return Cause(pod.trouble.reason, f"{pod.name}: {pod.trouble.message}")
    if backoff and not backoff.refused and backoff.failures > 1:
        message = f"{backoff.failures} attempts in a row failed; last, {backoff.cause.message}"
        return Cause(PODS_FAILING, message)
    if any(pod.joined_once and not pod.ray.ready for pod in live):
        return Cause("NotReady", "Ray has started and does not pass its readiness probe")
    return Cause(STARTING, "Pods are starting")
