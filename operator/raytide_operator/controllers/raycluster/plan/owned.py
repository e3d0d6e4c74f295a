"""Deciding what to write so that a cluster's Services, Secrets and Roles match its spec."""

from raytide.build.children import children_of
from raytide.meta import kinds, names
from raytide_operator.controllers.raycluster.plan.actions import PodPlan
from raytide_operator.controllers.raycluster.plan.pod_groups import pod_groups
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot
from raytide_operator.runtime.owned.diff import ObjectAction, diff_objects
from raytide_operator.runtime.owned.record import OwnedObject


def plan_owned_objects(snapshot: Snapshot, plan: PodPlan) -> list[ObjectAction]:
    """Returns the writes to the cluster's objects other than Pods. PodGroups follow `plan`."""
    if snapshot.blocker:
        return []
    bodies = children_of(snapshot.blueprint, rays_sidecar_runs=snapshot.has_rays_sidecar)
    wanted = ((kinds.of_child(body), body) for body in bodies + pod_groups(snapshot, plan))
    return diff_objects(wanted, snapshot.owned_objects, lambda owned: _may_prune(owned, snapshot))


def _may_prune(owned: OwnedObject, snapshot: Snapshot) -> bool:
    """Whether an object that the spec does not ask for is ours, and no running Pod needs it."""
    name, kind = snapshot.cluster.name, owned.kind.name
    kuberays_name = names.kuberay_truncated_name(name)
    from_kuberay = kind in ("Ingress", "NetworkPolicy") or owned.name == kuberays_name
    if owned.terminating or not (owned.applied or from_kuberay):
        return False
    if owned.kind in kinds.POD_GROUPS:
        return owned.name not in snapshot.pod_groups_in_use
    if owned.kind == kinds.CLAIM_TEMPLATE:
        # A Pod that has no node may still be waiting for its claim to be made.
        return all(pod.scheduled for pod in snapshot.pods)
    if kind == "NetworkPolicy":
        return not (snapshot.removed_group_pods and snapshot.cluster.spec.network_policy)
    if kind == "Ingress" or owned.name in (f"{name}-serve-svc", f"{name}-headless"):
        return kind in ("Ingress", "Service")
    return kind in ("Service", "Role", "RoleBinding") and snapshot.head is None
