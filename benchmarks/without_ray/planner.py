"""The planner on many shapes, beside Ray's planner and a lower bound."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.planner import cases, many_shapes, openb
from benchmarks.planner.lower_bound import least_gpus
from benchmarks.planner.rays_planner import ray_plan
from benchmarks.results import DEFAULT, FLOOR, RAYTIDE, Figure
from benchmarks.run import Run
from e2e import progress
from raytide.packing.demand import Demand
from raytide.packing.planner import plan
from raytide.packing.result import SERVED, Plan
from raytide.packing.supply import Supply

_NEAR_THE_BOUND = {FLOOR: 1 / 1.03, DEFAULT: 1}
# Several small cases are added up, since one GPU is more than a percent of each.
_CASES_BY_SHAPES = {100: 10, 1000: 1}
_DEMANDS: dict[str, tuple[str, Callable[[int, int], Demand]]] = {
    "own": (
        "own memory",
        lambda shapes, seed: many_shapes.with_own_memory(shapes, (0.25, 0.5, 1, 1, 2), 48, seed),
    ),
    "small": (
        "own memory and small fractions",
        lambda shapes, seed: many_shapes.with_own_memory(
            shapes, (0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1), 24, seed
        ),
    ),
    "cut": ("cut from full nodes", many_shapes.cut_from_nodes),
}


def measure(run: Run) -> None:
    if "shapes" in run.rows:
        for shapes, seeds in _CASES_BY_SHAPES.items():
            for name, (title, make) in _DEMANDS.items():
                demands = [make(shapes, seed) for seed in range(seeds)]
                work = f"{seeds} x {shapes:,} shapes, {title}"
                _compare(run, f"shapes-{name}-{shapes}", work, cases.half_free(0), demands)
    if "placement-groups" in run.rows:
        _placement_groups(run)
    if "openb" in run.rows and (path := os.environ.get(openb.VARIABLE)):
        days = openb.demand_by_day(Path(path))
        _compare(run, "openb", "Each day's Pods of a production cluster", openb.SUPPLY, days)
    elif "openb" in run.rows:
        progress.say(f"skipping a row: set {openb.VARIABLE} to openb_pod_list_default.csv's path")


def _compare(run: Run, name: str, work: str, supply: Supply, demands: Sequence[Demand]) -> None:
    """Records the GPUs of all demands together, and the time of the slowest plan."""
    gpus = Figure(name, f"{work}: launched", "GPUs", _NEAR_THE_BOUND)
    seconds = Figure(f"{name}-time", f"{work}: the slowest plan", at_most=1)
    ours = [_timed(supply, demand) for demand in demands]
    assert all(e.cause.reason in SERVED for result, _ in ours for e in result.waiting)
    launches: dict[str, list[tuple[Mapping[str, int], float]]] = {
        RAYTIDE: [(result.launches, took) for result, took in ours],
        DEFAULT: [ray_plan(supply, demand) for demand in demands],
    }
    for column, plans in launches.items():
        run.results.add(gpus, column, sum(cases.gpus_of(supply, each) for each, _ in plans))
        run.results.add(seconds, column, max(took for _, took in plans))
    run.results.add(gpus, FLOOR, sum(least_gpus(supply, demand.tasks) for demand in demands))


def _placement_groups(run: Run) -> None:
    """Times each strategy and their mix, with no limit, at three limits and on busy nodes."""
    free, work = cases.half_free(0), "1,000 differing placement groups, the slowest of 20 cases"
    supplies = [free, replace(free, gpu_cap=1000), cases.half_free(1000, varied=True)]
    for most in (5, 100):
        supplies.append(replace(free, offers=tuple(replace(o, headroom=most) for o in free.offers)))
    mixes = (("PACK",), ("STRICT_PACK",), ("STRICT_SPREAD",), cases.STRATEGIES)
    demands = [many_shapes.differing_gangs(1000, strategies) for strategies in mixes]
    plans = [(supply, *_timed(supply, demand)) for supply in supplies for demand in demands]
    run.results.add(Figure("placement-groups", work, at_most=1), RAYTIDE, max(p[2] for p in plans))
    served = Figure("placement-groups-served", "Those cases together: served", "placement groups")
    run.results.add(served, RAYTIDE, sum(len(result.gang_workers()) for _, result, _ in plans))
    gpus = Figure("placement-groups-gpus", "Those cases together: launched", "GPUs")
    run.results.add(gpus, RAYTIDE, sum(cases.gpus_of(s, result.launches) for s, result, _ in plans))


def _timed(supply: Supply, demand: Demand) -> tuple[Plan, float]:
    began = time.process_time()
    return plan(supply, demand), time.process_time() - began
