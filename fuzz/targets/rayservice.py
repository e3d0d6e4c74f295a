"""A RayService, through to its cluster, its Pods, its other objects and its agent's orders."""

import json

from fuzz.choices import Choices
from fuzz.edits import as_json, edited
from raytide.api.rayservice.spec import RayService
from raytide.build import origin
from raytide.build.children import children_of
from raytide.build.options import BuildOptions
from raytide.build.pods import Slot, head_pod, worker_pod
from raytide.build.rayservice import agent, clusters, traffic
from raytide.meta import keys
from raytide.meta.base import Json
from raytide.protocol.agent import ORDERS_KEY, Orders, read_orders
from raytide.protocol.serve import ServeOrder
from raytide.rayconfig import serve_config
from raytide.validation.rayservice import parse_service

_OPTIONS = BuildOptions(sidecar_image="raytide")
_PORTS = [{"name": "serve", "containerPort": 8000}]
_POD = {"spec": {"containers": [{"name": "ray", "image": "ray", "ports": _PORTS}]}}
_SPEC = {
    "serveService": {
        "metadata": {"name": "api", "labels": {"a": "b"}, "annotations": {"c": "d"}},
        "spec": {"type": "NodePort", "ports": [{"name": "serve", "port": 80}]},
    },
    "upgradeStrategy": {
        "type": "NewClusterWithIncrementalUpgrade",
        "maxSurge": "25%",
        "maxUnavailable": 1,
        "clusterUpgradeOptions": {
            "stepSizePercent": 5,
            "intervalSeconds": 1,
            "gatewayClassName": "a",
        },
    },
    "disruptionBudget": {"maxUnavailable": 1},
    "rayClusterConfig": {
        "enableInTreeAutoscaling": True,
        "headGroupSpec": {"template": _POD, "headService": {"metadata": {"labels": {"a": "b"}}}},
        "workerGroupSpecs": [{"groupName": "gpu", "template": _POD}],
        "networkPolicy": {"mode": "DenyAll"},
    },
}
_DEPLOYMENTS = [
    {"name": "Model", "autoscaling_config": {"max_replicas": 4}, "user_config": {"a": "b"}},
    {"name": "Router", "num_replicas": 2, "ray_actor_options": {"num_gpus": 1}},
]
_APPLICATION = {
    "name": "chat",
    "route_prefix": "/chat",
    "import_path": "chat:app",
    "args": {"model": "small"},
    "runtime_env": {"env_vars": {"TOKEN": "hunter2"}},
    "deployments": _DEPLOYMENTS,
}
CONFIG = {
    "proxy_location": "EveryNode",
    "http_options": {"port": 8000},
    "grpc_options": {"grpc_servicer_functions": ["a.b"]},
    "target_capacity": 100,
    "applications": [_APPLICATION],
}
_YAML = (
    *("applications:", "applications: [{import_path: a.b, ", "deployments: ", "args: ", "}]"),
    *(" ", "\t", "\n", "\r\n", "\n  ", "- ", "[", "]", "{", "}", ",", "'", '"', "|", "? ", "---\n"),
    *("&a ", "*a", "<<: ", "!!int ", "!x ", "name: a", "1e20", "~", "\ufeff", "\\ud800"),
)
_ANNOTATIONS = {
    keys.SPEC_ANNOTATION: ('{"upgradeStrategy": ', '{"minDrainSeconds": 1}', "}", "null", "[]"),
    keys.INITIALIZING_TIMEOUT_ANNOTATION: ("1", "0", ".", "h", "ms", "-", "+"),
}


def seeds() -> list[bytes]:
    return [b"\0"]


def check(data: bytes) -> None:
    """Checks that an edited RayService has errors that name fields, or has all its objects."""
    choices, annotations = Choices(data), {}
    spec: object = _SPEC | {"serveConfigV2": json.dumps(CONFIG)}
    match choices.below(4):
        case 0:
            spec = edited(spec, choices)
        case 1:
            spec = _SPEC | {"serveConfigV2": as_json(edited(CONFIG, choices))}
        case 2:
            spec = _SPEC | {"serveConfigV2": choices.raw_or_joined(_YAML)}
        case _:
            key = choices.pick(list(_ANNOTATIONS))
            annotations[key] = choices.joined(_ANNOTATIONS[key])
    metadata = {"name": "chat", "uid": "uid", "annotations": annotations}
    service = parse_service({"metadata": metadata, "spec": spec})
    assert not (service.errors and data == b"\0"), "a sound service is refused"
    for error in service.errors:
        assert error.field.startswith(("spec", "metadata")) and 0 < len(error.cause) <= 400
        assert "hunter2" not in error.cause or error.field != "spec.serveConfigV2"
    if not service.errors:
        assert len(json.dumps(_objects(service))) < 2**24, "a small spec makes huge objects"
        _check_orders(service.config or {})


def _objects(service: RayService) -> list[object]:
    blueprint = clusters.cluster_blueprint(service, _OPTIONS)
    cluster, head = blueprint.cluster, head_pod(blueprint, "head")
    return [
        head,
        [worker_pod(blueprint, group, "worker", Slot()) for group in cluster.workers[:2]],
        children_of(blueprint),
        origin.head_service(service, cluster, _OPTIONS),
        traffic.serve_service(service, cluster),
        traffic.gateway(service),
        traffic.http_route(service, {cluster.name: (cluster, 100)}),
        agent.agent_pod(service, "agent", address="head:8265", head_pod=head, options=_OPTIONS),
        service.strategy.limits(10),
    ]


def _check_orders(config: Json) -> None:
    orders = Orders(serve=ServeOrder(id="id", config=config, last_good=config))
    assert read_orders({"data": {ORDERS_KEY: orders.model_dump_json()}}) == orders
    held = serve_config.with_capacity(config, 50, {"chat#Model": 2})
    assert not serve_config.restarts_replicas(config, held)
