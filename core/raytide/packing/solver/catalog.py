"""Converts demand to items, and nodes to capacities that count only what those items need."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from typing import Any

from raytide.packing import policy
from raytide.packing.demand import STRICT_PACK, UNIT, Demand, Gang, Selector, Shape, matches
from raytide.packing.solver.capacity import Capacity, Counts, Item, spread_id_of
from raytide.packing.supply import Node, Offer, State
from raytide.rayconfig.resources import CPU, GPU

# Every node has one of each resource with this prefix. Serve uses them to limit replicas per node.
_IMPLICIT = "node:__internal_implicit_resource_"


class Catalog:
    """The items of one demand, with the nodes that each may use and the groups it may launch."""

    def __init__(self, demand: Demand, offers: Sequence[Offer]) -> None:
        self._positions = {GPU: 0}
        self._items: dict[tuple[tuple[Shape, ...], bool, str, bool], Item] = {}
        self.items: list[Item] = []
        self.tasks = {
            self._item_for((shape,), shape in demand.distrusted, None): count
            for shape, count in sorted(demand.tasks.items())
            if count > 0
        }
        self.gangs = {
            gang.id: self._gang_items(gang, gang.id in demand.distrusted)
            for gang in demand.gangs
            if gang.bundles
        }
        self._defaults = [(n, UNIT if n.startswith(_IMPLICIT) else 0) for n in self._positions]
        self._spread = frozenset(item.spread_id for item in self.items)
        self._distrusted = sum(item.bit for item in self.items if item.distrusted)
        self._selectors = _selectors_by_label(self.items)
        self.node_costs = policy.node_costs(offers)
        # The groups that each item may launch, and by group the items that must stay off it.
        self.starts: dict[Item, Sequence[Offer]] = {}
        self._barred = defaultdict[str, int](int)
        self._apply_policy(offers)
        # How its work has been packed so far. Each pass of a plan meets the last one's problem.
        self.solved: dict[Hashable, Any] = {}

    def without_tasks(self) -> "Catalog":
        gangs_only = copy(self)
        gangs_only.tasks, gangs_only.solved = {}, {}
        return gangs_only

    def capacity(self, free: Mapping[str, int], gangs: frozenset[str] = frozenset()) -> Capacity:
        """Converts a node's free amounts to a Capacity over the resources that the items need."""
        amounts = tuple([free.get(name, default) for name, default in self._defaults])
        # The GCS reports only the sum, so assume that at most one GPU is partly used.
        whole, rest = divmod(max(0, amounts[0]), UNIT)
        return Capacity(amounts, whole, (rest,) if rest else (), gangs & self._spread)

    def label_mask(self, labels: Mapping[str, str]) -> int:
        """Returns the bit mask of the items whose selectors match these labels."""
        mask = 0
        for label in (None, *labels.items()) if len(self._selectors) > 1 else self._selectors:
            for selector, items in self._selectors.get(label, {}).items():
                if not selector or matches(selector, labels):
                    mask |= items
        return mask

    def item_mask(self, node: Node) -> int:
        """Returns the bit mask of the items that may be placed on the node."""
        mask = self.label_mask(node.labels)
        if not node.running:
            return mask & ~self._barred[node.group]
        return mask & ~self._distrusted if self._distrusted and is_partly_used(node) else mask

    def barred_groups(self, item: Item) -> list[str]:
        """Returns the groups that fit the item, but whose GPUs may not be launched for it."""
        return sorted(name for name, barred in self._barred.items() if barred & item.bit)

    def _apply_policy(self, offers: Sequence[Offer]) -> None:
        """Records which groups each item may launch, and which it must stay off."""
        usable = (offer for offer in offers if offer.max_replicas > 0)
        hosts = [(o, self.capacity(o.resources), self.label_mask(o.labels)) for o in usable]
        for item in self.items:
            holders = [o for o, free, mask in hosts if mask & item.bit and free.holds(item, 1)]
            parts = set(item.parts)
            able = [o for o in holders if policy.has_devices_for(o, parts)]
            starts = self.starts[item] = policy.launchable(item.shape, able)
            item.cpu_only = bool(starts) and not any(offer.gpus for offer in starts)
            if item.gpus and len(starts) < len(holders):
                for name in {offer.name for offer in holders} - {offer.name for offer in starts}:
                    self._barred[name] |= item.bit

    def _gang_items(self, gang: Gang, distrusted: bool) -> Counts:
        bundles = sorted(Counter(gang.bundles).items())
        if gang.strategy == STRICT_PACK:
            parts = tuple(shape for shape, count in bundles for _ in range(count))
            return {self._item_for(parts, distrusted, gang): 1}
        # If the gang has GPU bundles, only those are distrusted: the GCS hides the devices' state.
        any_gpu = distrusted and any(shape.amount(GPU) for shape, _ in bundles)
        return {
            self._item_for((shape,), distrusted and bool(shape.amount(GPU)) == any_gpu, gang): count
            for shape, count in bundles
        }

    def _item_for(self, parts: tuple[Shape, ...], distrusted: bool, gang: Gang | None) -> Item:
        """Returns the item for these shapes. A new one gets a chain of fallback items."""
        in_gang, spread_id = gang is not None, spread_id_of(gang) if gang else ""
        key = (parts, in_gang, spread_id, distrusted)
        if key not in self._items:
            shape, item = _summed_shape(parts), None
            needs = tuple(
                (self._positions.setdefault(name, len(self._positions)), amount)
                for name, amount in shape.amounts
            )
            gpus = sorted(filter(None, (part.amount(GPU) for part in parts)), reverse=True)
            for width in range(len(shape.selectors), 0, -1):
                item = self._items[key] = Item(
                    bit=1 << len(self.items),
                    shape=shape,
                    parts=parts,
                    needs=needs,
                    gpus=tuple(gpus),
                    gpu_runs=tuple(Counter(gpus).items()),
                    selectors=shape.selectors[:width],
                    in_gang=in_gang,
                    spread_id=spread_id,
                    distrusted=distrusted,
                    fallback=item,
                )
                self.items.append(item)
        return self._items[key]


def is_partly_used(node: Node) -> bool:
    """Whether work runs on the node. Only such a node can be distrusted, which bounds launches."""
    return node.state == State.BUSY and node.free != node.total


def largest_first(counts: Counts) -> Counts:
    def size(item: Item) -> tuple[int, bool, int, Shape, int]:
        shape = item.shape
        return shape.amount(GPU), bool(item.spread_id), shape.amount(CPU), shape, -item.bit

    return {item: counts[item] for item in sorted(counts, key=size, reverse=True)}


def _selectors_by_label(items: Sequence[Item]) -> dict[tuple[str, str] | None, dict[Selector, int]]:
    """Indexes each selector, with the mask of its items, by the labels that it could match.

    Work that is pinned to nodes has a selector for each, and a node then tests only its own.
    """
    masks = defaultdict[Selector, int](int)
    for item in items:
        for selector in item.selectors:
            masks[selector] |= item.bit
    by_label = defaultdict[tuple[str, str] | None, dict[Selector, int]](dict)
    for selector, mask in masks.items():
        rule = next((rule for rule in selector if not rule.negated), None)
        for label in [(rule.key, value) for value in rule.values] if rule else (None,):
            by_label[label][selector] = mask
    return by_label


def _summed_shape(parts: Sequence[Shape]) -> Shape:
    if len(parts) == 1:
        return parts[0]
    amounts = Counter[str]()
    for part, count in (distinct := Counter(parts)).items():
        amounts.update({name: amount * count for name, amount in part.amounts})
    rules = {rule for part in distinct for rule in part.selectors[0]}
    return Shape(tuple(sorted(amounts.items())), (tuple(sorted(rules)),))
