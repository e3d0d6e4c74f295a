"""`make demo`: the whole chain, on a cluster of its own or on the one that `make up` keeps."""

import argparse
import contextlib
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from e2e import commands, environment, gpus, paths, progress, tools
from e2e.harness import chain, gpu_pool
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.driver import Driver, DriverError
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import Release
from e2e.monitoring import plot, server
from e2e.monitoring.client import QueryError
from e2e.monitoring.cluster_metrics import ClusterMetrics, allow_metrics_without_token

_PLOT = paths.ROOT / "demo.png"
_POOL_GPUS = 2
_FAILURES = (
    tools.Unavailable,
    commands.CommandError,
    chain.BrokenChainError,
    DriverError,
    QueryError,
    TimeoutError,
)


@contextlib.contextmanager
def example_cluster(ready: environment.Environment) -> Iterator[RayCluster]:
    """Installs the chart, and runs the example RayCluster until the context ends."""
    with progress.step("helm install raytide charts/raytide"):
        Release(ready).install()
    api = Api(ready.env).new_namespace("demo")
    cluster = RayCluster(api, allow_metrics_without_token(chain.example(ready.images.ray.name)))
    try:
        with progress.step(f"kubectl apply -f {chain.EXAMPLE.relative_to(paths.ROOT)}"):
            cluster.apply()
            cluster.wait_for("Ready")
        print(f"\n{api.kubectl('get', 'rayclusters')}")
        yield cluster
    finally:
        if ready.attached:
            api.within(None).delete(NAMESPACE, str(api.namespace))


def run_tasks_and_report(cluster: RayCluster, metrics: ClusterMetrics) -> None:
    """Runs three GPU tasks, prints each hop and Prometheus's figures, and saves a plot."""
    metrics.wait_for("gpus_idle", 1)
    start = time.time()
    with Driver(cluster) as driver:
        hops = chain.Chain(cluster, driver)
        submitted = time.time()
        print_hops("Submitting three tasks with num_gpus=1", hops.up())
        # The tasks end when told to, and Prometheus is to see them run.
        metrics.wait_for("gpus_idle", 0)
        metrics.wait_for_scrape()
        print_hops("Letting the tasks finish", hops.down())
    metrics.wait_for("gpus_allocated", 1)
    metrics.wait_for_scrape()
    metrics.wait_for_scrape()  # the plot's last step needs some width
    print_metrics(metrics, seconds=round(time.time() - start))
    plot.save(metrics, _PLOT, start=start, zero=submitted)
    print(f"A plot of demand, workers and GPUs is in {_PLOT}\n")


def share_a_full_pool(ready: environment.Environment, first: RayCluster) -> None:
    """Fills a pool with one team's workers, and has another team's task take an idle one's GPU."""
    manifest = chain.example(ready.images.ray.name)
    del manifest["spec"]["autoscalerOptions"]
    manifest["spec"]["workerGroupSpecs"][0] |= {"replicas": 0, "minReplicas": 0}
    second = RayCluster(first.api.new_namespace("other-team"), manifest)
    offer = gpus.Whole(dict.fromkeys(ready.cluster.nodes[:_POOL_GPUS], 1))
    spec = yaml.safe_load(gpu_pool.EXAMPLE.read_text())["spec"]
    with contextlib.ExitStack() as stack:
        stack.callback(first.api.within(None).delete, NAMESPACE, str(second.api.namespace))
        example = gpu_pool.EXAMPLE.relative_to(paths.ROOT)
        with progress.step(f"kubectl apply -f {example}, and another team's RayCluster"):
            second.apply()
            first.edit({"autoscalerOptions": {}})
            stack.enter_context(gpus.offered(ready, offer))
            pool = stack.enter_context(gpu_pool.created(first.api, spec))
            second.wait_for("Ready")
        with progress.step(f"filling the pool's {_POOL_GPUS} GPUs with the first team's workers"):
            giver, taker = (stack.enter_context(Driver(each)) for each in (first, second))
            giver("submit('ends', 'goes on', num_gpus=1), wait_for_running(2), finish('ends')")
            pool.wait_for(busy=1, warm=1)
        print_top(ready)
        print_hops("The other team submits a task", gpu_pool.hand_over(first, second, taker))
        pool.wait_for(busy=2)
        print_top(ready)
        for driver in (giver, taker):
            driver("finish()")


def print_top(ready: environment.Environment) -> None:
    text = commands.run(Path(sys.executable).with_name("raytide"), "top", env=ready.env)
    print(f"\n$ raytide top\n{text.partition('GPU-HOURS')[0]}")


def print_hops(title: str, hops: Iterable[chain.Hop]) -> None:
    print(title, flush=True)
    for hop in hops:
        print(f"  {hop.seconds:6.2f} s  {hop.who:<10}  {hop.what}", flush=True)
    print()


def print_metrics(metrics: ClusterMetrics, *, seconds: int) -> None:
    """Prints each hop's mean time, and the run's totals, as Prometheus has them."""
    print("From Prometheus: a new worker's mean time in each hop")
    means = metrics.mean_hops(launches=2)
    for hop, mean in (*means.items(), ("in all", sum(means.values()))):
        print(f"  {mean:6.2f} s  {hop}")
    queries = {
        "targets found through Kubernetes and scraped": "sum(up)",
        "tasks waiting, at most": f"max_over_time({metrics.total('pending_demand')}[{seconds}s:])",
        "GPU-seconds allocated": metrics.total("gpu_allocated_seconds_total"),
        "GPU-seconds idle": metrics.total("gpu_idle_seconds_total"),
        "workers drained": metrics.total("drains_total", 'outcome="accepted"'),
        "clusters ready": f"sum(raytide_cluster_ready{{{metrics.matchers}}})",
    }
    print("\nFrom Prometheus: totals")
    for what, query in queries.items():
        (series,) = metrics.prometheus.wait_for(query)
        print(f"  {series.value:6.0f}    {what}")
    print()


def wait_for_ctrl_c(
    ready: environment.Environment, cluster: RayCluster, metrics: ClusterMetrics
) -> None:
    """Prints how to reach the cluster and Prometheus, and blocks until Ctrl-C."""
    print(f"Prometheus: {metrics.prometheus.url}")
    kubectl = f"{tools.install().kubectl} --kubeconfig={ready.kubeconfig}"
    print(f"Kubernetes: {kubectl} -n {cluster.api.namespace} get pods")
    with contextlib.suppress(KeyboardInterrupt):
        print("Press Ctrl-C to end the demo.", flush=True)
        while True:
            signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m e2e.demo", description=__doc__)
    parser.add_argument("--keep", action="store_true", help="stay up until Ctrl-C")
    keep = parser.parse_args().keep
    began = time.monotonic()
    try:
        with (
            environment.running() as ready,
            server.running(ready) as prometheus,
            example_cluster(ready) as cluster,
        ):
            metrics = ClusterMetrics(prometheus, cluster)
            run_tasks_and_report(cluster, metrics)
            share_a_full_pool(ready, cluster)
            if keep:
                wait_for_ctrl_c(ready, cluster, metrics)
    except _FAILURES as error:
        sys.exit("\n".join([f"The demo failed: {error}", *getattr(error, "__notes__", [])]))
    except KeyboardInterrupt:
        sys.exit(130)
    if not keep:
        print(f"The demo passed in {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
