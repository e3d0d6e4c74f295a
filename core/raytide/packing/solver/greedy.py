"""Greedy packing. Its time grows with the number of shapes, and hardly with their counts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from raytide.packing.solver.bins import UNLIMITED, Bin, BinFill, Effort, full_loads, subtract_load
from raytide.packing.solver.capacity import Capacity, Counts, Item, Load
from raytide.packing.solver.item_index import ItemIndex

_CANDIDATES = 8
ItemValues = Mapping[Item, float]
# The filled hosts, and the items that they leave unserved.
Packing = tuple[list[BinFill], Counts]


@dataclass(frozen=True)
class PackingProblem:
    """The hosts that one packing may use, its GPU limit, and the penalties for unserved items."""

    # In order of rank.
    bins: Sequence[Bin]
    # In Ray's units, as a slice may be a fraction of a GPU.
    gpus_left: int
    # What it costs to leave one of each item unserved: more than any launches do.
    penalties: Mapping[Item, int]

    def cost(self, fills: Sequence[BinFill], unserved: Counts) -> int:
        launched = (b.replicas_for(n) * b.hosts * b.cost for b, n in hosts_used(fills).items())
        return sum(launched) + sum(self.penalties[item] * n for item, n in unserved.items())


class PartialPacking:
    """The hosts that have been filled so far, and the items and the GPUs that they leave."""

    def __init__(self, problem: PackingProblem, wanted: Counts) -> None:
        self.wanted, self.fills = dict(wanted), list[BinFill]()
        self.used, self._gpus_left = Counter[Bin](), problem.gpus_left

    def available(self, bin: Bin) -> int:
        """Returns how many more of the bin's hosts may be used."""
        return bin.available(self.used[bin], self._gpus_left)

    def fill(self, bin: Bin, load: Load, left: Capacity, most: int = UNLIMITED) -> None:
        """Gives the load to as many hosts as the items and the limits allow, up to `most`."""
        if (times := min(most, self.available(bin), max_repeats(load, self.wanted))) > 0:
            self._gpus_left -= bin.gpus_for(self.used[bin], times)
            self.used[bin] += times
            subtract_load(self.wanted, load, times)
            self.fills.append(BinFill(bin, load, left, times))


def hosts_used(fills: Sequence[BinFill]) -> dict[Bin, int]:
    used: dict[Bin, int] = {}
    for fill in fills:
        used[fill.bin] = used.get(fill.bin, 0) + fill.times
    return used


def rank(bin: Bin) -> tuple[int, tuple[int, bool]]:
    """Returns the bin's sort key: by tier, then by priority, then CPU hosts before GPU hosts."""
    return bin.tier, bin.pool.node_cost.rank if bin.cost else (0, False)


def item_values(wanted: Counts, bins: Sequence[Bin], *, alone: bool) -> dict[Item, float]:
    """Returns the value of each item: the cost of its share of the host that suits it best.

    The share is its largest of any resource. With `alone` it is its share of a host that runs only
    that item, so an item that leaves gaps is worth more.
    """
    priced = [bin for bin in bins if not bin.load] or bins

    def prices(item: Item) -> Iterator[float]:
        for bin in priced[-_CANDIDATES:]:
            if most := bin.max_count(item):
                shares = (amount / bin.capacity.free[position] for position, amount in item.needs)
                share = 1 / most if alone else max(shares, default=1 / most)
                yield bin.pool.node_cost.size * share

    return {item: min(prices(item), default=1.0) for item in wanted}


def value_per_cost(bin: Bin, load: Load, values: ItemValues) -> float:
    """Returns the value of the load divided by the cost of its host."""
    return round(sum([values[item] * count for item, count in load]) / bin.pool.node_cost.size, 9)


def pack_greedily(
    problem: PackingProblem, wanted: Counts, values: ItemValues, effort: Effort, tries: int = 0
) -> Packing:
    """Packs the items in order: fills the best host for the first one left, and repeats that fill.

    While effort lasts, it compares `tries` ways to fill each host.
    """
    packing, unserved = PartialPacking(problem, wanted), {}
    wanted, used, index = packing.wanted, packing.used, ItemIndex(packing.wanted)
    while wanted:
        first_item = next(iter(wanted))
        unfilled = (bin for bin in problem.bins if packing.available(bin) > 0)
        usable = (bin for bin in unfilled if bin.holds(first_item, 1))
        candidates = list(islice(usable, _CANDIDATES))
        if not candidates:
            unserved[first_item] = wanted.pop(first_item)
            continue
        best, options = rank(candidates[0]), []
        for bin in candidates:
            if rank(bin) == best:
                options.append((bin, *index.first_fit(bin)))
                if tries and effort.left > 0:
                    options += ((bin, *host) for host in full_loads(bin, wanted, effort, tries))
        packing.fill(*max(options, key=lambda o: _preference(o, values, wanted, used[o[0]])))
    return packing.fills, unserved


def _preference(
    option: tuple[Bin, Load, Capacity], values: ItemValues, wanted: Counts, used: int
) -> tuple[bool, float, float, int]:
    """Ranks a way to fill a host, higher first: a host that is paid for, then value per cost."""
    bin, load, _ = option
    value, node_cost = value_per_cost(bin, load, values), bin.pool.node_cost
    if bin.hosts > 1:
        value *= min(1.0, max_repeats(load, wanted) / bin.hosts) or 1.0
    paid_for = used % bin.hosts > 0
    return paid_for, value, node_cost.size, -node_cost.cost


def first_fit_in_order(bins: Sequence[Bin], wanted: Counts) -> list[BinFill]:
    """Fills the hosts of each bin in order, and removes what it places from `wanted`."""
    fills, index = [], ItemIndex(wanted)
    for bin in bins:
        hosts = bin.limit
        while hosts and wanted:
            load, capacity = index.first_fit(bin)
            if not load:
                break
            times = min(hosts, max_repeats(load, wanted)) if hosts > 1 else 1
            subtract_load(wanted, load, times)
            fills.append(BinFill(bin, load, capacity, times))
            hosts -= times
    return fills


def max_repeats(load: Load, wanted: Counts) -> int:
    """Returns how many hosts can be given this load before `wanted` runs out."""
    return min((wanted.get(item, 0) // count for item, count in load), default=UNLIMITED)
