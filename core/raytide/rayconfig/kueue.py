"""What is different about a RayCluster that waits in one of Kueue's queues."""

from collections.abc import Iterator

from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.rolling_update import RollingUpdate
from raytide.api.raycluster.spec import RayCluster
from raytide.gpu import requests as gpu_requests
from raytide.meta import keys
from raytide.meta.errors import FieldError

# The type of the RayCluster's condition that says whether Kueue lets all of its Pods run.
ADMITTED = "Admitted"


def queue_of(cluster: RayCluster) -> str | None:
    """Returns the name of the cluster's LocalQueue."""
    return cluster.metadata.labels.get(keys.KUEUE_QUEUE_LABEL) or None


def uncounted_gpu_errors(cluster: RayCluster) -> Iterator[FieldError]:
    """Yields each gpu field whose GPUs Kueue would not count, since it reads only templates."""
    for path, group in cluster.groups_by_path().items() if queue_of(cluster) else ():
        limits = gpu_requests.generated_limits(group)
        if limits and not group.repeats_gpu_limits:
            wanted = ", ".join(f"{name}: {amount}" for name, amount in limits.items())
            cause = f"Kueue counts only a template's limits: add {wanted} to Ray's container"
            yield FieldError(f"{path}.gpu", cause)
        elif gpu_requests.claimed_devices(group):
            advice = "put a claim of your own and num-gpus in its place"
            yield FieldError(f"{path}.gpu", f"Kueue does not see the claim that it makes: {advice}")


def rollout_limits(group: GroupSpec, update: RollingUpdate, replicas: int) -> tuple[int, int]:
    """Returns the surge and the unavailable replicas allowed. Kueue has no quota for a surge."""
    surge, unavailable = update.limits(replicas)
    return (0, max(unavailable, 1)) if group.queued else (surge, unavailable)


def kueue_warnings(cluster: RayCluster) -> Iterator[FieldError]:
    """Yields a warning for each field that Kueue would count wrongly, or cannot honour."""
    yield from uncounted_gpu_errors(cluster)
    for index, group in enumerate(cluster.workers if queue_of(cluster) else ()):
        update, path = group.rolling_update, f"spec.workerGroupSpecs[{index}]"
        if group.replicas < group.floor and not cluster.autoscaled:
            cause = f"Kueue counts {group.replicas} workers, and minReplicas starts {group.floor}"
            yield FieldError(f"{path}.replicas", f"{cause}: write {group.floor}")
        if update and not update.limits(100)[1]:
            cause = "Kueue admits no surge, so one worker goes before its successor starts"
            yield FieldError(f"{path}.rollingUpdate.maxUnavailable", f"{cause}: write 1 to confirm")
