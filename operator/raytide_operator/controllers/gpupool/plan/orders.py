"""Turning the pools' plan into each cluster's orders."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from raytide.meta.cause import Cause
from raytide.meta.owners import Owner
from raytide.pool import causes
from raytide.pool.reclaim import Plan
from raytide.pool.snapshot import Snapshot
from raytide.pool.state import HandOver
from raytide_operator.controllers.gpupool.plan import annotations
from raytide_operator.controllers.gpupool.plan.accounts import pool_of
from raytide_operator.controllers.gpupool.plan.clusters import ClusterView
from raytide_operator.controllers.gpupool.plan.holds import Holds
from raytide_operator.controllers.gpupool.plan.limits import Limits
from raytide_operator.controllers.gpupool.plan.pools import Pools
from raytide_operator.controllers.raycluster.plan.pool_orders import UNCOUNTED, UNSEEN, PoolOrders

# These pass in a moment, and are not worth a write of the status.
_FLEETING = (*causes.SERVED, causes.IN_TURN)


@dataclass(frozen=True)
class Lasting:
    """The part of a cluster's orders that stands for as long as its view does."""

    view: ClusterView
    may_keep_warm: bool
    orders: PoolOrders


def lasting_orders(
    views: Mapping[str, ClusterView],
    snapshot: Snapshot,
    pools: Pools,
    before: Mapping[str, Lasting],
) -> dict[str, Lasting]:
    """Returns them by the RayCluster's UID, for the clusters whose spec is known."""
    # No Pod shows that it waits for a quota, so no warm worker would make way for it.
    over_quota = {v.inputs.owner.namespace for v in views.values() if v.inputs.is_over_quota}
    lasting = {}
    for uid, view in views.items():
        may_keep_warm, known = view.inputs.owner.namespace not in over_quota, before.get(uid)
        if known and known.view is view and known.may_keep_warm == may_keep_warm:
            lasting[uid] = known
        elif view.inputs.spec:
            pods = snapshot.pods
            wanted = annotations.lasting_annotations(view, pods, pools, may_keep_warm=may_keep_warm)
            notice = annotations.head_notice(view, pods, pools)
            orders = PoolOrders(annotations=wanted, head_notice=notice)
            lasting[uid] = Lasting(view, may_keep_warm, orders)
    return lasting


def orders_of(
    lasting: Mapping[str, Lasting],
    snapshot: Snapshot,
    plan: Plan,
    limits: Limits,
    pools: Pools,
    summaries: Mapping[str, str],
) -> dict[Owner, PoolOrders]:
    """`summaries` says, by pool, how its GPUs are used."""
    holds, given = Holds(snapshot, plan, pools), defaultdict[str, list[HandOver]](list)
    for hand_over in plan.state.hand_overs.values():
        given[hand_over.worker.cluster].append(hand_over)
    orders = {}
    for uid, entry in lasting.items():
        own, view = entry.orders, entry.view
        retries = annotations.retries(view, plan.state.served, snapshot.now)
        if uid in given or retries:
            wanted = annotations.with_hand_overs(own.annotations or {}, given[uid])
            own = replace(own, annotations=wanted | retries)
        if (held := holds.of(view)) or view.claims or uid in limits.of_cluster:
            wait = _wait(view, plan, pools, summaries)
            own = replace(own, holds=held, limits=limits.of_cluster.get(uid), wait=wait)
        orders[view.inputs.owner] = own
    # A cluster whose spec has never been valid has its deadlines too.
    for uid, hand_overs in given.items():
        preempted = (each for each in hand_overs if each.is_preemption)
        if deadlines := {pod.uid: h.request.until for h in preempted for pod in h.worker.pods}:
            owner = Owner(hand_overs[0].worker.namespace, uid)
            unseen = UNCOUNTED if owner.namespace in limits.namespaces else UNSEEN
            orders[owner] = replace(orders.get(owner, unseen), deadlines=deadlines)
    return orders


def _wait(
    view: ClusterView, plan: Plan, pools: Pools, summaries: Mapping[str, str]
) -> Cause | None:
    """Returns the cause of the cluster's first claim that is not about to be bound."""
    claims = (claim for claim in view.claims if plan.causes[claim.id].reason not in _FLEETING)
    if (claim := min(claims, key=lambda claim: claim.order, default=None)) is None:
        return None
    cause, pool = plan.causes[claim.id], pool_of(claim, pools)
    parts = f"{claim.pods[0].name}: {cause.message}", summaries.get(pool.name) if pool else None
    return Cause(cause.reason, ". ".join(filter(None, parts)))
