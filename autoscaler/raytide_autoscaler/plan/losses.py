"""Keeping the replacement of a lost worker until Ray has noticed the loss.

Ray takes some seconds to call a node dead. Only then does its work come back as demand.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from raytide.api.pods import Pod
from raytide.packing.offers import GROUP_LABEL
from raytide_autoscaler.plan.fleet import Group, Phase, unborn_name
from raytide_autoscaler.plan.ray_state import Node, NodeStatus


def replacements(
    groups: Sequence[Group], pods: Sequence[Pod], nodes: Sequence[Node], needed: Collection[str]
) -> set[str]:
    """As many otherwise unneeded workers as there are busy nodes whose Pod is going or gone."""
    live = {pod.name for pod in pods if pod.live}
    with_work = (n for n in nodes if n.status in (NodeStatus.RUNNING, NodeStatus.DRAINING))
    lost = Counter(node.labels.get(GROUP_LABEL) for node in with_work if node.pod not in live)
    kept = set[str]()
    for group in groups:
        if count := -(-lost[group.name] // group.spec.hosts):
            names = [worker.name for worker in group.in_phase(Phase.STARTING, Phase.IDLE)]
            names += (unborn_name(group, number) for number in range(group.unborn))
            kept.update([name for name in names if name not in needed][-count:])
    return kept
