"""Four teams whose tasks ask for a quarter of a GPU: slices against KubeRay's whole cards."""

import contextlib
import random
import statistics
import time
from collections.abc import Iterator, Sequence

from benchmarks.requests_trace import tasks_of_teams
from benchmarks.results import DEFAULT, RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray import teams
from benchmarks.with_ray.held_gpus import card_seconds
from benchmarks.with_ray.testbed import Testbed
from e2e import gpus, peers, progress
from e2e.harness.history import History
from raytide.meta import keys, kinds
from raytide.meta.base import Json
from raytide.packing.demand import UNIT
from raytide_cli.simulation.trace import Task

_CARD_MIB, _CARDS_PER_NODE, _TEAMS = 16000, 4, 4
_STEADY_SECONDS = 150


def _figures(name: str, work: str) -> tuple[Figure, Figure]:
    return (
        Figure(f"{name}-cards", f"{work}: cards held", "card-seconds", {TUNED: 2}),
        Figure(f"{name}-wait", f"{work}: mean wait", "s", {TUNED: 1}),
    )


_FIGURES = {
    "fractions": _figures("fractions", "Four teams, each with one quarter-GPU task after another"),
    "fractions-live": _figures("fractions-live", "Five minutes of requests as quarter-GPU tasks"),
}


def measure(run: Run, testbed: Testbed) -> None:
    work = {"fractions": _steady, "fractions-live": _requests}
    chosen = {row: tasks for row in work if row in run.rows and (tasks := work[row]())}
    try:
        for column in (column for column in run.contenders() if chosen and column != DEFAULT):
            with _on_hami(testbed, column) as playing:
                for row, tasks in chosen.items():
                    values = _play(testbed, column, playing, tasks)
                    for figure, value in zip(_FIGURES[row], values, strict=True):
                        run.results.add(figure, column, value)
    except peers.Missing as reason:
        progress.say(f"skipping a row: {reason}")


def _steady() -> list[Task]:
    """Returns tasks of 10 to 30 s. Each team's next comes 5 to 15 s after the last would end."""
    rng, tasks = random.Random(0), []
    for team in range(_TEAMS):
        moment = 10.0 * team
        while moment < _STEADY_SECONDS:
            seconds = rng.uniform(10, 30)
            tasks.append(Task(time=moment, seconds=seconds, cluster=str(team), gpus=UNIT // 4))
            moment += seconds + rng.uniform(5, 15)
    return sorted(tasks)


def _requests() -> list[Task]:
    return tasks_of_teams("2024-12-03 22:20", "2024-12-03 22:25", _TEAMS)


def _play(
    testbed: Testbed, column: str, playing: Sequence[teams.Team], tasks: Sequence[Task]
) -> tuple[float, float]:
    """Returns the card-seconds until the last worker has gone, and the mean wait."""
    with contextlib.closing(History(testbed.apis[column], kinds.POD)) as pods:
        waits = teams.play(playing, tasks, num_gpus=0.25)
        for cluster, _ in playing:
            cluster.wait_until_workers_are_gone()
        return card_seconds(pods.changes, time.time()), statistics.fmean(waits)


@contextlib.contextmanager
def _on_hami(testbed: Testbed, column: str) -> Iterator[list[teams.Team]]:
    environment = testbed.environment
    with (
        gpus.offered(environment, gpus.Hami(_CARDS_PER_NODE, memory=_CARD_MIB)),
        peers.hami.running(environment, qps=200),
        teams.running(testbed, column, _TEAMS, lambda: _group(testbed, column), None) as playing,
    ):
        yield playing


def _group(testbed: Testbed, column: str) -> Json:
    """Returns quarters for Raytide, and for KubeRay whole cards that four tasks can share."""
    if column != RAYTIDE:
        whole = testbed.template({"hami.io/gpu": 1}, schedulerName=peers.hami.SCHEDULER)
        # Raytide sets this by itself. HAMi retries its lock on a node at once for such a Pod.
        whole["metadata"] = {"labels": {keys.COSCHEDULING_LABEL: "retry"}}
        return testbed.group("whole", gpus=1, cpus=4, template=whole)
    size = {"memory": _CARD_MIB // 4, "cardMemory": _CARD_MIB}
    quarter = testbed.group("quarter", gpus=0, max_replicas=16, gpu=size)
    quarter["template"]["metadata"] = {"annotations": {keys.GPU_FRACTION_ANNOTATION: "true"}}
    return quarter
