"""What a RayService's edit asks of a cluster: nothing, a change in place, or its end."""

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.strategy import NO_UPGRADE, ROLLING
from raytide.meta import keys
from raytide.meta.cause import Cause
from raytide.rayconfig import serve_config
from raytide.rayconfig.revision import has_revision
from raytide.rayconfig.upgrade_obstacles import named_store, obstacles_to_rolling
from raytide_operator.controllers.rayservice.plan.view import ClusterView


def is_outdated(service: RayService, view: ClusterView) -> bool:
    """Whether the spec has changed in a way that the cluster's Pods or proxies cannot take."""
    if service.cluster is None or service.config is None:
        return False
    stamp = view.cluster.annotations.get(keys.REVISION_ANNOTATION, "")
    groups = {group.get("groupName", "") for group in view.cluster.worker_groups}
    return not has_revision(stamp, groups, service.cluster, service.config)


def wants_new_cluster(service: RayService, view: ClusterView) -> bool:
    """Whether the strategy replaces the cluster.

    In place, Serve stops old replicas before it knows that new code runs. So Rolling takes new
    code to a new cluster too, unless routes change with it, which only an update in place allows.
    """
    strategy, order, config = service.strategy.name, view.order, service.config
    if strategy == NO_UPGRADE or config is None:
        return False
    if is_outdated(service, view):
        return True
    if strategy != ROLLING or order is None or order.only_if_deployed:
        return False
    has_same_routes = serve_config.routes(order.config) == serve_config.routes(config)
    can_roll = has_same_routes and not [
        *obstacles_to_rolling(order.config),
        *obstacles_to_rolling(config),
    ]
    return can_roll and serve_config.restarts_replicas(order.config, config)


def shared_store(old: RayCluster, new: RayCluster) -> Cause | None:
    """Says so if a new cluster would load the GCS's state of the old one, and write over it."""
    before, after = named_store(old), named_store(new)
    if not (before and after and before[1] == after[1]):
        return None
    return Cause(
        "SharedGcsStore",
        f"{after[0].removeprefix('spec.')} would give a new cluster the running one's GCS state. "
        "Remove that name, so that each cluster gets its own, or change it with each upgrade",
    )
