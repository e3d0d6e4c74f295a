"""Items of work, and the free capacity of one node, which tracks each GPU device."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from raytide.packing.demand import STRICT_SPREAD, UNIT, Gang, Selector, Shape

# A node may claim any number of logical GPUs. Only this many partly used ones are tracked.
MAX_SHARED_GPUS = 256


@dataclass(eq=False, slots=True, kw_only=True)
class Item:
    """A unit of work that must go on one node: a task, a bundle, or all of a STRICT_PACK."""

    # This item's bit in the masks that say which items a node accepts.
    bit: int
    # The sum of `parts`.
    shape: Shape
    parts: tuple[Shape, ...]
    # Each amount with its position in `Capacity.free`.
    needs: tuple[tuple[int, int], ...]
    # What each part asks of the devices, largest first.
    gpus: tuple[int, ...]
    # The same, as each amount with the number of parts that ask for it.
    gpu_runs: tuple[tuple[int, int], ...]
    # A node must match at least one of these.
    selectors: tuple[Selector, ...]
    in_gang: bool
    # The id of its gang, if that is STRICT_SPREAD.
    spread_id: str
    distrusted: bool
    # The same work with one more fallback selector.
    fallback: "Item | None"
    # The item may use free capacity on GPU workers, but may launch only CPU workers.
    cpu_only: bool = False


Counts = dict[Item, int]
Load = tuple[tuple[Item, int], ...]
# The number of whole GPUs, and the free share of each partly used one.
_Gpus = tuple[int, tuple[int, ...]]


class Capacity(NamedTuple):
    free: tuple[int, ...]
    whole_gpus: int
    # Ray grants a fraction from one device, so each partly used GPU has an entry. Ascending.
    partial_gpus: tuple[int, ...]
    gangs: frozenset[str]

    def holds(self, item: Item, most: int) -> int:
        """Returns how many of the item fit, up to `most`."""
        free = self.free
        for position, amount in item.needs:
            if free[position] < amount * most:
                most = free[position] // amount
                if most <= 0:
                    return 0
        if item.spread_id:
            most = 0 if item.spread_id in self.gangs else min(most, 1)
        if not item.gpus:
            return most
        if len(item.gpus) > 1:
            return self._count_strict_packs(item, most)
        gpu = item.gpus[0]
        if gpu >= UNIT:
            fitting = self.whole_gpus // -(-gpu // UNIT)
        else:
            fitting = self.whole_gpus * (UNIT // gpu)
            for share in self.partial_gpus:
                fitting += share // gpu
        return fitting if fitting < most else most

    def without(self, item: Item, count: int) -> "Capacity":
        """Returns the capacity that is left after placing `count` of the item."""
        free = list(self.free)
        for position, amount in item.needs:
            free[position] -= amount * count
        whole, partial = self.whole_gpus, self.partial_gpus
        if len(item.gpus) == 1:
            whole, partial = _take_gpus(whole, partial, item.gpus[0], count)
        elif item.gpus:
            for _ in range(count):
                whole, partial = _take_pack_gpus(whole, partial, item)
        gangs = self.gangs | {item.spread_id} if item.spread_id else self.gangs
        return Capacity(tuple(free), whole, partial, gangs)

    def _count_strict_packs(self, item: Item, most: int) -> int:
        whole, partial = self.whole_gpus, self.partial_gpus
        for count in range(most):
            whole, partial = _take_pack_gpus(whole, partial, item)
            if whole < 0:
                return count
        return most


# What one host was given, and the capacity that it has left.
LoadedHost = tuple[Load, Capacity]


def last_fallback(item: Item) -> Item:
    """Returns the item with all its fallback selectors, under which unserved work is counted."""
    return last_fallback(item.fallback) if item.fallback else item


def spread_id_of(gang: Gang) -> str:
    """Returns the gang's id if each of its bundles needs a node of its own, or else nothing."""
    return gang.id if gang.strategy == STRICT_SPREAD else ""


def _take_pack_gpus(whole: int, partial: tuple[int, ...], item: Item) -> _Gpus:
    for gpu, count in item.gpu_runs:
        whole, partial = _take_gpus(whole, partial, gpu, count)
    return whole, partial


def _take_gpus(whole: int, partial: tuple[int, ...], gpu: int, count: int) -> _Gpus:
    """Returns the GPUs left after `count` requests, each taking the tightest device, as in Ray.

    The number of whole GPUs ends below zero if the requests do not fit.
    """
    if gpu >= UNIT:
        return whole - count * -(-gpu // UNIT), partial
    left = []
    for share in partial:
        taken = min(count, share // gpu)
        count -= taken
        left.append(share - taken * gpu)
    filled, rest = divmod(count, UNIT // gpu)
    left += [UNIT % gpu] * min(filled, MAX_SHARED_GPUS)
    if rest:
        left.append(UNIT - rest * gpu)
    return whole - filled - bool(rest), tuple(sorted(filter(None, left))[-MAX_SHARED_GPUS:])


def sum_needs(wanted: Counts) -> Counter[int]:
    """Returns how much of each resource the items need in all, by its position."""
    total = Counter[int]()
    for item, count in wanted.items():
        for at, amount in item.needs:
            total[at] += amount * count
    return total
