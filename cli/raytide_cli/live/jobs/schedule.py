"""Finds when a RayCronJob runs next, and why a run does not start."""

from raytide.api.raycronjob.spec import FORBID
from raytide.api.raycronjob.status import ConditionType
from raytide.meta.errors import SpecError
from raytide.meta.times import parse_timestamp, timestamp
from raytide_cli.live.findings import Blocker
from raytide_cli.live.jobs.advice import ADVISOR, blocker
from raytide_cli.live.jobs.observation import CronJobObservation
from raytide_cli.live.owners import ownership

_REASONS = {
    "SuspendedRayCronJob": "Suspended",
    "FailedCreate": "Blocked",
    "FailedDelete": "Blocked",
}


def next_run(seen: CronJobObservation) -> str | None:
    """Returns the next time of the schedule, unless no run can start then."""
    schedule = seen.cron_job.schedule
    if schedule is None or seen.deleted or seen.spec_field("suspend"):
        return None
    tick = schedule.next_tick(_last_run(seen), seen.now)
    return None if tick is None else timestamp(tick)


def schedule_problems(seen: CronJobObservation) -> list[Blocker]:
    if seen.deleted:
        return [ownership.deletion_problem(seen, ADVISOR)]
    status, errors = seen.status, seen.cron_job.errors
    if status.observed_generation == seen.metadata["generation"]:
        for kind in (ConditionType.SPEC_VALID, ConditionType.ON_SCHEDULE):
            if (found := status.condition(kind)) and found.status == "False":
                is_invalid = kind == ConditionType.SPEC_VALID
                reason = "InvalidSpec" if is_invalid else _REASONS.get(found.reason, found.reason)
                seconds = seen.seconds_since(found.last_transition_time)
                return [blocker(reason, found.message, seconds=seconds)]
    elif errors:
        return [blocker("InvalidSpec", str(SpecError(errors)))]
    elif seen.spec_field("suspend"):
        return [blocker("Suspended", "spec.suspend is true")]
    # KubeRay's CRD keeps no conditions, so there only a run that is late shows a problem.
    if status.crd_revision and not (status.observed_generation or status.last_schedule_time):
        return [ownership.why_not_picked_up(seen, ADVISOR)]
    return [late] if (late := _late_run(seen)) else []


def _last_run(seen: CronJobObservation) -> float:
    text = seen.status.last_schedule_time or seen.metadata["creationTimestamp"]
    return parse_timestamp(text) or 0.0


def _late_run(seen: CronJobObservation) -> Blocker | None:
    """Returns why a run that is due has no RayJob, where no condition says."""
    spec, schedule, last = seen.cron_job.spec, seen.cron_job.schedule, _last_run(seen)
    due = schedule.latest_tick(last, seen.now - ownership.REACTION_SECONDS) if schedule else None
    # RayJobs' names allow one run in each minute.
    if spec is None or due is None or (seen.status.last_schedule_time and due // 60 == last // 60):
        return None
    run, seconds = f"the run of {timestamp(due)}", int(seen.now - due)
    if spec.starting_deadline_seconds is not None and not seen.status.crd_revision:
        deadline = spec.starting_deadline_seconds
        if seconds > deadline and not seen.left_alone:
            cause = f"{run} is skipped, as it did not start within {deadline} s"
            return blocker("MissSchedule", cause, seconds=seconds)
    if spec.concurrency_policy == FORBID and seen.active:
        cause = f"{run} waits for {seen.active[-1].metadata['name']} to finish"
        return blocker("JobAlreadyActive", cause, seconds=seconds)
    if seen.status.observed_generation:
        return blocker("OperatorBehind", f"{run} has not started", seconds=seconds)
    cause = f"{run} has not started; {seen.left_alone or 'Raytide has not taken it over'}"
    return blocker("LeftToKubeRay", cause, seconds=seconds)
