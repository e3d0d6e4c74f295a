"""Keeping new Pods from the room that a claim waits for. No scheduler knows whose it is."""

from collections import defaultdict
from collections.abc import Mapping

from raytide.meta.cause import Cause
from raytide.pool import causes
from raytide.pool.nodes import Node
from raytide.pool.reclaim import Plan
from raytide.pool.rooms import SLACK
from raytide.pool.snapshot import Pool, Snapshot, waiting_of
from raytide.pool.state import HandOver
from raytide_operator.controllers.gpupool.plan.clusters import ClusterView, GroupNeed
from raytide_operator.controllers.gpupool.plan.pools import Pools
from raytide_operator.controllers.raycluster.plan.pool_orders import Hold

_UNAWAITED = Cause(causes.GIVING_WAY, "no work waits for it, and other Pods wait for GPUs")
_HANDED_OVER = Cause(causes.GIVING_WAY, "a worker has just been reclaimed for a Pod that waits")
_BORROWER = Cause(causes.GIVING_WAY, "a team under its guarantee is taking GPUs back")
# Free room would be of no use to these claims.
_HOPELESS = (causes.NO_NODE, causes.BACKED_OFF)


class Holds:
    def __init__(self, snapshot: Snapshot, plan: Plan, pools: Pools) -> None:
        self._snapshot, self._rooms, self._served = snapshot, plan.rooms, plan.state.served
        hopeful = (c for c in snapshot.claims if plan.causes[c.id].reason not in _HOPELESS)
        constraints = {waiting_of(claim.pods[0]).constraints for claim in hopeful}
        self._contended = {pool.name for each in constraints for pool in pools.accepted_by(each)}
        self._at_limit = {
            plan.rooms.pools[s.pool].share_key(s.namespace) for s in snapshot.shortfalls
        }
        waiting = plan.causes.keys() | {shortfall.id for shortfall in snapshot.shortfalls}
        self._given = defaultdict[str, list[HandOver]](list)
        self._preempted_on = defaultdict[str, dict[str, Node]](dict)
        for hand_over in plan.state.hand_overs.values():
            if hand_over.request.claimant not in waiting:
                continue
            worker = hand_over.worker
            self._given[worker.cluster].append(hand_over)
            for name in (pod.node for pod in worker.pods if hand_over.is_preemption):
                if (pool := pools.of_node.get(name)) and name in pool.nodes:
                    self._preempted_on[pool.name][name] = pool.nodes[name]

    def of(self, view: ClusterView) -> Mapping[str, Hold]:
        if not (self._contended or self._at_limit or self._given):
            return {}
        holds = {name: self._hold(view, need) for name, need in view.needs.items()}
        return {name: hold for name, hold in holds.items() if hold}

    def _hold(self, view: ClusterView, need: GroupNeed) -> Hold | None:
        owner, is_queued = view.inputs.owner, need.spec.queue in self._snapshot.queues
        if not is_queued and any(self._gives_way(p, view, need) for p in need.pools):
            return Hold(_BORROWER, may_create=False, most_unbound=0)
        is_contended = any(
            pool.name in self._contended or pool.share_key(owner.namespace) in self._at_limit
            for pool in need.pools
        )
        most = need.most_unbound if is_contended and not is_queued else None
        # A cluster may have given up one group's worker for another of its groups.
        if need.pools and any(
            each.to_cluster != owner.uid or each.worker.group[1] == need.spec.name
            for each in self._given.get(owner.uid, ())
        ):
            return Hold(_HANDED_OVER, may_create=False, most_unbound=most)
        return None if most is None else Hold(_UNAWAITED, most_unbound=most)

    def _gives_way(self, pool: Pool, view: ClusterView, need: GroupNeed) -> bool:
        """Whether a group could take a preempted worker's room, and its team would be borrowing."""
        nodes = self._preempted_on.get(pool.name, {}).values()
        if all(map(need.spec.constraints.obstacle, nodes)):
            return False
        namespace = view.inputs.owner.namespace
        # The Pods that this plan serves already count as their team's.
        is_served = any(claim.id in self._served for claim in view.claims)
        gpus = 0 if is_served else need.spec.requests.cards(pool.smallest_card) * need.spec.hosts
        has_share = namespace in pool.shares
        return not has_share or self._rooms.borrowed_by(pool, namespace) + gpus > SLACK
