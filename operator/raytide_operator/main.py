"""The entry point of raytide-operator."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from prometheus_client.registry import Collector

from raytide.kube.client import ApiError, connect
from raytide.kube.login import LoginError
from raytide.meta import kinds
from raytide.process import logs
from raytide.process.endpoints import serving
from raytide_operator import settings as settings_module
from raytide_operator.controllers.gpupool.controller import GpuPoolController
from raytide_operator.controllers.gpupool.gauges import PoolCollector
from raytide_operator.controllers.raycluster.controller import RayClusterController
from raytide_operator.controllers.raycluster.gauges import ClusterCollector
from raytide_operator.controllers.raycronjob.controller import RayCronJobController
from raytide_operator.controllers.raycronjob.gauges import CronJobCollector
from raytide_operator.controllers.rayjob.controller import RayJobController
from raytide_operator.controllers.rayjob.gauges import JobCollector
from raytide_operator.controllers.rayservice.controller import RayServiceController
from raytide_operator.controllers.rayservice.gauges import ServiceCollector
from raytide_operator.runtime.lease import lease_from
from raytide_operator.runtime.manager import Manager
from raytide_operator.runtime.metrics import OperatorMetrics
from raytide_operator.runtime.object_store import CachedObject
from raytide_operator.settings import OperatorSettings

_DEFAULT_PORT = 8080
# At Python's 700, reading a large list sets off one collection after another of the whole cache.
ALLOCATIONS_PER_COLLECTION = 50_000


def main() -> None:
    settings = settings_module.parse()
    logs.configure(settings.log_level)
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    try:
        asyncio.run(run(settings))
    except (LoginError, ApiError, OSError) as error:
        sys.exit(f"raytide-operator: {error}")


async def run(settings: OperatorSettings) -> None:
    """Runs the operator until SIGTERM or SIGINT."""
    stopping = asyncio.Event()
    for stop in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
    metrics = OperatorMetrics()
    async with (
        connect("raytide-operator", metrics.count_request) as kube,
        # The Lease has connections of its own, so that no other call can get in its way.
        connect("raytide-operator", metrics.count_request) as lease_kube,
    ):
        manager = Manager(kube, settings, metrics, lease_from(lease_kube, settings))
        manager.add(clusters := RayClusterController(manager.context))
        manager.add(RayJobController(manager.context))
        manager.add(RayCronJobController(manager.context))
        manager.add(RayServiceController(manager.context))
        if settings.runs_gpu_pools:
            manager.add(pools := GpuPoolController(manager.context, clusters))
            leads = manager.leadership.leads
            led = PoolCollector(lambda: pools.pools() if leads() else (), pools.hand_overs)
            metrics.registry.register(led)
        await manager.require_crds()
        for collector in _collectors(manager):
            metrics.registry.register(collector)
        leadership = manager.leadership
        alive, ready = manager.liveness_problem, leadership.readiness_problem
        async with (
            serving(*_address(settings), metrics.registry, alive=alive, ready=ready),
            asyncio.TaskGroup() as group,
        ):
            running = group.create_task(manager.run())
            await stopping.wait()
            running.cancel()
            await asyncio.wait([running])
            await leadership.resign()


def _collectors(manager: Manager) -> Iterator[Collector]:
    """Yields the gauges of each kind. Only the leader shows those of its objects."""
    caches = manager.context.caches

    def objects(kind: kinds.Kind) -> Callable[[], Iterable[CachedObject[Any]]]:
        return lambda: caches.stores[kind] if manager.leadership.leads() else ()

    cluster, job, cron_job = kinds.RAY_CLUSTER, kinds.RAY_JOB, kinds.RAY_CRON_JOB
    yield ClusterCollector(objects(cluster))
    yield JobCollector(objects(job), caches.stores[cluster].get, lambda: caches.serves(job))
    yield CronJobCollector(objects(cron_job), lambda: caches.serves(cron_job))
    yield ServiceCollector(objects(kinds.RAY_SERVICE), lambda: caches.serves(kinds.RAY_SERVICE))


def _address(settings: OperatorSettings) -> tuple[str | None, int]:
    """Returns the host and port to serve on. Outside a Pod, that is loopback."""
    in_pod = "KUBERNETES_SERVICE_HOST" in os.environ
    host = None if in_pod else "127.0.0.1"
    if settings.listen_port is not None:
        return host, settings.listen_port
    return host, _DEFAULT_PORT if in_pod or _is_free(_DEFAULT_PORT) else 0


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
