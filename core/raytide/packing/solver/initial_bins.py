"""Builds the layout before any work is placed: bins of existing nodes, and one for each group."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from raytide.packing.demand import UNIT
from raytide.packing.policy import NodeCost
from raytide.packing.solver.bins import UNLIMITED, Bin, HostPool, Tier
from raytide.packing.solver.capacity import Capacity
from raytide.packing.solver.catalog import Catalog
from raytide.packing.solver.layout import Layout
from raytide.packing.supply import Node, Offer, State, Supply
from raytide.rayconfig.resources import CPU, GPU

_TIERS = {State.BUSY: Tier.IN_USE, State.IDLE: Tier.IDLE}


def is_stalled(node: Node, backed_off: Collection[str]) -> bool:
    return node.state == State.STALLED or (node.state == State.ORDERED and node.group in backed_off)


def empty_layout(
    catalog: Catalog, supply: Supply, in_use: Collection[str], repriced: Mapping[str, int]
) -> Layout:
    """Returns the bins of the supply. Workers named in `in_use` are filled first, like busy ones.

    `repriced` says by group how many starting replicas cost as much as a new launch.
    """
    backed_off = {offer.name for offer in supply.offers if offer.backed_off}
    nodes = sorted(supply.nodes, key=lambda node: (node.state, node.worker))
    starting = defaultdict(list)
    for node in nodes:
        if node.state in (State.STARTING, State.ORDERED) and node.group not in backed_off:
            starting[node.group].append(node)
    gpus_left, launchable, priced = supply.gpu_units_left(), [], set[str]()
    for offer in supply.offers:
        unused = (node for node in starting[offer.name] if node.free == offer.resources)
        alike = [node for node in unused if node.labels == offer.labels]
        replicas = min(len(alike) // offer.hosts, repriced.get(offer.name, 0))
        own = alike[len(alike) - replicas * offer.hosts :]
        priced.update(node.worker for node in own)
        if gpus_left is not None:
            gpus_left += replicas * offer.replica_gpu_units
        if offer.headroom > 0 or own:
            launchable.append(_launch_bin(catalog, offer, own))
    others = [n for n in nodes if n.state != State.DRAINING and n.worker not in priced]
    bins = _node_bins(catalog, others, backed_off, in_use)
    return Layout(bins + launchable, UNLIMITED if gpus_left is None else gpus_left)


def _launch_bin(catalog: Catalog, offer: Offer, own: list[Node]) -> Bin:
    """Returns the bin of a group's new replicas, which begins with the nodes in `own`."""
    cost, accepts = catalog.node_costs[offer.name], catalog.item_mask(offer.replica("")[0])
    pool = HostPool(own, accepts, offer.backed_off, cost, offer)
    limit = max(0, offer.headroom) * offer.hosts + len(own)
    capacity = catalog.capacity(offer.resources)
    gpus = offer.replica_gpu_units
    return Bin(pool, capacity, limit, Tier.LAUNCH, (), cost.cost, gpus, offer.hosts)


def _node_bins(
    catalog: Catalog, nodes: Sequence[Node], backed_off: Collection[str], in_use: Collection[str]
) -> list[Bin]:
    """Groups existing nodes into bins of interchangeable ones."""
    kinds = defaultdict[tuple[Tier, str, bool, Capacity, int], list[Node]](list)
    previous, members = None, list[Node]()
    for node in nodes:
        # A group's starting hosts are many and identical, so reuse the previous node's bin.
        if node.running or node.worker in in_use or not _is_identical_node(node, previous):
            kept = not node.worker or node.worker in in_use
            tier = Tier.IN_USE if kept else _TIERS.get(node.state, Tier.STARTING)
            capacity, accepts = catalog.capacity(node.free, node.gangs), catalog.item_mask(node)
            members = kinds[tier, node.group, is_stalled(node, backed_off), capacity, accepts]
            previous = None if kept else node
        members.append(node)
    bins = []
    for kind in sorted(kinds, key=lambda kind: kind[:2]):
        (tier, group, last_resort, capacity, accepts), members = kind, kinds[kind]
        size = members[0].total.get(GPU) or members[0].total.get(CPU) or UNIT
        cost = catalog.node_costs.get(group) or NodeCost(0, (0, False), size / UNIT)
        pool = HostPool(members, accepts, last_resort, cost)
        bins.append(Bin(pool, capacity, len(members), tier))
    return bins


def _is_identical_node(node: Node, other: Node | None) -> bool:
    return (
        other is not None
        and node.free is other.free
        and node.labels is other.labels
        and (node.state, node.group, node.gangs) == (other.state, other.group, other.gangs)
    )
