"""A stand-in for Ray's dashboard on loopback."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer


class StandIn:
    def __init__(self):
        # By path: an async function that takes the request. Any other path answers 404.
        self.handlers, self.requests, self.address = {}, [], ""

    def answer(self, path, body, status=200, **headers):
        async def handle(request):
            if isinstance(body, str):
                return web.Response(text=body, status=status, headers=headers)
            return web.json_response(body)

        self.handlers[path] = handle

    def variables(self, **more):
        return {"RAY_DASHBOARD_ADDRESS": self.address, "RAY_JOB_SUBMISSION_ID": "j"} | more

    async def handle(self, request):
        self.requests.append(request)
        if request.path not in self.handlers:
            raise web.HTTPNotFound
        return await self.handlers[request.path](request)


@pytest.fixture
async def ray():
    stand_in, app = StandIn(), web.Application()
    app.router.add_route("*", "/{path:.*}", stand_in.handle)
    async with TestServer(app) as server:
        stand_in.address = f"{server.host}:{server.port}"
        yield stand_in
