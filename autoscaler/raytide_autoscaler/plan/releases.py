"""Deciding which workers can go, and saying what keeps each of the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from raytide.api.pods import Cause
from raytide_autoscaler.plan.fleet import Group, Phase, Worker
from raytide_autoscaler.plan.layout import unborn_name
from raytide_autoscaler.plan.ray_state import NodeStatus

# An order gets at least this long, so that a short idle timeout does not undo each launch.
_LEAST_PATIENCE = 5.0


@dataclass
class Release:
    # To be drained. They are deleted once Ray has accepted that and their nodes are dead.
    drains: list[Worker] = field(default_factory=list)
    # Never started, and no longer wanted.
    cancels: list[Worker] = field(default_factory=list)
    unborn_dropped: int = 0
    kept: list[tuple[Worker, Cause]] = field(default_factory=list)


def unstarted(group: Group) -> list[str]:
    """The replicas that can be called off without a drain."""
    workers = (worker.name for worker in group.in_phase(Phase.STARTING) if _never_ran(worker))
    return [*workers, *(unborn_name(group, number) for number in range(group.unborn))]


def plan_release(
    group: Group, needed: frozenset[str], unneeded_for: Mapping[str, float], idle_timeout: float
) -> Release:
    """`unneeded_for` says how long each unstarted replica has had no work waiting for it."""
    release, spec = Release(), group.spec
    patience = max(idle_timeout, _LEAST_PATIENCE)
    stale = {name for name, seconds in unneeded_for.items() if seconds >= patience}
    size = group.size
    dropped = sum(unborn_name(group, number) in stale for number in range(group.unborn))
    release.unborn_dropped = max(0, min(dropped, size - spec.floor))
    size -= release.unborn_dropped
    for worker in reversed(group.in_phase(Phase.STARTING)):
        unwanted = size > spec.ceiling or (worker.name in stale and size > spec.floor)
        if unwanted and _never_ran(worker):
            release.cancels.append(worker)
            size -= 1
        else:
            release.kept.append((worker, _starting(worker)))
    # A worker that may never start must not stand in for a running one in the minimum.
    running = len(group.in_phase(Phase.BUSY, Phase.IDLE))
    for worker in sorted(group.in_phase(Phase.IDLE), key=lambda w: -w.idle_seconds):
        cause = _keeps_idle(worker, needed, idle_timeout, at_minimum=running <= spec.floor)
        if cause and running <= spec.ceiling:
            release.kept.append((worker, cause))
        else:
            release.drains.append(worker)
            running -= 1
    _review_working(group, release)
    return release


def _review_working(group: Group, release: Release) -> None:
    for worker in group.in_phase(Phase.BUSY):
        activity = sorted({entry for node in worker.nodes for entry in node.activity})
        release.kept.append((worker, Cause("Busy", " ".join(activity) or "Ray has work on it")))
    for worker in group.in_phase(Phase.DRAINING):
        if all(node.status == NodeStatus.IDLE for node in worker.nodes):
            release.drains.append(worker)
        else:
            release.kept.append((worker, Cause("Draining", "it is finishing its work")))


def _keeps_idle(
    worker: Worker, needed: frozenset[str], idle_timeout: float, *, at_minimum: bool
) -> Cause | None:
    if worker.name in needed:
        return Cause("Needed", "pending work or request_resources() is counting on it")
    if at_minimum:
        return Cause("MinReplicas", "its group is at minReplicas")
    if worker.idle_seconds < idle_timeout:
        return Cause("IdleTimeout", f"it has been idle for less than {idle_timeout:g} s")
    return None


def _starting(worker: Worker) -> Cause:
    troubles = (pod.trouble for pod in worker.pods if pod.trouble)
    return next(troubles, Cause("Starting", "Ray has not joined from it yet"))


def _never_ran(worker: Worker) -> bool:
    return not worker.nodes and not any(pod.ray.ever_ran for pod in worker.pods)
