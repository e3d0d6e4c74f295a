"""Several clusters side by side, and a trace of tasks played on them."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence

from benchmarks.with_ray.testbed import Testbed
from e2e.harness.driver import Driver
from e2e.harness.ray_cluster import RayCluster
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide_cli.simulation.trace import Task

Team = tuple[RayCluster, Driver]


@contextlib.contextmanager
def running(
    testbed: Testbed, column: str, count: int, group: Callable[[], Json], idle: int | None
) -> Iterator[list[Team]]:
    """Yields so many clusters, each with one worker group and a driver."""
    with contextlib.ExitStack() as stack:
        teams = []
        for _ in range(count):
            manifest = testbed.manifest(column, group(), idle=idle)
            cluster = stack.enter_context(testbed.cluster(column, manifest))
            teams.append((cluster, stack.enter_context(Driver(cluster))))
        yield teams
        # So that their Pods end side by side.
        for cluster, _ in teams:
            cluster.api.delete(kinds.RAY_CLUSTER, cluster.name)


def play(teams: Sequence[Team], tasks: Sequence[Task], num_gpus: float) -> list[float]:
    """Runs each task on the team of its number. Returns the times from arrival until they ran."""
    offset = time.time() + 5 - tasks[0].time
    own = [
        [(task.time + offset, task.seconds) for task in tasks if task.cluster == str(number)]
        for number in range(len(teams))
    ]
    for (_, driver), moments in zip(teams, own, strict=True):
        driver(f"start_at({moments}, {num_gpus})")
    waits = []
    for (_, driver), moments in zip(teams, own, strict=True):
        ends = driver("wait_for_bursts() and wait_for_timed_tasks()")
        waits += [end - sum(moment) for end, moment in zip(ends, moments, strict=True)]
    return waits
