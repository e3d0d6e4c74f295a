"""Taking over the clusters that KubeRay has made for a RayService, as they are."""

from raytide.api.rayservice.status import ConditionType
from raytide.api.rayservice.strategy import NO_UPGRADE
from raytide.build.rayservice import clusters
from raytide.meta import keys, kinds
from raytide.rayconfig.revision import removes_workers, revision_of
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView
from raytide_operator.controllers.shared.actions import Patch


def plan_adoption(snapshot: Snapshot) -> list[Patch]:
    """Returns the patches that mark KubeRay's clusters. They need its status, so they go first."""
    if snapshot.service.errors or snapshot.deleted:
        return []
    return [_mark(snapshot, view) for view in snapshot.staying if not view.is_ours]


def _mark(snapshot: Snapshot, view: ClusterView) -> Patch:
    service, why = snapshot.service, "it is taken over from KubeRay"
    assert service.cluster and service.config is not None
    # KubeRay's own hash depends on its Go structs, so its status has to say whether it matched.
    hashed = service.cluster if _is_up_to_date(snapshot, view) else view.parsed
    marks = clusters.own_annotations(service, view.name)
    marks[keys.REVISION_ANNOTATION] = revision_of(hashed, service.config) if hashed else "invalid"
    if view.parsed and removes_workers(view.parsed, service.cluster):
        marks[keys.CONFIG_HASH_ANNOTATION] = clusters.config_hash(service)
        why += ", and keeps more workers than the spec has until that is next edited"
    patch = {"metadata": {"uid": view.cluster.uid, "annotations": marks}}
    return Patch(kinds.RAY_CLUSTER, view.name, patch, why)


def _is_up_to_date(snapshot: Snapshot, view: ClusterView) -> bool:
    status, service, progress = snapshot.status, snapshot.service, snapshot.progress
    is_kuberays = status.condition(ConditionType.SPEC_VALID) is None
    return (
        is_kuberays
        and status.observed_generation == service.generation
        and view.name == (progress.pending or progress.active)
        and not status.is_true(ConditionType.ROLLBACK)
        and service.strategy.name != NO_UPGRADE
    )
