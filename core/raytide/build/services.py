"""Builds the Services of a cluster."""

import itertools

from raytide.api.raycluster.groups import HeadGroupSpec
from raytide.build.blueprint import Blueprint
from raytide.build.metadata import pod_labels, without_reserved
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls, pick
from raytide.rayconfig import ports


def head_service(blueprint: Blueprint) -> Json:
    cluster, head = blueprint.cluster, blueprint.cluster.head
    given = copy_without_nulls(head.head_service or {})
    metadata, spec = given.get("metadata", {}), given.get("spec", {})
    labels = pod_labels(blueprint, head)
    # A template can change the other labels, and the running head would then drop out.
    spec["selector"] = {keys.CLUSTER_LABEL: cluster.name, keys.NODE_TYPE_LABEL: "head"}
    spec["type"] = spec.get("type") or head.service_type or "ClusterIP"
    spec["ports"] = _merge_ports(spec.get("ports", []), head_ports(head))
    if spec["type"] == "ClusterIP" and head.head_service is None:
        spec["clusterIP"] = "None"
    # Workers join before the head is ready, and a sidecar that cannot start must not lock them out.
    spec.setdefault("publishNotReadyAddresses", True)
    annotations = metadata.get("annotations", {}) | cluster.spec.head_service_annotations
    copied = (keys.CLUSTER_LABEL, keys.NODE_TYPE_LABEL, keys.IDENTIFIER_LABEL, *blueprint.labels)
    own_metadata = {
        "labels": without_reserved(blueprint, metadata.get("labels", {}))
        | {key: labels[key] for key in copied},
        "annotations": without_reserved(blueprint, annotations)
        | {keys.AUTH_MODE_ANNOTATION: blueprint.auth.recorded},
    }
    return blueprint.child(kinds.SERVICE, blueprint.head_service, metadata=own_metadata, spec=spec)


def workers_service(blueprint: Blueprint) -> Json:
    """Returns the headless Service by which the hosts of a replica find each other."""
    name = blueprint.cluster.name
    spec = {
        "type": "ClusterIP",
        "clusterIP": "None",
        "publishNotReadyAddresses": True,
        "selector": {keys.CLUSTER_LABEL: name, keys.NODE_TYPE_LABEL: "worker"},
    }
    labels = blueprint.labels | {keys.HEADLESS_SERVICE_LABEL: name}
    return _extra_service(blueprint, f"{name}-headless", labels, spec)


def serve_service(blueprint: Blueprint) -> Json:
    """Returns the Service that spreads requests over the Serve proxies of all nodes."""
    cluster, name = blueprint.cluster, blueprint.cluster.name
    of_service = keys.SERVICE_UID_ANNOTATION in cluster.metadata.annotations
    spec = {
        "type": cluster.head.service_type or "ClusterIP",
        "selector": {keys.CLUSTER_LABEL: name} | ({keys.SERVE_LABEL: "true"} if of_service else {}),
        "ports": serve_ports(cluster.head),
    }
    # Its EndpointSlices get these labels, by which a RayService's are watched.
    kind = kinds.RAY_SERVICE.name if of_service else names.KIND
    origin = {keys.ORIGIN_KIND_LABEL: kind, keys.ORIGIN_NAME_LABEL: name}
    labels = blueprint.labels | origin | {keys.SERVE_LABEL: f"{name}-serve"}
    return _extra_service(blueprint, names.serve_service(name), labels, spec)


def serve_ports(head: HeadGroupSpec) -> list[Json]:
    return declared_serve_ports(head) or [{"name": "serve", "port": ports.SERVE}]


def declared_serve_ports(head: HeadGroupSpec) -> list[Json]:
    """Returns the head Service's ports that are named serve, or serve- and more."""
    served = (port for port in head_ports(head) if port["name"].partition("-")[0] == "serve")
    return [pick(port, "name", "port") for port in served]


def head_ports(head: HeadGroupSpec) -> list[Json]:
    """Returns the head Service's ports: the declared ones plus GCS and metrics, or all of Ray's."""
    ray = ports.ports_of(head)
    declared = [
        _service_port(entry.get("name") or f"{entry['containerPort']}-port", entry["containerPort"])
        | ({"protocol": entry["protocol"]} if entry.get("protocol") else {})
        for entry in head.ray_container.get("ports") or ()
    ]
    # Behind a Service that is not headless, workers could not join without the GCS's port.
    needed = {"gcs-server": ray.gcs, "metrics": ray.metrics}
    if not declared:
        needed |= {"client": ray.client, "dashboard": ray.dashboard, "serve": ports.SERVE}
    listening = [_service_port(name, number) for name, number in needed.items() if number]
    return sorted(_merge_ports(declared, listening), key=lambda port: port["name"])


def _extra_service(blueprint: Blueprint, name: str, labels: Json, spec: Json) -> Json:
    """Returns a Service, renamed if the head Service, whose address workers use, has this name."""
    if name == blueprint.head_service:
        name = names.fit_label(f"{name}-{names.digest(name)}")
    return blueprint.child(kinds.SERVICE, name, metadata={"labels": labels}, spec=spec)


def _service_port(name: str, number: int) -> Json:
    return {"name": name, "port": number, "targetPort": number, "appProtocol": "tcp"}


def _merge_ports(first: list[Json], more: list[Json]) -> list[Json]:
    """Returns `first` plus the ports of `more` whose numbers are free, each with a unique name."""
    merged: dict[tuple[int, str], Json] = {}
    taken = set[str]()
    for port in (*first, *more):
        number, protocol = port["port"], port.get("protocol") or "TCP"
        if (number, protocol) in merged:
            continue
        numbered = (f"{number}-port-{count}" for count in itertools.count(2))
        choices = itertools.chain((port.get("name"), f"{number}-port"), numbered)
        name = next(name for name in choices if name and name not in taken)
        taken.add(name)
        merged[number, protocol] = port | {"name": name}
    return list(merged.values())
