"""What one plan leaves for the next: the workers that were chosen, and how claims have fared.

The annotations of the chosen Pods restore the first after a restart. The rest is safe to lose.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from raytide.meta.cause import Cause
from raytide.pool.snapshot import Claim, Worker
from raytide.protocol.pool import Reclaim

# A namespace whose autoscalers have kept this many workers in a row may only call them idle.
_MOST_KEPT = 3


@dataclass(frozen=True, kw_only=True)
class HandOver:
    """One worker's GPUs, on their way to a claim or a shortfall."""

    worker: Worker
    request: Reclaim
    # The UID of the claimant's RayCluster, if it has one.
    to_cluster: str = ""
    # It is drained whatever it runs, and deleted at the request's deadline.
    is_preemption: bool = False
    # When its Pods were first seen to be terminating, and to be gone.
    left_at: float | None = None
    gone_at: float | None = None

    @property
    def is_draining(self) -> bool:
        """Whether it is preempted and still works. It stays so only while some claim chooses it."""
        return self.is_preemption and self.left_at is None


@dataclass(frozen=True, kw_only=True)
class Served:
    """The room that a claim has, now or soon, while the scheduler has yet to bind it."""

    nodes: frozenset[str]
    # Since when all of that room has been free.
    free_since: float | None = None


@dataclass(frozen=True, kw_only=True)
class Record:
    """How the claims of one signature have fared."""

    # How many were bound since the last failure. One more than that may be served at once.
    bound: int = 0
    failures: int = 0
    backoff_until: float = 0.0
    # The nodes on which they had room and were not bound.
    wrong_nodes: frozenset[str] = frozenset()
    updated_at: float = 0.0


@dataclass(frozen=True, kw_only=True)
class State:
    # By the worker's id.
    hand_overs: Mapping[str, HandOver] = field(default_factory=dict)
    # By the worker's id: until when a preemption that was just called off keeps its deadline.
    called_off: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    # Both are by the claim's id.
    claims: Mapping[str, Claim] = field(default_factory=dict)
    served: Mapping[str, Served] = field(default_factory=dict)
    records: Mapping[Hashable, Record] = field(default_factory=dict)
    # By signature: until when the last search that found no room stands, and its cause.
    no_room: Mapping[Hashable, tuple[float, Cause]] = field(default_factory=dict)
    # Until when a worker or a cluster is not asked or preempted, and a namespace is asked last.
    not_asked: Mapping[str, float] = field(default_factory=dict)
    not_preempted: Mapping[str, float] = field(default_factory=dict)
    asked_last: Mapping[str, float] = field(default_factory=dict)
    # By namespace: until when it is remembered, and how many workers it has kept since it gave one.
    kept: Mapping[str, tuple[float, int]] = field(default_factory=dict)

    @property
    def distrusted(self) -> frozenset[str]:
        """The namespaces whose idle workers a team under its guarantee takes to be busy."""
        return frozenset(name for name, (_, count) in self.kept.items() if count >= _MOST_KEPT)
