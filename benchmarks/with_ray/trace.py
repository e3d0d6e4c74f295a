"""The GPUs that one trace of bursts holds, from each Pod's binding until it is gone."""

import time

from benchmarks.results import DEFAULT, Figure
from benchmarks.run import Run
from benchmarks.with_ray.held_gpus import gpu_seconds
from benchmarks.with_ray.testbed import Testbed, pause_at_random
from e2e.harness.driver import Driver
from e2e.harness.history import History
from raytide.meta import kinds

HELD = Figure("trace-gpus", "A bursty trace: GPUs held", "GPU-seconds", {DEFAULT: 1 / 0.75})
DONE = Figure("trace-end", "A bursty trace: until its last task ends", "s", {DEFAULT: 1})

_IDLE_TIMEOUT = 10
# When each burst comes, its number of tasks, their seconds, and what each needs.
_TRACE = (
    (0, 2, 10, "num_gpus=1"),
    (5, 2, 5, "num_cpus=1"),
    (45, 3, 8, "num_gpus=0.5"),
    (90, 2, 10, "num_gpus=1, strategy='PACK'"),
    (95, 1, 5, "num_gpus=1"),
)


def measure(run: Run, testbed: Testbed) -> None:
    """Plays the trace on each column's cluster, and records its GPU-seconds and its length."""
    for column in run.contenders():
        groups = (
            testbed.group("cpu", gpus=0, cpus=2),
            testbed.group("one", gpus=1, cpus=2),
            testbed.group("four", gpus=4, cpus=8, max_replicas=1),
        )
        manifest = testbed.manifest(column, *groups, idle=_IDLE_TIMEOUT)
        with testbed.cluster(column, manifest) as cluster, Driver(cluster) as driver:
            pods = History(cluster.api, kinds.POD)
            pause_at_random(column)
            began = time.time()
            for moment, count, seconds, needs in _TRACE:
                time.sleep(max(0, began + moment - time.time()))
                driver(f"start_burst({count}, {seconds}, {needs})")
            run.results.add(DONE, column, driver("wait_for_bursts()") - began)
            cluster.wait_until_workers_are_gone()
            pods.close()
            run.results.add(HELD, column, gpu_seconds(pods.changes, time.time()))
