"""The work queue: keys are deduplicated, and never worked on twice at once."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from raytide.kube.client import ApiError

log = logging.getLogger(__name__)

Key = TypeVar("Key", bound=Hashable)

_FIRST_RETRY, _LONGEST_RETRY = 0.05, 30.0
_BEHIND = 32


class WorkQueue(Generic[Key]):
    def __init__(self) -> None:
        # Whether each wanted key is urgent. Those not being worked on also stand in a line.
        self._wanted: dict[Key, bool] = {}
        self._lines: dict[bool, OrderedDict[Key, None]] = {
            True: OrderedDict(),
            False: OrderedDict(),
        }
        self._in_line = asyncio.Semaphore(0)
        self._started: dict[Key, float] = {}
        self._timers: dict[Key, asyncio.TimerHandle] = {}
        self._failures: dict[Key, int] = {}

    def __len__(self) -> int:
        return len(self._wanted)

    def is_behind(self) -> bool:
        """Whether so many keys wait that whatever can be put off should be."""
        return len(self._wanted) >= _BEHIND

    def add(self, key: Key, *, urgent: bool = False) -> None:
        """A key that is being worked on is queued again when that work ends."""
        was_urgent = self._wanted.get(key)
        self._wanted[key] = urgent or bool(was_urgent)
        if key in self._started:
            return
        if was_urgent is None:
            self._line_up(key)
        elif urgent and not was_urgent:
            self._lines[True][key] = self._lines[False].pop(key)

    def longest_running(self) -> float:
        now = asyncio.get_running_loop().time()
        return now - min(self._started.values(), default=now)

    async def work(self, handle: Callable[[Key], Awaitable[float | None]]) -> None:
        """Runs one worker. `handle` returns the seconds until the key is due again, if it is."""
        loop = asyncio.get_running_loop()
        while True:
            await self._in_line.acquire()
            key, _ = (self._lines[True] or self._lines[False]).popitem(last=False)
            del self._wanted[key]
            self._started[key] = loop.time()
            if timer := self._timers.pop(key, None):
                timer.cancel()
            delay = await self._attempt(key, handle)
            del self._started[key]
            if key in self._wanted:
                self._line_up(key)
            elif delay is not None:
                self._timers[key] = loop.call_later(delay, self.add, key)
            # A pass that makes no call would otherwise never let the watches run.
            await asyncio.sleep(0)

    def _line_up(self, key: Key) -> None:
        self._lines[self._wanted[key]][key] = None
        self._in_line.release()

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
