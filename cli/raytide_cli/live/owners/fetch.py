"""Reads what jobs and services own. Each function notes in `forbidden` what it may not read."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from raytide.kube.client import ApiError, Kube
from raytide.kube.events import events_about
from raytide.meta import keys, kinds
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner, controller_uid
from raytide_cli.live.fetch import by_label, observe, suppress_forbidden
from raytide_cli.live.observation import Observation

_LEFT_ALONE = "LeftToKubeRay"


async def list_children(
    kube: Kube, owner: Kind, kind: Kind, namespace: str | None, forbidden: set[str]
) -> Mapping[tuple[str, str], list[Json]]:
    """Returns the objects that owners of a kind have beside their clusters, by owner's name."""
    label = f"{keys.ORIGIN_KIND_LABEL}={owner.name},!{keys.CLUSTER_LABEL}"
    with suppress_forbidden():
        return by_label(await kube.list_all(kind, namespace, label), keys.ORIGIN_NAME_LABEL)
    forbidden.add(kind.plural)
    return by_label((), keys.ORIGIN_NAME_LABEL)


def as_owner(body: Json) -> Owner:
    return Owner(body["metadata"]["namespace"], body["metadata"]["uid"])


def controller_of(body: Json) -> Owner:
    return Owner(body["metadata"]["namespace"], controller_uid(body["metadata"]))


async def read_clusters(
    kube: Kube, namespace: str | None, name: str | None, forbidden: set[str]
) -> list[Observation]:
    """Returns the named RayCluster or all, but none if they or their CRD cannot be read."""
    try:
        return await observe(kube, namespace, name)
    except ApiError as error:
        if error.status == HTTPStatus.FORBIDDEN:
            forbidden.add(kinds.RAY_CLUSTER.plural)
        elif error.status != HTTPStatus.NOT_FOUND:
            raise
        return []


async def left_alone(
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
