"""A Ray cluster as its GCS sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from raytide.packing.demand import Gang, Shape
from raytide.packing.result import Waiting

# A resource inside a placement group: its plain name, maybe a bundle's index, and the group's id.
BUNDLE_RESOURCE = re.compile(r"(.*)_group_(?:([0-9]+)_)?([0-9a-f]{36})")


class NodeStatus(Enum):
    RUNNING = 1
    DEAD = 2
    IDLE = 3
    DRAINING = 4


@dataclass(frozen=True, kw_only=True)
class RayNode:
    id: bytes
    pod: str
    status: NodeStatus
    idle_seconds: float = 0.0
    total: Mapping[str, int] = field(default_factory=dict)
    free: Mapping[str, int] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    # The placement groups that have a bundle here.
    gangs: frozenset[str] = frozenset()
    activity: tuple[str, ...] = ()

    @property
    def runs_work(self) -> bool:
        """Whether a task or an actor holds a worker process, in the raylet's own words."""
        return any(entry.startswith("Busy workers") for entry in self.activity)

    @property
    def holds_work(self) -> bool:
        """Whether the node is in use. The GCS knows of a bundle before the node reports it."""
        return self.status in (NodeStatus.RUNNING, NodeStatus.DRAINING) or bool(self.gangs)

    @property
    def takes_work(self) -> bool:
        return self.status in (NodeStatus.RUNNING, NodeStatus.IDLE)


@dataclass(frozen=True, kw_only=True)
class RayState:
    nodes: tuple[RayNode, ...] = ()
    tasks: Mapping[Shape, int] = field(default_factory=dict)
    # Work inside placement groups, which asks for their own resources. No new node has those.
    in_bundles: Mapping[Shape, int] = field(default_factory=dict)
    gangs: tuple[Gang, ...] = ()
    # From request_resources(): a floor on the cluster's size, whether it is in use or not.
    requested: Mapping[Shape, int] = field(default_factory=dict)
    # The requests that are invalid or past a limit, which no plan takes on.
    left_out: tuple[Waiting, ...] = ()
    # The version of the last report that the GCS has from an autoscaler.
    report_version: int = 0
    # Whether the tasks and the nodes' usage are the raylets' answers, and not the GCS's copy.
    from_raylets: bool = False
    # Whether their answers count tasks that a process has reported as its backlog, a moment ago.
    has_backlog: bool = False
    # Whether it is the GCS's copy, and may be older than what the raylets last answered.
    may_be_outdated: bool = False

    @cached_property
    def node_by_pod(self) -> dict[str, RayNode]:
        """Each Pod's node. A restarted container has a dead and a live one: the live one wins."""
        return {n.pod: n for n in sorted(self.nodes, key=lambda n: n.status != NodeStatus.DEAD)}


@dataclass(frozen=True)
class Drivers:
    """The users' drivers. Ray's own, such as the dashboard's, do not count."""

    attached: bool
    last_end: int
