"""The watches that only a pool needs: on every Node, Namespace and Pod. None runs without one."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial

from raytide.kube.informer import Records
from raytide.kube.reflector import Source
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.pool.node_info import NodeInfos
from raytide.pool.nodes import read_node
from raytide.pool.pods import PoolPod, read_pool_pod
from raytide_operator.runtime.controller import Context

_UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed"


class Watches:
    """`on_pod` is told of each changed Pod, and `on_layout` of a changed Node or Namespace."""

    def __init__(
        self, context: Context, on_pod: Callable[[PoolPod], None], on_layout: Callable[[], None]
    ) -> None:
        profile, self._on_pod = context.settings.gpu_profile, on_pod
        nodes = Records(partial(read_node, profile), lambda old, new: on_layout())
        namespaces = Records(_name_and_labels, lambda old, new: on_layout())
        pods = Records(partial(read_pool_pod, profile), self._index)
        # These three are by UID.
        self.nodes, self.namespaces, self.pods = nodes.by_uid, namespaces.by_uid, pods.by_uid
        self.node_infos = NodeInfos()
        self.unschedulable: dict[str, PoolPod] = {}
        watch = context.caches.unscoped_reflector
        self._reflectors = (
            watch(Source(kinds.NODE), nodes),
            watch(Source(kinds.NAMESPACE, metadata_only=True), namespaces),
            watch(Source(kinds.POD, fields=_UNFINISHED), pods),
        )

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for reflector in self._reflectors:
                group.create_task(reflector.run())

    @property
    def error(self) -> str | None:
        """Why the caches may be out of date."""
        return next((str(each.error) for each in self._reflectors if each.error), None)

    @property
    def are_synced(self) -> bool:
        return all(each.synced.is_set() for each in self._reflectors)

    def _index(self, old: PoolPod | None, new: PoolPod | None) -> None:
        if old:
            self.unschedulable.pop(old.uid, None)
            if old.node:
                self.node_infos.remove(old)
        if new and new.node:
            self.node_infos.add(new)
        elif new and new.unschedulable:
            self.unschedulable[new.uid] = new
        for pod in filter(None, (old, new)):
            self._on_pod(pod)


def _name_and_labels(body: Json) -> tuple[str, Mapping[str, str]]:
    return body["metadata"]["name"], body["metadata"].get("labels", {})
