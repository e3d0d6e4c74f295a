"""All that the choice of workers is made from."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from raytide.api.gpupool.spec import GpuPoolSpec, Share
from raytide.pool.cards import Card
from raytide.pool.node_info import NodeInfo
from raytide.pool.nodes import Node
from raytide.pool.pods import KUEUE, PoolPod, Unschedulable

# A RayCluster's UID, and the name of one of its groups.
GroupKey = tuple[str, str]
# A pool's name, and the name of one of its shares, which is empty for all other namespaces.
ShareKey = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Pool:
    name: str
    spec: GpuPoolSpec
    nodes: Mapping[str, Node]
    # None stands for all.
    namespaces: frozenset[str] | None = None

    def covers(self, namespace: str) -> bool:
        return self.namespaces is None or namespace in self.namespaces

    @cached_property
    def shares(self) -> Mapping[str, Share]:
        """Each namespace's share. If several name it, that is the first."""
        listed = reversed(self.spec.shares)
        return {name: share for share in listed for name in share.namespaces if self.covers(name)}

    def share_key(self, namespace: str) -> ShareKey:
        return self.name, share.name if (share := self.shares.get(namespace)) else ""

    @cached_property
    def smallest_card(self) -> Card | None:
        """The card by which a slice is measured before it has one."""
        cards = (card for node in self.nodes.values() for card in node.cards.values())
        return min(cards, key=lambda card: card.memory, default=None)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Worker:
    """A replica of a Ray cluster that holds GPUs of a pool."""

    # The UID of its first Pod.
    id: str
    pods: tuple[PoolPod, ...]
    group: GroupKey
    pool: str
    gpus: float
    bound_at: float = 0.0
    # Set if its autoscaler says that it is idle, and would give it up.
    idle_since: float | None = None
    is_spare: bool = False
    # It is past its own idle timeout, so that it would be gone if there were no pool.
    is_kept_warm: bool = False
    # The request that its autoscaler has refused.
    refused: str = ""
    # It is being drained, and no longer counts as one of its group's replicas.
    is_retiring: bool = False

    @property
    def namespace(self) -> str:
        return self.pods[0].namespace

    @property
    def cluster(self) -> str:
        return self.group[0]

    def pods_on(self, node: str) -> Sequence[PoolPod]:
        pods = self.pods
        return pods if len(pods) == 1 else [pod for pod in pods if pod.node == node]


@dataclass(frozen=True, eq=False)
class Claim:
    """A Pod that waits for room, or the waiting Pods of a gang, which get all of it or none."""

    pods: tuple[PoolPod, ...]
    # The UID of their RayCluster, if they have one.
    cluster: str = ""

    @property
    def id(self) -> str:
        return self.pods[0].uid

    @property
    def namespace(self) -> str:
        return self.pods[0].namespace

    @cached_property
    def signature(self) -> Hashable:
        """What decides where it fits. Claims with equal signatures succeed and fail alike."""
        return self.namespace, len(self.pods), frozenset(map(signature_of, self.pods))

    @property
    def order(self) -> tuple[int, float, str]:
        """Its place in the scheduler's queue."""
        waiting = waiting_of(self.pods[0])
        return -waiting.priority, waiting.created, self.pods[0].name

    def gpus(self, pool: Pool) -> float:
        return sum(pod.requests.cards(pool.smallest_card) for pod in self.pods)


@dataclass(frozen=True, kw_only=True)
class Shortfall:
    """Workers that a group needs, and that its share's maxGPUs keeps from being created."""

    group: GroupKey
    namespace: str
    pool: str
    # The GPUs of each replica or gang, in the order in which they would be created.
    amounts: tuple[float, ...]
    # What the share has left, once the Pods that are being deleted have gone.
    gpus_left: float

    @property
    def id(self) -> str:
        return "/".join(self.group)


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    # No node is in two of them.
    pools: Sequence[Pool]
    # Every Pod by its UID, and those of each node.
    pods: Mapping[str, PoolPod]
    node_infos: Mapping[str, NodeInfo]
    # By id. Those that are being deleted are not among them.
    workers: Mapping[str, Worker]
    # How many running replicas each group has beyond its minReplicas.
    above_minimum: Mapping[GroupKey, int]
    claims: Sequence[Claim] = ()
    shortfalls: Sequence[Shortfall] = ()
    # The systems whose queues own the shares of their Pods.
    queues: Collection[str] = ()
    # By UID: whether each RayCluster is in Kueue's queue. Its Pods' own labels do not decide that.
    in_kueue: Mapping[str, bool] = field(default_factory=dict)
    now: float = 0.0

    def is_queued(self, pod: PoolPod) -> bool:
        if pod.queue not in ("", KUEUE):
            return pod.queue in self.queues
        return self.in_kueue.get(pod.owner_uid, bool(pod.queue)) and KUEUE in self.queues

    def pods_on(self, node: str) -> Collection[PoolPod]:
        return info.pods.values() if (info := self.node_infos.get(node)) else ()


def waiting_of(pod: PoolPod) -> Unschedulable:
    assert pod.unschedulable, "only a Pod that is unschedulable claims"
    return pod.unschedulable


def signature_of(pod: PoolPod) -> Hashable:
    return pod.requests, waiting_of(pod).constraints
