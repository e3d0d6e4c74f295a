"""The true optimum of a small case, from HiGHS. It shares no logic with the planner.

It lists every way to fill each kind of node, trying all assignments to devices, and solves an
integer program for how often to use each. It covers what `random_case` and `with_slices` make.
"""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import highspy

from raytide.packing.demand import UNIT, Demand, Shape
from raytide.packing.supply import Supply


class _Work(NamedTuple):
    parts: tuple[Shape, ...]
    wanted: int
    per_node: int


@functools.cache
def fits_devices(devices: tuple[int, ...], requests: tuple[int, ...]) -> bool:
    """Whether the requests fit the devices. They must be descending, and each at most one GPU."""
    if not requests:
        return True
    if sum(requests) > sum(devices):
        return False
    return any(
        fits_devices(
            tuple(sorted((*devices[:i], free - requests[0], *devices[i + 1 :]))), requests[1:]
        )
        for i, free in enumerate(devices)
        if free >= requests[0] and free not in devices[:i]
    )


def fits_node(free: Mapping[str, int], shapes: Sequence[Shape]) -> bool:
    totals, requests = Counter[str](), []
    for shape in shapes:
        totals.update(dict(shape.amounts))
        requests += _devices(shape.amount("GPU"))
    return all(free.get(name, 0) >= amount for name, amount in totals.items()) and fits_devices(
        tuple(_devices(free.get("GPU", 0))), tuple(sorted(requests, reverse=True))
    )


def fewest_gpus(supply: Supply, demand: Demand) -> float | None:
    """Returns the fewest GPUs to launch so that all demand runs, or None if it cannot."""
    work = list(_work(demand))
    model = highspy.Highs()  # type: ignore[no-untyped-call]
    model.setOptionValue("output_flag", False)
    model.setOptionValue("mip_rel_gap", 0.0)
    model.setOptionValue("threads", 1)
    for entry in work:
        model.addRow(entry.wanted, highspy.kHighsInf, 0, [], [])
    kinds = [(offer.resources, offer.headroom, offer.resources["GPU"]) for offer in supply.offers]
    kinds += [(node.free, 1, 0) for node in supply.nodes]
    for free, limit, gpus in kinds:
        rows = [*range(len(work)), model.getNumRow()]
        model.addRow(0, limit, 0, [], [])
        for counts in _full_loads(free, work):
            model.addCol(gpus, 0, limit, len(rows), rows, [*counts, 1])
            model.changeColIntegrality(model.getNumCol() - 1, highspy.HighsVarType.kInteger)
    model.run()
    if model.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return None
    if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS ended with {model.getModelStatus()}")
    return round(float(model.getObjectiveValue())) / UNIT


def _devices(amount: int) -> list[int]:
    return [UNIT] * (amount // UNIT) + ([amount % UNIT] if amount % UNIT else [])


def _work(demand: Demand) -> Iterator[_Work]:
    separate = Counter(demand.tasks)
    for gang in demand.gangs:
        if gang.strategy == "STRICT_PACK":
            yield _Work(gang.bundles, 1, 1)
        elif gang.strategy == "STRICT_SPREAD":
            (shape,) = set(gang.bundles)
            yield _Work((shape,), len(gang.bundles), 1)
        else:
            separate.update(gang.bundles)
    yield from (_Work((shape,), count, count) for shape, count in separate.items())


def _full_loads(free: Mapping[str, int], work: Sequence[_Work]) -> list[tuple[int, ...]]:
    """Returns every way to fill a node that leaves room for nothing more, as counts of `work`."""
    loads: dict[tuple[int, ...], tuple[Shape, ...]] = {(): ()}
    for entry in work:
        longer = {}
        for counts, shapes in loads.items():
            for count in range(entry.per_node + 1):
                if count and not fits_node(free, shapes + entry.parts * count):
                    break
                longer[*counts, count] = shapes + entry.parts * count
        loads = longer
    return [
        counts
        for counts in loads
        if not any((*counts[:i], n + 1, *counts[i + 1 :]) in loads for i, n in enumerate(counts))
    ]
