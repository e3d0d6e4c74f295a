"""Seeded demands in which nearly every task or placement group has a shape of its own."""

import random
from collections import Counter
from collections.abc import Sequence

from benchmarks.planner.cases import GIB
from raytide.packing.demand import Demand, Gang, Shape

_MIB = 2**20
# Ways to use up one device.
_SHARES = (
    (1,),
    (1,),
    (0.5, 0.5),
    (0.25, 0.75),
    (0.3, 0.7),
    (0.25, 0.25, 0.5),
    (0.4, 0.6),
    (0.2, 0.2, 0.6),
)


def with_own_memory(shapes: int, gpus: Sequence[float], most_gib: int, seed: int = 0) -> Demand:
    """Returns tasks that each ask for an amount of memory of their own."""
    rng, tasks = random.Random(seed), Counter[Shape]()
    while len(tasks) < shapes:
        memory = int(rng.uniform(1, most_gib) * GIB)
        amounts = {"GPU": rng.choice(gpus), "CPU": rng.choice((1, 2, 4, 8)), "memory": memory}
        tasks[Shape.of(amounts)] = 1
    return Demand(tasks=tasks)


def cut_from_nodes(shapes: int, seed: int = 0) -> Demand:
    """Returns tasks that together fill some nodes in every resource, so their GPUs are the optimum.

    The nodes have 8 CPUs and 32 GiB for each GPU.
    """
    rng, tasks = random.Random(seed), Counter[Shape]()
    while len(tasks) < shapes:
        size = left = rng.choice((2, 4, 8))
        gpus: list[float] = []
        while left:
            devices = rng.choice([n for n in (1, 1, 1, 2, 4) if n <= left])
            gpus += (devices,) if devices > 1 else rng.choice(_SHARES)
            left -= devices
        half_cpus, mebibytes = _cut(rng, 16 * size, gpus), _cut(rng, 32 * 1024 * size, gpus)
        for gpu, cpu, memory in zip(gpus, half_cpus, mebibytes, strict=True):
            tasks[Shape.of({"GPU": gpu, "CPU": cpu / 2, "memory": memory * _MIB})] += 1
    return Demand(tasks=tasks)


def differing_gangs(count: int, strategies: Sequence[str]) -> Demand:
    rng, gangs = random.Random(count), []
    for number in range(count):
        gpu, cpu = rng.choice((0.25, 0.5, 1, 1, 2)), rng.choice((1, 2, 4))
        bundle = Shape.of({"GPU": gpu, "CPU": cpu, "memory": GIB + 8 * _MIB * number})
        gangs.append(Gang(f"pg{number}", rng.choice(strategies), (bundle,) * rng.randint(2, 4)))
    return Demand(gangs=tuple(gangs))


def _cut(rng: random.Random, total: int, sizes: Sequence[float]) -> list[int]:
    """Divides an amount roughly in proportion to the sizes, and rounds each part down."""
    weights = [size * rng.uniform(0.3, 1.7) for size in sizes]
    return [int(total * weight / sum(weights)) for weight in weights]
