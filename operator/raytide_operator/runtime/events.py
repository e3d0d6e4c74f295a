"""Events on RayClusters, sent in the background. Repeats and floods only raise a count."""

import asyncio
import itertools
import logging
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from raytide.api import names
from raytide.api.base import Json
from raytide.api.times import micro_timestamp
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube
from raytide_operator.runtime.cluster_store import Key, Tracked

log = logging.getLogger(__name__)

Value = TypeVar("Value")

_NOTE_BYTES = 1024
_BACKLOG = 8192
_PAUSE_WHILE_BEHIND = 0.2
_REMEMBERED = 4096
_REPEAT_SECONDS = 60.0
# The API server keeps an Event for an hour, so an older one may be gone.
_SERIES_SECONDS = 1800.0
# Beyond this many notes with one reason in this long, the rest are counted together.
_SIMILAR, _SIMILAR_SECONDS = 10, 600.0
_COMBINED = "More Events of this reason, combined. The operator's log has each."


@dataclass(frozen=True)
class _Event:
    cluster: Key
    uid: str
    type: str
    reason: str
    note: str


@dataclass
class _Series:
    name: str
    sent: float
    count: int = 1


class Events:
    """Every Event is also a line in the log, and a repeat is at most one a minute."""

    def __init__(self, kube: Kube, is_behind: Callable[[], bool] = lambda: False) -> None:
        self._kube, self._is_behind = kube, is_behind
        # Warnings go first, and then the oldest.
        self._backlog: asyncio.PriorityQueue[tuple[bool, int, _Event]] = asyncio.PriorityQueue()
        self._numbers = itertools.count()
        self._series: dict[_Event, _Series] = {}
        self._logged: dict[_Event, float] = {}
        self._similar: dict[_Event, list[float]] = {}

    def normal(self, tracked: Tracked, reason: str, note: str) -> None:
        self._record(_Event(tracked.key, tracked.uid, "Normal", reason, note))

    def warning(self, tracked: Tracked, reason: str, note: str) -> None:
        self._record(_Event(tracked.key, tracked.uid, "Warning", reason, note))

    async def run(self) -> None:
        while True:
            routine, _, event = await self._backlog.get()
            if routine and self._is_behind():
                # The API server's time is better spent on Pods.
                await asyncio.sleep(_PAUSE_WHILE_BEHIND)
            try:
                await self._send(event if event in self._series else self._combined(event))
            except ApiError as error:
                log.debug("an Event was lost: %s", error)

    def _record(self, event: _Event) -> None:
        now, logged = time.monotonic(), self._logged.get(event)
        if logged is None or now - logged >= _REPEAT_SECONDS:
            _remember(self._logged, event, now)
            level = logging.WARNING if event.type == "Warning" else logging.INFO
            details = {"cluster": str(event.cluster), "reason": event.reason}
            log.log(level, "%s", event.note, extra=details)
        routine = event.type == "Normal"
        if self._backlog.qsize() < (_BACKLOG if routine else 2 * _BACKLOG):
            self._backlog.put_nowait((routine, next(self._numbers), event))

    def _combined(self, event: _Event) -> _Event:
        now, combined = time.monotonic(), replace(event, note=_COMBINED)
        recent = [t for t in self._similar.get(combined, ()) if now - t < _SIMILAR_SECONDS]
        if len(recent) >= _SIMILAR:
            return combined
        _remember(self._similar, combined, [*recent, now])
        return event

    async def _send(self, event: _Event) -> None:
        now, series = time.monotonic(), self._series.get(event)
        if series is None or now - series.sent > _SERIES_SECONDS:
            name = f"{event.cluster.name}.{time.time_ns():x}"
            await self._kube.create(kinds.EVENT, _body(event, name))
            _remember(self._series, event, _Series(name, now))
            return
        series.count += 1
        if now - series.sent >= _REPEAT_SECONDS:
            series.sent = now
            patch = {
                "series": {"count": series.count, "lastObservedTime": micro_timestamp(time.time())}
            }
            await self._kube.patch(kinds.EVENT, event.cluster.namespace, series.name, patch)


def _remember(memory: dict[_Event, Value], event: _Event, value: Value) -> None:
    memory[event] = value
    if len(memory) > _REMEMBERED:
        del memory[next(iter(memory))]


def _body(event: _Event, name: str) -> Json:
    return {
        "apiVersion": kinds.EVENT.api_version,
        "kind": kinds.EVENT.name,
        "metadata": {"name": name, "namespace": event.cluster.namespace},
        "regarding": {
            "apiVersion": names.API_VERSION,
            "kind": names.KIND,
            "namespace": event.cluster.namespace,
            "name": event.cluster.name,
            "uid": event.uid,
        },
        "eventTime": micro_timestamp(time.time()),
        "type": event.type,
        "reason": event.reason,
        "action": "Reconcile",
        "note": event.note.encode()[:_NOTE_BYTES].decode(errors="ignore"),
        "reportingController": "raycluster-controller",
        "reportingInstance": socket.gethostname(),
    }
