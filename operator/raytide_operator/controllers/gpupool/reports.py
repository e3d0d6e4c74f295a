"""Reading the autoscalers' reports. The watch shows only that one has changed."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

from raytide.kube.client import ApiError, Kube
from raytide.meta import kinds, names
from raytide.meta.owners import Owner, controller_uid
from raytide.protocol.report import REPORT_KEY, Report, read_report

log = logging.getLogger(__name__)

# While nobody waits, a report serves only the accounts.
_PERIOD_AT_REST = 5.0
READS_AT_ONCE = 8
# The shortest pause between two reads of one namespace's reports, for each byte of the first.
_SECONDS_PER_BYTE = 2e-6
_SHORTEST_PAUSE, _SECONDS_PER_CHANGE = 0.001, 1e-5
_PAUSE_AFTER_ERROR = 2.0


@dataclass
class _Entry:
    cluster: str
    report: Report | None = None
    read_at: float = -math.inf


class Reports:
    """`on_read` is told of each cluster whose report has been read anew."""

    def __init__(self, kube: Kube, on_read: Callable[[Owner], None]) -> None:
        self._kube, self._on_read = kube, on_read
        self._entries: dict[Owner, _Entry] = {}
        self._changed, self._reading = set[Owner](), set[Owner]()
        self._paused_until: dict[str, float] = {}
        self._wake = asyncio.Event()
        # While somebody waits, every change is read at once, and these clusters' first.
        self._urgent: Collection[Owner] | None = ()

    def of(self, owner: Owner) -> Report | None:
        return entry.report if (entry := self._entries.get(owner)) else None

    @property
    def are_current(self) -> bool:
        return not (self._changed or self._reading)

    def follow(self, owner: Owner, cluster: str) -> None:
        if owner not in self._entries:
            self._entries[owner] = _Entry(cluster)
            self.note_change(owner)

    def forget(self, owner: Owner) -> None:
        self._entries.pop(owner, None)
        self._changed.discard(owner)

    def note_change(self, owner: Owner) -> None:
        if owner in self._entries:
            self._changed.add(owner)
            self._wake.set()

    def hurry(self, first: Collection[Owner] | None) -> None:
        """Sets whose reports to read first. None means that nobody waits."""
        self._urgent = first
        if first is not None and self._changed:
            self._wake.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            while True:
                self._wake.clear()
                now, ready = time.monotonic(), self._changed - self._reading
                due = {owner: self._due(owner) for owner in ready}
                first = self._urgent or ()
                order = sorted(ready, key=lambda o: (o not in first, self._entries[o].read_at))
                starting = [owner for owner in order if due[owner] <= now]
                for owner in starting[: READS_AT_ONCE - len(self._reading)]:
                    self._changed.remove(owner)
                    self._reading.add(owner)
                    group.create_task(self._read(owner, self._entries[owner]))
                later = min((at - now for at in due.values() if at > now), default=None)
                with suppress(TimeoutError):
                    async with asyncio.timeout(later):
                        await self._wake.wait()
                # Changes come in floods, and each turn sorts all that wait.
                await asyncio.sleep(_SHORTEST_PAUSE + len(ready) * _SECONDS_PER_CHANGE)

    def _due(self, owner: Owner) -> float:
        period = _PERIOD_AT_REST if self._urgent is None else 0
        return max(
            self._entries[owner].read_at + period, self._paused_until.get(owner.namespace, 0)
        )

    async def _read(self, owner: Owner, entry: _Entry) -> None:
        name, pause = names.report_config_map(entry.cluster), _PAUSE_AFTER_ERROR
        try:
            body = await self._kube.get(kinds.CONFIG_MAP, owner.namespace, name)
            is_own = body is not None and controller_uid(body["metadata"]) == owner.uid
            entry.report = read_report(body) if is_own else None
            pause = _SECONDS_PER_BYTE * len(((body or {}).get("data") or {}).get(REPORT_KEY, ""))
        except ApiError as error:
            log.debug("cannot read the report of %s/%s: %s", owner.namespace, entry.cluster, error)
            self.note_change(owner)
        finally:
            self._reading.remove(owner)
        entry.read_at = now = time.monotonic()
        self._paused_until = {ns: until for ns, until in self._paused_until.items() if until > now}
        self._paused_until[owner.namespace] = self._paused_until.get(owner.namespace, now) + pause
        self._on_read(owner)
        self._wake.set()
