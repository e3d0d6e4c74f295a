"""Carrying out the GPUPools' orders: annotations, deadlines, and limits on new Pods."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.rolling_update import DEFAULT_DRAIN_SECONDS
from raytide.gpu.requests import has_gpu_limits
from raytide.meta import keys
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp
from raytide.pods.summary import Pod, replicas_of
from raytide.pool.causes import GIVING_WAY
from raytide.pool.rooms import SLACK
from raytide.pool.snapshot import ShareKey
from raytide.protocol.gangs import PLACEMENT_GROUP_PREFIX
from raytide.protocol.pool import NO_ANNOTATIONS, PoolAnnotations, Reclaim
from raytide_operator.controllers.raycluster.plan.actions import CreateReplica, PodPlan, Replica
from raytide_operator.controllers.raycluster.plan.pool_orders import NO_POOL, PoolOrders
from raytide_operator.controllers.raycluster.plan.rolling_update import plan_retiring_replica
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot

PREEMPTED = Cause("Preempted", "it still had work when a team under its guarantee needed its GPUs")
_ANNOTATED = Cause("Pooled", "a GPUPool has other plans for it")
_UNCOUNTED = Cause(GIVING_WAY, "the GPUPools have yet to count this group")


def plan_pool(snapshot: Snapshot, plan: PodPlan) -> None:
    """Adds the pools' writes to a plan, and puts off the creates that they do not allow."""
    if snapshot.pool.deadlines:
        plan_preemptions(snapshot.pool, snapshot.pods, snapshot.now, plan)
    if snapshot.pool.annotations is not None:
        deleted = {action.pod.uid for action in plan.deletes}
        for pod in snapshot.pods:
            wanted = snapshot.pool.annotations.get(pod.uid, NO_ANNOTATIONS)
            is_concerned = wanted is not NO_ANNOTATIONS or pod.pool is not NO_ANNOTATIONS
            if is_concerned and pod.live and pod.uid not in deleted:
                _plan_pod(snapshot, pod, wanted, plan)
    if snapshot.pool is not NO_POOL:
        _apply_holds(snapshot, plan)
        _apply_limits(snapshot, plan)


def without_replaced(
    snapshot: Snapshot, group: WorkerGroupSpec, replicas: Sequence[Replica], plan: PodPlan
) -> list[Replica]:
    """Returns the replicas that count, and plans the drains of the others."""
    for replica in replicas:
        if is_replaced(snapshot, replica) and any(pod.retiring for pod in replica):
            plan_retiring_replica(snapshot, replica, group.rolling_update, plan)
    return [replica for replica in replicas if not is_replaced(snapshot, replica)]


def is_replaced(snapshot: Snapshot, replica: Replica) -> bool:
    """Whether a replica no longer counts, even towards maxReplicas, as its node is about to go.

    Kueue has no quota for a successor, and Ray's own autoscaler would remove it.
    """
    if not replica[0].pool.notice or snapshot.cluster.head.queued:
        return False
    return replica[0].retiring or not snapshot.cluster.autoscaled


def plan_preemptions(orders: PoolOrders, pods: Iterable[Pod], now: float, plan: PodPlan) -> None:
    """Deletes the preempted Pods whose deadline has passed."""
    deleted = {action.pod.uid for action in plan.deletes}
    due = {uid for uid, deadline in orders.deadlines.items() if now >= deadline} - deleted
    plan.delete((pod for pod in pods if pod.uid in due), PREEMPTED)


def gpus_by_share(snapshot: Snapshot, creates: Iterable[CreateReplica]) -> dict[ShareKey, float]:
    """Returns the GPUs that these replicas add to each share that has a maxGPUs."""
    gpus, limits = defaultdict[ShareKey, float](float), snapshot.pool.limits or {}
    for replica in creates if limits else ():
        if limit := limits.get(replica.group):
            group = snapshot.cluster.group(replica.group)
            hosts = group.hosts if isinstance(group, WorkerGroupSpec) else 1
            gpus[limit.share] += limit.gpus_per_pod * (hosts - replica.first_host)
    return gpus


def _plan_pod(snapshot: Snapshot, pod: Pod, wanted: PoolAnnotations, plan: PodPlan) -> None:
    preemption = Reclaim.parse(wanted.preempt)
    patch = {} if wanted == pod.pool else wanted.as_patch()
    if (preemption or wanted.notice) and snapshot.has_our_sidecar and not pod.retiring:
        # The drain cannot be undone. Its deadline can, since only `preempt` enforces one.
        deadline = preemption.until if preemption else snapshot.now + DEFAULT_DRAIN_SECONDS
        patch[keys.RETIRE_BY_ANNOTATION] = timestamp(deadline)
        patch[keys.ON_DRAIN_TIMEOUT_ANNOTATION] = "Keep"
    if wanted.notice and not pod.pool.notice:
        plan.annotate([pod], patch, Cause("Replacing", f"its node has the taint {wanted.notice}"))
    elif patch:
        plan.annotate([pod], patch, _ANNOTATED, quiet=True)


def _apply_holds(snapshot: Snapshot, plan: PodPlan) -> None:
    deleted = {action.pod.replica for action in plan.deletes}
    for name, hold in snapshot.pool.holds.items():
        # The rest of a multi-host replica that has been begun is not held back.
        creates = [each for each in plan.creates if each.group == name and not each.first_host]
        allowed = len(creates) if hold.may_create else 0
        if hold.most_unbound is not None:
            pods = (
                pod for pod in snapshot.pods_of(name) if pod.live and pod.replica not in deleted
            )
            unbound = in_order_of_need(filter(is_unbound, replicas_of(pods)))
            for replica in unbound[hold.most_unbound :]:
                plan.delete(replica, hold.cause, only_if_unchanged=True)
            allowed = min(allowed, max(0, hold.most_unbound - len(unbound)))
        _defer(creates[allowed:], hold.cause, plan)


def is_unbound(replica: Replica) -> bool:
    return not any(pod.scheduled or pod.scheduling.awaits_lock for pod in replica)


def in_order_of_need(replicas: Iterable[Replica]) -> list[Replica]:
    """Sorts the members of placement groups' gangs first, and keeps the order otherwise."""
    return sorted(replicas, key=lambda r: not r[0].gang.startswith(PLACEMENT_GROUP_PREFIX))


def _apply_limits(snapshot: Snapshot, plan: PodPlan) -> None:
    """Puts off each replica, and each placement group's whole gang, that its share cannot take."""
    if (limits := snapshot.pool.limits) is None:
        return
    units = defaultdict[object, list[CreateReplica]](list)
    for replica in plan.creates:
        units[replica.gang if replica.gang.startswith(PLACEMENT_GROUP_PREFIX) else replica].append(
            replica
        )
    growing = map(snapshot.cluster.group, {replica.group for replica in plan.creates} - {*limits})
    uncounted = {group.name for group in growing if has_gpu_limits(group)}
    used, refused = Counter[ShareKey](), defaultdict[Cause, list[CreateReplica]](list)
    for unit in units.values():
        needed = Counter(gpus_by_share(snapshot, unit))
        full = {s for s in needed if used[s] + needed[s] > snapshot.gpus_left.get(s, 0) + SLACK}
        of_unit = filter(None, (limits.get(replica.group) for replica in unit))
        cause = next((limit.cause for limit in of_unit if limit.share in full), None)
        if any(replica.group in uncounted for replica in unit):
            refused[_UNCOUNTED] += unit
        # The rest of a multi-host replica was counted when it was begun.
        elif cause and not unit[0].first_host:
            refused[cause] += unit
        else:
            used += needed
    for cause, replicas in refused.items():
        _defer(replicas, cause, plan)


def _defer(replicas: Sequence[CreateReplica], cause: Cause, plan: PodPlan) -> None:
    if later := set(replicas):
        plan.creates = [replica for replica in plan.creates if replica not in later]
        plan.deferred += replicas
        plan.waits |= dict.fromkeys({replica.group for replica in replicas}, cause)
