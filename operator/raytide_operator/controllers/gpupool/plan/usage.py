"""What a worker's GPUs count as in the accounts."""

from collections import Counter
from collections.abc import Iterable, Mapping

from raytide.api.gpupool.status import PinnedWorker
from raytide.meta.limits import shortened
from raytide.meta.times import parse_timestamp, timestamp
from raytide.pods.summary import Pod
from raytide.pool.snapshot import GroupKey, Worker
from raytide.protocol.report import Holder, ReportedWorker

BUSY, STARTING, WARM, PINNED, OTHER = "busy", "starting", "warm", "pinned", "other"
# Ray cannot tell whether an actor works. These belong to a library that ends them with their work.
_WORKING = {
    Holder.JOB,
    Holder.TRAIN_WORKER,
    Holder.DATA_ACTOR,
    Holder.TUNE_TRIAL,
    Holder.SERVE_REPLICA,
    Holder.SERVE_PROXY,
}
_PINNING = ("Actor", "Object", "PlacementGroup", "MinReplicas")


def state_of(pod: Pod, reported: ReportedWorker | None) -> str:
    """Returns a Pod's state. One whose autoscaler says nothing of it is busy once it has joined."""
    if pod.is_head:
        return PINNED if pod.live else STARTING
    if not pod.live or (pod.has_no_sign_of_joining and not (reported and reported.idle)):
        return STARTING
    if reported is None or _WORKING.intersection(reported.held_by or ()):
        return BUSY
    if reported.idle_since:
        return WARM
    if reported.reason in _PINNING or reported.held_by:
        return PINNED
    # An earlier autoscaler gives no idle worker up.
    return PINNED if reported.idle == "long" and reported.reason != "Needed" else BUSY


def kept_by_minimum(workers: Iterable[Worker], above_minimum: Mapping[GroupKey, int]) -> set[str]:
    """Returns the UIDs of the idle Pods that would be the last to go, and so cannot."""
    spare, kept = Counter(above_minimum), set[str]()
    idle = (worker for worker in workers if worker.idle_since is not None)
    for worker in sorted(idle, key=lambda worker: worker.idle_since or 0):
        spare[worker.group] -= 1
        kept.update(pod.uid for pod in worker.pods if spare[worker.group] < 0)
    return kept


def pinned_worker(
    cluster: str, pod: Pod, gpus: float, reported: ReportedWorker | None, *, at_minimum: bool
) -> PinnedWorker:
    actor = reported.detached_actor if reported else None
    since = parse_timestamp((actor and actor.since) or (reported and reported.since) or None)
    reason = "MinReplicas" if at_minimum else shortened(reported.reason) if reported else "Head"
    return PinnedWorker(
        namespace=pod.namespace,
        ray_cluster=cluster,
        pod=pod.name,
        gpus=round(gpus, 3),
        reason="DetachedActor" if actor else reason,
        actor=shortened(actor.name) if actor else None,
        since=timestamp(since) if since else None,
    )
