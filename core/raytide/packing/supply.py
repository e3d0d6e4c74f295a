"""The nodes that exist and the groups that could add more. Amounts are in `demand.UNIT`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction

from raytide.packing.demand import UNIT
from raytide.rayconfig.resources import GPU

# The name prefix of the workers that a plan launches. It sorts after the name of any Pod.
NEW = "~new/"


class State(IntEnum):
    """A node's state. Work is assigned to nodes in this order."""

    BUSY = 0
    IDLE = 1
    STARTING = 2
    # The replica was requested, and has no Pod yet.
    ORDERED = 3
    # Its Pod could not be scheduled. It is capacity only for work that nothing else can serve.
    STALLED = 4
    # The node takes no work, and still counts against the GPU cap.
    DRAINING = 5


@dataclass(frozen=True, kw_only=True, slots=True)
class Node:
    """One host. The hosts of a replica share `worker`, which is empty for the head."""

    state: State
    total: Mapping[str, int]
    free: Mapping[str, int]
    worker: str = ""
    group: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    # The placement groups that have a bundle here.
    gangs: frozenset[str] = frozenset()

    @property
    def running(self) -> bool:
        return self.state <= State.IDLE


@dataclass(frozen=True, kw_only=True)
class Offer:
    """A worker group. Resources, labels and cost are those of one host."""

    name: str
    resources: Mapping[str, int]
    # How many more replicas may be launched.
    headroom: int
    # Zero marks a group that can never hold anything, such as a suspended one.
    max_replicas: int
    labels: Mapping[str, str] = field(default_factory=dict)
    hosts: int = 1
    priority: int = 0
    # The cost in whole cards. Without it, a host costs its GPUs times `card_share`.
    cost: Fraction | None = None
    # The part of a card behind each of its GPUs.
    card_share: Fraction = Fraction(1)
    # A backed-off group is launched only for work that nothing else can serve.
    backed_off: bool = False
    # How many replicas to keep free of pending work.
    spare: int = 0

    @property
    def gpus(self) -> int:
        """The GPU devices of one host. A fraction of a GPU is one device."""
        return -(-self.resources.get(GPU, 0) // UNIT)

    @property
    def replica_gpus(self) -> int:
        return self.gpus * self.hosts

    @property
    def replica_gpu_units(self) -> int:
        """What one replica counts against the GPU cap."""
        return self.resources.get(GPU, 0) * self.hosts

    def replica(self, worker: str, state: State = State.ORDERED) -> list[Node]:
        """Returns the empty nodes of one replica that has not joined Ray yet."""
        node = Node(
            state=state,
            total=self.resources,
            free=self.resources,
            worker=worker,
            group=self.name,
            labels=self.labels,
        )
        return [node] * self.hosts


@dataclass(frozen=True, kw_only=True)
class Supply:
    offers: tuple[Offer, ...]
    nodes: tuple[Node, ...] = ()
    # The most Ray GPUs on all workers together, launched ones included.
    gpu_cap: float | None = None
    # The most replicas to launch in this plan, not counting those for gangs.
    launch_budget: int | None = None
    # How many more hosts may be launched in all groups together.
    pod_headroom: int | None = None
    # The most Ray GPUs on workers that have no GPU work and are counted for `Demand.requested`.
    request_gpu_cap: int | None = None

    def gpus_left(self) -> int | None:
        """Returns how many more whole GPUs the cap allows, or None if there is no cap."""
        units = self.gpu_units_left()
        return units and units // UNIT

    def gpu_units_left(self) -> int | None:
        if self.gpu_cap is None:
            return None
        held = sum(node.total.get(GPU, 0) for node in self.nodes if node.worker)
        return max(0, round(self.gpu_cap * UNIT) - held)

    def closed(self) -> "Supply":
        """Returns this supply with every group's headroom set to zero."""
        return replace(self, offers=tuple(replace(offer, headroom=0) for offer in self.offers))

    def pods_of(self, launches: Mapping[str, int]) -> int:
        return sum(launches.get(offer.name, 0) * offer.hosts for offer in self.offers)

    def with_no_spares(self) -> "Supply":
        return replace(self, offers=tuple(replace(offer, spare=0) for offer in self.offers))

    def after(self, launches: Mapping[str, int]) -> "Supply":
        """Returns this supply with the launches added as ORDERED nodes, at the end and by group."""
        if not launches:
            return self
        planned = Counter(node.group for node in self.nodes if node.worker.startswith(NEW))
        offers, nodes = [], list(self.nodes)
        for offer in self.offers:
            count, first = launches.get(offer.name, 0), planned[offer.name] // offer.hosts
            offers.append(replace(offer, headroom=offer.headroom - count) if count else offer)
            for number in range(first, first + count):
                nodes += offer.replica(f"{NEW}{offer.name}/{number:05}")
        pods = self.pod_headroom and self.pod_headroom - self.pods_of(launches)
        return replace(self, offers=tuple(offers), nodes=tuple(nodes), pod_headroom=pods)
