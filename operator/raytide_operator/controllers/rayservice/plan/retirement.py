"""Deciding when a cluster that is neither active nor pending goes."""

from enum import Enum, auto

from raytide.api.rayservice.strategy import ROLLING
from raytide_operator.controllers.rayservice.plan.drain import Drain, drain_state
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.traffic import leads_where_it_should
from raytide_operator.controllers.rayservice.plan.view import ClusterView


class Retirement(Enum):
    WAIT = auto()
    # No Service leads to it any more, so its deletion delay begins.
    BEGIN_DELAY = auto()
    # It has no requests. Its Pods go first and quickly, and then it is deleted.
    STOP_PODS = auto()
    DELETE = auto()


def retirement_of(snapshot: Snapshot, view: ClusterView) -> Retirement:
    service, progress, upgrade = snapshot.service, snapshot.progress, snapshot.progress.upgrade
    if snapshot.deleted or service.cluster_suspend or not progress.active:
        return Retirement.DELETE
    is_left = upgrade is not None and upgrade.source.ray_cluster_name == view.name
    if view.cluster.body["spec"].get("suspend") or (
        upgrade and is_left and upgrade.is_rollback and not upgrade.has_served
    ):
        drain = Drain.DONE
    elif view.delete_after is None:
        return Retirement.BEGIN_DELAY if leads_where_it_should(snapshot) else Retirement.WAIT
    else:
        has_rolled = bool(upgrade and is_left and upgrade.type == ROLLING)
        early = has_rolled and service.stated_deletion_delay is None
        drain = drain_state(snapshot, view, view.delete_after, early=early)
    if drain is Drain.WAITING:
        return Retirement.WAIT
    can_stop = drain is Drain.DONE and view.parsed and view.live_pods
    return Retirement.STOP_PODS if can_stop else Retirement.DELETE
