"""Finds conditions and other states that limit a cluster, and that no other finding explains."""

from collections.abc import Iterator, Sequence

from raytide.api.conditions import Condition
from raytide.api.gpupool.status import WAITING_FOR_POOL
from raytide_cli.live.explain import autoscaler_health
from raytide_cli.live.explain.updates import USUAL_REASONS
from raytide_cli.live.findings import Blocker, Notice, Update, Wait
from raytide_cli.live.observation import Observation

_USUALLY_TRUE = ("Ready", "SpecValid", "HeadPodReady", "AutoscalerReady", "PodsUpToDate")
_USUALLY_FALSE = ("RayClusterSuspending", "RayClusterSuspended", "ReplicaFailure", "WorkersWaiting")
# The status that each known condition has while all is well. Any other condition is always shown.
_NORMAL = dict.fromkeys(_USUALLY_TRUE, "True") | dict.fromkeys(_USUALLY_FALSE, "False")
_HEAD_PROBLEMS = ("HeadNotReady", "AutoscalerDown", "AutoscalerStale", "Suspended", "Terminating")
# For each condition, the reasons of the problems that already say the same.
_COVERED_BY = {
    "HeadPodReady": _HEAD_PROBLEMS,
    "AutoscalerReady": _HEAD_PROBLEMS,
    "RayClusterSuspended": ("Suspended",),
}


def notices_of(
    seen: Observation, problems: Sequence[Blocker], waits: Sequence[Wait], updates: Sequence[Update]
) -> Iterator[Notice]:
    """Yields the unusual conditions and group states that the given findings do not cover."""
    if manager := seen.other_manager:
        cause = f"{manager} runs this cluster, and Raytide's operator leaves it alone"
        advice = f"Look at {manager} for what is not shown here."
        yield Notice(subject="The cluster", reason="ManagedElsewhere", cause=cause, advice=advice)
    reasons = {problem.reason for problem in problems}
    said = "\n".join(entry.cause for entry in (*problems, *waits, *updates))
    for condition in seen.status.conditions:
        repeated = condition.type in (*_NORMAL, "ResourceFailure", WAITING_FOR_POOL) and (
            reasons.intersection(_COVERED_BY.get(condition.type, ()))
            or (condition.message and condition.message in said)
        )
        if not repeated and _is_worth_showing(seen, condition, waits, updates):
            yield Notice(
                subject=f"Condition {condition.type} is {condition.status}",
                reason=condition.reason,
                cause=condition.message,
                advice="",
                seconds=seen.seconds_since(condition.last_transition_time),
            )
    yield from _suspended_or_backed_off_groups(seen)


def has_fallback(seen: Observation) -> bool:
    """Whether work could go to another group when one group's Pods do not come."""
    return seen.cluster is None or sum(bool(group.ceiling) for group in seen.groups.values()) > 1


def _is_worth_showing(
    seen: Observation, condition: Condition, waits: Sequence[Wait], updates: Sequence[Update]
) -> bool:
    """Whether a condition is abnormal, and says more than the waits and updates do."""
    match condition.type, condition.status:
        case "RayClusterProvisioned", _:
            return False  # It records the first start, which Ready describes.
        case ("Ready", "False") | ("WorkersWaiting", "True"):
            # If Ready is false for another cause than workers, a problem already says so.
            about_workers = condition.type != "Ready" or condition.message.startswith("group ")
            return about_workers and not waits
        case "PodsUpToDate", "False":
            return not (updates and condition.reason in USUAL_REASONS)
        case "AutoscalerReady", "True" if seen.cluster:
            # Show it if the spec asks for the other autoscaler, which starts with the next head.
            wanted = "Ray" if seen.cluster.uses_rays_autoscaler else "Raytide"
            return condition.reason != f"{wanted}AutoscalerRunning"
    return _NORMAL.get(condition.type) != condition.status


def _suspended_or_backed_off_groups(seen: Observation) -> Iterator[Notice]:
    report = autoscaler_health.trusted_report(seen)
    backed_off = set(report.backed_off if report and has_fallback(seen) else ())
    for name, group in seen.groups.items():
        subject = f"Group {name}"
        if group.suspend:
            cause, advice = "it is suspended, and starts no workers", "Set its suspend to false."
            yield Notice(subject=subject, reason="GroupSuspended", cause=cause, advice=advice)
        elif name in backed_off:
            cause = "its Pods have not come, so it gets only work that no other group can serve"
            advice = (
                "It is tried again later. autoscalerOptions.fallbackAfterSeconds sets how "
                "long its Pods are waited for."
            )
            yield Notice(subject=subject, reason="BackedOff", cause=cause, advice=advice)
