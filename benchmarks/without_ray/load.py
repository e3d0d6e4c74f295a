"""A user who applies RayClusters, and kubelets that call each Pod ready at once."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import TypeVar

from benchmarks.without_ray.operator_process import OperatorProcess
from raytide.kube.client import Kube, connect
from raytide.kube.informer import Informer, Source
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json

Item = TypeVar("Item")

NAMESPACE = "default"
_AT_ONCE = 8
_TIMEOUT_SECONDS = 1800
_RUNNING = {
    "phase": "Running",
    "podIP": "10.244.0.7",
    "conditions": [{"type": "Ready", "status": "True"}],
    "containerStatuses": [
        {
            "name": "ray",
            "image": "ray",
            "imageID": "",
            "restartCount": 0,
            "ready": True,
            "started": True,
            "state": {"running": {}},
        }
    ],
}


def template() -> Json:
    """Returns a minimal Pod template for Ray."""
    limits = {"cpu": "1", "memory": "2Gi"}
    return {
        "spec": {"containers": [{"name": "ray", "image": "ray", "resources": {"limits": limits}}]}
    }


class Load:
    """Creates and scales RayClusters, follows them, and marks their Pods as ready."""

    def __init__(self, kube: Kube) -> None:
        self.kube = kube
        # By cluster: its Pods, when the last of them was seen, and its ready workers.
        self.pods = Counter[str]()
        self.last_pod: dict[str, float] = {}
        self.ready: dict[str, int] = {}
        self.unstarted: asyncio.Queue[str] = asyncio.Queue()
        self.started_pods = 0
        pods = Source(kinds.POD, NAMESPACE, keys.CLUSTER_LABEL, metadata_only=True)
        self.informers = (
            Informer(kube, pods, _cluster_and_name, self._pod_changed),
            Informer(
                kube, Source(kinds.RAY_CLUSTER, NAMESPACE), self._note_status, lambda *_: None
            ),
        )

    async def apply(self, name: str, workers: int) -> Json:
        """Creates a RayCluster with this many workers, and returns it as stored."""
        group = {"groupName": "w", "replicas": workers, "minReplicas": 0, "maxReplicas": 10_000}
        spec = {
            "rayVersion": "2.61.0",
            "headGroupSpec": {"template": template()},
            "workerGroupSpecs": [group | {"template": template()}],
        }
        body = {"apiVersion": names.API_VERSION, "kind": names.KIND, "spec": spec}
        metadata = {"name": name, "namespace": NAMESPACE}
        return await self.kube.create(kinds.RAY_CLUSTER, body | {"metadata": metadata})

    async def bring_up(self, clusters: Iterable[str], workers: int) -> float:
        """Creates the clusters, and returns the seconds until all are ready."""
        chosen, began = list(clusters), time.monotonic()
        await for_each(chosen, lambda name: self.apply(name, workers))
        await until(lambda: all(self.ready.get(name) == workers for name in chosen))
        return time.monotonic() - began

    async def scale(self, name: str, workers: int) -> None:
        patch = [{"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": workers}]
        await self.kube.patch(kinds.RAY_CLUSTER, NAMESPACE, name, patch)

    async def add_worker(self, name: str, then: Callable[[], object] = lambda: None) -> float:
        """Adds a worker, calls `then`, and returns the seconds until the worker's Pod exists."""
        before, began = self.pods[name], time.monotonic()
        # One of its Pods is the head.
        await self.scale(name, before)
        then()
        await until(lambda: self.pods[name] > before)
        return self.last_pod[name] - began

    async def start_pods(self) -> None:
        """Marks each new Pod as running and ready, for ever."""
        while True:
            name = await self.unstarted.get()
            await self.kube.patch(kinds.POD, NAMESPACE, name, {"status": _RUNNING}, part="status")
            self.started_pods += 1

    def _pod_changed(self, old: tuple[str, str] | None, new: tuple[str, str] | None) -> None:
        if new and not old:
            cluster, name = new
            self.pods[cluster] += 1
            self.last_pod[cluster] = time.monotonic()
            self.unstarted.put_nowait(name)

    def _note_status(self, body: Json) -> None:
        status = body.get("status", {})
        if status.get("state") == "ready":
            self.ready[body["metadata"]["name"]] = status.get("readyWorkerReplicas", 0)


@contextlib.asynccontextmanager
async def connected(operator: OperatorProcess) -> AsyncIterator[Load]:
    """Yields a running `Load`, once the operator has made a first cluster ready."""
    async with connect("bench", kubeconfig=str(operator.kubeconfig)) as kube:
        load = Load(kube)
        async with asyncio.TaskGroup() as group:
            jobs = [informer.run() for informer in load.informers]
            jobs += (load.start_pods() for _ in range(_AT_ONCE))
            tasks = [group.create_task(job) for job in jobs]
            await load.bring_up(["first"], workers=1)
            yield load
            for task in tasks:
                task.cancel()


async def for_each(
    items: Iterable[Item], act: Callable[[Item], Awaitable[object]], at_once: int = _AT_ONCE
) -> None:
    """Calls `act` on every item, several at a time."""
    left = iter(items)

    async def work() -> None:
        for item in left:
            await act(item)

    await asyncio.gather(*(work() for _ in range(at_once)))


async def until(condition: Callable[[], object], interval: float = 0.05) -> None:
    async with asyncio.timeout(_TIMEOUT_SECONDS):
        while not condition():  # noqa: ASYNC110 (the conditions are over plain counters)
            await asyncio.sleep(interval)


def _cluster_and_name(pod: Json) -> tuple[str, str]:
    return pod["metadata"]["labels"][keys.CLUSTER_LABEL], pod["metadata"]["name"]
