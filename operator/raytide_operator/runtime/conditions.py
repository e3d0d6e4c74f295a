"""Turning what a reconcile found into the conditions of a status, and into Warning Events."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from raytide.api.conditions import Condition
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp

_MESSAGE_LENGTH = 2000
_STATUSES: dict[bool | None, Literal["True", "False", "Unknown"]] = {
    True: "True",
    False: "False",
    None: "Unknown",
}


@dataclass(frozen=True)
class ConditionUpdate:
    """The present value of one condition."""

    type: str
    # None stands for Unknown.
    status: bool | None
    cause: Cause
    # Whether someone has to act, which makes it worth a Warning Event.
    warn: bool = False

    @property
    def reason_and_message(self) -> tuple[str, str]:
        """The cause in the form that Kubernetes allows in a condition."""
        reason = re.sub(r"[^A-Za-z0-9_]", "", self.cause.reason) or "Unknown"
        return reason, self.cause.message[:_MESSAGE_LENGTH]


def as_conditions(
    updates: Iterable[ConditionUpdate], before: Iterable[Condition], generation: int, now: float
) -> Iterator[Condition]:
    """Yields a condition for each update. One whose status is unchanged keeps its time."""
    times = {(old.type, old.status): old.last_transition_time for old in before}
    for update in updates:
        reason, message = update.reason_and_message
        status = _STATUSES[update.status]
        yield Condition(
            type=update.type,
            status=status,
            reason=reason,
            message=message,
            last_transition_time=times.get((update.type, status)) or timestamp(now),
            observed_generation=generation,
        )


def new_warnings(updates: Iterable[ConditionUpdate], before: Iterable[Condition]) -> list[Cause]:
    """Returns the causes that deserve a Warning Event, and that the status did not yet give."""
    said = {old.type: (old.reason, old.message) for old in before}
    return [u.cause for u in updates if u.warn and said.get(u.type) != u.reason_and_message]
