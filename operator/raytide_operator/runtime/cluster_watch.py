"""kopf, as the watcher of RayClusters and the owner of the process's signals."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, cast

import aiohttp
import kopf

from raytide.api import names
from raytide.api.base import Json
from raytide.kube.login import Login
from raytide_operator.runtime.caches import Caches
from raytide_operator.settings import Settings


class _NoDiffs(kopf.DiffBaseStorage):
    """We have no change handlers, and kopf would copy and compare every body for them."""

    def build(self, *, body: kopf.Body, extra_fields: Iterable[Any] | None = None) -> Any:
        return {}

    def fetch(self, *, body: kopf.Body) -> None:
        return None

    def store(self, *, body: kopf.Body, patch: kopf.Patch, essence: Any) -> None:
        return None


async def watch_clusters(
    login: Login, caches: Caches, scope: Settings, on_stop: Callable[[], Awaitable[None]]
) -> None:
    """Returns after SIGTERM or SIGINT. `on_stop` must end the operator's own tasks.

    What is urgent belongs there too: kopf then waits up to 5 s for any open HTTP connection.
    """
    registry = kopf.OperatorRegistry()

    @kopf.on.login(registry=registry)
    async def log_in(**_: Any) -> kopf.AiohttpSession:
        return _session(login)

    @kopf.on.event(names.GROUP, names.VERSION, names.PLURAL, registry=registry)
    async def enqueue(event: kopf.RawEvent, **_: Any) -> None:
        caches.cluster_changed(cast(Json, event["object"]), deleted=event["type"] == "DELETED")

    @kopf.on.cleanup(registry=registry)
    async def stop(**_: Any) -> None:
        await on_stop()

    await kopf.operator(
        registry=registry,
        settings=_settings(scope.selector),
        standalone=True,
        clusterwide=not scope.namespaces,
        namespaces=scope.namespaces,
    )


def _settings(selector: str) -> kopf.OperatorSettings:
    settings = kopf.OperatorSettings()
    settings.scanning.disabled = True
    settings.posting.enabled = False
    settings.persistence.diffbase_storage = _NoDiffs()
    settings.queueing.idle_timeout = 0.1
    settings.watching.chunk_size = 500
    settings.watching.server_timeout = 300
    settings.watching.client_timeout = 330
    settings.watching.connect_timeout = 10
    if selector:
        settings.watching.label_selectors[names.GROUP, names.VERSION, names.PLURAL] = selector
    return settings


def _session(login: Login) -> kopf.AiohttpSession:
    """kopf's own login takes a copy of the token, and gives up when that copy expires."""

    async def authorize(
        request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        if token := await login.authorization():
            request.headers["Authorization"] = token
        request.server_hostname = login.server_name
        return await send(request)

    session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=login.tls, limit=0),
        middlewares=[authorize],
        proxy=login.proxy,
    )
    return kopf.AiohttpSession(server=login.server, aiohttp_session=session)
