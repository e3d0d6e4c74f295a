"""Seeded inputs for the planner's benchmark and tests."""

import random
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from raytide.packing.demand import UNIT, Demand, Gang, Shape, to_units
from raytide.packing.supply import Node, Offer, State, Supply

GIB = 2**30
STRATEGIES = ("PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD")
_WHOLE = (1, 1, 1, 2, 2, 3, 4)
_FRACTIONS = (0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75)
_SLICES = (0.1, 0.125, 0.2, 0.25, 0.3333, 0.5, 0.75)


class Case(NamedTuple):
    supply: Supply
    demand: Demand


def offer(name: str, gpus: float, cpus: int, limit: int = 10_000) -> Offer:
    resources = to_units({"GPU": gpus, "CPU": cpus, "memory": 4 * cpus * GIB})
    share = Fraction(resources["GPU"], UNIT) if 0 < gpus < 1 else Fraction(1)
    return Offer(
        name=name, resources=resources, headroom=limit, max_replicas=limit, card_share=share
    )


def busy(group: Offer, number: int, free: Mapping[str, int]) -> Node:
    """Returns a busy node of the group, with `free` in place of its full amounts."""
    return Node(
        state=State.BUSY,
        total=group.resources,
        free={**group.resources, **free},
        worker=f"{group.name}-{number:04}",
        group=group.name,
    )


def random_case(seed: int) -> Case:
    """Returns a case of two to four GPU groups and up to five shapes. Odd seeds add fractions."""
    rng = random.Random(seed)
    offers = [
        offer(f"g{gpus}", gpus, gpus * rng.choice((4, 8, 8)), rng.choice((2, 4, 100, 100)))
        for gpus in rng.sample((1, 2, 3, 4, 6, 8), rng.randint(2, 4))
    ]
    sizes = _WHOLE + _FRACTIONS if seed % 2 else _WHOLE

    def shape() -> Shape:
        return Shape.of({"GPU": rng.choice(sizes), "CPU": rng.choice((0, 1, 1, 2, 4, 6))})

    tasks = Counter({shape(): rng.randint(1, 8) for _ in range(rng.randint(1, 4))})
    gangs = _random_gangs(rng, shape)
    nodes = []
    for number in range(rng.choice((0, 0, 0, 1, 3))):
        group = rng.choice(offers)
        free = {name: rng.randint(0, group.resources[name] // UNIT) for name in ("GPU", "CPU")}
        nodes.append(busy(group, number, to_units(free)))
    if rng.random() < 0.3:
        offers.append(offer("c16", 0, 16))
        tasks[Shape.of({"CPU": rng.choice((1, 2, 4))})] = rng.randint(1, 20)
    return Case(Supply(offers=tuple(offers), nodes=tuple(nodes)), Demand(tasks=tasks, gangs=gangs))


def with_slices(seed: int) -> Case:
    """Returns a case of two to four groups that offer fractions, beside one or two of cards."""
    rng, limits = random.Random(seed), (2, 4, 100, 100)
    slices = [
        offer(f"s{size}", size, rng.choice((2, 4, 8)), rng.choice(limits))
        for size in rng.sample(_SLICES, rng.randint(2, 4))
    ]
    cards = [offer(f"g{n}", n, 8 * n, rng.choice(limits)) for n in range(1, rng.randint(2, 3))]

    def shape() -> Shape:
        return Shape.of({"GPU": rng.choice((*_FRACTIONS, 1)), "CPU": rng.choice((0, 1, 1, 2))})

    tasks = {shape(): rng.randint(1, 8) for _ in range(rng.randint(1, 4))}
    gangs = _random_gangs(rng, shape)
    nodes = [
        busy(group, number, {"GPU": rng.randint(0, group.resources["GPU"])})
        for number, group in enumerate(rng.sample(slices, rng.choice((0, 0, 2))))
    ]
    supply = Supply(offers=(*cards, *slices), nodes=tuple(nodes))
    return Case(supply, Demand(tasks=tasks, gangs=gangs))


def _random_gangs(rng: random.Random, shape: Callable[[], Shape]) -> tuple[Gang, ...]:
    return tuple(
        Gang(f"pg{number}", rng.choice(STRATEGIES), (shape(),) * rng.randint(2, 4))
        for number in range(rng.choice((0, 0, 0, 1, 2)))
    )


def scaled(case: Case, factor: int) -> Case:
    """Returns the case with its task counts and group limits multiplied by `factor`."""
    offers = tuple(
        replace(group, headroom=group.headroom * factor, max_replicas=group.max_replicas * factor)
        for group in case.supply.offers
    )
    tasks = {shape: count * factor for shape, count in case.demand.tasks.items()}
    return Case(replace(case.supply, offers=offers), replace(case.demand, tasks=tasks))


def half_free(nodes: int, *, varied: bool = False) -> Supply:
    """Returns five groups with half-free nodes. With `varied`, the free amounts are random."""
    rng = random.Random(nodes)
    offers = (offer("c16", 0, 16), *(offer(f"g{n}", n, 8 * n) for n in (1, 2, 4, 8)))
    running = []
    for number in range(nodes):
        group = offers[number % len(offers)]
        free = {name: amount // 2 for name, amount in group.resources.items()}
        if varied:
            free = {
                "CPU": rng.randint(0, group.resources["CPU"] // UNIT) * UNIT,
                "GPU": rng.randint(0, group.resources["GPU"] * 4 // UNIT) * UNIT // 4,
                "memory": rng.randint(0, group.resources["memory"] // UNIT) * UNIT,
            }
        running.append(busy(group, number, free))
    return Supply(offers=offers, nodes=tuple(running))


def four_shapes(requests: int) -> Demand:
    shapes: tuple[dict[str, float], ...] = (
        {"CPU": 1},
        {"CPU": 4, "memory": 8 * GIB},
        {"GPU": 1, "CPU": 2},
        {"GPU": 0.5, "CPU": 1},
    )
    return Demand(tasks={Shape.of(shape): requests // len(shapes) for shape in shapes})


def many_shapes(shapes: int, each: int) -> Demand:
    rng, tasks = random.Random(shapes), dict[Shape, int]()
    while len(tasks) < shapes:
        gpu = rng.choice((0, 0, 0.25, 0.5, 0.6, 1, 2, 4))
        amounts = {"GPU": gpu, "CPU": rng.randint(1, 8), "memory": rng.randint(1, 16) * GIB}
        tasks[Shape.of(amounts)] = each
    return Demand(tasks=tasks)


def gangs_of(count: int, bundles: int, strategy: str) -> Demand:
    shapes = (Shape.of({"GPU": 1, "CPU": 2}),) * bundles
    return Demand(gangs=tuple(Gang(f"pg{number}", strategy, shapes) for number in range(count)))


def gpus_of(supply: Supply, launches: Mapping[str, int]) -> float:
    return sum(g.replica_gpu_units * launches.get(g.name, 0) for g in supply.offers) / UNIT
