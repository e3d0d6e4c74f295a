"""Writing an object's status, and the Warning Events that come with it."""

import time
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from raytide.kube.client import ApiError, Kube
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide_operator.runtime.caches import Caches
from raytide_operator.runtime.events import EventRecorder
from raytide_operator.runtime.object_store import CachedObject

_LONGEST_DELAY = 10.0


class StatusWriter:
    def __init__(self, kube: Kube, caches: Caches, events: EventRecorder) -> None:
        self._kube, self._caches, self._events = kube, caches, events

    async def write(
        self,
        cached: CachedObject[Any],
        status: Json | None,
        warnings: Iterable[Cause] = (),
        *,
        can_wait: bool = False,
        version: str | None = None,
    ) -> None:
        """Replaces the status, then records the warnings. None means that it has not changed.

        While the queue is behind, a status that `can_wait` is left for a later reconcile, and
        `cached.status_due_since` says so. With `version`, the write raises a conflict unless the
        object still has that resourceVersion.
        """
        now = time.monotonic()
        since, cached.status_due_since = cached.status_due_since or now, None
        if status is None:
            return
        store, queue = self._caches.stores[cached.kind], self._caches.queues[cached.kind]
        if can_wait and now - since < _LONGEST_DELAY and queue.is_behind():
            cached.status_due_since = since
            return
        patch: list[Json] = [
            {"op": "test", "path": "/metadata/uid", "value": cached.uid},
            {"op": "add", "path": "/status", "value": status},
        ]
        if version:
            patch.append({"op": "replace", "path": "/metadata/resourceVersion", "value": version})
        try:
            store.update(await self._kube.patch(cached.kind, *cached.key, patch, part="status"))
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            store.remove(cached.uid)
            return
        for cause in warnings:
            self._events.warning(cached, cause.reason, cause.message)
