"""Each group's workers, with Kubernetes' view of them joined to Ray's."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from raytide.api.cluster import RayCluster
from raytide.api.groups import WorkerGroupSpec
from raytide.api.pods import Pod, replicas_of
from raytide.api.resources import CPU, ray_resources
from raytide_autoscaler.plan.demand import UNIT, to_units
from raytide_autoscaler.plan.ray_state import Node, NodeStatus


class Phase(Enum):
    STARTING = "starting"
    BUSY = "busy"
    IDLE = "idle"
    # Takes no new work, and may still hold some.
    DRAINING = "draining"
    DEAD = "dead"


@dataclass(frozen=True)
class Worker:
    """One replica: a Pod, or several that come and go together."""

    pods: tuple[Pod, ...]
    nodes: tuple[Node, ...]
    phase: Phase

    @property
    def name(self) -> str:
        return self.pods[0].replica

    @property
    def idle_seconds(self) -> float:
        return min(node.idle_seconds for node in self.nodes)


@dataclass(frozen=True, kw_only=True)
class Group:
    spec: WorkerGroupSpec
    # The resources and labels that a new node of the group will have.
    resources: Mapping[str, int]
    labels: Mapping[str, str]
    # Without those that are already on their way out.
    workers: tuple[Worker, ...]
    # Replicas that are ordered and have no Pods yet.
    unborn: int

    @property
    def name(self) -> str:
        return self.spec.name

    def in_phase(self, *phases: Phase) -> list[Worker]:
        return [worker for worker in self.workers if worker.phase in phases]

    @property
    def size(self) -> int:
        return len(self.workers) - len(self.in_phase(Phase.DEAD)) + self.unborn


def survey(
    cluster: RayCluster, pods: Sequence[Pod], nodes: Sequence[Node], lost: Collection[str] = ()
) -> list[Group]:
    """`lost` names the Pods whose Ray has started and is unknown to this GCS."""
    node_of = nodes_by_pod(nodes)
    pods_of = defaultdict(list)
    for pod in pods:
        pods_of[pod.group].append(pod)
    groups, cancelled = [], cluster.cancelled_workers
    for spec in cluster.workers:
        named = frozenset(spec.scale_strategy.workers_to_delete)
        workers = tuple(
            _worker(replica, node_of, lost)
            for replica in replicas_of(pods_of[spec.name])
            if not spec.suspend and _stays(replica, named, cancelled)
        )
        joined = (node for worker in workers for node in worker.nodes if node.takes_work)
        resources, labels = _new_node(spec, next(joined, None))
        unborn = max(0, spec.desired_replicas - len(workers))
        groups.append(
            Group(spec=spec, resources=resources, labels=labels, workers=workers, unborn=unborn)
        )
    return groups


def nodes_by_pod(nodes: Sequence[Node]) -> dict[str, Node]:
    """A restarted container has a dead node and a live one. The live one counts."""
    return {node.pod: node for node in sorted(nodes, key=lambda n: n.status != NodeStatus.DEAD)}


def _stays(replica: tuple[Pod, ...], named: frozenset[str], cancelled: frozenset[str]) -> bool:
    """Mirrors the operator, which replaces what does not stay unless replicas is lowered."""
    if all(pod.name in cancelled and not pod.ray.ever_ran for pod in replica):
        return False
    return all(pod.live and pod.name not in named for pod in replica)


def _worker(pods: tuple[Pod, ...], node_of: Mapping[str, Node], lost: Collection[str]) -> Worker:
    nodes = tuple(node_of[pod.name] for pod in pods if pod.name in node_of)
    alive = [node for node in nodes if node.status != NodeStatus.DEAD]
    if any(pod.name in lost for pod in pods) or not all(node.takes_work for node in nodes):
        phase = Phase.DRAINING if alive else Phase.DEAD
    elif len(nodes) < max(len(pods), pods[0].hosts or 1):
        phase = Phase.STARTING
    else:
        phase = Phase.IDLE if all(n.status == NodeStatus.IDLE for n in nodes) else Phase.BUSY
    return Worker(pods, tuple(alive), phase)


def _new_node(spec: WorkerGroupSpec, sample: Node | None) -> tuple[dict[str, int], dict[str, str]]:
    """What the spec declares, and from a running node what Ray detects for itself."""
    detected = {
        name: amount
        for name, amount in (sample.total if sample else {}).items()
        if not name.startswith("node:") and "_group_" not in name
    }
    labels = {k: v for k, v in (sample.labels if sample else {}).items() if k != "ray.io/node-id"}
    return (
        {CPU: UNIT} | detected | to_units(ray_resources(spec).totals()),
        labels | {"ray.io/node-group": spec.name} | spec.labels,
    )
