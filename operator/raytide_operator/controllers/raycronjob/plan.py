"""Deciding which RayJob a RayCronJob creates now, and which of its RayJobs it deletes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from raytide.api.raycronjob.schedule import Schedule
from raytide.api.raycronjob.spec import FORBID, REPLACE, RayCronJob, RayCronJobSpec
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp

SCHEDULED, SUSPENDED = "Scheduled", "SuspendedRayCronJob"
INVALID, ALREADY_ACTIVE, MISSED = "InvalidRayCronJobSpec", "JobAlreadyActive", "MissSchedule"
FAILED_CREATE = "FailedCreate"


@dataclass(frozen=True, kw_only=True)
class OwnedJob:
    """What a RayCronJob needs to know of one of its RayJobs."""

    name: str
    uid: str
    version: str = field(default="", compare=False)
    created: float = 0.0
    # None if the RayJob has the owner, but not the name of a tick.
    tick: float | None = None
    finished: bool = False
    succeeded: bool = False
    ended: float | None = None
    deleting: bool = False
    cluster_name: str = ""
    keeps_cluster: bool = False


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    cron_job: RayCronJob
    now: float
    created: float
    deleting: bool = False
    # The latest tick that is known to have got a RayJob, which may since have been deleted.
    last_tick: float | None = None
    last_success: float | None = None
    # Oldest first.
    jobs: Sequence[OwnedJob] = ()

    @property
    def active(self) -> list[OwnedJob]:
        return [job for job in self.jobs if not job.finished]


@dataclass(frozen=True, kw_only=True)
class Plan:
    # Where the schedule stands, if no RayJob is to be created now.
    cause: Cause
    # The tick to create a RayJob for, and the RayJobs to delete before that.
    tick: float | None = None
    replaced: Sequence[OwnedJob] = ()
    # When the plan changes, even if no object does.
    due_again: float | None = None


def plan_tick(snapshot: Snapshot) -> Plan:
    """Decides on the latest tick that has had no RayJob. Earlier ones never get one."""
    spec, schedule = snapshot.cron_job.spec, snapshot.cron_job.schedule
    if spec is None or schedule is None:
        return Plan(cause=Cause(INVALID, "No RayJob is created until the spec is valid."))
    if snapshot.deleting:
        return Plan(cause=Cause("Deleting", "The RayCronJob is being deleted."))
    if spec.suspend:
        return Plan(cause=Cause(SUSPENDED, "No RayJob is created while suspend is set."))
    due, upcoming = _ticks(schedule, snapshot)
    if due is not None:
        return _plan_due(snapshot, spec, due, upcoming)
    if upcoming is None:
        return Plan(cause=Cause("NeverDue", "No time to come matches the schedule."))
    return Plan(cause=Cause(SCHEDULED, _next_run(upcoming)), due_again=upcoming)


def past_history_limits(snapshot: Snapshot) -> Iterator[OwnedJob]:
    """Yields the finished RayJobs to delete. One stays for as long as it keeps its cluster."""
    spec = snapshot.cron_job.spec
    if spec is None or snapshot.deleting:
        return
    finished = [job for job in reversed(snapshot.jobs) if job.finished and not job.deleting]
    limits = {True: spec.successful_jobs_history_limit, False: spec.failed_jobs_history_limit}
    for succeeded, limit in limits.items():
        if limit is not None:
            older = [job for job in finished if job.succeeded == succeeded][limit:]
            yield from (job for job in reversed(older) if not job.keeps_cluster)


def _ticks(schedule: Schedule, snapshot: Snapshot) -> tuple[float | None, float | None]:
    """Returns the tick that is due, and the next one. RayJobs' names allow one in each minute."""
    last, now = snapshot.last_tick, snapshot.now
    since = snapshot.created if last is None else last
    taken_until = since if last is None else last // 60 * 60 + 59
    due = schedule.latest_tick(since, now)
    upcoming = schedule.next_tick(since, max(now, taken_until))
    return due if due is not None and due > taken_until else None, upcoming


def _plan_due(snapshot: Snapshot, spec: RayCronJobSpec, due: float, upcoming: float | None) -> Plan:
    run, then = f"The run of {timestamp(due)}", _next_run(upcoming)
    seconds = spec.starting_deadline_seconds
    too_late = math.inf if seconds is None else due + seconds + 1
    if snapshot.now >= too_late:
        cause = Cause(MISSED, f"{run} is skipped, as it did not start within {seconds} s. {then}")
        return Plan(cause=cause, due_again=upcoming)
    due_again = min(too_late, upcoming or math.inf)
    if spec.concurrency_policy == FORBID and (active := snapshot.active):
        cause = Cause(ALREADY_ACTIVE, f"{run} waits for {active[-1].name} to finish. {then}")
        return Plan(cause=cause, due_again=due_again)
    replaced = snapshot.active if spec.concurrency_policy == REPLACE else []
    return Plan(
        cause=Cause(SCHEDULED, f"{run} is starting. {then}"),
        tick=due,
        replaced=[job for job in replaced if not job.deleting],
        due_again=due_again,
    )


def _next_run(tick: float | None) -> str:
    return "No other is to come." if tick is None else f"The next run is at {timestamp(tick)}."
