"""Packs most of a large demand by a linear program over the ways to fill a host."""

from collections import Counter
from collections.abc import Mapping

from raytide.packing.demand import UNIT
from raytide.packing.solver.bins import UNLIMITED, Bin, BinFill, Effort, full_loads
from raytide.packing.solver.capacity import Capacity, Counts, Item, Load, LoadedHost
from raytide.packing.solver.greedy import Packing, PackingProblem, PartialPacking, rank
from raytide.packing.solver.simplex import TOLERANCE, Column, Simplex

_FIRST_PATTERNS = 400
_ROUNDS = 5
# Floats only approximate the order of aims, so the caller compares results by the exact cost.
_NEXT_RANK = 30.0
_POD = 1e-4


class Relaxation:
    """The linear program. Its rows are the items, the bins' limits and the GPU cap."""

    def __init__(self, problem: PackingProblem, wanted: Counts) -> None:
        self._problem, self._wanted = problem, wanted
        self._rows = {key: row for row, key in enumerate([*wanted, *problem.bins])}
        priced = [bin for bin in problem.bins if bin.cost]
        ranks = sorted(set(map(rank, priced)))
        weights = {bin: _NEXT_RANK ** ranks.index(rank(bin)) for bin in priced}
        self._costs = {bin: bin.pool.node_cost.size * weights[bin] + _POD for bin in priced}
        highest = max(self._costs.values(), default=1.0)
        penalties = [highest * _NEXT_RANK ** (1 + item.in_gang) for item in wanted]
        limits = (bin.limit for bin in problem.bins)
        targets = [*wanted.values(), *limits, problem.gpus_left / UNIT]
        self._program = Simplex(targets, penalties + [0.0] * (len(problem.bins) + 1))
        self._program.columns += [Column(0.0, [(row, -1.0)]) for row in range(len(wanted))]
        self._steps: dict[int, BinFill] = {}

    def whole_hosts(self) -> Packing:
        """Solves the program, and returns its solution rounded down to whole hosts."""
        bins, entries = self._problem.bins, list(self._wanted.items())
        tries = max(2, _FIRST_PATTERNS // (len(entries) * len(bins)))
        for bin in bins:
            for start, (first_item, _) in enumerate(entries):
                if bin.holds(first_item, 1):
                    # `tries` bounds this loop, so it need not use the search's effort.
                    for load, capacity in full_loads(bin, dict(entries[start:]), Effort(0), tries):
                        self._add_column(bin, load, capacity)
        self._program.improve()
        for _ in range(_ROUNDS):
            prices = dict(zip(self._wanted, self._program.prices, strict=False))
            for bin in bins:
                self._add_column(bin, *_most_valuable_load(bin, self._wanted, prices))
            if not self._program.improve():
                break
        return self._rounded_down()

    def _add_column(self, bin: Bin, load: Load, capacity: Capacity) -> None:
        if not load:
            return
        entries = [(self._rows[item], float(count)) for item, count in load]
        entries.append((self._rows[bin], 1.0))
        if bin.gpus and self._problem.gpus_left < UNLIMITED // 2:
            entries.append((len(self._rows), bin.gpus / UNIT / bin.hosts))
        self._steps[len(self._program.columns)] = BinFill(bin, load, capacity, 1)
        self._program.columns.append(Column(self._costs.get(bin, 0.0), entries))

    def _rounded_down(self) -> Packing:
        packing = PartialPacking(self._problem, self._wanted)
        for index, value in self._program.solution():
            if fill := self._steps.get(index):
                packing.fill(fill.bin, fill.load, fill.capacity, int(value + TOLERANCE))
        return packing.fills, packing.wanted


def _most_valuable_load(bin: Bin, wanted: Counts, prices: Mapping[Item, float]) -> LoadedHost:
    """Fills one host by repeatedly adding the item with the highest price for its size."""
    capacity, load = bin.capacity, Counter[Item]()
    open_items = [item for item in wanted if prices[item] > TOLERANCE and bin.holds(item, 1)]

    def density(item: Item) -> float:
        shares = [amount / capacity.free[position] for position, amount in item.needs]
        return prices[item] / (sum([share * share for share in shares]) ** 0.5 or TOLERANCE)

    while open_items := [i for i in open_items if capacity.holds(i, wanted[i] - load[i])]:
        item = max(open_items, key=density)
        count = 1 + capacity.holds(item, wanted[item] - load[item]) // 8
        capacity = capacity.without(item, count)
        load[item] += count
    return tuple(load.items()), capacity
