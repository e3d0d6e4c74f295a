"""Matching labels and taints as Kubernetes' scheduler does."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from raytide.meta.base import Json
from raytide.meta.quantity import whole_number


class Requirement(NamedTuple):
    key: str
    operator: str
    values: frozenset[str]

    def holds(self, labels: Mapping[str, str]) -> bool:
        value = labels.get(self.key)
        match self.operator:
            case "In" | "NotIn":
                return (value in self.values) == (self.operator == "In")
            case "Exists" | "DoesNotExist":
                return (value is not None) == (self.operator == "Exists")
        number, bound = whole_number(value), whole_number(next(iter(self.values), None))
        if number is None or bound is None:
            return False
        return number > bound if self.operator == "Gt" else number < bound


Selector = tuple[Requirement, ...]


class Taint(NamedTuple):
    key: str
    value: str
    effect: str


class Toleration(NamedTuple):
    key: str
    # None tolerates any value.
    value: str | None
    effect: str

    def tolerates(self, taint: Taint) -> bool:
        keyed = self.key in ("", taint.key) and self.effect in ("", taint.effect)
        return keyed and self.value in (None, taint.value)


def read_selector(labels: Mapping[str, str], expressions: Iterable[Json] = ()) -> Selector:
    exact = (Requirement(key, "In", frozenset([value])) for key, value in sorted(labels.items()))
    others = (
        Requirement(e["key"], e["operator"], frozenset(e.get("values") or ())) for e in expressions
    )
    return (*exact, *others)


def selects(selector: Selector, labels: Mapping[str, str]) -> bool:
    return all(requirement.holds(labels) for requirement in selector)


def read_toleration(entry: Json) -> Toleration:
    value = None if entry.get("operator") == "Exists" else entry.get("value", "")
    return Toleration(entry.get("key", ""), value, entry.get("effect", ""))
