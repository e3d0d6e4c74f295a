"""Many small clusters at once."""

import asyncio
from typing import NamedTuple

from benchmarks.results import DEFAULT, FLOOR, RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.without_ray import load, operator_process, plain_script

_CLUSTERS, _WORKERS = 1000, 3
_TITLE = "1,000 clusters of 4 Pods"
TIME = Figure(
    "clusters", f"{_TITLE}: until all are ready", "s", {DEFAULT: 2, TUNED: 1.4, FLOOR: 1 / 1.1}
)
MEMORY = Figure("clusters-memory", f"{_TITLE}: peak memory", "MiB", {DEFAULT: 1, TUNED: 1})
CPU = Figure("clusters-cpu", f"{_TITLE}: the operator's CPU, until it is idle", "s")
WRITES = Figure("clusters-writes", f"{_TITLE}: writes and Events, until it is idle", "count")
MANY_TIME = Figure("clusters-10000", "10,000 such clusters: until all are ready")
# The chart's limit.
MANY_MEMORY = Figure("clusters-10000-memory", "10,000 clusters: peak memory", "MiB", at_most=1024)
TIME_GROWTH = Figure("clusters-10000-growth", "That time, against 1,000", "times", at_most=10)
MEMORY_GROWTH = Figure(
    "clusters-10000-memory-growth", "That memory, against 1,000", "times", at_most=10
)


class Outcome(NamedTuple):
    seconds: float
    mib: float
    cpu_seconds: float
    writes: int
    mib_at_start: float


def measure(run: Run) -> None:
    """Measures each operator as it makes 1,000 clusters ready, and Raytide with 10,000."""
    outcomes = {}
    for column in run.contenders() if "clusters" in run.rows else ():
        outcomes[column] = bring_up(run, column, clusters=_CLUSTERS, workers=_WORKERS)
        for figure, value in zip((TIME, MEMORY, CPU, WRITES), outcomes[column], strict=False):
            run.results.add(figure, column, value)
    if "clusters" in run.rows:
        with operator_process.running(run, RAYTIDE) as operator:
            seconds = asyncio.run(plain_script.bring_up(operator, _CLUSTERS, _WORKERS))
        run.results.add(TIME, FLOOR, seconds)
    if "clusters-10000" in run.rows:
        few = outcomes.get(RAYTIDE) or bring_up(run, RAYTIDE, clusters=_CLUSTERS, workers=_WORKERS)
        many = bring_up(run, RAYTIDE, clusters=10_000, workers=_WORKERS)
        run.results.add(MANY_TIME, RAYTIDE, many.seconds)
        run.results.add(MANY_MEMORY, RAYTIDE, many.mib)
        run.results.add(TIME_GROWTH, RAYTIDE, many.seconds / few.seconds)
        run.results.add(MEMORY_GROWTH, RAYTIDE, many.mib / few.mib)


def bring_up(run: Run, column: str, *, clusters: int, workers: int) -> Outcome:
    """Starts an operator, has it make this many clusters ready, and returns what that cost."""

    async def apply(operator: operator_process.OperatorProcess) -> Outcome:
        async with load.connected(operator) as user:
            operator.new_writes()
            cpu, mib = operator.cpu_seconds(), operator.peak_mib()
            seconds = await user.bring_up((f"c{n}" for n in range(clusters)), workers)
            # Raytide puts routine Events off while it is behind.
            await operator.wait_until_idle()
            cpu = operator.cpu_seconds() - cpu
            return Outcome(seconds, operator.peak_mib(), cpu, len(operator.new_writes()), mib)

    with operator_process.running(run, column) as operator:
        return asyncio.run(apply(operator))
