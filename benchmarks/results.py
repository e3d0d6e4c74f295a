"""The samples of a run, and how they compare with their targets."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from e2e import progress
from raytide.meta.base import Json

RAYTIDE, DEFAULT, TUNED, FLOOR = COLUMNS = ("Raytide", "KubeRay default", "KubeRay tuned", "Floor")


@dataclass(frozen=True)
class Figure:
    """Something that is measured. Less is better, and medians are compared."""

    name: str
    title: str
    unit: str = "s"
    # How many times better than each other column Raytide is to be.
    times_better: Mapping[str, float] = field(default_factory=dict, hash=False)
    at_most: float | None = None
    # Holds the p95 to that limit, where a median would hide starvation.
    by_p95: bool = False


@dataclass(frozen=True)
class TargetCheck:
    text: str
    met: bool


class Results:
    """The samples of each figure, by column."""

    def __init__(self) -> None:
        self.samples: dict[Figure, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, figure: Figure, column: str, value: float) -> None:
        """Records one sample, and prints it."""
        self.samples[figure][column].append(value)
        progress.say(f"{figure.name}, {column}: {_format_number(value)} {figure.unit}")

    def extend(self, figure: Figure, column: str, values: Iterable[float]) -> None:
        for value in values:
            self.add(figure, column, value)

    def as_json(self) -> list[Json]:
        return [
            {
                "name": figure.name,
                "title": figure.title,
                "unit": figure.unit,
                "columns": {
                    column: {"median": statistics.median(v), "p95": p95(v), "samples": v}
                    for column, v in columns.items()
                },
                "targets": [vars(check) for check in check_targets(figure, columns)],
            }
            for figure, columns in self.samples.items()
        ]


def as_table(figures: Sequence[Json]) -> str:
    """Returns a Markdown table of medians, with the p95 and the count of several samples."""
    shown = [c for c in COLUMNS if any(c in figure["columns"] for figure in figures)]
    rows = [["Work", *shown, "Target"], ["---"] * (len(shown) + 2)]
    for figure in figures:
        judged = (t["text"] + ("" if t["met"] else ": **missed**") for t in figure["targets"])
        samples = (figure["columns"].get(column, {}).get("samples", ()) for column in shown)
        title = f"{figure['title']} ({figure['unit']})"
        rows.append([title, *map(_format_cell, samples), "; ".join(judged)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def p95(values: Sequence[float]) -> float:
    """Returns the 95th percentile by nearest rank, which is the largest of fewer than 20 values."""
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def check_targets(figure: Figure, columns: Mapping[str, Sequence[float]]) -> Iterator[TargetCheck]:
    """Yields, for each target of a figure, whether Raytide's samples meet it."""
    if RAYTIDE not in columns:
        return
    ours = statistics.median(columns[RAYTIDE])
    for other, wanted in figure.times_better.items():
        if other in columns:
            ratio, name = statistics.median(columns[other]) / ours, other.split()[-1].lower()
            yield TargetCheck(f"{ratio:.2f}x {name}, for {wanted:.3g}x", ratio >= wanted)
    if figure.at_most is not None:
        judged, name = (p95(columns[RAYTIDE]), "p95 ") if figure.by_p95 else (ours, "")
        yield TargetCheck(f"{name}at most {figure.at_most:g}", judged <= figure.at_most)


def _format_cell(values: Sequence[float]) -> str:
    if len(values) < 2:
        return "".join(map(_format_number, values))
    median, high = map(_format_number, (statistics.median(values), p95(values)))
    return f"{median} (p95 {high}, n={len(values)})"


def _format_number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
