"""The scale-down stage: which workers to cancel or drain, and whether the cluster is idle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from raytide.packing import result
from raytide.pods.summary import Pod
from raytide.protocol.pool import Reclaim
from raytide_autoscaler.plan.gangs.members import GangTriage
from raytide_autoscaler.plan.inventory.inputs import ScalingInputs
from raytide_autoscaler.plan.inventory.ray_state import Drivers, NodeStatus, RayNode
from raytide_autoscaler.plan.inventory.workers import Group, Phase
from raytide_autoscaler.plan.scale_down import pool
from raytide_autoscaler.plan.scale_down.idle_workers import (
    IdleRules,
    Removals,
    count_unneeded,
    plan_removals,
)
from raytide_autoscaler.plan.scale_up.stage import ScaleUp
from raytide_autoscaler.plan.timers import start_times

# Work on its way from one raylet to another shows on neither. Ray counts a new node's start as
# idle time, so the idle timeout alone would not keep the node for that work.
_IN_TRANSIT_SECONDS = 2.0


@dataclass(frozen=True)
class IdlePeriod:
    since: float
    # When the last user's driver ended, as the GCS gives it.
    last_end: int
    # Only a poll of the drivers, which is rarer than a round, can lengthen the period.
    seconds: float = 0.0


@dataclass(frozen=True)
class ScaleDownState:
    # By group and count: since when the group has had more than that many unneeded replicas.
    unneeded_since: Mapping[tuple[str, int], float] = field(default_factory=dict)
    # When each worker was last starting or needed by work, if that was a moment ago.
    last_needed: Mapping[str, float] = field(default_factory=dict)
    idle_period: IdlePeriod | None = None
    # By Pod: the request of a GPUPool that was turned down. It stays so.
    refused: Mapping[str, str] = field(default_factory=dict)


@dataclass
class ForcedDrains:
    """Drains that Ray cannot refuse: the node takes no new work, and exits once it has none."""

    to_start: list[RayNode] = field(default_factory=list)
    # The retiring Pods that Ray has not left yet, and the names of those that it has.
    working: list[Pod] = field(default_factory=list)
    drained: set[str] = field(default_factory=set)
    # By Pod, on the API server's clock: when it is deleted whatever it still runs, if ever.
    deadlines: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class ScaleDown:
    groups: Mapping[str, Removals]
    forced: ForcedDrains
    # The policy of idleTerminationOptions, once its timeout has passed.
    idle_policy: str | None


def plan_scale_down(
    inputs: ScalingInputs,
    groups: Sequence[Group],
    gangs: GangTriage,
    up: ScaleUp,
    state: ScaleDownState,
) -> tuple[ScaleDown, ScaleDownState]:
    """Returns each group's removals, the forced drains, and the idle policy if it is due."""
    packing, now = up.packing, inputs.now
    starting = {worker.name for group in groups for worker in group.in_phase(Phase.STARTING)}
    last_needed = {w: at for w, at in state.last_needed.items() if now - at < _IN_TRANSIT_SECONDS}
    last_needed |= dict.fromkeys((packing.workers - packing.spares) | starting, now)
    reserved, unneeded_since, removals = packing.workers | gangs.abandoned, {}, {}
    requests = pool.read_requests(inputs, groups, packing, state.refused)
    for group in groups:
        counts = ((group.name, n) for n in range(count_unneeded(group, reserved)))
        unneeded_since.update(since := start_times(state.unneeded_since, counts, now))
        ages, timeout = [now - at for at in since.values()], inputs.cluster.idle_timeout(group.spec)
        rules = IdleRules(timeout, last_needed, requests)
        removals[group.name] = plan_removals(group, gangs, up, ages, rules)
    refused = pool.refusals(groups, {w.name for each in removals.values() for w in each.drains})
    forced = _plan_forced_drains(inputs)

    served = any(w.cause.reason in {*result.SERVED, result.ROLLED_BACK} for w in packing.waiting)
    busy = served or forced.working or any(g.in_phase(Phase.BUSY, Phase.DRAINING) for g in groups)
    options, period, policy = inputs.cluster.spec.idle_termination_options, None, None
    if options and not busy:
        period = _track_idle_period(state.idle_period, inputs.drivers, now)
        policy = options.policy if period and period.seconds >= options.timeout_seconds else None
    next_state = ScaleDownState(unneeded_since, last_needed, period, refused)
    return ScaleDown(removals, forced, policy), next_state


def _plan_forced_drains(inputs: ScalingInputs) -> ForcedDrains:
    """Sorts the retiring Pods into those to drain, those still working and those drained."""
    drains = ForcedDrains()
    updates = ((group.name, group.rolling_update) for group in inputs.cluster.workers)
    keeping = {name for name, update in updates if update and update.on_drain_timeout == "Keep"}
    for pod in (pod for pod in inputs.pods if pod.retiring and pod.live):
        node = inputs.ray.node_by_pod.get(pod.name)
        if node is None or node.status == NodeStatus.DEAD:
            drains.drained.add(pod.name)
            continue
        drains.working.append(pod)
        if preemption := Reclaim.parse(pod.pool.preempt):
            drains.deadlines[pod.name] = preemption.until
        elif pod.retire_by is not None and not (pod.keeps_work or pod.group in keeping):
            drains.deadlines[pod.name] = pod.retire_by
        if node.takes_work:
            drains.to_start.append(node)
    return drains


def _track_idle_period(
    before: IdlePeriod | None, drivers: Drivers | None, now: float
) -> IdlePeriod | None:
    """Returns the period for which no driver has been attached, or None while one is."""
    if drivers is None:
        return before
    if drivers.attached:
        return None
    # A driver can come and go between two polls.
    if before is None or drivers.last_end != before.last_end:
        return IdlePeriod(now, drivers.last_end)
    return replace(before, seconds=now - before.since)
