"""The middleware that Serve's HTTP proxies load in a RayService's Pods, as the text of a module.

A connection stays with its Pod after the Pod has left the Service, and Serve never asks a client
to reconnect. So this adds `Connection: close` to each answer while the Pod's annotation asks for
it, or while the proxy fails its health check, as it does when it drains. It also adds to the
health check's answer how long the proxy has had no request, which tells when the Pod can go.

It runs in the user's image, so it has to suit any Python that Ray does.
"""

from raytide.protocol.serve import HEALTH_PATH, IDLE_HEADER

MODULE = "raytide_serve"
CALLBACK = f"{MODULE}.middlewares"
# Beside the module. The kubelet keeps the Pod's annotation in it.
CONNECTIONS_FILE = "connections"

SOURCE = f"""\
import os
import time

FILE = os.path.join(os.path.dirname(__file__), "{CONNECTIONS_FILE}")


class Draining:
    def __init__(self, app):
        self.app, self.ongoing, self.last_end = app, 0, time.monotonic()
        self.unhealthy, self.annotated, self.next_look = False, False, 0

    def closes(self):
        if time.monotonic() >= self.next_look:
            self.next_look = time.monotonic() + 0.25
            self.annotated = os.path.exists(FILE) and os.path.getsize(FILE) > 0
        return self.annotated or self.unhealthy

    async def __call__(self, scope, receive, send):
        path = scope.get("path", "")
        is_check = path.endswith("{HEALTH_PATH}")

        async def send_with_header(message):
            if message["type"] == "http.response.start" and is_check:
                self.unhealthy = message["status"] != 200
                idle = 0 if self.ongoing else time.monotonic() - self.last_end
                message = with_header(message, b"{IDLE_HEADER}", b"%.1f" % idle)
            elif message["type"] == "http.response.start" and self.closes():
                message = with_header(message, b"connection", b"close")
            await send(message)

        if is_check or path.endswith("/-/routes") or not path:
            return await self.app(scope, receive, send_with_header)
        self.ongoing += 1
        try:
            await self.app(scope, receive, send_with_header)
        finally:
            self.ongoing -= 1
            self.last_end = time.monotonic()


def with_header(message, name, value):
    others = [pair for pair in message.get("headers", ()) if pair[0].lower() != name]
    return dict(message, headers=others + [(name, value)])


def middlewares():
    from starlette.middleware import Middleware

    return [Middleware(Draining)]
"""
