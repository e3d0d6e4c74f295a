"""Whether a RayService's cluster can take its spec in place, or has to be replaced."""

from collections.abc import Collection

from raytide.api.raycluster.spec import RayCluster
from raytide.meta.base import Json
from raytide.rayconfig import hashes, serve_config


def revision_of(cluster: RayCluster, config: Json) -> str:
    """Hashes all that a running cluster cannot change: its Pods, and Serve's proxy settings."""
    return f"{hashes.spec_hash(cluster)}-{_proxy_hash(config)}"


def has_revision(stamp: str, groups: Collection[str], wanted: RayCluster, config: Json) -> bool:
    """Whether a cluster with this revision and these worker groups lacks only new groups."""
    kept = [group for group in wanted.workers if group.name in groups]
    without_new = wanted.but(spec=wanted.spec.but(worker_group_specs=kept))
    of_pods, _, of_proxies = stamp.partition("-")
    return of_proxies == _proxy_hash(config) and of_pods in hashes.current_spec_hashes(without_new)


def _proxy_hash(config: Json) -> str:
    return serve_config.digest(serve_config.proxy_settings(config))


def removes_workers(running: RayCluster, wanted: RayCluster) -> bool:
    """Whether a spec would have workers deleted. An autoscaler would wait until they are idle."""
    sizes = {group.name: group.desired_replicas for group in wanted.workers}
    return not running.autoscaled and any(
        sizes.get(group.name, 0) < group.desired_replicas for group in running.workers
    )
