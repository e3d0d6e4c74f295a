"""The one gateway to the API server: plain dicts in and out, over aiohttp."""

import asyncio
import json
import random
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import aiohttp

from raytide.api.base import Json
from raytide.api.quantity import whole_number
from raytide.kube import kinds
from raytide.kube.kinds import Kind
from raytide.kube.login import Login, log_in

_REQUEST_TIMEOUT = aiohttp.ClientTimeout(total=20, sock_connect=5)
# The server is asked to end each watch within a minute, so a longer silence is a dead connection.
_WATCH_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=5, sock_read=75)
_THROTTLED_ATTEMPTS = 4
_LONGEST_RETRY_AFTER = 10.0
_CONNECTIONS = 256
_PAGE_SIZE = 250
# One event of a watch holds a whole object.
_LONGEST_LINE = 2**21
_JSON = "application/json"
_METADATA_ONLY = _JSON + ";as={};g=meta.k8s.io;v=v1"


class ApiError(Exception):
    """A call that failed. The status is 0 if no answer arrived."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    @property
    def refused(self) -> bool:
        """Whether the call certainly had no effect."""
        return 400 <= self.status < 500 and self.status != HTTPStatus.REQUEST_TIMEOUT


class Kube:
    """`on_response` is told the method and status of every call."""

    def __init__(
        self, login: Login, session: aiohttp.ClientSession, on_response: Callable[[str, int], None]
    ) -> None:
        self.login, self._session = login, session
        self._on_response = on_response
        # Asked just before each write but those of a Lease.
        self.may_write: Callable[[], bool] = lambda: True

    async def get(self, kind: Kind, namespace: str | None, name: str) -> Json | None:
        try:
            return await self._call("GET", kind.path(namespace, name))
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    async def create(self, kind: Kind, body: Json, *, dry_run: bool = False) -> Json:
        # Without strict validation, a misspelt field of a template would be dropped in silence.
        query = {"fieldValidation": "Strict"} | ({"dryRun": "All"} if dry_run else {})
        path = kind.path(body["metadata"]["namespace"])
        return await self._call("POST", path, query=query, body=body)

    async def patch(
        self, kind: Kind, namespace: str, name: str, patch: Json | list[Json], *, part: str = ""
    ) -> Json:
        """Sends a list as a JSON patch and a dict as a merge patch. `part` is a subresource."""
        form = "json-patch" if isinstance(patch, list) else "merge-patch"
        path = kind.path(namespace, name) + (f"/{part}" if part else "")
        headers = {"Content-Type": f"application/{form}+json"}
        return await self._call("PATCH", path, body=patch, headers=headers)

    async def delete(
        self, kind: Kind, namespace: str, name: str, *, uid: str, version: str | None = None
    ) -> None:
        """Deletes that very object, if it still exists; with `version`, only if unchanged."""
        preconditions = {"uid": uid} | ({"resourceVersion": version} if version else {})
        options = {"preconditions": preconditions, "propagationPolicy": "Background"}
        try:
            await self._call("DELETE", kind.path(namespace, name), body=options)
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    async def list_page(
        self, kind: Kind, namespace: str | None, query: Mapping[str, str], *, slim: bool = False
    ) -> Json:
        """With `slim`, the items hold only their metadata."""
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadataList")} if slim else {}
        return await self._call("GET", kind.path(namespace), query=query, headers=headers)

    async def list_all(
        self, kind: Kind, namespace: str | None, labels: str = "", *, slim: bool = False
    ) -> list[Json]:
        """A kind whose CRD is not installed has no objects."""
        items: list[Json] = []
        query = {"limit": str(_PAGE_SIZE), "labelSelector": labels}
        while True:
            try:
                page = await self.list_page(kind, namespace, query, slim=slim)
            except ApiError as error:
                if error.status != HTTPStatus.NOT_FOUND:
                    raise
                return []
            items += page["items"] or ()
            if not (token := page["metadata"].get("continue")):
                return items
            query["continue"] = token

    async def last_log_line(self, namespace: str, pod: str, container: str) -> str:
        path = f"{kinds.POD.path(namespace, pod)}/log"
        query = {"container": container, "tailLines": "1", "limitBytes": "400"}
        async with self._open("GET", path, query, None, {}, _REQUEST_TIMEOUT) as answer:
            return (await answer.text(errors="replace")).strip()

    async def watch(
        self, kind: Kind, namespace: str | None, query: Mapping[str, str], *, slim: bool = False
    ) -> AsyncGenerator[Json]:
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadata")} if slim else {}
        lifetime = str(random.randint(45, 60))
        query = {
            **query,
            "watch": "true",
            "allowWatchBookmarks": "true",
            "timeoutSeconds": lifetime,
        }
        path = kind.path(namespace)
        async with self._open("GET", path, query, None, headers, _WATCH_TIMEOUT) as response:
            async for line in response.content:
                yield json.loads(line)

    async def _call(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Json:
        async with self._open(method, path, query, body, headers or {}, _REQUEST_TIMEOUT) as answer:
            result: Json = json.loads(await answer.read())
            return result

    @asynccontextmanager
    async def _open(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] | None,
        body: object,
        headers: Mapping[str, str],
        timeout: aiohttp.ClientTimeout,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        url = self.login.server + path + (f"?{urlencode(query)}" if query else "")
        try:
            async with await self._send(method, url, body, headers, timeout) as response:
                if response.status >= HTTPStatus.BAD_REQUEST:
                    raise ApiError(response.status, _message(await response.text(errors="replace")))
                yield response
        except (aiohttp.ClientError, TimeoutError, OSError, json.JSONDecodeError) as error:
            self._on_response(method, 0)
            raise ApiError(0, f"no answer from the API server: {error!r}") from error

    async def _send(
        self, method: str, url: str, body: object, headers: Mapping[str, str], timeout: Any
    ) -> aiohttp.ClientResponse:
        attempt, sent = 1, dict(headers)
        data = None if body is None else json.dumps(body, separators=(",", ":"))
        while True:
            if token := await self.login.authorization():
                sent["Authorization"] = token
            if (
                method != "GET"
                and f"/{kinds.LEASE.api_version}/" not in url
                and not self.may_write()
            ):
                raise ApiError(HTTPStatus.LOCKED, "this operator is no longer the leader")
            response = await self._session.request(
                method,
                url,
                headers=sent,
                data=data,
                timeout=timeout,
                server_hostname=self.login.server_name,
            )
            self._on_response(method, response.status)
            pause = whole_number(response.headers.get("Retry-After"))
            throttled = response.status == HTTPStatus.TOO_MANY_REQUESTS
            if not throttled or attempt == _THROTTLED_ATTEMPTS:
                return response
            response.release()
            await asyncio.sleep(min(1 if pause is None else pause, _LONGEST_RETRY_AFTER))
            attempt += 1


@asynccontextmanager
async def connect(
    program: str,
    on_response: Callable[[str, int], None] = lambda method, status: None,
    *,
    kubeconfig: str | None = None,
    context: str | None = None,
) -> AsyncIterator[Kube]:
    """Raises LoginError."""
    login = await log_in(kubeconfig, context)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=login.tls, limit=_CONNECTIONS),
        headers={"Accept": _JSON, "Content-Type": _JSON, "User-Agent": program},
        proxy=login.proxy,
        read_bufsize=_LONGEST_LINE,
    ) as session:
        yield Kube(login, session, on_response)


def _message(text: str) -> str:
    try:
        return str(json.loads(text)["message"])
    except (ValueError, KeyError, TypeError):
        return text[:500]
