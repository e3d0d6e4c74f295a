"""The little that a pool keeps of a RayCluster's spec."""

from collections.abc import Mapping
from dataclasses import dataclass

from raytide.api.raycluster.groups import GroupSpec, WorkerGroupSpec
from raytide.build.blueprint import Blueprint
from raytide.build.template.gpus import add_gpus
from raytide.gpu.requests import has_gpu_limits, request_of
from raytide.meta.base import Json, pick
from raytide.pool.constraints import Constraints, read_constraints
from raytide.pool.pods import KUEUE, QUEUEING_SCHEDULERS, Requests
from raytide.protocol.scale_request import gang_requests


@dataclass(frozen=True, kw_only=True)
class GpuGroup:
    name: str
    requests: Requests
    constraints: Constraints
    # Kueue, or the scheduler whose queues it is in, or else empty.
    queue: str
    hosts: int = 1
    floor: int = 1
    desired: int = 1
    has_spares: bool = False
    states_idle_timeout: bool = True


@dataclass(frozen=True, kw_only=True)
class ClusterSpec:
    name: str
    autoscaled: bool
    in_kueue: bool
    # Only those that ask for GPUs, the head's included.
    groups: Mapping[str, GpuGroup]
    # The replicas of each placement group's gang, by group.
    gangs: Mapping[str, Mapping[str, int]]
    hosts: Mapping[str, int]


def read_spec(blueprint: Blueprint) -> ClusterSpec:
    cluster = blueprint.cluster
    with_gpus = (group for group in (cluster.head, *cluster.workers) if has_gpu_limits(group))
    return ClusterSpec(
        name=cluster.name,
        autoscaled=cluster.autoscaled,
        in_kueue=cluster.head.queued,
        groups={group.name: _read_group(blueprint, group) for group in with_gpus},
        gangs={gang.name: gang.replicas for gang in gang_requests(cluster)},
        hosts={group.name: group.hosts for group in cluster.workers},
    )


def _read_group(blueprint: Blueprint, group: GroupSpec) -> GpuGroup:
    cluster, pod = blueprint.cluster, _placement_fields(group)
    add_gpus(pod, blueprint, group)
    schedulers = blueprint.options.backend_of(cluster), pod["spec"].get("schedulerName")
    queue = next((name for name in QUEUEING_SCHEDULERS if name in schedulers), "")
    shared: Json = {
        "name": group.name,
        "requests": Requests(gpus=(request_of(group),)),
        "constraints": read_constraints(pod),
        "queue": queue or (KUEUE if group.queued else ""),
    }
    if not isinstance(group, WorkerGroupSpec):
        return GpuGroup(**shared, desired=int(not cluster.suspended))
    return GpuGroup(
        **shared,
        hosts=group.hosts,
        floor=group.floor,
        desired=0 if cluster.suspended else group.desired_replicas,
        has_spares=bool(group.spare_replicas)
        and cluster.autoscaled
        and not cluster.uses_rays_autoscaler,
        states_idle_timeout=cluster.stated_idle_timeout(group) is not None,
    )


def _placement_fields(group: GroupSpec) -> Json:
    """Returns a Pod with the template's fields that choose a node, safe for `add_gpus` to edit."""
    spec = pick(group.pod_spec, "affinity", "tolerations", "schedulerName")
    spec |= {"nodeSelector": dict(group.pod_spec.get("nodeSelector") or {}), "containers": [{}]}
    return {"metadata": {"labels": {}, "annotations": dict(group.pod_annotations)}, "spec": spec}
