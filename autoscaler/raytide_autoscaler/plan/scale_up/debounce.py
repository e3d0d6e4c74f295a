"""Delaying launches until one more report from Ray has confirmed the demand.

Ray can count a task twice while it moves between nodes, and can report only part of a burst.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from raytide.rayconfig import backlog
from raytide_autoscaler.plan.inventory.inputs import ScalingInputs
from raytide_autoscaler.plan.inventory.ray_state import NodeStatus

# Raylets answer afresh each time, and a task takes a few milliseconds to move between two.
_RAYLETS_WAIT = 0.03
# The GCS polls them so rarely that it seldom catches work in transit, but its placement groups
# are current.
_GCS_WAIT = 0.11
# A process asks its raylet for this many workers at once, and reports more tasks only later.
_FIRST_LEASES = 10
# Demand that keeps changing is served as it stands after this long.
_LONGEST_WAIT = 0.6


@dataclass(frozen=True)
class Proposal:
    launches: Mapping[str, int]
    first_seen: float
    due: float


def debounce_launches(
    before: Proposal | None, launches: Mapping[str, int], inputs: ScalingInputs
) -> Proposal | None:
    """Returns the launches with the time at which they are due. A change puts that time off."""
    # Such a reading neither confirms demand nor shows that it has gone.
    if inputs.ray.may_be_outdated:
        return before
    if not launches:
        return None
    if before and before.launches == launches:
        return before
    # A backlog that is being worked off changes with each report, and the rest of it is confirmed.
    if before and inputs.ray.has_backlog and Counter(launches) <= Counter(before.launches):
        return replace(before, launches=launches)
    ray, first_seen = inputs.ray, before.first_seen if before else inputs.now
    after_first = after_change = _RAYLETS_WAIT if ray.from_raylets else _GCS_WAIT
    alone = sum(node.status != NodeStatus.DEAD for node in ray.nodes) == 1
    # A backlog stays listed until the next report, even if its tasks have started.
    if ray.has_backlog:
        after_change += backlog.MILLISECONDS / 1000
    elif any(count >= _FIRST_LEASES for count in ray.tasks.values()):
        after_first += backlog.MILLISECONDS / 1000
    # With one raylet nothing is in transit, and with one group more tasks cannot change the choice.
    elif alone and len(inputs.cluster.workers) == 1:
        after_first = after_change = 0
    settled = max(first_seen + after_first, inputs.now + after_change)
    return Proposal(launches, first_seen, min(settled, first_seen + _LONGEST_WAIT))
