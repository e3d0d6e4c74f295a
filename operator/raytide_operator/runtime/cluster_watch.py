"""kopf, as the watcher of RayClusters and the owner of the process's signals."""

import asyncio
import ssl
from collections.abc import Callable, Iterable
from typing import Any, cast

import aiohttp
import kopf

from raytide.api import names
from raytide.api.base import Json
from raytide.kube.client import Kube
from raytide_operator.runtime.caches import Caches


class _NoDiffs(kopf.DiffBaseStorage):
    """We have no change handlers, and kopf would copy and compare every body for them."""

    def build(self, *, body: kopf.Body, extra_fields: Iterable[Any] | None = None) -> Any:
        return {}

    def fetch(self, *, body: kopf.Body) -> None:
        return None

    def store(self, *, body: kopf.Body, patch: kopf.Patch, essence: Any) -> None:
        return None


async def watch_clusters(
    kube: Kube, caches: Caches, namespaces: tuple[str, ...], on_stop: Callable[[], object]
) -> None:
    """Returns after SIGTERM or SIGINT. `on_stop` must end the operator's own tasks."""
    registry = kopf.OperatorRegistry()

    @kopf.on.login(registry=registry)
    async def login(**_: Any) -> kopf.AiohttpSession:
        return _session(kube)

    @kopf.on.event(names.GROUP, names.VERSION, names.PLURAL, registry=registry)
    async def enqueue(event: kopf.RawEvent, **_: Any) -> None:
        caches.cluster_changed(cast(Json, event["object"]), deleted=event["type"] == "DELETED")

    @kopf.on.cleanup(registry=registry)
    async def stop(**_: Any) -> None:
        on_stop()
        await asyncio.sleep(0)

    await kopf.operator(
        registry=registry,
        settings=_settings(),
        standalone=True,
        clusterwide=not namespaces,
        namespaces=namespaces,
    )


def _settings() -> kopf.OperatorSettings:
    settings = kopf.OperatorSettings()
    settings.scanning.disabled = True
    settings.posting.enabled = False
    settings.persistence.diffbase_storage = _NoDiffs()
    settings.queueing.idle_timeout = 0.1
    settings.watching.chunk_size = 500
    settings.watching.server_timeout = 300
    settings.watching.client_timeout = 330
    settings.watching.connect_timeout = 10
    return settings


def _session(kube: Kube) -> kopf.AiohttpSession:
    """kopf's own login takes a copy of the token, and gives up when that copy expires."""
    configuration = kube.client.configuration
    context: ssl.SSLContext = kube.client.rest_client.ssl_context

    async def authorize(
        request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        if token := await kube.authorization():
            request.headers["Authorization"] = token
        request.server_hostname = configuration.tls_server_name
        return await send(request)

    session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=context, limit=0),
        middlewares=[authorize],
        proxy=configuration.proxy,
    )
    return kopf.AiohttpSession(server=configuration.host, aiohttp_session=session)
