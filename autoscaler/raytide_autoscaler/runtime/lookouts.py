"""What the planner needs only now and then, fetched beside the loop so that it never slows it."""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence

from raytide.api.base import Json
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube
from raytide_autoscaler.gcs.client import Gcs, GcsError
from raytide_autoscaler.plan import node_events
from raytide_autoscaler.plan.decide import Plan
from raytide_autoscaler.plan.fleet import Phase

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 2.0
# A large table of actors is read less often.
_REST_PER_WORK = 100


class Lookouts:
    def __init__(self, kube: Kube, gcs: Gcs, namespace: str) -> None:
        self.plan: Plan | None = None
        self.getting_nodes: frozenset[str] = frozenset()
        self.actors: Mapping[bytes, Sequence[str]] = {}
        self._kube, self._gcs, self._namespace = kube, gcs, namespace

    async def watch_for_nodes(self) -> None:
        while True:
            await asyncio.sleep(_PERIOD_SECONDS)
            groups = self.plan.groups if self.plan else ()
            waiting = any(not p.scheduled for g in groups for w in g.workers for p in w.pods)
            # With one group there is nothing to fall back to.
            if not waiting or len(groups) < 2:
                continue
            try:
                pages = await asyncio.gather(*map(self._events, node_events.REASONS))
            except ApiError as error:
                log.debug("cannot read Events: %s", error)
                continue
            events = (event for page in pages for event in page)
            self.getting_nodes = node_events.pods_getting_nodes(events, time.time())

    async def watch_actors(self) -> None:
        while True:
            began = time.process_time()
            groups = self.plan.groups if self.plan else ()
            try:
                busy = any(group.in_phase(Phase.BUSY) for group in groups)
                self.actors = await self._gcs.actors() if busy else {}
            except GcsError as error:
                log.debug("cannot read actors: %s", error)
            await asyncio.sleep(
                max(_PERIOD_SECONDS, _REST_PER_WORK * (time.process_time() - began))
            )

    async def _events(self, reason: str) -> list[Json]:
        query = {"fieldSelector": f"involvedObject.kind=Pod,reason={reason}"}
        page = await self._kube.list_page(kinds.CORE_EVENT, self._namespace, query)
        return list(page["items"] or ())
