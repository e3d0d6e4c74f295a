"""Which of the ordered gangs go on, who is in each, and what the others leave behind."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from raytide.api import gangs
from raytide.api.cluster import RayCluster
from raytide.api.gangs import GangOrder
from raytide_autoscaler.plan.fleet import Group, Phase, Worker


@dataclass(frozen=True)
class Roster:
    order: GangOrder
    workers: tuple[Worker, ...]
    # The names of its replicas that have no Pods.
    unborn: tuple[str, ...]

    @property
    def names(self) -> set[str]:
        return {*self.unborn, *(worker.name for worker in self.workers)}

    @property
    def joined(self) -> bool:
        running = (worker.phase in (Phase.IDLE, Phase.BUSY) for worker in self.workers)
        return all(running) and not self.unborn


@dataclass(frozen=True)
class Rest:
    """A placement group whose gang was rolled back gets no workers until this ends."""

    order: GangOrder
    until: float
    # The workers that it had kept from others.
    held: frozenset[str] = frozenset()


@dataclass
class Review:
    # Both by placement group.
    rosters: dict[str, Roster] = field(default_factory=dict)
    rests: dict[str, Rest] = field(default_factory=dict)
    # Have not joined, and go at once.
    abandoned: set[str] = field(default_factory=set)
    # Go as soon as they are idle, unless other work needs them.
    freed: set[str] = field(default_factory=set)

    @property
    def orders(self) -> tuple[GangOrder, ...]:
        live = (roster.order for roster in self.rosters.values())
        return (*live, *(rest.order for rest in self.rests.values()))

    @property
    def members(self) -> set[str]:
        return {name for roster in self.rosters.values() for name in roster.names}


def review_gangs(
    cluster: RayCluster,
    groups: Sequence[Group],
    pending: Collection[str],
    rests: Mapping[str, Rest],
    outdated: Collection[str],
    now: float,
) -> Review:
    """`pending` holds the ids of placement groups, and `outdated` the names of gangs."""
    review, known = Review(), dict(rests)
    for order in cluster.gang_orders:
        if order.rolled_back and order.placement_group not in known:
            known[order.placement_group] = rest_after(cluster, order, now)
    review.rests = {pg: rest for pg, rest in known.items() if pg in pending and now < rest.until}
    for roster in _rosters(cluster.gang_orders, groups):
        order = roster.order
        wanted = order.placement_group in pending and order.placement_group not in review.rests
        whole = len(roster.names) >= sum(order.replicas.values())
        if wanted and whole and not roster.joined and order.name not in outdated:
            review.rosters[order.placement_group] = roster
        elif order.placement_group in pending:
            review.abandoned.update(roster.unborn)
        else:
            review.abandoned.update(_unborn_beyond_losses(roster, groups))
    _collect_leftovers(cluster.gang_orders, groups, pending, review)
    return review


def rest_after(
    cluster: RayCluster, order: GangOrder, now: float, held: frozenset[str] = frozenset()
) -> Rest:
    seed = f"{cluster.metadata.uid}/{order.name}"
    return Rest(order, now + gangs.rest_seconds(cluster.gang_options, order.attempt, seed), held)


def _rosters(orders: Sequence[GangOrder], groups: Sequence[Group]) -> list[Roster]:
    """Replicas with no Pods are dealt out in the order in which the operator fills gangs."""
    members = defaultdict[tuple[str, str], list[Worker]](list)
    for group in groups if orders else ():
        for worker in group.workers:
            members[worker.gang, group.name].append(worker)
    undealt = {group.name: iter(group.unborn_names) for group in groups if orders}
    rosters = []
    for order in orders:
        workers, unborn = list[Worker](), list[str]()
        for group in groups:
            workers += (present := members[order.name, group.name])
            vacant = max(0, order.replicas.get(group.name, 0) - len(present))
            unborn += islice(undealt[group.name], vacant)
        if order.replicas:
            rosters.append(Roster(order, tuple(workers), tuple(unborn)))
    return rosters


def _unborn_beyond_losses(roster: Roster, groups: Sequence[Group]) -> Iterator[str]:
    unborn = set(roster.unborn)
    for group in groups:
        yield from [name for name in group.unborn_names if name in unborn][group.unnoticed_losses :]


def _collect_leftovers(
    orders: Sequence[GangOrder], groups: Sequence[Group], pending: Collection[str], review: Review
) -> None:
    going_on = {roster.order.name for roster in review.rosters.values()}
    rolled_back = {rest.order.name for rest in review.rests.values()}
    review.freed.update(name for rest in review.rests.values() for name in rest.held)
    ended = defaultdict[str, list[tuple[Group, Worker]]](list)
    for group in groups:
        for worker in group.workers:
            if worker.gang.startswith(gangs.PLACEMENT_GROUP_PREFIX) and worker.gang not in going_on:
                ended[worker.gang].append((group, worker))
    for gang, members in ended.items():
        for group, worker in members:
            if gang in rolled_back:
                fate = review.abandoned if worker.phase == Phase.STARTING else review.freed
                fate.add(worker.name)
            # A member that is bound and merely starting can serve other work. An unbound one may
            # wait for its fellows, or have to keep away from them.
            elif worker.phase == Phase.STARTING and not worker.is_bound:
                formed = len(members) == 1 or any(fellow.is_bound for _, fellow in members)
                if not (formed and _replaces_a_member(gang, group, orders, pending)):
                    review.abandoned.add(worker.name)


def _replaces_a_member(
    gang: str, group: Group, orders: Sequence[GangOrder], pending: Collection[str]
) -> bool:
    """A member that is lost just as Ray places the group is replaced before the order ends."""
    # Without an order, no deadline would free the hosts of a replica that is partly bound.
    if group.spec.hosts > 1:
        return False
    if any(gang.startswith(gangs.name_prefix(placement_group)) for placement_group in pending):
        # Ray has noticed the loss, unless the gang is being called off.
        return all(order.name != gang for order in orders)
    return group.unnoticed_losses > 0
