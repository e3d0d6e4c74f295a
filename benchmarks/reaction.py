"""`make bench`: how soon a GPU task gets its worker, in the demo's cluster."""

import argparse
import random
import statistics
import time
from collections.abc import Sequence

from e2e import environment, progress
from e2e.harness import chain
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import Release
from e2e.harness.waiting import until
from raytide.api.base import Json
from raytide.kube import kinds

_IDLE_SAMPLE_SECONDS = 15
_FEW_SAMPLES = 3


def run_task(driver: Driver, name: str) -> tuple[float, float]:
    """When the task was submitted, and when it began."""
    time.sleep(random.random())  # spreads submissions over every polling period
    start = driver(f"submit({name!r}, num_gpus=1)")
    return start, driver(f"finish({name!r})")[name]["time"]


def cold_start(cluster: RayCluster, driver: Driver, name: str) -> tuple[float, float]:
    """Seconds until the task's Pod is created, and until the task runs."""
    pods = History(cluster.api, kinds.POD)
    start, began = run_task(driver, name)
    created = pods.first("a worker Pod", lambda change: change.type == "ADDED").time
    until("the worker to leave", lambda: len(cluster.workers(terminating=True)) == 1)
    return created - start, began - start


def on_a_spare(cluster: RayCluster, driver: Driver, name: str) -> float:
    def reasons() -> list[str]:
        return sorted(worker["reason"] for worker in cluster.report()["workers"])

    until("one spare", lambda: reasons() == ["Busy", "Spare"] and len(cluster.workers()) == 2)
    start, began = run_task(driver, name)
    return began - start


def rays_health_check(cluster: RayCluster) -> Json:
    """An init container that waits for the head as KubeRay's does: through Ray, on 200m CPU."""
    (worker,) = cluster.workers().values()
    ray = worker["spec"]["containers"][0]
    return {
        "name": "wait",
        "image": ray["image"],
        "env": ray["env"],
        "command": ["ray", "health-check", "--address=$(RAY_ADDRESS)"],
        "resources": {"limits": {"cpu": "200m", "memory": "256Mi"}},
    }


def show(title: str, seconds: Sequence[float]) -> None:
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}, {len(seconds)} samples"
    print(f"Task submitted, until {title}: median {statistics.median(seconds):.2f} s ({spread})")


def measure(cluster: RayCluster, driver: Driver, samples: int) -> None:
    driver("submit('occupant', num_gpus=1), wait_for_running(1)")
    with progress.step("starting workers"):
        times = [cold_start(cluster, driver, f"cold{n}") for n in range(samples)]
    show("its Pod is created", [created for created, _ in times])
    show("it runs", [began for _, began in times])

    init = "workerGroupSpecs/0/template/spec/initContainers"
    cluster.edit({init: [rays_health_check(cluster)]})
    slow = [cold_start(cluster, driver, f"init{n}")[1] for n in range(_FEW_SAMPLES)]
    show("it runs behind an init container with `ray health-check`", slow)

    cluster.edit({init: [], "workerGroupSpecs/0/spareReplicas": 1})
    show("it runs on a spare", [on_a_spare(cluster, driver, f"spare{n}") for n in range(samples)])
    cluster.edit_group(spareReplicas=0)
    driver("finish()")
    cluster.wait_for_workers(1)


def measure_sidecar(cluster: RayCluster) -> None:
    before = cluster.sidecar_metrics().total("process_cpu_seconds_total")
    time.sleep(_IDLE_SAMPLE_SECONDS)
    after = cluster.sidecar_metrics()
    share = (after.total("process_cpu_seconds_total") - before) / _IDLE_SAMPLE_SECONDS
    resident = after.total("process_resident_memory_bytes") / 2**20
    print(f"Sidecar: {resident:.0f} MiB resident, {share:.1%} of a core when idle")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=10)
    samples = parser.parse_args().samples
    with environment.running() as ready:
        Release(ready).install()
        api = Api(ready.env).new_namespace("bench")
        cluster = RayCluster(api, chain.example(ready.images.ray.name))
        try:
            cluster.apply()
            cluster.wait_for("Ready")
            with Driver(cluster) as driver:
                measure(cluster, driver, samples)
            measure_sidecar(cluster)
        finally:
            api.within(None).delete(NAMESPACE, str(api.namespace))


if __name__ == "__main__":
    main()
