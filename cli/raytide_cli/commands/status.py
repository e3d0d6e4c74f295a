"""`raytide status` and `raytide list` print overviews of clusters, jobs and services."""

import asyncio
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated

import typer
from rich.console import Console

from raytide.kube.client import ApiError, Kube
from raytide.kube.retry import Backoff
from raytide.meta.base import ApiModel
from raytide.pods.pending_reasons import IN_PROGRESS
from raytide_cli import terminal
from raytide_cli.grouping import group_by
from raytide_cli.live import printing
from raytide_cli.live.jobs import printing as job_printing
from raytide_cli.live.jobs.observation import JobObservation
from raytide_cli.live.jobs.summary import (
    CronJobOverview,
    CronJobSummary,
    JobOverview,
    JobSummary,
    cron_job_overview,
    job_overview,
)
from raytide_cli.live.observation import Observation
from raytide_cli.live.overview import Overview, overview_of
from raytide_cli.live.reading_order import in_reading_order
from raytide_cli.live.selection import Seen, Selection, run_connected
from raytide_cli.live.services.observation import ServiceObservation
from raytide_cli.live.services.printing import print_service, print_service_list
from raytide_cli.live.services.summary import ServiceOverview, service_overview
from raytide_cli.shared_flags import ClusterArgument, KubectlFlags, expand_flags

_WATCH_SECONDS, _LONGEST_PAUSE = 1.0, 10.0
_DECISIONS_SHOWN = 10
# Ages and countdowns change every second, so --watch does not print again for them.
_TIME_KEYS = ("ageSeconds", "seconds", "secondsLeft")
Watch = Annotated[bool, typer.Option("--watch", "-w", help="Print it again whenever it changes.")]


@expand_flags
def status(cluster: ClusterArgument = None, *, flags: KubectlFlags, watch: Watch = False) -> None:
    """Show a job's state, a service's applications and upgrade, or a cluster's groups and GPUs."""
    _print_or_watch(Selection(cluster, flags), _print_details, watch=watch)


@expand_flags
def list_clusters(flags: KubectlFlags, watch: Watch = False) -> None:
    """Show one line for each cluster, job, cron job and service."""
    show = partial(_print_lists, with_namespace=flags.all_namespaces)
    _print_or_watch(Selection(None, flags), show, watch=watch)


def _print_or_watch(
    selection: Selection, show: Callable[[Sequence[ApiModel]], None], *, watch: bool
) -> None:
    """Prints the selected objects once, or with `watch` again after each change."""

    async def poll_and_print(kube: Kube) -> None:
        shown, backoff = None, Backoff(_WATCH_SECONDS, _LONGEST_PAUSE)
        while shown is None or watch:
            try:
                observations = await selection.observe(kube, quiet=shown is not None)
            except ApiError as error:
                if shown is None or error.refused:
                    raise
                terminal.print_labelled("warning", f"{error}; trying again", err=True)
                await asyncio.sleep(backoff.failed())
            else:
                backoff.reset()
                overviews = list(map(_overview_of_any, observations))
                timeless = [_without_times(overview.to_json()) for overview in overviews]
                if timeless != shown and selection.flags.output == "json":
                    typer.echo(selection.as_json(overviews))
                elif timeless != shown:
                    if watch and sys.stdout.isatty():
                        Console().clear()
                    elif shown is not None:
                        terminal.print_line()
                    show(overviews)
                shown = timeless
                await asyncio.sleep(_WATCH_SECONDS * watch)

    run_connected(poll_and_print, selection.flags)


def _overview_of_any(seen: Seen) -> ApiModel:
    if isinstance(seen, Observation):
        return overview_of(seen)
    if isinstance(seen, ServiceObservation):
        return service_overview(seen)
    return job_overview(seen) if isinstance(seen, JobObservation) else cron_job_overview(seen)


def _without_times(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_times(v) for key, v in value.items() if key not in _TIME_KEYS}
    return list(map(_without_times, value)) if isinstance(value, list) else value


def _print_lists(overviews: Sequence[ApiModel], with_namespace: bool) -> None:
    """Prints a table for each kind that has any objects."""
    tables: dict[type[ApiModel], Callable[..., None]] = {
        Overview: _print_cluster_list,
        JobOverview: job_printing.print_job_list,
        CronJobOverview: job_printing.print_cron_job_list,
        ServiceOverview: print_service_list,
    }
    for position, (model, alike) in enumerate(group_by(overviews, type).items()):
        if position:
            terminal.print_line()
        tables[model](alike, with_namespace=with_namespace)


def _print_cluster_list(overviews: Sequence[Overview], with_namespace: bool) -> None:
    titles = ["NAME", "STATE", "WORKERS", "GPUS", "USED", "WAITING", "AUTOSCALER", "AGE", "NOTES"]
    rows = [
        [
            *([o.namespace] if with_namespace else []),
            *(o.name, o.state),
            f"{sum(g.ready for g in o.groups)}/{sum(g.desired or g.pods for g in o.groups)}",
            *map(terminal.number_or_dash, (o.gpus_allocated, o.gpus_used, o.waiting)),
            *(o.autoscaler, terminal.format_duration(o.age_seconds), "; ".join(_notes(o)) or "-"),
        ]
        for o in overviews
    ]
    terminal.print_table(["NAMESPACE", *titles] if with_namespace else titles, rows)


def _notes(overview: Overview) -> Iterator[str]:
    """Yields the NOTES column: workers that are held up, outdated Pods and the next deadline."""
    held_up = [wait for wait in overview.missing_workers if wait.reason not in IN_PROGRESS]
    if held_up:
        reasons = ", ".join(sorted({wait.reason for wait in held_up}))
        yield f"{sum(wait.count for wait in held_up)} x worker waiting: {reasons}"
    if overview.updates:
        yield f"{sum(update.outdated for update in overview.updates)} x Pod outdated"
    for deadline in overview.deadlines[:1]:
        left = deadline.seconds_left
        yield deadline.reason + ("" if left is None else f" {printing.format_time_left(left)}")


def _print_details(overviews: Sequence[ApiModel]) -> None:
    for position, overview in enumerate(in_reading_order(overviews)):
        if position:
            terminal.print_line()
        if isinstance(overview, Overview):
            _print_cluster_details(overview)
        elif isinstance(overview, JobSummary):
            job_printing.print_job(overview)
        elif isinstance(overview, CronJobSummary):
            job_printing.print_cron_job(overview)
        elif isinstance(overview, ServiceOverview):
            print_service(overview)


def _print_cluster_details(overview: Overview) -> None:
    terminal.print_line(f"RayCluster {overview.namespace}/{overview.name}", bold=True)
    terminal.print_line(f"State: {overview.state}   Autoscaler: {overview.autoscaler}")
    _print_wait_summary(overview)
    printing.print_problems(overview.problems)
    printing.print_other_findings(overview)
    _print_groups_gangs_and_decisions(overview)
    printing.print_not_shown(overview.missing)


def _print_wait_summary(overview: Overview) -> None:
    hint = f"`raytide why {overview.name}` has the causes"
    if overview.waits:
        terminal.print_line(f"Waiting: {overview.waiting or 'workers'}; {hint}")
    for title, wait in printing.merge_similar_waits(overview.waits):
        terminal.print_line(f"  {title}: {wait.reason}")
    if kept := Counter(worker.reason for worker in overview.kept_workers):
        reasons = ", ".join(f"{count} x {reason}" for reason, count in kept.items())
        terminal.print_line(f"Workers that cannot leave: {reasons}; {hint}")


def _print_groups_gangs_and_decisions(overview: Overview) -> None:
    counted = ("desired", "pods", "ready", "busy", "idle", "gpus_allocated", "gpus_used")
    tables: dict[tuple[str, ...], list[list[str]]] = {
        ("GROUP", "DESIRED", "PODS", "READY", "BUSY", "IDLE", "GPUS", "USED", "SHORT BECAUSE"): [
            [
                g.name,
                *(terminal.number_or_dash(getattr(g, field)) for field in counted),
                g.reason or "-",
            ]
            for g in overview.groups
        ],
        ("GANG", "STAGE", "BOUND", "READY", "MESSAGE"): [
            [g.name, g.stage, f"{g.bound}/{g.pods}", f"{g.ready}/{g.pods}", g.message or "-"]
            for g in overview.gangs
        ],
        ("TIME", "GROUP", "DECISION", "MESSAGE"): [
            [d.time, d.group or "-", d.action, d.message]
            for d in overview.decisions[-_DECISIONS_SHOWN:]
        ],
    }
    terminal.print_tables(tables)
