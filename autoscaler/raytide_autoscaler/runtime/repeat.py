"""Running a task beside the loop again and again, whatever goes wrong in it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from raytide.kube.client import ApiError
from raytide.kube.retry import Backoff
from raytide_autoscaler.gcs.client import GcsError
from raytide_autoscaler.runtime.metrics import AutoscalerMetrics

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 2.0, 20.0
_SHORTEST_PAUSE = 0.1


async def repeat(
    purpose: str,
    step: Callable[[], Awaitable[float]],
    metrics: AutoscalerMetrics,
    sooner: asyncio.Event | None = None,
) -> None:
    """Calls `step` forever, pausing for the seconds that it returns, or backing off if it fails.

    Setting `sooner` cuts a pause short, but not a back-off.
    """
    backoff, sooner = Backoff(_FIRST_PAUSE, _LONGEST_PAUSE), sooner or asyncio.Event()
    loop = asyncio.get_running_loop()
    while True:
        sooner.clear()
        try:
            pause = await step()
            backoff.reset()
        except (ApiError, GcsError) as error:
            level = logging.DEBUG if backoff.failures else logging.WARNING
            log.log(level, "cannot %s: %s", purpose, error)
            pause = backoff.failed()
        except Exception:
            # No error ends the sidecar, since a restart would meet the same input.
            log.exception("cannot %s", purpose)
            metrics.errors.labels("internal").inc()
            pause = backoff.failed()
        if backoff.failures:
            await asyncio.sleep(pause)
            continue
        # A timer for the shortest pause as well would double the wake-ups of a quiet cluster.
        earliest = loop.time() + _SHORTEST_PAUSE
        with suppress(TimeoutError):
            async with asyncio.timeout(pause):
                await sooner.wait()
        await asyncio.sleep(earliest - loop.time())
