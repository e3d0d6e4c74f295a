"""Writing a cluster's status, and the Events that its changes deserve."""

from collections.abc import Sequence
from http import HTTPStatus

from raytide.api.base import Json
from raytide.api.status import RayClusterStatus
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube
from raytide_operator.plan.verdict import Verdict
from raytide_operator.runtime.cluster_store import ClusterStore, Tracked
from raytide_operator.runtime.events import Events


class StatusWriter:
    def __init__(self, kube: Kube, clusters: ClusterStore, events: Events) -> None:
        self._kube, self._clusters, self._events = kube, clusters, events

    async def write(
        self,
        tracked: Tracked,
        before: RayClusterStatus,
        status: RayClusterStatus,
        verdicts: Sequence[Verdict],
    ) -> None:
        if status is before:
            return
        # The CRD fills in its own revision.
        written = status.model_copy(update={"crd_revision": None}).to_json()
        patch: list[Json] = [
            {"op": "test", "path": "/metadata/uid", "value": tracked.uid},
            {"op": "add", "path": "/status", "value": written},
        ]
        try:
            stored = await self._kube.patch(kinds.RAY_CLUSTER, *tracked.key, patch, part="status")
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            self._clusters.remove(tracked.uid)
            return
        self._clusters.update(stored)
        for verdict in verdicts:
            old, new = before.condition(verdict.type), status.condition(verdict.type)
            is_news = not (old and new) or (old.reason, old.message) != (new.reason, new.message)
            if verdict.alarming and is_news:
                self._events.warning(tracked, verdict.cause.reason, verdict.cause.message)
