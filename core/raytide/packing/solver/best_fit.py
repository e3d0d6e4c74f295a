"""Packs many shapes onto new hosts, by always adding the item that is nearest to the free room.

First fit orders the items by their GPUs alone, so it fills some hosts' memory while their GPUs
are free, and others the other way round. Here an item and a host's room are points with a
coordinate for each scarce resource. The nearest item is large, and leaves the room balanced.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat

from raytide.packing.solver.bins import Bin, Effort
from raytide.packing.solver.capacity import Capacity, Counts, Item, Load, LoadedHost, sum_needs
from raytide.packing.solver.greedy import Packing, PackingProblem, PartialPacking, rank

_Point = tuple[float, ...]

_MAX_RESOURCES = 4
# A host is filled from a sample of the items, so that the time is linear in their number.
_SAMPLE = 300
# The sample is drawn and weighed again once the shapes have fallen to this part.
_RESAMPLE_AT = 0.8
# One step of effort, and what a query costs apart from its distances, both counted in distances.
_DISTANCES_PER_STEP, _OVERHEAD = 500, 200
# How many of a host's last items are each taken out, to see whether others fill it better.
# It is more while there is effort to spare for each shape that is left.
_FEWEST_EXCHANGES, _MOST_EXCHANGES, _STEPS_PER_EXCHANGE = 3, 12, 3
_FULL_ENOUGH = 0.98
# Another kind of host is tried only below this value for its cost, and has to be clearly better.
# Small hosts are easy to fill, and would take the items that the large ones need to be full.
_GOOD_VALUE, _CLEARLY_BETTER = 0.93, 1.08
_HOSTS_TRIED = 6
# A tiny item takes up to one part in this many of the room at once, or it would take many steps.
_AT_ONCE = 8


def pack_by_best_fit(problem: PackingProblem, wanted: Counts, effort: Effort) -> Packing:
    """Fills hosts while the effort lasts. Returns them, and the items that it has not placed."""
    packing = PartialPacking(problem, wanted)
    wanted = packing.wanted
    for _, of_rank in groupby(problem.bins, rank):
        bins, sample = list(of_rank), None
        while wanted and effort.left > 0:
            open_bins = [bin for bin in bins if packing.available(bin) > 0]
            is_fresh = not (sample and sample.suits(open_bins, wanted))
            if is_fresh:
                effort.left -= 1 + len(wanted) * len(open_bins) // _DISTANCES_PER_STEP
                sample = _Sample.of(open_bins, wanted)
            if not (sample and (host := sample.best_host(wanted, effort))):
                if is_fresh:
                    break
                sample = None
                continue
            packing.fill(*_on_cheapest(host, open_bins))
    return packing.fills, wanted


class _Sample:
    """Some of the items as points, in which a resource weighs more the scarcer it is."""

    def __init__(self, bins: Sequence[Bin], items: Counts, shapes: int) -> None:
        totals = sum_needs(items)

        def hosts_by_resource(bin: Bin) -> dict[int, float]:
            free = bin.capacity.free
            return {at: total / free[at] for at, total in totals.items() if free[at] > 0}

        def preference(bin: Bin) -> tuple[float, float, int]:
            hosts, size = hosts_by_resource(bin).values(), bin.pool.node_cost.size
            return float(f"{max(hosts, default=math.inf) * size:.6g}"), -size, bin.cost

        self._bins, self._shapes = sorted(bins, key=preference), shapes
        first = self._bins[0]
        hosts = hosts_by_resource(first)
        self._positions = sorted(hosts, key=lambda at: -hosts[at])[:_MAX_RESOURCES]
        # How much of each resource a host would use, if all had the same mix of work.
        fullness = [hosts[at] / hosts[self._positions[0]] for at in self._positions]
        self._weights = [part**2 for part in fullness]
        self._scales = [
            weight / first.capacity.free[at]
            for weight, at in zip(self._weights, self._positions, strict=True)
        ]
        self._ideal = sum(part**5 for part in fullness) / first.pool.node_cost.size
        self._points = {
            i: self._point(dict(i.needs)) for i in list(items)[:: 1 + len(items) // _SAMPLE]
        }

    @classmethod
    def of(cls, bins: Sequence[Bin], wanted: Counts) -> "_Sample | None":
        """Returns a sample of the items that one of the bins can hold, or None if there is none."""
        items = {i: n for i, n in wanted.items() if i.needs and any(b.holds(i, 1) for b in bins)}
        useful = [bin for bin in bins if any(bin.holds(item, 1) for item in items)]
        return cls(useful, items, len(wanted)) if items else None

    def suits(self, open_bins: Sequence[Bin], wanted: Counts) -> bool:
        return len(wanted) >= self._shapes * _RESAMPLE_AT and {*open_bins} >= {*self._bins}

    def best_host(self, wanted: Counts, effort: Effort) -> tuple[Bin, Load, Capacity] | None:
        """Returns the host that gives the most value for its cost, if it can fill one."""
        best, to_beat = None, -1.0
        for bin in self._bins[:_HOSTS_TRIED]:
            points = {
                i: p for i, p in self._points.items() if i in wanted and bin.pool.accepts & i.bit
            }
            load, left = _Filler(self, points, wanted, effort).fill(bin.capacity)
            if effort.left <= 0:
                break
            value = self._value(load) / bin.pool.node_cost.size
            if load and value > to_beat:
                best, to_beat = (bin, load, left), value * _CLEARLY_BETTER
            if value >= _GOOD_VALUE * self._ideal:
                break
        return best

    def room(self, capacity: Capacity) -> _Point:
        free = capacity.free
        return tuple([free[at] * s for at, s in zip(self._positions, self._scales, strict=True)])

    def _point(self, needs: dict[int, int]) -> _Point:
        pairs = zip(self._positions, self._scales, strict=True)
        return tuple([needs.get(at, 0) * scale for at, scale in pairs])

    def _value(self, load: Load) -> float:
        return sum(
            count * amount * weight
            for item, count in load
            for amount, weight in zip(self._points[item], self._weights, strict=True)
        )


class _Filler:
    """Fills one host from the items that it accepts."""

    def __init__(
        self, sample: _Sample, points: dict[Item, _Point], wanted: Counts, effort: Effort
    ) -> None:
        self._sample, self._wanted, self._effort = sample, wanted, effort
        self._items, self._points = list(points), list(points.values())

    def fill(self, empty: Capacity) -> LoadedHost:
        best = self._completed((), empty)
        small_gap = (1 - _FULL_ENOUGH) * self._gap(empty)
        affordable = int(self._effort.left) // (_STEPS_PER_EXCHANGE * len(self._wanted))
        for from_end in range(2, 2 + min(max(_FEWEST_EXCHANGES, affordable), _MOST_EXCHANGES)):
            load, left = best
            if from_end > len(load) or self._gap(left) < small_gap or self._effort.left <= 0:
                break
            before, (barred, _), after = load[:-from_end], load[-from_end], load[1 - from_end :]
            for kept in dict.fromkeys((before + after, before + after[:-1])):
                if room := _after(empty, kept):
                    other = self._completed(kept, room, barred)
                    best = min(best, other, key=lambda host: self._gap(host[1]))
        merged = Counter[Item]()
        for item, count in best[0]:
            merged[item] += count
        return tuple(merged.items()), best[1]

    def _gap(self, capacity: Capacity) -> float:
        return math.hypot(*self._sample.room(capacity))

    def _completed(self, begun: Load, capacity: Capacity, barred: Item | None = None) -> LoadedHost:
        """Adds the nearest item that fits, again and again, while one does and the effort lasts."""
        load, taken = list(begun), {barred: self._wanted[barred]} if barred else {}
        for item, count in load:
            taken[item] = taken.get(item, 0) + count
        while self._effort.left > 0 and (found := self._nearest(capacity, taken)):
            load.append(found)
            taken[found[0]] = taken.get(found[0], 0) + found[1]
            capacity = capacity.without(*found)
        return tuple(load), capacity

    def _nearest(self, capacity: Capacity, taken: Counts) -> tuple[Item, int] | None:
        """Returns the nearest item that fits, and how many of it to take."""
        room, free = self._sample.room(capacity), capacity.free
        distances = list(map(math.dist, self._points, repeat(room)))
        self._effort.left -= (len(distances) + _OVERHEAD) / _DISTANCES_PER_STEP
        # Whatever fits lies between the origin and the room.
        for index in _nearest_first(distances, math.hypot(*room)):
            item = self._items[index]
            for position, amount in item.needs:
                if free[position] < amount:
                    break
            else:
                left = self._wanted[item] - taken.get(item, 0)
                if left > 0 and (most := capacity.holds(item, _AT_ONCE * left)):
                    return item, min(left, 1 + most // _AT_ONCE)
        return None


def _nearest_first(distances: Sequence[float], limit: float) -> Iterator[int]:
    """Yields the indexes up to a distance. The first comes without a sort, and is often enough."""
    if (least := min(distances, default=math.inf)) <= limit:
        yield distances.index(least)
        near = [index for index, distance in enumerate(distances) if distance <= limit]
        yield from sorted(near, key=distances.__getitem__)


def _after(capacity: Capacity, load: Load) -> Capacity | None:
    """Returns the capacity that a load leaves, or None if it does not fit."""
    for item, count in load:
        if capacity.holds(item, count) < count:
            return None
        capacity = capacity.without(item, count)
    return capacity


def _on_cheapest(
    host: tuple[Bin, Load, Capacity], bins: Sequence[Bin]
) -> tuple[Bin, Load, Capacity]:
    """Moves a host's load to the cheapest bin that holds it."""
    bin, load, _ = host
    for other in sorted((each for each in bins if each.cost < bin.cost), key=lambda b: b.cost):
        accepted = all(other.pool.accepts & item.bit for item, _ in load)
        if accepted and (left := _after(other.capacity, load)):
            return other, load, left
    return host
