"""One process's links to the API server and to Ray's dashboard. Its steps pass through here."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus

from raytide.kube.errors import ApiError
from raytide.meta import kinds
from raytide_agent.replies import DashboardError
from tests.simulation.api_server import Network

_RIGHTS = (kinds.SECRET, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING)
_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Step:
    """A write to the API server, or a call to Ray that does more than repeat a poll."""

    who: str
    what: str
    # What the caller gets if no answer comes.
    error: Exception


async def _hang_if_ended(process):
    if not process.alive:
        await asyncio.Future()


async def _take_step(world, process, step, act):
    async def act_if_alive():
        await _hang_if_ended(process)
        return act()

    answer = await world.faults.carry(step, act_if_alive, act)
    await _hang_if_ended(process)
    return answer


class ApiLink(Network):
    """`account` names the objects without which the server refuses this client."""

    watch_stretch = 20

    def __init__(self, world, process, who, account=None):
        self._world, self._process, self._who, self._account = world, process, who, account

    async def send(self, request, answer):
        await _hang_if_ended(self._process)
        api = self._world.api
        if self._account and not all(api.find(kind, self._account) for kind in _RIGHTS):
            raise ApiError(HTTPStatus.FORBIDDEN, "forbidden")
        if request.method == "GET":
            return answer()
        what = f"{request.method} {request.path.partition(f'/{request.namespace}/')[2]}"
        self._world.writes.append((self._world.clock.now, self._who, what))
        if "/events" in request.path or "dryRun" in request.query:
            return answer()
        step = Step(self._who, what, ApiError(0, "no answer"))
        return await _take_step(self._world, self._process, step, answer)

    async def before_watch_event(self, resource):
        await self._world.faults.before_watch_event(self._who, resource)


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
        await _hang_if_ended(self._process)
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

        return await _take_step(self._world, self._process, Step(self._who, what, error), answer)
