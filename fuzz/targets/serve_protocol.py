"""The orders and the report of a RayService's agent. Whoever may write ConfigMaps can edit them."""

import json
from functools import cache

from fuzz.choices import Choices, raw_seed
from fuzz.edits import edited_text
from fuzz.targets.rayservice import CONFIG
from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.upgrade import Budget, PlannedDeployment, UpgradeCluster
from raytide.protocol.agent import ORDERS_KEY, REPORT_KEY, read_orders, read_serve_report
from raytide.rayconfig import serve_config
from raytide.validation.raycluster import parse_cluster
from raytide.validation.serve_config import is_valid_config
from raytide_agent.serve import decide
from raytide_operator.controllers.rayservice.plan.rolling.steps import FULL, Steps
from raytide_operator.controllers.rayservice.plan.rolling.workers import Sizer, counted_bounds

_ORDER = {
    "id": "0123456789abcdef",
    "config": CONFIG,
    "targetCapacity": 50,
    "replicas": {"chat#Model": 2},
    "proxies": {"worker": "http://10.0.0.2:8000"},
    "leaving": ["worker"],
    "minDrainSeconds": 5,
}
_DEPLOYMENTS = [
    {"name": "Model", "target": 3, "maxReplicas": 3, "bundles": [{"GPU": 1, "CPU": 1}]},
    {"name": "Router", "target": 2, "maxReplicas": 9, "resources": {"CPU": 1, "node:share": 0.5}},
]
_SERVE = {
    "order": "0123456789abcdef",
    "applications": [{"name": "chat", "status": "RUNNING", "deployments": _DEPLOYMENTS}],
    "head": "head",
    "occupied": ["worker"],
    "drained": ["worker"],
}
_ORDERS, _REPORT = {"serve": _ORDER}, {"time": 1_800_000_000, "serve": _SERVE}


def seeds() -> list[bytes]:
    return [b"\0" + raw_seed(json.dumps(_ORDERS)), b"\1" + raw_seed(json.dumps(_REPORT))]


def check(data: bytes) -> None:
    choices = Choices(data)
    if choices.below(2):
        _check_report(edited_text(_REPORT, choices))
    else:
        _check_orders(edited_text(_ORDERS, choices))


def _check_orders(text: str) -> None:
    """Checks that a config which the operator trusts can be read by all that it is passed to."""
    orders = read_orders({"data": {ORDERS_KEY: text}})
    order = orders.serve if orders else None
    if not (order and is_valid_config(order.config)):
        assert text != json.dumps(_ORDERS), "sound orders are not read"
        return
    proxy, sent = serve_config.Proxy.of(order.config), decide.config_to_send(order)
    assert serve_config.Proxy.parse(str(proxy)) == proxy
    assert serve_config.routes(sent) == serve_config.routes(order.config)
    assert serve_config.digest(serve_config.proxy_settings(sent))
    serve_config.restarts_replicas(CONFIG, sent)
    decide.is_drained(order, decide.ProxyCheck(True, 9), 9)


def _check_report(text: str) -> None:
    """Checks that the steps of a rolling upgrade can be planned, or refused, for any report."""
    report = read_serve_report({"data": {REPORT_KEY: text}})
    if not (report and report.serve):
        assert text != json.dumps(_REPORT), "a sound report is not read"
        return
    json.dumps(report.to_json(), allow_nan=False, ensure_ascii=False).encode()
    deployments = [
        PlannedDeployment(
            name=serve_config.deployment_key(app.name, each.name),
            replicas=min(each.target, each.max_replicas),
            min_replicas=each.min_replicas,
            max_replicas=each.max_replicas,
            bundles=each.bundles or [each.resources],
        )
        for app in report.serve.applications
        for each in app.deployments
    ]
    bounds = counted_bounds(_cluster(), _cluster())
    new = UpgradeCluster(ray_cluster_name="new", bounds=bounds, deployments=deployments)
    sizer = Sizer(_cluster(), new)
    steps = Steps(Budget(workers=5, min_available=1), sizer, sizer)
    assert steps.count(new.but(target_capacity=FULL, workers={"gpu": 3}), new)


@cache
def _cluster() -> RayCluster:
    ray = {"name": "ray", "image": "ray", "resources": {"limits": {"cpu": 4, "hami.io/gpu": 1}}}
    template = {"spec": {"containers": [ray]}}
    spec = {
        "enableInTreeAutoscaling": True,
        "headGroupSpec": {"template": template},
        "workerGroupSpecs": [{"groupName": "gpu", "maxReplicas": 1000, "template": template}],
    }
    return parse_cluster({"metadata": {"name": "demo"}, "spec": spec})
