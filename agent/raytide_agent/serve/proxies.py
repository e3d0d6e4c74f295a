"""Asking Serve's HTTP proxies for their health."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus

import aiohttp

from raytide.protocol.serve import HEALTH_PATH, IDLE_HEADER
from raytide_agent.serve.decide import NOT_LISTENING, ProxyCheck

CheckProxy = Callable[[str], Awaitable[ProxyCheck | None]]

_TIMEOUT = aiohttp.ClientTimeout(total=2)


async def check_proxy(url: str) -> ProxyCheck | None:
    """Returns what the proxy at this URL says, or None if no answer comes.

    As with the kubelet's probes, a certificate is not checked: it does not name the Pod.
    """
    try:
        async with (
            aiohttp.ClientSession(timeout=_TIMEOUT) as http,
            http.get(url + HEALTH_PATH, ssl=False, allow_redirects=False) as response,
        ):
            idle = None
            with suppress(ValueError):
                idle = float(response.headers.get(IDLE_HEADER, ""))
            return ProxyCheck(response.status == HTTPStatus.OK, idle)
    except aiohttp.ClientConnectorError as error:
        return NOT_LISTENING if isinstance(error.os_error, ConnectionRefusedError) else None
    except (aiohttp.ClientError, TimeoutError):
        return None
