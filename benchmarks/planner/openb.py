"""The Pods of a production cluster, from Alibaba's trace openb_pod_list_default.csv, as tasks."""

import csv
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.planner.cases import GIB
from raytide.packing.demand import Demand, Shape, to_units
from raytide.packing.supply import Offer, Supply

VARIABLE = "POD_TRACE"
_DAY = 86_400
# The GPUs, CPUs and GiB of each group's hosts. Between them they hold every Pod of the trace.
_HOSTS = ((0, 96, 512), (1, 16, 64), (2, 32, 128), (4, 48, 192), (8, 96, 384), (8, 128, 768))

SUPPLY = Supply(
    offers=tuple(
        Offer(
            name=f"g{gpus}-c{cpus}",
            resources=to_units({"GPU": gpus, "CPU": cpus, "memory": gib * GIB}),
            headroom=10_000,
            max_replicas=10_000,
        )
        for gpus, cpus, gib in _HOSTS
    )
)


def demand_by_day(path: Path) -> list[Demand]:
    """Returns the Pods that were created on each day, as if they all waited at once."""
    days = defaultdict[int, Counter[Shape]](Counter)
    for row in csv.DictReader(path.read_text().splitlines()):
        amounts = {
            "CPU": int(row["cpu_milli"]) / 1000,
            "memory": int(row["memory_mib"]) * 2**20,
            "GPU": int(row["num_gpu"]) * int(row["gpu_milli"]) / 1000,
        }
        days[int(row["creation_time"]) // _DAY][Shape.of(amounts)] += 1
    return [Demand(tasks=tasks) for _, tasks in sorted(days.items())]
