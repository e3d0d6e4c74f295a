"""Builds what the agent of one of a RayService's clusters needs."""

from raytide.api.rayservice.spec import RayService
from raytide.build import agent
from raytide.build.options import BuildOptions
from raytide.build.origin import child
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls, pick
from raytide.meta.kinds import Kind
from raytide.pods.limit_ranges import LimitRange

# Where the head may run, and as whom, the agent may too.
_FROM_HEAD = ("tolerations", "nodeSelector", "securityContext", "imagePullSecrets")


def agent_objects(service: RayService, cluster: str) -> list[tuple[Kind, Json]]:
    parts = agent.agent_objects(names.serve_agent(cluster), service.namespace)
    return [(kind, child(service, kind, name, **fields)) for kind, name, fields in parts]


def agent_pod(
    service: RayService,
    name: str,
    *,
    address: str,
    head_pod: Json,
    options: BuildOptions,
    limit_ranges: tuple[LimitRange, ...] = (),
) -> Json:
    """Returns the Pod of an agent whose cluster's head has none. `address` is the dashboard's."""
    cluster = head_pod["metadata"]["labels"][keys.CLUSTER_LABEL]
    spec = copy_without_nulls(pick(head_pod["spec"], *_FROM_HEAD))
    agent.complete_pod(spec, names.serve_agent(cluster), address, head_pod, options, limit_ranges)
    metadata = {"labels": {keys.AGENT_LABEL: cluster}}
    return child(service, kinds.POD, name, metadata=metadata, spec=spec)
