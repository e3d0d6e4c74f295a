"""The report for people and tools: what waits, what keeps each worker, what was decided."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from raytide.meta.cause import Cause
from raytide.meta.times import micro_timestamp, timestamp
from raytide.packing.demand import Shape, written
from raytide.packing.result import PLACING, Waiting
from raytide.pods.summary import Pod
from raytide.protocol.report import (
    MAX_REPORT_BYTES,
    DetachedActor,
    GroupUsage,
    Report,
    ReportedDecision,
    ReportedWorker,
    WaitingWork,
)
from raytide_autoscaler.plan.decide import ScalingPlan
from raytide_autoscaler.plan.inventory.workers import Phase, Worker
from raytide_autoscaler.plan.scale_down.idle_workers import NEEDED_BY_REQUEST, yields_to_a_pool
from raytide_autoscaler.plan.timers import start_times
from raytide_autoscaler.reporting.actors import Actor, guess_request_maker
from raytide_autoscaler.reporting.awaited import awaited_replicas
from raytide_autoscaler.reporting.busy_reasons import CauseWithHolders, cause_for_request, why_busy
from raytide_autoscaler.reporting.gpu_usage import gpu_usage
from raytide_autoscaler.reporting.pending_work import pending_work

MAX_ENTRIES = 200
_TEXT_LENGTH = 400
_NAME_LENGTH = 100
# The text grows again as it is escaped for the API server. Groups and decisions always fit.
_MAX_BYTES = MAX_REPORT_BYTES // 2
_RESOURCES_SHOWN = 16
_GROUPS_SHOWN = _HOLDERS_SHOWN = 4
# On a busy cluster there is always work that Ray is about to place. That is not news.
_PLACING_SECONDS = 5.0
# A worker that is idle for less between tasks keeps its protection, and its Pod is not written.
_LONG_IDLE_SECONDS = 3.0
# Ray gives a duration, so the moment that it stands for differs a little from poll to poll.
_SAME_MOMENT_SECONDS = 1.0

KeptPod = tuple[Pod, Cause, Literal["now", "long"] | None]


@dataclass(frozen=True)
class StartTimes:
    """When each wait and each reason for keeping a worker began, by the API server's clock."""

    waits: Mapping[tuple[str, Shape, str], float] = field(default_factory=dict)
    kept: Mapping[tuple[str, str], float] = field(default_factory=dict)
    # By Pod: since when it has been idle, if a GPUPool may have it.
    idle: Mapping[str, float] = field(default_factory=dict)

    def with_waits(self, plan: ScalingPlan, now: float) -> "StartTimes":
        """Returns a copy with the start of each wait in the plan. New ones start now."""
        keys = ((entry.kind, entry.shape, entry.gang) for entry in pending_work(plan))
        return replace(self, waits=start_times(self.waits, keys, now))

    def with_kept(self, kept: Sequence[KeptPod], now: float) -> "StartTimes":
        """Returns a copy with the start of each Pod's reason. New ones start now."""
        keys = ((pod.name, cause.reason) for pod, cause, _ in kept)
        return replace(self, kept=start_times(self.kept, keys, now))

    def with_idle(self, plan: ScalingPlan) -> "StartTimes":
        """Returns a copy with the moment at which each worker that a pool may have fell idle."""
        idle: dict[str, float] = {}
        for removals in plan.scale_down.groups.values():
            for worker in (worker for worker, cause in removals.kept if yields_to_a_pool(cause)):
                since = plan.inputs.server_time - worker.idle_seconds
                known = self.idle.get(worker.pods[0].name, since)
                since = known if abs(known - since) < _SAME_MOMENT_SECONDS else since
                idle |= {pod.name: since for pod in worker.pods}
        return replace(self, idle=idle)

    def wait_start(self, entry: Waiting) -> float:
        return self.waits[entry.kind, entry.shape, entry.gang]


def build_report(
    plan: ScalingPlan,
    kept: Sequence[KeptPod],
    starts: StartTimes,
    decisions: Sequence[ReportedDecision],
    now: float,
    actors: Sequence[Actor] = (),
) -> Report:
    """Returns the report on a plan, with the oldest waits and the idle workers first."""
    waiting = sorted(reportable_waits(plan, starts, now), key=starts.wait_start)
    kept = sorted(kept, key=lambda k: _listing_order(k, starts))
    gpus, awaited, refused = gpu_usage(plan), awaited_replicas(plan), plan.state.scale_down.refused
    return Report(
        waiting=[_to_waiting_work(entry, starts) for entry in waiting[:MAX_ENTRIES]],
        waiting_omitted=len(waiting[MAX_ENTRIES:]),
        request_maker=guess_request_maker(actors) if plan.inputs.ray.requested else None,
        workers=[
            ReportedWorker(
                pod=pod.name,
                group=pod.group,
                reason=cause.reason[:_NAME_LENGTH],
                message=cause.message[:_TEXT_LENGTH],
                since=timestamp(starts.kept[pod.name, cause.reason]),
                idle=idle,
                held_by=_holders_of(cause),
                idle_since=micro_timestamp(at) if (at := starts.idle.get(pod.name)) else None,
                refused=refused.get(pod.name),
                detached_actor=_detached_actor_of(cause),
            )
            for pod, cause, idle in kept[:MAX_ENTRIES]
        ],
        workers_omitted=len(kept[MAX_ENTRIES:]),
        groups=[
            GroupUsage(
                name=group.name,
                busy=len(group.in_phase(Phase.BUSY)),
                idle=len(group.in_phase(Phase.IDLE)),
                gpus_allocated=gpus[group.name].allocated,
                gpus_used=gpus[group.name].used,
                awaited=awaited[group.name],
            )
            for group in plan.groups
        ],
        backed_off=sorted(plan.scale_up.backed_off),
        decisions=list(decisions),
    )


def reportable_waits(plan: ScalingPlan, starts: StartTimes, now: float) -> list[Waiting]:
    """Returns the pending work, but for what Ray has only just begun to place."""
    return [
        entry
        for entry in pending_work(plan)
        if entry.cause.reason != PLACING or now - starts.wait_start(entry) >= _PLACING_SECONDS
    ]


def kept_workers(plan: ScalingPlan, actors: Sequence[Actor]) -> Iterator[KeptPod]:
    """Yields each worker Pod that stays, with the reason and how long it has been idle."""
    by_node = defaultdict(list)
    for actor in actors:
        by_node[actor.node].append(actor)
    request = cause_for_request(plan.inputs.ray.requested, guess_request_maker(actors))
    reasons = [
        (worker, request if cause is NEEDED_BY_REQUEST else cause)
        for removals in plan.scale_down.groups.values()
        for worker, cause in removals.kept
    ]
    busy = (worker for group in plan.groups for worker in group.in_phase(Phase.BUSY))
    reasons += ((worker, why_busy(worker.nodes, by_node)) for worker in busy)
    for worker, cause in reasons:
        yield from ((pod, cause, _idle_label(worker)) for pod in worker.pods)
    for pod in plan.scale_down.forced.working:
        yield pod, _retiring_cause(plan.scale_down.forced.deadlines.get(pod.name)), None


def to_bounded_json(report: Report) -> str:
    """Returns the report's JSON, with its lists cut until a ConfigMap and its readers take it."""
    while True:
        text = report.model_dump_json(indent=1, exclude_none=True)
        if len(text.encode()) <= _MAX_BYTES:
            return text
        waiting, workers = len(report.waiting) // 2, len(report.workers) // 2
        shorter = {
            "waiting": report.waiting[:waiting],
            "waiting_omitted": report.waiting_omitted + len(report.waiting) - waiting,
            "workers": report.workers[:workers],
            "workers_omitted": report.workers_omitted + len(report.workers) - workers,
        }
        report = report.model_copy(update=shorter)


def bounded_decision(time: str, group: str, action: str, message: str) -> ReportedDecision:
    """Returns a decision with its texts cut. Anybody can write those that a restart reads."""
    group, message = group[:_TEXT_LENGTH], message[:_TEXT_LENGTH]
    time, action = time[:_NAME_LENGTH], action[:_NAME_LENGTH]
    return ReportedDecision(time=time, group=group, action=action, message=message)


def _retiring_cause(deadline: float | None) -> Cause:
    if deadline is None:
        return Cause("Retiring", "it takes no new work, and goes when its work has ended")
    message = f"it takes no new work, and work that still runs at {timestamp(deadline)} is killed"
    return Cause("Retiring", message)


def _to_waiting_work(entry: Waiting, starts: StartTimes) -> WaitingWork:
    amounts = list(entry.shape.resources().items())[:_RESOURCES_SHOWN]
    selector = ",".join(map("=".join, written(entry.shape.selectors[0]).items()))
    return WaitingWork(
        kind=entry.kind,
        resources={name[:_NAME_LENGTH]: amount for name, amount in amounts},
        label_selector=selector[:_TEXT_LENGTH] or None,
        placement_group=entry.gang or None,
        groups=list(entry.groups[:_GROUPS_SHOWN]),
        count=entry.count,
        reason=entry.cause.reason,
        message=entry.cause.message[:_TEXT_LENGTH],
        since=timestamp(starts.wait_start(entry)),
    )


def _holders_of(cause: Cause) -> list[str] | None:
    return list(cause.holders[:_HOLDERS_SHOWN]) if isinstance(cause, CauseWithHolders) else None


def _detached_actor_of(cause: Cause) -> DetachedActor | None:
    if not (actor := cause.detached if isinstance(cause, CauseWithHolders) else None):
        return None
    since = timestamp(actor.started) if actor.started else None
    return DetachedActor(name=(actor.name or actor.class_name)[:_NAME_LENGTH], since=since)


def _listing_order(kept: KeptPod, starts: StartTimes) -> tuple[object, ...]:
    """Puts first the workers that a pool has asked for or may ask for, and the busy ones last."""
    pod, cause, idle = kept
    for_pool = not pod.pool.reclaim, pod.name not in starts.idle
    return *for_pool, not idle, cause.reason == "Busy", pod.name


def _idle_label(worker: Worker) -> Literal["now", "long"] | None:
    """Returns the report's `idle` field: "now", "long" after some seconds, or None if not idle."""
    if worker.phase != Phase.IDLE:
        return None
    return "long" if worker.idle_seconds >= _LONG_IDLE_SECONDS else "now"
