"""The autoscaler's orders, and the guarded patch that puts them on the RayCluster."""

from collections.abc import Mapping
from dataclasses import dataclass

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cluster import RayCluster


@dataclass(frozen=True)
class GroupOrder:
    replicas: int
    workers_to_delete: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Orders:
    groups: Mapping[str, GroupOrder]
    cancelled: frozenset[str] = frozenset()


def patch_for(cluster: RayCluster, orders: Orders) -> list[Json]:
    """A JSON patch that fails unless the spec is still the one planned on. Empty if none is due.

    The generation, unlike the resourceVersion, is not moved by the operator's status writes.
    """
    changes: list[Json] = []
    for index, group in enumerate(cluster.workers):
        order, path = orders.groups.get(group.name), f"/spec/workerGroupSpecs/{index}"
        if order and order.replicas != group.replicas:
            changes.append(_set(f"{path}/replicas", order.replicas))
        if order and order.workers_to_delete != set(group.scale_strategy.workers_to_delete):
            strategy = {"workersToDelete": sorted(order.workers_to_delete)}
            changes.append(_set(f"{path}/scaleStrategy", strategy))
    if orders.cancelled != cluster.cancelled_workers:
        changes += _annotate(
            cluster, names.CANCELLED_ANNOTATION, ",".join(sorted(orders.cancelled))
        )
    if not changes:
        return []
    metadata = cluster.metadata
    return [_test("uid", metadata.uid), _test("generation", metadata.generation), *changes]


def _annotate(cluster: RayCluster, key: str, value: str) -> list[Json]:
    path = "/metadata/annotations/" + key.replace("/", "~1")
    if not value:
        return [{"op": "remove", "path": path}]
    if cluster.metadata.annotations:
        return [_set(path, value)]
    # Making the map would drop an annotation that someone has added since we looked.
    guard = _test("resourceVersion", cluster.metadata.resource_version)
    return [guard, _set("/metadata/annotations", {key: value})]


def _set(path: str, value: object) -> Json:
    return {"op": "add", "path": path, "value": value}


def _test(field: str, value: object) -> Json:
    return {"op": "test", "path": f"/metadata/{field}", "value": value}
