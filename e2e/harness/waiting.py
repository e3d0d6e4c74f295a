"""Waiting on a condition, and getting its value."""

from collections.abc import Callable
from typing import TypeVar

from e2e import commands

Value = TypeVar("Value")


def until(
    what: str, look: Callable[[], Value | None], *, timeout: float = 90, interval: float = 0.05
) -> Value:
    """Returns the first value of `look` that is true."""
    found: list[Value] = []

    def holds() -> bool:
        if value := look():
            found.append(value)
        return bool(found)

    commands.wait_for(what, holds, timeout=timeout, interval=interval)
    return found[0]
