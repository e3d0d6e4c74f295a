"""Copies a driver's log, each byte once."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from raytide.kube.retry import Backoff
from raytide_agent.dashboard import Dashboard
from raytide_agent.replies import DashboardError

# The driver's node may be gone, and whoever waits for the log keeps a cluster meanwhile.
_FINAL_PAUSES = (0.2, 0.5, 1, 2, 0)


class LogCopier:
    """Follows a log while its job runs, and reads the rest when told that the job has ended.

    Ray always sends a log from its start, so the copier skips as many bytes as it has written.
    """

    def __init__(
        self, dashboard: Dashboard, submission_id: str, write: Callable[[bytes], None]
    ) -> None:
        self._dashboard, self._submission_id, self._write = dashboard, submission_id, write
        self._node_id, self._written = "", 0
        self._started, self._ended = asyncio.Event(), asyncio.Event()
        self._is_lost = False

    def found_on(self, node_id: str) -> None:
        """Notes the driver's node, which is empty until the driver has one."""
        if node_id:
            self._node_id = node_id
            self._started.set()

    def end(self, *, lost: bool = False) -> None:
        """Lets `run` finish. If the job is `lost`, there is no more to read."""
        self._is_lost = lost
        self._ended.set()

    async def run(self) -> DashboardError | None:
        """Copies until `end` is called and the rest is read. Returns why it was not, if so."""
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(self._follow())
            await self._ended.wait()
            following.cancel()
        if self._is_lost or not self._node_id:
            return None
        failure = None
        for pause in _FINAL_PAUSES:
            try:
                await self._copy(self._dashboard.read_log(self._submission_id, self._node_id))
            except DashboardError as error:
                failure = error
                await asyncio.sleep(pause)
            else:
                return None
        return failure

    async def _follow(self) -> None:
        await self._started.wait()
        backoff = Backoff(first=0.5, longest=15)
        while True:
            with suppress(DashboardError):
                await self._copy(self._dashboard.tail_log(self._submission_id))
            await asyncio.sleep(backoff.failed())
            # The stream never gets past a byte that is not UTF-8, or a line of megabytes.
            with suppress(DashboardError):
                await self._copy(self._dashboard.read_log(self._submission_id, self._node_id))

    async def _copy(self, chunks: AsyncGenerator[bytes]) -> None:
        position = 0
        async with aclosing(chunks):
            async for chunk in chunks:
                if new := chunk[self._written - position :]:
                    self._write(new)
                    self._written += len(new)
                position += len(chunk)
