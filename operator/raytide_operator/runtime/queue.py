"""The work queue: keys are deduplicated, and never worked on twice at once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from raytide.kube.client import ApiError

log = logging.getLogger(__name__)

Key = TypeVar("Key", bound=Hashable)

_FIRST_RETRY, _LONGEST_RETRY = 0.05, 30.0


class WorkQueue(Generic[Key]):
    def __init__(self) -> None:
        self._ready: asyncio.Queue[Key] = asyncio.Queue()
        self._wanted: set[Key] = set()
        self._started: dict[Key, float] = {}
        self._timers: dict[Key, asyncio.TimerHandle] = {}
        self._failures: dict[Key, int] = {}

    def __len__(self) -> int:
        return len(self._wanted)

    def add(self, key: Key) -> None:
        """A key that is being worked on is queued again when that work ends."""
        if key not in self._wanted:
            self._wanted.add(key)
            if key not in self._started:
                self._ready.put_nowait(key)

    def longest_running(self) -> float:
        now = asyncio.get_running_loop().time()
        return now - min(self._started.values(), default=now)

    async def work(self, handle: Callable[[Key], Awaitable[float | None]]) -> None:
        """Runs one worker. `handle` returns the seconds until the key is due again, if it is."""
        loop = asyncio.get_running_loop()
        while True:
            key = await self._ready.get()
            self._wanted.remove(key)
            self._started[key] = loop.time()
            if timer := self._timers.pop(key, None):
                timer.cancel()
            delay = await self._attempt(key, handle)
            del self._started[key]
            if key in self._wanted:
                self._ready.put_nowait(key)
            elif delay is not None:
                self._timers[key] = loop.call_later(delay, self.add, key)
            # A pass that makes no call would otherwise never let the watches run.
            await asyncio.sleep(0)

    async def _attempt(
        self, key: Key, handle: Callable[[Key], Awaitable[float | None]]
    ) -> float | None:
        try:
            delay = await handle(key)
        except Exception as error:
            # Whatever goes wrong with one key, the others carry on.
            unforeseen = not isinstance(error, ApiError)
            log.warning("pass failed: %s", error, extra={"cluster": str(key)}, exc_info=unforeseen)
            failures = self._failures[key] = min(self._failures.get(key, 0) + 1, 20)
            return min(_FIRST_RETRY * 2.0**failures, _LONGEST_RETRY)
        self._failures.pop(key, None)
        return delay
