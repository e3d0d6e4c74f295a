"""Judging a chaos run."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# Until Ray has noticed a dead node, it still sends tasks there.
_UNNOTICED_SECONDS = 30
# How Ray describes a node that was drained, or whose Pod was deleted.
_BY_SCALING = re.compile("Raytide|idle|SIGTERM")
_TAKEOVER_SECONDS = {"crash": 20, "clean stop": 3}
_GROWTH, _LEAST_SAMPLES = 1.15, 4
# Longer than any fault and the recovery from it. Only finished tasks are logged, so a stranded
# one shows as a silence.
_LONGEST_SILENCE = 180


def lost_to_scaling(tasks: Sequence[Any], blows: Sequence[float]) -> list[Any]:
    def is_excused(task: Any) -> bool:
        struck = any(task["submitted"] - _UNNOTICED_SECONDS <= b <= task["ended"] for b in blows)
        return struck and not _BY_SCALING.search(task["error"])

    return [task for task in tasks if task["error"] and not is_excused(task)]


def longest_silence(tasks: Sequence[Any]) -> float:
    ends = sorted(task["ended"] for task in tasks)
    return float(max((later - end for end, later in itertools.pairwise(ends)), default=0))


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
    if (silence := longest_silence(tasks)) > _LONGEST_SILENCE:
        yield f"no task ended for {silence:.0f} s"
    for kind, limit in _TAKEOVER_SECONDS.items():
        if not takeovers.get(kind):
            yield f"no takeover after a {kind} was tried: the run is too short"
        elif max(takeovers[kind]) > limit:
            yield f"a takeover after a {kind} took {max(takeovers[kind]):.1f} s"
    yield from _memory_failures(memory)


def _memory_failures(memory: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for name in ("operator", "sidecar"):
        if not any(p.startswith(name) and len(s) >= _LEAST_SAMPLES for p, s in memory.items()):
            yield f"too little is known of the {name}'s memory"
    for program, samples in memory.items():
        if max(samples) > _GROWTH * samples[0]:
            yield f"the {program} grew from {samples[0]:.0f} to {max(samples):.0f} MiB"
