"""RayJobs of 10 s, one after another: how soon each starts, and how long it holds its GPUs."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from benchmarks.results import DEFAULT, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray.held_gpus import freed_at, gpu_count, gpu_seconds
from benchmarks.with_ray.job_manifests import delete_jobs, ray_job
from benchmarks.with_ray.testbed import Testbed
from e2e.harness.history import Change, History
from e2e.harness.ray_job import RayJob
from e2e.waiting import until
from raytide.meta import kinds
from raytide.meta.base import Json

START = Figure(
    "job-start", "RayJob applied, until its entrypoint starts", "s", {DEFAULT: 2, TUNED: 1.5}
)
FREE = Figure("job-free", "Entrypoint ends, until its GPUs are free", "s", {DEFAULT: 4, TUNED: 4})
HELD_BY_ONE = Figure("job-gpus", "One job of 10 s: GPUs held", "GPU-seconds")

_STEPS = {
    "bound": "applied, until a worker is bound",
    "workers-ready": "then until the workers are ready",
    "running": "then until the cluster is ready and the RayJob is Running",
    "in-ray": "then until jobStatus shows that Ray has the job",
    "began": "then until the entrypoint starts",
    "succeeded": "the entrypoint ends, until jobStatus is SUCCEEDED",
    "deleted": "then until a worker is deleted",
    "free": "then until the GPUs are free",
}
_WORKERS, _SECONDS = 2, 10
_TIMEOUT_SECONDS = 400
_CONFIG_MAP = "program"
# The last line is printed after Ray's own exit handlers, since those are registered later.
_PROGRAM = f"""
import atexit, time

began = time.time()
print("entrypoint began", began, flush=True)
atexit.register(lambda: print("entrypoint ended", time.time(), flush=True))

import ray

@ray.remote(num_gpus=1)
def work():
    time.sleep(max(0, began + {_SECONDS} - time.time()))

ray.get([work.remote() for _ in range({_WORKERS})])
"""


@dataclass(frozen=True)
class _Ran:
    """A job whose GPUs are free again, and the changes to its GPU Pods."""

    job: RayJob
    applied: float
    freed: float
    pods: list[Change]


def measure(run: Run, testbed: Testbed) -> None:
    """Runs `run.samples` jobs for each column, and takes all figures from those."""
    title = f"{run.samples} jobs of 10 s: GPUs held"
    held_by_all = Figure("jobs-gpus", title, "GPU-seconds", {TUNED: 1 / 0.7})
    for column in run.contenders():
        api = testbed.apis[column]
        program = {"metadata": {"name": _CONFIG_MAP}, "data": {"main.py": _PROGRAM}}
        api.create(kinds.CONFIG_MAP, program)
        pods, jobs = History(api, kinds.POD), History(api, kinds.RAY_JOB)
        series = [_run_job(_job(testbed, column, f"job-{n}"), pods) for n in range(run.samples)]
        for ran in series:
            ran.job.wait_for("Complete", jobStatus="SUCCEEDED")
            began, ended = read_clock(ran.job.log())
            run.results.add(START, column, began - ran.applied)
            run.results.add(FREE, column, ran.freed - ended)
            run.results.add(HELD_BY_ONE, column, gpu_seconds(ran.pods, ran.freed))
            if "job-steps" in run.rows:
                changes = [change for change in jobs.changes if change.name == ran.job.name]
                for figure, seconds in _steps(ran, changes, began, ended):
                    run.results.add(figure, column, seconds)
        run.results.add(held_by_all, column, sum(gpu_seconds(r.pods, r.freed) for r in series))
        pods.close()
        jobs.close()
        delete_jobs(api)


def read_clock(log: str) -> tuple[float, float]:
    """Returns when the entrypoint began and ended, as its log says."""
    times = dict(re.findall(r"^entrypoint (began|ended) ([\d.]+)$", log, re.MULTILINE))
    if len(times) != 2:
        raise ValueError(f"the log lacks the entrypoint's start or its end:\n{log}")
    return float(times["began"]), float(times["ended"])


def _job(testbed: Testbed, column: str, name: str) -> RayJob:
    """Returns a job with fixed GPU workers, whose head has the program from a ConfigMap."""
    fixed = {"replicas": _WORKERS, "minReplicas": _WORKERS, "maxReplicas": _WORKERS}
    cluster = testbed.job_cluster(column, testbed.group("gpu", gpus=1) | fixed)
    head = cluster["headGroupSpec"]["template"]["spec"]
    head["volumes"] = [{"name": "program", "configMap": {"name": _CONFIG_MAP}}]
    head["containers"][0]["volumeMounts"] = [{"name": "program", "mountPath": "/program"}]
    return ray_job(testbed, column, name, "python /program/main.py", cluster)


def _run_job(job: RayJob, pods: History) -> _Ran:
    """Creates a job, and waits until it has a result and its GPUs are free."""

    def gpu_pods() -> list[Change]:
        own = (change for change in pods.since(applied) if change.name.startswith(f"{job.name}-"))
        return list(filter(gpu_count, own))

    def has_result(status: Json) -> bool:
        assert status.get("jobDeploymentStatus") != "Failed", status
        return status.get("jobStatus") == "SUCCEEDED"

    def look() -> float | None:
        # Before the result, a worker that has ended is about to be replaced.
        freed = freed_at(gpu_pods())
        return freed if freed and has_result(job.status()) else None

    applied = time.time()
    job.create()
    freed = until(f"the GPUs of {job.name} to be free", look, timeout=_TIMEOUT_SECONDS)
    return _Ran(job, applied, freed, gpu_pods())


def _steps(
    ran: _Ran, changes: Sequence[Change], began: float, ended: float
) -> Iterator[tuple[Figure, float]]:
    """Yields the length of each step before the entrypoint and after it.

    Ray's states count from when the RayJob shows them, so a step can be negative if that is late.
    """

    def first(seen: Sequence[Change], test: Callable[[Change], object]) -> float:
        return next(filter(test, seen)).time

    def shown(field: str, *values: str) -> float:
        return first(changes, lambda change: change.body.get("status", {}).get(field) in values)

    def is_ready(change: Change) -> bool:
        conditions = change.body["status"].get("conditions", ())
        return any((c["type"], c["status"]) == ("Ready", "True") for c in conditions)

    ready = {change.name: change.time for change in reversed(ran.pods) if is_ready(change)}
    before = {
        "applied": ran.applied,
        "bound": first(ran.pods, lambda change: change.body["spec"].get("nodeName")),
        "workers-ready": max(ready.values()),
        "running": shown("jobDeploymentStatus", "Running"),
        "in-ray": shown("jobStatus", "PENDING", "RUNNING", "SUCCEEDED"),
        "began": began,
    }
    after = {
        "ended": ended,
        "succeeded": shown("jobStatus", "SUCCEEDED"),
        "deleted": first(ran.pods, lambda change: "deletionTimestamp" in change.body["metadata"]),
        "free": ran.freed,
    }
    for moments in (before, after):
        for (_, start), (name, end) in pairwise(moments.items()):
            yield Figure(f"job-step-{name}", f"A job's step: {_STEPS[name]}"), end - start
