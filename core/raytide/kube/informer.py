"""A list-then-watch loop that keeps slim records of objects, and tells of each change."""

import asyncio
import logging
import random
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from http import HTTPStatus
from typing import Generic, TypeVar

from raytide.api.base import Json
from raytide.kube.client import ApiError, Kube
from raytide.kube.kinds import Kind

log = logging.getLogger(__name__)

Record = TypeVar("Record")

_PAGE_SIZE = 500
_UNAVAILABLE_PAUSE = 15.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 5.0


@dataclass(frozen=True)
class Source:
    kind: Kind
    namespace: str | None = None
    labels: str = ""
    fields: str = ""
    metadata_only: bool = False
    # Another project's kind, which may not be installed or not be ours to read.
    optional: bool = False


class Informer(Generic[Record]):
    """`on_change(old, new)` gets None as `old` for a new object and as `new` for a deleted one."""

    def __init__(
        self,
        kube: Kube,
        source: Source,
        read: Callable[[Json], Record],
        on_change: Callable[[Record | None, Record | None], None],
    ) -> None:
        self.records: dict[str, Record] = {}
        self.synced = asyncio.Event()
        # Why the records may be out of date.
        self.error: ApiError | None = None
        # The status that says why an optional kind has no records.
        self.unavailable: int | None = None
        self._kube, self._source, self._read, self._on_change = kube, source, read, on_change
        selectors = {"labelSelector": source.labels, "fieldSelector": source.fields}
        self._query = {key: value for key, value in selectors.items() if value}
        self._version: str | None = None

    def distrust(self) -> None:
        """The next run begins with a list, and `synced` waits for it."""
        self._version = None
        self.synced.clear()

    async def run(self) -> None:
        loop, pause = asyncio.get_running_loop(), _FIRST_PAUSE
        while True:
            began = loop.time()
            try:
                await self._watch(self._version or await self._list())
            except ApiError as error:
                # Listing again shows at once when the server is back; a quiet watch would not.
                self._version = None
                if self._source.optional and error.status in (403, 404):
                    await self._do_without(error.status)
                elif error.status != HTTPStatus.GONE:
                    self._note(error)
            # A watch that fails or ends at once is not reopened in a tight loop.
            if loop.time() - began > _LONGEST_PAUSE:
                pause = _FIRST_PAUSE
            else:
                await asyncio.sleep(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE)

    async def _do_without(self, status: int) -> None:
        for uid in list(self.records):
            self._store(uid, None)
        self.error, self.unavailable = None, status
        self.synced.set()
        await asyncio.sleep(_UNAVAILABLE_PAUSE)

    async def _list(self) -> str:
        source, listed = self._source, dict[str, Record]()

        async def fetch(more: Mapping[str, str]) -> Json:
            query = {**self._query, "limit": str(_PAGE_SIZE), **more}
            return await self._kube.list_page(
                source.kind, source.namespace, query, slim=source.metadata_only
            )

        async def read(page: Json) -> None:
            listed.update(
                (item["metadata"]["uid"], self._read(item)) for item in page["items"] or ()
            )

        page = await fetch({})
        while token := page["metadata"].get("continue"):
            # The server encodes the next page while this one is read.
            page, _ = await asyncio.gather(fetch({"continue": token}), read(page))
        await read(page)
        # Deletions go first: a listed object may have taken the name of a vanished one.
        for uid in self.records.keys() - listed.keys():
            self._store(uid, None)
        for uid, record in listed.items():
            self._store(uid, record)
        self.error = self.unavailable = None
        self.synced.set()
        self._version = str(page["metadata"]["resourceVersion"])
        return self._version

    async def _watch(self, version: str) -> None:
        source = self._source
        query = self._query | {"resourceVersion": version}
        stream = self._kube.watch(source.kind, source.namespace, query, slim=source.metadata_only)
        async with aclosing(stream) as events:
            async for event in events:
                change, body = event["type"], event["object"]
                if change == "ERROR":
                    raise ApiError(body.get("code", 0), body.get("message", "the watch failed"))
                self._version = body["metadata"]["resourceVersion"]
                if change == "BOOKMARK":
                    continue
                uid = body["metadata"]["uid"]
                self._store(uid, None if change == "DELETED" else self._read(body))

    def _store(self, uid: str, record: Record | None) -> None:
        old = self.records.pop(uid, None)
        if record is not None:
            self.records[uid] = record
        if old != record:
            self._on_change(old, record)

    def _note(self, error: ApiError) -> None:
        if self.error is None:
            log.warning("cannot watch %s: %s", self._source.kind.plural, error)
        self.error = error
