"""The demand file of `raytide plan`."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, field_validator

from raytide.api import quantity
from raytide.api.base import ApiModel
from raytide.api.resources import CPU, GPU, GPU_MEMORY, MEMORY
from raytide.packing.demand import UNIT, Demand, Gang, LabelRule, Selector, Shape

MAX_ENTRIES = 1_000
MAX_TASKS_PER_ENTRY = 1_000_000
MAX_BUNDLES = 100_000

_STANDARD = {name.lower(): name for name in (CPU, GPU, MEMORY, GPU_MEMORY)}
_RAYS_OPTIONS = {"num_cpus": CPU, "num_gpus": GPU, "cpus": CPU, "gpus": GPU}
_LABEL_TEST = re.compile(r"(?P<not>!)?\s*(?:in\s*\((?P<any>.*)\)|(?P<one>[^!(),\s]*))")


def _amounts(written: dict[str, Any]) -> dict[str, float]:
    amounts = {}
    for name, value in written.items():
        meant = (_STANDARD | _RAYS_OPTIONS).get(name.strip().lower(), name.strip())
        if meant != name:
            raise ValueError(f"Ray would take {name!r} for a custom resource; write {meant}")
        try:
            amount = quantity.parse(value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if 0 < amount < Decimal(1) / UNIT:
            raise ValueError(f"{name}: Ray's smallest amount is 0.0001")
        if name == GPU and amount > 1 and amount != int(amount):
            raise ValueError(f"{name}: more than one GPU must be a whole number, not {value}")
        if name == GPU_MEMORY and not isinstance(value, int | float) and not value.isdigit():
            raise ValueError(f"{name}: is in MiB, so write a plain number and not {value}")
        amounts[name] = float(amount)
    return amounts


def _selector(written: dict[str, str]) -> Selector:
    """Ray's own forms: a value, !value, in(a,b) and !in(a,b)."""
    rules = []
    for key, test in written.items():
        found = _LABEL_TEST.fullmatch(test.strip())
        if found is None:
            raise ValueError(f"{key}: {test!r} is none of value, !value, in(a,b) and !in(a,b)")
        values = (found["one"] if found["any"] is None else found["any"]).split(",")
        rules.append(LabelRule(key, tuple(sorted(v.strip() for v in values)), bool(found["not"])))
    return tuple(sorted(rules))


def _checked_selector(written: dict[str, str]) -> dict[str, str]:
    _selector(written)
    return written


_Amounts = Annotated[dict[str, Any], AfterValidator(_amounts)]
_Labels = Annotated[dict[str, str], AfterValidator(_checked_selector)]


class _Entry(ApiModel):
    # A misspelt count would silently change the answer, so nothing is converted or passed over.
    model_config = ConfigDict(extra="forbid", strict=True, validate_by_name=False)


class Tasks(_Entry):
    resources: _Amounts
    count: int = Field(default=1, ge=0, le=MAX_TASKS_PER_ENTRY)
    label_selector: _Labels = Field(default_factory=dict)


class PlacementGroups(_Entry):
    bundles: list[_Amounts] = Field(min_length=1)
    strategy: Literal["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"] = "PACK"
    count: int = Field(default=1, ge=0, le=MAX_ENTRIES)
    label_selector: _Labels = Field(default_factory=dict)


class DemandFile(_Entry):
    tasks: list[Tasks] = Field(default_factory=list, max_length=MAX_ENTRIES)
    placement_groups: list[PlacementGroups] = Field(default_factory=list, max_length=MAX_ENTRIES)

    @field_validator("placement_groups")
    @classmethod
    def _within_limits(cls, entries: list[PlacementGroups]) -> list[PlacementGroups]:
        if sum(entry.count for entry in entries) > MAX_ENTRIES:
            raise ValueError(f"at most {MAX_ENTRIES} in all, which is as many as Ray reports")
        if sum(entry.count * len(entry.bundles) for entry in entries) > MAX_BUNDLES:
            raise ValueError(f"at most {MAX_BUNDLES} bundles in all")
        return entries

    def demand(self) -> Demand:
        tasks: dict[Shape, int] = {}
        for entry in self.tasks:
            shape = Shape.of(entry.resources, (_selector(entry.label_selector),))
            tasks[shape] = tasks.get(shape, 0) + entry.count
        gangs = []
        for index, groups in enumerate(self.placement_groups):
            selectors = (_selector(groups.label_selector),)
            bundles = tuple(Shape.of(bundle, selectors) for bundle in groups.bundles)
            gangs += [Gang(f"{index}/{n}", groups.strategy, bundles) for n in range(groups.count)]
        return Demand(tasks=tasks, gangs=tuple(gangs))
