"""Deciding which of a RayService's clusters to create, to update in place and to delete."""

from collections.abc import Iterator

from raytide.api.rayservice.strategy import INCREMENTAL, NO_UPGRADE, ROLLING
from raytide.api.rayservice.upgrade import Phase
from raytide.build import origin
from raytide.build.rayservice import clusters
from raytide.meta import keys, kinds
from raytide.meta.base import Json, copy_without_nulls, pick
from raytide.meta.times import timestamp
from raytide.pods.serving import DRAINED
from raytide_operator.controllers.rayservice.plan import bounds, edits
from raytide_operator.controllers.rayservice.plan.retirement import Retirement, retirement_of
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.traffic import uses_gateway
from raytide_operator.controllers.rayservice.plan.view import ClusterView
from raytide_operator.controllers.shared.actions import Delete, Patch

# What a cluster takes from a spec whose Pods it cannot have.
_SIZES = ("replicas", "minReplicas", "maxReplicas", "idleTimeoutSeconds")


def new_cluster(snapshot: Snapshot) -> Json | None:
    """Returns the pending cluster, if that has yet to be created."""
    name, upgrade = snapshot.progress.pending, snapshot.upgrade_under_way
    is_due = name and name not in snapshot.clusters and not snapshot.service.errors
    if not is_due or snapshot.deleted or (upgrade and upgrade.phase != Phase.STARTING):
        return None
    body = clusters.ray_cluster(snapshot.service, name)
    groups = body["spec"].get("workerGroupSpecs")
    if upgrade and groups and upgrade.type == ROLLING:
        body["spec"]["workerGroupSpecs"] = bounds.with_fields(groups, bounds.held_at(upgrade.new))
        del body["metadata"]["annotations"][keys.CONFIG_HASH_ANNOTATION]
    elif upgrade and groups and upgrade.type == INCREMENTAL:
        body["spec"]["workerGroupSpecs"] = [
            g | {"replicas": g.get("minReplicas", 0)} for g in groups
        ]
    return body


def plan_cluster_changes(snapshot: Snapshot) -> Iterator[Patch | Delete]:
    retired = snapshot.retired
    for view in snapshot.staying:
        if view in retired:
            yield from _retire(snapshot, view)
        elif view.is_ours and (patch := _update(snapshot, view)):
            yield patch


def _retire(snapshot: Snapshot, view: ClusterView) -> Iterator[Patch | Delete]:
    step, spec = retirement_of(snapshot, view), view.cluster.body["spec"]
    are_marked = all(pod.serving.connections == DRAINED for pod in view.live_pods if pod.serving)
    if step is Retirement.DELETE:
        yield Delete(kinds.RAY_CLUSTER, view.name, view.cluster.uid, "the service has left it")
    elif step is Retirement.BEGIN_DELAY:
        # A timestamp has whole seconds, and the delay must not come out shorter.
        end = timestamp(snapshot.now + snapshot.service.deletion_delay + 1)
        marks = view.cluster.annotations | {keys.DELETE_AFTER_ANNOTATION: end}
        yield _patch(view, "it gets no more requests", annotations=marks)
    elif step is Retirement.STOP_PODS and are_marked and not spec.get("suspend"):
        yield _patch(view, "its Pods go, as it has no requests", spec=spec | {"suspend": True})


def _update(snapshot: Snapshot, view: ClusterView) -> Patch | None:
    service, spec, annotations = (
        snapshot.service,
        view.cluster.body["spec"],
        view.cluster.annotations,
    )
    if keys.DELETE_AFTER_ANNOTATION in annotations:
        marks = {k: v for k, v in annotations.items() if k != keys.DELETE_AFTER_ANNOTATION}
        return _patch(view, "it is in use again", annotations=marks)
    # Without its hash, a cluster gets the service's spec again once nothing overrides that.
    overridden = {k: v for k, v in annotations.items() if k != keys.CONFIG_HASH_ANNOTATION}
    if service.cluster_suspend and not spec.get("suspend"):
        why = "rayClusterConfig.suspend is true"
        return _patch(view, why, spec=spec | {"suspend": True}, annotations=overridden)
    if groups := bounds.plan_bounds(snapshot, view):
        sizes = ", ".join(f"{g['groupName']} up to {g.get('maxReplicas')}" for g in groups)
        changed = spec | {"workerGroupSpecs": groups}
        return _patch(view, f"its workers are {sizes}", spec=changed, annotations=overridden)
    if service.errors:
        return None
    if uses_gateway(snapshot) and keys.SERVE_SERVICE_ANNOTATION not in annotations:
        marks = annotations | {keys.SERVE_SERVICE_ANNOTATION: "true"}
        return _patch(view, "the Gateway needs a Service for it", annotations=marks)
    upgrade = snapshot.progress.upgrade
    is_held = upgrade and (upgrade.type == ROLLING or view.name != snapshot.progress.pending)
    if is_held or annotations.get(keys.CONFIG_HASH_ANNOTATION) == clusters.config_hash(service):
        return None
    if not edits.is_outdated(service, view):
        return _copy_spec(snapshot, view)
    return _copy_sizes(snapshot, view) if service.strategy.name == NO_UPGRADE else None


def _copy_spec(snapshot: Snapshot, view: ClusterView) -> Patch:
    """Returns the patch that gives the cluster the spec, but for its autoscaler's fields."""
    service, live = snapshot.service, view.cluster
    wanted = clusters.ray_cluster(service, view.name)
    spec, metadata = wanted["spec"] | pick(live.body["spec"], "idleSuspend"), wanted["metadata"]
    kept = ("scaleStrategy", *_autoscalers_fields(view))
    ordered = {group.get("groupName", ""): pick(group, *kept) for group in live.worker_groups}
    spec["workerGroupSpecs"] = bounds.with_fields(spec.get("workerGroupSpecs", []), ordered)
    # A new head has to find its state where the last one left it, and KubeRay its own marks.
    fixed = (*origin.FAULT_TOLERANCE_KEYS, keys.KUBERAY_VERSION_ANNOTATION)
    theirs = keys.RESERVED_KEYS.difference(metadata["annotations"], [keys.AGENT_ANNOTATION])
    annotations = {k: v for k, v in metadata["annotations"].items() if k not in fixed}
    annotations |= pick(live.annotations, *theirs, *fixed)
    why = "it follows the service's spec"
    return _patch(view, why, spec=spec, labels=metadata["labels"], annotations=annotations)


def _copy_sizes(snapshot: Snapshot, view: ClusterView) -> Patch:
    service, live = snapshot.service, view.cluster
    written, kept = copy_without_nulls(service.cluster_spec), _autoscalers_fields(view)
    copied = [field for field in _SIZES if field not in kept]
    sizes = {g["groupName"]: pick(g, *copied) for g in written.get("workerGroupSpecs", ())}
    spec = live.body["spec"] | {"suspend": service.cluster_suspend}
    spec["workerGroupSpecs"] = bounds.with_fields(live.worker_groups, sizes)
    marks = live.annotations | {keys.CONFIG_HASH_ANNOTATION: clusters.config_hash(service)}
    return _patch(view, "it follows the sizes in the service's spec", spec=spec, annotations=marks)


def _autoscalers_fields(view: ClusterView) -> tuple[str, ...]:
    return ("replicas",) if view.cluster.body["spec"].get("enableInTreeAutoscaling") else ()


def _patch(view: ClusterView, why: str, spec: Json | None = None, **metadata: Json) -> Patch:
    """Returns a patch that replaces whole parts, and conflicts if the cluster has changed."""
    parts = {f"/metadata/{name}": value for name, value in metadata.items()}
    parts |= {"/spec": spec} if spec else {}
    version = view.cluster.body["metadata"]["resourceVersion"]
    patch: list[Json] = [
        {"op": "add", "path": path, "value": value} for path, value in parts.items()
    ]
    patch.append({"op": "replace", "path": "/metadata/resourceVersion", "value": version})
    return Patch(kinds.RAY_CLUSTER, view.name, patch, why)
