"""RayServices: how soon one answers, from its creation and from zero, and what an upgrade holds."""

import contextlib
import time
from collections.abc import Iterator
from itertools import pairwise

from benchmarks.kuberay import TUNINGS
from benchmarks.results import DEFAULT, RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray.testbed import Testbed, pause_at_random
from e2e.harness.history import History
from e2e.harness.load import start_client
from e2e.harness.ray_service import (
    RayService,
    gpus_over_time,
    serve_config,
    with_code,
    with_quiet_ray,
)
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide.meta.base import Json

FIRST = Figure("service-first", "RayService applied, until its first answer", "s", {DEFAULT: 1.5})
FROM_ZERO = Figure("service-zero", "A first request to a service at zero", "s", {DEFAULT: 2})
PEAK = Figure("upgrade-peak", "An upgrade of four replicas: peak", "GPUs", at_most=5)
_HALF = {DEFAULT: 2, TUNED: 2}
EXTRA = Figure("upgrade-extra", "That upgrade: beyond the steady four", "GPU-seconds", _HALF)
LENGTH = Figure("upgrade-length", "That upgrade: until one cluster is left")
# KubeRay never ends an upgrade that has failed.
FAILED_SECONDS = 120
FAILED = Figure(
    "upgrade-failed", f"A failed upgrade's first {FAILED_SECONDS} s: the same", "GPU-seconds", _HALF
)
LOST = Figure("upgrade-lost", "Both upgrades: requests that failed", "requests")

_REPLICAS = 4
_IDLE_SECONDS = 5
_WORKERS = f"{keys.NODE_TYPE_LABEL}=worker"
# Serve's own waits are shortened alike for every column. They come before what is measured.
_AT_ZERO = {"min_replicas": 0, "max_replicas": 1, "downscale_delay_s": 1, "look_back_period_s": 11}
_SHORT_DRAIN = {"name": "RAY_SERVE_PROXY_MIN_DRAINING_PERIOD_S", "value": "1"}
_TIMEOUT_SECONDS = 900


def measure(run: Run, testbed: Testbed) -> None:
    """A sample takes a minute or so, and there are a third as many as of other rows."""
    testbed, samples = testbed.with_serve(), max(1, run.samples // 3)
    for api in testbed.apis.values():
        start_client(api, testbed.image)
    for turn in range(samples if "service" in run.rows else 0):
        for column in run.contenders(turn):
            run.results.add(FIRST, column, _first_answer(testbed, column))
    for column in run.contenders() if "service-zero" in run.rows else ():
        for seconds in _answers_from_zero(testbed, column, samples):
            run.results.add(FROM_ZERO, column, seconds)
    for column in run.contenders() if "upgrade" in run.rows else ():
        for figure, value in _upgrades(testbed, column):
            run.results.add(figure, column, value)


def gpu_seconds_beyond(
    counts: list[tuple[float, int]], steady: int, start: float, end: float
) -> float:
    """Sums the GPUs above `steady` between two moments. `counts` has each change, in order."""
    spans = pairwise([*counts, (end, 0)])
    return sum(
        max(0, count - steady) * max(0, min(until_then, end) - max(since, start))
        for (since, count), (until_then, _) in spans
    )


def _first_answer(testbed: Testbed, column: str) -> float:
    """Times one replica on an autoscaled cluster that keeps one worker, as KubeRay's samples do."""
    service = _service(testbed, column, serve_config(), testbed.group("gpu", gpus=1, minReplicas=1))
    with service.load(["fresh"]) as load, _deleted_afterwards(service):
        until("the client to run", lambda: load.results)
        applied = time.time()
        service.create()
        return load.wait_for("v1", timeout=_TIMEOUT_SECONDS).end - applied


def _answers_from_zero(testbed: Testbed, column: str, samples: int) -> Iterator[float]:
    config, api = serve_config(autoscaling_config=_AT_ZERO), testbed.apis[column]
    service = _service(testbed, column, config, testbed.group("gpu", gpus=1), [_SHORT_DRAIN])
    with _deleted_afterwards(service):
        service.create().wait_for("Ready", timeout=_TIMEOUT_SECONDS)
        for _ in range(samples):
            until("no worker", lambda: not api.list(kinds.POD, _WORKERS), timeout=300, interval=1)
            pause_at_random(column)
            with service.load(["fresh"]) as load:
                answer = load.wait_for("v1")
            yield answer.end - answer.start


def _upgrades(testbed: Testbed, column: str) -> Iterator[tuple[Figure, float]]:
    """Upgrades four replicas to a version that works, and then to one that does not."""
    group = testbed.group("gpu", gpus=1, replicas=_REPLICAS, minReplicas=_REPLICAS)
    service = _service(testbed, column, serve_config(num_replicas=_REPLICAS), group)
    with_quiet_ray(service.manifest["spec"]["rayClusterConfig"])
    with contextlib.closing(History(service.api, kinds.POD)) as pods, _deleted_afterwards(service):
        service.create().wait_for("Ready", timeout=_TIMEOUT_SECONDS)
        old = service.cluster()
        with service.load(["fresh"]) as load:
            load.wait_for("v1")
        with service.load(["fresh", "pooled"]) as load:
            began = time.time()
            service.release(serve_config("v2", num_replicas=_REPLICAS), "v2")
            service.wait("the old cluster to go", lambda: not old.body(), _TIMEOUT_SECONDS)
            service.wait("its workers to go", lambda: not old.workers(terminating=True))
            ended = time.time()
            load.wait_for("v2", since=ended)
            until("its head to go", lambda: not old.pods(terminating=True), interval=1)
            counts = gpus_over_time(pods)
            yield PEAK, max(count for moment, count in counts if moment >= began)
            yield EXTRA, gpu_seconds_beyond(counts, _REPLICAS, began, ended)
            yield LENGTH, ended - began

            began = time.time()
            service.release(serve_config("broken", num_replicas=_REPLICAS), "broken")
            time.sleep(FAILED_SECONDS)
            counts = gpus_over_time(pods)
            yield FAILED, gpu_seconds_beyond(counts, _REPLICAS, began, began + FAILED_SECONDS)
        yield LOST, len(load.failures)


def _service(
    testbed: Testbed, column: str, config: str, group: Json, env: list[Json] | None = None
) -> RayService:
    """Returns a service with a column's tuning. Raytide's differs only in its strategy."""
    cluster = with_code(testbed.manifest(column, group, idle=_IDLE_SECONDS, dashboard=True)["spec"])
    head, worker = (
        each["template"]["spec"]["containers"][0] for each in (cluster["headGroupSpec"], group)
    )
    worker["env"] += env or []
    spec: Json = {"serveConfigV2": config, "rayClusterConfig": cluster}
    if column == RAYTIDE:
        spec["upgradeStrategy"] = {"type": "Rolling"}
    elif probe := TUNINGS[column].readiness_probe:
        head["readinessProbe"] = probe
        worker["readinessProbe"] = probe | {"httpGet": {"path": "/-/healthz", "port": 8000}}
        worker["readinessProbe"]["failureThreshold"] = 3
        spec["rayClusterDeletionDelaySeconds"] = TUNINGS[column].deletion_delay_seconds
    return RayService(testbed.apis[column], {"metadata": {"name": "model"}, "spec": spec})


@contextlib.contextmanager
def _deleted_afterwards(service: RayService) -> Iterator[None]:
    def is_gone() -> bool:
        for pod in (pods := service.api.list(kinds.POD, keys.CLUSTER_LABEL)):
            service.api.delete(kinds.POD, pod["metadata"]["name"], grace=1)
        return not (pods or service.body() or service.api.list(kinds.SERVICE))

    try:
        yield
    finally:
        service.api.delete(kinds.RAY_SERVICE, service.name)
        until("the service to be gone", is_gone, interval=0.5)
