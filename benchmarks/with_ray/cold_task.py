"""How long one GPU task waits until it runs, on a cluster that has no workers."""

import contextlib
import time

from benchmarks.results import FLOOR, RAYTIDE, Figure
from benchmarks.run import Run
from benchmarks.with_ray import bare_pods
from benchmarks.with_ray.testbed import Testbed, pause_at_random
from e2e.harness.driver import Driver
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.meta import kinds

RUNS = Figure("run", "Task submitted, until it runs", "s", {FLOOR: 1 / 1.05})
SPARE = Figure("spare", "The same with a spare worker", at_most=1)

_IDLE_TIMEOUT = 1


def measure(run: Run, testbed: Testbed) -> None:
    """Measures the rows `run` and `spare`, on one cluster for each column."""
    with contextlib.ExitStack() as stack:
        clusters, drivers = {}, {}
        for column in run.contenders() if "run" in run.rows else [RAYTIDE]:
            manifest = testbed.manifest(
                column, testbed.group("gpu", gpus=1, max_replicas=None), idle=_IDLE_TIMEOUT
            )
            clusters[column] = stack.enter_context(testbed.cluster(column, manifest))
            drivers[column] = stack.enter_context(Driver(clusters[column]))
        for turn in range(run.samples if "run" in run.rows else 0):
            for column in run.contenders(turn):
                run.results.add(RUNS, column, _time_task(column, drivers[column]))
                clusters[column].wait_until_workers_are_gone()
            floor = _time_bare_pod(testbed, clusters[RAYTIDE], drivers[RAYTIDE], f"bare-{turn}")
            run.results.add(RUNS, FLOOR, floor)
        if "spare" in run.rows:
            _measure_with_spare(run, clusters[RAYTIDE], drivers[RAYTIDE])


def _time_task(column: str, driver: Driver) -> float:
    """Runs one GPU task, and returns the seconds until it began."""
    pause_at_random(column)
    submitted, ran = driver("submit('task', num_gpus=1), finish()")
    return float(ran["task"]["time"] - submitted)


def _time_bare_pod(testbed: Testbed, cluster: RayCluster, driver: Driver, name: str) -> float:
    """Times a task on a worker Pod that is created directly, as the floor.

    No operator or autoscaler has a part in it: no group offers the resource `bare`.
    """
    pod, began = bare_pods.gpu_worker(testbed, cluster, name), time.time()
    cluster.api.create(kinds.POD, pod)
    ran = driver("submit('task', num_gpus=1, resources={'bare': 1}) and finish()")
    bare_pods.delete_all(cluster.api)
    until("Ray to know", lambda: driver("nodes()")[name] == "DEAD", interval=0.3)
    return float(ran["task"]["time"] - began)


def _measure_with_spare(run: Run, cluster: RayCluster, driver: Driver) -> None:
    """Times tasks that find a spare worker ready."""

    def has_one_spare() -> bool:
        reasons = [worker["reason"] for worker in cluster.report()["workers"]]
        return reasons == ["Spare"] and len(cluster.workers(terminating=True)) == 1

    cluster.edit_group(spareReplicas=1)
    for _ in range(run.samples):
        until("one spare", has_one_spare, interval=0.3)
        run.results.add(SPARE, RAYTIDE, _time_task(RAYTIDE, driver))
        # A worker that has run the task before would have its process ready.
        for pod in cluster.workers():
            cluster.api.delete(kinds.POD, pod, grace=1)
        until("the spare to go", lambda: not has_one_spare())
