"""Who holds each pool's GPUs and who waits for them, for the status and the metrics."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from raytide.api.gpupool.status import MAX_LISTED, STATES, PinnedWorker, Waiter
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp
from raytide.pool import causes
from raytide.pool.snapshot import Claim, Pool, Snapshot, waiting_of
from raytide_operator.controllers.gpupool.plan import usage
from raytide_operator.controllers.gpupool.plan.clusters import ClusterView
from raytide_operator.controllers.gpupool.plan.pools import Pools

Entry = TypeVar("Entry", Waiter, PinnedWorker)
# GPUs or GPU-seconds, by namespace and state.
ByState = dict[tuple[str, str], float]
# So that one namespace cannot fill a list.
LISTED_PER_NAMESPACE = 20


@dataclass
class Account:
    pool: Pool
    gpus: ByState = field(default_factory=lambda: defaultdict(float))
    # By namespace.
    waiting_gpus: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    waiting_since: dict[str, float] = field(default_factory=dict)
    waiting: list[Waiter] = field(default_factory=list)
    pinned: list[PinnedWorker] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(node.gpus for node in self.pool.nodes.values())

    @property
    def by_state(self) -> dict[str, float]:
        totals = dict.fromkeys(STATES, 0.0)
        for (_, state), gpus in self.gpus.items():
            totals[state] += gpus
        return totals

    @property
    def free(self) -> float:
        return max(0.0, round(self.size - sum(self.gpus.values()), 3))

    @property
    def summary(self) -> str:
        """Says how the pool's GPUs are used, and names nobody."""
        words = {usage.OTHER: "held by other Pods", usage.STARTING: "starting or stopping"}
        counts = self.by_state | {"free": self.free}
        parts = (f"{gpus:.4g} {words.get(state, state)}" for state, gpus in counts.items() if gpus)
        return f"GPUPool {self.pool.name} has {self.size} GPUs: {', '.join(parts) or 'none'}"


def accounts_of(
    snapshot: Snapshot, views: Mapping[str, ClusterView], found: Mapping[str, Cause], pools: Pools
) -> dict[str, Account]:
    """`views` are by the RayCluster's UID, and `found` has the cause of each claim."""
    accounts = {pool.name: Account(pool) for pool in snapshot.pools}
    for account in accounts.values():
        for name, node in account.pool.nodes.items():
            for pod in (pod for pod in snapshot.pods_on(name) if pod.requests.gpus):
                view = views.get(pod.owner_uid)
                state = view.states.get(pod.uid, usage.OTHER) if view else usage.OTHER
                account.gpus[pod.namespace, state] += pod.gpus_on(node)
    for view in views.values():
        for name, worker in view.pinned:
            accounts[name].pinned.append(worker)
    for claim in sorted(snapshot.claims, key=lambda claim: claim.order):
        if pool := pool_of(claim, pools):
            _add_claim(accounts[pool.name], claim, views.get(claim.cluster), found[claim.id])
    for shortfall in snapshot.shortfalls:
        account, namespace = accounts[shortfall.pool], shortfall.namespace
        cause, gpus = causes.share_limit(account.pool, namespace), sum(shortfall.amounts)
        account.waiting_gpus[namespace] += gpus
        who = {"namespace": namespace, "ray_cluster": views[shortfall.group[0]].inputs.name}
        account.waiting.append(_waiter(who, gpus, cause))
    for account in accounts.values():
        account.waiting = _first_of_each_namespace(account.waiting)
        account.pinned.sort(key=lambda worker: (not worker.actor, worker.since or "", worker.pod))
    return accounts


def pool_of(claim: Claim, pools: Pools) -> Pool | None:
    """Returns the pool that a claim is counted in: the oldest with a node for it, if any has."""
    accepted = pools.accepted_by(waiting_of(claim.pods[0]).constraints)
    return next((p for p in (*accepted, *pools.all) if p.covers(claim.namespace)), None)


def listed_pinned(account: Account) -> list[PinnedWorker]:
    return _first_of_each_namespace(account.pinned)


def _add_claim(account: Account, claim: Claim, view: ClusterView | None, cause: Cause) -> None:
    gpus, created, namespace = (
        claim.gpus(account.pool),
        waiting_of(claim.pods[0]).created,
        claim.namespace,
    )
    if cause.reason != causes.NO_NODE:
        account.waiting_gpus[namespace] += gpus
        account.waiting_since[namespace] = min(
            created, account.waiting_since.get(namespace, created)
        )
    who = {"namespace": namespace, "pod": claim.pods[0].name, "since": timestamp(created)}
    account.waiting.append(
        _waiter(who | ({"ray_cluster": view.inputs.name} if view else {}), gpus, cause)
    )


def _waiter(who: Mapping[str, str], gpus: float, cause: Cause) -> Waiter:
    fields = {"gpus": round(gpus, 3), "reason": cause.reason, "message": cause.message}
    return Waiter.model_validate({**who, **fields})


def _first_of_each_namespace(entries: Iterable[Entry]) -> list[Entry]:
    counts, kept = Counter[str](), []
    for entry in entries:
        counts[entry.namespace] += 1
        if counts[entry.namespace] <= LISTED_PER_NAMESPACE:
            kept.append(entry)
    return kept[:MAX_LISTED]
