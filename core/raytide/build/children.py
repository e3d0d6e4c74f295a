"""Builds everything that a cluster owns apart from its Pods."""

from raytide.build import services, tls
from raytide.build.blueprint import Blueprint, once_per_blueprint
from raytide.build.container import env_defaults
from raytide.build.ingress import ingress
from raytide.build.network_policies import network_policies
from raytide.build.ray_container import environment
from raytide.build.resource_claims import claim_templates
from raytide.build.sidecar.rbac import rbac_objects
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json


def children_of(blueprint: Blueprint, *, rays_sidecar_runs: bool = False) -> list[Json]:
    """Returns the objects that the cluster owns, apart from its Pods and the GCS's PVC.

    The PVC may outlive the cluster. The token Secret is empty until it is created.
    """
    cluster = blueprint.cluster
    children = [services.head_service(blueprint)]
    if any(group.hosts > 1 for group in cluster.workers):
        children.append(services.workers_service(blueprint))
    if cluster.has_true_annotation(keys.SERVE_SERVICE_ANNOTATION):
        children.append(services.serve_service(blueprint))
    if cluster.head.enable_ingress:
        children.append(ingress(blueprint))
    if cluster.spec.network_policy:
        children += network_policies(blueprint, cluster.spec.network_policy)
    if secret := blueprint.auth.generated_secret:
        children.append(blueprint.child(kinds.SECRET, secret, type="Opaque"))
    children += (*_env_config_maps(blueprint), *claim_templates(blueprint))
    if cluster.uses_tls:
        children.append(tls.authority_secret(blueprint))
    if cluster.autoscaled:
        for_rays = rays_sidecar_runs or cluster.uses_rays_autoscaler
        children += rbac_objects(blueprint, for_ray_sidecar=for_rays)
        if not cluster.uses_rays_autoscaler:
            report = names.report_config_map(cluster.name)
            children.append(blueprint.child(kinds.CONFIG_MAP, report))
    return children


@once_per_blueprint
def _env_config_maps(blueprint: Blueprint) -> list[Json]:
    """Returns the ConfigMaps that hold default variables. Groups that are alike share one."""
    cluster, auth = blueprint.cluster, blueprint.auth
    groups = (group for group in cluster.groups_by_path().values() if group.has_env_from)
    sets = [environment.raytide_defaults(blueprint, group) for group in groups]
    sets += [list(auth.env)] if auth.unless_env_from else []
    distinct = dict(env_defaults.name_and_data(cluster.name, variables) for variables in sets)
    return [blueprint.child(kinds.CONFIG_MAP, name, data=data) for name, data in distinct.items()]
