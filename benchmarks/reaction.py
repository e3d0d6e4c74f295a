"""`make bench`: from submitting a GPU task to the creation of its Pod, in the demo's cluster."""

import argparse
import random
import statistics
import time

from e2e import environment, progress
from e2e.harness import chain
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import Release
from e2e.harness.waiting import until
from raytide.kube import kinds

_IDLE_SAMPLE_SECONDS = 20


def sample(cluster: RayCluster, driver: Driver, pods: History, name: str) -> tuple[float, float]:
    """Seconds until the task's Pod is created, and until the task runs."""
    time.sleep(random.random())  # spreads submissions over every polling period
    start = driver(f"submit({name!r}, num_gpus=1)")
    created = pods.first("a worker Pod", lambda change: change.type == "ADDED", start).time
    began = driver("wait_for_running(2)")[name]["time"]
    driver(f"finish({name!r})")
    until("the worker to leave", lambda: len(cluster.workers(terminating=True)) == 1)
    return created - start, began - start


def measure(cluster: RayCluster, samples: int) -> None:
    pods = History(cluster.api, kinds.POD)
    with Driver(cluster) as driver:
        driver("submit('occupant', num_gpus=1), wait_for_running(1)")
        with progress.step(f"taking {samples} samples"):
            times = [sample(cluster, driver, pods, f"task{n}") for n in range(samples)]
        driver("finish()")
    for title, seconds in zip(
        ("its Pod is created", "it runs"), zip(*times, strict=True), strict=True
    ):
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(
            f"Task submitted, until {title}: median {statistics.median(seconds):.2f} s ({spread})"
        )
    before = cluster.sidecar_metrics().total("process_cpu_seconds_total")
    time.sleep(_IDLE_SAMPLE_SECONDS)
    after = cluster.sidecar_metrics()
    share = (after.total("process_cpu_seconds_total") - before) / _IDLE_SAMPLE_SECONDS
    resident = after.total("process_resident_memory_bytes") / 2**20
    print(f"Sidecar: {resident:.0f} MiB resident, {share:.1%} of a core when idle")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=15)
    samples = parser.parse_args().samples
    with environment.running() as ready:
        Release(ready).install()
        api = Api(ready.env).new_namespace("bench")
        cluster = RayCluster(api, chain.example(ready.images.ray.name))
        try:
            cluster.apply()
            cluster.wait_for("Ready")
            measure(cluster, samples)
        finally:
            api.within(None).delete(NAMESPACE, str(api.namespace))


if __name__ == "__main__":
    main()
