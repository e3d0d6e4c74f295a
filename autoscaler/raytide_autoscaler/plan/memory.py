"""The little that the planner carries from one round to the next: since when things have held.

Losing it, as a restart does, only restarts these clocks.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from raytide.api.cluster import RayCluster, RayClusterSpec
from raytide.packing.demand import Doubt
from raytide.packing.offers import offers_of
from raytide.packing.supply import Offer
from raytide_autoscaler.plan.disuse import Disuse
from raytide_autoscaler.plan.fallback import Stall
from raytide_autoscaler.plan.gangs import GangMemory, Needs

Key = TypeVar("Key")

# Raylets report at different instants, so a task on its way between two can show twice, and a
# burst can show in part. One more report from each, at 100 ms, clears both.
SETTLE_SECONDS = 0.11
# Demand that keeps changing is served as it stands after this long.
_LONGEST_WAIT = 0.6


def since(before: Mapping[Key, float], holding: Iterable[Key], now: float) -> dict[Key, float]:
    """When each key began to hold without a break."""
    return {key: before.get(key, now) for key in holding}


@dataclass(frozen=True)
class Proposal:
    """Launches that are waiting to be confirmed by a later look."""

    launches: Mapping[str, int]
    first_seen: float
    unchanged_since: float

    @property
    def due(self) -> float:
        return min(self.unchanged_since + SETTLE_SECONDS, self.first_seen + _LONGEST_WAIT)


def propose(before: Proposal | None, launches: Mapping[str, int], now: float) -> Proposal | None:
    if not launches:
        return None
    if before and before.launches == launches:
        return before
    return Proposal(launches, before.first_seen if before else now, now)


@dataclass(frozen=True, kw_only=True)
class Memory:
    # By group and count: since when the group has had more than that many unneeded replicas.
    unneeded: Mapping[tuple[str, int], float] = field(default_factory=dict)
    unknown_to_ray: Mapping[str, float] = field(default_factory=dict)
    proposal: Proposal | None = None
    disuse: Disuse | None = None
    doubts: Mapping[Doubt, float] = field(default_factory=dict)
    stalls: Mapping[str, Stall] = field(default_factory=dict)
    gangs: GangMemory = field(default_factory=GangMemory)
    needs: Needs | None = None
    # What the spec declares, kept while it is the same object: it changes far less often than Ray.
    declared: tuple[RayClusterSpec, Sequence[Offer]] | None = None

    def offers_of(self, cluster: RayCluster) -> Sequence[Offer]:
        spec, offers = self.declared or (None, ())
        return offers if spec is cluster.spec else offers_of(cluster)
