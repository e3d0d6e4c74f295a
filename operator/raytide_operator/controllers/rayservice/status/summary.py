"""Putting a RayService's status together, and saying what is worth an Event."""

from collections.abc import Sequence

from raytide.api.rayservice.status import (
    CONFIG_REVERTED,
    INITIALIZING_TIMEOUT,
    OWN_FIELDS,
    ApplicationStatus,
    RayServiceStatus,
    ServeDeploymentStatus,
    ServiceStatus,
)
from raytide.api.rayservice.strategy import NEW_CLUSTER
from raytide.api.rayservice.upgrade import Phase
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.protocol.serve import ApplicationReport
from raytide_operator.controllers.rayservice.plan.snapshot import Progress, Snapshot
from raytide_operator.controllers.rayservice.plan.traffic import uses_gateway
from raytide_operator.controllers.rayservice.plan.upgrades import SPEC_CHANGED
from raytide_operator.controllers.rayservice.status.conditions import count_endpoints, describe_step
from raytide_operator.runtime.conditions import ConditionUpdate, as_conditions


def next_status(snapshot: Snapshot, updates: Sequence[ConditionUpdate]) -> RayServiceStatus:
    """Returns the status for the snapshot's progress. It keeps the stored lastUpdateTime."""
    before, progress, endpoints = snapshot.status, snapshot.progress, count_endpoints(snapshot)
    generation = snapshot.service.generation
    return before.but(
        service_status="Running" if endpoints else "",
        num_serve_endpoints=endpoints,
        active_service_status=_of_cluster(snapshot, progress.active),
        pending_service_status=_of_cluster(snapshot, progress.pending),
        upgrade=progress.upgrade,
        failure=progress.failure,
        observed_generation=generation,
        conditions=list(as_conditions(updates, before.conditions, generation, snapshot.now)),
    )


def as_stored(status: RayServiceStatus) -> Json:
    """Returns the status to write, without what KubeRay's CRD would drop."""
    dropped = ("crdRevision", *(() if status.crd_revision else OWN_FIELDS))
    return {k: v for k, v in status.to_json().items() if v != "" and k not in dropped}


def _of_cluster(snapshot: Snapshot, name: str) -> ServiceStatus:
    view, upgrade = snapshot.view(name), snapshot.upgrade_under_way
    apps = view.report.applications if view and view.report else ()
    status = ServiceStatus(
        ray_cluster_name=name,
        ray_cluster_status=view.cluster.status if view else None,
        application_statuses={app.name: _of_application(app) for app in apps} or None,
    )
    planned = upgrade.cluster(name) if upgrade and upgrade.type != NEW_CLUSTER else None
    if not (name and uses_gateway(snapshot)):
        return status.but(target_capacity=round(planned.target_capacity) if planned else None)
    moved = upgrade.traffic_routed_percent if upgrade else 0
    earlier = (snapshot.status.active_service_status, snapshot.status.pending_service_status)
    before = next((each for each in earlier if each.ray_cluster_name == name), status)
    weight = moved if upgrade and name == snapshot.progress.pending else 100 - moved
    is_same = weight == before.traffic_routed_percent
    return status.but(
        target_capacity=round(planned.target_capacity) if planned else 100,
        traffic_routed_percent=weight,
        last_traffic_migrated_time=before.last_traffic_migrated_time
        if is_same
        else snapshot.timestamp,
    )


def _of_application(app: ApplicationReport) -> ApplicationStatus:
    deployments = {
        each.name: ServeDeploymentStatus(status=each.status, message=each.message)
        for each in app.deployments
    }
    return ApplicationStatus(
        status=app.status, message=app.message, serve_deployment_statuses=deployments
    )


def describe_change(before: Progress, after: Progress) -> tuple[Cause, bool] | None:
    """Returns the Event for a step, and whether it is a Warning."""
    failure, old, new = after.failure, before.upgrade, after.upgrade
    if failure and failure != before.failure and failure.reason == INITIALIZING_TIMEOUT:
        return Cause("RayServiceInitializingTimeout", failure.message), True
    if failure and failure != before.failure and failure.reason == CONFIG_REVERTED:
        return Cause(
            failure.reason, f"The last config that ran is sent again: {failure.message}"
        ), True
    if new and new.is_rollback and not (old and old.is_rollback):
        return Cause("RollingBack", f"{new.reason}: {new.message}"), new.reason != SPEC_CHANGED
    if after.active and after.active != before.active:
        return Cause("Promoted", f"RayCluster {after.active} is the active cluster"), False
    if new and new.phase == Phase.ROLLED_BACK and old and old.phase != new.phase:
        return Cause("RolledBack", f"RayCluster {after.active} has all requests again"), False
    if new and not old:
        return Cause("UpgradeStarted", f"{new.type}: {describe_step(new)}"), False
    if new and old and new.step > old.step:
        return Cause("UpgradeStep", describe_step(new).capitalize()), False
    return None
