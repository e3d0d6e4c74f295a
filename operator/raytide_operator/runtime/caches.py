"""The operator's caches of the API server. A change in one queues the object that it concerns."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Any

from raytide.kube.client import Kube
from raytide.kube.informer import OnChange, Record, Records
from raytide.kube.reflector import Source, Store
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner
from raytide_operator.runtime.fair_reflector import FairReflector
from raytide_operator.runtime.object_store import CachedObject, ObjectKey, ObjectStore
from raytide_operator.runtime.owned.record import OwnedObject, read_owned
from raytide_operator.runtime.owned.store import OwnedStore
from raytide_operator.runtime.queue import WorkQueue
from raytide_operator.runtime.rate_limiter import cpu_limiter
from raytide_operator.settings import OperatorSettings

# No Secret's data arrives by a watch, and no ConfigMap's as it changes.
_METADATA_ONLY = (kinds.SECRET, kinds.CONFIG_MAP, kinds.SERVICE_ACCOUNT)


class Caches:
    """The watches of all controllers. `on_unreadable` is told the kind of each skipped object."""

    def __init__(
        self, kube: Kube, settings: OperatorSettings, on_unreadable: Callable[[Kind], None]
    ) -> None:
        self.stores: dict[Kind, ObjectStore[Any]] = {}
        self.queues: dict[Kind, WorkQueue] = {}
        self.owned = OwnedStore()
        self._kube, self._settings = kube, settings
        self._new_reflector = partial(
            FairReflector, kube, on_unreadable=on_unreadable, limiter=cpu_limiter()
        )
        self._reflectors: list[FairReflector] = []
        self._last_of_kind: dict[Kind, FairReflector] = {}
        self._handlers: dict[Source, list[OnChange[Any]]] = {}
        self._tasks: list[asyncio.Task[None]] = []

    def watch(
        self, source: Source, read: Callable[[Json], Record], on_change: OnChange[Record]
    ) -> None:
        """Calls `on_change` with what `read` keeps of each object that changes.

        Callers that give the same source share one watch, which uses the first caller's `read`.
        """

        def tell_all(old: Record | None, new: Record | None) -> None:
            for handler in handlers:
                handler(old, new)

        if not (handlers := self._handlers.setdefault(source, [])):
            self._add_reflectors(source, Records(read, tell_all))
        handlers.append(on_change)

    def watch_resources(self, store: ObjectStore[Any], queue: WorkQueue, *, optional: bool) -> None:
        """Keeps a controller's own kind in its store, and queues each object that changes."""
        self.stores[store.kind], self.queues[store.kind] = store, queue
        source = Source(
            store.kind, labels=self._settings.selector_for(store.kind), optional=optional
        )
        self._add_reflectors(source, _QueueingStore(store, queue))

    def watch_owned(
        self,
        owner_kind: Kind,
        source: Source,
        label: str,
        needs_reconcile: Callable[[Any, OwnedObject, OwnedObject], bool],
    ) -> None:
        """Caches the source's objects, and queues their owners. `label` gives an owner's name."""

        def on_change(old: OwnedObject | None, new: OwnedObject | None) -> None:
            self.owned.observe(old, new)
            for owned in filter(None, (old, new)):
                owner = self.find_owner(owner_kind, owned.owner, owned.owner_name)
                if owner and (not (old and new) or needs_reconcile(owner.state, old, new)):
                    self.queues[owner_kind].add(owner.key)

        kind = source.kind
        optional = source.optional or kind in kinds.OPTIONAL_CHILDREN
        source = replace(source, metadata_only=kind in _METADATA_ONLY, optional=optional)
        self.watch(source, partial(read_owned, kind, label), on_change)

    def unscoped_reflector(self, source: Source, store: Store) -> FairReflector:
        """Returns a reflector, for the caller to run, that ignores --namespaces."""
        return self._new_reflector(source, store)

    def find_owner(self, kind: Kind, owner: Owner, name: str) -> CachedObject[Any] | None:
        """Returns the object that an owner reference names, or else the one of this name."""
        store = self.stores[kind]
        return store.find(owner) or store.get(ObjectKey(owner.namespace, name))

    def is_installed(self, kind: Kind) -> bool:
        """Whether the API server serves an optional kind that is being watched."""
        return self._last_of_kind[kind].unavailable != HTTPStatus.NOT_FOUND

    def serves(self, kind: Kind) -> bool:
        """Whether a controller runs for the kind, and can list it."""
        return kind in self.stores and not self._last_of_kind[kind].unavailable

    def restart(self, group: asyncio.TaskGroup) -> None:
        """Lists everything anew, and then watches it, in tasks of the group."""
        for task in self._tasks:
            task.cancel()
        for reflector in self._reflectors:
            reflector.force_relist()
        self._tasks = [group.create_task(reflector.run()) for reflector in self._reflectors]

    def queue_all(self) -> None:
        for kind, store in self.stores.items():
            for cached in store:
                self.queues[kind].add(cached.key, urgent=_has_unseen_edit(cached.body))

    async def wait_for_sync(self) -> None:
        await asyncio.gather(*(reflector.synced.wait() for reflector in self._reflectors))

    def lags(self, namespace: str) -> bool:
        """Whether some of the namespace's objects are read slowly, and may yet have to arrive."""
        return any(reflector.lags(namespace) for reflector in self._reflectors)

    def sync_problem(self) -> str | None:
        for reflector in self._reflectors:
            if reflector.error or not reflector.synced.is_set():
                return f"a cache is not in sync: {reflector.error or 'still listing'}"
        return None

    async def refresh(self, cached: CachedObject[Any]) -> bool:
        """Reads an object from the API server into its store. Returns whether it still exists."""
        store, fresh = self.stores[cached.kind], await self._read(cached.kind, cached.key)
        if fresh is None:
            store.remove(cached.uid)
        else:
            store.put(fresh)
        return store.get(cached.key) is cached

    async def _read(self, kind: Kind, key: ObjectKey) -> Json | None:
        """Gets an object. One that was relabelled for another operator reads as gone."""
        if not (selector := self._settings.selector_for(kind)):
            return await self._kube.get(kind, *key)
        query = {"labelSelector": selector, "fieldSelector": f"metadata.name={key.name}"}
        page = await self._kube.list_page(kind, key.namespace, query)
        return next(iter(page["items"] or ()), None)

    def _add_reflectors(self, source: Source, store: Store) -> None:
        for namespace in self._settings.namespaces_for(source.kind):
            reflector = self._new_reflector(replace(source, namespace=namespace), store)
            self._reflectors.append(reflector)
            self._last_of_kind[source.kind] = reflector


class _QueueingStore:
    """Puts each object from a watch into its store and its queue."""

    def __init__(self, store: ObjectStore[Any], queue: WorkQueue) -> None:
        self._store, self._queue = store, queue

    def put(self, body: Json) -> None:
        self._store.put(body)
        self._queue.add(ObjectKey.of(body), urgent=_has_unseen_edit(body))

    def remove(self, uid: str) -> None:
        self._store.remove(uid)

    def held(self) -> Iterable[tuple[str, str]]:
        return ((each.uid, each.key.namespace) for each in self._store)


def _has_unseen_edit(body: Json) -> bool:
    """Whether the spec was edited since the status. A scale-up must not wait behind a flood."""
    generation = body["metadata"]["generation"]
    return bool(generation > 1 and generation != body.get("status", {}).get("observedGeneration"))
