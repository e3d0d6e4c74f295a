"""The JSON file of a run, from which a run that has broken off can go on.

A whole run takes hours, so the file is written after each benchmark. It may go on on another
machine with as many cores: a benchmark measures all of its columns on one, which its figures name.
"""

import hashlib
import json
import os
import platform
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.run import Run
from e2e import paths
from raytide.meta.base import Json

# What a figure can depend on, apart from the machine and the peers.
_SOURCE = (
    *(f"{root}/**/*.py" for root in ("core", "operator", "autoscaler", "agent", "cli")),
    "benchmarks/**/*.py",
    "e2e/*.py",
    *(f"e2e/{folder}/**/*.py" for folder in ("harness", "images", "peers", "sandbox")),
    "charts/**/*.yaml",
    "charts/**/*.tpl",
    "constraints.txt",
)
# A row whose input is missing is skipped, and counts as finished.
_INPUTS = ("REQUEST_TRACE", "POD_TRACE", "HAMI_SCHEDULER_BIN")


class CannotResumeError(Exception):
    pass


def conditions_of(run: Run, root: Path = paths.ROOT) -> Json:
    """Returns what must be the same for two sets of figures to make one run."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _SOURCE for path in root.glob(pattern)):
        digest.update(f"{path.relative_to(root)}\0".encode() + path.read_bytes())
    return {
        "source": digest.hexdigest()[:16],
        "machine": {"cores": os.cpu_count()},
        "samples": run.samples,
        "inputs": [name for name in _INPUTS if os.environ.get(name)],
        "columns": run.contenders(),
    }


def _describe_machine() -> str:
    cpus = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    models = re.findall(r"model name\s*: (.*)", cpus)
    return ", ".join((*models[:1], platform.platform()))


@dataclass
class SavedRun:
    """The rows that are finished, and their figures."""

    conditions: Json
    rows: list[str] = field(default_factory=list)
    figures: list[Json] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, conditions: Json) -> "SavedRun":
        """Reads the finished rows of an earlier run, which must have had the same conditions."""
        try:
            saved = json.loads(path.read_text())
            differing = [name for name, value in conditions.items() if saved[name] != value]
            found = cls(conditions, saved["rows"], saved["figures"][: saved["finishedFigures"]])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise CannotResumeError(f"{path} is not the file of a run: {error!r}") from None
        if differing:
            raise CannotResumeError(f"the run in {path} differs in its {' and '.join(differing)}")
        return found

    def add(self, rows: Iterable[str], figures: list[Json]) -> None:
        """Records finished rows. A figure that two rows share is kept once, as last measured."""
        self.rows += sorted(rows)
        measured = [each | {"machine": _describe_machine()} for each in figures]
        latest = {(each["name"], each["title"]): each for each in self.figures + measured}
        self.figures = list(latest.values())

    def write(self, path: Path, unfinished: list[Json]) -> None:
        """Replaces the file. The figures of a benchmark that has broken off come last."""
        figures = {"finishedFigures": len(self.figures), "figures": self.figures + unfinished}
        draft = path.with_name(f"{path.name}.new")
        draft.write_text(json.dumps(self.conditions | {"rows": self.rows} | figures, indent=1))
        draft.replace(path)
