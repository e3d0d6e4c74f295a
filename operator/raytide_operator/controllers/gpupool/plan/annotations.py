"""The annotations that a cluster's Pods are to have: those that last, and those of hand-overs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from raytide.meta.cause import Cause
from raytide.pods.summary import Pod, replicas_of
from raytide.pool.pods import PoolPod
from raytide.pool.progress import REQUEST_SECONDS
from raytide.pool.snapshot import Snapshot
from raytide.pool.state import HandOver, Served
from raytide.protocol.pool import NO_ANNOTATIONS, PoolAnnotations, Reclaim
from raytide_operator.controllers.gpupool.plan.clusters import ClusterView
from raytide_operator.controllers.gpupool.plan.pools import Notice, Pools

Annotations = dict[str, PoolAnnotations]
_RETRY_SECONDS = 2


def lasting_annotations(
    view: ClusterView, pods: Mapping[str, PoolPod], pools: Pools, *, may_keep_warm: bool
) -> Annotations:
    """Returns which workers are kept warm, and which are on a node that is about to go."""
    wanted: Annotations = {}
    for worker in view.workers.values() if may_keep_warm else ():
        pool, need = pools.of_node[node := worker.pods[0].node], view.needs.get(worker.group[1])
        # Small tasks would settle on a wide worker, and hold all of its GPUs.
        is_small = worker.gpus <= 1 and len(worker.pods) == 1
        is_free = is_small and not pool.nodes[node].is_consolidated
        has_own_rule = need is None or need.spec.states_idle_timeout or need.spec.queue
        if pool.spec.keep_warm_seconds and is_free and not has_own_rule:
            wanted[worker.id] = _keep_warm(pool.spec.keep_warm_seconds)
    for replica in replicas_of(view.inputs.pods) if pools.notices else ():
        notice = next(filter(None, (_notice(pod, pods, pools) for pod in replica)), None)
        if notice and not replica[0].is_head:
            wanted |= {pod.uid: PoolAnnotations(notice=notice.taint) for pod in replica}
    return wanted


def head_notice(view: ClusterView, pods: Mapping[str, PoolPod], pools: Pools) -> Cause | None:
    heads = (pod for pod in view.inputs.pods if pod.is_head and pod.live) if pools.notices else ()
    for head in heads:
        if notice := _notice(head, pods, pools):
            where = f"the node of {head.name} has the taint {notice.taint}"
            return Cause("NodeIsGoing", f"{where}, and a head cannot be moved while it runs")
    return None


def with_hand_overs(
    lasting: Mapping[str, PoolAnnotations], hand_overs: Iterable[HandOver]
) -> Annotations:
    wanted = dict(lasting)
    for hand_over in hand_overs:
        field = "preempt" if hand_over.is_preemption else "reclaim"
        for pod in hand_over.worker.pods:
            before = wanted.get(pod.uid, NO_ANNOTATIONS)
            wanted[pod.uid] = replace(before, **{field: hand_over.request.text})
    return wanted


def retries(view: ClusterView, served: Mapping[str, Served], now: float) -> Annotations:
    """Returns a change for each Pod whose room is free, and that is still unschedulable.

    HAMi can learn of a deletion later than its kube-scheduler, which then waits for another event.
    """
    wanted: Annotations = {}
    for claim in view.claims:
        since = entry.free_since if (entry := served.get(claim.id)) else None
        if since is not None and (attempt := int((now - since) // _RETRY_SECONDS)):
            wanted |= {pod.uid: PoolAnnotations(retry=str(attempt)) for pod in claim.pods}
    return wanted


def stored_hand_overs(views: Iterable[ClusterView], snapshot: Snapshot) -> Iterator[HandOver]:
    """Yields the hand-overs that an earlier leader began. A tenant cannot lengthen one."""
    pools, now = {pool.name: pool for pool in snapshot.pools}, snapshot.now
    clusters = {claim.id: claim.cluster for claim in snapshot.claims}
    for view in views:
        for pod in (pod for pod in view.inputs.pods if pod.uid in view.workers):
            worker, preemption = view.workers[pod.uid], Reclaim.parse(pod.pool.preempt)
            request = preemption or Reclaim.parse(pod.pool.reclaim)
            if request and (preemption or request.until > now - 1):
                grace = pools[worker.pool].spec.preemption.grace_seconds
                until = min(request.until, now + (grace if preemption else REQUEST_SECONDS))
                yield HandOver(
                    worker=worker,
                    request=replace(request, until=until),
                    to_cluster=clusters.get(request.claimant, ""),
                    is_preemption=preemption is not None,
                )


@lru_cache(maxsize=64)
def _keep_warm(seconds: int) -> PoolAnnotations:
    return PoolAnnotations(keep_warm=str(seconds))


def _notice(pod: Pod, pods: Mapping[str, PoolPod], pools: Pools) -> Notice | None:
    """Returns its node's notice, unless it came later: then its successor might land there too."""
    node = held.node if (held := pods.get(pod.uid)) else ""
    notice = pools.notices.get(node)
    if not (notice and pools.of_node[node].covers(pod.namespace)):
        return None
    return notice if (pod.scheduling.bound_at or pod.created) <= notice.first_seen else None
