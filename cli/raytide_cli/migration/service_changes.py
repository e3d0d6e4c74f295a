"""Works out what Raytide would do with a RayService if it took that over."""

from collections.abc import Iterator, Sequence

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.status import (
    ConditionType,
    RayServiceStatus,
    has_our_status,
    read_service_status,
)
from raytide.api.rayservice.strategy import NO_UPGRADE
from raytide.build.options import BuildOptions
from raytide.build.rayservice.clusters import cluster_blueprint
from raytide.build.rayservice.warnings import service_warnings, warning_in_service
from raytide.build.warnings import spec_warnings
from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.errors import SpecError
from raytide.meta.owners import is_controlled_by
from raytide.rayconfig.revision import has_revision, removes_workers, revision_of
from raytide.validation.raycluster import parse_cluster
from raytide.validation.rayservice import CLUSTER_FIELD, parse_service
from raytide_cli.migration.report import TakeoverReport

_ADOPTED = (
    "it keeps RayCluster {name}, and no Pod restarts. One Pod is added for its agent, until the "
    "next head has its own"
)
_IGNORED = "KubeRay has ignored that, and it applies"


def assess_service(body: Json, clusters: Sequence[Json], options: BuildOptions) -> TakeoverReport:
    """Returns what a takeover does to a RayService. `clusters` are those of its namespace."""
    spec = body.get("spec")
    if isinstance(spec, dict) and spec.get("managedBy") == names.MULTIKUEUE:
        return TakeoverReport.left_to_multikueue(body)
    if has_our_status(body):
        return TakeoverReport.already_ours(body)
    service, status = parse_service(body, options), read_service_status(body)
    if blockers := list(_blockers(service, status)):
        return TakeoverReport.of(body, "it is not ready to be taken over", blockers=blockers)
    warnings = [str(warning) for warning in service_warnings(service, options)]
    if service.suspend:
        return TakeoverReport.of(body, "it stays suspended", warnings)
    name = (
        status.active_service_status.ray_cluster_name
        or status.pending_service_status.ray_cluster_name
    )
    owned = (each for each in clusters if is_controlled_by(each["metadata"], body["metadata"]))
    if (live := next((each for each in owned if each["metadata"]["name"] == name), None)) is None:
        return TakeoverReport.of(body, "Raytide starts a cluster for it", warnings)
    try:
        changes = list(_changes(service, status, parse_cluster(live, options)))
    except SpecError as error:
        changes = [
            f"RayCluster {name} was not compared with the spec, since it is invalid: {error}"
        ]
    # The cluster's own report has these.
    of_cluster = spec_warnings(cluster_blueprint(service, options))
    repeated = {str(warning_in_service(warning)) for warning in of_cluster}
    own = (text for text in warnings if text not in repeated)
    return TakeoverReport.of(body, _ADOPTED.format(name=name), [*changes, *own])


def _blockers(service: RayService, status: RayServiceStatus) -> Iterator[str]:
    for error in service.errors:
        yield f"{error}; Raytide takes over only a service whose spec is valid"
    active, pending = status.active_service_status, status.pending_service_status
    has_both = active.ray_cluster_name and pending.ray_cluster_name
    if has_both or status.is_true(ConditionType.ROLLBACK):
        what = "a rollback" if status.is_true(ConditionType.ROLLBACK) else "an upgrade"
        yield f"{what} is in progress: let KubeRay finish it first"


def _changes(service: RayService, status: RayServiceStatus, live: RayCluster) -> Iterator[str]:
    """Yields what the operator would change in a cluster that differs from its service's spec."""
    wanted, config, strategy = service.cluster, service.config, service.strategy.name
    assert wanted and config is not None
    groups = {group.name for group in live.workers}
    differs = not has_revision(revision_of(live, config), groups, wanted, config)
    # The operator believes KubeRay that the cluster has the spec, if KubeRay has seen that spec.
    is_believed = status.observed_generation == service.generation and strategy != NO_UPGRADE
    keeps_templates = differs and not is_believed
    subject = f"the Pods of RayCluster {live.name} differ from spec.{CLUSTER_FIELD}"
    if keeps_templates and strategy != NO_UPGRADE:
        yield f"{subject}, so Raytide starts an upgrade at once ({strategy})"
        return
    when = "at once"
    if removes_workers(live, wanted):
        when = "with the next edit"
        cause = f"the spec has fewer workers than RayCluster {live.name}"
        yield f"{cause}: they stay until the spec is next edited, and are then deleted"
    if keeps_templates:
        yield f"{subject}, and stay so under the strategy {NO_UPGRADE}"
    elif differs:
        yield f"{subject}, which replaces the cluster's own spec {when}; only new Pods follow it"
    edits = _size_edits(live, wanted)
    for edit in edits if keeps_templates else (*edits, *_scheduling_edits(live, wanted)):
        yield f"{edit}: {_IGNORED} {when}"


def _size_edits(live: RayCluster, wanted: RayCluster) -> Iterator[str]:
    def sizes(group: WorkerGroupSpec) -> dict[str, int]:
        fixed = {} if live.autoscaled else {"replicas": group.desired_replicas}
        return fixed | {"minReplicas": group.floor, "maxReplicas": group.ceiling}

    running = {group.name: sizes(group) for group in live.workers}
    for group in (group for group in wanted.workers if group.name in running):
        for field, value in sizes(group).items():
            if value != (now := running[group.name][field]):
                subject = f"{field} of group {group.name}"
                yield f"{subject} is {value} in the spec, and {now} in the cluster"


def _scheduling_edits(live: RayCluster, wanted: RayCluster) -> Iterator[str]:
    running = {group.name: group.pod_spec for group in (live.head, *live.workers)}
    for group in (group for group in (wanted.head, *wanted.workers) if group.name in running):
        for field in ("tolerations", "schedulingGates"):
            if _stated(group.pod_spec, field) != _stated(running[group.name], field):
                yield f"new Pods of group {group.name} have other {field} in the spec"


def _stated(pod_spec: Json, field: str) -> list[Json]:
    """Returns a list's entries without their empty strings, which KubeRay leaves out."""
    return [{k: v for k, v in entry.items() if v != ""} for entry in pod_spec.get(field) or ()]
