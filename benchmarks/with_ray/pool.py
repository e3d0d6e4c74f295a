"""Clusters that share too few GPUs: one hand-over, and 40 minutes of real requests."""

import contextlib
import statistics
import time
from collections.abc import Iterator, Sequence

from benchmarks.requests_trace import tasks_of_teams
from benchmarks.results import DEFAULT, RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray import teams
from benchmarks.with_ray.testbed import Testbed, pause_at_random
from e2e import gpus, progress
from e2e.harness import gpu_pool
from e2e.harness.history import History
from raytide.meta import kinds
from raytide_cli.simulation.replay import Setting, replay
from raytide_cli.simulation.trace import Task

HAND_OVER = Figure(
    "hand-over",
    "A task waits on a full pool with one idle worker, until its Pod is bound",
    at_most=4,
)
MEAN = Figure("pool-live", "40 minutes of requests on four GPUs: mean wait", "s", {TUNED: 1 / 0.75})
STARTS = Figure("pool-live-starts", "Those requests: workers started", "workers")

# Ray's default, and as short a timeout as people set.
_IDLE_TIMEOUTS = {RAYTIDE: None, DEFAULT: 60, TUNED: 10}
_IDLE_BEFORE_SECONDS = 3
_CLUSTERS = _GPUS = 4
_EVENING = ("2024-12-03 22:20", "2024-12-03 23:00")
_TIMEOUTS = (1, 2, 5, 10, 15, 20, 30, 45, 60, 120)
# A tuned KubeRay's reaction and a worker's start, for the replay that picks its timeout.
_START_SECONDS = 6
_WARM = {"keepWarmSeconds": 3600}


def measure(run: Run, testbed: Testbed) -> None:
    for column in run.contenders() if "hand-over" in run.rows else ():
        samples = run.samples if column == RAYTIDE else max(1, run.samples // 3)
        for seconds in _hand_overs(testbed, column, samples):
            run.results.add(HAND_OVER, column, seconds)
    if "pool-live" in run.rows and (tasks := tasks_of_teams(*_EVENING, _CLUSTERS)):
        for column in (column for column in run.contenders() if column != DEFAULT):
            wait, starts = _play(testbed, column, tasks)
            run.results.add(MEAN, column, wait)
            run.results.add(STARTS, column, starts)


def _hand_overs(testbed: Testbed, column: str, samples: int) -> Iterator[float]:
    """Has two clusters take turns with one GPU."""
    with _teams(testbed, column, 2, 1, _IDLE_TIMEOUTS[column]) as playing:
        for turn in range(samples + 1):
            cluster, driver = playing[turn % 2]
            with contextlib.closing(History(cluster.api, kinds.POD)) as pods:
                began = driver("submit('task', num_gpus=1)")
                driver("wait_for_running(1), finish()")
                own = (c for c in pods.changes if c.name.startswith(cluster.name))
                bound = next(filter(gpu_pool.is_bound, own))
            if turn:
                yield bound.time - began
            time.sleep(_IDLE_BEFORE_SECONDS)
            pause_at_random(column)


def best_timeout(tasks: Sequence[Task]) -> int:
    """Returns the timeout that waits the least in virtual time. Each would take 40 minutes live."""

    def mean_wait(timeout: int) -> float:
        setting = Setting(
            gpus=_GPUS, start_seconds=_START_SECONDS, release_seconds=2, idle_timeout=timeout
        )
        return statistics.fmean(replay(tasks, setting).waits)

    return min(_TIMEOUTS, key=mean_wait)


def _play(testbed: Testbed, column: str, tasks: Sequence[Task]) -> tuple[float, int]:
    """Returns the mean time from a request's arrival until it runs, and the workers started."""
    timeout = None if column == RAYTIDE else best_timeout(tasks)
    progress.say(f"{column}: {len(tasks)} requests, with an idle timeout of {timeout}")
    with (
        _teams(testbed, column, _CLUSTERS, _GPUS, timeout) as playing,
        contextlib.closing(History(testbed.apis[column], kinds.POD)) as pods,
    ):
        waits = teams.play(playing, tasks, num_gpus=1)
        return statistics.fmean(waits), len({c.name for c in pods.changes if gpu_pool.is_bound(c)})


@contextlib.contextmanager
def _teams(
    testbed: Testbed, column: str, clusters: int, cards: int, timeout: int | None
) -> Iterator[list[teams.Team]]:
    """Yields clusters that share so many GPUs. Raytide's are in a pool, and state no timeout."""
    environment = testbed.environment
    with contextlib.ExitStack() as stack:
        stack.enter_context(
            gpus.offered(environment, gpus.Whole({environment.cluster.nodes[0]: cards}))
        )
        if column == RAYTIDE:
            stack.enter_context(gpu_pool.created(testbed.apis[column], _WARM))
        yield stack.enter_context(
            teams.running(testbed, column, clusters, lambda: testbed.group("gpu", gpus=1), timeout)
        )
