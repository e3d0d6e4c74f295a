"""Deciding which ownerless objects a RayService adopts.

A restore from a backup leaves such objects, and so does `kubectl delete --cascade=orphan`.
"""

from collections.abc import Collection, Iterable

from raytide.api.rayservice.spec import RayService
from raytide.build.rayservice.agent import agent_objects
from raytide.build.rayservice.traffic import serve_service_name
from raytide.meta import kinds, names
from raytide.meta.kinds import Kind
from raytide_operator.controllers.rayservice.plan.records import AgentPod
from raytide_operator.runtime.owned.record import OwnedObject


def orphans_to_adopt(
    service: RayService,
    clusters: Collection[str],
    objects: Iterable[OwnedObject],
    agent_pods: Iterable[AgentPod],
) -> list[tuple[Kind, str]]:
    """Returns those that have one of the service's own names, unlike a user's copy.

    `clusters` are all that it has made, with an owner or without. The others have none.
    """
    needed = {
        (kinds.SERVICE, serve_service_name(service) if service.spec else ""),
        (kinds.SERVICE, names.default_head_service(service.name)),
        *(
            (kind, body["metadata"]["name"])
            for cluster in clusters
            for kind, body in agent_objects(service, cluster)
        ),
    }
    only_one = (kinds.GATEWAY, kinds.HTTP_ROUTE, kinds.DISRUPTION_BUDGET)
    found = [
        (each.kind, each.name)
        for each in objects
        if not each.terminating and ((each.kind, each.name) in needed or each.kind in only_one)
    ]
    return found + [(kinds.POD, each.pod.name) for each in agent_pods if each.cluster in clusters]
