"""Solves one packing problem: the best of several heuristics, then a search on its worst hosts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from raytide.packing.solver import greedy
from raytide.packing.solver.best_fit import pack_by_best_fit
from raytide.packing.solver.bins import Bin, BinFill, Effort, subtract_load
from raytide.packing.solver.bounds import LowerBounds
from raytide.packing.solver.capacity import Counts
from raytide.packing.solver.greedy import ItemValues, Packing, PackingProblem, pack_greedily
from raytide.packing.solver.relaxation import Relaxation
from raytide.packing.solver.search import Search

# How many hosts each search empties and packs again.
_WINDOWS = (3, 8, 24)
# Beyond this many shapes, a search would spend its effort on the first host.
MAX_SHAPES = 16
_TRIES = 24
# The linear program helps only where the search cannot take on the whole problem.
_FEW_HOSTS = 10
_MAX_BINS = 32
# Ray will not find a tight packing again, so a smaller gain would be lost in a further round.
_WORTH_ONE_PART_IN = 60
_BEST_FIT_SHARE = 0.85

_Packer = Callable[[PackingProblem, Counts], Packing]


def solve(problem: PackingProblem, wanted: Counts, effort: Effort) -> Packing:
    """Returns the cheapest packing that it finds. `wanted` must be sorted largest first."""
    values = greedy.item_values(wanted, problem.bins, alone=False)
    best = pack_greedily(problem, wanted, values, effort)
    cost = problem.cost(*best)
    if not cost:
        return best
    for packing in _other_packings(problem, wanted, values, effort, best):
        if (other := problem.cost(*packing)) < cost:
            best, cost = packing, other
    for size in _WINDOWS:
        if effort.left <= 0 or not problem.cost(*best):
            break
        whole = sum(fill.times for fill in best[0]) <= size
        best = _repack(problem, best, size, wanted, values, effort)
        if whole:
            break
    return best


def _other_packings(
    problem: PackingProblem, wanted: Counts, values: ItemValues, effort: Effort, first: Packing
) -> Iterator[Packing]:
    """Yields alternatives to `first`: other greedy ones, and the linear program's or best fit's."""
    if len(wanted) == 1:
        return
    # Place gangs and work that fits few bins first, before other work takes their hosts.
    if first[1]:
        places = {item: sum(bin.holds(item, 1) for bin in problem.bins) for item in wanted}
        order = sorted(wanted, key=lambda item: (not item.in_gang, places[item]))
        yield pack_greedily(problem, {item: wanted[item] for item in order}, values, effort)
    greedily = partial(pack_greedily, values=values, effort=effort, tries=_TRIES)
    if len(wanted) <= MAX_SHAPES and effort.left > 0:
        yield pack_greedily(problem, wanted, values, effort, _TRIES)
        alone = greedy.item_values(wanted, problem.bins, alone=True)
        order = sorted(wanted, key=lambda item: -alone[item])
        yield pack_greedily(problem, {item: wanted[item] for item in order}, alone, effort, _TRIES)
        if sum(fill.times for fill in first[0]) > _FEW_HOSTS and len(problem.bins) <= _MAX_BINS:
            fills, left = Relaxation(problem, wanted).whole_hosts()
            yield _continued(problem, (fills, left), greedily)
    elif effort.left > 0:
        yield from _best_fit_if_worth_it(problem, wanted, first, greedily, effort)


def _best_fit_if_worth_it(
    problem: PackingProblem, wanted: Counts, first: Packing, greedily: _Packer, effort: Effort
) -> Iterator[Packing]:
    """Yields `first` with the work of its new hosts packed again, if that is clearly cheaper."""
    to_beat = problem.cost(*first) - problem.cost(first[0], {}) // _WORTH_ONE_PART_IN
    available = [bin.available(0, problem.gpus_left) for bin in problem.bins]
    if LowerBounds(problem, wanted).least_cost(wanted, available) >= to_beat:
        return
    paid_for, left = [fill for fill in first[0] if not fill.bin.cost], dict(wanted)
    for fill in paid_for:
        subtract_load(left, fill.load, fill.times)
    # The search that follows needs some effort too.
    share = Effort(allowed := effort.left * _BEST_FIT_SHARE)
    launched = _continued(problem, (paid_for, left), partial(pack_by_best_fit, effort=share))
    effort.left -= allowed - share.left
    if problem.cost(*(packing := _continued(problem, launched, greedily))) < to_beat:
        yield packing


def _continued(problem: PackingProblem, begun: Packing, pack: _Packer) -> Packing:
    """Returns the packing, with what it has left over packed onto the unused hosts."""
    rest, origins = _remaining_problem(problem, begun[0])
    more, left = pack(rest, begun[1])
    return begun[0] + [fill._replace(bin=origins[fill.bin]) for fill in more], left


def _repack(
    problem: PackingProblem,
    old: Packing,
    size: int,
    order: Counts,
    values: ItemValues,
    effort: Effort,
) -> Packing:
    """Empties the `size` worst-filled hosts, and searches for a cheaper way to pack their work."""
    fills, unserved = old
    kept, freed = _free_worst_hosts(fills, size, values)
    unplaced = dict(unserved)
    for fill in freed:
        for item, count in fill.load:
            unplaced[item] = unplaced.get(item, 0) + count * fill.times
    if not unplaced or len(unplaced) > MAX_SHAPES:
        return old
    rest, origins = _remaining_problem(problem, kept)
    wanted = {item: unplaced[item] for item in order if item in unplaced}
    to_beat = problem.cost(fills, unserved) - problem.cost(kept, {})
    found = origins and Search(rest, wanted, values, effort).cheaper_than(to_beat)
    if not found:
        return old
    return kept + [fill._replace(bin=origins[fill.bin]) for fill in found[0]], found[1]


def _free_worst_hosts(
    fills: Sequence[BinFill], size: int, values: ItemValues
) -> tuple[list[BinFill], list[BinFill]]:
    """Splits the fills into kept and freed, taking up to `size` hosts, the worst filled first."""
    fills = sorted(fills, key=lambda fill: greedy.value_per_cost(fill.bin, fill.load, values))
    freed = [0] * len(fills)
    for turn in range(size):
        for index, fill in enumerate(fills):
            if size and fill.times > turn:
                freed[index] += 1
                size -= 1
    pairs = list(zip(fills, freed, strict=True))
    kept = [fill._replace(times=fill.times - count) for fill, count in pairs if count < fill.times]
    return kept, [fill._replace(times=count) for fill, count in pairs if count]


def _remaining_problem(
    problem: PackingProblem, kept: list[BinFill]
) -> tuple[PackingProblem, dict[Bin, Bin]]:
    """Returns the problem without the hosts in `kept`, and the original of each of its bins."""
    used = greedy.hosts_used(kept)
    origins = {new: b for b in problem.bins for new in b.remaining(used.get(b, 0), b.tier)}
    gpus_left = problem.gpus_left - sum(bin.gpus_for(0, n) for bin, n in used.items())
    return PackingProblem(list(origins), gpus_left, problem.penalties), origins
