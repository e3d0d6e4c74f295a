"""Prints RayServices for people."""

from collections.abc import Iterator, Sequence

from raytide.api.rayservice.status import CONFIG_REVERTED
from raytide.api.rayservice.upgrade import Phase
from raytide.meta.limits import shortened
from raytide.protocol.serve import RUNNING
from raytide_cli import terminal
from raytide_cli.live import printing
from raytide_cli.live.findings import Finding
from raytide_cli.live.owners.printing import print_facts, print_list, print_message
from raytide_cli.live.services.summary import (
    ClusterSummary,
    ServiceOverview,
    ServiceSummary,
    UpgradeSummary,
)
from raytide_cli.terminal import number_or_dash, print_line

_MESSAGE_LENGTH = 120


def print_service(service: ServiceSummary) -> None:
    """Prints a service's findings, and for `status` its clusters and deployments too."""
    print_line(f"RayService {service.namespace}/{service.name}", bold=True)
    print_facts(
        State=service.state,
        Applications=_running_applications(service),
        Endpoints=str(service.endpoints),
        GPUs=number_or_dash(service.gpus_held),
    )
    if service.upgrade:
        _print_upgrade(service.upgrade)
    for problem in service.problems:
        _print_with_traceback(
            f"The service is held up{printing.age_suffix(problem.seconds)}", problem
        )
    if update := service.update:
        is_over = update.reason in (Phase.ROLLED_BACK, CONFIG_REVERTED)
        title = f"The last edit waits{printing.age_suffix(update.seconds)}"
        _print_with_traceback("The last edit has failed" if is_over else title, update)
    printing.print_deadlines_and_notices(service.deadlines, service.notices)
    if isinstance(service, ServiceOverview):
        _print_clusters_and_deployments(service.clusters)
    printing.print_not_shown(service.missing)


def print_service_list(services: Sequence[ServiceSummary], *, with_namespace: bool) -> None:
    titles = ["STATE", "APPS", "ENDPOINTS", "CLUSTER", "GPUS", "AGE", "NOTES"]
    rows = [
        [
            *(each.state, _running_applications(each) or "-", str(each.endpoints)),
            each.clusters[0].name if each.clusters else "-",
            *(number_or_dash(each.gpus_held), terminal.format_duration(each.age_seconds)),
            "; ".join(_notes(each)) or "-",
        ]
        for each in services
    ]
    print_list("RAYSERVICE", services, titles, rows, with_namespace)


def _notes(service: ServiceSummary) -> Iterator[str]:
    if service.upgrade and (step := _step(service.upgrade)):
        yield f"step {step}"
    findings = (*service.problems, service.update, *service.notices)
    yield from dict.fromkeys(finding.reason for finding in findings if finding)


def _running_applications(service: ServiceSummary) -> str | None:
    apps = service.clusters[0].applications if service.clusters else []
    return f"{sum(app.status == RUNNING for app in apps)}/{len(apps)}" if apps else None


def _step(upgrade: UpgradeSummary) -> str | None:
    if upgrade.phase not in Phase.IN_STEPS:
        return None
    return f"{upgrade.step} of {upgrade.steps}" if upgrade.steps else str(upgrade.step)


def _print_upgrade(upgrade: UpgradeSummary) -> None:
    print_facts(Upgrade=upgrade.type, Phase=upgrade.phase, Step=_step(upgrade))
    if budget := upgrade.budget:
        limits = [f"{budget.workers} x GPU worker"]
        limits += (terminal.format_resource(*each) for each in sorted(budget.devices.items()))
        kept = f"{budget.min_available:.0%} of each deployment always runs"
        print_facts(Budget=f"{', '.join(limits)} in both clusters; {kept}")


def _print_with_traceback(title: str, finding: Finding) -> None:
    first, *rest = finding.cause.rstrip().split("\n")
    printing.print_finding(title, finding.but(cause=first))
    print_message(rest)


def _print_clusters_and_deployments(clusters: Sequence[ClusterSummary]) -> None:
    tables: dict[tuple[str, ...], list[list[str]]] = {
        ("CLUSTER", "ROLE", "CAPACITY", "REQUESTS", "WORKERS", "GPUS", "PLANNED WORKERS"): [
            _cluster_row(cluster) for cluster in clusters
        ],
        ("CLUSTER", "APPLICATION", "DEPLOYMENT", "STATUS", "REPLICAS", "MESSAGE"): [
            [cluster.role, *row] for cluster in clusters for row in _application_rows(cluster)
        ],
    }
    terminal.print_tables(tables)


def _cluster_row(cluster: ClusterSummary) -> list[str]:
    capacity, weight = cluster.target_capacity, cluster.traffic_routed_percent
    requests = {None: "-", True: "yes", False: "no"}[cluster.in_service]
    planned = (f"{group}={count}" for group, count in (cluster.planned_workers or {}).items())
    return [
        *(cluster.name, cluster.role, "-" if capacity is None else f"{capacity:.0f}%"),
        requests if weight is None else f"{weight}%",
        *map(number_or_dash, (cluster.workers, cluster.gpus_held)),
        ", ".join(planned) or "-",
    ]


def _application_rows(cluster: ClusterSummary) -> Iterator[list[str]]:
    for app in cluster.applications:
        yield [app.name, "-", app.status, "-", _first_line(app.message)]
        for each in app.deployments:
            replicas = "-" if each.running is None else f"{each.running}/{each.target}"
            yield [app.name, each.name, each.status, replicas, _first_line(each.message)]


def _first_line(message: str | None) -> str:
    return shortened((message or "-").strip().partition("\n")[0], _MESSAGE_LENGTH)
