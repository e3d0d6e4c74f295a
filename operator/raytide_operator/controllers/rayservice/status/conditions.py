"""The conditions of a RayService."""

from collections.abc import Iterator

from raytide.api.rayservice.status import CONFIG_REVERTED, INITIALIZING_TIMEOUT, ConditionType
from raytide.api.rayservice.strategy import NEW_CLUSTER, ROLLING
from raytide.api.rayservice.upgrade import Phase, Upgrade
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError
from raytide_operator.controllers.rayservice.plan import edits, waiting
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.runtime.conditions import ConditionUpdate

_INITIALIZING = "Initializing"
# The reasons for which someone has to act.
_FAILURES = ("DeployFailed", "Unhealthy", "ConfigRefused")
_BLOCKERS = (
    *("CannotRoll", "MaxSurgeTooLow", "QuotaTooLow", "ReplicasDoNotFit", "TooLargeToPlan"),
    *("SharedGcsStore", "WorkersInUse"),
)


def count_endpoints(snapshot: Snapshot) -> int:
    """Counts the Pods that get requests. Until a first cluster is active, none counts."""
    # A replaced cluster's endpoints count until the Service has left it.
    views = snapshot.staying if snapshot.progress.active else ()
    return sum(len(view.endpoints) for view in views if view.delete_after is None)


def compute_conditions(snapshot: Snapshot, waits: Cause | None) -> list[ConditionUpdate]:
    """Returns every condition. `waits` is what an upgrade waits for."""
    updates = [_spec_valid(snapshot)]
    updates += (_suspended if snapshot.progress.suspension else _running)(snapshot, waits)
    if snapshot.failures:
        updates.append(ConditionUpdate(ConditionType.RESOURCE_FAILURE, True, snapshot.failures[0]))
    return updates


def _spec_valid(snapshot: Snapshot) -> ConditionUpdate:
    if not (errors := snapshot.service.errors):
        return ConditionUpdate(ConditionType.SPEC_VALID, True, Cause("Valid"))
    part = "Metadata" if errors[0].field.startswith("metadata") else "Spec"
    cause = Cause(f"InvalidRayService{part}", str(SpecError(errors)))
    return ConditionUpdate(ConditionType.SPEC_VALID, False, cause, warn=True)


def _suspended(snapshot: Snapshot, waits: Cause | None) -> Iterator[ConditionUpdate]:
    is_done = snapshot.progress.suspension == ConditionType.SUSPENDED
    cause = Cause("SuspendInProgress", "its clusters are being deleted")
    cause = Cause("SuspendComplete", "its clusters are deleted") if is_done else cause
    for kind in (ConditionType.READY, ConditionType.UPGRADE, ConditionType.ROLLBACK):
        yield ConditionUpdate(kind, False, cause)
    is_new = not (is_done or snapshot.status.is_true(ConditionType.SUSPENDING))
    requested = Cause("SuspendRequested", "spec.suspend is true")
    yield ConditionUpdate(ConditionType.SUSPENDING, not is_done, requested if is_new else cause)
    if is_done:
        yield ConditionUpdate(ConditionType.SUSPENDED, True, cause)


def _running(snapshot: Snapshot, waits: Cause | None) -> Iterator[ConditionUpdate]:
    progress, upgrade, view = snapshot.progress, snapshot.upgrade_under_way, snapshot.serving
    name = progress.active or progress.pending
    held_up = waiting.why_not_running(snapshot, name) if name else _why_no_cluster(snapshot)
    # A step of an upgrade makes Serve say DEPLOYING, even while it only stops replicas.
    is_step = upgrade and view and view.deployments and held_up and held_up.reason == "Deploying"
    held_up = None if is_step and upgrade and upgrade.phase in Phase.IN_STEPS else held_up
    yield (ready := _ready(snapshot, held_up))
    yield _upgrade_in_progress(snapshot, ready.cause)
    if upgrade and upgrade.is_rollback:
        yield ConditionUpdate(ConditionType.ROLLBACK, True, Cause(upgrade.reason, upgrade.message))
    if snapshot.status.condition(ConditionType.SUSPENDED):
        yield ConditionUpdate(ConditionType.SUSPENDING, False, Cause("SuspendComplete"))
        yield ConditionUpdate(ConditionType.SUSPENDED, False, Cause("RayServiceResumed"))
    cause = held_up or Cause("Running", "every application of the config runs")
    warn = cause.reason in _FAILURES
    yield ConditionUpdate(ConditionType.APPLICATIONS_RUNNING, not held_up, cause, warn)
    if progress.active:
        yield _up_to_date(snapshot, waits)
    if view and ((problem := waiting.agent_problem(view)) or view.agent_report):
        cause = problem or Cause("Reporting")
        yield ConditionUpdate(ConditionType.AGENT_READY, not problem, cause, warn=bool(problem))


def _why_no_cluster(snapshot: Snapshot) -> Cause:
    if failure := snapshot.progress.failure:
        return Cause(failure.reason, failure.message)
    if errors := snapshot.service.errors:
        return Cause("ValidationFailed", str(SpecError(errors)))
    return Cause("ClusterStarting", "its first RayCluster is about to be made")


def _ready(snapshot: Snapshot, held_up: Cause | None) -> ConditionUpdate:
    """As under KubeRay, Ready counts endpoints. A bad edit leaves a running service ready."""
    if count_endpoints(snapshot):
        cause = Cause("NonZeroServeEndpoints", "the serve Service has an endpoint")
        return ConditionUpdate(ConditionType.READY, True, cause)
    cause, before = (
        held_up or Cause("", "no Pod is in the serve Service"),
        snapshot.status.condition(ConditionType.READY),
    )
    if cause.reason not in (INITIALIZING_TIMEOUT, "ValidationFailed"):
        has_served = before and before.reason.endswith("ZeroServeEndpoints")
        cause = Cause("ZeroServeEndpoints" if has_served else _INITIALIZING, cause.message)
    return ConditionUpdate(ConditionType.READY, False, cause)


def _upgrade_in_progress(snapshot: Snapshot, ready: Cause) -> ConditionUpdate:
    progress, kind = snapshot.progress, ConditionType.UPGRADE
    if progress.active and progress.pending:
        said = f"RayCluster {progress.pending} is to replace {progress.active}"
        return ConditionUpdate(kind, True, Cause("BothActivePendingClustersExist", said))
    if progress.active:
        return ConditionUpdate(kind, False, Cause("NoPendingCluster"))
    if ready.reason == "ZeroServeEndpoints":
        return ConditionUpdate(kind, None, Cause("NoActiveCluster"))
    return ConditionUpdate(kind, False, Cause(_INITIALIZING))


def _up_to_date(snapshot: Snapshot, waits: Cause | None) -> ConditionUpdate:
    service, failure, upgrade = (
        snapshot.service,
        snapshot.progress.failure,
        snapshot.upgrade_under_way,
    )
    active, kind = snapshot.active, ConditionType.UP_TO_DATE
    if upgrade:
        cause = waits or Cause(upgrade.phase)
        said = ": ".join(filter(None, (describe_step(upgrade), cause.message)))
        return ConditionUpdate(kind, False, Cause(cause.reason, said), cause.reason in _BLOCKERS)
    if failure:
        is_config = failure.reason == CONFIG_REVERTED
        what = "the last config that ran is back" if is_config else "the upgrade was rolled back"
        said = f"{what}, and an edit tries again: {failure.message}"
        return ConditionUpdate(
            kind, False, Cause(failure.reason if is_config else "RolledBack", said)
        )
    if service.errors:
        return ConditionUpdate(
            kind, False, Cause("InvalidSpec", "the last valid spec stays in force")
        )
    if active and edits.wants_new_cluster(service, active):
        cause = waits or Cause(Phase.STARTING, "an upgrade is about to start")
        return ConditionUpdate(kind, False, cause, cause.reason in _BLOCKERS)
    if active and edits.is_outdated(service, active):
        said = (
            f"the edit needs a new cluster: set upgradeStrategy.type to {ROLLING} or {NEW_CLUSTER}"
        )
        return ConditionUpdate(kind, False, Cause("UpgradesDisabled", said), warn=True)
    return ConditionUpdate(kind, True, Cause("UpToDate", waits.message if waits else ""))


def describe_step(upgrade: Upgrade) -> str:
    if upgrade.phase == Phase.STARTING:
        return f"{upgrade.new.ray_cluster_name} is starting"
    what = "rollback" if upgrade.is_rollback else "upgrade"
    of = f" of {max(upgrade.steps, upgrade.step)}" if upgrade.steps else ""
    old, new = upgrade.old.target_capacity, upgrade.new.target_capacity
    return f"step {upgrade.step}{of} of the {what}, old cluster at {old:.0f}% and new at {new:.0f}%"
