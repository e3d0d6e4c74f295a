"""What a cluster costs while a driver is attached and nothing runs."""

import contextlib
import time
from collections.abc import Mapping

from benchmarks.results import DEFAULT, FLOOR, RAYTIDE, Figure
from benchmarks.run import Run
from benchmarks.with_ray import usage
from benchmarks.with_ray.testbed import Testbed
from e2e.harness.driver import Driver
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until

_SHARE = "% of a core"
TOGETHER = Figure("idle", "Idle: the sidecar's and the GCS's CPU", _SHARE, {DEFAULT: 1})
SIDECAR_CPU = Figure("idle-cpu", "Idle: the sidecar's CPU", _SHARE, at_most=2)
GCS_CPU = Figure("idle-gcs", "Idle: the GCS's CPU", _SHARE)
RAYLET_CPU = Figure("idle-raylet", "Idle: the CPU of the head's raylet", _SHARE)
SIDECAR_MEMORY = Figure("idle-memory", "Idle: the sidecar's memory", "MiB", at_most=75)
SIDECAR_WRITES = Figure("idle-writes", "Idle: the sidecar's writes", "count", at_most=0)

_SETTLING_SECONDS, _SAMPLE_SECONDS, _SAMPLES = 3, 20, 3
_SIZES, _SIZE_SAMPLE_SECONDS = (0, 3, 9), 10
# Ray's nodes time out if more than this start at once on two cores.
_STEP = 3


def measure(run: Run, testbed: Testbed) -> None:
    if "idle" in run.rows:
        _measure_side_by_side(run, testbed)
    if "gcs" in run.rows:
        _measure_with_workers(run, testbed)


def _measure_side_by_side(run: Run, testbed: Testbed) -> None:
    """Measures a cluster with no workers for each column, all in the same seconds."""

    def writes() -> float:
        page, calls = ours.sidecar_metrics(), "raytide_autoscaler_api_requests_total"
        return page.total(calls) - page.total(calls, method="GET")

    with contextlib.ExitStack() as stack:
        clusters = {}
        for column in run.contenders():
            manifest = testbed.manifest(
                column, testbed.group("gpu", gpus=1, max_replicas=None), idle=None
            )
            clusters[column] = stack.enter_context(testbed.cluster(column, manifest))
            stack.enter_context(Driver(clusters[column]))
        ours = clusters[RAYTIDE]
        until("its report", lambda: ours.report()["groups"])
        time.sleep(_SETTLING_SECONDS)
        before = writes()
        for _ in range(_SAMPLES):
            _record_sample(run, clusters)
        run.results.add(SIDECAR_WRITES, RAYTIDE, writes() - before)


def _record_sample(run: Run, clusters: Mapping[str, RayCluster]) -> None:
    for column, head in usage.of_heads(_SAMPLE_SECONDS, clusters).items():
        run.results.add(TOGETHER, column, head.sidecar.percent_of_core + head.gcs.percent_of_core)
        run.results.add(SIDECAR_CPU, column, head.sidecar.percent_of_core)
        run.results.add(GCS_CPU, column, head.gcs.percent_of_core)
        run.results.add(RAYLET_CPU, column, head.raylet.percent_of_core)
        run.results.add(SIDECAR_MEMORY, column, head.sidecar.mib)


def _measure_with_workers(run: Run, testbed: Testbed) -> None:
    """Measures the head with 0, 3 and 9 idle workers, and with one of those busy.

    The floor is the same cluster with no autoscaler.
    """
    for column in (RAYTIDE, FLOOR):
        manifest = testbed.manifest(
            RAYTIDE, testbed.group("cpu", gpus=0, max_replicas=None), idle=600
        )
        manifest["spec"]["enableInTreeAutoscaling"] = column == RAYTIDE
        with testbed.cluster(RAYTIDE, manifest) as cluster:
            for size in range(0, max(_SIZES) + 1, _STEP):
                cluster.edit_group(minReplicas=size)
                cluster.wait_for("Ready")
                if size in _SIZES:
                    _record_size(run, column, cluster, str(size), f"{size} idle workers")
            with Driver(cluster) as driver:
                driver("where_is(actor(num_cpus=1))")
                _record_size(run, column, cluster, "busy", f"{size} workers, of which one is busy")


def _record_size(run: Run, column: str, cluster: RayCluster, name: str, workers: str) -> None:
    time.sleep(_SETTLING_SECONDS)
    head = usage.of_heads(_SIZE_SAMPLE_SECONDS, {column: cluster})[column]
    for part, used in head._asdict().items():
        figure = Figure(f"{part}-{name}", f"CPU of the head's {part}, with {workers}", _SHARE)
        run.results.add(figure, column, used.percent_of_core)
