"""Reading a trace: a CSV file with a row for each task."""

import csv
import io
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from raytide.meta.limits import quoted, shortened
from raytide.meta.times import parse_timestamp
from raytide.packing.demand import UNIT
from raytide_cli.grouping import group_by

MAX_BYTES = 64 * 2**20
MAX_CLUSTERS = 10_000
MAX_GPUS = 64
_MAX_SECONDS = 1e11


class TraceError(Exception):
    pass


class Task(NamedTuple):
    time: float
    seconds: float
    cluster: str
    # In the units of a Shape.
    gpus: int


@dataclass(frozen=True)
class Columns:
    time: str = "time"
    seconds: str = "seconds"
    cluster: str = "cluster"
    # Unless it is named, a file may lack this one, and each task then takes one GPU.
    gpus: str | None = None


@dataclass(frozen=True)
class Trace:
    # In the order of their arrival.
    tasks: list[Task]
    # The rows in the window that name no cluster.
    skipped: int

    @property
    def look_alikes(self) -> list[str]:
        """Some names that count as different clusters, and may be one that is misspelt."""
        names = sorted({task.cluster for task in self.tasks})
        alike = group_by(names, lambda n: re.sub(r"[^\w-]", "", normalize("NFKC", n).casefold()))
        return next((spellings for spellings in alike.values() if spellings[1:]), [])


def parse_time(text: str) -> float | None:
    """Parses seconds, or a date and time in ISO's form. Without a zone, that is in UTC."""
    seconds = _number(text)
    return parse_timestamp(text.strip()) if seconds is None else seconds


def read_trace(
    data: bytes, columns: Columns, start: float = -math.inf, end: float = math.inf
) -> Trace:
    """Returns the tasks that arrive from `start` and before `end`. Raises TraceError."""
    if len(data) > MAX_BYTES:
        raise TraceError(f"it is larger than {MAX_BYTES // 2**20} MiB")
    try:
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), skipinitialspace=True)
    except UnicodeDecodeError:
        raise TraceError("it is not UTF-8: save it as CSV in that encoding") from None
    filled, tasks, skipped = (row for row in rows if any(map(str.strip, row))), [], 0
    try:
        header = [name.strip().casefold() for name in next(filled, [])]
        wanted = _wanted_columns(header, columns)
        for row in filled:
            if len(row) < len(header) or any(map(str.strip, row[len(header) :])):
                raise TraceError(f"it has {len(row)} cells, and the header has {len(header)}")
            task = _task_of(dict(zip(header, map(str.strip, row), strict=False)), wanted)
            if start <= task.time < end:
                skipped += not task.cluster
                tasks += [task] if task.cluster else []
    except (csv.Error, TraceError) as error:
        raise TraceError(f"line {max(1, rows.line_num)}: {error}") from None
    if not tasks:
        raise TraceError("it has no task" + " in that window" * (end - start < math.inf))
    if len({task.cluster for task in tasks}) > MAX_CLUSTERS:
        raise TraceError(f"column {columns.cluster} names more than {MAX_CLUSTERS} clusters")
    return Trace(sorted(tasks, key=lambda task: task.time), skipped)


def _wanted_columns(header: list[str], columns: Columns) -> dict[str, str]:
    named = vars(columns) | {"gpus": columns.gpus or ("gpus" if "gpus" in header else None)}
    wanted = {field: name.casefold() for field, name in named.items() if name}
    for field, name in wanted.items():
        if header.count(name) != 1:
            found = shortened(", ".join(map(quoted, header)), 400) or "none"
            problem = "two columns are" if name in header else "no column is"
            fix = f"name one with --{field}-column. Commas must part them. Found: {found}"
            raise TraceError(f"{problem} called {quoted(name)}: {fix}")
    return wanted


def _task_of(row: Mapping[str, str], columns: Mapping[str, str]) -> Task:
    def invalid(field: str, expected: str) -> TraceError:
        return TraceError(
            f"column {columns[field]}: {quoted(row[columns[field]])} is not {expected}"
        )

    if (time := parse_time(row[columns["time"]])) is None:
        raise invalid("time", "a number of seconds, or a time such as 2024-12-03 22:20:00")
    if (seconds := _number(row[columns["seconds"]])) is None:
        raise invalid("seconds", "a number of seconds")
    gpus = _number(row[columns["gpus"]]) if "gpus" in columns else 1
    if not gpus or not 1 <= gpus * UNIT <= MAX_GPUS * UNIT or (gpus > 1 and gpus % 1):
        raise invalid("gpus", f"a fraction of one GPU, or a whole number up to {MAX_GPUS}")
    return Task(time, seconds, row[columns["cluster"]], round(gpus * UNIT))


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= _MAX_SECONDS:
            return number
    return None
