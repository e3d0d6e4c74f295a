"""A bound on the GPUs that tasks need, from HiGHS, for cases too large for the true optimum.

It shares no logic with the planner. It covers tasks on new nodes of groups with whole GPUs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import highspy

from raytide.packing.demand import UNIT, Shape
from raytide.packing.supply import Supply


def least_gpus(supply: Supply, tasks: Mapping[Shape, int]) -> int:
    """Returns a number of GPUs below which no plan can serve the tasks that ask for one."""
    with_gpus = {shape: count for shape, count in tasks.items() if shape.amount("GPU")}
    return math.ceil(max(_by_devices(with_gpus), _by_sums(supply, with_gpus)) - 1e-6)


def _by_devices(tasks: Mapping[Shape, int]) -> float:
    """Packs only the GPUs: each path from 0 to a full device is one way to share a device."""
    whole, shares = 0, Counter[int]()
    for shape, count in tasks.items():
        devices, share = divmod(shape.amount("GPU"), UNIT)
        whole += devices * count
        shares.update({share: count} if share else {})
    model, reached = _new_model(), {0}
    into, out_of = defaultdict[int, list[Any]](list), defaultdict[int, list[Any]](list)
    for share, count in sorted(shares.items(), reverse=True):
        starts = {at for first in reached for at in range(first, UNIT - share + 1, share)}
        arcs = {at: model.addVariable(obj=float(at == 0)) for at in sorted(starts)}
        for at, arc in arcs.items():
            out_of[at].append(arc)
            into[at + share].append(arc)
        model.addConstr(model.qsum(arcs.values()) >= count)
        reached |= {at + share for at in starts}
    for at in out_of.keys() - {0}:
        model.addConstr(model.qsum(out_of[at]) <= model.qsum(into[at]))
    return whole + (_minimum(model) if shares else 0)


def _by_sums(supply: Supply, tasks: Mapping[Shape, int]) -> float:
    """Splits each task among the groups that could hold it, and pools each group's nodes."""
    model, parts = _new_model(), defaultdict[Shape, list[Any]](list)
    for offer in supply.offers:
        nodes, has = model.addVariable(obj=offer.gpus, ub=offer.headroom), offer.resources
        fitting = (s for s in tasks if all(n <= has.get(name, 0) for name, n in s.amounts))
        counts = {shape: model.addVariable() for shape in fitting}
        for name in filter(has.get, has) if counts else ():
            used = (shape.amount(name) / has[name] * count for shape, count in counts.items())
            model.addConstr(model.qsum(used) <= nodes)
        for shape, count in counts.items():
            parts[shape].append(count)
    for shape, count in tasks.items():
        model.addConstr(model.qsum(parts[shape]) >= count)
    return _minimum(model)


def _new_model() -> Any:
    model = highspy.Highs()  # type: ignore[no-untyped-call]
    model.setOptionValue("output_flag", False)
    model.setOptionValue("threads", 1)
    return model


def _minimum(model: Any) -> float:
    model.run()
    if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS ended with {model.getModelStatus()}")
    return float(model.getObjectiveValue())
