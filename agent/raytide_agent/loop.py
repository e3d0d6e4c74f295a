"""The agent's loop: it watches the orders, and hands each part to what carries it out."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from raytide.kube.client import ApiError, Kube
from raytide.kube.informer import Informer, Source
from raytide.meta import kinds, names
from raytide.protocol.agent import JobOrder, Orders, read_orders
from raytide.protocol.serve import ServeOrder
from raytide_agent.dashboard import Dashboard
from raytide_agent.job.runner import JobRunner
from raytide_agent.replies import DashboardError
from raytide_agent.reporter import Reporter
from raytide_agent.serve.proxies import CheckProxy, check_proxy
from raytide_agent.serve.reporter import ServeReporter
from raytide_agent.serve.runner import ServeRunner
from raytide_agent.settings import AgentSettings
from raytide_agent.stdout import write_stdout

log = logging.getLogger(__name__)

# After SIGTERM: how long an order to stop may take to come, and each last call to be answered.
_LINGER_SECONDS, _LAST_CALL_SECONDS = 2, 5
_LAST_WRITE_SECONDS = 1
_GONE = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


async def serve(
    kube: Kube,
    dashboard: Dashboard,
    settings: AgentSettings,
    terminated: asyncio.Event | None = None,
    write_log: Callable[[bytes], None] = write_stdout,
    proxies: CheckProxy = check_proxy,
) -> None:
    """Runs an agent until `terminated` is set, which stands for SIGTERM."""
    await _Agent(kube, dashboard, settings, write_log, proxies).run(terminated or asyncio.Event())


class _Agent:
    def __init__(
        self,
        kube: Kube,
        dashboard: Dashboard,
        settings: AgentSettings,
        write_log: Callable[[bytes], None],
        proxies: CheckProxy,
    ) -> None:
        self._kube, self._dashboard, self._settings = kube, dashboard, settings
        self._write_log, self._proxies = write_log, proxies
        self._orders_name = names.agent_orders(settings.name)
        fields = f"metadata.name={self._orders_name}"
        self._source = Source(kinds.CONFIG_MAP, settings.namespace, fields=fields)
        self._tasks = asyncio.TaskGroup()
        # The runner outlives missing orders: they may come back, or SIGTERM may follow.
        self._runner: JobRunner | None = None
        self._running: asyncio.Task[None] | None = None
        self._serve: ServeRunner | None = None
        self._serving: asyncio.Task[None] | None = None

    async def run(self, terminated: asyncio.Event) -> None:
        informer = Informer(self._kube, self._source, read_orders, self._on_orders)
        async with self._tasks:
            watching = self._tasks.create_task(informer.run())
            await terminated.wait()
            was_refused = informer.error is not None
            await self._linger()
            watching.cancel()
            self._on_serve_order(None)
            self._pause()
        if self._runner:
            await self._leave(self._runner, was_refused=was_refused)

    def _on_orders(self, old: Orders | None, new: Orders | None) -> None:
        if new is None:
            self._pause()
        else:
            self._on_job_order(new.job)
        self._on_serve_order(new.serve if new else None)

    def _on_serve_order(self, order: ServeOrder | None) -> None:
        if order is None:
            if self._serving:
                self._serving.cancel()
            self._serve = self._serving = None
        elif self._serve:
            self._serve.give(order)
        else:
            reporter = ServeReporter(self._kube, self._settings)
            self._serve = ServeRunner(self._dashboard, self._proxies, reporter, order)
            self._serving = self._tasks.create_task(_keep_running(self._serve))

    def _on_job_order(self, order: JobOrder | None) -> None:
        if self._runner and (order is None or order.attempt != self._runner.order.attempt):
            self._pause()
            self._runner = None
        if order is None:
            return
        if self._runner is None:
            reporter = Reporter(self._kube, self._settings, order.attempt)
            self._runner = JobRunner(self._dashboard, reporter, order, self._write_log)
        self._runner.give(order)
        self._running = self._running or self._tasks.create_task(_keep_running(self._runner))

    def _pause(self) -> None:
        if self._running:
            self._running.cancel()
        self._running = None

    async def _linger(self) -> None:
        """Keeps serving briefly. Deleting a RayJob can end the Pod before a stop is ordered."""
        for _ in range(_LINGER_SECONDS * 10):
            if not (self._runner and self._runner.is_unfinished):
                return
            await asyncio.sleep(0.1)

    async def _leave(self, runner: JobRunner, *, was_refused: bool) -> None:
        """Stops the job if its RayJob is going, and writes the last report."""
        if runner.is_unfinished and await self._is_job_unwanted(runner.order, was_refused):
            try:
                await asyncio.wait_for(runner.stop_once(), _LAST_CALL_SECONDS)
            except (DashboardError, TimeoutError) as error:
                log.warning("cannot stop the job: %s", str(error) or "Ray did not answer")
        with suppress(ApiError, TimeoutError):
            await asyncio.wait_for(runner.reporter.write(only_changes=True), _LAST_WRITE_SECONDS)

    async def _is_job_unwanted(self, order: JobOrder, was_refused: bool) -> bool:
        """Whether the RayJob is going. Rights that were lost before SIGTERM are no sign of that."""
        if order.stop:
            return True
        reading = self._kube.get(kinds.CONFIG_MAP, self._settings.namespace, self._orders_name)
        try:
            config_map = await asyncio.wait_for(reading, _LAST_CALL_SECONDS)
        except ApiError as error:
            return error.status in _GONE and not was_refused
        except TimeoutError:
            return False
        orders = read_orders(config_map)
        return config_map is None or bool(orders and orders.job and orders.job.stop)


async def _keep_running(runner: JobRunner | ServeRunner) -> None:
    while True:
        try:
            await runner.run()
        except Exception:
            log.exception("unexpected error")
            await asyncio.sleep(5)
