"""Counting the replicas that are waited for. Only their Pods may claim GPUs from a GPUPool."""

from raytide_autoscaler.plan.decide import ScalingPlan
from raytide_autoscaler.plan.inventory.workers import Phase


def awaited_replicas(plan: ScalingPlan) -> dict[str, int]:
    """Returns, by group, the replicas that have not joined and are more than spares."""
    up, counts = plan.scale_up, {}
    needed = up.packing.workers - up.packing.spares
    for group in plan.groups:
        coming = [worker.name for worker in group.in_phase(Phase.STARTING)] + group.uncreated_names
        launched = up.launches.get(group.name, 0) - up.packing.spare_launches.get(group.name, 0)
        awaited = coming if group.awaits_successors else needed.intersection(coming)
        counts[group.name] = len(awaited) + max(0, launched)
    return counts
