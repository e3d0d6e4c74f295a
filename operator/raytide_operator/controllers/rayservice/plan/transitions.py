"""Deciding a RayService's next step: its active and its pending cluster, and what has failed."""

from dataclasses import replace

from raytide.api.rayservice.status import CONFIG_REVERTED, INITIALIZING_TIMEOUT, ConditionType
from raytide.api.rayservice.strategy import ROLLING
from raytide.api.rayservice.upgrade import Failure, Upgrade
from raytide.build.rayservice.traffic import serve_service_name
from raytide.meta import kinds
from raytide.meta.cause import Cause
from raytide.meta.times import parse_timestamp
from raytide_operator.controllers.rayservice.plan import bounds, edits, upgrades, waiting
from raytide_operator.controllers.rayservice.plan.snapshot import Decision, Progress, Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

# A cluster that has had no endpoint for this long has no requests to keep.
_DOWN_SECONDS = 60


def decide(snapshot: Snapshot) -> Decision:
    """Returns the progress after at most one step."""
    service, progress = snapshot.service, snapshot.progress
    if progress.suspension or service.suspend:
        return Decision(_suspension(snapshot))
    if selected := _selected_instead(snapshot):
        return Decision(Progress(active=selected))
    if progress.failure and progress.failure.generation != service.generation:
        return Decision(replace(progress, failure=None))
    if service.spec is None or not all(view.is_ours for view in snapshot.staying):
        return Decision(progress)
    if not progress.active:
        return Decision(_first_cluster(snapshot))
    if (active := snapshot.active) is None:
        return Decision(Progress(pending=progress.pending))
    return _with_active_cluster(snapshot, active)


def _with_active_cluster(snapshot: Snapshot, active: ClusterView) -> Decision:
    service, progress = snapshot.service, snapshot.progress
    if service.cluster_suspend:
        return Decision(_while_queued(snapshot, active))
    if upgrade := snapshot.upgrade_under_way:
        return upgrades.continue_upgrade(snapshot, upgrade)
    if progress.upgrade:
        remains = _what_remains(snapshot, progress.upgrade, active)
        return Decision(progress if remains else replace(progress, upgrade=None), remains)
    if progress.pending:
        return upgrades.resume_upgrade(snapshot)
    if progress.failure or service.errors:
        return Decision(progress)
    if not edits.wants_new_cluster(service, active):
        return Decision(replace(progress, failure=_failed_config(snapshot, active)))
    if service.strategy.name == ROLLING and _is_down(snapshot, active):
        return Decision(Progress(pending=upgrades.new_cluster_name(snapshot)))
    return upgrades.start_upgrade(snapshot, active)


def _suspension(snapshot: Snapshot) -> Progress:
    """Returns the next stage of a suspension. One that has begun is finished."""
    stage = snapshot.progress.suspension
    if stage == ConditionType.SUSPENDED:
        return snapshot.progress if snapshot.service.suspend else Progress()
    is_done = stage and not snapshot.clusters
    return Progress(suspension=ConditionType.SUSPENDED if is_done else ConditionType.SUSPENDING)


def _selected_instead(snapshot: Snapshot) -> str | None:
    """Returns the cluster that gets the requests, if a status that is not ours names another."""
    if snapshot.status.condition(ConditionType.SPEC_VALID):
        return None
    name = serve_service_name(snapshot.service)
    selected = (o.selected_cluster for o in snapshot.owned(kinds.SERVICE) if o.name == name)
    view = snapshot.view(next(selected, ""))
    has_gateway = snapshot.status.active_service_status.traffic_routed_percent is not None
    if view is None and not (snapshot.progress.active or snapshot.progress.pending):
        # A restore has lost the status, and a Gateway or a rolling upgrade has the requests.
        view = max(snapshot.staying, key=lambda each: len(each.workers), default=None)
    return view.name if view and view.name != snapshot.progress.active and not has_gateway else None


def _first_cluster(snapshot: Snapshot) -> Progress:
    """Starts a cluster while none is active, and makes it active once its applications run."""
    service, progress, view = snapshot.service, snapshot.progress, snapshot.pending
    if progress.failure or (service.errors and not view):
        return progress
    is_going = view is None and progress.pending in snapshot.clusters
    if not progress.pending or is_going or (view and edits.is_outdated(service, view)):
        return Progress(pending=upgrades.new_cluster_name(snapshot))
    if (cause := waiting.why_not_running(snapshot, progress.pending)) is None:
        return Progress(active=progress.pending)
    timeout = service.initializing_timeout
    if timeout and not service.cluster_suspend and _seconds_starting(snapshot) >= timeout:
        # KubeRay's tests, and perhaps its users' scripts, look for these first words.
        said = f"RayService failed to become ready within the configured timeout of {timeout:g} s"
        message = f"{said}, and an edit of its spec tries again: {cause.message}"
        failure = Failure(
            generation=service.generation, reason=INITIALIZING_TIMEOUT, message=message
        )
        return Progress(failure=failure)
    return progress


def _seconds_starting(snapshot: Snapshot) -> float:
    """Returns how long the first cluster has had to start, without its time in a queue."""
    view, ready = snapshot.pending, snapshot.status.condition(ConditionType.READY)
    if view is None:
        return snapshot.since(ready.last_transition_time) if ready and snapshot.failures else 0
    suspended = view.cluster.status.condition("RayClusterSuspended")
    if view.cluster.body["spec"].get("suspend") or (suspended and suspended.status == "True"):
        return 0
    times = (
        view.cluster.body["metadata"]["creationTimestamp"],
        suspended.last_transition_time if suspended else None,
    )
    return snapshot.now - max(parse_timestamp(time) or 0 for time in times)


def _while_queued(snapshot: Snapshot, active: ClusterView) -> Progress:
    """Gives up any upgrade while rayClusterConfig.suspend is set, since nothing serves then."""
    service = snapshot.service
    if not service.errors and edits.wants_new_cluster(service, active):
        return Progress(pending=upgrades.new_cluster_name(snapshot))
    return Progress(active=active.name)


def _what_remains(snapshot: Snapshot, upgrade: Upgrade, active: ClusterView) -> Cause | None:
    """Says what has to happen before the record of an upgrade that is over can go."""
    left = snapshot.view(name := upgrade.source.ray_cluster_name)
    if upgrade.type != ROLLING:
        is_done = left is None or left.delete_after is not None
    else:
        is_done = bounds.has_left(snapshot, upgrade) and not bounds.plan_bounds(snapshot, active)
    return None if is_done else Cause("ClusterRemains", f"RayCluster {name} finishes its requests")


def _failed_config(snapshot: Snapshot, active: ClusterView) -> Failure | None:
    """Returns the failure of an update in place, if the last good config is to come back."""
    service, order = snapshot.service, active.order
    if not (service.strategy.reverts_failed_config and order and order.last_good):
        return None
    if order.last_good == order.config or not (cause := waiting.serve_failure(snapshot, active)):
        return None
    return Failure(generation=service.generation, reason=CONFIG_REVERTED, message=cause.message)


def _is_down(snapshot: Snapshot, active: ClusterView) -> bool:
    """Whether the cluster serves nothing, and reports nothing to plan a rolling upgrade from."""
    ready = snapshot.status.condition(ConditionType.READY)
    has_waited = (
        ready
        and ready.status == "False"
        and snapshot.since(ready.last_transition_time) >= _DOWN_SECONDS
    )
    return bool(has_waited and active.report is None and not active.endpoints)
