"""The steps of a rolling upgrade, as arithmetic. A rollback takes them with the clusters swapped.

A step raises the target's capacity as far as the budget allows. If it allows nothing, the step
lowers the source's capacity as far as availability allows, which frees workers for the next.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from raytide.api.rayservice.upgrade import Budget, UpgradeCluster
from raytide.meta.cause import Cause
from raytide.rayconfig.resources import CPU, MEMORY
from raytide_operator.controllers.rayservice.plan.rolling.workers import Sizer, replicas_at

FULL = 100.0
# The capacities are the multiples of 100/n, for the few most telling counts n.
_MOST_COUNTS, _LARGEST_COUNT = 3, 100
MAX_EFFORT, MOST_DEPLOYMENTS = 100_000, 100
_ROUNDING = 1e-9
_Pair = tuple[UpgradeCluster, UpgradeCluster]


@dataclass(frozen=True)
class Steps:
    budget: Budget
    of_source: Sizer
    of_target: Sizer

    @cached_property
    def _rising(self) -> list[float]:
        return _capacities(self.of_target)

    @cached_property
    def _falling(self) -> list[float]:
        return [0.0, *_capacities(self.of_source)]

    def after(self, source: UpgradeCluster, target: UpgradeCluster) -> _Pair | Cause:
        """Returns both clusters after one more step, or why none keeps the limits."""
        grown, blocker = target, Cause("NoStep", "the new cluster is at full capacity")
        for capacity in (c for c in self._rising if c > target.target_capacity):
            if (needed := self.of_target.workers_at(capacity)) is None:
                blocker = _no_room(target, capacity)
                break
            workers = {group: max(n, target.workers.get(group, 0)) for group, n in needed.items()}
            if excess := self._excess(source.workers, workers):
                blocker = excess
                break
            grown = target.but(target_capacity=capacity, workers=workers)
        if grown is not target:
            return source, grown
        lower = [capacity for capacity in self._falling if capacity < source.target_capacity]
        lowest = bisect_left(lower, True, key=lambda c: self._is_available(c, target))
        if lowest == len(lower):
            return blocker
        return source.but(target_capacity=lower[lowest], in_service=lower[lowest] > 0), target

    def count(self, source: UpgradeCluster, target: UpgradeCluster) -> int | Cause:
        """Returns how many steps lead to the end, or why they do not."""
        if cause := why_too_large(self.of_source, self.of_target):
            return cause
        steps = 0
        while target.target_capacity < FULL:
            kept = self.workers_to_keep(source)
            step = self.after(source.but(workers=kept), target)
            if isinstance(step, Cause):
                return step
            (source, target), steps = step, steps + 1
        return steps

    def workers_to_keep(self, source: UpgradeCluster) -> dict[str, int]:
        """Returns the workers of each group that the source's capacity still calls for."""
        needed = self.of_source.workers_at(source.target_capacity) or source.workers
        return {group: min(n, needed.get(group, 0)) for group, n in source.workers.items()}

    def _excess(self, old: Mapping[str, int], new: Mapping[str, int]) -> Cause | None:
        """Says which limit these workers of the source and of the target pass, if any."""
        if (total := sum(old.values()) + sum(new.values())) > self.budget.workers:
            return Cause(
                "MaxSurgeTooLow",
                f"a step needs {total} workers in both clusters, and maxSurge allows "
                f"{self.budget.workers}. Raise maxSurge or maxUnavailable",
            )
        asked = devices_asked(self.of_source, old) + devices_asked(self.of_target, new)
        for name, most in self.budget.devices.items():
            if asked[name] > most:
                return Cause(
                    "QuotaTooLow",
                    f"a step needs {asked[name]:g} {name} in both clusters, and the ResourceQuota "
                    f"leaves them {most:g}. Raise the quota, or set maxUnavailable",
                )
        return None

    def _is_available(self, capacity: float, target: UpgradeCluster) -> bool:
        """Whether enough of each deployment still runs with the source at this capacity.

        The test is the same with the clusters swapped, so a rollback can undo any step.
        """
        own = _shares(self.of_source, capacity)
        other = _shares(self.of_target, target.target_capacity)
        # A deployment that a cluster lacks may have been renamed, and counts as its least one.
        own_least = min(own.values(), default=capacity / FULL)
        other_least = min(other.values(), default=target.target_capacity / FULL)
        return all(
            own.get(name, own_least) + other.get(name, other_least)
            >= self.budget.min_available - _ROUNDING
            for name in own.keys() | other.keys()
        )


def why_too_large(*sizers: Sizer) -> Cause | None:
    """Says so if planning would hold the operator up. Tenants can write a stored plan too."""
    too_many = any(len(sizer.planned.deployments) > MOST_DEPLOYMENTS for sizer in sizers)
    if too_many or sum(len(_capacities(sizer)) * sizer.effort for sizer in sizers) > MAX_EFFORT:
        return Cause("TooLargeToPlan", "there are too many kinds of replicas and groups to plan")
    return None


def devices_asked(sizer: Sizer, workers: Mapping[str, int]) -> Counter[str]:
    asked = Counter[str]()
    for group, count in workers.items():
        asked.update({name: count * n for name, n in sizer.devices.get(group, {}).items()})
    return asked


def capacity_reached(sizer: Sizer, planned: UpgradeCluster, running: Mapping[str, int]) -> float:
    """Returns the highest capacity, up to the planned one, for which these replicas suffice."""
    reached = (
        capacity
        for capacity in _capacities(sizer)
        if capacity <= planned.target_capacity and not missing_replicas(planned, capacity, running)
    )
    return max(reached, default=0.0)


def missing_replicas(
    planned: UpgradeCluster, capacity: float, running: Mapping[str, int]
) -> dict[str, int]:
    """Returns the replicas that Serve owes at a capacity, for each deployment that lacks some."""
    owed = {
        each.name: replicas_at(each.but(max_replicas=each.min_replicas), capacity)
        for each in planned.deployments
    }
    return {name: count for name, count in owed.items() if running.get(name, 0) < count}


def _shares(sizer: Sizer, capacity: float) -> dict[str, float]:
    """Returns the part of each deployment's replicas that runs at a capacity."""
    pairs = zip(sizer.planned.deployments, sizer.replicas_at(capacity), strict=True)
    return {d.name: count / d.replicas if d.replicas else float(capacity > 0) for d, count in pairs}


def _capacities(sizer: Sizer) -> list[float]:
    """Returns the capacities above 0 at which a count changes, those of GPU deployments first."""
    ranked = [(1, floor) for floor in sizer.floors.values()]
    for each in sizer.planned.deployments:
        is_scarce = any(bundle.keys() - {CPU, MEMORY} for bundle in each.bundles)
        ranked.append((2 if is_scarce else 0, each.max_replicas))
    counts = dict.fromkeys(min(n, _LARGEST_COUNT) for _, n in sorted(ranked, reverse=True) if n)
    chosen = list(counts)[:_MOST_COUNTS]
    return sorted({FULL, *(FULL * k / n for n in chosen for k in range(1, n))})


def _no_room(target: UpgradeCluster, capacity: float) -> Cause:
    counts = ", ".join(f"{replicas_at(d, capacity)} of {d.name}" for d in target.deployments)
    message = f"the new cluster's head and worker groups cannot hold these replicas: {counts}"
    return Cause("ReplicasDoNotFit", message)
