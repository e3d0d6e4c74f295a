"""Draining the workers that the operator wants gone: outdated ones, and a removed group's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from raytide.api.cluster import RayCluster
from raytide.api.pods import Pod
from raytide_autoscaler.plan.ray_state import Node, NodeStatus


@dataclass(frozen=True)
class Eviction:
    """A drain that Ray cannot refuse: the node takes no new work, and exits once it has none."""

    node: Node
    # In seconds since the epoch, if the Pod is deleted then whatever it still runs.
    deadline: float | None


@dataclass
class Retirements:
    evictions: list[Eviction] = field(default_factory=list)
    working: list[Pod] = field(default_factory=list)
    drained: set[str] = field(default_factory=set)


def plan_retirements(
    cluster: RayCluster, pods: Sequence[Pod], node_of: Mapping[str, Node]
) -> Retirements:
    result = Retirements()
    for pod in pods:
        if not (pod.retiring and pod.live):
            continue
        node = node_of.get(pod.name)
        if node is None or node.status == NodeStatus.DEAD:
            result.drained.add(pod.name)
            continue
        result.working.append(pod)
        if node.takes_work:
            update = next((g.rolling_update for g in cluster.workers if g.name == pod.group), None)
            kept = update is not None and update.on_drain_timeout == "Keep"
            result.evictions.append(Eviction(node, None if kept else pod.retire_by))
    return result
