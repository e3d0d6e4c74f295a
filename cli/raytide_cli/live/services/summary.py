"""Gathers all findings about a RayService. Their JSON is part of the output."""

from collections.abc import Callable, Iterator
from typing import Literal

from pydantic import Field

from raytide.api.rayservice.status import ConditionType, ServiceStatus
from raytide.api.rayservice.strategy import NEW_CLUSTER, ROLLING
from raytide.api.rayservice.upgrade import Budget, Phase
from raytide.meta.base import ApiModel, Json
from raytide_cli.live.diagnosis import Diagnosis, diagnose
from raytide_cli.live.findings import Blocker, Deadline, Notice
from raytide_cli.live.observation import Observation
from raytide_cli.live.overview import Overview, overview_of
from raytide_cli.live.owners.summary import Summary, gpus_of, not_shown, summary_fields
from raytide_cli.live.services import notices
from raytide_cli.live.services.advice import ADVISOR
from raytide_cli.live.services.observation import ServiceObservation
from raytide_cli.live.services.problems import problems_of, update_problem

ACTIVE, PENDING, LEAVING = "active", "pending", "leaving"
# These problems are shown as the state, even while the service has endpoints.
_OVERRIDING = ("Terminating", "Unreadable", "OperatorBehind", "Suspending")


class DeploymentSummary(ApiModel):
    name: str
    status: str
    message: str | None = None
    # The replicas that run, and those that Serve wants. Both are unset without the agent's report.
    running: int | None = None
    target: int | None = None


class ApplicationSummary(ApiModel):
    name: str
    status: str
    message: str | None = None
    deployments: list[DeploymentSummary]


class ClusterSummary(ApiModel):
    name: str
    # active, pending or leaving.
    role: str
    # These two are unset if the cluster or its Pods could not be read.
    workers: int | None = None
    gpus_held: float | None = None
    # In an upgrade: Serve's target_capacity, whether it takes requests, and its share of them.
    target_capacity: float | None = None
    in_service: bool | None = None
    traffic_routed_percent: int | None = None
    # The replicas at which the step of a rolling upgrade holds each GPU group.
    planned_workers: dict[str, int] | None = None
    applications: list[ApplicationSummary] = Field(default_factory=list)


class UpgradeSummary(ApiModel):
    type: str
    phase: str
    step: int
    # Unset if the number of steps is not known.
    steps: int | None = None
    # How long this step has taken.
    seconds: int | None = None
    budget: Budget | None = None


class ServiceSummary(Summary):
    kind: Literal["RayService"] = "RayService"
    # The Pods that take requests.
    endpoints: int = 0
    clusters: list[ClusterSummary] = Field(default_factory=list)
    upgrade: UpgradeSummary | None = None
    # What the last edit waits for, or why it was given up. Unset once the cluster has it.
    update: Blocker | None = None
    deadlines: list[Deadline] = Field(default_factory=list)
    notices: list[Notice] = Field(default_factory=list)


class ServiceDiagnosis(ServiceSummary):
    active_cluster: Diagnosis | None = None
    pending_cluster: Diagnosis | None = None


class ServiceOverview(ServiceSummary):
    active_cluster: Overview | None = None
    pending_cluster: Overview | None = None


def diagnose_service(seen: ServiceObservation) -> ServiceDiagnosis:
    return ServiceDiagnosis(**_fields(seen, diagnose))


def service_overview(seen: ServiceObservation) -> ServiceOverview:
    return ServiceOverview(**_fields(seen, overview_of))


def _fields(seen: ServiceObservation, of_cluster: Callable[[Observation], ApiModel]) -> Json:
    fields = summary_fields(seen, _findings, ADVISOR)
    for each in fields.get("clusters", ()):
        if each.role != LEAVING and (cluster := seen.cluster(each.name)):
            fields[f"{each.role}_cluster"] = of_cluster(cluster)
    return fields


def _findings(seen: ServiceObservation) -> Json:
    problems, clusters = problems_of(seen), list(_clusters(seen))
    held = [each.gpus_held for each in clusters if seen.cluster(each.name)]
    is_hidden = "rayclusters" in seen.forbidden or None in held
    return {
        "state": _state(seen, problems),
        "gpus_held": None if is_hidden else float(sum(filter(None, held))),
        "problems": problems,
        "missing": not_shown(seen.forbidden, notices.NEEDED_FOR),
        "endpoints": seen.status.num_serve_endpoints,
        "clusters": clusters,
        "upgrade": _upgrade(seen),
        "update": update_problem(seen),
        "deadlines": list(notices.deadlines_of(seen)),
        "notices": list(notices.notices_of(seen)),
    }


def _state(seen: ServiceObservation, problems: list[Blocker]) -> str:
    """Returns Running only if the service has an endpoint, and no application is held up."""
    status = seen.status
    if problems and (problems[0].reason in _OVERRIDING or not status.is_true(ConditionType.READY)):
        return problems[0].reason
    if not status.is_true(ConditionType.READY):
        return "Unknown"
    if status.is_true(ConditionType.ROLLBACK):
        return Phase.ROLLING_BACK
    if status.is_true(ConditionType.UPGRADE):
        return "Upgrading"
    held_up = seen.condition(ConditionType.APPLICATIONS_RUNNING, "False")
    return held_up.reason if held_up else "Running"


def _upgrade(seen: ServiceObservation) -> UpgradeSummary | None:
    if (upgrade := seen.status.upgrade) is None:
        return None
    return UpgradeSummary(
        type=upgrade.type,
        phase=upgrade.phase,
        step=upgrade.step,
        steps=max(upgrade.steps, upgrade.step) if upgrade.steps else None,
        seconds=seen.seconds_since(upgrade.step_start_time),
        budget=upgrade.budget,
    )


def _clusters(seen: ServiceObservation) -> Iterator[ClusterSummary]:
    named = {ACTIVE: seen.status.active_service_status, PENDING: seen.status.pending_service_status}
    yield from (_cluster(seen, role, each) for role, each in named.items() if each.ray_cluster_name)
    current = {each.ray_cluster_name for each in named.values()}
    for name in sorted({each.metadata["name"] for each in seen.clusters} - current):
        yield _cluster(seen, LEAVING, ServiceStatus(ray_cluster_name=name))


def _cluster(seen: ServiceObservation, role: str, stated: ServiceStatus) -> ClusterSummary:
    name, upgrade = stated.ray_cluster_name, seen.status.upgrade
    cluster = seen.cluster(name)
    summary = ClusterSummary(
        name=name,
        role=role,
        target_capacity=stated.target_capacity,
        traffic_routed_percent=stated.traffic_routed_percent,
        applications=list(_applications(seen, stated)),
    )
    if cluster and cluster.may_read_pods:
        workers = sum(map(len, cluster.workers.values()))
        summary = summary.but(workers=workers, gpus_held=gpus_of(cluster))
    if not (upgrade and upgrade.phase not in Phase.OVER and (planned := upgrade.cluster(name))):
        return summary
    return summary.but(
        in_service=planned.in_service,
        target_capacity=None if upgrade.type == NEW_CLUSTER else planned.target_capacity,
        planned_workers=planned.workers or None if upgrade.type == ROLLING else None,
    )


def _applications(seen: ServiceObservation, stated: ServiceStatus) -> Iterator[ApplicationSummary]:
    """Yields the applications of the status, with the replicas from the agent's report."""
    report = seen.report(stated.ray_cluster_name)
    replicas: dict[tuple[str, str], Json] = {
        (app.name, each.name): {"running": each.running, "target": each.target}
        for app in (report.applications if report else ())
        for each in app.deployments
    }
    for name, app in (stated.application_statuses or {}).items():
        deployments = [
            DeploymentSummary(
                name=key,
                status=each.status,
                message=each.message or None,
                **replicas.get((name, key), {}),
            )
            for key, each in app.serve_deployment_statuses.items()
        ]
        yield ApplicationSummary(
            name=name, status=app.status, message=app.message or None, deployments=deployments
        )
