"""Bins, which are sets of interchangeable hosts, and the ways to fill one host."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from raytide.packing.policy import NodeCost
from raytide.packing.solver.capacity import Capacity, Counts, Item, Load, LoadedHost
from raytide.packing.supply import Node, Offer

UNLIMITED = sys.maxsize
_PACKS_COUNTED = 64


class Tier(IntEnum):
    """The order in which hosts get work: first those that stay anyway, and last new ones."""

    IN_USE, IDLE, STARTING, LAUNCH = range(4)


@dataclass(eq=False, slots=True)
class HostPool:
    """The source of a bin's hosts: first `nodes` in order, and then launches of `offer`."""

    nodes: list[Node]
    # The bit mask of the items that may be placed here.
    accepts: int
    # Stalled or backed-off hosts get only the work that no others can serve.
    last_resort: bool
    node_cost: NodeCost
    offer: Offer | None = None


@dataclass(eq=False, slots=True)
class Bin:
    """Up to `limit` hosts of a pool that hold the same `load` and have the same capacity left."""

    pool: HostPool
    capacity: Capacity
    limit: int
    tier: Tier
    load: Load = ()
    # For hosts that must be launched: the cost of one, and a replica's GPU units and hosts.
    cost: int = 0
    gpus: int = 0
    hosts: int = 1

    def holds(self, item: Item, most: int) -> int:
        """Returns how many of the item fit on one host, up to `most`."""
        return self.capacity.holds(item, most) if self.pool.accepts & item.bit else 0

    def max_count(self, item: Item) -> int:
        """Returns how many of the item fit on one host, or an upper bound for tiny STRICT_PACKs."""
        if len(item.gpus) > 1 and self.holds(item, _PACKS_COUNTED) == _PACKS_COUNTED:
            return min(self.capacity.free[position] // amount for position, amount in item.needs)
        return self.holds(item, UNLIMITED)

    def replicas_for(self, hosts: int) -> int:
        return -(-hosts // self.hosts)

    def available(self, used: int, gpus_left: int) -> int:
        """Returns how many more hosts the limit and `gpus_left` allow, after `used` were taken."""
        if not self.gpus:
            return self.limit - used
        return min(self.limit - used, -used % self.hosts + gpus_left // self.gpus * self.hosts)

    def gpus_for(self, used: int, more: int) -> int:
        """Returns the GPU units that `more` hosts after `used` launch, in whole replicas."""
        return (self.replicas_for(used + more) - self.replicas_for(used)) * self.gpus

    def remaining(self, used: int, paid_tier: Tier) -> Iterator["Bin"]:
        """Yields bins for the unused hosts: the paid rest of a replica, and then all others."""
        if paid_for := -used % self.hosts:
            yield Bin(self.pool, self.capacity, paid_for, paid_tier)
        if self.limit > used + paid_for:
            yield replace(self, limit=self.limit - used - paid_for) if used else self


class BinFill(NamedTuple):
    """`times` hosts of a bin, each of which is given `load` and left with `capacity`."""

    bin: Bin
    load: Load
    capacity: Capacity
    times: int


class Effort:
    """A budget of search steps. It replaces a time limit, so equal input gives an equal plan."""

    def __init__(self, steps: float) -> None:
        self.left = steps


def full_loads(bin: Bin, wanted: Counts, effort: Effort, tries: int) -> Iterator[LoadedHost]:
    """Yields ways to fill one host that include the first item and leave room for no more."""
    entries = [entry for entry in wanted.items() if bin.pool.accepts & entry[0].bit]
    stack: list[tuple[int, Capacity, Load, tuple[Item, ...]]] = [(0, bin.capacity, (), ())]
    while stack and tries:
        index, left, load, passed = stack.pop()
        effort.left -= 1
        while index < len(entries) and not (most := left.holds(*entries[index])):
            index += 1
        if index == len(entries):
            tries -= 1
            if not any(left.holds(item, 1) for item in passed):
                yield load, left
            continue
        item, is_last = entries[index][0], index + 1 == len(entries)
        for count in (most,) if is_last else _counts_to_try(0 if load else 1, most):
            short = passed if count == most else (*passed, item)
            if count:
                stack.append((index + 1, left.without(item, count), (*load, (item, count)), short))
            else:
                stack.append((index + 1, left, load, short))


def _counts_to_try(least: int, most: int) -> Sequence[int]:
    """Returns every count in a short range, or an even sample of a long one, in ascending order."""
    return range(most, least - 1, -(1 + most // 17))[::-1]


def subtract_load(wanted: Counts, load: Load, times: int) -> None:
    for item, count in load:
        wanted[item] -= count * times
        if not wanted[item]:
            del wanted[item]
