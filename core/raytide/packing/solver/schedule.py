"""Places tasks and gangs together, each gang whole or not at all, within the limit on Pods."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from raytide.packing.solver.bins import UNLIMITED, Effort
from raytide.packing.solver.capacity import Counts, Item, last_fallback
from raytide.packing.solver.catalog import Catalog
from raytide.packing.solver.initial_bins import empty_layout
from raytide.packing.solver.layout import Layout
from raytide.packing.solver.solve import MAX_SHAPES
from raytide.packing.solver.total_room import TotalRoom
from raytide.packing.supply import Offer, State, Supply

Gangs = Mapping[str, Counts]
# A layout, and the gangs that are in it.
Schedule = tuple[Layout, Gangs]

EFFORT = 6_000
# With more gangs than this, packing them all only to see which fit would take too long.
_FEW_GANGS = 50
# What packing one item costs in effort, apart from any search.
_STEPS_PER_ITEM = 4


def schedule_within_pod_limit(
    catalog: Catalog, supply: Supply, in_use: Collection[str]
) -> Schedule:
    """Schedules the work. If that takes too many Pods, it tries again with a share for each group.

    The Pods that placement groups need are set aside first.
    """
    unlimited = schedule(catalog, supply, in_use)
    wanted, pods = unlimited[0].launches_by_group(), supply.pod_headroom
    if pods is None or supply.pods_of(wanted) <= pods:
        return unlimited
    reserved = Counter[str]()
    if pods and catalog.gangs and catalog.tasks:
        layout, _ = schedule_within_pod_limit(catalog.without_tasks(), supply, in_use)
        reserved = layout.launches_by_group()
    allowed = _share_pods(supply.offers, wanted, reserved, pods - supply.pods_of(reserved))
    offers = tuple(replace(offer, headroom=allowed[offer.name]) for offer in supply.offers)
    return schedule(catalog, replace(supply, offers=offers), in_use)


def _share_pods(
    offers: Sequence[Offer], wanted: Counter[str], reserved: Counter[str], pods: int
) -> Counter[str]:
    """Returns the launches allowed by group: `reserved`, plus an equal share of `pods`."""
    allowed, missing = reserved.copy(), wanted - reserved
    asking = [offer for offer in offers if missing[offer.name]]
    asking.sort(key=lambda offer: missing[offer.name] * offer.hosts)
    for turn, offer in enumerate(asking):
        share = max(pods // (len(asking) - turn), min(pods, offer.hosts))
        more = min(missing[offer.name], share // offer.hosts)
        allowed[offer.name] += more
        pods -= more * offer.hosts
    # What is left over may still serve a group whose replicas are smaller.
    for offer in offers:
        more = max(0, min(pods // offer.hosts, offer.headroom - allowed[offer.name]))
        allowed[offer.name] += more
        pods -= more * offer.hosts
    return allowed


def schedule(catalog: Catalog, supply: Supply, in_use: Collection[str] = ()) -> Schedule:
    """Places the catalog's tasks and gangs on the supply's nodes and on new ones."""

    def attempt(repriced: Mapping[str, int]) -> Schedule:
        options = _options(catalog, empty_layout(catalog, supply, in_use, repriced))
        return min(options, key=partial(_score, catalog)) if len(options) > 1 else options[0]

    @cache
    def as_if_not_launched() -> Schedule | None:
        """Repeats the problem for which the starting workers were launched.

        With those workers as they are, the search may miss the tight packing that it found then.
        """
        starting = any(node.state in (State.STARTING, State.ORDERED) for node in supply.nodes)
        again = attempt({offer.name: UNLIMITED for offer in supply.offers}) if starting else None
        return None if again is None or _exceeds_gpu_cap(again[0], supply) else again

    # With many shapes the other attempt nearly always misses it, and is slow. So this one comes
    # first. It may not stand if it leaves out CPU work, which the other lets use GPU workers.
    again = as_if_not_launched() if len(catalog.items) > MAX_SHAPES else None
    if again and not (any(_score(catalog, again)[2:]) or _leaves_out_cpu_work(catalog, again)):
        return again
    # Work that takes a starting spare causes another launch, so a spare costs as much as one.
    best = attempt({offer.name: offer.spare for offer in supply.offers})
    if _exceeds_gpu_cap(best[0], supply):
        best = attempt({})
    if any(score := _score(catalog, best)) and (again := as_if_not_launched()):
        return again if _score(catalog, again) < score else best
    return best


def _leaves_out_cpu_work(catalog: Catalog, option: Schedule) -> bool:
    layout, gangs = option
    refused = (bundles for name, bundles in catalog.gangs.items() if name not in gangs)
    return any(
        last_fallback(i).cpu_only or i.cpu_only
        for each in (layout.unserved, *refused)
        for i in each
    )


def _exceeds_gpu_cap(layout: Layout, supply: Supply) -> bool:
    """Whether the launches exceed the GPU cap. A starting worker counts even if it is unused."""
    left, launches = supply.gpu_units_left(), layout.launches_by_group()
    launched = (offer.replica_gpu_units * launches[offer.name] for offer in supply.offers)
    return left is not None and sum(launched) > left


def _options(catalog: Catalog, empty: Layout) -> list[Schedule]:
    """Returns what `_admit_whole_gangs` does, without solving a problem twice."""
    if (problem := empty.problem()) not in catalog.solved:
        options = _admit_whole_gangs(catalog, empty)
        catalog.solved[problem] = empty, options
        return options
    earlier, options = catalog.solved[problem]
    return [(layout.moved(earlier, empty), gangs) for layout, gangs in options]


def _admit_whole_gangs(catalog: Catalog, empty: Layout) -> list[Schedule]:
    """Returns ways to place the tasks and the gangs that fit whole, which come first at a limit."""
    effort = Effort(EFFORT)
    gangs: Gangs = catalog.gangs
    is_many = len(gangs) > _FEW_GANGS
    first = _earliest_within_room(empty, gangs) if is_many else gangs
    if len(first) == len(gangs):
        layout = empty.with_work(catalog.tasks | _sum_bundles(gangs.values()), effort)
        if not _has_unserved_bundle(layout):
            return [(layout, gangs)]
    layout, gangs = _place_only_gangs(empty, gangs, first, effort)
    in_turn = layout.with_work(catalog.tasks, effort), gangs
    # If nearly all were packed together already, doing that again would only take time.
    one_by_one = len(gangs.keys() - first.keys())
    if not gangs or (is_many and not catalog.tasks and one_by_one <= len(gangs) // 10):
        return [in_turn]
    together = empty.with_work(catalog.tasks | _sum_bundles(gangs.values()), Effort(EFFORT)), gangs
    return [in_turn] if _has_unserved_bundle(together[0]) else [together, in_turn]


def _earliest_within_room(empty: Layout, gangs: Gangs) -> Gangs:
    """Returns the gangs, in order, for which the hosts' resources suffice in sum."""
    room, within = TotalRoom(empty), {}
    for name, bundles in gangs.items():
        if room.suffices_for(bundles) and empty.holds_each(bundles):
            room.take(bundles)
            within[name] = bundles
    return within


def _place_only_gangs(empty: Layout, gangs: Gangs, first: Gangs, effort: Effort) -> Schedule:
    """Places those of `first` that fit whole when packed together, then the others one by one."""
    admitted = dict(first)
    while (layout := empty.with_work(_sum_bundles(admitted.values()), effort)).unserved:
        admitted = _complete_gangs(admitted, layout.unserved)
    refused, room = set[object](), TotalRoom(empty)
    room.take(_sum_bundles(admitted.values()))
    for name, bundles in gangs.items():
        if name in admitted or not room.suffices_for(bundles):
            continue
        if (kind := _gang_signature(bundles, empty)) in refused:
            continue
        trial = layout.with_work(bundles, effort) if layout.holds_each(bundles) else None
        if (trial is None or trial.unserved) and admitted and effort.left > 0:
            # The gang may still fit if the admitted gangs are packed again with it.
            everything = _sum_bundles([*admitted.values(), bundles])
            trial = empty.with_work(everything, effort)
            effort.left -= len(empty.bins) + len(everything) * _STEPS_PER_ITEM
        if trial is None or trial.unserved:
            refused.add(kind)
        else:
            layout, admitted[name] = trial, bundles
            room.take(bundles)
    return layout, {name: bundles for name, bundles in gangs.items() if name in admitted}


def _complete_gangs(gangs: Gangs, unserved: Counts) -> dict[str, Counts]:
    """Returns the gangs whose bundles are all served. Earlier gangs get shared items first."""
    served = Counter(_sum_bundles(gangs.values()))
    for item in served:
        served[item] -= unserved.get(last_fallback(item), 0)
    whole = {}
    for name, bundles in gangs.items():
        if all(served[item] >= count for item, count in bundles.items()):
            served.subtract(bundles)
            whole[name] = bundles
    return whole


def _gang_signature(bundles: Counts, empty: Layout) -> object:
    """Returns a key that is equal for gangs that differ only in their id."""
    spread_id = next(iter(bundles)).spread_id
    if spread_id and any(spread_id in bin.capacity.gangs for bin in empty.bins):
        return spread_id
    return bool(spread_id), tuple((item.parts, item.distrusted, n) for item, n in bundles.items())


def _sum_bundles(gangs: Iterable[Counts]) -> Counts:
    total = Counter[Item]()
    for bundles in gangs:
        total.update(bundles)
    return dict(total)


def _has_unserved_bundle(layout: Layout) -> bool:
    return any(item.in_gang for item in layout.unserved)


def _score(catalog: Catalog, option: Schedule) -> tuple[int, int, int, int]:
    """Ranks a schedule, lower first: gangs left out, tasks left out, last-resort hosts, cost."""
    layout, gangs = option
    hosts, cost = layout.hosts_by_pool(), 0
    for pool, count in hosts.items():
        if offer := pool.offer:
            unpaid = max(0, len(pool.nodes) - offer.spare * offer.hosts)
            cost += max(0, -(-(count - unpaid) // offer.hosts)) * offer.hosts * pool.node_cost.cost
    last_resort = sum(count for pool, count in hosts.items() if pool.last_resort)
    return len(catalog.gangs) - len(gangs), sum(layout.unserved.values()), last_resort, cost
