"""The conditions that every kind's status has."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from raytide.meta.base import ApiModel, optional

Timestamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


class Condition(ApiModel):
    type: str = Field(description="What the condition is about.")
    status: Literal["True", "False", "Unknown"] = Field(description="Whether it holds.")
    reason: str = Field(description="The cause, as one word.")
    message: str = Field(default="", description="The cause, for people.")
    last_transition_time: Timestamp = Field(description="When status last changed.")
    observed_generation: int | None = optional("The generation of the spec that it was judged on.")


class HasConditions(ApiModel):
    """The base of a status that has a field `conditions`."""

    if TYPE_CHECKING:
        conditions: list[Condition] = []

    def condition(self, kind: str) -> Condition | None:
        return next((found for found in self.conditions if found.type == kind), None)

    def is_true(self, kind: str) -> bool:
        """Whether the condition of this type is True."""
        found = self.condition(kind)
        return found is not None and found.status == "True"
