"""Prints RayJobs and RayCronJobs for people."""

from collections.abc import Iterator, Sequence

from raytide.api.rayjob.status import Deployment
from raytide.meta.base import ApiModel
from raytide_cli import terminal
from raytide_cli.live import printing
from raytide_cli.live.jobs.summary import (
    CronJobDiagnosis,
    CronJobOverview,
    CronJobSummary,
    JobDiagnosis,
    JobOverview,
    JobSummary,
    Summary,
)
from raytide_cli.terminal import number_or_dash, print_line

_LOG_LINES = 40
_IDENTITY = {"namespace", "name"}


def in_reading_order(found: Sequence[ApiModel]) -> list[ApiModel]:
    """Returns each object once: a RayCronJob before its jobs, and a job before its cluster."""

    def with_parts(item: ApiModel) -> Iterator[ApiModel]:
        yield item
        if isinstance(item, CronJobDiagnosis | CronJobOverview):
            for job in item.jobs:
                yield from with_parts(job)
        elif isinstance(item, JobDiagnosis | JobOverview) and item.cluster:
            yield from [item.cluster] if item.state not in Deployment.FINISHED else []

    first = sorted(
        found, key=lambda i: (not isinstance(i, CronJobSummary), not isinstance(i, Summary))
    )
    parts = (part for item in first for part in with_parts(item))
    return list({(type(p), *p.model_dump(include=_IDENTITY).values()): p for p in parts}.values())


def print_job(job: JobSummary) -> None:
    print_line(f"RayJob {job.namespace}/{job.name}", bold=True)
    _print_facts(
        State=job.state,
        Ray=job.job_status,
        Cluster=job.ray_cluster_name,
        Attempts=_attempts(job),
        GPUs=number_or_dash(job.gpus_held),
    )
    has_failed = job.state == Deployment.FAILED
    for problem in job.problems:
        title = "The job has failed" if has_failed else "The job is held up"
        printing.print_finding(title + printing.age_suffix(problem.seconds), problem)
    # A failure's cause is the first line of its message.
    if has_failed or job.state == Deployment.RETRYING:
        _print_message((job.message or "").rstrip().split("\n")[has_failed:])
    printing.print_deadlines_and_notices(job.deadlines, job.notices)
    printing.print_not_shown(job.missing)


def print_cron_job(cron_job: CronJobSummary) -> None:
    print_line(f"RayCronJob {cron_job.namespace}/{cron_job.name}", bold=True)
    _print_facts(
        State=cron_job.state,
        Schedule=f"{cron_job.schedule} ({cron_job.time_zone or 'UTC'})",
        Active=str(len(cron_job.active)),
        GPUs=number_or_dash(cron_job.gpus_held),
    )
    last, success = cron_job.last_schedule_time, cron_job.last_successful_time
    _print_facts(**{"Next run": cron_job.next_schedule_time, "Last": last, "Last success": success})
    for problem in cron_job.problems:
        printing.print_finding(f"No run starts{printing.age_suffix(problem.seconds)}", problem)
    printing.print_not_shown(cron_job.missing)


def print_job_list(jobs: Sequence[JobSummary], *, with_namespace: bool) -> None:
    titles = ["STATE", "RAY", "CLUSTER", "ATTEMPTS", "GPUS", "AGE", "NOTES"]
    rows = [
        [
            *(job.state, job.job_status or "-", job.ray_cluster_name or "-", _attempts(job)),
            *(number_or_dash(job.gpus_held), terminal.format_duration(job.age_seconds)),
            "; ".join(finding.reason for finding in (*job.problems, *job.notices)) or "-",
        ]
        for job in jobs
    ]
    _print_list("RAYJOB", jobs, titles, rows, with_namespace)


def print_cron_job_list(cron_jobs: Sequence[CronJobSummary], *, with_namespace: bool) -> None:
    titles = ["STATE", "SCHEDULE", "ACTIVE", "GPUS", "LAST", "NEXT", "AGE"]
    rows = [
        [
            *(each.state, each.schedule or "-", str(len(each.active))),
            *(number_or_dash(each.gpus_held), each.last_schedule_time or "-"),
            *(each.next_schedule_time or "-", terminal.format_duration(each.age_seconds)),
        ]
        for each in cron_jobs
    ]
    _print_list("RAYCRONJOB", cron_jobs, titles, rows, with_namespace)


def _print_list(
    kind: str,
    items: Sequence[Summary],
    titles: list[str],
    rows: list[list[str]],
    with_namespace: bool,
) -> None:
    first = 0 if with_namespace else 1
    named = ([item.namespace, item.name, *row] for item, row in zip(items, rows, strict=True))
    terminal.print_table(["NAMESPACE", kind, *titles][first:], (row[first:] for row in named))


def _attempts(job: JobSummary) -> str:
    return f"{job.attempts}/{job.max_attempts}"


def _print_facts(**facts: str | None) -> None:
    print_line("   ".join(f"{name}: {value or '-'}" for name, value in facts.items()))


def _print_message(lines: Sequence[str]) -> None:
    """Prints the end of Ray's message, behind a bar so that no log can pass for a finding."""
    if len(lines) > _LOG_LINES:
        print_line(f"  --output=json has the {len(lines) - _LOG_LINES} lines before these:")
    for line in lines[-_LOG_LINES:]:
        print_line(f"  | {line}".rstrip())
