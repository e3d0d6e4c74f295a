"""Builds the preflight report: what blocks the move, and what changes with it."""

from collections.abc import Callable, Iterable, Iterator

from raytide.api.rayservice import strategy
from raytide.api.rayservice.spec import EXTENSION_FIELDS
from raytide.build.options import BuildOptions
from raytide.build.support import OFF_WITH_KUBERAYS_CRD
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.owners import is_controlled_by
from raytide_cli.grouping import group_by
from raytide_cli.isolation import isolated
from raytide_cli.live.fetch import by_cluster
from raytide_cli.migration.cluster_changes import LiveCluster, assess
from raytide_cli.migration.job_changes import assess_cron_job, assess_job
from raytide_cli.migration.report import (
    ClusterReport,
    CrdReport,
    MigrationFinding,
    PreflightReport,
    Severity,
    TakeoverReport,
)
from raytide_cli.migration.service_changes import assess_service
from raytide_cli.migration.survey import CRD, Survey

# What the report cannot tell without the right to read each kind.
_UNSEEN = {
    CRD: "whose CRD is installed is unknown",
    kinds.POD: "running Pods were not compared",
    kinds.SERVICE: "the auth mode of a cluster with no Pods may differ",
    kinds.RAY_SERVICE: "none was checked, and taking any over needs rayServices.run=always",
} | dict.fromkeys(
    (kinds.RAY_JOB, kinds.RAY_CRON_JOB), "taking any over needs the chart's rayJobs.run=always"
)
_OWN_SERVICE_FIELDS = (
    *(f"upgradeStrategy.{field}" for field in strategy.EXTENSION_FIELDS),
    *EXTENSION_FIELDS,
)


def build_preflight_report(survey: Survey, options: BuildOptions) -> PreflightReport:
    clusters = [_report_on(live, options) for live in _live_clusters(survey)]
    by_namespace = group_by(survey.clusters, lambda body: body["metadata"]["namespace"])

    def of_job(body: Json) -> TakeoverReport:
        return assess_job(body, by_namespace[body["metadata"]["namespace"]], options, survey.now)

    def of_cron_job(body: Json) -> TakeoverReport:
        return assess_cron_job(body, options, survey.now)

    def of_service(body: Json) -> TakeoverReport:
        return assess_service(body, by_namespace[body["metadata"]["namespace"]], options)

    jobs = [_report_on_owner(body, of_job, "changes") for body in survey.jobs]
    cron_jobs = [_report_on_owner(body, of_cron_job, "changes") for body in survey.cron_jobs]
    services = [_report_on_owner(body, of_service, "blocks") for body in survey.ray_services]
    findings = [f for c in clusters for f in c.findings] + [f for s in services for f in s.findings]
    has_services = any(service.taken_over for service in services)
    return PreflightReport(
        blocked=any(finding.severity == "blocks" for finding in findings),
        crd=_describe_crd(survey, survey.crd, OFF_WITH_KUBERAYS_CRD),
        kuberay_namespaces={},
        watch_namespaces=sorted(survey.namespaces),
        clusters=clusters,
        notes=list(_notes_on_what_was_not_read(survey)),
        ray_jobs=jobs,
        ray_cron_jobs=cron_jobs,
        ray_jobs_run="always" if any(job.taken_over for job in (*jobs, *cron_jobs)) else None,
        ray_services=services,
        ray_services_run="always" if has_services else None,
        ray_service_crd=_describe_crd(survey, survey.ray_service_crd, _OWN_SERVICE_FIELDS)
        if has_services
        else None,
    )


def _report_on(live: LiveCluster, options: BuildOptions) -> ClusterReport:
    """Assesses a cluster. An unforeseen failure blocks the move."""

    def blocked_report(cause: str) -> ClusterReport:
        findings = [MigrationFinding(severity="blocks", message=cause)]
        return ClusterReport(**live.identity, findings=findings)

    return isolated(lambda live: assess(live, options), live, blocked_report)


def _report_on_owner(
    body: Json, assess_one: Callable[[Json], TakeoverReport], severity: Severity
) -> TakeoverReport:
    """Assesses a job or a service. An unforeseen failure is a finding of this severity."""

    def unreadable_report(cause: str) -> TakeoverReport:
        findings = [MigrationFinding(severity=severity, message=cause)]
        return TakeoverReport.of(body, "unknown").but(findings=findings)

    return isolated(assess_one, body, unreadable_report)


def _live_clusters(survey: Survey) -> Iterator[LiveCluster]:
    pods, services = by_cluster(survey.pods), by_cluster(survey.services)
    for body in survey.clusters:
        owner = body["metadata"]
        key = owner["namespace"], owner["name"]
        owned = [pod for pod in pods[key] if is_controlled_by(pod["metadata"], owner)]
        yield LiveCluster(
            body=body,
            pods=owned if survey.could_read(kinds.POD, owner["namespace"]) else None,
            services=[s for s in services[key] if is_controlled_by(s["metadata"], owner)],
            others=[pod for pod in pods[key] if not is_controlled_by(pod["metadata"], owner)],
        )


def _describe_crd(survey: Survey, crd: Json | None, own_features: Iterable[str]) -> CrdReport:
    if crd is None:
        return CrdReport(installed="none" if survey.could_read(CRD) else "unknown")
    schemas = (v["schema"]["openAPIV3Schema"] for v in crd["spec"]["versions"])
    statuses = (schema.get("properties", {}).get("status", {}) for schema in schemas)
    ours = any("crdRevision" in status.get("properties", {}) for status in statuses)
    return CrdReport(
        installed="Raytide" if ours else "KubeRay",
        features_off=[] if ours else list(own_features),
        stores_v1alpha1="v1alpha1" in crd["status"].get("storedVersions", ()),
    )


def _notes_on_what_was_not_read(survey: Survey) -> Iterator[str]:
    for kind, namespace in survey.forbidden:
        place = f" in {namespace}" if namespace else ""
        yield f"you may not read {kind.plural}{place}: {_UNSEEN[kind]}"
    if survey.namespaces:
        yield f"only {', '.join(survey.namespaces)} was read; other namespaces may need KubeRay"
