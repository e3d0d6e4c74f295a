"""Ray's Jobs API in memory, with the methods of `raytide_agent.dashboard.Dashboard`."""

import asyncio
import time
from collections import Counter
from dataclasses import replace

from raytide.protocol.agent import ATTEMPT_METADATA
from raytide_agent.replies import JobRecord, Node


class FakeDashboard:
    def __init__(self):
        self.jobs, self.calls, self.runs, self.restarts = {}, Counter(), 0, 0
        self.nodes = [Node(node_id="head", alive=True, totals={"CPU": 2})]
        self.log = b""
        # By method: a function that is called before it, or after it has had its effect.
        self.before, self.after = {}, {}

    def restart(self):
        self.jobs, self.restarts = {}, self.restarts + 1

    def start(self, submission_id, attempt=""):
        self.runs += 1
        self.jobs[submission_id] = JobRecord(
            status="RUNNING",
            start_time=time.time(),
            attempt=attempt,
            driver_node_id="head",
            driver_ip="10.0.0.1",
        )

    def end(self, submission_id, status):
        self.jobs[submission_id] = replace(
            self.jobs[submission_id], status=status, end_time=time.time()
        )

    async def session(self):
        return await self._call("session", lambda: f"session-{self.restarts}")

    async def job(self, submission_id):
        return await self._call("job", lambda: self.jobs.get(submission_id))

    async def submit(self, request):
        def take():
            if request["submission_id"] not in self.jobs:
                self.start(request["submission_id"], request["metadata"][ATTEMPT_METADATA])

        await self._call("submit", take)

    async def stop(self, submission_id):
        await self._call("stop", lambda: self.end(submission_id, "STOPPED"))

    async def alive_nodes(self):
        return await self._call("alive_nodes", lambda: [node for node in self.nodes if node.alive])

    async def node(self, node_id):
        return await self._call("node", lambda: {n.node_id: n for n in self.nodes}.get(node_id))

    async def tail_log(self, submission_id):
        yield self.log
        await asyncio.Event().wait()

    async def read_log(self, submission_id, node_id):
        yield await self._call("read_log", lambda: self.log)

    async def _call(self, method, answer):
        await asyncio.sleep(0.005)
        self.calls[method] += 1
        self.before.get(method, lambda: None)()
        result = answer()
        await asyncio.sleep(0.005)
        self.after.get(method, lambda: None)()
        return result
