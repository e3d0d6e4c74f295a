"""Working out, from what was observed, where each piece of work waits and why."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from raytide.api import names
from raytide.api.base import ApiModel
from raytide.api.report import Report, WaitingWork
from raytide.api.times import seconds_of
from raytide.diagnosis import obstacles
from raytide.diagnosis.obstacles import Obstacle
from raytide_cli.live import advice, health
from raytide_cli.live.observation import Observation


class Finding(ApiModel):
    hop: str
    reason: str
    cause: str
    advice: str
    seconds: int | None = None


class Wait(Finding):
    kind: str
    count: int
    resources: dict[str, float] | None = None
    label_selector: str | None = None
    placement_group: str | None = None
    group: str | None = None


class Kept(ApiModel):
    pod: str
    group: str
    reason: str
    cause: str
    advice: str
    seconds: int | None = None


class Diagnosis(ApiModel):
    namespace: str
    name: str
    # What holds up the cluster as a whole.
    problems: list[Finding]
    waiting: list[Wait]
    kept_workers: list[Kept]
    # What this diagnosis could not see.
    missing: list[str]


def diagnose(seen: Observation) -> Diagnosis:
    report = health.trusted_report(seen) or Report()
    waiting = [_wait(seen, entry) for entry in report.waiting]
    explained = {group for entry in report.waiting for group in entry.groups}
    waiting += (wait for wait in _short_groups(seen) if wait.group not in explained)
    return Diagnosis(
        **seen.identity,
        problems=[Finding(**_advised(problem)) for problem in health.problems(seen)],
        waiting=waiting,
        kept_workers=[
            Kept(
                pod=worker.pod,
                group=worker.group,
                reason=worker.reason,
                cause=worker.message,
                advice=advice.KEPT[worker.reason],
                seconds=_age(worker.since, seen.now),
            )
            for worker in report.workers
            if worker.reason in advice.KEPT
        ],
        missing=list(health.blind_spots(seen)),
    )


def _wait(seen: Observation, entry: WaitingWork) -> Wait:
    seconds = _age(entry.since, seen.now)
    by_group = {_obstacle(seen, group): group for group in entry.groups}
    obstacle = obstacles.worst(by_group) if by_group else Obstacle(entry.reason, entry.message)
    return Wait(
        **_advised(obstacle, by_group.get(obstacle)),
        seconds=seconds,
        kind=entry.kind,
        count=entry.count,
        resources=entry.resources,
        label_selector=entry.label_selector,
        placement_group=entry.placement_group,
        group=by_group.get(obstacle),
    )


def _short_groups(seen: Observation) -> Iterator[Wait]:
    """Workers that are missing whatever Ray wants: a minimum, a fixed size, or an unseen demand."""
    lacking = {
        g.group_name: g.desired - g.ready for g in seen.status.worker_groups or () if g.reason
    }
    for group in sorted({*lacking, *(pod.group for pod in seen.pods if not pod.is_head)}):
        coming = seen.coming(group)
        if count := max(lacking.get(group, 0), len(coming)):
            seconds = int(max(0, *(seen.now - pod.created for pod in coming))) if coming else None
            found = _advised(_obstacle(seen, group), group)
            yield Wait(**found, seconds=seconds, kind="worker", count=count, group=group)


def _obstacle(seen: Observation, group: str) -> Obstacle:
    coming = seen.coming(group)
    obstacle = obstacles.obstacle_of(group, coming, seen.status, seen.now)
    if obstacle.reason not in (
        *obstacles.ON_THEIR_WAY,
        obstacles.NOT_STARTING,
        obstacles.NOT_JOINING,
    ):
        return obstacle
    for pod in coming:
        line = seen.last_lines.get(pod.name, "")
        if line.startswith(names.WAITING_FOR_HEAD):
            address = line.removeprefix(names.WAITING_FOR_HEAD).strip()
            return Obstacle("HeadUnreachable", f"{pod.name} cannot connect to {address}", pod.name)
    if obstacle.reason == obstacles.CREATING and seen.operator_behind:
        return replace(obstacle, reason="OperatorBehind")
    if last := seen.last_lines.get(obstacle.pod or ""):
        return replace(obstacle, cause=f"{obstacle.cause}; its log ends: {last}")
    return obstacle


def _advised(obstacle: Obstacle, group: str | None = None) -> dict[str, Any]:
    hop, text = advice.WAITS.get(obstacle.reason, advice.UNKNOWN)
    remedy = text.format(group=f"group {group}", pod=obstacle.pod or "POD")
    return {"hop": hop, "reason": obstacle.reason, "cause": obstacle.cause, "advice": remedy}


def _age(since: str | None, now: float) -> int | None:
    moment = seconds_of(since)
    return None if moment is None else max(0, int(now - moment))
