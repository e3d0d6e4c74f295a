"""Finds the reason why a piece of work waits."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from raytide.api.raycluster.groups import MAX_PODS_PER_GROUP
from raytide.meta.cause import Cause
from raytide.packing import result
from raytide.packing.demand import UNIT
from raytide.packing.solver.capacity import Capacity, Item, last_fallback
from raytide.packing.solver.catalog import Catalog
from raytide.packing.solver.initial_bins import is_stalled
from raytide.packing.supply import Node, Offer, State, Supply

_NODES_BUSY = Cause(result.NODES_BUSY, "only nodes that are in use fit, and no group could add one")
_CLUSTER_FULL = Cause(result.POD_LIMIT, "it would take the cluster above its limit on Pods")


class CauseFinder:
    """Gives waiting work its cause. `supply` must include the plan's launches.

    `throttled` says that the launch budget held some back. `request_cap` is given only for the
    bundles of request_resources(), since it limits nothing else.
    """

    def __init__(
        self, catalog: Catalog, supply: Supply, *, throttled: bool, request_cap: int | None = None
    ) -> None:
        self._catalog, self._supply, self._throttled = catalog, supply, throttled
        self._request_cap = request_cap
        self._offers = {offer.name: offer for offer in supply.offers}
        self._backed_off = {offer.name for offer in supply.offers if offer.backed_off}
        self._gpus_left = supply.gpu_units_left()

    def served_by(self, node: Node) -> Cause:
        """Returns why work that the plan has placed on this node is still waiting."""
        if node.running:
            return Cause(result.PLACING, "a running node appears to have room")
        if is_stalled(node, self._backed_off):
            message = f"workers of group {node.group} cannot be scheduled, and no other can serve"
            return Cause(result.WORKERS_STALLED, message)
        return Cause(result.WORKERS_STARTING, f"workers of group {node.group} are on their way")

    def unserved(self, items: Iterable[Item]) -> Cause:
        """Returns why the plan found no node for one task's item, or for a gang's items."""
        starts = {item: self._catalog.starts[item] for item in map(last_fallback, items)}
        for item, offers in starts.items():
            if not (offers or self._fits_a_node(item)):
                return Cause(result.NO_GROUP_FITS, self._why_no_group_fits(item))
        names = sorted({offer.name for offers in starts.values() for offer in offers})
        if not names:
            return _NODES_BUSY
        groups = [self._offers[name] for name in names]
        return self._at_request_cap(groups) or self._limit_reached(starts, groups)

    def _at_request_cap(self, groups: Sequence[Offer]) -> Cause | None:
        """Returns the RequestLimit cause if only maxRequestedGPUs stops these groups' launch."""
        left, pods = self._gpus_left, self._supply.pod_headroom
        able = [o for o in groups if o.headroom > 0 and (pods is None or o.hosts <= pods)]
        able = [o for o in able if left is None or o.replica_gpu_units <= left]
        if self._request_cap is None or not able or not all(offer.gpus for offer in able):
            return None
        message = f"maxRequestedGPUs lets a request hold {self._request_cap} GPUs that have no work"
        return None if self._throttled else Cause(result.REQUEST_LIMIT, message)

    def _limit_reached(self, starts: Collection[Item], groups: Sequence[Offer]) -> Cause:
        """Returns the limit that stops these groups: launch budget, Pods, GPUs or maxReplicas."""
        names, left = [offer.name for offer in groups], self._gpus_left
        unfilled = [offer for offer in groups if offer.headroom > 0]
        held_back = self._throttled and not any(item.in_gang for item in starts)
        if held_back and any(left is None or o.replica_gpu_units <= left for o in unfilled):
            message = "upscalingMode Conservative waits for the starting workers first"
            return Cause(result.THROTTLED, message)
        pods = self._supply.pod_headroom
        if pods is not None and unfilled and all(offer.hosts > pods for offer in unfilled):
            return _CLUSTER_FULL
        if left is not None and sum(o.headroom * o.replica_gpu_units for o in unfilled) > left:
            cap = self._supply.gpu_cap
            return Cause(result.GPU_CAP, f"it would take the cluster above its cap of {cap} GPUs")
        if pods is not None and sum(o.headroom * o.hosts for o in unfilled) > pods:
            return _CLUSTER_FULL
        if all((offer.max_replicas + 1) * offer.hosts > MAX_PODS_PER_GROUP for offer in groups):
            message = f"a group can have at most {MAX_PODS_PER_GROUP} Pods: {', '.join(names)}"
            return Cause(result.POD_LIMIT, message)
        limits = ", ".join(f"{offer.name} ({offer.max_replicas})" for offer in groups)
        if others := sorted({n for item in starts for n in self._catalog.barred_groups(item)}):
            limits += f"; {', '.join(others)} would start only for a gpu_memory that one GPU holds"
        if unfilled:
            return Cause(result.MAX_REPLICAS, f"not all of it fits within maxReplicas: {limits}")
        return Cause(result.MAX_REPLICAS, f"every group that fits is at its maxReplicas: {limits}")

    def _why_no_group_fits(self, item: Item) -> str:
        offers = [offer for offer in self._supply.offers if offer.max_replicas > 0]
        for name, amount in item.shape.amounts:
            if amount > (most := max((o.resources.get(name, 0) for o in offers), default=0)):
                best = f"more than {most / UNIT:.15g}" if most else "any"
                return f"it needs {amount / UNIT:.15g} of {name} on a node, and no group has {best}"
        if not any(self._catalog.label_mask(offer.labels) & item.bit for offer in offers):
            return "no worker group has the labels that its selector asks for"
        return "no worker group has these resources and labels together on one node"

    def _fits_a_node(self, item: Item) -> bool:
        return any(mask & item.bit and free.holds(item, 1) for free, mask in self._empty_nodes)

    @cached_property
    def _empty_nodes(self) -> set[tuple[Capacity, int]]:
        catalog = self._catalog
        nodes = (n for n in self._supply.nodes if n.state != State.DRAINING)
        return {(catalog.capacity(node.total), catalog.label_mask(node.labels)) for node in nodes}
