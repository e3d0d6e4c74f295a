"""Reads what `raytide preflight` needs from the API server, and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from raytide.kube.client import Kube
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide_cli.live.fetch import suppress_forbidden

CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions")


@dataclass
class Survey:
    # The namespaces that were read. Empty means all of them.
    namespaces: tuple[str, ...] = ()
    crd: Json | None = None
    ray_service_crd: Json | None = None
    clusters: list[Json] = field(default_factory=list)
    pods: list[Json] = field(default_factory=list)
    services: list[Json] = field(default_factory=list)
    jobs: list[Json] = field(default_factory=list)
    cron_jobs: list[Json] = field(default_factory=list)
    ray_services: list[Json] = field(default_factory=list)
    # The time of the read, by the API server's clock.
    now: float = 0.0
    # What could not be read, and in which namespace; None is all of them.
    forbidden: list[tuple[Kind, str | None]] = field(default_factory=list)

    def could_read(self, kind: Kind, namespace: str | None = None) -> bool:
        return not {(kind, None), (kind, namespace)} & set(self.forbidden)


async def take_survey(kube: Kube, namespaces: Sequence[str]) -> Survey:
    """Lists the RayClusters and related objects. Raises ApiError if the clusters are forbidden."""
    survey = Survey(namespaces=tuple(namespaces))

    async def list_if_allowed(kind: Kind, namespace: str | None, label: str = "") -> list[Json]:
        with suppress_forbidden():
            return await kube.list_all(kind, namespace, label, slim=kind == kinds.SERVICE)
        survey.forbidden.append((kind, namespace))
        return []

    scopes: Sequence[str | None] = namespaces or [None]
    for namespace in scopes:
        survey.clusters += await kube.list_all(kinds.RAY_CLUSTER, namespace)
        survey.pods += await list_if_allowed(kinds.POD, namespace, keys.CLUSTER_LABEL)
        survey.services += await list_if_allowed(kinds.SERVICE, namespace, keys.CLUSTER_LABEL)
        survey.jobs += await list_if_allowed(kinds.RAY_JOB, namespace)
        survey.cron_jobs += await list_if_allowed(kinds.RAY_CRON_JOB, namespace)
        survey.ray_services += await list_if_allowed(kinds.RAY_SERVICE, namespace)
    survey.now = kube.clock.now()
    with suppress_forbidden():
        survey.crd = await kube.get(CRD, "", _crd_name(kinds.RAY_CLUSTER))
        if survey.ray_services:
            survey.ray_service_crd = await kube.get(CRD, "", _crd_name(kinds.RAY_SERVICE))
        return survey
    survey.forbidden.append((CRD, None))
    return survey


def _crd_name(kind: Kind) -> str:
    return f"{kind.plural}.{names.GROUP}"
