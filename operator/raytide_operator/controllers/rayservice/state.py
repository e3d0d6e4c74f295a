"""What the controller remembers of a RayService between reconciles. All of it is safe to lose."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from raytide.api.rayservice.upgrade import Upgrade
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.protocol.agent import AgentReport
from raytide.protocol.serve import ServeOrder
from raytide_operator.runtime.object_store import CachedObject


@dataclass
class AgentState:
    """The contents of one agent's two ConfigMaps, each with the resourceVersion that it had."""

    order: ServeOrder | None = None
    order_version: int = 0
    report: AgentReport | None = None
    report_version: int = 0
    # When the report last changed, or there was last no head to report on.
    heard: float = 0.0


@dataclass
class ServiceState:
    # By cluster.
    agents: dict[str, AgentState] = field(default_factory=dict)
    # The record of an upgrade, as it was last read.
    upgrade: Upgrade | None = None
    quotas: Sequence[Json] = ()
    quotas_read: float = 0.0
    # The writes that the last reconcile could not make.
    failures: Sequence[Cause] = ()
    # The last status that was written, and what the API server made of it.
    written: tuple[Json, Json] | None = None
    # Why the service is left to KubeRay, as its last Event said.
    left_alone: str | None = None


CachedService = CachedObject[ServiceState]
