"""The base class and field types that the API models are made from."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, model_validator
from pydantic.alias_generators import to_camel

Json = dict[str, Any]

INT32_MAX = 2**31 - 1

Int32 = Annotated[int, Field(json_schema_extra={"format": "int32"})]

# Kubernetes' own types stay plain dicts, so that fields newer than Raytide pass through.
Passthrough = Annotated[
    Json, WithJsonSchema({"type": "object", "x-kubernetes-preserve-unknown-fields": True})
]

Quantity = Annotated[
    int | str,
    WithJsonSchema(
        {"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": True}
    ),
]


def cel(rule: str, message: str, *, field: str | None = None) -> Json:
    """A validation rule for the API server. `field` is the child that the error names."""
    return {"rule": rule, "message": message} | ({"fieldPath": f".{field}"} if field else {})


def rules(*validations: Json) -> Json:
    return {"x-kubernetes-validations": list(validations)}


def list_map(key: str) -> Json:
    """Marks a list as keyed, so that keys are unique and server-side apply merges by them."""
    return {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [key]}


class ApiModel(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_unset(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            return {key: value for key, value in data.items() if value is not None}
        return data

    def to_json(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)
