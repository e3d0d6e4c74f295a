"""Prints RayJobs and RayCronJobs for people."""

from collections.abc import Sequence

from raytide.api.rayjob.status import Deployment
from raytide_cli import terminal
from raytide_cli.live import printing
from raytide_cli.live.jobs.summary import (
    CronJobSummary,
    JobSummary,
)
from raytide_cli.live.owners.printing import print_facts, print_list, print_message
from raytide_cli.terminal import number_or_dash, print_line


def print_job(job: JobSummary) -> None:
    print_line(f"RayJob {job.namespace}/{job.name}", bold=True)
    print_facts(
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
        print_message((job.message or "").rstrip().split("\n")[has_failed:])
    printing.print_deadlines_and_notices(job.deadlines, job.notices)
    printing.print_not_shown(job.missing)


def print_cron_job(cron_job: CronJobSummary) -> None:
    print_line(f"RayCronJob {cron_job.namespace}/{cron_job.name}", bold=True)
    print_facts(
        State=cron_job.state,
        Schedule=f"{cron_job.schedule} ({cron_job.time_zone or 'UTC'})",
        Active=str(len(cron_job.active)),
        GPUs=number_or_dash(cron_job.gpus_held),
    )
    last, success = cron_job.last_schedule_time, cron_job.last_successful_time
    print_facts(**{"Next run": cron_job.next_schedule_time, "Last": last, "Last success": success})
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
    print_list("RAYJOB", jobs, titles, rows, with_namespace)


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
    print_list("RAYCRONJOB", cron_jobs, titles, rows, with_namespace)


def _attempts(job: JobSummary) -> str:
    return f"{job.attempts}/{job.max_attempts}"
