"""Reads what belongs to RayServices. A part that is forbidden is only left out."""

from collections.abc import Sequence
from dataclasses import replace

from raytide.api.rayservice.status import has_our_status
from raytide.kube.client import Kube
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide_cli.grouping import group_by
from raytide_cli.isolation import isolated
from raytide_cli.live.fetch import still_lagging
from raytide_cli.live.observation import Observation
from raytide_cli.live.owners import fetch
from raytide_cli.live.services.observation import ServiceObservation


async def observe_services(
    kube: Kube,
    namespace: str | None,
    bodies: Sequence[Json],
    clusters: Sequence[Observation] | None = None,
) -> list[ServiceObservation]:
    """Adds to RayServices their clusters and reports. `clusters` spares reading those again."""
    if not bodies:
        return []
    kind, forbidden = kinds.RAY_SERVICE, set[str]()
    if clusters is None:
        # The status does not name a cluster that the service has left, which still holds GPUs.
        clusters = await fetch.read_clusters(kube, namespace, None, forbidden)
    by_owner = group_by(clusters, lambda seen: fetch.controller_of(seen.body))
    config_maps = await fetch.list_children(kube, kind, kinds.CONFIG_MAP, namespace, forbidden)
    untouched = [body for body in bodies if not isolated(has_our_status, body, lambda _: False)]
    events = await fetch.left_alone(kube, kind, untouched, forbidden)
    observations = []
    for body in bodies:
        owner, key = fetch.as_owner(body), (body["metadata"]["namespace"], body["metadata"]["name"])
        parts = (by_owner[owner], config_maps[key], events.get(owner), frozenset(forbidden))
        observations.append(ServiceObservation(body, *parts, now=kube.clock.now()))
    name = bodies[0]["metadata"]["name"] if len(bodies) == 1 else None
    behind = await still_lagging(kube, kind, namespace, name, observations)
    return [replace(seen, operator_behind=seen.metadata["uid"] in behind) for seen in observations]
