"""The report for people and tools: what waits, what keeps each worker, what was decided."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from raytide.api.cause import Cause
from raytide.api.pods import Pod
from raytide.api.report import Decision, KeptWorker, Report, WaitingWork
from raytide.api.status import timestamp
from raytide.packing.demand import Shape
from raytide.packing.result import PLACING
from raytide_autoscaler.plan.decide import Plan
from raytide_autoscaler.plan.fleet import Phase, Worker
from raytide_autoscaler.plan.pins import what_pins

MAX_ENTRIES = 200
_TEXT_LENGTH = 400
_NAME_LENGTH = 100
_RESOURCES_SHOWN = 16
# On a busy cluster there is always work that Ray is about to place. That is not news.
_PLACING_SECONDS = 5.0
# A worker that rests for less between tasks keeps its protection, and its Pod is not written.
_LONG_IDLE_SECONDS = 3.0


def report_of(
    plan: Plan,
    waiting_since: Mapping[tuple[str, Shape], float],
    decisions: Sequence[Decision],
    actors: Mapping[bytes, Sequence[str]],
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
    kept = sorted(
        _kept_workers(plan, actors), key=lambda w: (not w.idle, w.reason == "Busy", w.pod)
    )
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
        workers=kept[:MAX_ENTRIES],
        backed_off=sorted(plan.backed_off),
        workers_omitted=len(kept[MAX_ENTRIES:]),
        decisions=list(decisions),
    )


def _kept_workers(plan: Plan, actors: Mapping[bytes, Sequence[str]]) -> Iterator[KeptWorker]:
    reasons = [pair for release in plan.releases.values() for pair in release.kept]
    busy = (worker for group in plan.groups for worker in group.in_phase(Phase.BUSY))
    reasons += ((worker, what_pins(worker.nodes, actors)) for worker in busy)
    for worker, cause in reasons:
        yield from (_entry(pod, cause, _idleness(worker)) for pod in worker.pods)
    retiring = Cause("Retiring", "it takes no new work, and goes when its work has ended")
    yield from (_entry(pod, retiring, None) for pod in plan.retirements.working)


def _idleness(worker: Worker) -> Literal["now", "long"] | None:
    if worker.phase != Phase.IDLE:
        return None
    return "long" if worker.idle_seconds >= _LONG_IDLE_SECONDS else "now"


def _entry(pod: Pod, cause: Cause, idle: Literal["now", "long"] | None) -> KeptWorker:
    message = cause.message[:_TEXT_LENGTH]
    return KeptWorker(
        pod=pod.name, group=pod.group, reason=cause.reason, message=message, idle=idle
    )
