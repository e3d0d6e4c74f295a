"""One process's link to the Jobs API of Ray's dashboard."""

import asyncio
from http import HTTPStatus

from raytide_agent.replies import DashboardError
from tests.simulation.links import Step, hang_if_ended, take_step

_TIMEOUT_SECONDS = 10


class MemoryDashboard:
    """Stands in for the agent's Dashboard. `find_ray()` returns the Ray that answers, if any."""

    def __init__(self, world, process, who, find_ray):
        self._world, self._process, self._who, self._find_ray = world, process, who, find_ray
        self._seen = {}

    async def session(self):
        return await self._read("GET version", lambda ray: ray.session)

    async def job(self, submission_id):
        job = await self._read("GET job", lambda ray: ray.jobs.get(submission_id))
        return job and job.record

    async def submit(self, request):
        await self._call("POST job", lambda ray: ray.submit(request, self._who))

    async def stop(self, submission_id):
        await self._call("POST stop", lambda ray: ray.stop(submission_id))

    async def alive_nodes(self):
        return [node for node in await self._nodes() if node.alive]

    async def node(self, node_id):
        return next((node for node in await self._nodes() if node.node_id == node_id), None)

    async def tail_log(self, submission_id, silence=None):
        sent = 0
        while True:
            await asyncio.sleep(1)
            job = self._with_log(await self._connect(), submission_id)
            log, has_ended = bytes(job.log), job.record.ended
            yield log[sent:]
            sent = len(log)
            if has_ended:
                return

    async def read_log(self, submission_id, node_id):
        yield await self._read("GET log", lambda ray: bytes(self._with_log(ray, submission_id).log))

    @staticmethod
    def _with_log(ray, submission_id):
        job = ray.jobs.get(submission_id)
        if not (job and job.node and job.node.alive):
            raise DashboardError(HTTPStatus.INTERNAL_SERVER_ERROR, "the driver's node is gone")
        return job

    async def _nodes(self):
        return await self._read("GET nodes", lambda ray: [n.summary for n in ray.nodes.values()])

    async def _connect(self):
        await asyncio.sleep(0)
        await hang_if_ended(self._process)
        ray = self._find_ray()
        if ray and ray.head.frozen:
            await asyncio.sleep(_TIMEOUT_SECONDS)
        elif ray:
            return ray
        raise DashboardError(0, "no answer from the dashboard")

    async def _read(self, what, read):
        ray = await self._connect()
        if self._seen.get(what) == ray.state:
            return read(ray)
        self._seen[what] = ray.state
        return await self._step(what, read, ray)

    async def _call(self, what, act):
        await self._step(what, act, await self._connect())

    async def _step(self, what, act, ray):
        head, error = ray.head, DashboardError(0, "no answer from the dashboard")

        def answer():
            if not head.alive:
                raise error
            return act(ray)

        return await take_step(self._world, self._process, Step(self._who, what, error), answer)
