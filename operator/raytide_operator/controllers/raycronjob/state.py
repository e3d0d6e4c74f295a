"""What the controller remembers of a RayCronJob between reconciles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from raytide.api.conditions import Condition
from raytide.meta.cause import Cause
from raytide_operator.controllers.raycronjob.plan import OwnedJob
from raytide_operator.runtime.object_store import CachedObject


@dataclass
class CronJobState:
    # Learnt from its RayJobs, which may be deleted before the status has recorded them.
    last_tick: float | None = None
    last_success: float | None = None
    # The names of RayJobs that may have been created, and that no watch has shown yet.
    unseen: set[str] = field(default_factory=set)
    # The UIDs of RayJobs that were deleted, and that the cache still holds.
    deleted: set[str] = field(default_factory=set)
    # Why the last create failed, if it did.
    refusal: Cause | None = None
    # KubeRay's CRD keeps no conditions, and their Events must not repeat.
    conditions: Sequence[Condition] = ()
    warned_of_kuberay: bool = False

    def learn(self, job: OwnedJob) -> None:
        self.last_tick = latest(self.last_tick, job.tick)
        self.last_success = latest(self.last_success, job.ended if job.succeeded else None)


CachedCronJob = CachedObject[CronJobState]


def latest(*times: float | None) -> float | None:
    return max((time for time in times if time is not None), default=None)
