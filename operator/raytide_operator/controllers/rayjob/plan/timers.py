"""The timers of a RayJob, and when it has to be looked at again."""

from collections.abc import Iterator, Mapping

from raytide.api.rayjob.status import Deployment, JobStatus
from raytide_operator.controllers.rayjob.plan import cleanup, readiness, transitions
from raytide_operator.controllers.rayjob.plan.agent import SILENT_SECONDS
from raytide_operator.controllers.rayjob.plan.objects import PENDING_SECONDS, REPLACE_SECONDS
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot, Timer
from raytide_operator.controllers.rayjob.plan.submission import (
    awaits_submitters_end,
    is_stopped,
    must_stop,
)

# How long a new agent may take to report before the status says so.
FIRST_REPORT_SECONDS = 20
# An error that has stayed away for this long is over.
_RECOVERY_SECONDS = 60
# How long the deletion of a RayJob waits for its driver to stop. Its own cluster goes anyway.
_DELETION_SECONDS = {True: 30, False: 5}
# No watch may tell of the end of a submitter that was read past the caches.
_SUBMITTER_POLL_SECONDS = 5


def next_timers(snapshot: Snapshot) -> Mapping[Timer, float]:
    """Returns when each timer that runs now was started."""
    is_starting = snapshot.state == Deployment.INITIALIZING
    has_error = is_starting and readiness.pod_error(snapshot) is not None
    # An error comes and goes as its container restarts.
    may_return = snapshot.elapsed(Timer.POD_RECOVERY) < _RECOVERY_SECONDS
    had_error = is_starting and Timer.POD_ERROR in snapshot.timers and may_return
    running = {
        Timer.POD_ERROR: has_error or had_error,
        Timer.POD_RECOVERY: had_error and not has_error,
        Timer.STOP: snapshot.may_be_submitted and must_stop(snapshot),
        Timer.PENDING: snapshot.status.job_status == JobStatus.PENDING,
        Timer.RESULT: snapshot.has_result,
        Timer.SILENCE: snapshot.may_be_submitted and not is_stopped(snapshot),
    }
    return {timer: snapshot.timers.get(timer, snapshot.now) for timer in running if running[timer]}


def deletion_wait(snapshot: Snapshot) -> float:
    """Returns for how many more seconds a deleted RayJob may wait for its driver to stop."""
    if is_stopped(snapshot) or (snapshot.has_result and snapshot.report is None):
        return 0
    return max(0, _DELETION_SECONDS[snapshot.shares_cluster] - snapshot.elapsed(Timer.STOP))


def seconds_to_requeue(snapshot: Snapshot) -> float | None:
    """Returns the seconds until the next thing is due that no watch will tell of."""
    waits = [seconds for seconds in _waits(snapshot) if seconds > 0]
    return min(waits) + 0.01 if waits else None


def _waits(snapshot: Snapshot) -> Iterator[float]:
    spec, now = snapshot.job.spec, snapshot.now
    limits = {
        Timer.POD_ERROR: [spec.start_error_deadline_seconds or 0],
        Timer.POD_RECOVERY: [_RECOVERY_SECONDS],
        Timer.PENDING: [PENDING_SECONDS],
        Timer.STOP: [transitions.DEADLINE_STOP_SECONDS, transitions.PATIENCE_SECONDS],
        Timer.SILENCE: [FIRST_REPORT_SECONDS, SILENT_SECONDS],
    }
    if snapshot.is_finished or snapshot.has_result:
        log = cleanup.log_seconds(snapshot)
        ends = [transitions.FINAL_STATUS_DELAY, cleanup.LOG_SECONDS, log, log + cleanup.LOG_SECONDS]
        ends += (cleanup.CLIENT_SECONDS, *cleanup.policy_delays(snapshot).values())
        yield from (seconds - snapshot.since_end for seconds in ends)
    if awaits_submitters_end(snapshot) and transitions.waits_for_stop(snapshot):
        yield _SUBMITTER_POLL_SECONDS
    if snapshot.submitter and snapshot.submitter.failure:
        yield snapshot.submitter.created + REPLACE_SECONDS - now
    for timer in snapshot.timers.keys() & limits.keys():
        yield from (seconds - snapshot.elapsed(timer) for seconds in limits[timer])
    deadlines = [snapshot.active_deadline, snapshot.after_start(spec.pre_running_deadline_seconds)]
    if snapshot.state not in Deployment.ACTIVE:
        gone = (pod.deletion_timestamp for pod in snapshot.pods)
        deadlines = [moment and moment + transitions.PATIENCE_SECONDS for moment in gone]
    deadlines += (p.running_since and p.running_since + SILENT_SECONDS for p in snapshot.agent_pods)
    yield from (deadline - now for deadline in deadlines if deadline)
