"""Backing off a group whose Pods do not come, so that its work goes to the next group."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from raytide_autoscaler.plan.fleet import Group, Phase

# A backed-off group is tried again after this many timeouts without Pods that wait.
_REST_IN_TIMEOUTS = 4
_LEAST_REST = 30.0


@dataclass(frozen=True)
class Stall:
    """`waited` leaves out the time in which a node was being added."""

    waited: float
    seen: float
    # Until when the group is backed off, if it is.
    until: float | None = None


def track_stalls(
    before: Mapping[str, Stall],
    groups: Sequence[Group],
    getting_nodes: Collection[str],
    timeout: float,
    now: float,
) -> dict[str, Stall]:
    """`getting_nodes` names the Pods for which a node autoscaler is adding a node."""
    tracked = {g.name: _track(before.get(g.name), g, getting_nodes, timeout, now) for g in groups}
    return {name: stall for name, stall in tracked.items() if stall}


def _track(
    stall: Stall | None, group: Group, getting_nodes: Collection[str], timeout: float, now: float
) -> Stall | None:
    held_up = [worker for worker in group.in_phase(Phase.STARTING) if worker.is_held_up]
    if not (held_up or group.unborn):
        resting = stall and stall.until and now < stall.until
        return replace(stall, waited=0, seen=now) if stall and resting else None
    stall = stall or Stall(0, now)
    helped = (any(pod.name in getting_nodes for pod in worker.pods) for worker in held_up)
    paused = bool(held_up) and all(helped)
    waited = stall.waited + (0 if paused else now - stall.seen)
    if waited >= timeout and not paused:
        return Stall(waited, now, now + max(_REST_IN_TIMEOUTS * timeout, _LEAST_REST))
    return Stall(waited, now, stall.until if stall.until and now < stall.until else None)
