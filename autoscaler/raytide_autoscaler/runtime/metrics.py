"""The autoscaler's metrics."""

from collections import Counter as Tally
from collections.abc import Iterator

from prometheus_client import Counter, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from raytide.process.endpoints import new_registry
from raytide_autoscaler.plan.decide import Plan
from raytide_autoscaler.plan.fleet import Phase


class Metrics(Collector):
    """Gauges are read off the last plan, so that no series outlives its group."""

    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.registry = registry = new_registry()
        registry.register(self)
        self.poll_seconds = Histogram(
            "raytide_autoscaler_gcs_poll_duration_seconds",
            "Time that reading the cluster's state from the GCS took.",
            buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10),
            registry=registry,
        )
        self.errors = Counter(
            "raytide_autoscaler_errors_total",
            "Rounds that failed, by what failed.",
            ["source"],
            registry=registry,
        )
        self.patches = Counter(
            "raytide_autoscaler_patches_total",
            "Patches of the RayCluster. A conflict is one that an outside edit overtook.",
            ["outcome"],
            registry=registry,
        )
        self.decisions = Counter(
            "raytide_autoscaler_decisions_total",
            "Decisions that were written to the RayCluster.",
            ["action"],
            registry=registry,
        )
        self.drains = Counter(
            "raytide_autoscaler_drains_total",
            "Drains: of idle nodes, which Ray accepted or refused, and of retiring ones.",
            ["outcome"],
            registry=registry,
        )

    def collect(self) -> Iterator[Metric]:
        workers = GaugeMetricFamily(
            "raytide_autoscaler_workers",
            "Replicas by phase. An ordered one has no Pod yet.",
            labels=["group", "phase"],
        )
        pending = GaugeMetricFamily(
            "raytide_autoscaler_pending_demand",
            "Tasks, actors and bundles that wait, by reason.",
            labels=["reason"],
        )
        for group in self.plan.groups if self.plan else ():
            workers.add_metric([group.name, "ordered"], group.unborn)
            for phase in Phase:
                workers.add_metric([group.name, phase.value], len(group.in_phase(phase)))
        counts = Tally[str]()
        for entry in self.plan.need.waiting if self.plan else ():
            counts[entry.cause.reason] += entry.count
        for reason, count in counts.items():
            pending.add_metric([reason], count)
        yield from (workers, pending)
