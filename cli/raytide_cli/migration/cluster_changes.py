"""Works out what would change for one RayCluster if Raytide took it over."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from raytide.api.raycluster.options import AuthOptions
from raytide.build import auth, support
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.build.schedulers import BACKENDS
from raytide.build.warnings import spec_warnings
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls
from raytide.meta.errors import SpecError
from raytide.meta.owners import controller_uid
from raytide.pods.summary import Pod, read_pod
from raytide.validation.raycluster import parse_cluster
from raytide_cli.manifests.fields import find_unknown
from raytide_cli.migration import pod_diff
from raytide_cli.migration.report import ClusterReport, MigrationFinding
from raytide_cli.objects import pods_of

UNKNOWN = "unknown"
_FIELDS_SHOWN = 50


@dataclass(frozen=True)
class LiveCluster:
    body: Json
    # The Pods that the cluster owns, or None if we may not list Pods.
    pods: Sequence[Json] | None
    services: Sequence[Json]
    # The Pods that carry the cluster's label, and that it does not own.
    others: Sequence[Json]

    @property
    def identity(self) -> dict[str, Any]:
        return {key: self.body["metadata"][key] for key in ("namespace", "name")}


def assess(live: LiveCluster, options: BuildOptions) -> ClusterReport:
    """Returns a cluster's autoscaler and auth mode, and what blocks or changes with the move."""
    identity, spec = live.identity, live.body.get("spec")
    if isinstance(spec, dict) and spec.get("managedBy") == names.MULTIKUEUE:
        return ClusterReport(**identity)
    try:
        cluster = parse_cluster(_as_adopted(live.body), options)
    except SpecError as error:
        errors = [MigrationFinding(severity="blocks", message=str(e)) for e in error.errors]
        return ClusterReport(**identity, findings=errors)
    pods = list(map(read_pod, live.pods or ()))
    annotations = (service["metadata"].get("annotations", {}) for service in live.services)
    running = auth.established_mode(pods, [a.get(keys.AUTH_MODE_ANNOTATION) for a in annotations])
    auth_choice = auth.choose_auth(cluster, default=options.default_auth_mode, established=running)
    changes = _changes(live, Blueprint(cluster, options, auth_choice))
    findings = [MigrationFinding(severity="changes", message=text) for text in changes]
    if cluster.uses_tls and any(pod.is_head and not pod.has_our_certificate for pod in pods):
        cause = "new Pods get Raytide's authority, and cannot join until the head restarts"
        findings.insert(0, MigrationFinding(severity="blocks", message=f"spec.tlsOptions: {cause}"))
    next_autoscaler = "Ray" if cluster.uses_rays_autoscaler else "Raytide"
    # Without the Pods, a mode that the spec does not state cannot be told.
    stated = auth_choice.mode == auth.OWN or (cluster.spec.auth_options or AuthOptions()).mode
    return ClusterReport(
        **identity,
        autoscaler_now=UNKNOWN if live.pods is None else _running_autoscaler(pods),
        autoscaler_next=next_autoscaler if cluster.autoscaled else "none",
        auth_mode=UNKNOWN if live.pods is None and not stated else auth_choice.mode,
        findings=findings,
    )


def _as_adopted(body: Json) -> Json:
    """Marks a RayService's cluster as the operator would, so that its new Pods are a service's."""
    metadata = body["metadata"]
    if metadata.get("labels", {}).get(keys.ORIGIN_KIND_LABEL) != kinds.RAY_SERVICE.name:
        return body
    mark = {keys.SERVICE_UID_ANNOTATION: controller_uid(metadata)}
    return body | {"metadata": metadata | {"annotations": mark | metadata.get("annotations", {})}}


def _running_autoscaler(pods: Sequence[Pod]) -> str:
    """Returns whose autoscaler runs in the head Pod: Raytide, Ray or none."""
    sidecar = next((pod.sidecar for pod in pods if pod.is_head), None)
    if sidecar is None:
        return "none"
    return "Raytide" if sidecar.is_raytide else "Ray"


def _changes(live: LiveCluster, blueprint: Blueprint) -> Iterator[str]:
    """Yields a message for each field or running Pod that Raytide would treat differently."""
    for field in support.ignored_fields(blueprint):
        yield f"{field}: Raytide does not act on it"
    yield from map(str, spec_warnings(blueprint))
    fields = find_unknown({"spec": copy_without_nulls(live.body["spec"])})
    unknown = [path for path, _, _ in fields if ".template." not in path]
    yield from (f"{path}: Raytide does not know this field" for path in unknown[:_FIELDS_SHOWN])
    if more := unknown[_FIELDS_SHOWN:]:
        yield f"Raytide does not know {len(more)} more fields"
    if cause := support.too_old_for_sidecar(blueprint.cluster):
        yield f"spec.rayVersion: {cause.message}"
    yield from _unowned_pod_changes(live.others)
    successors = {_group_name(pod): pod for pod in pods_of(blueprint)}
    by_group = defaultdict(list)
    for body in live.pods or ():
        if (pod := read_pod(body)).unreadable:
            yield f"Pod {pod.name} was not compared, since it is unreadable: {pod.unreadable}"
        elif pod.owner_uid:
            by_group[_group_name(body)].append(body)
    for group, members in sorted(by_group.items()):
        if group in successors:
            yield from _group_changes(group, members, successors[group])
        else:
            yield f"group {group} is not in the spec: its {len(members)} Pod(s) will be deleted"


def _unowned_pod_changes(bodies: Sequence[Json]) -> Iterator[str]:
    """Yields what would become of Pods that have the cluster's label but are not its own."""
    typed = ((body, body["metadata"]["labels"].get(keys.NODE_TYPE_LABEL)) for body in bodies)
    nodes = [read_pod(body) for body, node_type in typed if node_type in ("head", "worker")]
    if foreign := ", ".join(pod.name for pod in nodes if not pod.orphan):
        yield f"Pods with its label that it does not own stop counting: {foreign}"
    if orphans := ", ".join(pod.name for pod in nodes if pod.orphan):
        yield f"Pods with no owner are adopted, unless that would give it two heads: {orphans}"


def _group_changes(group: str, members: Sequence[Json], successor: Json) -> Iterator[str]:
    """Yields how Raytide's Pod for a group would differ from the group's running Pods."""
    lost = {name for pod in members for name in pod_diff.missing_from_successor(pod, successor)}
    if lost:
        yield f"new Pods of {group} lack, unless a webhook adds it: {', '.join(sorted(lost))}"
    scheduler = members[0]["spec"].get("schedulerName")
    for name, backend in BACKENDS.items():
        if scheduler == backend.default_name != successor["spec"].get("schedulerName"):
            yield f"to keep {group} on its scheduler, set the chart's batchScheduler to {name}"
    now, then = pod_diff.head_address(members[0]), pod_diff.head_address(successor)
    if now and then and now != then:
        yield f"new Pods of {group} look for the head at {then}, not {now}: check clusterDomain"


def _group_name(pod: Json) -> str:
    return str(pod["metadata"]["labels"].get(keys.GROUP_LABEL, ""))
