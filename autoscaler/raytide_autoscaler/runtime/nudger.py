"""Making a node seem full for an instant, so that Ray passes on the work that is stuck there."""

import logging
import time

from raytide_autoscaler.gcs.client import Gcs, GcsError
from raytide_autoscaler.plan.decide import Plan
from raytide_autoscaler.plan.fragments import Nudge

log = logging.getLogger(__name__)

# Also longer than the GCS takes to show the size that was given back.
_FIRST_PAUSE, _LONGEST_PAUSE = 2.0, 60.0
_AT_ONCE = 20


class Nudger:
    def __init__(self, gcs: Gcs) -> None:
        self._gcs = gcs
        self._due, self._pause = 0.0, _FIRST_PAUSE
        self._owed: list[Nudge] = []

    async def follow(self, plan: Plan) -> None:
        if time.monotonic() < self._due:
            return
        alive = {node.id for node in plan.snapshot.ray.nodes if node.total}
        self._owed = [nudge for nudge in self._owed if nudge.node.id in alive]
        nudges = [] if self._owed else plan.nudges[:_AT_ONCE]
        if not (nudges or self._owed):
            self._pause = _FIRST_PAUSE
            return
        try:
            await self._give_back()
            for nudge in nudges:
                await self._nudge(nudge)
        except GcsError as error:
            log.warning("cannot resize a node: %s", error)
        pause = _FIRST_PAUSE if self._owed else self._pause
        self._due, self._pause = time.monotonic() + pause, min(2 * self._pause, _LONGEST_PAUSE)

    async def _nudge(self, nudge: Nudge) -> None:
        self._owed.append(nudge)
        if await self._gcs.resize(nudge.node, nudge.resource, 0):
            log.info("asked %s to pass on stuck work", nudge.node.pod, extra={"action": "nudge"})
        await self._give_back()

    async def _give_back(self) -> None:
        while self._owed:
            node, resource = self._owed[-1]
            await self._gcs.resize(node, resource, node.total[resource])
            self._owed.pop()
