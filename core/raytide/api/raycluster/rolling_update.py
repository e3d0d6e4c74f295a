"""The settings of a worker group's rolling update."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from raytide.meta.base import ApiModel, Int32, Quantity
from raytide.meta.limits import quoted
from raytide.meta.quantity import whole_number

DEFAULT_DRAIN_SECONDS = 600


def _check_count_or_percentage(value: int | str) -> int | str:
    if whole_number(str(value).removesuffix("%")) is None:
        cause = "is neither a count such as 2 nor a percentage such as 25%"
        raise ValueError(f"{quoted(value)} {cause}")
    return value


IntOrPercent = Annotated[Quantity, AfterValidator(_check_count_or_percentage)]


class RollingUpdate(ApiModel):
    max_surge: IntOrPercent = Field(
        default=1, description="Replicas that may exist beyond the wanted ones: a count or a %."
    )
    max_unavailable: IntOrPercent = Field(
        default=0, description="Wanted replicas that may be missing: a count or a %."
    )
    drain_timeout_seconds: Int32 = Field(
        default=DEFAULT_DRAIN_SECONDS,
        ge=0,
        description="How long Raytide's autoscaler lets a busy worker finish its work.",
    )
    on_drain_timeout: Literal["Delete", "Keep"] = Field(
        default="Delete",
        description="Delete ends the work that is left, actors included. Keep leaves the worker, "
        "which takes no new work, until that work has ended.",
    )

    def limits(self, replicas: int) -> tuple[int, int]:
        """Returns maxSurge and maxUnavailable in replicas. As in a Deployment, not both are 0."""
        surge = math.ceil(as_replicas(self.max_surge, replicas))
        unavailable = math.floor(as_replicas(self.max_unavailable, replicas))
        return surge, unavailable if surge or unavailable else 1

    @property
    def can_progress(self) -> bool:
        """Whether maxSurge or maxUnavailable is above 0."""
        return bool(as_replicas(self.max_surge, 100) or as_replicas(self.max_unavailable, 100))


def as_replicas(amount: int | str, replicas: int) -> float:
    text = str(amount)
    return int(text[:-1]) * replicas / 100 if text.endswith("%") else int(text)
