"""The real operator and the real autoscaler, wired as in their main.py but for their servers."""

import asyncio

from raytide.kube.client import Kube
from raytide_autoscaler.gcs.client import Gcs
from raytide_autoscaler.gcs.raylets import Raylets
from raytide_autoscaler.gcs.reader import StateReader
from raytide_autoscaler.runtime.cluster_cache import ClusterCache
from raytide_autoscaler.runtime.loop import Autoscaler
from raytide_autoscaler.runtime.metrics import AutoscalerMetrics
from raytide_autoscaler.runtime.pollers import Pollers
from raytide_autoscaler.runtime.repeat import repeat
from raytide_autoscaler.runtime.reporter import Reporter
from raytide_autoscaler.settings import from_environment
from raytide_operator.controllers.gpupool.controller import GpuPoolController
from raytide_operator.controllers.raycluster.controller import RayClusterController
from raytide_operator.runtime.manager import Manager
from raytide_operator.runtime.metrics import OperatorMetrics
from raytide_operator.settings import OperatorSettings


async def run_operator(transport, *controllers, pools=False, **options):
    """Runs the operator, with any further controllers and these settings, until it is cancelled."""
    manager = Manager(Kube(transport), OperatorSettings(**options), OperatorMetrics(), None)
    manager.add(clusters := RayClusterController(manager.context))
    for controller in controllers:
        manager.add(controller(manager.context))
    if pools:
        manager.add(GpuPoolController(manager.context, clusters))
    await manager.run()


async def run_autoscaler(transport, channel, head_pod):
    """Runs the autoscaler of a head Pod until it is cancelled. `channel` leads to its GCS."""
    settings = from_environment(
        {
            "RAY_CLUSTER_NAME": head_pod.cluster,
            "RAY_CLUSTER_NAMESPACE": head_pod.namespace,
            "RAY_HEAD_POD_NAME": head_pod.name,
        }
    )
    kube, gcs, metrics = Kube(transport), Gcs(channel, settings.read_token), AutoscalerMetrics()
    cache, pollers = ClusterCache(kube, settings, metrics), Pollers(kube, gcs, settings.namespace)
    reporter = Reporter(kube, settings, pollers)
    # The model lists no raylet's address, so that each round is one poll, whose pace it sets.
    reader = StateReader(gcs, Raylets(None, settings.read_token))
    await asyncio.gather(
        Autoscaler(gcs, reader, cache, pollers, reporter, metrics).run(),
        repeat("write the report", reporter.write, metrics, reporter.is_urgent),
        repeat("read Events", pollers.read_events, metrics),
        repeat("read actors", pollers.read_actors, metrics),
        *(informer.run() for informer in cache.informers),
    )
