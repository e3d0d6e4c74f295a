"""What Serve and the state API answer, through to the agent's report."""

import json

from fuzz.choices import Choices
from fuzz.edits import as_json, edited
from fuzz.targets.rayservice import CONFIG
from raytide.meta.limits import measure
from raytide.protocol.agent import REPORT_KEY, AgentReport, read_serve_report
from raytide.protocol.serve import ServeOrder, ServeReport
from raytide_agent.replies import DashboardError, as_mapping
from raytide_agent.serve.decide import is_deployed
from raytide_agent.serve.details import (
    Details,
    Work,
    follow_starts,
    occupied_nodes,
    read_applications,
)

_DEPLOYMENT = {
    "status": "UNHEALTHY",
    "message": "KeyError: hunter2",
    "target_num_replicas": 2,
    "required_resources": {"GPU": 1},
    "deployment_config": {
        "num_replicas": 2,
        "max_replicas_per_node": 1,
        "autoscaling_config": {"min_replicas": 1, "initial_replicas": 2, "max_replicas": 4},
    },
    "replicas": [{"state": "RUNNING", "actor_name": "replica", "node_instance_id": "worker"}],
}
_APPLICATION = {
    "status": "RUNNING",
    "message": "cannot fetch https://me:hunter2@code.example/a.zip",
    "deployed_app_config": {"name": "chat", "args": {"key": "value"}},
    "deployments": {"Model": _DEPLOYMENT},
}
_ANSWER = {
    "controller_info": {"node_ip": "10.0.0.1"},
    "target_capacity": 50,
    "proxies": {"1": {"actor_id": "proxy"}},
    "applications": {"chat": _APPLICATION},
    # These stand for the rows of the state API.
    "node": {"node_id": "1", "node_ip": "10.0.0.2"},
    "actor": {"node_id": "1", "actor_id": "other"},
    "group": {"name": "replica", "bundles": [{"node_id": "1", "unit_resources": {"GPU": 1}}]},
}


def seeds() -> list[bytes]:
    return [b""]


def check(data: bytes) -> None:
    """Checks that an answer is a failed call, or gives a report that the operator can read."""
    text = as_json(edited(_ANSWER, Choices(data)))
    if measure(text.encode()).excess:
        return
    try:
        report = AgentReport(serve=_report(json.loads(text)))
    except DashboardError:
        assert data, "a sound answer is refused"
        return
    written = report.model_dump_json(exclude_defaults=True)
    assert read_serve_report({"data": {REPORT_KEY: written}}) == report
    for app in report.serve.applications if report.serve else ():
        assert "hunter2" not in " ".join([app.message, *(d.message for d in app.deployments)])


def _report(answer: object) -> ServeReport:
    details = Details.of(answer)
    node, actor, group = (as_mapping(details.body.get(key)) for key in ("node", "actor", "group"))
    work = Work(nodes=[node], actors=[actor], placement_groups=[group])
    order, starts = ServeOrder(id="", config=CONFIG), follow_starts(details, {})
    assert not is_deployed(order, details.configs, details.body.get("target_capacity"))
    return ServeReport(
        applications=read_applications(details, work, CONFIG, starts),
        head=details.head,
        occupied=occupied_nodes(details, work),
    )
