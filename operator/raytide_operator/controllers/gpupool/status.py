"""Putting a pool's status together from its account."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.gpupool.status import MAX_NAMESPACES, STATES, GpuPoolStatus, NamespaceUsage, Usage
from raytide.meta.cause import Cause
from raytide_operator.controllers.gpupool.plan.accounts import Account, ByState, listed_pinned
from raytide_operator.runtime.conditions import ConditionUpdate, as_conditions

_HOUR = 3600


def stored_seconds(status: GpuPoolStatus) -> ByState:
    """Returns the GPU-seconds that a status has, for a new leader to go on from."""
    return {
        (entry.namespace, state): hours * _HOUR
        for entry in status.namespaces
        for state in STATES
        if (hours := getattr(entry.gpu_hours, state))
    }


def status_of(
    account: Account, seconds: ByState, before: GpuPoolStatus, generation: int, now: float
) -> GpuPoolStatus:
    pool = account.pool
    ready = Cause("Reclaiming", f"it has {account.size} GPUs on {len(pool.nodes)} nodes")
    if not pool.nodes:
        ready = Cause("NoNodes", "it selects no node that has GPUs and is not an older pool's")
    updates = [ConditionUpdate("Ready", bool(pool.nodes), ready)]
    if pool.spec.shares:
        problem = next(_share_problems(account), None)
        updates.append(ConditionUpdate("SharesValid", not problem, problem or Cause("Valid")))
    return GpuPoolStatus.model_validate(
        {
            "observedGeneration": generation,
            "nodes": len(pool.nodes),
            "totalGPUs": account.size,
            "freeGPUs": account.free,
            "waitingGPUs": round(sum(account.waiting_gpus.values()), 3),
            "gpus": _usage(account.by_state),
            "namespaces": _namespaces(account, seconds),
            "waiting": account.waiting,
            "pinned": listed_pinned(account),
            "conditions": list(as_conditions(updates, before.conditions, generation, now)),
        }
    )


def with_problem(before: GpuPoolStatus, cause: Cause, generation: int, now: float) -> GpuPoolStatus:
    """Returns the status of a pool that cannot be planned as its spec says."""
    ready = as_conditions(
        [ConditionUpdate("Ready", False, cause)], before.conditions, generation, now
    )
    return before.but(conditions=list(ready), observed_generation=generation)


def _share_problems(account: Account) -> Iterator[Cause]:
    spec: GpuPoolSpec = account.pool.spec
    owners: dict[str, str] = {}
    for index, share in enumerate(spec.shares):
        for namespace in share.namespaces:
            field = f"spec.shares[{index}].namespaces: {namespace}"
            if (first := owners.setdefault(namespace, share.name)) != share.name:
                yield Cause("NamespaceInTwoShares", f"{field} counts only in share {first}")
            if not account.pool.covers(namespace):
                yield Cause("NamespaceNotSelected", f"{field} does not match namespaceSelector")
    if (guaranteed := sum(share.guaranteed_gpus for share in spec.shares)) > account.size:
        message = f"spec.shares: {guaranteed} GPUs are guaranteed, and the pool has {account.size}"
        yield Cause("GuaranteesExceedPool", message)


def _namespaces(account: Account, seconds: ByState) -> list[NamespaceUsage]:
    """Returns the namespaces by name. Past the limit, those with the least to show are left out."""
    gpus, hours = defaultdict[str, dict[str, float]](dict), defaultdict[str, dict[str, float]](dict)
    for (namespace, state), count in account.gpus.items():
        gpus[namespace][state] = count
    for (namespace, state), total in seconds.items():
        hours[namespace][state] = total / _HOUR
    waiting, shares = account.waiting_gpus, account.pool.shares
    names = sorted(
        {*gpus, *hours, *waiting},
        key=lambda name: (name not in gpus and name not in waiting, -sum(hours[name].values())),
    )
    return [
        NamespaceUsage.model_validate(
            {
                "namespace": name,
                "share": shares[name].name if name in shares else None,
                "gpus": _usage(gpus[name]),
                "gpuHours": _usage(hours[name], digits=4),
                "waitingGPUs": round(waiting.get(name, 0), 3),
            }
        )
        for name in sorted(names[:MAX_NAMESPACES])
    ]


def _usage(amounts: Mapping[str, float], digits: int = 3) -> Usage:
    return Usage(**{state: round(amount, digits) for state, amount in amounts.items()})
