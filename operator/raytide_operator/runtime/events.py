"""Events on RayClusters. They are sent in the background, and a repeat only raises a count."""

import asyncio
import logging
import socket
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from raytide.api import names
from raytide.api.base import Json
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube
from raytide_operator.runtime.cluster_store import Key, Tracked

log = logging.getLogger(__name__)

_NOTE_BYTES = 1024
_BACKLOG = 4096
_REMEMBERED = 4096
_REPEAT_SECONDS = 60.0
# The API server keeps an Event for an hour, so an older one may be gone.
_SERIES_SECONDS = 1800.0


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
    """Every Event is also a line in the log."""

    def __init__(self, kube: Kube) -> None:
        self._kube = kube
        self._backlog: asyncio.Queue[_Event] = asyncio.Queue(_BACKLOG)
        self._series: dict[_Event, _Series] = {}

    def normal(self, tracked: Tracked, reason: str, note: str) -> None:
        self._record(_Event(tracked.key, tracked.uid, "Normal", reason, note))

    def warning(self, tracked: Tracked, reason: str, note: str) -> None:
        self._record(_Event(tracked.key, tracked.uid, "Warning", reason, note))

    async def run(self) -> None:
        while True:
            event = await self._backlog.get()
            try:
                await self._send(event)
            except ApiError as error:
                log.debug("an Event was lost: %s", error)

    def _record(self, event: _Event) -> None:
        level = logging.WARNING if event.type == "Warning" else logging.INFO
        log.log(
            level, "%s", event.note, extra={"cluster": str(event.cluster), "reason": event.reason}
        )
        if not self._backlog.full():
            self._backlog.put_nowait(event)

    async def _send(self, event: _Event) -> None:
        now, series = time.monotonic(), self._series.get(event)
        if series is None or now - series.sent > _SERIES_SECONDS:
            name = f"{event.cluster.name}.{time.time_ns():x}"
            await self._kube.create(kinds.EVENT, _body(event, name))
            self._series[event] = _Series(name, now)
            if len(self._series) > _REMEMBERED:
                del self._series[next(iter(self._series))]
            return
        series.count += 1
        if now - series.sent >= _REPEAT_SECONDS:
            series.sent = now
            patch = {"series": {"count": series.count, "lastObservedTime": _now()}}
            await self._kube.patch(kinds.EVENT, event.cluster.namespace, series.name, patch)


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
        "eventTime": _now(),
        "type": event.type,
        "reason": event.reason,
        "action": "Reconcile",
        "note": event.note.encode()[:_NOTE_BYTES].decode(errors="ignore"),
        "reportingController": "raycluster-controller",
        "reportingInstance": socket.gethostname(),
    }


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
