"""A new cluster, and a burst of demand on it. Each burst needs a cluster that has had none."""

import time

from benchmarks.results import DEFAULT, FLOOR, RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray import bare_pods
from benchmarks.with_ray.testbed import Testbed, pause_at_random
from e2e.harness.api import Api
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide.meta.base import Json

_WORKERS = 40
_BASE_WORKERS = 2
READY = Figure(
    "ready",
    "Applied, until a head and two workers are ready",
    "s",
    {DEFAULT: 2, TUNED: 1.3, FLOOR: 1 / 1.05},
)
READY_FIXED = Figure("ready-fixed", "The same cluster with no autoscaler, as bare Pods have none")
BURST = Figure(
    "burst", "Demand for 40 workers, until 40 Pods are created", "s", {DEFAULT: 20, TUNED: 1.5}
)


def measure(run: Run, testbed: Testbed) -> None:
    """Times new clusters until they are ready, and then a burst of 40 tasks on each."""
    for turn in range(run.samples):
        for column in run.contenders(turn):
            manifest, began = _manifest(testbed, column), time.time()
            with testbed.cluster(column, manifest) as cluster:
                _wait_for_pods(cluster.api, f"{keys.CLUSTER_LABEL}={cluster.name}")
                if "ready" in run.rows:
                    run.results.add(READY, column, time.time() - began)
                if "burst" in run.rows:
                    run.results.add(BURST, column, _time_burst(column, cluster))
        if "ready" in run.rows:
            _measure_without_autoscaler(run, testbed)


def _measure_without_autoscaler(run: Run, testbed: Testbed) -> None:
    """Times bare Pods, and a RayCluster that runs no more programs than they do."""
    api, began = testbed.apis[RAYTIDE], time.time()
    with bare_pods.cluster(testbed, api, _BASE_WORKERS):
        _wait_for_pods(api, bare_pods.LABEL)
        run.results.add(READY, FLOOR, time.time() - began)
    manifest, began = _manifest(testbed, RAYTIDE), time.time()
    del manifest["spec"]["enableInTreeAutoscaling"], manifest["spec"]["autoscalerOptions"]
    with testbed.cluster(RAYTIDE, manifest) as cluster:
        _wait_for_pods(api, f"{keys.CLUSTER_LABEL}={cluster.name}")
        run.results.add(READY_FIXED, RAYTIDE, time.time() - began)


def _manifest(testbed: Testbed, column: str) -> Json:
    """Returns a cluster with two workers, and a group for the burst whose Pods never start."""
    base = testbed.group("base", gpus=0, replicas=_BASE_WORKERS, minReplicas=_BASE_WORKERS)
    # No node takes these Pods: two cores could not start them.
    nowhere = testbed.template({"hami.io/gpu": 1}, nodeSelector={"bench": "nowhere"})
    burst = testbed.group("burst", gpus=1, max_replicas=None, template=nowhere)
    return testbed.manifest(column, base, burst, idle=60, dashboard=True)


def _wait_for_pods(api: Api, labels: str) -> None:
    """Waits until three Pods are ready, whatever the operator's status says."""

    def ready() -> int:
        conditions = (
            c for p in api.list(kinds.POD, labels) for c in p["status"].get("conditions", ())
        )
        return sum((c["type"], c["status"]) == ("Ready", "True") for c in conditions)

    until("three ready Pods", lambda: ready() > _BASE_WORKERS, interval=0.1)


def _time_burst(column: str, cluster: RayCluster) -> float:
    """Submits 40 GPU tasks, and returns the seconds until 40 Pods have been created."""
    with Driver(cluster) as driver:
        pods = History(cluster.api, kinds.POD)
        pause_at_random(column)
        submitted: float = driver(f"submit(*map(str, range({_WORKERS})), num_gpus=1)")
        until("the Pods", lambda: len(pods.names("ADDED")) >= _WORKERS, interval=0.2)
        pods.close()
    return [c.time for c in pods.changes if c.type == "ADDED"][_WORKERS - 1] - submitted
