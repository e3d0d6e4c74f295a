"""Carries out the orders for one attempt of a job."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress

from raytide.kube.client import ApiError
from raytide.kube.retry import Backoff
from raytide.meta.base import Json
from raytide.protocol.agent import JobFailure, JobOrder, JobReport
from raytide_agent.dashboard import Dashboard
from raytide_agent.job import decide
from raytide_agent.job.decide import Look
from raytide_agent.job.log_copier import LogCopier
from raytide_agent.job.pace import poll_pause
from raytide_agent.job_report import has_ended
from raytide_agent.replies import FINAL_STATUSES, RUNNING, DashboardError, JobRecord
from raytide_agent.reporter import Reporter

log = logging.getLogger(__name__)

# No head restarts this fast, so a POST reaches the session that was checked.
_SESSION_FRESH_SECONDS = 2
_STOP_AGAIN_SECONDS = 5
_NODE_CHECK_SECONDS = 5
# Ray gets the time between two checks to fail the job itself, with a better message.
_DEAD_CHECKS = 2


class JobRunner:
    def __init__(
        self,
        dashboard: Dashboard,
        reporter: Reporter,
        order: JobOrder,
        write_log: Callable[[bytes], None],
    ) -> None:
        self.order, self.reporter = order, reporter
        self._dashboard = dashboard
        self._copier = LogCopier(dashboard, order.submission_id, write_log)
        self._loaded = False
        self._last: Look | None = None
        self._new_order, self._wants_log = asyncio.Event(), asyncio.Event()
        self._ordered_at = self._node_checked_at = time.monotonic()
        self._stopped_at = self._session_read_at = -math.inf
        self._dead_checks = 0
        # Since when POSTs have been answered with one status, and what that amounts to.
        self._rejected: tuple[int, float] | None = None
        self._refusal: JobFailure | None = None

    def give(self, order: JobOrder) -> None:
        """Takes a new order for the same attempt."""
        if order != self.order:
            self.order, self._ordered_at = order, time.monotonic()
            self._new_order.set()

    @property
    def is_unfinished(self) -> bool:
        """Whether Ray may be running the job, or its log is still to be printed."""
        order, report = self.order, self.reporter.job
        if self._loaded and order.request and not (report.submitting or report.status):
            return False
        log_is_due = order.print_log and not report.log_printed
        return log_is_due or decide.should_look(order, report, self._last)

    async def run(self) -> None:
        """Runs until it is cancelled, and may then be run again."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.reporter.run())
            tasks.create_task(self._print_log())
            backoff = Backoff(first=0.2, longest=0.5)
            while True:
                self._new_order.clear()
                try:
                    pause = await self._step()
                    backoff.reset()
                    self.reporter.call_succeeded()
                except DashboardError as error:
                    self.reporter.call_failed(error)
                    pause = backoff.failed()
                except ApiError as error:
                    if not backoff.failures:
                        log.warning("cannot read or write the report: %s", error)
                    pause = backoff.failed()
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._new_order.wait()

    async def stop_once(self) -> None:
        """Stops the job with no order to do so, and whether or not the report can be reached."""
        await self._look_and_stop(self.order.model_copy(update={"stop": True}))

    async def _step(self) -> float | None:
        """Looks at Ray and acts. Returns the seconds until the next step, if there is to be one."""
        if not self._loaded:
            await self.reporter.load()
            self._loaded = True
        order = self.order
        if not decide.should_look(order, self.reporter.job, self._last):
            await self._tell_copier()
            return None
        began = time.monotonic()
        look = await self._look_and_stop(order)
        request = order.request if decide.may_submit(order, self.reporter.job, look) else None
        if request is not None and await self._submit(request, look, began):
            return 0
        await self._tell_copier()
        return poll_pause(time.monotonic() - self._ordered_at)

    async def _look_and_stop(self, order: JobOrder) -> Look:
        # What another agent reports during the look must not be judged by the look.
        before = self.reporter.job
        driver_is_dead = await self._check_driver()
        record = await self._dashboard.job(order.submission_id)
        session = await self._read_session(order, before, record)
        look = self._last = Look(record, session, driver_is_dead)
        if (after := decide.observe(order, before, look)) != before:
            self.reporter.update(after)
            if (after.status, after.failure) != (before.status, before.failure):
                news = after.failure.message if after.failure else after.status
                log.info("job %s: %s", order.submission_id, news)
        is_due = time.monotonic() - self._stopped_at >= _STOP_AGAIN_SECONDS
        if is_due and decide.should_stop(order, after, look):
            await self._dashboard.stop(order.submission_id)
            self._stopped_at = time.monotonic()
            self._report(stop_sent=True)
        return look

    async def _read_session(
        self, order: JobOrder, report: JobReport, record: JobRecord | None
    ) -> str:
        """Returns Ray's session. Asking doubles a poll's cost, so it is often left out."""
        is_waiting = record is None and order.request is None and not report.status
        is_fresh = time.monotonic() - self._session_read_at < _SESSION_FRESH_SECONDS
        if report.session and (decide.is_known_run(report, record) or (is_waiting and is_fresh)):
            return report.session
        self._session_read_at = time.monotonic()
        return await self._dashboard.session()

    async def _check_driver(self) -> bool:
        """Returns whether the driver's node is dead, and asks Ray now and then."""
        record = self._last and self._last.record
        is_due = time.monotonic() - self._node_checked_at >= _NODE_CHECK_SECONDS
        if is_due and record and record.status == RUNNING and record.driver_node_id:
            # A state API that is busy or slow must neither fail the job nor hold up its result.
            with suppress(DashboardError, TimeoutError):
                async with asyncio.timeout(2):
                    node = await self._dashboard.node(record.driver_node_id)
                self._dead_checks = self._dead_checks + 1 if node and not node.alive else 0
            self._node_checked_at = time.monotonic()
        return self._dead_checks >= _DEAD_CHECKS

    async def _submit(self, request: Json, look: Look, looked_at: float) -> bool:
        """Submits the job if that is still right once the report is stored. Returns if it did."""
        if failure := self._refusal or await self._check_room(request):
            log.info("job %s: %s", self.order.submission_id, failure.message)
            self._report(failure=failure)
            return False
        if not decide.may_submit(self.order, self.reporter.job, look):
            return False
        self._report(submitting=True)
        await self.reporter.write()
        if time.monotonic() - looked_at > _SESSION_FRESH_SECONDS:
            # The API server may always be this slow, so the look is repeated without the write.
            record = await self._dashboard.job(self.order.submission_id)
            look = Look(record, await self._dashboard.session())
        if not decide.may_submit(self.order, self.reporter.job, look):
            return False
        try:
            await self._dashboard.submit(request)
        except DashboardError as error:
            if self._rejected is None or self._rejected[0] != error.status:
                self._rejected = error.status, time.monotonic()
            # It counts only if the next look finds no record.
            self._refusal = decide.refusal(error, time.monotonic() - self._rejected[1])
            raise
        return True

    async def _check_room(self, request: Json) -> JobFailure | None:
        reserved = decide.reserved_resources(request)
        if self.order.can_add_node or self.reporter.job.submitting or not reserved:
            return None
        return decide.lack_of_room(reserved, await self._dashboard.alive_nodes())

    async def _tell_copier(self) -> None:
        report = self.reporter.job
        if not self.order.print_log or report.log_printed:
            return
        is_final = report.status in FINAL_STATUSES
        record: JobRecord | None = self._last.record if self._last else None
        if is_final and not (record and record.ended):
            # An earlier agent saw the end, and the report does not name the driver's node.
            record = await self._dashboard.job(self.order.submission_id)
        if record and report.status and record.start_time == report.start_time:
            self._copier.found_on(record.driver_node_id)
        if has_ended(report):
            self._copier.end(lost=not is_final)
        self._wants_log.set()

    async def _print_log(self) -> None:
        await self._wants_log.wait()
        if error := await self._copier.run():
            log.warning("the end of the driver's log may be missing: %s", error)
        self._report(log_printed=True)

    def _report(self, **changes: object) -> None:
        self.reporter.update(self.reporter.job.model_copy(update=changes))
