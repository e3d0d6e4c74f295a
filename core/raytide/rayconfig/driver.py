"""Whether a cluster can have a node for a job's driver, as far as its spec tells."""

from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.rayconfig.resources import GPU, asks_for_no_gpu, ray_resources


def can_hold(group: GroupSpec, resources: dict[str, float]) -> bool:
    """Whether a node of the group may have these Ray resources."""
    known = ray_resources(group).totals()
    # Ray detects what `ray start` is not told.
    detected = {"CPU", "memory"} | (set() if asks_for_no_gpu(group) else {GPU})
    return all(
        known.get(name, amount if name in detected else 0) >= amount
        for name, amount in resources.items()
    )


def can_add_node_for(resources: dict[str, float], cluster: RayCluster | None) -> bool:
    """Whether some group that may have workers can hold these Ray resources."""
    if cluster is None or not resources:
        return True
    return any(
        can_hold(group, resources)
        for group in cluster.workers
        if (group.ceiling if cluster.autoscaled else group.desired_replicas)
    )
