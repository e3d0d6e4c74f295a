"""Finds what keeps a RayService's applications from running, and what its last edit waits for."""

from collections.abc import Iterator

from raytide.api.conditions import Condition
from raytide.api.rayservice.status import ConditionType, has_our_status, was_started_by_kuberay
from raytide.api.rayservice.upgrade import Phase
from raytide.meta import limits
from raytide.meta.errors import SpecError
from raytide_cli.live.findings import Blocker
from raytide_cli.live.owners import ownership
from raytide_cli.live.services.advice import ADVISOR, blocker
from raytide_cli.live.services.observation import ServiceObservation


def problems_of(seen: ServiceObservation) -> list[Blocker]:
    if seen.deleted:
        return [ownership.deletion_problem(seen, ADVISOR)]
    if refusal := limits.refused_part(seen.body.get("status")):
        return [blocker("Unreadable", str(refusal))]
    if seen.is_multikueues:
        return list(_suspension(seen))
    if not has_our_status(seen.body):
        return list(_problems_without_raytide(seen))
    problems = list(_operator_problems(seen))
    if suspension := list(_suspension(seen)):
        return problems + suspension
    for kind in (ConditionType.APPLICATIONS_RUNNING, ConditionType.AGENT_READY):
        stated = seen.condition(kind, "False")
        if stated and not any(stated.message and stated.message in p.cause for p in problems):
            problems.append(_from_condition(seen, stated))
    is_explained = seen.condition(ConditionType.APPLICATIONS_RUNNING, "False")
    if not is_explained and (unready := seen.condition(ConditionType.READY, "False")):
        problems.append(_from_condition(seen, unready, "NoEndpoints"))
    return problems


def update_problem(seen: ServiceObservation) -> Blocker | None:
    """Returns what the last edit waits for, or why it was given up, unless the cluster has it."""
    stated, failure = seen.condition(ConditionType.UP_TO_DATE, "False"), seen.status.failure
    if seen.deleted or stated is None:
        return None
    if stated.reason == "InvalidSpec" and seen.condition(ConditionType.SPEC_VALID, "False"):
        return None
    refused = seen.condition(ConditionType.RESOURCE_FAILURE, "True")
    found = _from_condition(seen, stated, "Blocked" if _repeats(stated, refused) else None)
    if stated.reason == Phase.ROLLED_BACK and failure:
        # The advice is that for the failure itself.
        return blocker(failure.reason, found.cause).but(reason=found.reason, seconds=found.seconds)
    # The condition has been false since the upgrade began, and its reason changes with each step.
    upgrade = seen.status.upgrade
    return found.but(seconds=seen.seconds_since(upgrade.step_start_time)) if upgrade else found


def _repeats(condition: Condition, other: Condition | None) -> bool:
    return other is not None and other.reason == condition.reason


def _from_condition(
    seen: ServiceObservation, condition: Condition, reason: str | None = None
) -> Blocker:
    seconds, name = seen.seconds_since(condition.last_transition_time), seen.metadata["name"]
    cause = condition.message or condition.reason
    return blocker(reason or condition.reason, cause, name=name, seconds=seconds)


def _problems_without_raytide(seen: ServiceObservation) -> Iterator[Blocker]:
    if not was_started_by_kuberay(seen.body):
        yield ownership.why_not_picked_up(seen, ADVISOR)
        if seen.service.errors:
            yield blocker("InvalidSpec", str(SpecError(seen.service.errors)))
    elif suspension := list(_suspension(seen)):
        yield from suspension
    elif unready := seen.condition(ConditionType.READY, "False"):
        cause = f"KubeRay says {unready.reason}: {unready.message}"
        yield blocker("NotReady", cause, seconds=seen.seconds_since(unready.last_transition_time))


def _operator_problems(seen: ServiceObservation) -> Iterator[Blocker]:
    if seen.operator_behind:
        yield blocker("OperatorBehind", "the status does not follow the spec, so it is out of date")
    if invalid := seen.condition(ConditionType.SPEC_VALID, "False"):
        is_running = seen.status.active_service_status.ray_cluster_name
        more = "Until then, the last valid spec stays in force." if is_running else ""
        yield blocker("InvalidSpec", invalid.message, more=more)
    if refused := seen.condition(ConditionType.RESOURCE_FAILURE, "True"):
        yield blocker("Blocked", f"{refused.reason}: {refused.message}")


def _suspension(seen: ServiceObservation) -> Iterator[Blocker]:
    service = seen.service
    if seen.status.is_true(ConditionType.SUSPENDING):
        yield blocker("Suspending", "its clusters are being deleted")
    elif service.suspend:
        yield blocker("Suspended", "spec.suspend is true")
    elif service.cluster_suspend and not service.queue:
        yield blocker("ClusterSuspended", "spec.rayClusterConfig.suspend is true")
    elif service.cluster_suspend:
        stated = seen.condition(ConditionType.APPLICATIONS_RUNNING, "False")
        if stated and stated.reason == "Queued":
            yield _from_condition(seen, stated)
        else:
            yield blocker("Queued", f"it waits in LocalQueue {service.queue}")
