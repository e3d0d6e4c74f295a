"""Gathers all findings about a RayJob or a RayCronJob. Their JSON is part of the output."""

from typing import Literal

from pydantic import Field

from raytide.api.rayjob.status import Deployment
from raytide.meta.base import Json
from raytide_cli.live.diagnosis import Diagnosis, diagnose
from raytide_cli.live.findings import Deadline, Notice
from raytide_cli.live.jobs import notices, schedule
from raytide_cli.live.jobs.advice import ADVISOR
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation
from raytide_cli.live.jobs.problems import problems_of
from raytide_cli.live.overview import Overview, overview_of
from raytide_cli.live.owners.summary import Summary, gpus_of, not_shown, summary_fields


class JobSummary(Summary):
    kind: Literal["RayJob"] = "RayJob"
    # Ray's own status, and its message or the operator's.
    job_status: str | None = None
    message: str | None = None
    ray_cluster_name: str | None = None
    # How many attempts have begun, and how many backoffLimit allows.
    attempts: int = 0
    max_attempts: int = 1
    deadlines: list[Deadline] = Field(default_factory=list)
    notices: list[Notice] = Field(default_factory=list)


class JobDiagnosis(JobSummary):
    cluster: Diagnosis | None = None


class JobOverview(JobSummary):
    cluster: Overview | None = None


class CronJobSummary(Summary):
    kind: Literal["RayCronJob"] = "RayCronJob"
    schedule: str | None = None
    time_zone: str | None = None
    last_schedule_time: str | None = None
    last_successful_time: str | None = None
    next_schedule_time: str | None = None
    # The names of its unfinished RayJobs.
    active: list[str] = Field(default_factory=list)


class CronJobDiagnosis(CronJobSummary):
    # The unfinished ones, those that still hold GPUs, and the latest.
    jobs: list[JobDiagnosis] = Field(default_factory=list)


class CronJobOverview(CronJobSummary):
    jobs: list[JobOverview] = Field(default_factory=list)


def diagnose_job(seen: JobObservation) -> JobDiagnosis:
    return JobDiagnosis(
        **_job_fields(seen), cluster=diagnose(seen.cluster) if seen.cluster else None
    )


def job_overview(seen: JobObservation) -> JobOverview:
    cluster = overview_of(seen.cluster) if seen.cluster else None
    return JobOverview(**_job_fields(seen), cluster=cluster)


def diagnose_cron_job(seen: CronJobObservation) -> CronJobDiagnosis:
    return CronJobDiagnosis(**_cron_job_fields(seen), jobs=list(map(diagnose_job, _current(seen))))


def cron_job_overview(seen: CronJobObservation) -> CronJobOverview:
    return CronJobOverview(**_cron_job_fields(seen), jobs=list(map(job_overview, _current(seen))))


def _current(seen: CronJobObservation) -> list[JobObservation]:
    return [job for job in seen.jobs if not job.is_finished or _gpus(job) or job is seen.jobs[-1]]


def _job_fields(seen: JobObservation) -> Json:
    return summary_fields(seen, _job_findings, ADVISOR)


def _cron_job_fields(seen: CronJobObservation) -> Json:
    return summary_fields(seen, _cron_job_findings, ADVISOR)


def _gpus(seen: JobObservation) -> float | None:
    """Returns the GPUs of the cluster that the job has made."""
    if cluster := seen.own_cluster:
        return gpus_of(cluster)
    return None if seen.spec_field("clusterSelector") or "rayclusters" in seen.forbidden else 0.0


def _job_findings(seen: JobObservation) -> Json:
    status, gpus = seen.status, _gpus(seen)
    is_counted = status.state in (Deployment.FAILED, Deployment.RETRYING)
    has_begun = bool(status.ray_cluster_name) and not is_counted
    return {
        "state": "Terminating" if seen.deleted else status.state or "New",
        "gpus_held": gpus,
        "problems": problems_of(seen),
        "missing": not_shown(seen.forbidden, notices.NEEDED_FOR),
        "job_status": status.job_status or None,
        "message": status.message or None,
        "ray_cluster_name": status.ray_cluster_name or None,
        "attempts": status.failed + has_begun,
        "max_attempts": seen.job.spec.backoff_limit + 1,
        "deadlines": list(notices.deadlines_of(seen)),
        "notices": list(notices.notices_of(seen, gpus)),
    }


def _cron_job_findings(seen: CronJobObservation) -> Json:
    problems, held = schedule.schedule_problems(seen), [_gpus(job) for job in seen.jobs]
    written = {name: seen.spec_field(name) for name in ("schedule", "timeZone")}
    active = [job.metadata["name"] for job in seen.active]
    is_hidden = "rayjobs" in seen.forbidden
    return {name: text for name, text in written.items() if isinstance(text, str)} | {
        "state": problems[0].reason if problems else "Scheduled",
        "gpus_held": None if is_hidden or None in held else float(sum(filter(None, held))),
        "problems": problems,
        "missing": not_shown(seen.forbidden, notices.NEEDED_FOR),
        "last_schedule_time": seen.status.last_schedule_time,
        "last_successful_time": seen.status.last_successful_time,
        "next_schedule_time": schedule.next_run(seen),
        "active": [job.name for job in seen.status.active] if is_hidden else active,
    }
