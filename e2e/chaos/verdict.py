"""Judging a chaos run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# Until Ray has noticed a dead node, it still sends tasks there.
_UNNOTICED_SECONDS = 30
# How Ray describes a node that was drained, or whose Pod was deleted.
_BY_SCALING = re.compile("Raytide|idle|SIGTERM")
_TAKEOVER_SECONDS = {"crash": 20, "clean stop": 3}
_GROWTH = 1.15


def lost_to_scaling(tasks: Sequence[Any], blows: Sequence[float]) -> list[Any]:
    def is_excused(task: Any) -> bool:
        struck = any(task["submitted"] - _UNNOTICED_SECONDS <= b <= task["ended"] for b in blows)
        return struck and not _BY_SCALING.search(task["error"])

    return [task for task in tasks if task["error"] and not is_excused(task)]


def failures(
    tasks: Sequence[Any],
    blows: Sequence[float],
    takeovers: Mapping[str, Sequence[float]],
    memory: Mapping[str, Sequence[float]],
) -> Iterator[str]:
    for gang, kind in ((False, "plain task"), (True, "task in a placement group")):
        if not any(task["error"] is None and task["gang"] == gang for task in tasks):
            yield f"no {kind} has run"
    for task in lost_to_scaling(tasks, blows):
        yield f"a task was lost to no fault: {task}"
    for kind, seconds in takeovers.items():
        if max(seconds) > _TAKEOVER_SECONDS[kind]:
            yield f"a takeover after a {kind} took {max(seconds):.1f} s"
    for program, samples in memory.items():
        if max(samples) > _GROWTH * samples[0]:
            yield f"the {program} grew from {samples[0]:.0f} to {max(samples):.0f} MiB"
