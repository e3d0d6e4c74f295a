"""The entry point of raytide-autoscaler."""

import asyncio
import signal
import sys

from prometheus_client import CollectorRegistry

from raytide.kube.client import connect
from raytide.kube.login import LoginError
from raytide.process import logs
from raytide.process.endpoints import serving
from raytide_autoscaler import settings as settings_module
from raytide_autoscaler.gcs.client import connect_gcs
from raytide_autoscaler.gcs.raylets import connect_raylets
from raytide_autoscaler.gcs.reader import StateReader
from raytide_autoscaler.runtime.cluster_cache import ClusterCache
from raytide_autoscaler.runtime.gauges import Gauges, WithClusterLabels
from raytide_autoscaler.runtime.loop import Autoscaler
from raytide_autoscaler.runtime.metrics import AutoscalerMetrics
from raytide_autoscaler.runtime.pollers import Pollers
from raytide_autoscaler.runtime.repeat import repeat
from raytide_autoscaler.runtime.reporter import Reporter
from raytide_autoscaler.settings import AutoscalerSettings, SettingsError


def main() -> None:
    # As PID 1 it would otherwise ignore SIGTERM. Stopping at any instant is safe.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    try:
        settings = settings_module.parse()
        logs.configure(settings.log_level)
        asyncio.run(run(settings))
    except (SettingsError, LoginError, OSError) as error:
        sys.exit(f"raytide-autoscaler: {error}")


async def run(settings: AutoscalerSettings) -> None:
    """Wires the parts together, and runs the loop, the watches and the side tasks forever."""
    metrics, served = AutoscalerMetrics(), CollectorRegistry()
    async with (
        connect("raytide-autoscaler", metrics.count_request) as kube,
        connect_gcs(settings) as gcs,
        connect_raylets(settings) as raylets,
    ):
        cache = ClusterCache(kube, settings, metrics)
        pollers = Pollers(kube, gcs, settings.namespace)
        reporter = Reporter(kube, settings, pollers)
        autoscaler = Autoscaler(gcs, StateReader(gcs, raylets), cache, pollers, reporter, metrics)
        metrics.registry.register(Gauges(reporter, cache.status, kube.clock.now))
        served.register(WithClusterLabels(metrics.registry, settings.namespace, settings.cluster))
        checks = {"alive": autoscaler.liveness_problem, "ready": autoscaler.readiness_problem}
        async with serving(None, settings.port, served, **checks):
            watches = (informer.run() for informer in cache.informers)
            side_tasks = (
                repeat("write the report", reporter.write, metrics, reporter.is_urgent),
                repeat("read Events", pollers.read_events, metrics),
                repeat("read actors", pollers.read_actors, metrics),
            )
            await asyncio.gather(autoscaler.run(), *side_tasks, *watches)
