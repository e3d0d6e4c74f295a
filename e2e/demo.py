"""`make demo`: the whole chain, on a cluster of its own or on the one that `make up` keeps."""

import sys
import time
from collections.abc import Iterable

from e2e import commands, environment, paths, progress, tools
from e2e.harness import chain
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.driver import Driver, DriverError
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import Release

_FAILURES = (
    tools.Unavailable,
    commands.CommandError,
    chain.BrokenChainError,
    DriverError,
    TimeoutError,
)


def demonstrate(ready: environment.Environment) -> None:
    release = Release(ready)
    with progress.step("helm install raytide charts/raytide"):
        release.install()
    api = Api(ready.env).new_namespace("demo")
    cluster = RayCluster(api, chain.example(ready.images.ray.name))
    try:
        with progress.step(f"kubectl apply -f {chain.EXAMPLE.relative_to(paths.ROOT)}"):
            cluster.apply()
            cluster.wait_for("Ready")
        print(f"\n{api.kubectl('get', 'rayclusters')}")
        with Driver(cluster) as driver:
            hops = chain.Chain(cluster, driver)
            show("Submitting three tasks with num_gpus=1", hops.up())
            show("Letting the tasks finish", hops.down())
        show_metrics(release, cluster)
    finally:
        if ready.attached:
            api.within(None).delete(NAMESPACE, str(api.namespace))


def show(title: str, hops: Iterable[chain.Hop]) -> None:
    print(title, flush=True)
    for hop in hops:
        print(f"  {hop.seconds:6.2f} s  {hop.who:<10}  {hop.what}", flush=True)
    print()


def show_metrics(release: Release, cluster: RayCluster) -> None:
    operator = release.metrics().lines("raytide_operator_pods_")
    counters = ("patches", "decisions", "drains")
    sidecar = cluster.sidecar_metrics().lines(*(f"raytide_autoscaler_{c}" for c in counters))
    if not (operator and sidecar):
        raise chain.BrokenChainError("a program's /metrics lacks its counters")
    print("From /metrics", *(f"  {line}" for line in (*sidecar, *operator)), "", sep="\n")


def main() -> None:
    began = time.monotonic()
    try:
        with environment.running() as ready:
            demonstrate(ready)
    except _FAILURES as error:
        sys.exit("\n".join([f"The demo failed: {error}", *getattr(error, "__notes__", [])]))
    except KeyboardInterrupt:
        sys.exit(130)
    print(f"The demo passed in {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
