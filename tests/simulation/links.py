"""One process's link to the API server, and the way that each of its steps takes."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus

from raytide.kube.errors import ApiError
from raytide.meta import kinds
from tests.simulation.api_server import Network

_RIGHTS = (kinds.SECRET, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING)


@dataclass(frozen=True)
class Step:
    """A write to the API server, or a call to Ray that does more than repeat a poll."""

    who: str
    what: str
    # What the caller gets if no answer comes.
    error: Exception


async def hang_if_ended(process):
    if not process.alive:
        await asyncio.Future()


async def take_step(world, process, step, act):
    async def act_if_alive():
        await hang_if_ended(process)
        return act()

    answer = await world.faults.carry(step, act_if_alive, act)
    await hang_if_ended(process)
    return answer


class ApiLink(Network):
    """`account` names the objects without which the server refuses this client."""

    watch_stretch = 20

    def __init__(self, world, process, who, account=None):
        self._world, self._process, self._who, self._account = world, process, who, account

    async def send(self, request, answer):
        await hang_if_ended(self._process)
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
        return await take_step(self._world, self._process, step, answer)

    async def before_watch_event(self, resource):
        await self._world.faults.before_watch_event(self._who, resource)
