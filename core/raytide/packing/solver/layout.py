"""A trial placement that grows in stages, each of which uses the capacity that is left."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from raytide.packing.solver import greedy
from raytide.packing.solver.bins import Bin, BinFill, Effort, HostPool, Tier
from raytide.packing.solver.capacity import Counts, Item
from raytide.packing.solver.catalog import largest_first
from raytide.packing.solver.greedy import Packing, PackingProblem
from raytide.packing.solver.solve import solve

# With more bins of partly used hosts than this, those are filled in order and not searched.
_MAX_BUSY_BINS = 10
_PENALTY_BITS = 48


@dataclass(frozen=True)
class Layout:
    bins: Sequence[Bin]
    gpus_left: int
    unserved: Counts = field(default_factory=dict)

    def with_work(self, wanted: Counts, effort: Effort) -> "Layout":
        """Returns the layout with `wanted` placed, trying fallbacks before last-resort hosts."""
        layout, left = self, wanted
        while True:
            layout, left = layout._pack_gpu_then_cpu(left, effort, last_resort=False)
            if not any(item.fallback for item in left):
                break
            left = {item.fallback or item: count for item, count in left.items()}
        if left and any(bin.pool.last_resort for bin in layout.bins):
            layout, left = layout._pack_gpu_then_cpu(left, effort, last_resort=True)
        return Layout(layout.bins, layout.gpus_left, self.unserved | left)

    def holds_each(self, wanted: Counts) -> bool:
        """Whether each item, taken alone, fits some host as it is or by a fallback."""
        return all(map(self._holds, wanted))

    def _holds(self, item: Item) -> bool:
        for bin in self._open_bins:
            # At a limit most hosts fail on a sum, and this test is much cheaper than a call.
            for position, amount in item.needs:
                if bin.capacity.free[position] < amount:
                    break
            else:
                if bin.holds(item, 1):
                    return True
        return item.fallback is not None and self._holds(item.fallback)

    @cached_property
    def _open_bins(self) -> list[Bin]:
        return [bin for bin in reversed(self.bins) if bin.available(0, self.gpus_left) > 0]

    def problem(self) -> Hashable:
        """Returns all that packing into an empty layout depends on, which leaves out its nodes."""
        pools = ((b.pool.accepts, b.pool.last_resort, b.pool.node_cost) for b in self.bins)
        bins = ((b.capacity, b.limit, b.tier, b.cost, b.gpus, b.hosts) for b in self.bins)
        return self.gpus_left, tuple(pools), tuple(bins)

    def moved(self, old: "Layout", new: "Layout") -> "Layout":
        """Returns this packing of one empty layout as that of another with the same problem."""
        pools = {was.pool: now.pool for was, now in zip(old.bins, new.bins, strict=True)}
        return replace(self, bins=[replace(bin, pool=pools[bin.pool]) for bin in self.bins])

    def hosts_by_pool(self) -> dict[HostPool, int]:
        hosts: dict[HostPool, int] = {}
        for bin in self.bins:
            if bin.load:
                hosts[bin.pool] = hosts.get(bin.pool, 0) + bin.limit
        return hosts

    def launches_by_group(self) -> Counter[str]:
        launches = Counter[str]()
        for pool, hosts in self.hosts_by_pool().items():
            if pool.offer and hosts > len(pool.nodes):
                launches[pool.offer.name] = -(-(hosts - len(pool.nodes)) // pool.offer.hosts)
        return launches

    def _pack_gpu_then_cpu(
        self, wanted: Counts, effort: Effort, *, last_resort: bool
    ) -> tuple["Layout", Counts]:
        """Packs GPU work and then CPU work, so that CPU work never picks the GPU workers."""
        layout = self
        left: Counts = {}
        for cpu_only in (False, True):
            if part := {item: count for item, count in wanted.items() if item.cpu_only == cpu_only}:
                bins = [bin for bin in layout.bins if last_resort or not bin.pool.last_resort]
                bins = [bin for bin in bins if not (cpu_only and bin.gpus)]
                share = Effort(allowed := max(0, effort.left) * 3 // 4)
                fills, unserved = _pack(bins, layout.gpus_left, largest_first(part), share)
                effort.left -= allowed - share.left
                layout, left = layout._with_fills(fills), left | unserved
        return layout, left

    def _with_fills(self, fills: Sequence[BinFill]) -> "Layout":
        used = greedy.hosts_used(fills)
        bins = [Bin(b.pool, left, n, Tier.IN_USE, b.load + load) for b, load, left, n in fills]
        for bin in self.bins:
            bins += bin.remaining(used[bin], Tier.STARTING) if bin in used else (bin,)
        return Layout(bins, self.gpus_left - sum(bin.gpus_for(0, n) for bin, n in used.items()))


def _pack(bins: list[Bin], gpus_left: int, wanted: Counts, effort: Effort) -> Packing:
    """Packs the items into the bins. If many bins are in use, it first fills those in order."""
    fills: list[BinFill] = []
    busy = [bin for bin in bins if bin.tier == Tier.IN_USE]
    if len(busy) > _MAX_BUSY_BINS:
        fills = greedy.first_fit_in_order(busy, wanted)
        bins = [bin for bin in bins if bin.tier != Tier.IN_USE]
    bins = [bin for bin in bins if any(bin.holds(item, 1) for item in wanted)]
    if not bins:
        return fills, wanted
    bins.sort(key=greedy.rank)
    highest = max((bin.cost * bin.hosts for bin in bins if bin.tier == Tier.LAUNCH), default=1)
    penalties = {item: highest << _PENALTY_BITS * (1 + item.in_gang) for item in wanted}
    more, unserved = solve(PackingProblem(bins, gpus_left, penalties), wanted, effort)
    return fills + more, unserved
