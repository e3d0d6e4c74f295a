"""Deciding which of a group's workers can go, and why each of the others is kept."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from raytide.meta.cause import Cause
from raytide.packing import result
from raytide.protocol.report import KEPT_WARM
from raytide_autoscaler.plan.gangs.members import GangTriage
from raytide_autoscaler.plan.inventory.ray_state import NodeStatus
from raytide_autoscaler.plan.inventory.workers import Group, Phase, Worker
from raytide_autoscaler.plan.scale_down.pool import PoolRequests
from raytide_autoscaler.plan.scale_up.stage import ScaleUp

# A new replica gets at least this long, so that a short idle timeout does not undo each launch.
_MIN_GRACE_SECONDS = 5.0
# In a backed-off group: long enough for the launches that replace it to have Pods first.
_BACKED_OFF_GRACE_SECONDS = 2.0
# A container that runs and shows no problem may be installing packages before it starts Ray.
_RUNNING_GRACE_SECONDS = 120.0
# Time for the operator to see a successor ready and to retire the worker that it replaces.
_SUCCESSOR_SECONDS = 10.0
NEEDED_BY_REQUEST = Cause("Needed", "request_resources() is counting on it")
_SPARE = Cause("Spare", "spareReplicas keeps it ready for new work")
_EXPECTS_WORK = Cause("IdleTimeout", "it has just joined, or work may be on its way to it")


@dataclass(frozen=True)
class IdleRules:
    """What decides how long a group's idle workers stay."""

    timeout: float
    # The workers to which work may be on its way.
    expecting_work: Collection[str]
    pool: PoolRequests


def yields_to_a_pool(cause: Cause) -> bool:
    """Whether an idle worker that is kept for this cause goes if a GPUPool asks for it."""
    return cause.reason in (_SPARE.reason, "IdleTimeout", KEPT_WARM) and cause != _EXPECTS_WORK


@dataclass
class Removals:
    # Deleted once Ray has accepted the drain and their nodes are dead.
    drains: list[Worker] = field(default_factory=list)
    # Never joined, and no longer wanted.
    cancels: list[Worker] = field(default_factory=list)
    uncreated_dropped: int = 0
    kept: list[tuple[Worker, Cause]] = field(default_factory=list)

    @property
    def is_steady(self) -> bool:
        """Whether no worker is to be drained, and none is kept by a timer that has to be exact."""
        reasons = {cause.reason for _, cause in self.kept}
        return not self.drains and reasons <= {"Spare", "Needed", "MinReplicas", KEPT_WARM}


def count_unneeded(group: Group, needed: Collection[str]) -> int:
    """Counts the replicas that have not joined, and that no work waits for."""
    if group.awaits_successors:
        return 0
    starting = (worker.name for worker in group.in_phase(Phase.STARTING))
    return sum(name not in needed for name in (*starting, *group.uncreated_names))


def plan_removals(
    group: Group,
    gangs: GangTriage,
    up: ScaleUp,
    unneeded_for: Sequence[float],
    rules: IdleRules,
) -> Removals:
    """Returns the group's workers to cancel, to drain and to keep.

    `unneeded_for` says how long there has been one unneeded replica, two, and so on. Those timers
    are not tied to Pods, which come and go in a group whose workers keep failing.
    """
    removals, spec, ages = _remove_abandoned(group, gangs.abandoned), group.spec, list(unneeded_for)
    size = group.size - len(removals.cancels) - removals.uncreated_dropped
    needed = up.packing.workers

    def can_remove_one(grace: float) -> bool:
        return size > spec.floor and bool(ages) and ages[0] >= grace

    # A replica that waits for a node goes soon, or it would start as the idle workers leave.
    short_grace = _BACKED_OFF_GRACE_SECONDS if group.name in up.backed_off else _MIN_GRACE_SECONDS
    # The count includes the abandoned ones, which are dropped already.
    uncreated = sum(name not in needed for name in group.uncreated_names)
    while removals.uncreated_dropped < uncreated and can_remove_one(short_grace):
        del ages[0]
        removals.uncreated_dropped += 1
        size -= 1
    starting = [w for w in group.in_phase(Phase.STARTING)[::-1] if w.name not in gangs.abandoned]
    # The blocked ones go first, and then the youngest.
    for worker in sorted(starting, key=lambda worker: not worker.is_blocked):
        running = all(pod.ray.ever_ran for pod in worker.pods)
        grace = max(rules.timeout, _RUNNING_GRACE_SECONDS if running else _MIN_GRACE_SECONDS)
        expired = can_remove_one(short_grace if worker.is_blocked else grace)
        unwanted = (expired and worker.name not in needed) or size > spec.ceiling
        if unwanted and worker.can_be_cancelled:
            del ages[:1]
            removals.cancels.append(worker)
            size -= 1
        else:
            removals.kept.append((worker, _why_not_joined(worker)))
    _drain_or_keep_idle(group, up.packing, rules, gangs.freed, removals)
    for worker in group.in_phase(Phase.DRAINING):
        if all(node.status == NodeStatus.IDLE for node in worker.nodes):
            removals.drains.append(worker)
        else:
            removals.kept.append((worker, Cause("Draining", "it is finishing its work")))
    return removals


def _remove_abandoned(group: Group, abandoned: Collection[str]) -> Removals:
    """Cancels or drains the unjoined members of abandoned gangs, even below minReplicas."""
    # The operator refills the minimum with Pods that belong to no gang.
    uncreated = group.uncreated_names if abandoned else ()
    removals = Removals(uncreated_dropped=sum(name in abandoned for name in uncreated))
    for worker in (w for w in group.in_phase(Phase.STARTING) if w.name in abandoned):
        if worker.can_be_cancelled:
            removals.cancels.append(worker)
        elif worker.nodes and all(node.status == NodeStatus.IDLE for node in worker.nodes):
            removals.drains.append(worker)
        else:
            removals.kept.append((worker, _why_not_joined(worker)))
    return removals


def _drain_or_keep_idle(
    group: Group, packing: result.Plan, rules: IdleRules, freed: Collection[str], removals: Removals
) -> None:
    """Adds each idle worker to `removals`, as drained or as kept.

    Those that a pool asks for come first, and then the longest idle.
    """
    # Only running workers count towards minReplicas here, since the others may never start.
    running, spec = group.in_phase(Phase.BUSY, Phase.IDLE), group.spec
    total, counted = len(running), sum(not worker.superseded for worker in running)
    timeout, reclaimed = rules.timeout, rules.pool.reclaimed
    if group.awaits_successors:
        timeout = max(timeout, _SUCCESSOR_SECONDS)
    idle = group.in_phase(Phase.IDLE)
    for worker in sorted(idle, key=lambda w: (w.name not in reclaimed, -w.idle_seconds)):
        # A superseded worker must not count for the others, or its idle successor would be drained.
        at_minimum = (total if worker.superseded else counted) <= spec.floor
        is_reclaimed = worker.name in reclaimed and not at_minimum
        cause = _why_wanted(worker, packing, at_minimum=at_minimum)
        if cause is _SPARE and is_reclaimed:
            cause = None
        if cause is None and worker.name not in freed:
            cause = None if is_reclaimed else _why_not_due(worker, timeout, rules.pool)
            cause = cause or (_EXPECTS_WORK if worker.name in rules.expecting_work else None)
        if cause and counted <= spec.ceiling:
            removals.kept.append((worker, cause))
        else:
            removals.drains.append(worker)
            total, counted = total - 1, counted - (not worker.superseded)


def _why_wanted(worker: Worker, packing: result.Plan, *, at_minimum: bool) -> Cause | None:
    if worker.name in packing.spares:
        return _SPARE
    if worker.name in packing.requested:
        return NEEDED_BY_REQUEST
    if worker.name in packing.workers:
        return Cause("Needed", "pending work is counting on it, or it stands in for a lost worker")
    return Cause("MinReplicas", "its group is at minReplicas") if at_minimum else None


def _why_not_due(worker: Worker, timeout: float, pool: PoolRequests) -> Cause | None:
    if worker.idle_seconds < timeout:
        return Cause("IdleTimeout", f"it has been idle for less than {timeout:g} s")
    if worker.idle_seconds < (seconds := pool.keep_warm_seconds(worker)):
        return Cause(KEPT_WARM, f"a GPUPool keeps it for {seconds} s, unless its GPU is needed")
    return None


def _why_not_joined(worker: Worker) -> Cause:
    problems = (pod.problem for pod in worker.pods if pod.problem)
    return next(problems, Cause("Starting", "Ray has not joined from it yet"))
