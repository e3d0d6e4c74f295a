"""Converts placed work to the plan's placements, waiting entries and unconfirmed fits."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from raytide.meta.cause import Cause
from raytide.packing.demand import Demand, Shape, UnconfirmedFit
from raytide.packing.result import GANG, Placement, Share, Waiting
from raytide.packing.solver.assignment import NodeLoads
from raytide.packing.solver.capacity import Item, last_fallback
from raytide.packing.solver.catalog import is_partly_used
from raytide.packing.solver.causes import CauseFinder
from raytide.packing.supply import Node, Supply


class Explainer:
    def __init__(self, placed: NodeLoads) -> None:
        self._placed = placed
        self._shares: list[list[Share]] = [
            [Share(item.shape, count) for item, count in load if not item.in_gang]
            for _, load in placed.loads
        ]
        self._gang_nodes = defaultdict[str, list[Node]](list)
        self._assign_bundles()

    def placements(self) -> tuple[Placement, ...]:
        pairs = zip(self._placed.loads, self._shares, strict=True)
        return tuple([Placement(node, tuple(shares)) for (node, _), shares in pairs])

    def waiting(self, kind: str, causes: CauseFinder) -> Iterator[Waiting]:
        """Yields an entry with a cause for all tasks and gangs, whether placed or not."""
        for (shape, cause, groups), count in self._waiting_tasks(causes).items():
            yield Waiting(kind, shape, count, cause, groups=groups)
        for name, bundles in self._placed.catalog.gangs.items():
            if nodes := self._gang_nodes.get(name, []):
                cause = causes.served_by(max(nodes, key=lambda node: node.state))
            else:
                cause = causes.unserved(bundles)
            groups = _starting_groups(nodes)
            for item, count in bundles.items():
                yield Waiting(GANG, item.shape, count, cause, name, groups)

    def doubtful(self, demand: Demand, supply: Supply) -> Iterator[UnconfirmedFit]:
        """Yields the work that was placed on partly used nodes, where it may not really fit.

        Distrusted work stays in the result, or its launch would be cancelled at once.
        """
        catalog = self._placed.catalog
        busy_loads = (load for node, load in self._placed.loads if is_partly_used(node))
        counted_on = {item for load in busy_loads for item, _ in load}
        yield from (item.shape for item in counted_on if not item.in_gang)
        if distrusted := [last_fallback(item) for item in catalog.tasks if item.distrusted]:
            in_use = filter(is_partly_used, supply.nodes)
            busy = {(catalog.capacity(n.free), catalog.label_mask(n.labels)) for n in in_use}
            for item in distrusted:
                if any(mask & item.bit and capacity.holds(item, 1) for capacity, mask in busy):
                    yield item.shape
        # A gang that waits for a new node says nothing about the running ones.
        for name in catalog.gangs:
            nodes = self._gang_nodes.get(name, ())
            should_run = all(node.running for node in nodes) and any(map(is_partly_used, nodes))
            if should_run or name in demand.distrusted:
                yield name

    def _waiting_tasks(self, causes: CauseFinder) -> Counter[tuple[Shape, Cause, tuple[str, ...]]]:
        samples: dict[object, Node] = {}
        totals = defaultdict[tuple[Item, object], int](int)
        for node, load in self._placed.loads:
            place = node.running or (node.group, node.state)
            samples[place] = node
            for item, count in load:
                totals[item, place] += count
        waiting = Counter[tuple[Shape, Cause, tuple[str, ...]]]()
        for (item, key), count in totals.items():
            if not item.in_gang:
                node = samples[key]
                waiting[item.shape, causes.served_by(node), _starting_groups([node])] += count
        for item, count in self._placed.unserved.items():
            waiting[item.shape, causes.unserved([item]), ()] += count
        return waiting

    def _assign_bundles(self) -> None:
        """Divides the placed bundles among the gangs. Earlier gangs get the readier nodes."""
        hosts = defaultdict[Item, deque[tuple[int, int]]](deque)
        for index, (_, load) in enumerate(self._placed.loads):
            for item, count in load:
                if item.in_gang:
                    hosts[last_fallback(item)].append((index, count))
        for name, bundles in self._placed.gangs.items():
            for item, missing in bundles.items():
                queue = hosts[last_fallback(item)]
                while missing:
                    index, count = queue.popleft()
                    taken = min(count, missing)
                    if count > taken:
                        queue.appendleft((index, count - taken))
                    missing -= taken
                    self._shares[index] += [Share(part, taken, name) for part in item.parts]
                    self._gang_nodes[name].append(self._placed.loads[index][0])


def _starting_groups(nodes: Iterable[Node]) -> tuple[str, ...]:
    return tuple(sorted({node.group for node in nodes if not node.running}))
