"""`raytide preflight` prints what a move from KubeRay would change."""

import json
from typing import Annotated, Literal

import typer

from raytide.build import auth
from raytide.meta import keys
from raytide_cli import shared_flags
from raytide_cli.live.selection import run_connected
from raytide_cli.migration.assessment import build_preflight_report
from raytide_cli.migration.report import ClusterReport, CrdReport, PreflightReport, TakeoverReport
from raytide_cli.migration.survey import take_survey
from raytide_cli.terminal import print_labelled, print_line

_EXIT_BLOCKED, _EXIT_UNREADABLE = 1, 2
_AUTH_MODES = {
    auth.UNSET: "none set, as now",
    auth.OWN: "the head's own RAY_AUTH_* variables",
    auth.KUBERNETES: "Kubernetes tokens",
}


@shared_flags.expand_flags
def preflight(
    namespaces: Annotated[
        list[str] | None,
        typer.Option("--namespace", "-n", help="Read only this namespace. May be repeated."),
    ] = None,
    all_namespaces: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Read all namespaces: the default.")
    ] = False,
    context: shared_flags.ContextFlag = None,
    kubeconfig: shared_flags.KubeconfigFlag = None,
    output: Annotated[
        Literal["text", "json"], typer.Option("--output", "-o", help="The report's form.")
    ] = "text",
    *,
    flags: shared_flags.OperatorFlags,
) -> None:
    """List what a move from KubeRay would change.

    It only reads. The exit status is 1 if something blocks the move, and 2 if the RayClusters
    cannot be read.
    """
    selected = [] if all_namespaces else sorted(set(filter(None, namespaces or ())))
    survey = run_connected(
        lambda kube: take_survey(kube, selected),
        shared_flags.KubectlFlags(None, not selected, context, kubeconfig),
        error_status=_EXIT_UNREADABLE,
    )
    report = build_preflight_report(survey, flags.to_build_options())
    if output == "json":
        typer.echo(json.dumps(report.to_json(), indent=2))
    else:
        _print_report(report)
    raise typer.Exit(_EXIT_BLOCKED if report.blocked else 0)


def _print_report(report: PreflightReport) -> None:
    _print_crd("RayCluster", report.crd)
    if report.crd.features_off:
        print_labelled("off until it is replaced", ", ".join(report.crd.features_off), indent=2)
        print_labelled("note", "install the chart with --skip-crds until then", indent=2)
    if crd := report.ray_service_crd:
        _print_crd("RayService", crd)
        if crd.features_off:
            label = f"only in the annotation {keys.SPEC_ANNOTATION} until it is replaced"
            print_labelled(label, ", ".join(crd.features_off), indent=2)
    for cluster in report.clusters:
        print_line()
        _print_cluster(cluster)
    owners = {
        "RayJob": report.ray_jobs,
        "RayCronJob": report.ray_cron_jobs,
        "RayService": report.ray_services,
    }
    for kind, reports in owners.items():
        for each in reports:
            print_line()
            _print_takeover(kind, each)
    print_line()
    _print_values(report)
    for note in report.notes:
        print_labelled("note", note)
    print_line()
    unblocked = f"Nothing blocks the move ({len(report.clusters)} RayClusters read)."
    print_line("The move is blocked." if report.blocked else unblocked, bold=True)


def _print_cluster(cluster: ClusterReport) -> None:
    print_line(f"RayCluster {cluster.namespace}/{cluster.name}", bold=True)
    now, then = cluster.autoscaler_now, cluster.autoscaler_next
    if cluster.auth_mode:
        handover = f"{now} now, {then} after the next head restart"
        print_labelled("autoscaler", str(now) if now == then else handover, indent=2)
        mode = _AUTH_MODES.get(cluster.auth_mode, cluster.auth_mode)
        print_labelled("auth", mode, indent=2)
    elif not cluster.findings:
        print_line("  is left to MultiKueue, as now")
    for finding in cluster.findings:
        print_labelled(finding.severity, finding.message, indent=2)


def _print_crd(kind: str, crd: CrdReport) -> None:
    whose = f"{crd.installed}'s" if crd.installed in ("Raytide", "KubeRay") else crd.installed
    print_line(f"{kind} CRD: {whose}", bold=True)


def _print_takeover(kind: str, owner: TakeoverReport) -> None:
    print_line(f"{kind} {owner.namespace}/{owner.name}", bold=True)
    print_labelled("after the move", owner.takeover, indent=2)
    for finding in owner.findings:
        print_labelled(finding.severity, finding.message, indent=2)


def _print_values(report: PreflightReport) -> None:
    print_line("Namespaces", bold=True)
    if report.watch_namespaces:
        print_line(f"  Raytide: --set 'watchNamespaces={{{','.join(report.watch_namespaces)}}}'")
    else:
        print_line("  Raytide: all; leave watchNamespaces empty, and stop KubeRay")
    values = {"rayJobs.run": report.ray_jobs_run, "rayServices.run": report.ray_services_run}
    for value in (f"--set {name}={value}" for name, value in values.items() if value):
        print_line(f"  Raytide: {value}, but only once KubeRay has stopped in its namespaces")
