"""How many workers a cluster needs for Serve's replicas at a given capacity.

The autoscaler's planner places each replica. A rolling upgrade needs only the counts, for every
capacity and inside the operator, so this fills like nodes by division.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from raytide.api.raycluster.groups import GroupSpec, WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.upgrade import GroupBounds, PlannedDeployment, UpgradeCluster
from raytide.gpu.slices import gpu_fraction
from raytide.protocol.serve import SHARE_OF_NODE
from raytide.rayconfig import detected
from raytide.rayconfig.resources import CPU, MEMORY, template_requests
from raytide.rayconfig.serve_config import at_capacity

_Amounts = dict[str, float]
_Shape = tuple[tuple[str, float], ...]
_ROUNDING = 1e-6


def devices_of(group: GroupSpec) -> _Amounts:
    """Returns the GPUs and other devices that one replica of the group asks Kubernetes for."""
    asked = template_requests(group).items()
    hosts = group.hosts if isinstance(group, WorkerGroupSpec) else 1
    return {name: float(amount) * hosts for name, amount in asked if "/" in name and amount}


def has_devices(group: WorkerGroupSpec) -> bool:
    return bool(devices_of(group) or group.pod_spec.get("resourceClaims"))


def counted_bounds(cluster: RayCluster, other: RayCluster) -> list[GroupBounds]:
    """Returns the groups that the budget covers: those with devices, or all if neither has any."""
    are_all = not any(map(has_devices, (*cluster.workers, *other.workers)))
    return [
        GroupBounds(
            group_name=group.name,
            replicas=group.replicas,
            min_replicas=group.min_replicas,
            max_replicas=group.max_replicas,
        )
        for group in cluster.workers
        if not group.suspend and (are_all or has_devices(group))
    ]


def replicas_at(deployment: PlannedDeployment, capacity: float) -> int:
    """Returns the most replicas that are planned for. Capacity scales bounds, not live counts."""
    return min(deployment.replicas, at_capacity(deployment.max_replicas, capacity))


@dataclass(frozen=True)
class _NodeType:
    group: str
    hosts: int
    most_nodes: int
    resources: _Amounts


@dataclass(frozen=True)
class Sizer:
    """Sizes one cluster. Only the deployments and bounds of `planned` are read."""

    cluster: RayCluster
    planned: UpgradeCluster
    # By capacity. A plan asks for each of them many times.
    _replicas: dict[float, list[int]] = field(default_factory=dict, init=False, compare=False)
    _nodes: dict[float, Counter[str] | None] = field(
        default_factory=dict, init=False, compare=False
    )

    @cached_property
    def floors(self) -> dict[str, int]:
        """The workers that each counted group has whatever runs on them."""
        return {b.group_name: self._range(b)[0] for b in self.planned.bounds}

    @cached_property
    def devices(self) -> dict[str, _Amounts]:
        return {group.name: devices_of(group) for group in self.cluster.workers}

    @cached_property
    def effort(self) -> int:
        """Roughly the steps that one call of `workers_at` takes."""
        shapes = {shape for own in self._shapes for shape in own}
        widest = max(map(len, shapes), default=0)
        packing = (len(shapes) + 1) * (len(shapes) + len(self._types)) * (1 + widest // 4)
        return packing + sum(map(len, self._shapes))

    def replicas_at(self, capacity: float) -> list[int]:
        """Returns the planned replicas of each deployment."""
        if capacity not in self._replicas:
            self._replicas[capacity] = [replicas_at(d, capacity) for d in self.planned.deployments]
        return self._replicas[capacity]

    def workers_at(self, capacity: float) -> dict[str, int] | None:
        """Returns the replicas of each counted group, or None if Serve's replicas cannot fit."""
        if capacity not in self._nodes:
            self._nodes[capacity] = self._nodes_for(self._demand(capacity))
        if (nodes := self._nodes[capacity]) is None:
            return None
        packed = {each.group: math.ceil(nodes[each.group] / each.hosts) for each in self._types}
        return {
            group: max(packed.get(group, 0), math.ceil(floor * capacity / 100 - _ROUNDING))
            for group, floor in self.floors.items()
        }

    def _range(self, bounds: GroupBounds) -> tuple[int, int]:
        if self.cluster.autoscaled:
            return bounds.min_replicas, bounds.max_replicas
        fixed = max(bounds.min_replicas, min(bounds.replicas, bounds.max_replicas))
        return fixed, fixed

    @cached_property
    def _types(self) -> list[_NodeType]:
        """The head, and then the groups in the order in which they are used."""
        most = {bounds.group_name: self._range(bounds)[1] for bounds in self.planned.bounds}
        types = [_NodeType(self.cluster.head.name, 1, 1, _resources(self.cluster.head))]

        def order(group: WorkerGroupSpec) -> tuple[bool, int, float]:
            size = gpu_fraction(group) or sum(self.devices[group.name].values())
            return group.name in most, -group.priority, float(size)

        for group in sorted(self.cluster.workers, key=order):
            usual = group.ceiling if self.cluster.autoscaled else group.desired_replicas
            nodes = most.get(group.name, usual) * group.hosts
            types.append(_NodeType(group.name, group.hosts, nodes, _resources(group)))
        return types

    @cached_property
    def _shapes(self) -> list[Counter[_Shape]]:
        """The bundles of each deployment's replica. Ray detects resources that no group has."""
        declared, shapes = {name for t in self._types for name in t.resources}, []
        for deployment in self.planned.deployments:
            shapes.append(own := Counter[_Shape]())
            for bundle in deployment.bundles:
                amounts = {name: n for name, n in bundle.items() if name in declared and n > 0}
                if share := bundle.get(SHARE_OF_NODE):
                    amounts[f"{SHARE_OF_NODE}/{deployment.name}"] = share
                own[tuple(sorted(amounts.items()))] += 1
        return shapes

    def _demand(self, capacity: float) -> Counter[_Shape]:
        demand = Counter[_Shape]()
        for own, replicas in zip(self._shapes, self.replicas_at(capacity), strict=True):
            for shape, bundles in own.items():
                demand[shape] += bundles * replicas
        return demand

    def _nodes_for(self, demand: Counter[_Shape]) -> Counter[str] | None:
        """Places the largest bundles first, each on the first nodes that have room."""
        nodes, used = Counter[str](), list[tuple[_Amounts, int]]()
        for shape in sorted(demand, key=_size, reverse=True):
            used, left = _fill(used, shape, demand[shape])
            for each in self._types:
                if left and (per_node := _times_it_fits(shape, each.resources, left)):
                    count = min(math.ceil(left / per_node), each.most_nodes - nodes[each.group])
                    opened, left = _fill([(each.resources, count)], shape, left)
                    used += opened
                    nodes[each.group] += count
            if left:
                return None
        return nodes


def _resources(group: GroupSpec) -> _Amounts:
    """Returns what a node offers. Without a limit, Ray takes the machine's CPUs and memory."""
    return {CPU: math.inf, MEMORY: math.inf} | detected.node_resources(group)


def _size(shape: _Shape) -> tuple[float, float]:
    scarce = (n for name, n in shape if name not in (CPU, MEMORY) and SHARE_OF_NODE not in name)
    return sum(scarce), dict(shape).get(CPU, 0)


def _free(free: Mapping[str, float], name: str) -> float:
    return free.get(name, 1 if name.startswith(SHARE_OF_NODE) else 0)


def _times_it_fits(shape: _Shape, free: _Amounts, most: int) -> int:
    times = (max(0, _free(free, name)) / amount + _ROUNDING for name, amount in shape)
    return int(min([most, *times]))


def _fill(
    nodes: list[tuple[_Amounts, int]], shape: _Shape, left: int
) -> tuple[list[tuple[_Amounts, int]], int]:
    """Puts bundles on nodes, given as what is free on how many. Returns those, and the rest."""
    filled = []
    for free, count in nodes:
        per_node = _times_it_fits(shape, free, left)
        full = min(count, left // per_node) if per_node else 0
        rest = left - full * per_node if per_node and full < count else 0
        parts = ((per_node, full), (rest, int(rest > 0)), (0, count - full - (rest > 0)))
        for bundles, many in parts:
            taken = {name: _free(free, name) - bundles * amount for name, amount in shape}
            filled += [(free | taken, many)] if many else []
        left -= full * per_node + rest
    return filled, left
