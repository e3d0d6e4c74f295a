"""The report for people and tools: what waits, what keeps each worker, what was decided."""

from collections.abc import Mapping, Sequence

from raytide.api.pods import Cause
from raytide.api.report import Decision, KeptWorker, Report, WaitingWork
from raytide.api.status import timestamp
from raytide_autoscaler.plan.decide import Plan
from raytide_autoscaler.plan.demand import Shape
from raytide_autoscaler.plan.launches import PLACING

MAX_ENTRIES = 200
_TEXT_LENGTH = 400
_NAME_LENGTH = 100
_RESOURCES_SHOWN = 16
# On a busy cluster there is always work that Ray is about to place. That is not news.
_PLACING_SECONDS = 5.0


def report_of(
    plan: Plan,
    waiting_since: Mapping[tuple[str, Shape], float],
    decisions: Sequence[Decision],
    now: float,
) -> Report:
    """Times are seconds since the epoch."""
    waiting = [
        entry
        for entry in plan.need.waiting
        if entry.cause.reason != PLACING
        or now - waiting_since[entry.kind, entry.shape] >= _PLACING_SECONDS
    ]
    waiting.sort(key=lambda entry: waiting_since[entry.kind, entry.shape])
    kept = [
        (pod, cause)
        for release in plan.releases.values()
        for worker, cause in release.kept
        for pod in worker.pods
    ]
    retiring = Cause("Retiring", "it takes no new work, and goes when its work has ended")
    kept += ((pod, retiring) for pod in plan.retirements.working)
    kept.sort(key=lambda pair: (pair[1].reason == "Busy", pair[0].name))
    return Report(
        waiting=[
            WaitingWork(
                kind=entry.kind,
                resources={
                    name[:_NAME_LENGTH]: amount
                    for name, amount in list(entry.shape.resources().items())[:_RESOURCES_SHOWN]
                },
                count=entry.count,
                reason=entry.cause.reason,
                message=entry.cause.message[:_TEXT_LENGTH],
                since=timestamp(waiting_since[entry.kind, entry.shape]),
            )
            for entry in waiting[:MAX_ENTRIES]
        ],
        waiting_omitted=len(waiting[MAX_ENTRIES:]),
        workers=[
            KeptWorker(
                pod=pod.name,
                group=pod.group,
                reason=cause.reason,
                message=cause.message[:_TEXT_LENGTH],
            )
            for pod, cause in kept[:MAX_ENTRIES]
        ],
        workers_omitted=len(kept[MAX_ENTRIES:]),
        decisions=list(decisions),
    )
