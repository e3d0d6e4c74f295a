"""Times as Kubernetes writes them, to and from seconds since the epoch.

A time before 1970 or after 9999 counts as the nearer of the two, so every time converts both ways.
"""

import re
from datetime import UTC, datetime

MAX_LENGTH = 64
LATEST = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC).timestamp()
_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
# Go takes both the micro sign and the Greek letter.
_UNITS |= {"\u00b5s": 1e-6, "\u03bcs": 1e-6}
_AMOUNT = re.compile(rf"([0-9]+\.?[0-9]*|\.[0-9]+)({'|'.join(_UNITS)})")


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(_clamp_seconds(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def micro_timestamp(seconds: float) -> str:
    """Formats epoch seconds with microseconds, the only form that Events and Leases accept."""
    return datetime.fromtimestamp(_clamp_seconds(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def parse_timestamp(text: str | None) -> float | None:
    """Parses a timestamp to epoch seconds, or None if it is invalid. The default zone is UTC."""
    if not text or len(text) > MAX_LENGTH:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        return None
    return _clamp_seconds(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def parse_duration(text: str) -> float | None:
    """Parses one of Go's durations, such as 1h30m, or whole seconds. Returns None if invalid."""
    if len(text) > MAX_LENGTH:
        return None
    text = re.sub(r"^([0-9]+)$", r"\1s", text.removeprefix("+"))
    if not text or _AMOUNT.sub("", text):
        return None
    return _clamp_seconds(sum(float(n) * _UNITS[unit] for n, unit in _AMOUNT.findall(text)))


def _clamp_seconds(seconds: float) -> float:
    return min(max(0.0, seconds), LATEST)
