"""Deciding where a RayService's Services, Gateway and route lead, and its disruption budget."""

from collections.abc import Iterator

from raytide.api.rayservice.strategy import INCREMENTAL, ROLLING
from raytide.api.rayservice.upgrade import Phase
from raytide.build import origin
from raytide.build.rayservice import traffic
from raytide.meta import kinds, names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView
from raytide_operator.runtime.owned.diff import (
    CreateObject,
    DeleteObject,
    ObjectAction,
    diff_objects,
)

KINDS = (kinds.SERVICE, kinds.GATEWAY, kinds.HTTP_ROUTE, kinds.DISRUPTION_BUDGET)


def plan_traffic(snapshot: Snapshot) -> list[ObjectAction]:
    """Returns the writes to these objects. Those with an address outlast a suspension."""
    if snapshot.progress.suspension:
        existing = snapshot.owned(kinds.HTTP_ROUTE, kinds.DISRUPTION_BUDGET)
        return diff_objects([], existing, lambda owned: not owned.terminating)
    view = snapshot.serving
    if not (view and view.parsed and snapshot.service.spec):
        return []
    # A rollback needs the Gateway, whose class an edit to another strategy may have removed.
    kept = kinds.GATEWAY if uses_gateway(snapshot) else None
    return diff_objects(
        _wanted(snapshot, view),
        snapshot.owned(*KINDS),
        lambda owned: bool(owned.applied) and not owned.terminating and owned.kind != kept,
    )


def uses_gateway(snapshot: Snapshot) -> bool:
    upgrade = snapshot.upgrade_under_way
    return (upgrade.type if upgrade else snapshot.service.strategy.name) == INCREMENTAL


def leads_where_it_should(snapshot: Snapshot) -> bool:
    """Whether the serve Service and the route are stored as the present step needs them."""
    view, head = snapshot.serving, names.default_head_service(snapshot.service.name)
    if not (view and view.parsed and snapshot.service.spec):
        return False
    for action in plan_traffic(snapshot):
        if isinstance(action, CreateObject):
            kind, name = action.kind, action.body["metadata"]["name"]
        else:
            kind, name = action.owned.kind, action.owned.name
        carries_requests = kind in (kinds.SERVICE, kinds.HTTP_ROUTE) and name != head
        if carries_requests and not isinstance(action, DeleteObject):
            return False
    return True


def gateway_problem(snapshot: Snapshot) -> Cause | None:
    """Returns why the Gateway does not yet split requests as the status says, if it does not."""
    if not (leads_where_it_should(snapshot) and snapshot.owned(kinds.GATEWAY)):
        being_written = Cause("GatewayNotReady", "the Gateway or its HTTPRoute is being written")
        return next(iter(snapshot.failures), being_written)
    for owned in snapshot.owned(kinds.GATEWAY) + snapshot.owned(kinds.HTTP_ROUTE):
        if owned.problem:
            return Cause("GatewayNotReady", f"{owned.kind.name} {owned.name}: {owned.problem}")
    return None


def _wanted(snapshot: Snapshot, view: ClusterView) -> Iterator[tuple[Kind, Json]]:
    service, cluster, upgrade = snapshot.service, view.parsed, snapshot.upgrade_under_way
    assert cluster and service.spec
    name = traffic.serve_service_name(service)
    # Clients may still use the Service that an earlier strategy gave them.
    if not uses_gateway(snapshot) or any(o.name == name for o in snapshot.owned(kinds.SERVICE)):
        shared = bool(upgrade and upgrade.type == ROLLING and upgrade.phase in Phase.IN_STEPS)
        yield kinds.SERVICE, traffic.serve_service(service, cluster, shared=shared)
    if head := origin.head_service(service, cluster, snapshot.settings):
        yield kinds.SERVICE, head
    if uses_gateway(snapshot):
        moved, pending = upgrade.traffic_routed_percent if upgrade else 0, snapshot.pending
        weights = {view.name: (cluster, 100 - moved)}
        # A Gateway may refuse a route with a backend that has no endpoint.
        if upgrade and pending and pending.parsed and (moved or pending.endpoints):
            weights[pending.name] = (pending.parsed, moved)
        if service.strategy.name == INCREMENTAL:
            yield kinds.GATEWAY, traffic.gateway(service)
        yield kinds.HTTP_ROUTE, traffic.http_route(service, weights)
    if budget := service.spec.disruption_budget:
        allowed = 1 if budget.max_unavailable is None else budget.max_unavailable
        ready = sum(bool(pod.serving and pod.serving.ready) for pod in view.workers)
        spare = allowed if _is_whole(view) and not upgrade else 0
        yield (
            kinds.DISRUPTION_BUDGET,
            traffic.disruption_budget(service, view.name, max(0, ready - spare)),
        )


def _is_whole(view: ClusterView) -> bool:
    """Whether every replica runs, and none of them on a Pod that is going.

    A cluster that reports nothing counts as whole, or it could hold up a node's drain for ever.
    """
    going = (pod for pod in view.pods if not pod.live)
    if view.report is None:
        return not any(going)
    counts = view.deployments.values()
    is_moving = any(pod.name in view.occupied for pod in going) or not view.has_known_nodes
    return all(each.running >= each.target for each in counts) and not is_moving
