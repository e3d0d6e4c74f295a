"""How a fault in a RayCluster is reported."""

from collections.abc import Iterable
from dataclasses import dataclass

_SHOWN = 10


@dataclass(frozen=True)
class Fault:
    field: str
    cause: str

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}"


class SpecError(ValueError):
    """One or more faults, each naming its field."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        more = len(self.faults) - _SHOWN
        shown = "; ".join(map(str, self.faults[:_SHOWN]))
        super().__init__(shown + (f"; and {more} more" if more > 0 else ""))

    @classmethod
    def at(cls, field: str, cause: object) -> "SpecError":
        return cls([Fault(field, str(cause))])
