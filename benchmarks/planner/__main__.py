"""Compares the planner with an exact optimum and with Ray's v2 planner."""

import argparse
import itertools
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from benchmarks.planner import cases
from benchmarks.planner.cases import Case, gpus_of
from benchmarks.planner.exact import fewest_gpus
from benchmarks.planner.rays_planner import ray_plan
from raytide.packing.demand import Demand, Shape
from raytide.packing.planner import plan
from raytide.packing.result import SERVED
from raytide.packing.supply import Supply


def servable_cases(
    make: Callable[[int], Case], first_seed: int, scale: int
) -> Iterator[tuple[Case, float]]:
    """Yields the random cases whose demand can all run, each with its fewest GPUs."""
    for seed in itertools.count(first_seed):
        case = cases.scaled(make(seed), scale)
        if (optimum := fewest_gpus(*case)) is not None:
            yield case, optimum


def compare_quality(servable: Iterable[tuple[Case, float]]) -> None:
    tally, totals, seconds = Counter[str](), defaultdict[str, float](float), []
    for (supply, demand), optimum in servable:
        start = time.process_time()
        ours = plan(supply, demand)
        seconds.append(time.process_time() - start)
        if any(entry.cause.reason not in SERVED for entry in ours.waiting):
            tally["unserved"] += 1
            continue
        gpus = gpus_of(supply, ours.launches)
        tally.update(above=gpus > optimum)
        totals["optimum"] += optimum
        totals["ours"] += gpus
        launches, _ = ray_plan(supply, demand)
        only_those = tuple(replace(o, headroom=launches[o.name]) for o in supply.offers)
        if fewest_gpus(replace(supply, offers=only_those), demand) is not None:
            theirs = gpus_of(supply, launches)
            tally.update(both=1, worse=gpus > theirs, better=gpus < theirs)
            totals["ours_there"] += gpus
            totals["ray"] += theirs
    excess = totals["ours"] / totals["optimum"] - 1
    print(f"{len(seconds)} random cases that can be served in full")
    print(f"  not served in full: {tally['unserved']}")
    print(f"  GPUs: {totals['ours']:g}, optimum {totals['optimum']:g} ({excess:+.2%})")
    print(f"  cases above the optimum: {tally['above']}")
    print(f"  cases that Ray's launches can run too: {tally['both']}")
    print(f"    GPUs: {totals['ours_there']:g}, Ray {totals['ray']:g}")
    print(f"    fewer than Ray: {tally['better']}, more than Ray: {tally['worse']}")
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"  CPU per plan: median {median:.1f} ms, most {worst:.0f} ms")


def cpu_seconds(supply: Supply, demand: Demand) -> float:
    samples = []
    for _ in range(5):
        start = time.process_time()
        plan(supply, demand)
        samples.append(time.process_time() - start)
    return statistics.median(samples)


def speed_cases() -> Iterator[tuple[str, Supply, Demand]]:
    one_task = Demand(tasks={Shape.of({"GPU": 1, "CPU": 1}): 1})
    yield "1 request, no nodes", cases.half_free(0), one_task
    yield "20 requests, 5 nodes", cases.half_free(5), cases.four_shapes(20)
    empty = cases.half_free(0)
    yield "10,000 requests, no nodes", empty, cases.four_shapes(10_000)
    yield "100 shapes x 100, no nodes", empty, cases.many_shapes(100, 100)
    small = replace(empty, offers=tuple(replace(offer, headroom=5) for offer in empty.offers))
    yield "10,000 requests, room for 25 nodes", small, cases.four_shapes(10_000)
    many_gangs = cases.gangs_of(1000, 4, "STRICT_SPREAD")
    yield "1,000 STRICT_SPREADs of 4, room for 25 nodes", small, many_gangs
    for varied, kind in ((False, "half-free"), (True, "all different")):
        for nodes in (100, 1000, 10_000):
            supply = cases.half_free(nodes, varied=varied)
            yield f"10,000 requests, {nodes:,} nodes, {kind}", supply, cases.four_shapes(10_000)
        supply, where = cases.half_free(1000, varied=varied), f"1,000 nodes, {kind}"
        for strategy in ("PACK", "STRICT_SPREAD"):
            yield f"{strategy} of 1,000, {where}", supply, cases.gangs_of(1, 1000, strategy)
        yield f"100 STRICT_SPREADs of 4, {where}", supply, cases.gangs_of(100, 4, "STRICT_SPREAD")
        for each in (10, 100):
            yield f"100 shapes x {each}, {where}", supply, cases.many_shapes(100, each)


def compare_speed() -> None:
    print("CPU per plan, median of 5")
    for name, supply, demand in speed_cases():
        print(f"  {name:<56}{cpu_seconds(supply, demand) * 1000:8.2f} ms")
    supply, demand = cases.half_free(1000), cases.four_shapes(1000)
    ours, (_, theirs) = cpu_seconds(supply, demand), ray_plan(supply, demand)
    print("1,000 requests, 1,000 nodes, half-free")
    print(f"  {ours * 1000:.1f} ms, Ray {theirs:.1f} s: {theirs / ours:.0f} times faster")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help="0 leaves out the random cases")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--scale", type=int, default=1, help="multiplies task counts and limits")
    parser.add_argument("--slices", action="store_true", help="add groups that offer fractions")
    parser.add_argument("--no-speed", action="store_true", help="leave out the timings")
    options = parser.parse_args()
    if options.cases:
        make = cases.with_slices if options.slices else cases.random_case
        servable = servable_cases(make, options.first_seed, options.scale)
        compare_quality(itertools.islice(servable, options.cases))
    if not options.no_speed:
        compare_speed()


if __name__ == "__main__":
    main()
