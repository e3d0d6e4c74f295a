"""Assigns all demand to nodes once: pending work, then spares, then request_resources()."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from raytide.packing.demand import UNIT
from raytide.packing.solver.capacity import Counts, Load
from raytide.packing.solver.catalog import Catalog
from raytide.packing.solver.schedule import Gangs, schedule_within_pod_limit
from raytide.packing.supply import NEW, Node, State, Supply
from raytide.rayconfig.resources import GPU


@dataclass(frozen=True)
class NodeLoads:
    """The work of one catalog, placed on existing and planned nodes."""

    catalog: Catalog
    # Running nodes come first.
    loads: list[tuple[Node, Load]]
    unserved: Counts
    gangs: Gangs

    def workers(self) -> set[str]:
        return {node.worker for node, _ in self.loads if node.worker}

    def only_cpu_work(self) -> set[str]:
        """Returns the GPU workers that were given only work that a CPU group could run."""
        working = {
            node.worker
            for node, load in self.loads
            if not (node.total.get(GPU) and all(item.cpu_only for item, _ in load))
        }
        return self.workers() - working


@dataclass(frozen=True)
class Assignment:
    """The workers chosen for pending work, for request_resources() and as spares."""

    # The supply, including this pass's launches.
    supply: Supply
    work: NodeLoads
    request: NodeLoads
    spares: set[str]

    def workers(self) -> set[str]:
        return self.work.workers() | self.request.workers() | self.spares

    def request_beyond_work(self) -> NodeLoads:
        """Returns the request's loads on workers with no pending work. Train asks in both ways."""
        taken = self.work.workers()
        loads = [(node, load) for node, load in self.request.loads if node.worker not in taken]
        return replace(self.request, loads=loads)

    def incidental(self) -> set[str]:
        """Returns the unstarted GPU workers that are used only for CPU work."""
        unstarted = {node.worker for node, _ in self.work.loads if not node.running}
        return (self.work.only_cpu_work() & unstarted) - self.request.workers() - self.spares

    def launches(self) -> Counter[str]:
        """Counts by group the new workers that are used, whichever pass proposed them."""
        return _count_new_by_group(self.workers())

    def spare_launches(self) -> Counter[str]:
        return _count_new_by_group(self.spares)

    def request_launches(self) -> Counter[str]:
        for_work = self.work.workers() - self.work.only_cpu_work()
        return _count_new_by_group(self.request.workers() - for_work - self.spares)


def assign(supply: Supply, work: Catalog, request: Catalog) -> Assignment:
    """Chooses workers for pending work, spares and the request, and launches any missing ones."""
    placed, launches = _place(work, supply, set())
    supply, taken = supply.after(launches), placed.workers()
    # A spare is idle, so it counts towards the request.
    working = taken - placed.only_cpu_work()
    supply, spares = _choose_spares(supply, working)
    offered = supply
    if request.items:
        capped = _within_request_cap(supply, working | spares)
        emptied = (replace(n, free=n.total) if n.running else n for n in capped.nodes)
        offered = replace(capped.with_no_spares(), nodes=tuple(emptied))
    requested, launches = _place(request, offered, taken | spares)
    return Assignment(supply.after(launches), placed, requested, spares)


def _count_new_by_group(workers: Iterable[str]) -> Counter[str]:
    new = (name for name in workers if name.startswith(NEW))
    return Counter(name.removeprefix(NEW).rpartition("/")[0] for name in new)


def _place(catalog: Catalog, supply: Supply, in_use: set[str]) -> tuple[NodeLoads, dict[str, int]]:
    """Places the catalog's work on nodes. Also returns the launches that this takes, by group."""
    if not catalog.items:
        return NodeLoads(catalog, [], {}, {}), {}
    layout, gangs = schedule_within_pod_limit(catalog, supply, in_use)
    launches = dict(layout.launches_by_group())
    new = defaultdict(list)
    for node in supply.after(launches).nodes[len(supply.nodes) :]:
        new[node.group].append(node)
    hosts: dict[object, Iterator[Node]] = {}
    loads: list[tuple[Node, Load]] = []
    for bin in layout.bins:
        if bin.load:
            pool = bin.pool
            if pool not in hosts:
                hosts[pool] = iter(pool.nodes + new[pool.offer.name] if pool.offer else pool.nodes)
            loads += [(node, bin.load) for node in islice(hosts[pool], bin.limit)]
    loads.sort(key=lambda entry: entry[0].state)
    return NodeLoads(catalog, loads, layout.unserved, gangs), launches


def _within_request_cap(supply: Supply, taken: set[str]) -> Supply:
    """Returns the supply that a request may use under its GPU cap, the readiest workers first."""
    if supply.request_gpu_cap is None:
        return supply
    left, gpus = supply.request_gpu_cap * UNIT, Counter[str]()
    for node in supply.nodes:
        gpus[node.worker] += node.total.get(GPU, 0)
    # A worker that runs CPU work stays whatever is requested, so its capacity counts.
    staying = {node.worker for node in supply.nodes if node.state == State.BUSY}
    barred = set()
    for worker in _free_workers([node for node in supply.nodes if node.worker], taken):
        if gpus[worker] <= left or worker in staying:
            left = max(0, left - gpus[worker])
        else:
            barred.add(worker)
    if (below_cap := supply.gpu_units_left()) is not None:
        left = min(left, below_cap)
    nodes = (replace(n, state=State.DRAINING) if n.worker in barred else n for n in supply.nodes)
    return replace(supply, nodes=tuple(nodes), gpu_cap=(gpus.total() - gpus[""] + left) / UNIT)


def _choose_spares(supply: Supply, taken: set[str]) -> tuple[Supply, set[str]]:
    """Returns the supply with any missing spare replicas launched, and the names of all spares."""
    spares, nodes_of = set[str](), defaultdict[str, list[Node]](list)
    wanting = [offer for offer in supply.offers if offer.spare > 0]
    for node in supply.nodes if wanting else ():
        nodes_of[node.group].append(node)
    for offer in wanting:
        nodes = nodes_of[offer.name]
        missing = min(offer.spare - len(_free_workers(nodes, taken)), offer.headroom)
        if supply.pod_headroom is not None:
            missing = min(missing, supply.pod_headroom // offer.hosts)
        if missing > 0 and offer.gpus and (gpus_left := supply.gpu_units_left()) is not None:
            missing = min(missing, gpus_left // offer.replica_gpu_units)
        if missing > 0:
            supply = supply.after({offer.name: missing})
            nodes += supply.nodes[-missing * offer.hosts :]
        spares.update(_free_workers(nodes, taken)[: offer.spare])
    return supply, spares


def _free_workers(nodes: list[Node], taken: set[str]) -> list[str]:
    """Returns the workers that run no work and were assigned none, the readiest first.

    A GPU worker counts while its GPUs are free, or CPU work would use up spare after spare.
    """
    used = {node.worker for node in nodes if _is_busy_or_draining(node)}
    ranked = sorted((node.state, node.worker) for node in nodes)
    return list(dict.fromkeys(n for _, n in ranked if n not in taken and n not in used))


def _is_busy_or_draining(node: Node) -> bool:
    gpus = node.total.get(GPU)
    gpus_free = gpus and node.free.get(GPU) == gpus
    return node.state == State.DRAINING or (node.state == State.BUSY and not gpus_free)
