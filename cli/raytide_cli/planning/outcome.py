"""Works out what the autoscaler would start for a demand, on a cluster with no workers yet."""

from collections import Counter
from dataclasses import replace

from raytide.api.raycluster.groups import MAX_PODS
from raytide.api.raycluster.spec import RayCluster
from raytide.meta.base import ApiModel
from raytide.packing import planner, result
from raytide.packing.demand import UNIT, Demand, Shape, to_units, written
from raytide.packing.offers import assumed_units, offers_of
from raytide.packing.supply import Node, Offer, State, Supply
from raytide.rayconfig.detected import node_resources


class Work(ApiModel):
    kind: str
    resources: dict[str, float]
    label_selector: dict[str, str] | None = None
    count: int


class Unserved(Work):
    reason: str
    message: str


class GroupOutcome(ApiModel):
    name: str
    replicas: int
    pods: int
    # Devices, of which a slice is one.
    gpus: int
    # What they offer Ray, which is less if a slice counts as its fraction.
    ray_gpus: float
    minimum: int
    spare: int
    runs: list[Work]


class Outcome(ApiModel):
    replicas: dict[str, int]
    gpus: int
    ray_gpus: float
    groups: list[GroupOutcome]
    on_head: list[Work]
    unserved: list[Unserved]


def outcome_of(cluster: RayCluster, demand: Demand) -> Outcome:
    """Plans a demand from the head and minReplicas. Returns the replicas and the unserved work."""
    offers = [
        replace(offer, resources={**assumed_units(group), **offer.resources})
        for group, offer in zip(cluster.workers, offers_of(cluster), strict=True)
    ]
    floors = {group.name: group.floor for group in cluster.workers}
    on_head = {**assumed_units(cluster.head), **to_units(node_resources(cluster.head))}
    head = Node(state=State.BUSY, total=on_head, free=on_head, labels=cluster.head.labels)
    replicas = (o.replica(f"{o.name}/{i:05}") for o in offers for i in range(floors[o.name]))
    supply = Supply(
        offers=tuple(replace(o, headroom=o.headroom - floors[o.name]) for o in offers),
        nodes=(head, *(node for replica in replicas for node in replica)),
        gpu_cap=cluster.autoscaler_options.max_gpus,
        pod_headroom=max(0, MAX_PODS - sum(floors[o.name] * o.hosts for o in offers)),
    )
    plan = planner.plan(supply, demand)
    groups = [_group_outcome(offer, floors[offer.name], plan) for offer in offers]
    unserved = Counter[tuple[str, Shape, str, str]]()
    for entry in plan.waiting:
        if entry.cause.reason not in result.SERVED:
            key = entry.kind, entry.shape, entry.cause.reason, entry.cause.message
            unserved[key] += entry.count
    return Outcome(
        replicas={group.name: group.replicas for group in groups},
        gpus=sum(group.gpus for group in groups),
        ray_gpus=round(sum(group.ray_gpus for group in groups), 4),
        groups=groups,
        on_head=_work_on("", plan),
        unserved=[
            Unserved(**vars(_shape_as_work(kind, shape, count)), reason=reason, message=message)
            for (kind, shape, reason, message), count in unserved.items()
        ],
    )


def _group_outcome(offer: Offer, floor: int, plan: result.Plan) -> GroupOutcome:
    replicas = floor + plan.launches.get(offer.name, 0)
    return GroupOutcome(
        name=offer.name,
        replicas=replicas,
        pods=replicas * offer.hosts,
        gpus=replicas * offer.replica_gpus,
        ray_gpus=replicas * offer.replica_gpu_units / UNIT,
        minimum=floor,
        spare=offer.spare,
        runs=_work_on(offer.name, plan),
    )


def _work_on(group: str, plan: result.Plan) -> list[Work]:
    """Returns the tasks and bundles that the plan puts on a group. The head's group is ""."""
    counts = Counter[tuple[str, Shape]]()
    for placement in plan.placements:
        for share in placement.shares if placement.node.group == group else ():
            counts[result.GANG if share.gang else result.TASK, share.shape] += share.amount
    return [_shape_as_work(kind, shape, count) for (kind, shape), count in sorted(counts.items())]


def _shape_as_work(kind: str, shape: Shape, count: int) -> Work:
    labels = written(shape.selectors[0]) or None
    return Work(kind=kind, resources=shape.resources(), label_selector=labels, count=count)
