"""Deciding which workers can go, and saying what keeps each of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from raytide.api.pods import Cause
from raytide_autoscaler.plan.fleet import Group, Phase, Worker
from raytide_autoscaler.plan.layout import unborn_name
from raytide_autoscaler.plan.ray_state import NodeStatus

# An order gets at least this long, so that a short idle timeout does not undo each launch.
_LEAST_PATIENCE = 5.0
# A container that runs and shows no fault may be installing packages before it starts Ray.
_PATIENCE_WHILE_RUNNING = 120.0
# Time for the operator to see a successor ready and to retire the worker that it replaces.
_SUCCESSOR_SECONDS = 10.0


@dataclass
class Release:
    # To be drained. They are deleted once Ray has accepted that and their nodes are dead.
    drains: list[Worker] = field(default_factory=list)
    # Never joined, and no longer wanted.
    cancels: list[Worker] = field(default_factory=list)
    unborn_dropped: int = 0
    kept: list[tuple[Worker, Cause]] = field(default_factory=list)


def count_unneeded(group: Group, needed: frozenset[str]) -> int:
    """The replicas that have not joined, and that no work waits for."""
    if group.awaits_successors:
        return 0
    starting = (worker.name for worker in group.in_phase(Phase.STARTING))
    unborn = (unborn_name(group, number) for number in range(group.unborn))
    return sum(name not in needed for name in (*starting, *unborn))


def plan_release(
    group: Group, needed: frozenset[str], unneeded_for: Sequence[float], idle_timeout: float
) -> Release:
    """`unneeded_for` says how long there has been one unneeded replica, two, and so on.

    Those clocks are not tied to Pods, which come and go in a group whose workers keep failing.
    """
    release = Release()
    _review_unjoined(group, needed, list(unneeded_for), max(idle_timeout, _LEAST_PATIENCE), release)
    _review_idle(group, needed, idle_timeout, release)
    _review_working(group, release)
    return release


def _review_unjoined(
    group: Group, needed: frozenset[str], ages: list[float], patience: float, release: Release
) -> None:
    spec, size = group.spec, group.size
    unborn = sum(unborn_name(group, number) not in needed for number in range(group.unborn))
    while release.unborn_dropped < unborn and size > spec.floor and ages and ages[0] >= patience:
        ages.pop(0)
        release.unborn_dropped += 1
        size -= 1
    youngest_first = group.in_phase(Phase.STARTING)[::-1]
    for worker in sorted(youngest_first, key=_seems_on_its_way):
        wait = max(patience, _PATIENCE_WHILE_RUNNING) if _seems_on_its_way(worker) else patience
        stale = worker.name not in needed and size > spec.floor and ages and ages[0] >= wait
        if (stale or size > spec.ceiling) and worker.can_be_cancelled:
            del ages[:1]
            release.cancels.append(worker)
            size -= 1
        else:
            release.kept.append((worker, _starting(worker)))


def _review_idle(
    group: Group, needed: frozenset[str], idle_timeout: float, release: Release
) -> None:
    # A worker that may never start must not stand in for a running one in the minimum.
    running, spec = len(group.in_phase(Phase.BUSY, Phase.IDLE)), group.spec
    superseded = sum(worker.superseded for worker in group.workers)
    if group.awaits_successors:
        idle_timeout = max(idle_timeout, _SUCCESSOR_SECONDS)
    for worker in sorted(group.in_phase(Phase.IDLE), key=lambda w: -w.idle_seconds):
        cause = _keeps_idle(worker, needed, idle_timeout, at_minimum=running <= spec.floor)
        if cause and running - superseded <= spec.ceiling:
            release.kept.append((worker, cause))
        else:
            release.drains.append(worker)
            running -= 1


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


def _seems_on_its_way(worker: Worker) -> bool:
    return all(pod.ray.ever_ran and not pod.trouble for pod in worker.pods)
