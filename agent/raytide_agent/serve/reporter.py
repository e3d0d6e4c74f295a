"""Keeps the report on Serve in its ConfigMap."""

import asyncio
import logging
import time
from contextlib import suppress

from raytide.kube.client import ApiError, Kube
from raytide.kube.retry import Backoff
from raytide.meta import kinds, names
from raytide.protocol.agent import HEARTBEAT_SECONDS, REPORT_KEY, AgentReport
from raytide.protocol.serve import ServeReport
from raytide_agent.settings import AgentSettings

log = logging.getLogger(__name__)


class ServeReporter:
    """Writes the report when it changes, and as a heartbeat.

    All of it comes from Serve anew, so nothing that is stored has to be read or merged.
    """

    def __init__(self, kube: Kube, settings: AgentSettings) -> None:
        self._kube, self._namespace = kube, settings.namespace
        self._name = names.agent_report(settings.name)
        self._report, self._changed = AgentReport(), asyncio.Event()

    def update(self, serve: ServeReport | None, problem: str | None) -> None:
        if (report := AgentReport(serve=serve, problem=problem)) != self._report:
            self._report = report
            self._changed.set()

    async def run(self) -> None:
        backoff, pause = Backoff(first=0.2, longest=5), float(HEARTBEAT_SECONDS)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._changed.wait()
            self._changed.clear()
            text = self._report.but(time=time.time()).model_dump_json(exclude_defaults=True)
            try:
                await self._kube.patch(
                    kinds.CONFIG_MAP, self._namespace, self._name, {"data": {REPORT_KEY: text}}
                )
            except ApiError as error:
                if not backoff.failures:
                    log.warning("cannot write the report: %s", error)
                pause = backoff.failed()
            else:
                backoff.reset()
                pause = HEARTBEAT_SECONDS
