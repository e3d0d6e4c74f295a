"""The objects that KubeRay leaves behind when it is stopped beside a RayService that serves."""

import time

import yaml

from raytide.meta import keys, kinds, names
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp
from tests.simulation.rayservices.manifests import cluster_config, serve_config

ACTIVE, PENDING = "llm-abcde", "llm-fghij"
_ORIGIN = {keys.ORIGIN_NAME_LABEL: "llm", keys.ORIGIN_KIND_LABEL: "RayService"}
_PROBE = {
    "exec": {"command": ["bash", "-c", "wget -q -O- http://localhost:8000/-/healthz"]},
    "periodSeconds": 5,
    "failureThreshold": 1,
}


def start_service(world, *, running=None, upgrades=False, **spec):
    """Stops the operator, and runs a RayService as KubeRay would.

    The active cluster has the fields in `running` where they differ from the spec's. With
    `upgrades`, a pending cluster has the spec's.
    """
    world.stop_operator()
    # These Pods lack the middleware, so nothing would move a client that keeps its connection.
    world.clients.keeps_connections = False
    spec = {"serveConfigV2": serve_config(), "rayClusterConfig": cluster_config(workers=3)} | spec
    service = world.add_service(metadata={"finalizers": [keys.SERVICE_FINALIZER]}, **spec)
    owner = owner_reference("llm", service.body["metadata"]["uid"], "RayService")
    _add_cluster(world, ACTIVE, owner, spec | (running or {}))
    if upgrades:
        _add_cluster(world, PENDING, owner, spec)
    serving = {keys.CLUSTER_LABEL: ACTIVE, keys.SERVE_LABEL: "true"}
    port = {"name": "serve", "port": 8000}
    _add_service(world, "llm-serve-svc", owner, serving, port, {keys.SERVE_LABEL: "llm-serve"})
    _add_head_service(world, "llm-head-svc", owner, ACTIVE)
    ready = {"type": "Ready", "status": "True", "reason": "NonZeroServeEndpoints", "message": ""}
    status = {
        "observedGeneration": service.body["metadata"]["generation"],
        "serviceStatus": "Running",
        "conditions": [ready | {"lastTransitionTime": timestamp(time.time())}],
        "activeServiceStatus": {"rayClusterName": ACTIVE},
        "pendingServiceStatus": {"rayClusterName": PENDING} if upgrades else {},
    }
    world.api.edit(kinds.RAY_SERVICE, "llm", {"status": status}, "status")
    world.run(10)
    world.start_clients(service)
    return service


def _add_cluster(world, name, owner, spec):
    marks = {keys.KUBERAY_HASH_ANNOTATION: "HASH", keys.KUBERAY_VERSION_ANNOTATION: "v1.6.0"}
    metadata = {"name": name, "labels": _ORIGIN, "annotations": marks, "ownerReferences": [owner]}
    config = spec["rayClusterConfig"]
    cluster = world.api.add(kinds.RAY_CLUSTER, {"metadata": metadata, "spec": config})
    of_cluster = owner_reference(name, cluster["metadata"]["uid"])
    _add_head_service(world, f"{name}-head-svc", of_cluster, name)
    _add_pod(world, f"{name}-head-0", of_cluster, names.HEAD_GROUP, config["headGroupSpec"])
    for group in config["workerGroupSpecs"]:
        for number in range(group["replicas"]):
            _add_pod(world, f"{name}-worker-{number}", of_cluster, group["groupName"], group)
    assert world.run(30, lambda: world.rays[name].head)
    world.rays[name].deploy(yaml.safe_load(spec["serveConfigV2"]))


def _add_pod(world, name, owner, group_name, group):
    is_head = group_name == names.HEAD_GROUP
    labels = {
        keys.CLUSTER_LABEL: owner["name"],
        keys.NODE_TYPE_LABEL: "head" if is_head else "worker",
        keys.GROUP_LABEL: group_name,
        keys.IS_RAY_NODE_LABEL: "yes",
        keys.SERVE_LABEL: "true",
    }
    (ray,) = group["template"]["spec"]["containers"]
    ray = ray | {"env": [{"name": names.SERVE_VARIABLE, "value": "5"}]}
    spec = {"containers": [ray if is_head else ray | {"readinessProbe": _PROBE}]}
    metadata = {"name": name, "labels": labels, "ownerReferences": [owner]}
    world.api.add(kinds.POD, {"metadata": metadata, "spec": spec})


def _add_head_service(world, name, owner, cluster):
    selector = {keys.CLUSTER_LABEL: cluster, keys.NODE_TYPE_LABEL: "head"}
    port = {"name": "dashboard", "port": 8265}
    _add_service(world, name, owner, selector, port, selector, clusterIP="None")


def _add_service(world, name, owner, selector, port, labels, **fields):
    labels = labels | (_ORIGIN if owner["kind"] == "RayService" else {})
    metadata = {"name": name, "labels": labels, "ownerReferences": [owner]}
    spec = {"selector": selector, "ports": [port], "type": "ClusterIP", **fields}
    world.api.add(kinds.SERVICE, {"metadata": metadata, "spec": spec})
