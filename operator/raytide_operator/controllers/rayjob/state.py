"""What the controller remembers of a RayJob between reconciles. All of it is safe to lose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from raytide.api.conditions import Condition
from raytide.meta.cause import Cause
from raytide.protocol.agent import AgentReport, Orders
from raytide_operator.controllers.raycluster.plan.snapshot import KueueWorkload
from raytide_operator.controllers.rayjob.plan.snapshot import Timer
from raytide_operator.runtime.object_store import CachedObject


@dataclass
class JobState:
    # The attempt that the timers belong to.
    attempt: str = ""
    timers: Mapping[Timer, float] = field(default_factory=dict)
    # The last report that could be read, and the resourceVersion of its ConfigMap at that read.
    report: AgentReport | None = None
    report_version: int = 0
    # The orders that were last written, with the UID and resourceVersion of their ConfigMap.
    orders: Orders | None = None
    orders_uid: str = ""
    orders_version: int = 0
    workload: KueueWorkload | None = None
    queued_since: float | None = None
    # The writes that the last reconcile could not make.
    failures: Sequence[Cause] = ()
    # Kept here too, since KubeRay's CRD stores none.
    conditions: Sequence[Condition] = ()
    # Why the job is left to KubeRay, as its last Event said.
    left_alone: str | None = None


CachedJob = CachedObject[JobState]
