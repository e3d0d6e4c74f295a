"""`raytide simulate` replays a trace on pools of several sizes, with no cluster."""

import importlib.util
import json
import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, NoReturn

import typer

from raytide.api.gpupool.spec import LONGEST_SECONDS, GpuPoolSpec
from raytide.meta.limits import quoted
from raytide.meta.quantity import whole_number
from raytide.packing.demand import UNIT
from raytide_cli import terminal
from raytide_cli.simulation.outcome import Simulation, run_of
from raytide_cli.simulation.replay import Setting, replay
from raytide_cli.simulation.trace import MAX_BYTES, Columns, TraceError, parse_time, read_trace

MAX_POOL_GPUS = 10_000
_PLOT_FORMATS = (".png", ".svg", ".pdf")
_TITLES = ("GPUS", "POLICY", "MEAN WAIT", "P95 WAIT", "GPU-HOURS", "STARTS", "HAND-OVERS")


def _seconds(meaning: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=0, max=LONGEST_SECONDS, help=meaning)
    return option


def simulate(
    trace: Annotated[
        typer.FileBinaryRead,
        typer.Argument(metavar="TRACE", help="A CSV file with a row for each task, or -."),
    ],
    gpus: Annotated[str, typer.Option(metavar="N,N...", help="The sizes of pool to try.")],
    idle_timeouts: Annotated[
        str, typer.Option(metavar="N,N...", help="The timeouts to try with no pool, in seconds.")
    ] = "10,30,60,120,600",
    keep_warm_seconds: Annotated[int, _seconds("The pool's keepWarmSeconds.")] = 3600,
    start_seconds: Annotated[int, _seconds("From a Pod's binding until it takes work.")] = 30,
    release_seconds: Annotated[int, _seconds("From its deletion until its GPUs are free.")] = 3,
    gpus_per_node: Annotated[int, typer.Option(min=1, help="The GPUs of each node.")] = 8,
    time_column: Annotated[str, typer.Option(help="When a task arrives.")] = Columns.time,
    seconds_column: Annotated[str, typer.Option(help="How long it runs.")] = Columns.seconds,
    cluster_column: Annotated[str, typer.Option(help="Its cluster.")] = Columns.cluster,
    gpus_column: Annotated[
        str | None, typer.Option(help="Its num_gpus. Default: gpus, or else 1 for all.")
    ] = None,
    since: Annotated[str | None, typer.Option(help="Leave out earlier tasks.")] = None,
    until: Annotated[str | None, typer.Option(help="Leave out tasks from this time on.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Save a plot as PNG, SVG or PDF.")] = None,
    output: Annotated[Literal["table", "json"], typer.Option("--output", "-o")] = "table",
) -> None:
    """Show how long a trace's tasks would wait on so many GPUs, with idle timeouts and with a pool.

    The autoscaler's planner and the pool's choice are the real ones, in virtual time.
    """
    sizes = _numbers("--gpus", gpus, 1, MAX_POOL_GPUS)
    timeouts = _numbers("--idle-timeouts", idle_timeouts, 0, LONGEST_SECONDS)
    window = _moment("--since", since, -math.inf), _moment("--until", until, math.inf)
    if plot:
        _check_plot(plot)
    columns = Columns(time_column, seconds_column, cluster_column, gpus_column)
    try:
        read = read_trace(trace.read(MAX_BYTES + 1), columns, *window)
    except TraceError as error:
        _fail(f"the trace cannot be read: {error}")
    if read.skipped:
        note = f"{read.skipped} rows are left out, since column {cluster_column} is empty"
        terminal.print_labelled("warning", note, err=True)
    if names := read.look_alikes:
        note = f"{quoted(names[0])} and {quoted(names[1])} count as different clusters"
        terminal.print_labelled("warning", note, err=True)
    if (largest := max(task.gpus for task in read.tasks) / UNIT) > min(gpus_per_node, *sizes):
        _fail(f"a task needs {largest:g} GPUs on one node: raise --gpus and --gpus-per-node")
    base = Setting(
        gpus=0,
        gpus_per_node=gpus_per_node,
        start_seconds=start_seconds,
        release_seconds=release_seconds,
    )
    settings = _settings(base, sizes, timeouts, GpuPoolSpec(keep_warm_seconds=keep_warm_seconds))
    runs = [run_of(setting, replay(read.tasks, setting)) for setting in settings]
    clusters = len({task.cluster for task in read.tasks})
    _print(Simulation(tasks=len(read.tasks), clusters=clusters, runs=runs), output)
    if plot:
        from raytide_cli.simulation.plot import save

        try:
            save(runs, plot)
        except OSError as error:
            _fail(f"--plot: {error}")


def _settings(
    base: Setting, sizes: list[int], timeouts: list[int], pool: GpuPoolSpec
) -> Iterator[Setting]:
    for size in sizes:
        yield from (replace(base, gpus=size, idle_timeout=timeout) for timeout in timeouts)
        yield replace(base, gpus=size, pool=pool)


def _print(found: Simulation, output: str) -> None:
    if output == "json":
        typer.echo(json.dumps(found.to_json(), indent=2))
        return
    terminal.print_line(f"{found.tasks} tasks of {found.clusters} clusters")
    rows = [
        (
            str(run.gpus),
            run.policy,
            f"{run.mean_wait_seconds:.1f} s",
            f"{run.p95_wait_seconds:.1f} s",
            f"{run.gpu_hours:.1f}",
            str(run.worker_starts),
            str(run.hand_overs),
        )
        for run in found.runs
    ]
    terminal.print_tables({_TITLES: rows})


def _numbers(flag: str, text: str, least: int, most: int) -> list[int]:
    numbers = [whole_number(word) for word in text.replace(",", " ").split()]
    valid = [n for n in numbers if n is not None and least <= n <= most]
    if not numbers or len(valid) < len(numbers):
        cause = (
            f"{quoted(text)} is not a list of whole numbers from {least} to {most}, such as 8,12"
        )
        raise typer.BadParameter(cause, param_hint=flag)
    return sorted(set(valid))


def _moment(flag: str, text: str | None, default: float) -> float:
    if (moment := default if text is None else parse_time(text)) is None:
        cause = f"{quoted(text)} is neither seconds nor a time such as 2024-12-03T22:20"
        raise typer.BadParameter(cause, param_hint=flag)
    return moment


def _check_plot(path: Path) -> None:
    """Fails before the replays, which can take minutes."""
    if path.suffix.lower() not in _PLOT_FORMATS or not path.parent.is_dir():
        cause = f"it must end in one of {', '.join(_PLOT_FORMATS)}, in a folder that exists"
        raise typer.BadParameter(cause, param_hint="--plot")
    if importlib.util.find_spec("matplotlib") is None:
        _fail("--plot needs Matplotlib: install Raytide with its extra `plot`")


def _fail(message: str) -> NoReturn:
    terminal.print_labelled("error", message, err=True)
    raise typer.Exit(1)
