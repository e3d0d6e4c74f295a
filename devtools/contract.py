"""Comparing the surface with its baseline: `python -m devtools.contract [--update]`."""

import argparse
import calendar
import functools
import sys
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path

import yaml

from devtools import surface
from raytide.api.base import Json

BASELINE = Path(__file__).with_name("baseline.yaml")
MONTHS_OF_NOTICE = {"stable": 6, "beta": 3, "alpha": 0}

_HEADER = """\
# What users may rely on: see docs/stability.md. `make generate` adds new entries, as alpha.
# By hand, set an entry's `level`, and `deprecated: YYYY-MM-DD` with `instead: what to use`.
"""
_MARKS = ("level", "deprecated", "instead")
_FLOORS = ("minimum", "minLength", "minItems")
_CEILINGS = ("maximum", "maxLength", "maxItems")

Entries = Mapping[str, Json]


def read_baseline() -> dict[str, Json]:
    return dict(yaml.safe_load(BASELINE.read_text()))


def breaches(baseline: Entries, now: Entries, today: date) -> Iterator[str]:
    """`now` holds each item's traits."""
    for key, entry in baseline.items():
        if entry.get("level") not in MONTHS_OF_NOTICE:
            yield f"{key}: its level must be one of {', '.join(MONTHS_OF_NOTICE)}"
        elif (ends := _notice(baseline, key)) is None or today < ends:
            changes = _narrowings(entry, now[key]) if key in now else ["was removed"]
            until = f"its notice runs until {ends}" if ends else "it is not deprecated"
            yield from (f"{key} {change}, and {until}" for change in changes)
    for key in now.keys() - baseline.keys():
        parent = _parent(key)
        if (
            now[key].get("required")
            and (parent in baseline or not parent)
            and " status." not in key
        ):
            yield f"{key} is new and required, which refuses what was valid"


def _parent(key: str) -> str:
    if key.endswith(("[]", "{}")):
        return key[:-2]
    return key.rpartition(" " if key.startswith(surface.COMMAND) else ".")[0]


def _notice(baseline: Entries, key: str) -> date | None:
    """A notice covers all that is inside its subject."""
    if key not in baseline:
        return None
    return notice_ends(baseline[key]) or _notice(baseline, _parent(key))


def notice_ends(entry: Json) -> date | None:
    if not (since := entry.get("deprecated")):
        return None
    years, month = divmod(since.month - 1 + MONTHS_OF_NOTICE[entry["level"]], 12)
    year = since.year + years
    return date(year, month + 1, min(since.day, calendar.monthrange(year, month + 1)[1]))


def updated(baseline: Entries, now: Entries) -> dict[str, Json]:
    def marks(key: str) -> Json:
        before = baseline.get(key, {"level": "alpha"})
        return {mark: before[mark] for mark in _MARKS if mark in before}

    return {key: marks(key) | traits for key, traits in sorted(now.items())}


def as_text(entries: Entries) -> str:
    """One line each, so that a diff shows what changed."""
    dump = functools.partial(yaml.safe_dump, default_flow_style=True, sort_keys=False, width=10_000)
    return _HEADER + "".join(f"{key}: {dump(entry)}" for key, entry in entries.items())


def _narrowings(old: Json, new: Json) -> Iterator[str]:
    for trait in ("type", "pattern", "uniqueItems", "required", "closed"):
        if trait in new and new[trait] != old.get(trait):
            yield f"now has {trait} {new[trait]}"
    if new.get("default") != old.get("default"):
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m devtools.contract", description=__doc__)
    parser.add_argument("--update", action="store_true", help="record what was added or widened")
    update = parser.parse_args().update
    baseline = read_baseline()
    now = {key: item.traits for key, item in surface.current().items()}
    if found := sorted(breaches(baseline, now, date.today())):
        sys.exit("\n".join(["This breaks the contract in docs/stability.md:", *found]))
    text = as_text(updated(baseline, now))
    if update:
        BASELINE.write_text(text)
    elif text != BASELINE.read_text():
        sys.exit(f"{BASELINE.name} is out of date: run make generate")


if __name__ == "__main__":
    main()
