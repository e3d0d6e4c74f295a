"""What the planner needs only now and then, fetched beside the loop so that it never slows it."""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence

from raytide.kube.client import ApiError, Kube
from raytide.kube.events import pods_getting_nodes
from raytide_autoscaler.gcs.client import Gcs, GcsError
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
            plan = self.plan
            # With one group there is nothing to fall back to, and with no gang no deadline.
            if plan is None or (len(plan.groups) < 2 and not plan.orders.gangs):
                continue
            if all(p.scheduled for g in plan.groups for w in g.workers for p in w.pods):
                continue
            try:
                self.getting_nodes = await pods_getting_nodes(self._kube, self._namespace)
            except ApiError as error:
                log.debug("cannot read Events: %s", error)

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
