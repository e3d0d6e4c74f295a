"""All that the operator knows of one cluster at one moment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from raytide.api.cluster import RayCluster
from raytide.api.pods import Cause, Pod
from raytide.api.status import RayClusterStatus
from raytide_operator.plan.backoff import Backoff


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    cluster: RayCluster
    # Includes Pods that were just created, and marks those just deleted.
    pods: Sequence[Pod] = ()
    status: RayClusterStatus = field(default_factory=RayClusterStatus)
    backoffs: Mapping[str, Backoff] = field(default_factory=dict)
    # Why no Pod may be created.
    blocker: Cause | None = None
    delete_failure: Cause | None = None
    now: float = 0.0

    @cached_property
    def _by_group(self) -> Mapping[str, Sequence[Pod]]:
        groups = defaultdict(list)
        for pod in self.pods:
            groups[pod.group].append(pod)
        return groups

    def pods_of(self, group: str) -> Sequence[Pod]:
        return self._by_group.get(group, ())

    @property
    def suspending(self) -> bool:
        """A suspension that has begun runs to its end, so that no Pod outlives its head."""
        return self.cluster.suspended or self.status.holds("RayClusterSuspending")

    def may_create(self, group: str) -> bool:
        backoff = self.backoffs.get(group)
        return self.blocker is None and (backoff is None or backoff.until <= self.now)
