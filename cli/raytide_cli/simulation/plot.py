"""Plots the mean wait against the pool's size. It needs the extra `plot`."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from raytide_cli.grouping import group_by
from raytide_cli.simulation.outcome import Run


def save(runs: Sequence[Run], path: Path) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for policy, own in group_by(runs, lambda run: run.policy).items():
        style = "o--" if own[0].keep_warm_seconds is None else "o-"
        axes.plot(
            [run.gpus for run in own], [r.mean_wait_seconds for r in own], style, label=policy
        )
    # One long timeout on a small pool would flatten all the other lines.
    axes.set_yscale("symlog", linthresh=1)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(
        xlabel="GPUs in the pool", ylabel="Mean wait (s)", xticks=sorted({r.gpus for r in runs})
    )
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=120)
