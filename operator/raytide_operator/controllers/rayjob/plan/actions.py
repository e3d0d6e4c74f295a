"""The writes that a RayJob's plan can hold, apart from those of its status."""

from dataclasses import dataclass, field

from raytide.protocol.agent import Orders
from raytide_operator.controllers.shared.actions import Delete, Patch
from raytide_operator.runtime.owned.diff import ObjectAction


@dataclass(frozen=True)
class CreateCluster:
    name: str


@dataclass(frozen=True)
class CreateSubmitter:
    # If not, it only follows the log.
    submits: bool


@dataclass(frozen=True)
class CreateAgentPod:
    name: str


Action = CreateCluster | CreateSubmitter | CreateAgentPod | Patch | Delete


@dataclass(kw_only=True)
class Plan:
    """The writes in their order. What frees GPUs or starts the driver comes first."""

    cleanup: list[Action] = field(default_factory=list)
    agent_objects: list[ObjectAction] = field(default_factory=list)
    # None while the job has no agent.
    orders: Orders | None = None
    # These need the agent's objects.
    creates: list[Action] = field(default_factory=list)
    service: list[ObjectAction] = field(default_factory=list)
