"""Deciding all the writes that a RayService's stored status calls for."""

from dataclasses import dataclass, field

from raytide.meta.base import Json
from raytide.protocol.serve import ServeOrder
from raytide_operator.controllers.rayservice.plan import agents, clusters
from raytide_operator.controllers.rayservice.plan.orders import plan_order
from raytide_operator.controllers.rayservice.plan.pods import PodChange, plan_pod_changes
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.traffic import plan_traffic
from raytide_operator.controllers.shared.actions import Delete, Patch
from raytide_operator.runtime.owned.diff import ObjectAction


@dataclass(kw_only=True)
class Plan:
    """The writes in their order. Requests are sent elsewhere before anything stops."""

    pods: list[PodChange] = field(default_factory=list)
    traffic: list[ObjectAction] = field(default_factory=list)
    agent_objects: list[ObjectAction] = field(default_factory=list)
    # By cluster: those that differ from the stored ones.
    orders: dict[str, ServeOrder] = field(default_factory=dict)
    changes: list[Patch | Delete] = field(default_factory=list)
    # These two need the agents' objects.
    new_cluster: Json | None = None
    agent_pods: list[agents.CreateAgentPod] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())


def plan_objects(snapshot: Snapshot) -> Plan:
    plan = Plan(changes=list(clusters.plan_cluster_changes(snapshot)))
    if snapshot.deleted:
        return plan
    ours = [view for view in snapshot.staying if view.is_ours]
    plan.pods = [change for view in ours for change in plan_pod_changes(snapshot, view)]
    if len(ours) == len(snapshot.staying):
        plan.traffic = plan_traffic(snapshot)
    plan.agent_objects = agents.plan_agent_objects(snapshot)
    for view in ours:
        if (order := plan_order(snapshot, view)) and order != view.order:
            plan.orders[view.name] = order
    plan.new_cluster = clusters.new_cluster(snapshot)
    for action in agents.plan_agent_pods(snapshot):
        if isinstance(action, Delete):
            plan.changes.append(action)
        else:
            plan.agent_pods.append(action)
    return plan
