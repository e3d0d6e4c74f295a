"""Builds a RayService's clusters."""

from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.strategy import INCREMENTAL
from raytide.build import auth, origin
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls
from raytide.rayconfig import serve_config
from raytide.rayconfig.revision import revision_of
from raytide.validation.raycluster import parse_cluster


def ray_cluster(service: RayService, name: str) -> Json:
    """Returns a RayCluster for a service without errors."""
    assert service.cluster and service.config is not None
    annotations = annotations_from_spec(service) | own_annotations(service, name)
    annotations |= {
        keys.REVISION_ANNOTATION: revision_of(service.cluster, service.config),
        keys.CONFIG_HASH_ANNOTATION: config_hash(service),
        # After a move back, this unknown version makes KubeRay rehash instead of upgrading.
        keys.KUBERAY_VERSION_ANNOTATION: "raytide",
    }
    metadata = {"labels": service.labels, "annotations": annotations}
    spec = copy_without_nulls(service.cluster_spec)
    return origin.child(service, kinds.RAY_CLUSTER, name, metadata=metadata, spec=spec)


def annotations_from_spec(service: RayService) -> dict[str, str]:
    """Returns the annotations that follow the service's edits. A Gateway needs its own Service."""
    has_gateway = service.strategy.name == INCREMENTAL
    own_service = {keys.SERVE_SERVICE_ANNOTATION: "true"} if has_gateway else {}
    return origin.inherited_annotations(service) | own_service


def own_annotations(service: RayService, cluster: str) -> dict[str, str]:
    """Returns the annotations that make a cluster's new Pods those of a RayService."""
    proxy = serve_config.Proxy.of(service.config or {})
    annotations = {keys.SERVICE_UID_ANNOTATION: service.uid, keys.PROXY_ANNOTATION: str(proxy)}
    if origin.lets_head_reach_api_server(service.cluster_spec):
        annotations[keys.AGENT_ANNOTATION] = names.serve_agent(cluster)
    return annotations


def config_hash(service: RayService) -> str:
    """Hashes all that a cluster copies from the service, to tell when it is to be copied again."""
    parts = [service.cluster_spec, service.labels, annotations_from_spec(service)]
    return serve_config.digest(parts)


def cluster_blueprint(service: RayService, options: BuildOptions) -> Blueprint:
    """Returns the blueprint of a first cluster, with xxxxx for the part of its name that varies."""
    body = ray_cluster(service, f"{service.name}-xxxxx")
    body["metadata"]["uid"] = service.uid
    cluster = parse_cluster(body, options)
    return Blueprint(cluster, options, auth.choose_auth(cluster, default=options.default_auth_mode))
