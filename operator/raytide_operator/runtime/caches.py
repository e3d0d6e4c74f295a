"""The operator's view of the API server. Every change in it queues the cluster concerned."""

import asyncio
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Any

from raytide.api import names
from raytide.api.base import Json
from raytide.api.pods import Pod, read_pod
from raytide.kube import kinds
from raytide.kube.client import Kube
from raytide.kube.informer import Informer, Source
from raytide_operator.plan.child import Child, read_child
from raytide_operator.runtime.child_store import ChildStore
from raytide_operator.runtime.cluster_store import ClusterStore, Key, Tracked
from raytide_operator.runtime.pod_store import PodStore
from raytide_operator.runtime.queue import WorkQueue
from raytide_operator.settings import Settings

# No Secret's data arrives by a watch, and no report as it changes.
_METADATA_ONLY = (kinds.SECRET, kinds.CONFIG_MAP, kinds.SERVICE_ACCOUNT)


class Caches:
    def __init__(self, kube: Kube, scope: Settings, queue: WorkQueue[Key]) -> None:
        self.clusters = ClusterStore(self._forget)
        self.pods = PodStore()
        self.children = ChildStore()
        self._kube, self._queue, self._selector = kube, queue, scope.selector
        self._watches: list[asyncio.Task[None]] = []
        self.informers: list[Informer[Any]] = []
        for namespace in scope.namespaces or (None,):
            source = Source(kinds.POD, namespace, labels=names.CLUSTER_LABEL)
            self.informers.append(Informer(kube, source, read_pod, self._pod_changed))
            for kind in kinds.CHILDREN:
                source = Source(
                    kind,
                    namespace,
                    names.CLUSTER_LABEL,
                    metadata_only=kind in _METADATA_ONLY,
                    optional=kind in kinds.POD_GROUPS,
                )
                read = partial(read_child, kind)
                self.informers.append(Informer(kube, source, read, self._child_changed))
                if kind == kinds.COSCHEDULING_POD_GROUP:
                    self._coscheduling = self.informers[-1]

    @property
    def coscheduling_installed(self) -> bool:
        return self._coscheduling.unavailable != HTTPStatus.NOT_FOUND

    def restart(self, group: asyncio.TaskGroup) -> None:
        """Lists everything anew, and then watches it, in tasks of the group."""
        for task in self._watches:
            task.cancel()
        for informer in self.informers:
            informer.distrust()
        self._watches = [group.create_task(informer.run()) for informer in self.informers]

    def queue_all(self) -> None:
        for tracked in self.clusters:
            self._queue.add(tracked.key, urgent=_is_edited(tracked.body))

    async def synced(self) -> None:
        await asyncio.gather(*(informer.synced.wait() for informer in self.informers))

    def problem(self) -> str | None:
        for informer in self.informers:
            if informer.error or not informer.synced.is_set():
                return f"a cache is not in sync: {informer.error or 'still listing'}"
        return None

    async def refresh(self, tracked: Tracked) -> bool:
        """Reads a RayCluster past the watch. Returns whether that very one still exists."""
        fresh = await self._read(tracked.key)
        if fresh is None:
            self.clusters.remove(tracked.uid)
        else:
            self.clusters.put(fresh)
        return self.clusters.get(tracked.key) is tracked

    def cluster_changed(self, body: Json, *, deleted: bool) -> None:
        if deleted:
            self.clusters.remove(body["metadata"]["uid"])
        else:
            self.clusters.put(body)
        self._queue.add(Key.of(body), urgent=_is_edited(body))

    async def _read(self, key: Key) -> Json | None:
        """A cluster that was relabelled for another operator reads as gone."""
        if not self._selector:
            return await self._kube.get(kinds.RAY_CLUSTER, *key)
        query = {"labelSelector": self._selector, "fieldSelector": f"metadata.name={key.name}"}
        page = await self._kube.list_page(kinds.RAY_CLUSTER, key.namespace, query)
        return next(iter(page["items"] or ()), None)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        self.pods.observe(old, new)
        self._queue_owners(old, new)

    def _child_changed(self, old: Child | None, new: Child | None) -> None:
        self.children.observe(old, new)
        only_the_report = old and new and replace(old, version=new.version) == new
        if not (new and only_the_report) or self._follows_report(new.owner_uid):
            self._queue_owners(old, new)

    def _follows_report(self, uid: str) -> bool:
        key = self.clusters.key_of(uid)
        tracked = self.clusters.get(key) if key else None
        return tracked is not None and tracked.follows_report

    def _queue_owners(self, *records: Pod | Child | None) -> None:
        for record in records:
            if record and (key := self.clusters.key_of(record.owner_uid)):
                self._queue.add(key)

    def _forget(self, uid: str) -> None:
        self.pods.forget_cluster(uid)
        self.children.forget_cluster(uid)


def _is_edited(body: Json) -> bool:
    """A scale-up, say, which must not wait behind a flood of new clusters or a restart."""
    generation = body["metadata"]["generation"]
    return bool(generation > 1 and generation != body.get("status", {}).get("observedGeneration"))
