"""Reads what belongs to RayJobs and RayCronJobs. A part that is forbidden is only left out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from raytide.api.raycronjob.spec import NAME_LABEL
from raytide.api.rayjob.status import Deployment, read_job_status
from raytide.kube.client import Kube
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide_cli.grouping import group_by
from raytide_cli.live.fetch import (
    STORABLE_NAME,
    still_lagging,
    suppress_forbidden,
)
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation
from raytide_cli.live.observation import Observation
from raytide_cli.live.owners.fetch import (
    as_owner,
    controller_of,
    left_alone,
    list_children,
    read_clusters,
)


async def observe_jobs(
    kube: Kube,
    namespace: str | None,
    bodies: Sequence[Json],
    clusters: Sequence[Observation] | None = None,
) -> list[JobObservation]:
    """Adds to RayJobs their clusters, Pods and reports. `clusters` spares reading those again."""
    forbidden, statuses = set[str](), [read_job_status(body) for body in bodies]
    is_active = any(status.state in Deployment.ACTIVE for status in statuses)

    async def list_labelled(kind: Kind) -> Mapping[tuple[str, str], list[Json]]:
        if not is_active:
            return defaultdict(list)
        return await list_children(kube, kinds.RAY_JOB, kind, namespace, forbidden)

    if clusters is None:
        named = set(filter(STORABLE_NAME.fullmatch, (s.ray_cluster_name for s in statuses)))
        only = next(iter(named)) if len(named) == 1 else None
        clusters = await read_clusters(kube, namespace, only, forbidden) if named else []
    by_name = {(seen.metadata["namespace"], seen.metadata["name"]): seen for seen in clusters}
    pods, config_maps = await list_labelled(kinds.POD), await list_labelled(kinds.CONFIG_MAP)
    untouched = [body for body, status in zip(bodies, statuses, strict=True) if not status.state]
    events = await left_alone(kube, kinds.RAY_JOB, untouched, forbidden)
    observations = []
    for body, status in zip(bodies, statuses, strict=True):
        key = body["metadata"]["namespace"], body["metadata"]["name"]
        cluster, event = by_name.get((key[0], status.ray_cluster_name)), events.get(as_owner(body))
        parts = (cluster, pods[key], config_maps[key], event, frozenset(forbidden))
        observations.append(JobObservation(body, *parts, now=kube.clock.now()))
    name = bodies[0]["metadata"]["name"] if len(bodies) == 1 else None
    behind = await still_lagging(kube, kinds.RAY_JOB, namespace, name, observations)
    return [replace(seen, operator_behind=seen.metadata["uid"] in behind) for seen in observations]


async def observe_cron_jobs(
    kube: Kube,
    namespace: str | None,
    bodies: Sequence[Json],
    jobs: Sequence[JobObservation] | None = None,
) -> list[CronJobObservation]:
    """Adds to RayCronJobs the RayJobs that they own. `jobs` spares reading those again."""
    forbidden, owners = set[str](), set(map(as_owner, bodies))
    if jobs is None and bodies:
        with suppress_forbidden():
            labelled = await kube.list_all(kinds.RAY_JOB, namespace, NAME_LABEL)
            owned = [body for body in labelled if controller_of(body) in owners]
            jobs = await observe_jobs(kube, namespace, owned)
        forbidden |= {kinds.RAY_JOB.plural} if jobs is None else set()
    in_order = sorted(jobs or (), key=lambda seen: seen.metadata["creationTimestamp"])
    by_owner = group_by(in_order, lambda seen: controller_of(seen.body))
    untouched = [body for body in bodies if not (body.get("status") or {}).get("conditions")]
    events = await left_alone(kube, kinds.RAY_CRON_JOB, untouched, forbidden)
    shared: Json = {"forbidden": frozenset(forbidden), "now": kube.clock.now()}
    return [
        CronJobObservation(body, by_owner[as_owner(body)], events.get(as_owner(body)), **shared)
        for body in bodies
    ]
