"""What a RayService's edit asks of a cluster: nothing, a change in place, or its end."""

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.strategy import NO_UPGRADE, ROLLING
from raytide.meta import keys
from raytide.meta.cause import Cause
from raytide.rayconfig import serve_config
from raytide.rayconfig.revision import has_revision
from raytide_operator.controllers.rayservice.plan.view import ClusterView

_NAMESPACE_VARIABLE = "RAY_external_storage_namespace"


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
    can_roll = has_same_routes and view.proxy.on_workers
    return can_roll and serve_config.restarts_replicas(order.config, config)


def shared_store(old: RayCluster, new: RayCluster) -> Cause | None:
    """Says so if a new cluster would load the GCS's state of the old one, and write over it."""
    if not (store := _named_store(new)) or store != _named_store(old):
        return None
    return Cause(
        "SharedGcsStore",
        f"a new cluster would share {store[0]} with the running one, and take over its state. "
        "Remove that name, so that each cluster gets its own, or change it with each upgrade",
    )


def _named_store(cluster: RayCluster) -> tuple[str, object] | None:
    options = cluster.spec.gcs_fault_tolerance_options
    if options and options.storage and options.storage.claim_name:
        return "the GCS's claim", (options.storage.claim_name, options.storage.sub_path)
    variable = cluster.head.ray_env.get(_NAMESPACE_VARIABLE, {}).get("value", "")
    # A variable that refers to another may well differ from cluster to cluster.
    fixed = "" if "$(" in variable else variable
    annotated = cluster.metadata.annotations.get(keys.STORAGE_NAMESPACE_ANNOTATION)
    namespace = fixed or (options and options.external_storage_namespace) or annotated
    uses_redis = cluster.gcs_store == "redis" or "RAY_REDIS_ADDRESS" in cluster.head.ray_env
    return ("Redis's storage namespace", namespace) if namespace and uses_redis else None
