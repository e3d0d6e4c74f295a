"""Builds the preflight report: which namespaces can move, and what changes for them."""

from collections import Counter
from collections.abc import Callable, Container, Iterator

from raytide.build.options import BuildOptions
from raytide.build.support import OFF_WITH_KUBERAYS_CRD
from raytide.meta import keys, kinds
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
    JobReport,
    MigrationFinding,
    PreflightReport,
)
from raytide_cli.migration.survey import CRD, RAY_SERVICE, Survey

# What the report cannot tell without the right to read each kind.
_UNSEEN = {
    CRD: "whose CRD is installed is unknown",
    kinds.POD: "running Pods were not compared",
    kinds.SERVICE: "the auth mode of a cluster with no Pods may differ",
    RAY_SERVICE: "a namespace that has any must stay on KubeRay",
} | dict.fromkeys(
    (kinds.RAY_JOB, kinds.RAY_CRON_JOB), "taking any over needs the chart's rayJobs.run=always"
)


def build_preflight_report(survey: Survey, options: BuildOptions) -> PreflightReport:
    staying = _kuberay_namespaces(survey)
    clusters = [_report_on(live, staying, options) for live in _live_clusters(survey)]
    by_namespace = group_by(survey.clusters, lambda body: body["metadata"]["namespace"])

    def of_job(body: Json) -> JobReport:
        return assess_job(body, by_namespace[body["metadata"]["namespace"]], options, survey.now)

    def of_cron_job(body: Json) -> JobReport:
        return assess_cron_job(body, options, survey.now)

    jobs = [_report_on_job(body, staying, of_job) for body in survey.jobs]
    cron_jobs = [_report_on_job(body, staying, of_cron_job) for body in survey.cron_jobs]
    bodies = (*survey.clusters, *survey.jobs, *survey.cron_jobs)
    seen = {*survey.namespaces, *(body["metadata"]["namespace"] for body in bodies)}
    moving = sorted(seen - staying.keys())
    return PreflightReport(
        blocked=any(f.severity == "blocks" for cluster in clusters for f in cluster.findings),
        crd=_describe_installed_crd(survey),
        kuberay_namespaces=staying,
        watch_namespaces=(moving or None) if staying or survey.namespaces else [],
        clusters=clusters,
        notes=list(_notes_on_what_was_not_read(survey)),
        ray_jobs=jobs,
        ray_cron_jobs=cron_jobs,
        ray_jobs_run="always" if any(job.taken_over for job in (*jobs, *cron_jobs)) else None,
    )


def _kuberay_namespaces(survey: Survey) -> dict[str, dict[str, int]]:
    """Returns the namespaces that must stay on KubeRay, with the number of their RayServices."""
    counts = Counter(body["metadata"]["namespace"] for body in survey.ray_services)
    # A cluster's label shows that a RayService made it, even if we may not list those.
    for metadata in (cluster["metadata"] for cluster in survey.clusters):
        if metadata.get("labels", {}).get(keys.ORIGIN_KIND_LABEL) == RAY_SERVICE.name:
            counts.setdefault(metadata["namespace"], 1)
    return {namespace: {RAY_SERVICE.name: counts[namespace]} for namespace in sorted(counts)}


def _report_on(live: LiveCluster, staying: Container[str], options: BuildOptions) -> ClusterReport:
    """Assesses a cluster, unless its namespace stays. An unforeseen failure blocks the move."""
    if live.identity["namespace"] in staying:
        return ClusterReport(**live.identity, stays_on_kuberay=True)

    def blocked_report(cause: str) -> ClusterReport:
        findings = [MigrationFinding(severity="blocks", message=cause)]
        return ClusterReport(**live.identity, findings=findings)

    return isolated(lambda live: assess(live, options), live, blocked_report)


def _report_on_job(
    body: Json, staying: Container[str], assess_one: Callable[[Json], JobReport]
) -> JobReport:
    """Assesses a RayJob or a RayCronJob, unless its namespace stays."""
    identity = {key: body["metadata"][key] for key in ("namespace", "name")}
    if identity["namespace"] in staying:
        takeover = "it stays on KubeRay, with its namespace"
        return JobReport(**identity, stays_on_kuberay=True, takeover=takeover)

    def unreadable_report(cause: str) -> JobReport:
        findings = [MigrationFinding(severity="changes", message=cause)]
        return JobReport(**identity, taken_over=True, takeover="unknown", findings=findings)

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


def _describe_installed_crd(survey: Survey) -> CrdReport:
    if survey.crd is None:
        return CrdReport(installed="none" if survey.could_read(CRD) else "unknown")
    schemas = (v["schema"]["openAPIV3Schema"] for v in survey.crd["spec"]["versions"])
    statuses = (schema.get("properties", {}).get("status", {}) for schema in schemas)
    ours = any("crdRevision" in status.get("properties", {}) for status in statuses)
    return CrdReport(
        installed="Raytide" if ours else "KubeRay",
        features_off=[] if ours else list(OFF_WITH_KUBERAYS_CRD),
        stores_v1alpha1="v1alpha1" in survey.crd["status"].get("storedVersions", ()),
    )


def _notes_on_what_was_not_read(survey: Survey) -> Iterator[str]:
    for kind, namespace in survey.forbidden:
        place = f" in {namespace}" if namespace else ""
        yield f"you may not read {kind.plural}{place}: {_UNSEEN[kind]}"
    if survey.namespaces:
        yield f"only {', '.join(survey.namespaces)} was read; other namespaces may need KubeRay"
