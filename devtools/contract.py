"""Comparing the surface with its baseline and with the latest release's.

Run it as `python -m devtools.contract [--update]`.
"""

import argparse
import functools
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from devtools import python_surface, released, surface
from e2e import commands
from raytide.meta.base import Json

BASELINE = Path(__file__).with_name("baseline.yaml")
LEVELS = ("stable", "beta", "alpha")

_HEADER = """\
# What users may rely on: see docs/stability.md. `make generate` adds new entries, as alpha.
# By hand, set an entry's `level`, and `deprecated: YYYY-MM-DD` with `instead: what to use`.
"""
_MARKS = ("level", "deprecated", "instead")
_STATUS_FIELD = re.compile(rf"{surface.FIELD} ([A-Z]\w+\.)?status\.")
_FLOORS = ("minimum", "minLength", "minItems")
_CEILINGS = ("maximum", "maxLength", "maxItems")

Entries = Mapping[str, Json]


def read_baseline() -> dict[str, Json]:
    return dict(yaml.safe_load(BASELINE.read_text()))


def released_baseline() -> dict[str, Json]:
    """Returns the baseline of the released commit, which no edit of the checkout can change."""
    with tempfile.TemporaryDirectory() as folder:
        file = released.extract("devtools/baseline.yaml", Path(folder))
        baseline = dict(yaml.safe_load(file.read_text()))
        if any(key.startswith(surface.PYTHON) for key in baseline):
            return baseline
        # That release recorded no Python, so its own code has to say what it offered.
        env = os.environ | {"PYTHONPATH": str(released.extract("core", Path(folder)))}
        offered = json.loads(commands.run(sys.executable, python_surface.__file__, env=env))
        return baseline | {f"{surface.PYTHON} {name}": traits for name, traits in offered.items()}


def breaches(baseline: Entries, now: Entries) -> Iterator[str]:
    """Yields a message for each thing of the baseline that `now` lacks or refuses.

    No level and no deprecation excuses one.
    """
    for key, entry in baseline.items():
        changes = _narrowings(entry, now[key]) if key in now else ["was removed"]
        yield from (f"{key} {change}" for change in changes)
    for key in now.keys() - baseline.keys():
        parent = _parent_key(key)
        if (
            now[key].get("required")
            and (parent in baseline or not parent)
            and not _STATUS_FIELD.match(key)
        ):
            yield f"{key} is new and required, which refuses what was valid"


def _parent_key(key: str) -> str:
    """Returns the key of the field, command or function that an entry belongs to."""
    if key.startswith(surface.PYTHON):
        return re.sub(r"\(\w+\)$", "", key)
    if key.endswith(("[]", "{}")):
        return key[:-2]
    return key.rpartition(" " if key.startswith(surface.COMMAND) else ".")[0]


def _level_errors(baseline: Entries) -> Iterator[str]:
    """Yields a message for each entry with a bad level, or deprecated with no `instead`."""
    for key, entry in baseline.items():
        if entry.get("level") not in LEVELS:
            yield f"{key}: its level must be one of {', '.join(LEVELS)}"
        if "deprecated" in entry and not entry.get("instead"):
            yield f"{key}: it is deprecated, so `instead` must say what to use"


def updated(baseline: Entries, now: Entries) -> dict[str, Json]:
    """Returns the baseline for `now`. Known entries keep their levels, and new ones are alpha."""

    def marks(key: str) -> Json:
        before = baseline.get(key, {"level": "alpha"})
        return {mark: before[mark] for mark in _MARKS if mark in before}

    return {key: marks(key) | traits for key, traits in sorted(now.items())}


def as_text(entries: Entries) -> str:
    """Returns the baseline's file, with one line for each entry so that a diff shows changes."""
    dump = functools.partial(yaml.safe_dump, default_flow_style=True, sort_keys=False, width=10_000)
    return _HEADER + "".join(f"{key}: {dump(entry)}" for key, entry in entries.items())


def _narrowings(old: Json, new: Json) -> Iterator[str]:
    """Yields each way in which an entry now accepts or gives less than it did."""
    for trait in ("type", "pattern", "uniqueItems", "required", "closed"):
        if trait in new and new[trait] != old.get(trait):
            yield f"now has {trait} {new[trait]}"
    if "position" in old and new.get("position") != old["position"]:
        yield f"can no longer be given as argument {old['position']}"
    # Nobody relied on the default of what they had to give.
    if new.get("default") != old.get("default") and ("default" in old or "required" not in old):
        yield f"has the default {new.get('default')} for {old.get('default')}"
    if "open" in old and "open" not in new:
        yield "no longer takes unknown fields"
    for trait in new.keys() & {*_FLOORS, *_CEILINGS}:
        sign = 1 if trait in _FLOORS else -1
        if trait not in old or sign * new[trait] > sign * old[trait]:
            yield f"now has {trait} {new[trait]}"
    if "enum" in new and ("enum" not in old or set(old["enum"]) - set(new["enum"])):
        yield f"now takes only {', '.join(new['enum'])}"
    yield from (f"lost the label {n}" for n in old.get("labels", ()) if n not in new["labels"])
    yield from (
        f"has the new rule {r}" for r in new.get("rules", ()) if r not in old.get("rules", ())
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m devtools.contract", description=__doc__)
    parser.add_argument("--update", action="store_true", help="record what was added or widened")
    update = parser.parse_args(arguments).update
    baseline = read_baseline()
    now = {key: item.traits for key, item in surface.current().items()}
    found = {*_level_errors(baseline), *breaches(baseline, now)}
    if released.is_available():
        since_release = set(breaches(released_baseline(), now))
        found -= since_release
        found |= {f"{text} (since the release at {released.COMMIT[:7]})" for text in since_release}
    else:
        print(f"Compared with {BASELINE.name} only, and not with the release: {released.ABSENT}.")
    if found:
        sys.exit("\n".join(["This breaks the contract in docs/stability.md:", *sorted(found)]))
    text = as_text(updated(baseline, now))
    if update:
        BASELINE.write_text(text)
    elif text != BASELINE.read_text():
        sys.exit(f"{BASELINE.name} is out of date: run make generate")


if __name__ == "__main__":
    main()
