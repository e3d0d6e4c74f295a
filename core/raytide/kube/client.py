"""The one gateway to the API server: plain dicts in and out, over aiohttp."""

import math
import random
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from http import HTTPStatus

from raytide.kube.decoding import decode
from raytide.kube.errors import ApiError, NameTooLongError, PageTooLargeError
from raytide.kube.login import log_in
from raytide.kube.transport import JSON, MAX_RESPONSE_BYTES, Request, Transport, new_http_session
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.kinds import Kind

__all__ = ["ApiError", "Kube", "connect"]

_PAGE_SIZE = 100
MAX_PAGE_BYTES = 4 * 2**20
# A usual token has about 200 characters, and proxies take 8 KiB in a request's first line.
_MAX_CONTINUE_TOKEN = 4096
_METADATA_ONLY = JSON + ";as={};g=meta.k8s.io;v=v1"


class Kube:
    def __init__(self, transport: Transport) -> None:
        self.transport, self.login, self.clock = transport, transport.login, transport.clock

    async def get(self, kind: Kind, namespace: str | None, name: str) -> Json | None:
        try:
            return await self._call(Request("GET", kind.path(namespace, name), namespace))
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    async def create(
        self, kind: Kind, body: Json, *, dry_run: bool = False, strict: bool = True
    ) -> Json:
        # Without strict validation, a misspelt field of a template would be dropped in silence.
        query = {"fieldValidation": "Strict" if strict else "Ignore"}
        query |= {"dryRun": "All"} if dry_run else {}
        namespace = body["metadata"]["namespace"]
        return await self._call(Request("POST", kind.path(namespace), namespace, query, body=body))

    async def patch(
        self, kind: Kind, namespace: str, name: str, patch: Json | list[Json], *, part: str = ""
    ) -> Json:
        """Sends a list as a JSON patch and a dict as a merge patch. `part` is a subresource."""
        form = "json-patch" if isinstance(patch, list) else "merge-patch"
        path = kind.path(namespace, name) + (f"/{part}" if part else "")
        headers = {"Content-Type": f"application/{form}+json"}
        return await self._call(Request("PATCH", path, namespace, headers=headers, body=patch))

    async def delete(
        self,
        kind: Kind,
        namespace: str,
        name: str,
        *,
        uid: str,
        version: str | None = None,
        grace: int | None = None,
    ) -> None:
        """Deletes the object with this UID, if it exists; with `version`, only if unchanged."""
        preconditions = {"uid": uid} | ({"resourceVersion": version} if version else {})
        options: Json = {"preconditions": preconditions, "propagationPolicy": "Background"}
        if grace:
            options["gracePeriodSeconds"] = grace
        # The answer is the deleted object, which nobody reads and which may be large.
        headers = {"Accept": f"{_METADATA_ONLY.format('PartialObjectMetadata')},{JSON}"}
        request = Request("DELETE", kind.path(namespace, name), namespace, {}, headers, options)
        try:
            await self.transport.fetch(request)
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    async def list_page(
        self, kind: Kind, namespace: str | None, query: Mapping[str, str], *, slim: bool = False
    ) -> Json:
        """Returns one page of a list. With `slim`, the items hold only their metadata."""
        return await self._call(_list_request(kind, namespace, query, slim=slim))

    async def pages(
        self,
        kind: Kind,
        namespace: str | None,
        query: Mapping[str, str],
        *,
        slim: bool = False,
        most_bytes: float = math.inf,
    ) -> AsyncGenerator[Json]:
        """Yields the pages of a list, and stops early once `most_bytes` have been read.

        Pages shrink around large objects, so that memory stays bounded.
        """
        size, token = _PAGE_SIZE, ""
        while most_bytes > 0:
            paged = {**query, "limit": str(size)} | ({"continue": token} if token else {})
            request = _list_request(kind, namespace, paged, slim=slim)
            try:
                page, length = await self._fetch_page(request, size)
            except PageTooLargeError:
                if size == 1:
                    raise
                size, most_bytes = max(1, size // 4), most_bytes - MAX_PAGE_BYTES
                continue
            most_bytes -= length
            size = min(2 * size, _PAGE_SIZE) if length < MAX_PAGE_BYTES // 4 else size
            token = page["metadata"].get("continue")
            yield page
            if not token:
                return
            if len(token) > _MAX_CONTINUE_TOKEN and page["items"]:
                last = page["items"][-1]["metadata"]
                raise NameTooLongError(last.get("namespace", ""), last["name"])

    async def list_all(
        self,
        kind: Kind,
        namespace: str | None,
        labels: str = "",
        *,
        slim: bool = False,
        most_bytes: float = math.inf,
    ) -> list[Json]:
        """Returns every object with these labels. A kind whose CRD is not installed has none."""
        try:
            query = {"labelSelector": labels}
            pages = self.pages(kind, namespace, query, slim=slim, most_bytes=most_bytes)
            return [item async for page in pages for item in page["items"] or ()]
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return []

    async def last_log_line(self, namespace: str, pod: str, container: str) -> str:
        path = f"{kinds.POD.path(namespace, pod)}/log"
        query = {"container": container, "tailLines": "1", "limitBytes": "400"}
        text = await self.transport.fetch(Request("GET", path, namespace, query))
        return text.decode(errors="replace").strip()

    async def watch(
        self, kind: Kind, namespace: str | None, query: Mapping[str, str], *, slim: bool = False
    ) -> AsyncGenerator[Json]:
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadata")} if slim else {}
        lifetime = str(random.randint(45, 60))
        watching = {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": lifetime}
        request = Request("GET", kind.path(namespace), namespace, {**query, **watching}, headers)
        async with aclosing(self.transport.lines(request)) as lines:
            async for line in lines:
                yield _decode_response(line)

    async def _call(self, request: Request) -> Json:
        return _decode_response(await self.transport.fetch(request))

    async def _fetch_page(self, request: Request, size: int) -> tuple[Json, int]:
        """Returns a page and its bytes. A page of one object is read whatever it holds."""
        most_bytes = MAX_PAGE_BYTES if size > 1 else MAX_RESPONSE_BYTES
        text = await self.transport.fetch(request, most_bytes)
        return _decode_response(text, whole=size > 1), len(text)


@asynccontextmanager
async def connect(
    program: str,
    on_response: Callable[[str, int], None] = lambda method, status: None,
    *,
    kubeconfig: str | None = None,
    context: str | None = None,
) -> AsyncIterator[Kube]:
    """Logs in and yields a client, or raises LoginError. `on_response` hears of every call."""
    login = await log_in(kubeconfig, context)
    async with new_http_session(login, program) as session:
        yield Kube(Transport(login, session, on_response))


def _list_request(
    kind: Kind, namespace: str | None, query: Mapping[str, str], *, slim: bool
) -> Request:
    headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadataList")} if slim else {}
    return Request("GET", kind.path(namespace), namespace, query, headers)


def _decode_response(text: bytes, *, whole: bool = False) -> Json:
    try:
        body: Json = decode(text, whole=whole)
    except ValueError as error:
        raise ApiError(0, f"the API server's answer is not JSON: {error}") from None
    return body
