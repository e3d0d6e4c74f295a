"""The operator's metrics."""

from collections.abc import Iterator

from prometheus_client import Counter, Gauge, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from raytide.process.endpoints import new_registry
from raytide_operator.plan.status import read_status
from raytide_operator.runtime.cluster_store import ClusterStore


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = new_registry()
        self.reconcile_seconds = Histogram(
            "raytide_operator_reconcile_duration_seconds",
            "Time that one pass over a RayCluster took.",
            buckets=(0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30),
            registry=registry,
        )
        self.reconcile_errors = Counter(
            "raytide_operator_reconcile_errors_total",
            "Passes that failed and are tried again.",
            registry=registry,
        )
        self.queue_depth = Gauge(
            "raytide_operator_queue_depth", "RayClusters waiting for a pass.", registry=registry
        )
        self.pods_created = Counter(
            "raytide_operator_pods_created_total", "Pods created.", ["node_type"], registry=registry
        )
        self.pods_deleted = Counter(
            "raytide_operator_pods_deleted_total", "Pods deleted.", ["reason"], registry=registry
        )
        self._api_requests = Counter(
            "raytide_operator_api_requests_total",
            "Calls to the API server. Code 0 is a call that got no answer.",
            ["method", "code"],
            registry=registry,
        )

    def count_request(self, method: str, status: int) -> None:
        self._api_requests.labels(method, str(status)).inc()


class ClusterCollector(Collector):
    """Reads the cache at each scrape, so that no series outlives its cluster or group."""

    def __init__(self, clusters: ClusterStore) -> None:
        self._clusters = clusters

    def collect(self) -> Iterator[Metric]:
        ready = GaugeMetricFamily(
            "raytide_cluster_ready",
            "Whether the RayCluster's Ready condition holds.",
            labels=["namespace", "cluster"],
        )
        workers = GaugeMetricFamily(
            "raytide_cluster_workers",
            "Worker Pods that are desired, current and ready.",
            labels=["namespace", "cluster", "group", "state"],
        )
        for tracked in list(self._clusters):
            ready.add_metric(tracked.key, read_status(tracked.body).holds("Ready"))
            for group in tracked.workers:
                for state in ("desired", "current", "ready"):
                    workers.add_metric(
                        [*tracked.key, group.group_name, state], getattr(group, state)
                    )
        yield from (ready, workers)
