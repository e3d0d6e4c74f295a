"""Reading a cluster's Workloads, and editing its spec for Kueue."""

from collections.abc import Mapping

from raytide.api.raycluster.spec import RayCluster
from raytide.kube.client import ApiError, Kube
from raytide.meta import keys, kinds
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.meta.limits import shortened
from raytide.meta.owners import Owner
from raytide_operator.controllers.raycluster.plan.snapshot import KueueWorkload
from raytide_operator.controllers.raycluster.status.kueue import missed_eviction, pending_cause

# Kueue keeps the Workload of every earlier scale-up, unless it is set to remove them.
_MOST_BYTES = 8 * 2**20


async def read_workload(kube: Kube, queued: Owner, kind: Kind) -> KueueWorkload:
    """Reads what Kueue's Workloads say of a cluster or a job. A failed read becomes the cause."""
    query = {"labelSelector": f"{keys.KUEUE_JOB_LABEL}={queued.uid}"}
    try:
        pages = kube.pages(kinds.WORKLOAD, queued.namespace, query, most_bytes=_MOST_BYTES)
        found = [item async for page in pages for item in page["items"] or ()]
    except ApiError as error:
        cause = Cause("WorkloadUnreadable", shortened(f"its Workload cannot be read: {error}", 400))
        return KueueWorkload(kube.clock.now(), cause)
    return KueueWorkload(kube.clock.now(), pending_cause(found, kind), missed_eviction(found))


async def edit_spec(kube: Kube, cluster: RayCluster, fields: Mapping[str, object]) -> None:
    """Sets fields by their paths, unless the spec has changed.

    A lasting refusal is passed over, so that the status is still written and frees the quota.
    """
    patch: list[Json] = [
        {"op": "test", "path": "/metadata/generation", "value": cluster.metadata.generation},
        *({"op": "add", "path": f"/spec/{path}", "value": value} for path, value in fields.items()),
    ]
    try:
        await kube.patch(kinds.RAY_CLUSTER, cluster.namespace, cluster.name, patch)
    except ApiError as error:
        if error.transient:
            raise
