"""Dividing the nodes and namespaces among the pools."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from raytide.api.gpupool.spec import GpuPoolSpec, LabelSelector
from raytide.pool.constraints import Constraints
from raytide.pool.nodes import Node
from raytide.pool.selectors import Selector, read_selector, selects
from raytide.pool.snapshot import Pool

_CONSTRAINTS_REMEMBERED = 4096


@dataclass(frozen=True)
class Notice:
    """A taint by which a node is about to go."""

    taint: str
    first_seen: float


class Pools:
    """The pools, oldest first. A node that several select is the oldest one's."""

    def __init__(
        self,
        specs: Mapping[str, GpuPoolSpec],
        nodes: Iterable[Node],
        namespaces: Mapping[str, Mapping[str, str]],
        earlier: Mapping[str, Notice],
        now: float,
    ) -> None:
        """`namespaces` has each one's labels, and `earlier` the notices that were known."""
        self.all: list[Pool] = []
        self.of_node: dict[str, Pool] = {}
        # By node. Those without GPUs count too, since a head or a worker may be there.
        self.notices: dict[str, Notice] = {}
        left = list(nodes)
        for name, spec in specs.items():
            selector = _selector(spec.node_selector)
            own = [node for node in left if selects(selector, node.labels)]
            left = [node for node in left if not selects(selector, node.labels)]
            with_gpus = {node.name: node for node in own if node.gpus}
            self.all.append(Pool(name, spec, with_gpus, _namespaces(spec, namespaces)))
            self.of_node |= dict.fromkeys((node.name for node in own), self.all[-1])
            for node in own:
                if taint := next((t.key for t in node.taints if t.key in spec.notices), None):
                    self.notices[node.name] = earlier.get(node.name) or Notice(taint, now)
        self.accepted_by = lru_cache(_CONSTRAINTS_REMEMBERED)(self._accepted_by)

    def _accepted_by(self, constraints: Constraints) -> Sequence[Pool]:
        """Returns the pools that have a node on which such a Pod could be."""
        return [p for p in self.all if not all(map(constraints.obstacle, p.nodes.values()))]


def _selector(written: LabelSelector | None) -> Selector:
    if written is None:
        return ()
    return read_selector(written.match_labels, (e.to_json() for e in written.match_expressions))


def _namespaces(spec: GpuPoolSpec, known: Mapping[str, Mapping[str, str]]) -> frozenset[str] | None:
    if not (selector := _selector(spec.namespace_selector)):
        return None
    return frozenset(name for name, labels in known.items() if selects(selector, labels))
