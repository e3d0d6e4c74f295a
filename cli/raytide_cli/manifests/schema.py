"""The type of each field of a manifest, taken from the CRD."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from raytide.api import crd, kubernetes_types
from raytide.api.resources import RESOURCES
from raytide.meta.base import KEEP_UNKNOWN, KUBERNETES_TYPE, QUANTITY_TYPE, Json

ANYTHING = "anything"
EMPTY_LIST = "empty list"
QUANTITY = "quantity"
TIME = "time"
WHOLE_QUANTITY = "whole quantity"

_BY_PATTERN = {kubernetes_types.QUANTITY_PATTERN: QUANTITY, kubernetes_types.TIME_PATTERN: TIME}
_INT64_MAX = 2**63 - 1


@dataclass(frozen=True)
class FieldType:
    """The type of a field. An object has named `fields`, or any keys with `element` values."""

    type: str
    fields: Mapping[str, "FieldType"] | None = None
    element: "FieldType | None" = None
    # Whether the CRD lets an unknown field through.
    open: bool = False
    # The maximum of an integer in one of Kubernetes' own types. Our models check the others.
    largest: int | None = None


@cache
def manifest_type(kind: str) -> FieldType:
    """Returns the type of a whole manifest of a kind, with all of its nested fields."""
    resource = next(resource for resource in RESOURCES if resource.kind.name == kind)
    fields = dict(_from_crd(crd.declared_schema(resource)).fields or {})
    metadata = FieldType("object", _kubernetes_type("V1ObjectMeta").fields)
    # The API server drops the status of a manifest.
    return FieldType("object", fields | {"metadata": metadata, "status": FieldType(ANYTHING)})


def _from_crd(schema: Json) -> FieldType:
    """Converts the schema of one of Raytide's own fields to its type."""
    if model := schema.get(KUBERNETES_TYPE):
        return FieldType(WHOLE_QUANTITY) if model == QUANTITY_TYPE else _kubernetes_type(model)
    if "properties" in schema:
        return FieldType("object", {k: _from_crd(v) for k, v in schema["properties"].items()})
    if element := schema.get("items") or schema.get("additionalProperties"):
        return FieldType(schema["type"], element=_from_crd(element))
    return FieldType(schema.get("type", "integer or string"))


@cache
def _kubernetes_type(model: str) -> FieldType:
    return _from_openapi(kubernetes_types.schema_of(model))


def _from_openapi(schema: Json) -> FieldType:
    """Converts the schema of a Kubernetes model, such as a Pod template, to its type."""
    if "pattern" in schema:
        return FieldType(_BY_PATTERN[schema["pattern"]])
    if schema.get("maxItems") == 0:
        return FieldType(EMPTY_LIST)
    if "properties" in schema:
        fields = {name: _from_openapi(field) for name, field in schema["properties"].items()}
        return FieldType("object", fields, open=True)
    if element := schema.get("items") or schema.get("additionalProperties"):
        return FieldType(schema["type"], element=_from_openapi(element))
    if "type" not in schema and KEEP_UNKNOWN.keys() <= schema.keys():
        return FieldType(ANYTHING)
    largest = schema.get("maximum", _INT64_MAX)
    return FieldType(schema.get("type", "integer or string"), largest=largest)
