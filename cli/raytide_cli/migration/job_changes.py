"""Works out what Raytide would do with a RayJob or a RayCronJob if it took that over."""

from collections.abc import Iterable, Iterator, Sequence

from raytide.api.raycronjob.status import read_cron_job_status
from raytide.api.rayjob.deletion import POLICY_ORDER
from raytide.api.rayjob.spec import HTTP_MODE, RayJob
from raytide.api.rayjob.status import Deployment, RayJobStatus, read_job_status
from raytide.build.options import BuildOptions
from raytide.build.rayjob.warnings import job_warnings
from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.errors import FieldError
from raytide.meta.owners import is_controlled_by
from raytide.meta.times import parse_timestamp, timestamp
from raytide.rayconfig.job_deletion import deletion_delays
from raytide.validation.raycronjob import in_cron_job, parse_cron_job
from raytide.validation.rayjob import parse_job
from raytide_cli.migration.report import TakeoverReport

_WATCHED = "it is only watched, by an agent in a Pod of its own, and no Pod restarts"
_ENDING = (Deployment.RETRYING, Deployment.SUSPENDING)


def assess_job(
    body: Json, clusters: Sequence[Json], options: BuildOptions, now: float
) -> TakeoverReport:
    """Returns what a takeover does to a RayJob. `clusters` are those of its namespace."""
    job, status = parse_job(body, options), read_job_status(body)
    if job.spec.managed_by == names.MULTIKUEUE:
        return TakeoverReport.left_to_multikueue(body)
    if status.observed_generation:
        return TakeoverReport.already_ours(body)
    state = status.state_before_validation
    if state in Deployment.FINISHED:
        owned = (c for c in clusters if is_controlled_by(c["metadata"], body["metadata"]))
        cluster = next((c for c in owned if "deletionTimestamp" not in c["metadata"]), None)
        deletions = _deletions(job, state, status, cluster, now)
        return TakeoverReport.of(body, "it has finished, and does not run again", deletions)
    has_begun = bool(status.dashboard_url) and state not in _ENDING
    effect = "the field counts as unset, and no new attempt starts" if has_begun else "it waits"
    changes = list(_refusals(job.errors, f"{effect} until that is corrected"))
    if state == Deployment.VALIDATION_FAILED and not job.errors:
        when = "once it is resumed" if job.spec.suspend else "at once"
        changes += [f"KubeRay refused it, and Raytide starts it {when}: delete it if unwanted"]
    warnings = () if has_begun else map(str, job_warnings(job, options))
    return TakeoverReport.of(body, _takeover(job, state, status), [*changes, *warnings])


def assess_cron_job(body: Json, options: BuildOptions, now: float) -> TakeoverReport:
    """Returns what a takeover does to a RayCronJob."""
    cron_job, status = parse_cron_job(body, options), read_cron_job_status(body)
    if status.observed_generation:
        return TakeoverReport.already_ours(body)
    if not (cron_job.spec and cron_job.schedule):
        refusals = _refusals(cron_job.errors, "no run starts until that is corrected")
        return TakeoverReport.of(body, "it creates no RayJob", refusals)
    last = parse_timestamp(status.last_schedule_time or body["metadata"]["creationTimestamp"]) or 0
    takeover = "its schedule goes on" + ("" if cron_job.spec.time_zone else ", in UTC")
    warnings = job_warnings(parse_job(cron_job.job_template, options), options)
    changes = [str(in_cron_job(warning)) for warning in warnings]
    if cron_job.spec.suspend:
        takeover = "it stays suspended"
    if missed := cron_job.schedule.latest_tick(last, now):
        text = f"of the runs that it has missed, only that of {timestamp(missed)} is made up"
        changes.insert(0, text)
    return TakeoverReport.of(body, takeover, changes)


def _takeover(job: RayJob, state: str, status: RayJobStatus) -> str:
    if state == Deployment.WAITING:
        return f"it still waits for spec.jobId. Then {_WATCHED}"
    if state in Deployment.ACTIVE and status.dashboard_url:
        if job.mode == HTTP_MODE and not status.job_status:
            return "it is submitted if Ray has surely never had it, and else watched or failed"
        return _WATCHED
    if job.errors:
        return "it does not start"
    if job.spec.suspend:
        return "it stays suspended, and Raytide starts it once it is resumed"
    if state == Deployment.INITIALIZING:
        return "it keeps its cluster, and runs once that is ready"
    return "Raytide starts its next attempt" if state in _ENDING else "Raytide starts it"


def _refusals(errors: Iterable[FieldError], effect: str) -> Iterator[str]:
    return (f"Raytide refuses {error}; {effect}" for error in errors)


def _deletions(
    job: RayJob, state: str, status: RayJobStatus, cluster: Json | None, now: float
) -> Iterator[str]:
    """Yields what Raytide would delete of a finished job, and when."""
    subjects = {"DeleteSelf": "the RayJob"}
    if cluster:
        name, groups = cluster["metadata"]["name"], cluster["spec"].get("workerGroupSpecs") or ()
        subjects["DeleteSelf"] = f"the RayJob, with RayCluster {name},"
        subjects["DeleteCluster"] = f"RayCluster {name}"
        if not all(group.get("suspend") for group in groups):
            subjects["DeleteWorkers"] = f"the workers of RayCluster {name}"
    delays, end = deletion_delays(job, state, status.job_status), parse_timestamp(status.end_time)
    for policy in (each for each in POLICY_ORDER if each in delays and each in subjects):
        due = (end or now) + delays[policy]
        when = "at once" if due <= now else f"at {timestamp(due)}"
        yield f"Raytide deletes {subjects[policy]} {when}, as its spec asks: edit that to keep it"
