"""What adoption would mean for one RayCluster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from raytide.api import names
from raytide.api.base import Json
from raytide.api.errors import SpecError
from raytide.api.options import AuthOptions
from raytide.api.pods import Pod, read_pod
from raytide.api.validation import parse_cluster
from raytide.build import auth, support
from raytide.build.blueprint import Blueprint, copied
from raytide.build.options import BuildOptions
from raytide.build.schedulers import BACKENDS
from raytide_cli.manifests.fields import unknown_fields
from raytide_cli.migration import pod_gaps
from raytide_cli.migration.report import ClusterReport, Finding
from raytide_cli.objects import pods_of

UNKNOWN = "unknown"


@dataclass(frozen=True)
class LiveCluster:
    body: Json
    # Those that it owns; None where they may not be listed.
    pods: Sequence[Json] | None
    services: Sequence[Json]
    # Names of Pods that carry its label, and that it does not own.
    strays: Sequence[str]


def assess(live: LiveCluster, options: BuildOptions) -> ClusterReport:
    identity = {key: live.body["metadata"][key] for key in ("namespace", "name")}
    if (live.body.get("spec") or {}).get("managedBy") == names.MULTIKUEUE:
        return ClusterReport(**identity)
    try:
        cluster = parse_cluster(live.body, options)
    except SpecError as error:
        faults = [Finding(severity="blocks", message=str(fault)) for fault in error.faults]
        return ClusterReport(**identity, findings=faults)
    pods = list(map(read_pod, live.pods or ()))
    marks = (service["metadata"].get("annotations", {}) for service in live.services)
    established = auth.established_mode(pods, [m.get(names.AUTH_MODE_ANNOTATION) for m in marks])
    chosen = auth.choose_auth(cluster, default=options.default_auth_mode, established=established)
    blueprint = Blueprint(cluster, options, chosen)
    findings = [Finding(severity="changes", message=text) for text in _changes(live, blueprint)]
    pods_differ = any(pod.is_head and not pod.has_our_certificate for pod in pods)
    if cluster.uses_tls and pods_differ:
        message = (
            "spec.tlsOptions: new Pods get Raytide's authority, "
            "and cannot join until the head restarts"
        )
        findings.insert(0, Finding(severity="blocks", message=message))
    following = "Ray" if cluster.uses_rays_autoscaler else "Raytide"
    # Without the Pods, a mode that the spec does not state cannot be told.
    stated = chosen.mode == auth.OWN or (cluster.spec.auth_options or AuthOptions()).mode
    return ClusterReport(
        **identity,
        autoscaler_now=UNKNOWN if live.pods is None else _running_autoscaler(pods),
        autoscaler_next=following if cluster.autoscaled else "none",
        auth_mode=UNKNOWN if live.pods is None and not stated else chosen.mode,
        findings=findings,
    )


def _running_autoscaler(pods: Sequence[Pod]) -> str:
    sidecar = next((pod.sidecar for pod in pods if pod.is_head), None)
    if sidecar is None:
        return "none"
    return "Raytide" if sidecar.is_raytide else "Ray"


def _changes(live: LiveCluster, blueprint: Blueprint) -> Iterator[str]:
    for field in support.ignored_fields(blueprint):
        yield f"{field}: Raytide does not act on it"
    for fault in unknown_fields({"spec": copied(live.body["spec"])}):
        if ".template." not in fault.field:
            yield f"{fault.field}: Raytide does not know this field"
    if advice := support.too_old_for_sidecar(blueprint.cluster):
        yield f"spec.rayVersion: {advice}"
    if live.strays:
        yield f"Pods with its label that it does not own stop counting: {', '.join(live.strays)}"
    successors = {_group(pod): pod for pod in pods_of(blueprint)}
    ray_pods = [pod for pod in live.pods or () if read_pod(pod).owner_uid]
    for group in sorted({_group(pod) for pod in ray_pods}):
        members = [pod for pod in ray_pods if _group(pod) == group]
        if group in successors:
            yield from _group_changes(group, members, successors[group])
        else:
            yield f"group {group} is not in the spec: its {len(members)} Pod(s) will be deleted"


def _group_changes(group: str, members: Sequence[Json], successor: Json) -> Iterator[str]:
    if lost := sorted({gap for pod in members for gap in pod_gaps.gaps(pod, successor)}):
        yield f"new Pods of {group} lack, unless a webhook adds it: {', '.join(lost)}"
    scheduler = members[0]["spec"].get("schedulerName")
    for name, backend in BACKENDS.items():
        if scheduler == backend.usual_name != successor["spec"].get("schedulerName"):
            yield f"to keep {group} on its scheduler, set the chart's batchScheduler to {name}"
    now, then = pod_gaps.head_address(members[0]), pod_gaps.head_address(successor)
    if now and then and now != then:
        yield f"new Pods of {group} look for the head at {then}, not {now}: check clusterDomain"


def _group(pod: Json) -> str:
    return str(pod["metadata"]["labels"].get(names.GROUP_LABEL, ""))
