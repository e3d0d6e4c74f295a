"""The middleware of Serve's proxies, called as ASGI."""

import ast
from types import SimpleNamespace

import pytest

from raytide.build.template.serve_middleware import CONNECTIONS_FILE, SOURCE

KEEP_ALIVE = (b"Connection", b"keep-alive")


class Proxy:
    """The middleware around an application that answers in two parts, on a clock of its own."""

    def __init__(self, folder):
        self.now, self.status, self.midway, self.file = 100, 200, None, folder / CONNECTIONS_FILE
        module = {"__file__": str(folder / "module.py")}
        exec(SOURCE, module)
        module["time"] = SimpleNamespace(monotonic=lambda: self.now)
        self.middleware = module["Draining"](self.app)

    async def app(self, scope, receive, send):
        if scope["type"] == "http":
            start = {"type": "http.response.start", "status": self.status}
            await send(start | {"headers": [KEEP_ALIVE]})
        midway, self.midway = self.midway, None
        if midway:
            await midway()
        await send({"type": f"{scope['type']}.last"})

    async def call(self, **scope):
        sent = []

        async def send(message):
            sent.append(message)

        await self.middleware({"type": "http"} | scope, None, send)
        return sent

    async def headers(self, path="/chat"):
        return (await self.call(path=path))[0]["headers"]

    async def idle(self):
        return float(dict(await self.headers("/-/healthz"))[b"raytide-idle-seconds"])


@pytest.fixture
def proxy(tmp_path):
    return Proxy(tmp_path)


def test_it_suits_the_oldest_python_of_ray():
    assert ast.parse(SOURCE, feature_version=(3, 9)).body


async def test_connections_are_closed_while_the_pods_annotation_asks(proxy):
    assert await proxy.headers() == [KEEP_ALIVE]
    for text, header in (("close", (b"connection", b"close")), ("", KEEP_ALIVE)):
        proxy.file.write_text(text)
        proxy.now += 1
        assert await proxy.headers() == [header]


async def test_connections_are_closed_while_the_proxy_fails_its_health_check(proxy):
    for status, header in ((503, (b"connection", b"close")), (200, KEEP_ALIVE)):
        proxy.status = status
        await proxy.idle()
        assert await proxy.headers() == [header]


async def test_idle_time_counts_from_the_last_request_and_not_from_checks(proxy):
    await proxy.headers()
    proxy.now += 7
    await proxy.headers("/-/routes")
    assert [await proxy.idle(), await proxy.idle()] == [7, 7]


@pytest.mark.parametrize(
    ("scope", "idle"),
    [
        ({"path": "/chat"}, [0, 0]),
        ({"type": "websocket", "path": "/chat"}, [0, 0]),
        ({"type": "lifespan"}, [60, 60]),
    ],
)
async def test_a_stream_or_a_websocket_is_a_request_until_it_ends(proxy, scope, idle):
    seen = []

    async def midway():
        proxy.now += 60
        seen.append(await proxy.idle())

    proxy.midway = midway
    sent = await proxy.call(**scope)
    assert [*seen, await proxy.idle()] == idle
    assert sent[-1] == {"type": f"{scope.get('type', 'http')}.last"}


async def test_a_request_that_fails_has_ended(proxy):
    async def fail():
        raise ConnectionResetError

    proxy.midway = fail
    with pytest.raises(ConnectionResetError):
        await proxy.headers()
    proxy.now += 3
    assert await proxy.idle() == 3
