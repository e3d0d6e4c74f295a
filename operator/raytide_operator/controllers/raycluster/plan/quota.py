"""Telling beforehand that a ResourceQuota has no room for a whole multi-host replica.

The API server admits Pods one by one, so it would let a replica take all that is left of the quota
before it refused the next host. Those Pods could never run Ray, and would be deleted again.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal

from raytide.gpu.requests import name_in_quota
from raytide.meta import quantity
from raytide.meta.base import Json


def replicas_that_fit(
    quotas: Iterable[Json], pod_requests: Mapping[str, Decimal], hosts: int
) -> tuple[int, str] | None:
    """Returns how many replicas the tightest quota has room for, and its refusal of one more.

    Only Pods and devices are counted, since a webhook may change a Pod's CPU and memory.
    """
    needs = {
        name_in_quota(name): hosts * n for name, n in pod_requests.items() if "/" in name and n
    }
    needs |= dict.fromkeys(("pods", "count/pods"), Decimal(hosts))
    # Whether a quota with scopes applies to a Pod is for the API server to say.
    unscoped = (q for q in quotas if not {"scopes", "scopeSelector"} & q.get("spec", {}).keys())
    return min((room for quota in unscoped for room in _replicas_left(quota, needs)), default=None)


def _replicas_left(quota: Json, needs: Mapping[str, Decimal]) -> Iterator[tuple[int, str]]:
    """Yields, for each resource that a quota limits, the replicas that fit and a refusal."""
    hard, used = (quota.get("status", {}).get(part, {}) for part in ("hard", "used"))
    for name in needs.keys() & hard.keys() & used.keys():
        with suppress(ValueError):
            left = quantity.parse(hard[name]) - quantity.parse(used[name])
            refusal = (
                f"exceeded quota: {quota['metadata']['name']}, "
                f"requested by one replica: {name}={quantity.as_decimal(needs[name])}, "
                f"used: {name}={used[name]}, limited: {name}={hard[name]}"
            )
            yield max(0, int(left / needs[name])), refusal
