"""Setting the size of each counted worker group for a step of a rolling upgrade, and afterwards."""

from raytide.api.rayservice.strategy import ROLLING
from raytide.api.rayservice.upgrade import Phase, Upgrade, UpgradeCluster
from raytide.meta.base import Json
from raytide.pods.serving import DRAINED
from raytide.pods.summary import Pod
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

_STUCK_SECONDS = 30


def is_stuck(snapshot: Snapshot, pod: Pod) -> bool:
    """Whether a Pod stays terminating, as on a lost node. The cluster that stays must not wait."""
    return snapshot.now >= (pod.deletion_timestamp or snapshot.now) + _STUCK_SECONDS


def has_left(snapshot: Snapshot, upgrade: Upgrade) -> bool:
    """Whether the cluster that an upgrade has left is deleted, and its workers are gone."""
    has_workers = any(not (p.is_head or is_stuck(snapshot, p)) for p in snapshot.remaining_pods)
    return snapshot.view(upgrade.source.ray_cluster_name) is None and not has_workers


def plan_bounds(snapshot: Snapshot, view: ClusterView) -> list[Json] | None:
    """Returns the cluster's worker groups with the step's sizes, or None if they have those."""
    upgrade = snapshot.progress.upgrade
    planned = upgrade and upgrade.type == ROLLING and upgrade.cluster(view.name)
    if not (upgrade and planned) or view in snapshot.retired:
        return None
    if upgrade.phase in Phase.OVER and has_left(snapshot, upgrade):
        fields = _restored(planned, autoscaled=bool(view.parsed and view.parsed.autoscaled))
    else:
        fields = held_at(planned)
    going = [pod for pod in view.live_pods if pod.name in upgrade.workers_to_delete]
    # The annotation shortens the grace period, so it has to be there first.
    if any(pod.serving and pod.serving.connections != DRAINED for pod in going):
        return None
    groups = with_fields(view.cluster.worker_groups, fields)
    for group in groups:
        named = {pod.name for pod in going if pod.group == group.get("groupName")}
        listed = set((group.get("scaleStrategy") or {}).get("workersToDelete") or ())
        if not named <= listed:
            group["scaleStrategy"] = {"workersToDelete": sorted(named | listed)}
    return groups if groups != view.cluster.worker_groups else None


def held_at(planned: UpgradeCluster) -> dict[str, Json]:
    """Returns the fields that hold each group at the step's size, whatever an autoscaler wants."""
    bounds = ("replicas", "minReplicas", "maxReplicas")
    return {group: dict.fromkeys(bounds, count) for group, count in planned.workers.items()}


def with_fields(groups: list[Json], fields: dict[str, Json]) -> list[Json]:
    return [group | fields.get(group.get("groupName", ""), {}) for group in groups]


def _restored(planned: UpgradeCluster, *, autoscaled: bool) -> dict[str, Json]:
    left_out = {"replicas"} if autoscaled else set()
    return {each.group_name: each.model_dump(exclude=left_out) for each in planned.bounds}
