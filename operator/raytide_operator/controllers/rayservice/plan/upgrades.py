"""Starting an upgrade of any strategy, moving it on, and rolling it back."""

from dataclasses import replace

from raytide.api.rayservice.strategy import INCREMENTAL, NEW_CLUSTER, ROLLING
from raytide.api.rayservice.upgrade import Failure, Phase, Upgrade, UpgradeCluster
from raytide.meta import names
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp
from raytide.pods.summary import Pod
from raytide.protocol.serve import UNHEALTHY
from raytide_operator.controllers.rayservice.plan import edits, incremental, waiting
from raytide_operator.controllers.rayservice.plan.pods import plan_pod_changes
from raytide_operator.controllers.rayservice.plan.rolling import progress as rolling
from raytide_operator.controllers.rayservice.plan.rolling.start import (
    USE_NEW_CLUSTER,
    obstacle_to_rolling,
    plan_steps,
    why_cannot_roll,
)
from raytide_operator.controllers.rayservice.plan.rolling.workers import counted_bounds
from raytide_operator.controllers.rayservice.plan.snapshot import Decision, Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

SPEC_CHANGED = "DesiredClusterSpecChanged"


def new_cluster_name(snapshot: Snapshot) -> str:
    return f"{snapshot.service.name}-{names.digest(snapshot.service.uid + snapshot.version, 5)}"


def start_upgrade(snapshot: Snapshot, old: ClusterView) -> Decision:
    """Names the new cluster, or says why the upgrade cannot start."""
    new, strategy = snapshot.service.cluster, snapshot.service.strategy.name
    assert new
    upgrade = _first_record(snapshot, strategy, new_cluster_name(snapshot))
    cause = edits.shared_store(old.parsed, new) if old.parsed else None
    if strategy == ROLLING and not cause:
        bounds = counted_bounds(new, old.parsed or new)
        workers = {each.group_name: 0 for each in bounds}
        upgrade = upgrade.but(new=upgrade.new.but(bounds=bounds, workers=workers))
        cause = _why_roll_waits(snapshot, old) or why_cannot_roll(snapshot, upgrade, old)
    return Decision(snapshot.progress, cause) if cause else _with(snapshot, upgrade)


def resume_upgrade(snapshot: Snapshot) -> Decision:
    """Makes the record of an upgrade that KubeRay has begun, from what its status says."""
    status, is_incremental = snapshot.status, snapshot.service.strategy.name == INCREMENTAL
    old, new = status.active_service_status, status.pending_service_status
    upgrade = _first_record(
        snapshot, INCREMENTAL if is_incremental else NEW_CLUSTER, new.ray_cluster_name
    )
    upgrade = upgrade.but(has_served=bool(snapshot.pending and snapshot.pending.endpoints))
    if is_incremental and new.target_capacity:
        moved = min(max(0, new.traffic_routed_percent or 0), 100)
        upgrade = upgrade.with_clusters(
            upgrade.old.but(target_capacity=max(old.target_capacity or 100, 100 - moved)),
            upgrade.new.but(target_capacity=min(new.target_capacity, 100), in_service=moved > 0),
        ).but(phase=Phase.PROGRESSING, traffic_routed_percent=moved)
    return _with(snapshot, upgrade)


def continue_upgrade(snapshot: Snapshot, upgrade: Upgrade) -> Decision:
    """Takes the next step of an upgrade or of its rollback, if the present one is done."""
    if upgrade.is_rollback:
        return _continue_rollback(snapshot, upgrade)
    if cause := _why_unwanted(snapshot, upgrade):
        return _roll_back(snapshot, upgrade, cause)
    if cause := _failure(snapshot, upgrade):
        return _roll_back(snapshot, upgrade, cause, has_failed=True)
    outcome = (_prepare if upgrade.phase == Phase.STARTING else _advance)(snapshot, upgrade)
    if isinstance(outcome, Upgrade):
        return _with(snapshot, outcome)
    if _is_overdue(snapshot, upgrade):
        said = f"no step was made in {snapshot.service.progress_deadline:g} s: {outcome.message}"
        return _roll_back(
            snapshot, upgrade, Cause("ProgressDeadlineExceeded", said), has_failed=True
        )
    return Decision(snapshot.progress, outcome)


def _first_record(snapshot: Snapshot, strategy: str, new: str) -> Upgrade:
    old = snapshot.progress.active
    return Upgrade(
        type=strategy,
        phase=Phase.STARTING,
        old=UpgradeCluster(ray_cluster_name=old, target_capacity=100, in_service=True),
        new=UpgradeCluster(ray_cluster_name=new),
        step_start_time=snapshot.timestamp,
    )


def _with(snapshot: Snapshot, upgrade: Upgrade) -> Decision:
    return Decision(snapshot.progress.with_upgrade(upgrade))


def _why_roll_waits(snapshot: Snapshot, old: ClusterView) -> Cause | None:
    if others := snapshot.retired:
        return Cause("ClusterRemains", f"RayCluster {others[0].name} has yet to give its GPUs back")
    if old.parsed is None:
        return Cause("ClusterInvalid", f"RayCluster {old.name} is invalid")
    cause = waiting.why_not_known(snapshot, old)
    if cause and cause.reason == "ConfigUnknown":
        return Cause("CannotRoll", f"{cause.message}, which a rollback needs. {USE_NEW_CLUSTER}")
    if not cause and not (old.order and old.order.lists_work):
        return Cause("Planning", f"the agent of {old.name} lists what its workers hold")
    return cause


def _prepare(snapshot: Snapshot, upgrade: Upgrade) -> Upgrade | Cause:
    """Waits until the new cluster runs its config, which is at capacity 0 before any steps."""
    old, new = snapshot.active, snapshot.pending
    if cause := waiting.why_not_running(snapshot, upgrade.new.ray_cluster_name):
        return cause
    assert old and new and new.head
    upgrade = upgrade.but(head=_run_of(new.head))
    if upgrade.type == INCREMENTAL:
        return upgrade.but(phase=Phase.PROGRESSING, step_start_time=snapshot.timestamp)
    if upgrade.type == NEW_CLUSTER:
        if not new.possible_endpoints:
            return Cause("AwaitingEndpoints", f"no Pod of {new.name} can take requests yet")
        return upgrade.but(phase=Phase.PROMOTED, has_served=True)
    if snapshot.service.errors or not new.parsed:
        return Cause("InvalidSpec", "the steps are planned once the spec is valid")
    if any(change.labels for change in plan_pod_changes(snapshot, old)):
        return Cause("Labelling", f"the Pods of {old.name} are marked for the shared Service")
    return _why_roll_waits(snapshot, old) or plan_steps(
        snapshot, upgrade, old, new.parsed, new.deployments
    )


def _advance(snapshot: Snapshot, upgrade: Upgrade) -> Upgrade | Cause:
    advance = rolling.advance if upgrade.type == ROLLING else incremental.advance
    return advance(snapshot, upgrade)


def _why_unwanted(snapshot: Snapshot, upgrade: Upgrade) -> Cause | None:
    """Says how an edit has made the new cluster the wrong one, if it has."""
    service, old, new = snapshot.service, snapshot.active, snapshot.pending
    assert old
    if service.errors:
        return None
    if service.strategy.name != upgrade.type:
        return Cause(SPEC_CHANGED, "the upgrade strategy has changed")
    if not edits.wants_new_cluster(service, old):
        return Cause(SPEC_CHANGED, "the spec is that of the active cluster again")
    # Until the steps begin, a new config simply goes to the new cluster.
    differs = edits.is_outdated if upgrade.phase == Phase.STARTING else edits.wants_new_cluster
    if new and differs(service, new):
        return Cause(SPEC_CHANGED, "the spec has changed again")
    if upgrade.type != ROLLING or upgrade.phase != Phase.STARTING or not (old.order and old.parsed):
        return None
    assert service.cluster and service.config is not None
    obstacle = obstacle_to_rolling(old.parsed, old.order.config, service.cluster, service.config)
    return Cause(SPEC_CHANGED, obstacle) if obstacle else None


def _failure(snapshot: Snapshot, upgrade: Upgrade) -> Cause | None:
    new = snapshot.pending
    if upgrade.phase == Phase.STARTING:
        if new is None:
            return None
        return waiting.serve_failure(snapshot, new) or waiting.start_failure(snapshot, new)
    if loss := _loss(snapshot, upgrade):
        return loss
    assert new
    return waiting.serve_failure(snapshot, new, UNHEALTHY) or waiting.start_failure(snapshot, new)


def _loss(snapshot: Snapshot, upgrade: Upgrade) -> Cause | None:
    """Says how the new cluster has lost its head, and with it its replicas."""
    new, name = snapshot.pending, upgrade.new.ray_cluster_name
    if new is None:
        return Cause("ClusterLost", f"RayCluster {name} was deleted")
    if new.head and not new.head.ray.has_exited and upgrade.head in ("", _run_of(new.head)):
        return None
    return Cause("HeadLost", f"the head of RayCluster {name} has ended")


def _run_of(head: Pod) -> str:
    return f"{head.name} since {timestamp(head.ray.running_since or 0)}"


def _is_overdue(snapshot: Snapshot, upgrade: Upgrade) -> bool:
    """Whether the step has taken longer than the deadline, beyond the waits that are asked for."""
    strategy = snapshot.service.strategy
    pause = max(
        strategy.min_ready_seconds or 0, incremental.options_of(snapshot).interval_seconds or 0
    )
    is_shrinking = upgrade.type == ROLLING and (
        upgrade.ready_time or not upgrade.target.target_capacity
    )
    if upgrade.phase == Phase.STARTING:
        pause = 0
    elif is_shrinking:
        pause += strategy.drain_timeout + snapshot.service.deletion_delay
    return snapshot.since(upgrade.step_start_time) >= snapshot.service.progress_deadline + pause


def _roll_back(
    snapshot: Snapshot, upgrade: Upgrade, cause: Cause, *, has_failed: bool = False
) -> Decision:
    """Turns the upgrade round. A version that has failed is not tried again until an edit."""
    new, is_starting = snapshot.pending, upgrade.phase == Phase.STARTING
    turned = upgrade.but(
        phase=Phase.ROLLED_BACK if is_starting else Phase.ROLLING_BACK,
        step=0,
        steps=0,
        step_start_time=snapshot.timestamp,
        ready_time=None,
        reason=cause.reason,
        message=cause.message[:2000],
    )
    if new is None or _loss(snapshot, upgrade):
        turned = _without_new_cluster(turned)
    elif upgrade.type == ROLLING and not is_starting:
        capacity = rolling.running_capacity(new, upgrade.new)
        lowered = turned.but(new=turned.new.but(target_capacity=capacity))
        turned = lowered if capacity else _without_new_cluster(turned)
    elif any(each.target and not each.running for each in new.deployments.values()):
        turned = _without_new_cluster(turned)
    generation = snapshot.service.generation
    failure = Failure(generation=generation, reason=turned.reason, message=turned.message)
    progress = snapshot.progress.with_upgrade(turned)
    return Decision(replace(progress, failure=failure if has_failed else None))


def _without_new_cluster(upgrade: Upgrade) -> Upgrade:
    """Sends all requests to the old cluster at once, since the new one may fail them."""
    return upgrade.but(
        old=upgrade.old.but(in_service=True),
        new=upgrade.new.but(target_capacity=0, in_service=False),
        traffic_routed_percent=0,
    )


def _continue_rollback(snapshot: Snapshot, upgrade: Upgrade) -> Decision:
    old, over = snapshot.active, upgrade.but(phase=Phase.ROLLED_BACK)
    assert old
    is_untouched = upgrade.type == ROLLING and upgrade.old.target_capacity >= 100
    if snapshot.pending is None or (is_untouched and not upgrade.new.in_service):
        return _with(snapshot, over)
    if upgrade.new.in_service and _loss(snapshot, upgrade):
        return _with(
            snapshot, _without_new_cluster(upgrade).but(step_start_time=snapshot.timestamp)
        )
    outcome = _advance(snapshot, upgrade)
    if isinstance(outcome, Upgrade):
        return _with(snapshot, outcome)
    # The new cluster stays past the deadline only while it is the one that can serve.
    can_serve = all(each.running or not each.target for each in old.deployments.values())
    if _is_overdue(snapshot, upgrade) and (
        not upgrade.new.in_service or (can_serve and old.endpoints)
    ):
        return _with(snapshot, over)
    return Decision(snapshot.progress, outcome)
