"""The entry point of raytide-job-log, which prints the log of a job that Ray already has."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Callable

from raytide.meta.limits import quoted, shortened
from raytide_agent.arguments import handle_help
from raytide_agent.dashboard import Dashboard, connect_dashboard
from raytide_agent.job.log_copier import LogCopier
from raytide_agent.job.pace import poll_pause
from raytide_agent.replies import DashboardError, JobRecord
from raytide_agent.settings import DashboardSettings, SettingsError, read_job_log_settings
from raytide_agent.stdout import write_stdout

UNREACHABLE_SECONDS = 120


def main() -> None:
    # As PID 1 it would otherwise ignore SIGTERM. Every write is flushed, so nothing is lost.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda number, _: os._exit(128 + number))
    handle_help(
        "raytide-job-log",
        "Prints the log of the Ray job RAY_JOB_SUBMISSION_ID, from the dashboard at "
        "RAY_DASHBOARD_ADDRESS, until the job ends.",
    )
    try:
        submission_id, address = read_job_log_settings(os.environ)
    except SettingsError as error:
        sys.exit(f"raytide-job-log: {error}")
    print(asyncio.run(_run(submission_id, address)), file=sys.stderr)


async def print_job_log(
    dashboard: Dashboard, submission_id: str, write: Callable[[bytes], None]
) -> str:
    """Writes a job's whole log, and returns one line that says how the job ended."""
    copier = LogCopier(dashboard, submission_id, write)
    async with asyncio.TaskGroup() as tasks:
        copying = tasks.create_task(copier.run())
        ending = await _wait_for_end(dashboard, submission_id, copier)
    error = copying.result()
    missing = f" The end of its log may be missing: {error}" if error else ""
    return _one_line(f"Job {quoted(submission_id)} {ending}{missing}")


async def _run(submission_id: str, address: DashboardSettings) -> str:
    async with connect_dashboard(address) as dashboard:
        return await print_job_log(dashboard, submission_id, write_stdout)


async def _wait_for_end(dashboard: Dashboard, submission_id: str, copier: LogCopier) -> str:
    """Polls the job and tells the copier. Returns the rest of a sentence about the job."""
    began = answered_at = time.monotonic()
    first: JobRecord | None = None
    while True:
        try:
            record = await dashboard.job(submission_id)
        except DashboardError as error:
            if time.monotonic() - answered_at >= UNREACHABLE_SECONDS:
                copier.end(lost=True)
                return (
                    f"may still run, but Ray was unreachable for {UNREACHABLE_SECONDS} s: {error}"
                )
        else:
            answered_at, first = time.monotonic(), first or record
            if not (record and first and record.start_time == first.start_time):
                copier.end(lost=True)
                return "is not known to Ray, which may have restarted."
            copier.found_on(record.driver_node_id)
            if record.ended:
                copier.end()
                # A failure's message goes on to repeat the end of the log.
                cause = record.message.partition(", last available logs")[0]
                return f"ended as {record.status}: {shortened(cause, 1000)}".removesuffix(": ")
        await asyncio.sleep(poll_pause(time.monotonic() - began))


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
