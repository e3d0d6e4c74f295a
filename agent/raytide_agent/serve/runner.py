"""Carries out an order for Serve: it sends the config, and looks at Serve and at its proxies."""

import asyncio
import logging
import time
from contextlib import suppress
from http import HTTPStatus

from raytide.protocol.serve import ServeOrder, ServeReport
from raytide_agent.dashboard import Dashboard
from raytide_agent.replies import DashboardError, read_name
from raytide_agent.serve import decide
from raytide_agent.serve.decide import ProxyCheck
from raytide_agent.serve.details import (
    Details,
    StartsByDeployment,
    Work,
    follow_starts,
    occupied_nodes,
    read_applications,
)
from raytide_agent.serve.proxies import CheckProxy
from raytide_agent.serve.reporter import ServeReporter

log = logging.getLogger(__name__)

# Calls to Ray fail for this long before the report says so. A new head is ready before its
# dashboard listens, so the first call gets longer.
_PROBLEM_SECONDS, _START_SECONDS = 5, 25
_CHECKS_AT_ONCE = 32
_NO_SERVE = "the head's image lacks Serve: install ray[serve] in it"


class ServeRunner:
    """The proxies have a loop of their own, since a call to the dashboard can take a minute."""

    def __init__(
        self, dashboard: Dashboard, check: CheckProxy, reporter: ServeReporter, order: ServeOrder
    ) -> None:
        self._dashboard, self._check, self._reporter = dashboard, check, reporter
        self._order, self._wakers = order, (asyncio.Event(), asyncio.Event())
        # The id of the order that Serve has or has refused, and Serve's last state.
        self._sent = self._refusal = ""
        self._serve: ServeReport | None = None
        self._report: ServeReport | None = None
        self._work, self._listed_for = Work(), set[str]()
        self._starts: StartsByDeployment = {}
        self._problem: DashboardError | None = None
        self._failing_since: float | None = None
        # By Pod.
        self._checks: dict[str, ProxyCheck] = {}
        self._drained: dict[str, bool | None] = {}
        self._leaving_since: dict[str, float] = {}

    def give(self, order: ServeOrder) -> None:
        self._order = order
        for waker in self._wakers:
            waker.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._reporter.run())
            tasks.create_task(self._follow_proxies())
            while True:
                try:
                    await self._follow_serve(self._order)
                    self._problem = self._failing_since = None
                except DashboardError as error:
                    self._call_failed(error)
                await self._report_and_pause(self._wakers[0])

    async def _follow_serve(self, order: ServeOrder) -> None:
        details = Details.of(await self._dashboard.serve_details())
        if await self._send_if_needed(order, details):
            details, self._starts = Details.of(await self._dashboard.serve_details()), {}
        self._starts = follow_starts(details, self._starts)
        await self._list_work(order, details)
        configs = [order.config, order.last_good]
        self._serve = ServeReport(
            order=self._sent,
            refusal=self._refusal,
            applications=read_applications(details, self._work, configs, self._starts),
            head=details.head,
            occupied=occupied_nodes(details, self._work),
        )

    async def _send_if_needed(self, order: ServeOrder, details: Details) -> bool:
        """Sends the config if it is new to Serve, or Serve has lost it. Returns whether it did."""
        is_lost = decide.has_lost_config(order, details.configs)
        if self._sent == order.id and (self._refusal or not is_lost):
            return False
        config, capacity = decide.config_to_send(order), details.body.get("target_capacity")
        # If the answer is lost, Serve may have either config.
        self._sent = self._refusal = ""
        if details.head and decide.is_deployed(order, details.configs, capacity):
            self._sent = order.id
        if self._sent or (order.only_if_deployed and not is_lost):
            return False
        log.info("sending Serve its config, with target_capacity %s", config.get("target_capacity"))
        try:
            await self._dashboard.deploy(config)
        except DashboardError as error:
            if error.status != HTTPStatus.BAD_REQUEST:
                raise
            self._refusal = str(error)
        self._sent = order.id
        return True

    async def _list_work(self, order: ServeOrder, details: Details) -> None:
        """Lists the nodes' other work: at each look while Pods leave, else with new replicas."""
        replicas = {read_name(r, "actor_name") + read_name(r, "state") for r in details.replicas}
        if not order.lists_work:
            self._work, self._listed_for = Work(), set()
        elif order.leaving or replicas != self._listed_for:
            rows = self._dashboard.rows
            self._work = Work(
                placement_groups=await rows("placement_groups", "CREATED", detail=True),
                actors=await rows("actors", "ALIVE"),
                tasks=await rows("tasks", "RUNNING"),
                nodes=await rows("nodes", "ALIVE"),
            )
            self._listed_for = replicas

    def _call_failed(self, error: DashboardError) -> None:
        if error.status == HTTPStatus.NOT_IMPLEMENTED:
            error = DashboardError(error.status, _NO_SERVE)
        if self._failing_since is None:
            self._failing_since = time.monotonic()
        is_news = self._problem is None or self._problem.status != error.status
        patience = _PROBLEM_SECONDS if self._serve or error.status else _START_SECONDS
        if is_news and time.monotonic() - self._failing_since >= patience:
            log.warning("calls to Ray fail: %s", error)
            self._problem = error

    async def _follow_proxies(self) -> None:
        while True:
            order, started = self._order, time.monotonic()
            since = {pod: self._leaving_since.get(pod, started) for pod in order.leaving}
            answers, pods = dict[str, ProxyCheck](), list(order.proxies)
            for first in range(0, len(pods), _CHECKS_AT_ONCE):
                batch = pods[first : first + _CHECKS_AT_ONCE]
                checks = await asyncio.gather(*(self._check(order.proxies[pod]) for pod in batch))
                answers |= {pod: check for pod, check in zip(batch, checks, strict=True) if check}
            # A proxy that is too busy to answer keeps its last verdict.
            self._checks = {pod: self._checks[pod] for pod in pods if pod in self._checks} | answers
            self._drained = {
                pod: decide.is_drained(order, answers[pod], started - at)
                if pod in answers
                else self._drained.get(pod)
                for pod, at in since.items()
            }
            self._leaving_since = since
            await self._report_and_pause(self._wakers[1])

    async def _report_and_pause(self, waker: asyncio.Event) -> None:
        # Until the dashboard has answered, a refused connection may be a NetworkPolicy's doing.
        if self._serve:
            self._report = self._serve.but(
                healthy=sorted(pod for pod, check in self._checks.items() if check.healthy),
                unhealthy=sorted(pod for pod, check in self._checks.items() if not check.healthy),
                busy=sorted(pod for pod, drained in self._drained.items() if drained is False),
                drained=sorted(pod for pod, drained in self._drained.items() if drained),
            )
        self._reporter.update(self._report, str(self._problem) if self._problem else None)
        with suppress(TimeoutError):
            async with asyncio.timeout(decide.poll_pause(self._order, self._report)):
                await waker.wait()
        waker.clear()
