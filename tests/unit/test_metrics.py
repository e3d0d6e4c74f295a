"""Both programs' metrics: the manual lists exactly these, and none outlives its subject."""

import re
import time
from types import SimpleNamespace

from prometheus_client import CollectorRegistry, generate_latest

from devtools.surface import METRIC_ROW
from e2e import paths
from raytide.api.raycluster.status import GangStatus, RayClusterStatus, WorkerGroupStatus
from raytide.meta import kinds
from raytide.meta.cause import Cause
from raytide_autoscaler.reporting.gpu_usage import gpu_usage
from raytide_autoscaler.reporting.report import StartTimes
from raytide_autoscaler.runtime import gauges
from raytide_autoscaler.runtime import metrics as sidecar
from raytide_operator.controllers.raycluster import gauges as operator
from raytide_operator.controllers.raycluster.state import ClusterState
from raytide_operator.runtime.metrics import OperatorMetrics
from raytide_operator.runtime.object_store import CachedObject
from tests.factories import cluster, group, pending_pod
from tests.unit.autoscaler.world import GPU_TASK, plan
from tests.unit.test_job_metrics import jobs_of_each_sort
from tests.unit.test_pool_metrics import a_pool_in_use
from tests.unit.test_service_metrics import services_of_each_sort

NO_GPU = Cause("Unschedulable", "0/2 nodes are available: 2 Insufficient hami.io/gpu.")


class Sidecar:
    def __init__(self):
        self.metrics, self.reporter = sidecar.AutoscalerMetrics(), SimpleNamespace(kept=())
        self.metrics.registry.register(gauges.Gauges(self.reporter, RayClusterStatus, time.time))
        self.metrics.count_request("GET", 200)

    def sees(self, name):
        pods = [pending_pod("p", name, problem=NO_GPU)]
        result = plan(cluster(group(name, replicas=1)), pods, tasks={GPU_TASK: 1})
        self.reporter.plan, self.reporter.start_times = result, StartTimes().with_waits(result, 0)
        self.metrics.count_gpus(gpu_usage(result), 1)
        return self.metrics.registry


def operators(clusters):
    metrics = OperatorMetrics()
    metrics.registry.register(operator.ClusterCollector(lambda: clusters))
    metrics.count_request("GET", 200)
    metrics.pods_deleted.labels("Named").inc()
    return metrics.registry


def cached():
    since = {"status": "True", "reason": "R", "lastTransitionTime": "2026-01-01T00:00:42Z"}
    status = {
        "conditions": [
            since | {"type": kind} for kind in ("RayClusterProvisioned", "AutoscalerReady")
        ],
        "gangs": [GangStatus(name="base", stage="Joined", pods=1, bound=1, ready=1).to_json()],
    }
    metadata = {
        "name": "c",
        "namespace": "n",
        "uid": "u",
        "creationTimestamp": "2026-01-01T00:00:00Z",
    }
    workers = [WorkerGroupStatus(group_name="g", desired=1, current=1, ready=1)]
    state = ClusterState(workers=workers, tls_expiry=1e9)
    return CachedObject(kinds.RAY_CLUSTER, {"metadata": metadata, "status": status}, state)


def test_the_manual_lists_every_metric_with_its_type_and_labels():
    exported = {
        family.name + "_total" * (family.type == "counter"): (
            family.type,
            {label for sample in family.samples for label in sample.labels} - {"le"},
        )
        for registry in (
            Sidecar().sees("gpu"),
            operators([cached()]),
            jobs_of_each_sort(),
            services_of_each_sort(),
            a_pool_in_use(),
        )
        for family in registry.collect()
    }
    rows = METRIC_ROW.findall((paths.ROOT / "docs" / "monitoring.md").read_text())
    assert {
        name: (kind, set(re.findall(r"\w+", labels))) for name, kind, labels in rows
    } == exported


def test_pending_demand_has_the_cause_that_kubernetes_knows_and_its_cluster():
    served = CollectorRegistry()
    served.register(gauges.WithClusterLabels(Sidecar().sees("gpu"), "n", "c"))
    labels = {"namespace": "n", "ray_cluster": "c", "reason": "NoGpuFree"}
    assert served.get_sample_value("raytide_autoscaler_pending_demand", labels) == 1


def test_no_series_outlives_its_group_or_cluster():
    program = Sidecar()
    assert b'group="old"' in generate_latest(program.sees("old"))
    assert b'group="old"' not in generate_latest(program.sees("new"))
    clusters = [cached()]
    registry = operators(clusters)
    identity = {"name": "c", "namespace": "n", "uid": "u"}
    assert registry.get_sample_value("kuberay_cluster_provisioned_duration_seconds", identity) == 42
    clusters.clear()
    assert b'namespace="n"' not in generate_latest(registry)


def test_one_namespace_cannot_fill_a_scrape_or_crowd_out_another(monkeypatch):
    monkeypatch.setattr(operator, "MAX_GROUPS_PER_NAMESPACE", 2)
    clusters = [cached() for _ in range(4)]
    clusters[-1].body["metadata"]["namespace"] = "other"

    families = operator.ClusterCollector(lambda: clusters).collect()

    (workers,) = (family for family in families if family.name == "raytide_cluster_workers")
    assert [next(iter(s.labels.values())) for s in workers.samples] == ["n"] * 6 + ["other"] * 3
