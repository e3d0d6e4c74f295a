"""Builds what carries a RayService's requests: its serve Service, or its Gateway and route."""

from collections.abc import Mapping

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.spec import RayService
from raytide.build import services
from raytide.build.origin import child
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls, pick

_GATEWAY_PORT = 80


def serve_service_name(service: RayService) -> str:
    given = (service.spec and service.spec.serve_service) or {}
    return given.get("metadata", {}).get("name") or names.serve_service(service.name)


def serve_service(service: RayService, cluster: RayCluster, *, shared: bool = False) -> Json:
    """Returns the Service for requests. If `shared`, it selects the marked Pods of any cluster."""
    given = copy_without_nulls((service.spec and service.spec.serve_service) or {})
    metadata, spec = pick(given.get("metadata"), "labels", "annotations"), given.get("spec", {})
    metadata = {
        part: {key: value for key, value in entries.items() if key not in keys.RESERVED_KEYS}
        for part, entries in metadata.items()
    }
    metadata["labels"] = metadata.get("labels", {}) | {keys.SERVE_LABEL: f"{service.name}-serve"}
    pods = {keys.SERVING_LABEL: service.name} if shared else {keys.CLUSTER_LABEL: cluster.name}
    spec["selector"] = pods | {keys.SERVE_LABEL: "true"}
    spec["type"] = spec.get("type") or cluster.head.service_type or "ClusterIP"
    own, declared = spec.get("ports") or [], services.declared_serve_ports(cluster.head)
    by_name = {port.get("name"): port for port in own}
    chosen = [by_name.get(port["name"], port) for port in declared]
    spec["ports"] = chosen or own or services.serve_ports(cluster.head)
    return child(service, kinds.SERVICE, serve_service_name(service), metadata=metadata, spec=spec)


def gateway(service: RayService) -> Json:
    options = service.strategy.cluster_upgrade_options
    spec = {
        "gatewayClassName": options and options.gateway_class_name,
        "listeners": [{"name": "http", "protocol": "HTTP", "port": _GATEWAY_PORT}],
    }
    return child(service, kinds.GATEWAY, f"{service.name}-gateway", spec=spec)


def http_route(service: RayService, weights: Mapping[str, tuple[RayCluster, int]]) -> Json:
    """Returns the route that sends each cluster its weight's share of the requests."""
    backends = [
        {
            "name": names.serve_service(name),
            "namespace": service.namespace,
            "port": services.serve_ports(cluster.head)[0]["port"],
            "weight": weight,
        }
        for name, (cluster, weight) in weights.items()
    ]
    every_path = {"path": {"type": "PathPrefix", "value": "/"}}
    spec = {
        "parentRefs": [{"name": f"{service.name}-gateway", "namespace": service.namespace}],
        "rules": [{"matches": [every_path], "backendRefs": backends}],
    }
    return child(service, kinds.HTTP_ROUTE, f"{service.name}-httproute", spec=spec)


def disruption_budget(service: RayService, cluster: str, min_available: int) -> Json:
    """Returns the budget of a cluster's workers.

    Kubernetes takes only a number of available Pods for an owner that has no scale subresource.
    """
    workers = {keys.CLUSTER_LABEL: cluster, keys.NODE_TYPE_LABEL: "worker"}
    spec = {"selector": {"matchLabels": workers}, "minAvailable": min_available}
    return child(service, kinds.DISRUPTION_BUDGET, f"{service.name}-serve", spec=spec)
