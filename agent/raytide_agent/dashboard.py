"""The one gateway to Ray: HTTP calls to the dashboard."""

import codecs
import io
import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, contextmanager
from http import HTTPStatus
from urllib.parse import quote

import aiohttp
from yarl import URL

from raytide.kube.errors import describe_error
from raytide.meta.base import Json
from raytide.meta.limits import measure
from raytide_agent.redaction import secret_parts
from raytide_agent.replies import (
    DashboardError,
    JobRecord,
    Node,
    read_cause,
    read_job,
    read_name,
    read_nodes,
    read_rows,
    sends_plain_log_files,
)
from raytide_agent.settings import DashboardSettings

MAX_REPLY_BYTES = 4 * 2**20
_MOST_NODES = 2_000
_TIMEOUT = aiohttp.ClientTimeout(total=10, sock_connect=3)
# The dashboard waits 10 s for the head's job agent, which then connects to Ray.
_JOB_AGENT_TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=3)
# The first config starts Serve, and the dashboard waits 60 s for its proxy.
_SERVE_TIMEOUT = aiohttp.ClientTimeout(total=90, sock_connect=3)
_SERVE_PATH = "/api/serve/applications/"
# The state API's own limit.
_MOST_ROWS = 10_000
_LOG_SECONDS = 600
_LOG_TIMEOUT = aiohttp.ClientTimeout(total=_LOG_SECONDS, sock_connect=3, sock_read=10)


class Dashboard:
    """Calls one dashboard, and raises DashboardError for every way in which a call can fail."""

    def __init__(self, settings: DashboardSettings, http: aiohttp.ClientSession) -> None:
        self._url, self._token, self._http = settings.url, settings.token, http

    async def session(self) -> str:
        """Returns a name that changes when the GCS starts empty.

        A Ray that gives no session_name is known by its head node, which changes at least as often.
        """
        if name := read_name(await self._call("GET", "/api/version"), "session_name"):
            return name
        for node in await self.alive_nodes():
            if node.is_head and node.node_id:
                return f"head_{node.node_id}"
        raise DashboardError(0, "the dashboard names neither its session nor its head node")

    async def job(self, submission_id: str) -> JobRecord | None:
        """Returns the record under this id, or None if Ray has none."""
        try:
            return read_job(await self._call("GET", _job_path(submission_id)))
        except DashboardError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    async def submit(self, request: Json) -> None:
        await self._call("POST", "/api/jobs/", body=request)

    async def stop(self, submission_id: str) -> None:
        await self._call("POST", f"{_job_path(submission_id)}/stop")

    async def alive_nodes(self) -> list[Node]:
        return await self._nodes("state", "ALIVE")

    async def node(self, node_id: str) -> Node | None:
        return next(iter(await self._nodes("node_id", node_id)), None)

    async def serve_details(self) -> object:
        return await self._call("GET", _SERVE_PATH)

    async def deploy(self, config: Json) -> None:
        """Hands Serve a config. It is accepted, and not yet running, when this returns."""
        async with self._open("PUT", self._locate(_SERVE_PATH), _SERVE_TIMEOUT, config):
            pass

    async def rows(self, resource: str, state: str, *, detail: bool = False) -> list[Json]:
        """Returns the actors, tasks, nodes or placement groups that are in a state."""
        query = {"filter_keys": "state", "filter_predicates": "=", "filter_values": state}
        query |= {"limit": str(_MOST_ROWS), "detail": str(detail)}
        return read_rows(await self._call("GET", f"/api/v0/{resource}", query))

    async def tail_log(
        self, submission_id: str, silence: float | None = None
    ) -> AsyncGenerator[bytes]:
        """Yields a job's log from its start, as it grows, until a byte that is not UTF-8."""
        url = self._locate(f"{_job_path(submission_id)}/logs/tail")
        timeout = aiohttp.ClientWSTimeout(ws_receive=silence, ws_close=0.05)
        with self._as_dashboard_error():
            async with self._http.ws_connect(url, headers=self._headers(), timeout=timeout) as tail:
                async for message in tail:
                    if message.type is aiohttp.WSMsgType.TEXT:
                        yield message.data.encode()
        if tail.close_code != aiohttp.WSCloseCode.OK:
            raise DashboardError(0, "the log's stream was cut")

    async def read_log(self, submission_id: str, node_id: str) -> AsyncGenerator[bytes]:
        """Yields a job's log as it is now, with the line endings that `tail_log` gives it.

        This asks the state API for the file. The Jobs API would hold all of it in memory, and fail
        on a byte that is not UTF-8. An older Ray has only the stream, which ends seconds later.
        """
        if sends_plain_log_files(await self._call("GET", "/api/version")):
            chunks = self._read_log_file(submission_id, node_id)
        else:
            chunks = self.tail_log(submission_id, _LOG_TIMEOUT.sock_read)
        async with aclosing(chunks):
            async for chunk in chunks:
                yield chunk

    async def _read_log_file(self, submission_id: str, node_id: str) -> AsyncGenerator[bytes]:
        file = {"node_id": node_id, "filename": f"job-driver-{submission_id}.log"}
        url = self._locate(
            "/api/v0/logs/file", file | {"lines": "-1", "timeout": f"{_LOG_SECONDS}"}
        )
        lines = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("latin-1")(), True)
        async with self._open("GET", url, _LOG_TIMEOUT) as response:
            async for chunk in response.content.iter_any():
                yield lines.decode(chunk).encode("latin-1")
        yield lines.decode(b"", final=True).encode("latin-1")

    async def _nodes(self, key: str, value: str) -> list[Node]:
        query = {"filter_keys": key, "filter_predicates": "=", "filter_values": value}
        query |= {"limit": str(_MOST_NODES)}
        return read_nodes(await self._call("GET", "/api/v0/nodes", query))

    async def _call(
        self, method: str, path: str, query: Mapping[str, str] = {}, body: Json | None = None
    ) -> object:
        timeout = _TIMEOUT if method == "GET" else _JOB_AGENT_TIMEOUT
        async with self._open(method, self._locate(path, query), timeout, body) as response:
            text = await _read_body(response)
        if excess := measure(text).excess:
            raise DashboardError(0, f"the dashboard's answer {excess}")
        try:
            return json.loads(text.decode(errors="replace"))
        except ValueError:
            raise DashboardError(0, f"the answer from {self._url} is not JSON") from None

    @asynccontextmanager
    async def _open(
        self, method: str, url: URL, timeout: aiohttp.ClientTimeout, body: Json | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        with self._as_dashboard_error():
            headers = self._headers()
            async with self._http.request(
                method, url, json=body, headers=headers, timeout=timeout
            ) as response:
                if response.status != HTTPStatus.OK:
                    text = (await _read_body(response)).decode(errors="replace")
                    cause = read_cause(text, secret_parts(body))
                    raise _refusal(response.status, cause, sent_token=bool(headers))
                yield response

    @contextmanager
    def _as_dashboard_error(self) -> Iterator[None]:
        try:
            yield
        except (aiohttp.ClientError, TimeoutError, OSError) as error:
            message = f"no answer from the dashboard at {self._url}: {describe_error(error)}"
            raise DashboardError(0, message) from None

    def _locate(self, path: str, query: Mapping[str, str] = {}) -> URL:
        return self._url.with_path(path, encoded=True).with_query(query)

    def _headers(self) -> dict[str, str]:
        try:
            token = self._token.read()
        except (OSError, ValueError) as error:
            raise DashboardError(0, f"cannot read Ray's token: {error}") from None
        if token and not token.isprintable():
            raise DashboardError(0, "Ray's token holds a line break or a control character")
        return {"Authorization": f"Bearer {token}"} if token else {}


@asynccontextmanager
async def connect_dashboard(settings: DashboardSettings) -> AsyncIterator[Dashboard]:
    """Yields a client that uses no proxy and follows no redirect."""
    async with aiohttp.ClientSession(
        # A new head has a new address.
        connector=aiohttp.TCPConnector(use_dns_cache=False),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=_TIMEOUT,
        auto_decompress=False,
        headers={"Accept-Encoding": "identity"},
        middlewares=(_refuse_redirect,),
    ) as http:
        yield Dashboard(settings, http)


async def _refuse_redirect(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Fails on a redirect. aiohttp has no option for that when it opens a WebSocket."""
    response = await send(request)
    if HTTPStatus.MULTIPLE_CHOICES <= response.status < HTTPStatus.BAD_REQUEST:
        response.close()
        raise DashboardError(response.status, "the dashboard answered with a redirect")
    return response


def _job_path(submission_id: str) -> str:
    return f"/api/jobs/{quote(submission_id, safe='')}"


async def _read_body(response: aiohttp.ClientResponse) -> bytes:
    text = bytearray()
    async for chunk in response.content.iter_any():
        text += chunk
        if len(text) > MAX_REPLY_BYTES:
            raise DashboardError(0, f"the dashboard's answer is over {MAX_REPLY_BYTES} bytes")
    return bytes(text)


def _refusal(status: int, cause: str, *, sent_token: bool) -> DashboardError:
    if status == HTTPStatus.FORBIDDEN and sent_token:
        cause = "the token is not the cluster's. Was its Secret changed after the head started?"
    elif status == HTTPStatus.UNAUTHORIZED and sent_token:
        cause = "RAY_AUTH_MODE is token here, but the head seems to run without auth."
    elif status == HTTPStatus.UNAUTHORIZED:
        cause = "it wants a token, and there is none. Set the cluster's spec.authOptions."
    return DashboardError(status, f"the dashboard answered {status}: {cause}")
