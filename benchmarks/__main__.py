"""`make bench`: Raytide, and KubeRay beside it if KUBERAY_BIN and KUBERAY_CRDS are set."""

import argparse
import os
import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks import plot
from benchmarks.kuberay import KubeRay
from benchmarks.results import as_table
from benchmarks.run import Run
from benchmarks.saved_run import CannotResumeError, SavedRun, conditions_of
from benchmarks.with_ray import (
    agent,
    cold_task,
    fractions,
    idle,
    jobs,
    pool,
    reaction,
    services,
    startup,
    testbed,
    trace,
)
from benchmarks.without_ray import clusters, growth, job_neighbour, neighbour, planner, restart
from benchmarks.without_ray import pool as virtual_pool
from e2e import progress, tools
from e2e.peers import supplied
from raytide.meta.base import Json

# Rows that share their set-up are measured by one function.
_WITH_RAY = {
    reaction.measure: ("pod",),
    cold_task.measure: ("run", "spare"),
    idle.measure: ("idle", "gcs"),
    startup.measure: ("burst", "ready"),
    trace.measure: ("trace",),
    jobs.measure: ("jobs", "job-steps"),
    agent.measure: ("agent",),
    services.measure: ("service", "service-zero", "upgrade"),
    pool.measure: ("hand-over", "pool-live"),
    fractions.measure: ("fractions", "fractions-live"),
}
_WITHOUT_RAY = {
    clusters.measure: ("clusters", "clusters-10000"),
    neighbour.measure: ("neighbour",),
    job_neighbour.measure: ("job-neighbour",),
    restart.measure: ("restart",),
    growth.measure: ("growth",),
    virtual_pool.measure: ("pool-days", "pool-choice"),
    planner.measure: ("shapes", "placement-groups", "openb"),
}
_ROWS = [row for rows in (*_WITH_RAY.values(), *_WITHOUT_RAY.values()) for row in rows]


def measure(run: Run) -> Generator[frozenset[str]]:
    """Runs the benchmarks of the chosen rows, and yields the rows of each when it has ended."""
    if with_ray := [each for each, rows in _WITH_RAY.items() if run.rows.intersection(rows)]:
        with testbed.running(run) as cluster:
            for each in with_ray:
                each(run, cluster)
                yield run.rows.intersection(_WITH_RAY[each])
    for other, rows in _WITHOUT_RAY.items():
        if chosen := run.rows.intersection(rows):
            other(run)
            yield chosen


def report(saved: SavedRun, unfinished: list[Json], out: Path | None) -> None:
    """Prints the figures, and saves them as JSON and as a plot if there is a path."""
    if figures := saved.figures + unfinished:
        print(as_table(figures))
        if out:
            saved.write(out, unfinished)
            plot.save(figures, out.with_suffix(".png"))


def parse_arguments() -> tuple[Run, SavedRun, Path | None]:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"of {', '.join(_ROWS)} (default: all)")
    parser.add_argument(
        "--samples", type=int, default=10, help="of rows that take seconds, and jobs"
    )
    parser.add_argument("--out", type=Path, help="a file for JSON, with a plot beside it")
    parser.add_argument("--resume", action="store_true", help="keep the rows that --out has")
    arguments = parser.parse_args()
    if arguments.resume and not arguments.out:
        parser.error("--resume needs --out, or BENCH_OUT")
    rows = frozenset(",".join(arguments.rows or _ROWS).split(","))
    if unknown := sorted(rows.difference(_ROWS)):
        parser.error(f"there is no row {unknown[0]!r}: choose from {', '.join(_ROWS)}")
    if arguments.samples < 1:
        parser.error("--samples must be 1 or more")
    if arguments.out and (arguments.out.is_dir() or not arguments.out.parent.is_dir()):
        parser.error(f"--out must name a file in a folder that exists, unlike {arguments.out}")
    try:
        kuberay = KubeRay.find() if os.environ.get("KUBERAY_BIN") else None
    except supplied.Missing as error:
        parser.error(str(error))
    if kuberay is None:
        progress.say("measuring Raytide alone: set KUBERAY_BIN and KUBERAY_CRDS to compare")
    run = Run(rows=rows, samples=arguments.samples, kuberay=kuberay)
    conditions = conditions_of(run)
    try:
        saved = SavedRun.read(arguments.out, conditions) if arguments.resume else None
    except CannotResumeError as error:
        parser.error(f"cannot resume: {error}")
    saved = saved or SavedRun(conditions)
    return replace(run, rows=rows.difference(saved.rows)), saved, arguments.out


def main() -> None:
    run, saved, out = parse_arguments()
    try:
        with closing(measure(run)) as benchmarks:
            for rows in benchmarks:
                saved.add(rows, run.results.as_json())
                run.results.samples.clear()
                if out:
                    saved.write(out, [])
    except tools.Unavailable as error:
        sys.exit(f"The benchmark cannot run: {error}")
    finally:
        # A run is long, and what it has measured is worth having even if it breaks off.
        report(saved, run.results.as_json(), out)


if __name__ == "__main__":
    main()
