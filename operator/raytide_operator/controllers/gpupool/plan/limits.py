"""The shares' maxGPUs: what each has left, and the workers that wait for that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from raytide.pool import causes
from raytide.pool.rooms import SLACK
from raytide.pool.snapshot import Pool, ShareKey, Shortfall, Snapshot
from raytide_operator.controllers.gpupool.plan.clusters import ClusterView, GroupNeed
from raytide_operator.controllers.raycluster.plan.pool_orders import ShareLimit


@dataclass
class Limits:
    namespaces: set[str] = field(default_factory=set)
    gpus_left: dict[ShareKey, float] = field(default_factory=dict)
    # By the RayCluster's UID, and then by group.
    of_cluster: dict[str, dict[str, ShareLimit | None]] = field(default_factory=dict)
    shortfalls: list[Shortfall] = field(default_factory=list)


def count_limits(snapshot: Snapshot, views: Iterable[ClusterView]) -> Limits:
    """Counts against each share the GPUs that its Pods hold, and that its Ray Pods ask for."""
    limits, leaving = Limits(), defaultdict[ShareKey, float](float)
    for pool in snapshot.pools:
        for namespace, share in pool.shares.items():
            if share.max_gpus is not None:
                limits.namespaces.add(namespace)
                limits.gpus_left[pool.name, share.name] = share.max_gpus
    if not limits.namespaces:
        return limits
    for key, gpus, is_leaving in _bound(snapshot, limits.gpus_left):
        limits.gpus_left[key] -= gpus
        leaving[key] += gpus * is_leaving
    limited = [view for view in views if view.inputs.owner.namespace in limits.namespaces]
    for view in limited:
        namespace = view.inputs.owner.namespace
        groups = {name: _limit(snapshot, namespace, need) for name, need in view.needs.items()}
        limits.of_cluster[view.inputs.owner.uid] = groups
        for pod in view.inputs.pods:
            is_bound = (held := snapshot.pods.get(pod.uid)) and held.node
            if (limit := groups.get(pod.group)) and pod.live and not is_bound:
                limits.gpus_left[limit.share] -= limit.gpus_per_pod
    for view in limited:
        limits.shortfalls += _shortfalls(view, limits, leaving)
    return limits


def _bound(
    snapshot: Snapshot, shares: Mapping[ShareKey, float]
) -> Iterator[tuple[ShareKey, float, bool]]:
    for pool in (pool for pool in snapshot.pools if pool.spec.shares):
        for name, node in pool.nodes.items():
            for pod in (pod for pod in snapshot.pods_on(name) if pod.requests.gpus):
                if (key := pool.share_key(pod.namespace)) in shares and not snapshot.is_queued(pod):
                    yield key, pod.gpus_on(node), pod.deletion_timestamp is not None


def _limit(snapshot: Snapshot, namespace: str, need: GroupNeed) -> ShareLimit | None:
    """Returns the limit of the oldest pool that has one, and that has a node for the group."""

    def has_limit(pool: Pool) -> bool:
        return (share := pool.shares.get(namespace)) is not None and share.max_gpus is not None

    pool = next(filter(has_limit, need.pools), None)
    if pool is None or need.spec.queue in snapshot.queues:
        return None
    gpus = need.spec.requests.cards(pool.smallest_card)
    return ShareLimit(pool.share_key(namespace), gpus, causes.share_limit(pool, namespace))


def _shortfalls(
    view: ClusterView, limits: Limits, leaving: Mapping[ShareKey, float]
) -> Iterator[Shortfall]:
    owner, spec = view.inputs.owner, view.inputs.spec
    for name, limit in limits.of_cluster[owner.uid].items():
        need = view.needs[name]
        if not (limit and spec and need.missing_and_awaited):
            continue
        amounts = (limit.gpus_per_pod * need.spec.hosts,) * need.missing_and_awaited
        if sum(amounts) > (left := limits.gpus_left[limit.share]) + SLACK:
            is_gang = any(name in replicas for replicas in spec.gangs.values())
            yield Shortfall(
                group=(owner.uid, name),
                namespace=owner.namespace,
                pool=limit.share[0],
                amounts=(sum(amounts),) if is_gang else amounts,
                gpus_left=left + leaving[limit.share],
            )
