"""Builds the preflight report: which namespaces can move, and what changes for them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from raytide.build.options import BuildOptions
from raytide.build.support import OFF_WITH_KUBERAYS_CRD
from raytide.meta import kinds, names
from raytide.meta.owners import is_controlled_by
from raytide_cli.isolation import isolated
from raytide_cli.live.fetch import by_cluster
from raytide_cli.migration.cluster_changes import LiveCluster, assess
from raytide_cli.migration.report import ClusterReport, CrdReport, MigrationFinding, PreflightReport
from raytide_cli.migration.survey import CRD, KUBERAY_KINDS, Survey

# What the report cannot tell without the right to read each kind.
_UNSEEN = {
    CRD: "whose CRD is installed is unknown",
    kinds.POD: "running Pods were not compared",
    kinds.SERVICE: "the auth mode of a cluster with no Pods may differ",
} | dict.fromkeys(KUBERAY_KINDS, "a namespace that has any must stay on KubeRay")


def build_preflight_report(survey: Survey, options: BuildOptions) -> PreflightReport:
    staying = _kuberay_namespaces(survey)
    clusters = [_report_on(live, staying, options) for live in _live_clusters(survey)]
    seen = {*survey.namespaces, *(cluster.namespace for cluster in clusters)}
    moving = sorted(seen - staying.keys())
    return PreflightReport(
        blocked=any(f.severity == "blocks" for cluster in clusters for f in cluster.findings),
        crd=_describe_installed_crd(survey),
        kuberay_namespaces=staying,
        watch_namespaces=(moving or None) if staying or survey.namespaces else [],
        clusters=clusters,
        notes=list(_notes_on_what_was_not_read(survey)),
    )


def _kuberay_namespaces(survey: Survey) -> dict[str, dict[str, int]]:
    """Returns the namespaces that must stay on KubeRay, with their RayJobs and the like by kind."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for namespace, kind in survey.kuberay_objects:
        counts[namespace][kind] += 1
    # A cluster's label shows that a RayJob or the like made it, even if we may not list those.
    for metadata in (cluster["metadata"] for cluster in survey.clusters):
        if creator := names.kuberay_origin(
            metadata.get("labels", {}), metadata.get("annotations", {})
        ):
            counts[metadata["namespace"]].setdefault(creator, 1)
    return {namespace: dict(counts[namespace]) for namespace in sorted(counts)}


def _report_on(live: LiveCluster, staying: Container[str], options: BuildOptions) -> ClusterReport:
    """Assesses a cluster, unless its namespace stays. An unforeseen failure blocks the move."""
    if live.identity["namespace"] in staying:
        return ClusterReport(**live.identity, stays_on_kuberay=True)

    def blocked_report(cause: str) -> ClusterReport:
        findings = [MigrationFinding(severity="blocks", message=cause)]
        return ClusterReport(**live.identity, findings=findings)

    return isolated(lambda live: assess(live, options), live, blocked_report)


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
