"""Reading a schedule as KubeRay and CronJob do, and finding its ticks, in epoch seconds.

cronsim searches the calendar. It speaks Debian's dialect, so each field is rewritten into a form
on which the two dialects agree, and it is given wall-clock times without a zone.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from itertools import islice
from zoneinfo import ZoneInfo, available_timezones

import durationpy
from cronsim import CronSim, CronSimError

from raytide.meta.limits import quoted

MAX_LENGTH = 1024
_EVERY = "@every "
# A RayJob is named after its tick's minute, so a minute cannot have two.
_SHORTEST_INTERVAL = 60
_NAMED = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_FIELDS = (
    ("minute", 0, 59),
    ("hour", 0, 23),
    ("day of the month", 1, 31),
    ("month", 1, 12),
    ("day of the week", 0, 6),
)
_VALUE = r"\+?[0-9]+|[A-Za-z]{3}"
_TERM = re.compile(
    rf"(?:(?P<star>[*?])(?:-[^/]*)?|(?P<low>{_VALUE})(?:-(?P<high>{_VALUE}))?)"
    r"(?:/\+?(?P<step>[0-9]+))?"
)
# No zone sets its clocks back by more than this.
_LONGEST_SHIFT_SECONDS = 3 * 3600
# Bounds a search. A change of the clocks has never skipped more than a day's minutes.
_MOST_WALL_TIMES = 2000


@dataclass(frozen=True)
class Interval:
    """`@every`: ticks that follow the last one at a fixed distance."""

    seconds: int

    def next_tick(self, last: float, after: float) -> float | None:
        """Returns the first tick that is later than `after`."""
        return last + (max(0, after - last) // self.seconds + 1) * self.seconds

    def latest_tick(self, last: float, now: float) -> float | None:
        """Returns the latest tick since `last`, up to and including `now`."""
        count = (now - last) // self.seconds
        return last + count * self.seconds if count > 0 else None


@dataclass(frozen=True)
class Calendar:
    """Five fields: a tick whenever the zone's clocks show a time that matches.

    So a time that daylight saving skips has no tick, and one that it repeats has two.
    """

    expression: str
    zone: tzinfo

    def next_tick(self, last: float, after: float) -> float | None:
        """Returns the first tick that is later than `after`, if there is any."""
        return self._nearest(math.floor(max(last, after)), 1)

    def latest_tick(self, last: float, now: float) -> float | None:
        """Returns the latest tick since `last`, up to and including `now`."""
        tick = self._nearest(math.floor(now) + 1, -1)
        return tick if tick is not None and tick > last else None

    def _nearest(self, start: int, direction: int) -> float | None:
        # Around a repeated hour, the nearest tick may have a wall-clock time on the other side.
        moments = (start, start + direction * _LONGEST_SHIFT_SECONDS)
        try:
            offsets = {datetime.fromtimestamp(at, self.zone).utcoffset() for at in moments}
            ticks = [
                tick
                for offset in offsets
                for tick in islice(self._ticks(start, offset or timedelta(), direction), 1)
            ]
        except (CronSimError, OverflowError, ValueError):  # 30 February, or past the year 9999.
            return None
        return min(ticks, key=lambda tick: direction * tick, default=None)

    def _ticks(self, start: int, offset: timedelta, direction: int) -> Iterator[float]:
        first = datetime.fromtimestamp(start, UTC).replace(tzinfo=None) + offset
        walls = CronSim(self.expression, first, reverse=direction < 0)
        for wall in islice(walls, _MOST_WALL_TIMES):
            for fold in (0, 1)[::direction]:
                tick = wall.replace(tzinfo=self.zone, fold=fold).timestamp()
                exists = datetime.fromtimestamp(tick, self.zone).replace(tzinfo=None) == wall
                if exists and direction * (tick - start) > 0:
                    yield tick


Schedule = Interval | Calendar


def parse_schedule(text: str, zone: tzinfo = UTC) -> Schedule:
    """Parses a schedule, or raises ValueError with the cause."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"is longer than {MAX_LENGTH} characters")
    if "TZ" in text:
        raise ValueError("cannot hold TZ or CRON_TZ: set timeZone")
    if text.startswith(_EVERY):
        return _interval(text.removeprefix(_EVERY))
    if text.startswith("@") and text not in _NAMED:
        raise ValueError(f"{quoted(text)} is not one of {', '.join(_NAMED)}, or @every DURATION")
    fields = _NAMED.get(text, text).split()
    if len(fields) != len(_FIELDS):
        names = ", ".join(name for name, _, _ in _FIELDS)
        raise ValueError(f"needs 5 fields ({names}), and has {len(fields)}")
    return Calendar(" ".join(_field(index, field) for index, field in enumerate(fields)), zone)


def parse_zone(name: str | None) -> tzinfo:
    """Returns the time zone of this name, or raises ValueError. The default is UTC."""
    if name in (None, "Local"):
        return UTC
    if name not in _zone_names():
        raise ValueError(f"{quoted(name)} is not the name of a time zone, such as Europe/Paris")
    return ZoneInfo(name)


@cache
def _zone_names() -> set[str]:
    return available_timezones() - {"localtime"}


def _interval(text: str) -> Interval:
    try:
        return Interval(max(_SHORTEST_INTERVAL, int(durationpy.from_str(text).total_seconds())))
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a duration such as 1h30m") from None


def _field(index: int, text: str) -> str:
    """Returns a field in cronsim's dialect, or raises ValueError.

    It starts with a star only if it leaves the choice of days to the other field of days.
    """
    name, least, most = _FIELDS[index]
    error = ValueError(f"{quoted(text)} is no valid {name}, which goes from {least} to {most}")
    terms, is_star = [], False
    for term in filter(None, text.split(",")):
        if not (found := _TERM.fullmatch(term)):
            raise error
        low = found["low"] or str(least)
        high = found["high"] or (str(most) if found["star"] or found["step"] else low)
        if high.lstrip("+").isdigit() and int(high) > most:
            raise error
        step = int(found["step"] or 1)
        terms.append(f"{low}-{high}/{step}".replace("+", ""))
        is_star |= bool(found["star"]) and step == 1
    alone = [",".join(terms) if other == index else "*" for other in range(len(_FIELDS))]
    try:
        CronSim(" ".join(alone), datetime.min)
    except CronSimError:
        raise error from None
    return "*" if is_star else alone[index]
