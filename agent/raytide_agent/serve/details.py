"""What Serve says of itself. Tenants control it, so a field of any other shape counts as unset."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from raytide.meta.base import Json
from raytide.meta.limits import measure
from raytide.protocol import serve as protocol
from raytide.protocol.serve import ApplicationReport, DeploymentReport
from raytide_agent.redaction import hide, serve_secrets
from raytide_agent.replies import (
    DashboardError,
    as_mapping,
    as_text,
    printable,
    read_amounts,
    read_name,
)
from raytide_agent.serve.starts import Starts

_LONGEST_TEXT, MAX_MESSAGE_LENGTH = 64 * 1024, 1_500
_TAKES_REQUESTS = ("RUNNING", "PENDING_MIGRATION")
# These keep the report within what the operator reads, with room for the verdicts on each proxy.
MAX_MESSAGES, _MESSAGES_BYTES = 40, 64 * 1024
MAX_APPLICATIONS_BYTES, MAX_APPLICATIONS_VALUES = 320 * 1024, 30_000
_OCCUPIED_BYTES = 144 * 1024

# By application and deployment.
StartsByDeployment = Mapping[tuple[str, str], Starts]


@dataclass(frozen=True, kw_only=True)
class Work:
    """The state API's rows of the live nodes, actors, tasks and placement groups."""

    nodes: Sequence[Json] = ()
    actors: Sequence[Json] = ()
    tasks: Sequence[Json] = ()
    placement_groups: Sequence[Json] = ()


@dataclass(frozen=True, kw_only=True)
class Details:
    """One answer of GET /api/serve/applications/."""

    body: Json = field(default_factory=dict)

    @classmethod
    def of(cls, body: object) -> "Details":
        """Raises DashboardError unless the answer is Serve's."""
        if not isinstance(as_mapping(body).get("applications"), dict):
            raise DashboardError(0, "the dashboard's answer holds no applications")
        return cls(body=as_mapping(body))

    @property
    def applications(self) -> dict[str, Json]:
        found = as_mapping(self.body.get("applications"))
        return {name: as_mapping(app) for name, app in found.items()}

    @property
    def configs(self) -> dict[str, Json]:
        """The config of each application that came from one, and is not being deleted."""
        staying = (
            pair for pair in self.applications.items() if pair[1].get("status") != "DELETING"
        )
        configs = {name: as_mapping(app.get("deployed_app_config")) for name, app in staying}
        return {name: config for name, config in configs.items() if config}

    @property
    def head(self) -> str:
        return _node_name(self.body.get("controller_info"))

    @property
    def replicas(self) -> list[Json]:
        deployments = (d for app in self.applications.values() for d in _deployments(app).values())
        return [replica for deployment in deployments for replica in _replicas(deployment)]


def follow_starts(details: Details, before: StartsByDeployment) -> StartsByDeployment:
    return {
        (app, name): before.get((app, name), Starts()).after(
            {read_name(each, "actor_name"): read_name(each, "state") for each in _replicas(body)},
            _count(body.get("target_num_replicas")),
        )
        for app, described in details.applications.items()
        for name, body in _deployments(described).items()
    }


def read_applications(
    details: Details, work: Work, config: object, starts: StartsByDeployment | None = None
) -> list[ApplicationReport]:
    """Returns the applications, those from a config first, with no secret in a message.

    Raises DashboardError if they are too large for a report.
    """
    deployed = [app.get("deployed_app_config") for app in details.applications.values()]
    secrets, configs = set(serve_secrets([config, deployed])), details.configs
    groups = {read_name(row, "name"): row for row in work.placement_groups}
    messages_left, bytes_left = MAX_MESSAGES, _MESSAGES_BYTES
    deployments_left = protocol.MAX_DEPLOYMENTS

    def message(body: Json) -> str:
        nonlocal messages_left, bytes_left
        if not (text := as_text(body.get("message"))) or (messages_left := messages_left - 1) < 0:
            return ""
        text = _shown(text, secrets)
        bytes_left -= len(_as_json(text))
        return text if bytes_left >= 0 else ""

    reports = []
    ordered = sorted(details.applications.items(), key=lambda pair: pair[0] not in configs)
    for name, app in ordered[: protocol.MAX_APPLICATIONS]:
        own = message(app)
        chosen = islice(_deployments(app).items(), deployments_left)
        deployments = [
            _deployment(key, body, message(body), groups, (starts or {}).get((name, key), Starts()))
            for key, body in chosen
        ]
        deployments_left -= len(deployments)
        status = read_name(app, "status")
        reports.append(
            ApplicationReport(name=_name(name), status=status, message=own, deployments=deployments)
        )
    written = _as_json([report.model_dump(exclude_defaults=True) for report in reports])
    if len(written) > MAX_APPLICATIONS_BYTES or measure(written).values > MAX_APPLICATIONS_VALUES:
        raise DashboardError(0, "Serve's deployments and their resources are too many to report")
    return reports


def occupied_nodes(details: Details, work: Work) -> list[str]:
    """Returns the nodes that have a replica, a bundle, a task, or an actor that is no proxy.

    Raises DashboardError if they are too many, since a node that is left out would count as empty.
    """
    listed = as_mapping(details.body.get("proxies")).values()
    proxies = {read_name(proxy, "actor_id") for proxy in listed} - {""}
    rows = (*work.actors, *work.tasks)
    running = [row for row in rows if read_name(row, "actor_id") not in proxies]
    bundles = [bundle for group in work.placement_groups for bundle in _list(group, "bundles")]
    used = {read_name(each, "node_id") for each in (*running, *bundles)}
    nodes = (node for node in work.nodes if read_name(node, "node_id") in used)
    found = sorted({*map(_node_name, details.replicas), *map(_node_name, nodes)} - {""})
    if len(found) > 2 * protocol.MAX_PODS or len(_as_json(found)) > _OCCUPIED_BYTES:
        raise DashboardError(0, "the nodes that have work are too many to report")
    return found


def _deployment(
    name: str, body: Json, message: str, groups: Mapping[str, Json], starts: Starts
) -> DeploymentReport:
    config, replicas = as_mapping(body.get("deployment_config")), _replicas(body)
    fixed, autoscaling = _count(config.get("num_replicas")), config.get("autoscaling_config")
    bounds = as_mapping(autoscaling) or {"min_replicas": fixed, "max_replicas": fixed}
    least, initial = _count(bounds.get("min_replicas")), bounds.get("initial_replicas")
    resources = _resources(body.get("required_resources"))
    if per_node := _count(config.get("max_replicas_per_node")):
        resources[protocol.SHARE_OF_NODE] = 1 / per_node
    # Serve names a replica's placement group after its actor.
    names = filter(None, (read_name(replica, "actor_name") for replica in replicas))
    group = next((groups[each] for each in names if each in groups), {})
    return DeploymentReport(
        name=_name(name),
        status=read_name(body, "status"),
        message=message,
        target=_count(body.get("target_num_replicas")),
        running=_count(sum(replica.get("state") in _TAKES_REQUESTS for replica in replicas)),
        total=_count(len(replicas)),
        failed_starts=_count(starts.failed),
        min_replicas=least,
        initial_replicas=least if initial is None else _count(initial),
        max_replicas=_count(bounds.get("max_replicas")),
        resources=resources,
        bundles=_amounts_by_node(_list(group, "bundles")),
    )


def _amounts_by_node(bundles: Iterable[Json]) -> list[dict[str, float]]:
    nodes = defaultdict[str, Counter[str]](Counter)
    for bundle in bundles:
        nodes[read_name(bundle, "node_id")].update(_resources(bundle.get("unit_resources")))
    return [_resources(amounts) for amounts in islice(nodes.values(), protocol.MAX_BUNDLES)]


def _resources(body: object) -> dict[str, float]:
    amounts = sorted(read_amounts(body).items())[: protocol.MAX_RESOURCES]
    return {_name(name): amount for name, amount in amounts}


def _shown(message: str, secrets: Iterable[str]) -> str:
    """Hides secrets, and cuts the middle out of a long message. A traceback ends with its cause."""
    text = printable(hide(message[-_LONGEST_TEXT:], secrets))
    # What is left of a longer one may start inside a secret.
    if len(message) > _LONGEST_TEXT:
        return f"...\n{text[4 - MAX_MESSAGE_LENGTH :]}"
    if len(text) <= MAX_MESSAGE_LENGTH:
        return text
    return f"{text[:300]}\n...\n{text[305 - MAX_MESSAGE_LENGTH :]}"


def _as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _node_name(body: object) -> str:
    return read_name(body, "node_instance_id") or read_name(body, "node_ip")


def _deployments(app: Json) -> dict[str, Json]:
    return {name: as_mapping(body) for name, body in as_mapping(app.get("deployments")).items()}


def _replicas(deployment: Json) -> list[Json]:
    return _list(deployment, "replicas")


def _list(body: Json, key: str) -> list[Json]:
    found = body.get(key)
    return list(map(as_mapping, found)) if isinstance(found, list) else []


def _count(value: object) -> int:
    return min(max(0, value), protocol.MAX_REPLICAS) if type(value) is int else 0


def _name(text: str) -> str:
    return printable(text[:200])
