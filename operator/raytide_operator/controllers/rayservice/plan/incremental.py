"""The steps of an incremental upgrade, in which a Gateway splits requests between two clusters.

The target's capacity rises by the surge, its weight follows in steps, and the source's capacity
falls to what is left of its weight. A rollback does the same with the clusters swapped.
"""

from raytide.api.rayservice.strategy import ClusterUpgradeOptions
from raytide.api.rayservice.upgrade import Phase, Upgrade
from raytide.meta.cause import Cause
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.traffic import gateway_problem
from raytide_operator.controllers.rayservice.plan.waiting import why_not_running


def options_of(snapshot: Snapshot) -> ClusterUpgradeOptions:
    """Returns the options. An edit to another strategy may have removed them."""
    return snapshot.service.strategy.cluster_upgrade_options or ClusterUpgradeOptions()


def advance(snapshot: Snapshot, upgrade: Upgrade) -> Upgrade | Cause:
    """Returns the upgrade after its next step, or what it waits for."""
    source, target, moved = upgrade.source, upgrade.target, upgrade.traffic_routed_percent
    weight = 100 - moved if upgrade.is_rollback else moved
    if weight == 100 and upgrade.is_rollback:
        return upgrade.but(phase=Phase.ROLLED_BACK)
    if problem := gateway_problem(snapshot):
        return problem
    if weight == 100:
        return upgrade.but(phase=Phase.PROMOTED)
    if weight < target.target_capacity:
        changed = _move_traffic(snapshot, upgrade, weight)
    elif source.target_capacity <= 100 - weight:
        capacity = min(100, target.target_capacity + max(1, options_of(snapshot).surge_percent))
        changed = upgrade.with_clusters(source, target.but(target_capacity=capacity))
    elif (
        upgrade.ready_time
        and snapshot.since(upgrade.ready_time) < snapshot.service.strategy.min_drain
    ):
        changed = Cause("Draining", "the Gateway takes up its new weights")
    else:
        changed = upgrade.with_clusters(source.but(target_capacity=100 - weight), target)
    if isinstance(changed, Cause):
        return changed
    return changed.but(step=upgrade.step + 1, step_start_time=snapshot.timestamp)


def _move_traffic(snapshot: Snapshot, upgrade: Upgrade, weight: int) -> Upgrade | Cause:
    options, target = options_of(snapshot), upgrade.target
    view, interval = snapshot.view(target.ray_cluster_name), options.interval_seconds or 0
    # The old cluster of a takeover may have a config that is not known, and all of its replicas.
    is_whole = upgrade.is_rollback and view and view.order and view.order.only_if_deployed
    if not is_whole and (cause := why_not_running(snapshot, target.ray_cluster_name)):
        return cause
    if not (view and view.endpoints):
        return Cause("AwaitingEndpoints", f"{target.ray_cluster_name} has no endpoint yet")
    if upgrade.ready_time and snapshot.since(upgrade.ready_time) < interval:
        return Cause("IntervalSeconds", f"{weight}% of the requests go to {view.name}")
    weight = min(weight + max(1, options.step_size_percent or 100), int(target.target_capacity))
    return upgrade.with_clusters(upgrade.source, target.but(in_service=True)).but(
        traffic_routed_percent=100 - weight if upgrade.is_rollback else weight,
        ready_time=snapshot.timestamp,
    )
