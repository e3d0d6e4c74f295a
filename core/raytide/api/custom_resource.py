"""The description of a kind, from which `raytide.api.crd` generates its CRD."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel

from raytide.meta.base import Json
from raytide.meta.kinds import Kind


@dataclass(frozen=True, kw_only=True)
class CustomResource:
    kind: Kind
    description: str
    spec: type[BaseModel]
    spec_description: str
    status: type[BaseModel]
    status_description: str
    # Of `kubectl get`: the title, the type, the JSONPath, and whether only `-o wide` shows it.
    columns: tuple[tuple[str, str, str, bool], ...] = ()
    # Checks of metadata.name, such as maxLength.
    name_checks: Json = field(default_factory=dict)
    # Status fields that the API server fills in on every read.
    status_defaults: Mapping[str, object] = field(default_factory=dict)
    # Older versions that are still served, with the same fields.
    deprecated_versions: tuple[str, ...] = ()
    # Fields that repeat another kind's. The CRD has no room for the descriptions inside them.
    undescribed: tuple[str, ...] = ()
    # Objects that only the operator writes. The CRD has no room for their fields, and keeps any.
    unchecked: tuple[str, ...] = ()
