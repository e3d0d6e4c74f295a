"""Finding out what a rollout needs to know before it may delete a Pod."""

import asyncio

from pydantic import ValidationError

from raytide.api import names
from raytide.api.report import REPORT_KEY, Report
from raytide.kube import kinds
from raytide.kube.client import Kube
from raytide_operator.plan.pods import groups_to_try
from raytide_operator.plan.snapshot import Clearance, Snapshot
from raytide_operator.runtime.pod_writer import PodWriter


async def obtain_clearance(kube: Kube, pods: PodWriter, snapshot: Snapshot) -> Clearance:
    groups = groups_to_try(snapshot)
    if not groups:
        return Clearance()
    refusals = await asyncio.gather(*(pods.try_out(snapshot.blueprint, name) for name in groups))
    idle = await _idle_workers(kube, snapshot) if snapshot.has_our_sidecar else frozenset()
    return Clearance(dry_runs=dict(zip(groups, refusals, strict=True)), idle=idle)


async def _idle_workers(kube: Kube, snapshot: Snapshot) -> frozenset[str]:
    """This only orders the Pods, so a report that is missing or a second old does no harm."""
    cluster = snapshot.cluster
    body = await kube.get(
        kinds.CONFIG_MAP, cluster.namespace, names.report_config_map(cluster.name)
    )
    try:
        report = Report.model_validate_json((body or {}).get("data", {}).get(REPORT_KEY, "{}"))
    except ValidationError:
        return frozenset()
    return frozenset(worker.pod for worker in report.workers if worker.reason != "Busy")
