"""Keeps the agent's report in its ConfigMap."""

import asyncio
import logging
import time
from contextlib import suppress
from http import HTTPStatus

from raytide.kube.client import ApiError, Kube
from raytide.kube.retry import Backoff
from raytide.meta import kinds, names
from raytide.meta.base import Json
from raytide.protocol.agent import (
    HEARTBEAT_SECONDS,
    REPORT_KEY,
    AgentReport,
    JobReport,
    read_agent_report,
    read_orders,
)
from raytide_agent.job_report import has_ended, merge
from raytide_agent.replies import DashboardError
from raytide_agent.settings import AgentSettings

log = logging.getLogger(__name__)

# Calls to Ray fail for this long before the report says so.
_PROBLEM_SECONDS = 5
_PROBLEM_HEARTBEAT_SECONDS = 30
_CONFLICTS = 5


class Reporter:
    """Holds the report on one attempt, and writes it when it changes and as a heartbeat.

    Two agents can run at once. So each write depends on the version that was read, and what the
    other has stored is merged in.
    """

    def __init__(self, kube: Kube, settings: AgentSettings, attempt: str) -> None:
        self.job = JobReport(attempt=attempt)
        self._kube, self._settings = kube, settings
        self._name = names.agent_report(settings.name)
        # The ConfigMap's version and report when it was last read or written.
        self._version: str | None = None
        self._stored: AgentReport | None = None
        self._problem: DashboardError | None = None
        self._failing_since: float | None = None
        self._changed, self._writing = asyncio.Event(), asyncio.Lock()

    def update(self, job: JobReport) -> None:
        if (merged := merge(job, self.job)) != self.job:
            self.job = merged
            self._changed.set()

    def call_failed(self, error: DashboardError) -> None:
        if self._failing_since is None:
            self._failing_since = time.monotonic()
        if time.monotonic() - self._failing_since >= _PROBLEM_SECONDS:
            if self._problem is None or self._problem.status != error.status:
                log.warning("calls to Ray fail: %s", error)
                self._changed.set()
            self._problem = error

    def call_succeeded(self) -> None:
        if self._problem:
            self._changed.set()
        self._problem = self._failing_since = None

    async def load(self) -> None:
        """Merges in the stored report, if it is on this attempt."""
        async with self._writing:
            await self._read()

    async def write(self, *, only_changes: bool = False) -> None:
        """Stores the report, or raises ApiError."""
        async with self._writing:
            for conflicts_left in reversed(range(_CONFLICTS)):
                try:
                    if self._version is None:
                        await self._read()
                    if not (only_changes and self._is_stored()):
                        await self._patch()
                    return
                except ApiError as error:
                    self._version = None
                    if error.status != HTTPStatus.CONFLICT or not conflicts_left:
                        raise

    async def run(self) -> None:
        backoff, pause = Backoff(first=0.2, longest=5), float(HEARTBEAT_SECONDS)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._changed.wait()
            changed = self._changed.is_set()
            self._changed.clear()
            ended = has_ended(self.job) and not self._problem
            try:
                if ended and not changed:
                    # No heartbeat is due, but the ConfigMap may have been emptied.
                    await self.load()
                await self.write(only_changes=changed or ended)
            except ApiError as error:
                if not backoff.failures:
                    log.warning("cannot write the report: %s", error)
                pause = backoff.failed()
            else:
                backoff.reset()
                pause = _PROBLEM_HEARTBEAT_SECONDS if self._problem else HEARTBEAT_SECONDS

    def _is_stored(self) -> bool:
        stored, problem = self._stored, str(self._problem) if self._problem else None
        return stored is not None and (stored.job, stored.problem) == (self.job, problem)

    async def _read(self) -> None:
        config_map = await self._get(self._name)
        stored = read_agent_report(config_map)
        if stored and stored.job and stored.job.attempt == self.job.attempt:
            # What is stored wins a tie, but for the message: only a new look would restore that.
            merged = merge(stored.job, self.job)
            same_status = merged.status == self.job.status and not has_ended(merged)
            message = self.job.message if same_status else merged.message
            self.job = merged.model_copy(update={"message": message})
        elif stored and stored.job:
            # An agent whose watch lags must not erase the report on a later attempt.
            orders = read_orders(await self._get(names.agent_orders(self._settings.name)))
            if not (orders and orders.job and orders.job.attempt == self.job.attempt):
                raise ApiError(HTTPStatus.GONE, "the orders are for another attempt by now")
        self._version, self._stored = config_map["metadata"]["resourceVersion"], stored

    async def _patch(self) -> None:
        failing_for = time.monotonic() - (self._failing_since or 0)
        report = AgentReport(
            time=time.time(),
            problem=str(self._problem) if self._problem else None,
            problem_seconds=round(failing_for, 1) if self._problem else 0,
            job=self.job,
        )
        patch = {
            "metadata": {"resourceVersion": self._version},
            "data": {REPORT_KEY: report.model_dump_json(exclude_none=True)},
        }
        written = await self._kube.patch(
            kinds.CONFIG_MAP, self._settings.namespace, self._name, patch
        )
        self._version, self._stored = written["metadata"]["resourceVersion"], report

    async def _get(self, name: str) -> Json:
        if config_map := await self._kube.get(kinds.CONFIG_MAP, self._settings.namespace, name):
            return config_map
        raise ApiError(HTTPStatus.NOT_FOUND, f"ConfigMap {name} does not exist")
