"""Stand-ins for the dashboards of many heads, behind one port on loopback.

Clients use the port as their HTTP proxy. So they call a head by its Service's name, which is never
resolved, and keep the timeouts that they have in a cluster.
"""

import asyncio
import contextlib
import re
import time
from collections.abc import AsyncIterator

from aiohttp import web
from aiohttp.typedefs import Handler

from raytide.meta.base import Json

_NODE = {"node_id": "head", "state": "ALIVE", "is_head_node": True}


def job_of(name: str) -> str:
    """Returns the RayJob, named `job-N`, from the name of its cluster, Pod or Service."""
    return str(re.findall(r"^job-\d+", name)[0])


class Dashboards:
    """Ray's Jobs API for the head of each RayJob. A submitted job runs until it is stopped."""

    def __init__(self) -> None:
        # By RayJob: when its head got the submission.
        self.submitted: dict[str, float] = {}
        # The heads of these RayJobs accept each call, and never answer.
        self.frozen: set[str] = set()
        self._records: dict[str, Json] = {}

    @contextlib.asynccontextmanager
    async def serving(self, port: int) -> AsyncIterator[None]:
        application = web.Application(middlewares=[self._hold_if_frozen])
        application.router.add_get("/api/version", self._version)
        application.router.add_get("/api/v0/nodes", self._nodes)
        application.router.add_post("/api/jobs/", self._submit)
        application.router.add_get("/api/jobs/{id}", self._job)
        application.router.add_post("/api/jobs/{id}/stop", self._stop)
        runner = web.AppRunner(application, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
            yield
        finally:
            await runner.cleanup()

    @web.middleware
    async def _hold_if_frozen(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if job_of(request.host) in self.frozen:
            await asyncio.Event().wait()
        return await handler(request)

    async def _version(self, request: web.Request) -> web.Response:
        return web.json_response({"session_name": f"session_{job_of(request.host)}"})

    async def _nodes(self, _: web.Request) -> web.Response:
        return web.json_response({"data": {"result": {"result": [_NODE]}}})

    async def _submit(self, request: web.Request) -> web.Response:
        self.submitted.setdefault(job_of(request.host), time.monotonic())
        body = await request.json()
        self._records[body["submission_id"]] = {
            "status": "RUNNING",
            "start_time": int(time.time() * 1000),
            "metadata": body.get("metadata"),
            "driver_node_id": _NODE["node_id"],
        }
        return web.json_response({"submission_id": body["submission_id"]})

    async def _job(self, request: web.Request) -> web.Response:
        return web.json_response(self._record(request))

    async def _stop(self, request: web.Request) -> web.Response:
        self._record(request).update(status="STOPPED", end_time=int(time.time() * 1000))
        return web.json_response({"stopped": True})

    def _record(self, request: web.Request) -> Json:
        if record := self._records.get(request.match_info["id"]):
            return record
        raise web.HTTPNotFound
