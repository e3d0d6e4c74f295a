"""Builds the objects that the operator would create for a RayService and its first cluster."""

from collections.abc import Iterator

from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.strategy import INCREMENTAL
from raytide.build import origin
from raytide.build.blueprint import Blueprint
from raytide.build.rayservice import agent, clusters, traffic
from raytide.meta.base import Json
from raytide.rayconfig.ports import ports_of
from raytide_cli.manifests.reader import RANDOM_SUFFIX
from raytide_cli.objects import objects_of, pods_of


def service_objects(service: RayService, blueprint: Blueprint) -> Iterator[Json]:
    """Yields the agent's objects, the cluster with its own objects, and what carries requests."""
    cluster, options = blueprint.cluster, blueprint.options
    yield from (body for _, body in agent.agent_objects(service, cluster.name))
    yield clusters.ray_cluster(service, cluster.name)
    yield from objects_of(blueprint)
    if not origin.lets_head_reach_api_server(service.cluster_spec):
        yield _agent_pod(service, blueprint)
    if head := origin.head_service(service, cluster, options):
        yield head
    if service.strategy.name == INCREMENTAL:
        yield traffic.gateway(service)
        yield traffic.http_route(service, {cluster.name: (cluster, 100)})
    else:
        yield traffic.serve_service(service, cluster)
    if service.spec and (budget := service.spec.disruption_budget):
        workers = sum(group.desired_replicas * group.hosts for group in cluster.workers)
        allowed = 1 if budget.max_unavailable is None else budget.max_unavailable
        yield traffic.disruption_budget(service, cluster.name, max(0, workers - allowed))


def _agent_pod(service: RayService, blueprint: Blueprint) -> Json:
    cluster, options = blueprint.cluster, blueprint.options
    host = f"{blueprint.head_service}.{service.namespace}.svc.{options.cluster_domain}"
    return agent.agent_pod(
        service,
        f"{cluster.name}-agent-{RANDOM_SUFFIX}",
        address=f"{host}:{ports_of(cluster.head).dashboard}",
        head_pod=next(pods_of(blueprint)),
        options=options,
    )
