"""Reads what belongs to RayJobs and RayCronJobs. A part that is forbidden is only left out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from http import HTTPStatus

from raytide.api.raycronjob.spec import NAME_LABEL
from raytide.api.rayjob.status import Deployment, read_job_status
from raytide.kube.client import ApiError, Kube
from raytide.kube.events import events_about
from raytide.meta import keys, kinds
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner, controller_uid
from raytide_cli.grouping import group_by
from raytide_cli.live.fetch import (
    STORABLE_NAME,
    by_label,
    observe,
    still_lagging,
    suppress_forbidden,
)
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation
from raytide_cli.live.observation import Observation

_LEFT_ALONE = "LeftToKubeRay"


async def observe_jobs(
    kube: Kube,
    namespace: str | None,
    bodies: Sequence[Json],
    clusters: Sequence[Observation] | None = None,
) -> list[JobObservation]:
    """Adds to RayJobs their clusters, Pods and reports. `clusters` spares reading those again."""
    forbidden, statuses = set[str](), [read_job_status(body) for body in bodies]
    is_active = any(status.state in Deployment.ACTIVE for status in statuses)
    label = f"{keys.ORIGIN_KIND_LABEL}={kinds.RAY_JOB.name},!{keys.CLUSTER_LABEL}"

    async def list_labelled(kind: Kind) -> Mapping[tuple[str, str], list[Json]]:
        with suppress_forbidden():
            found = await kube.list_all(kind, namespace, label) if is_active else []
            return by_label(found, keys.ORIGIN_NAME_LABEL)
        forbidden.add(kind.plural)
        return by_label((), keys.ORIGIN_NAME_LABEL)

    if clusters is None:
        named = set(filter(STORABLE_NAME.fullmatch, (s.ray_cluster_name for s in statuses)))
        clusters = await _read_clusters(kube, namespace, named, forbidden)
    by_name = {(seen.metadata["namespace"], seen.metadata["name"]): seen for seen in clusters}
    pods, config_maps = await list_labelled(kinds.POD), await list_labelled(kinds.CONFIG_MAP)
    untouched = [body for body, status in zip(bodies, statuses, strict=True) if not status.state]
    events = await _left_alone(kube, kinds.RAY_JOB, untouched, forbidden)
    observations = []
    for body, status in zip(bodies, statuses, strict=True):
        key = body["metadata"]["namespace"], body["metadata"]["name"]
        cluster, event = by_name.get((key[0], status.ray_cluster_name)), events.get(_owner(body))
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
    forbidden, owners = set[str](), set(map(_owner, bodies))
    if jobs is None and bodies:
        with suppress_forbidden():
            labelled = await kube.list_all(kinds.RAY_JOB, namespace, NAME_LABEL)
            owned = [body for body in labelled if _controller(body) in owners]
            jobs = await observe_jobs(kube, namespace, owned)
        forbidden |= {kinds.RAY_JOB.plural} if jobs is None else set()
    in_order = sorted(jobs or (), key=lambda seen: seen.metadata["creationTimestamp"])
    by_owner = group_by(in_order, lambda seen: _controller(seen.body))
    untouched = [body for body in bodies if not (body.get("status") or {}).get("conditions")]
    events = await _left_alone(kube, kinds.RAY_CRON_JOB, untouched, forbidden)
    shared: Json = {"forbidden": frozenset(forbidden), "now": kube.clock.now()}
    return [
        CronJobObservation(body, by_owner[_owner(body)], events.get(_owner(body)), **shared)
        for body in bodies
    ]


def _owner(body: Json) -> Owner:
    return Owner(body["metadata"]["namespace"], body["metadata"]["uid"])


def _controller(body: Json) -> Owner:
    return Owner(body["metadata"]["namespace"], controller_uid(body["metadata"]))


async def _read_clusters(
    kube: Kube, namespace: str | None, named: set[str], forbidden: set[str]
) -> list[Observation]:
    """Returns at least the named RayClusters, or none if they or their CRD cannot be read."""
    try:
        only = next(iter(named)) if len(named) == 1 else None
        return await observe(kube, namespace, only) if named else []
    except ApiError as error:
        if error.status == HTTPStatus.FORBIDDEN:
            forbidden.add(kinds.RAY_CLUSTER.plural)
        elif error.status != HTTPStatus.NOT_FOUND:
            raise
        return []


async def _left_alone(
    kube: Kube, kind: Kind, bodies: Sequence[Json], forbidden: set[str]
) -> dict[Owner, str]:
    """Returns the message of the Event in which the operator leaves each object to KubeRay."""
    messages = {}
    for namespace in sorted({body["metadata"]["namespace"] for body in bodies}):
        with suppress_forbidden():
            for event in await events_about(kube, namespace, kind.name, reason=_LEFT_ALONE):
                messages[Owner(namespace, event["involvedObject"]["uid"])] = event["message"]
            continue
        forbidden.add("events")
    return messages
