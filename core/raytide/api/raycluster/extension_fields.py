"""The fields that KubeRay lacks, and the annotation that can hold them instead.

Kueue and `kubectl ray` write a RayCluster through KubeRay's Go types, which drop these fields and
keep annotations.
"""

import json
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError, create_model

from raytide.api.raycluster.groups import HeadGroupSpec, WorkerGroupSpec
from raytide.api.raycluster.options import AutoscalerOptions
from raytide.api.raycluster.spec import RayClusterSpec
from raytide.meta import keys, limits
from raytide.meta.base import ApiModel, Json
from raytide.meta.errors import SpecError, field_errors

# The chart's admission policies name these too.
OF_SPEC = ("gpuProfile", "gangScheduling", "idleTerminationOptions")
OF_AUTOSCALER = (
    "implementation",
    "sidecarImage",
    "maxGPUs",
    "maxRequestedGPUs",
    "fallbackAfterSeconds",
    "protectFromConsolidation",
)
OF_HEAD = ("gpu",)
OF_WORKERS = ("gpu", "cost", "spareReplicas", "rollingUpdate")

MAX_VALUES = 10_000
_FIELD = f"metadata.annotations[{keys.SPEC_ANNOTATION}]"
# The CRD fills in 0 for these. KubeRay has had priority only since 1.7.
_ZERO_IS_UNSET = ("spareReplicas", "priority")


def with_annotated_fields(body: Json) -> Json:
    """Returns the RayCluster with its annotation's fields in its spec, or raises SpecError.

    A spec of the wrong shape is returned as it is, for its model to refuse.
    """
    match body:
        case {"metadata": {"annotations": {keys.SPEC_ANNOTATION: str(text)}}, "spec": dict(spec)}:
            if text.strip():
                fields = parse_annotation(text, annotation_model())
                return body | {"spec": _merge_into_spec(spec, fields)}
    return body


def parse_annotation(text: str, model: type[BaseModel]) -> Json:
    """Returns the annotation's fields, which must be those of the model. Raises SpecError."""
    if not limits.is_within(text, size=limits.MAX_ANNOTATION_BYTES, values=MAX_VALUES):
        raise SpecError.at(_FIELD, f"is too deep, or holds more than {MAX_VALUES} values")
    try:
        fields: Json = json.loads(text, object_pairs_hook=_object_without_nulls)
        model.model_validate(fields, by_name=False, extra="forbid")
    except ValidationError as error:
        raise SpecError(field_errors(_FIELD, error)) from None
    except ValueError as error:
        raise SpecError.at(_FIELD, f"is not valid JSON: {error}") from None
    return fields


def _object_without_nulls(pairs: list[tuple[str, object]]) -> Json:
    fields: Json = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"it has the key {limits.quoted(key)} twice")
        fields[key] = value
    return {key: value for key, value in fields.items() if value is not None}


@cache
def annotation_model() -> type[BaseModel]:
    """Returns the model of the annotation on a RayCluster."""
    worker = submodel(WorkerGroupSpec, ("groupName", "priority", *OF_WORKERS))
    return submodel(
        RayClusterSpec,
        OF_SPEC,
        autoscaler_options=(submodel(AutoscalerOptions, OF_AUTOSCALER), None),
        head_group_spec=(submodel(HeadGroupSpec, OF_HEAD), None),
        worker_group_specs=(list[worker], []),  # type: ignore[valid-type]
    )


def submodel(model: type[BaseModel], aliases: Collection[str], **fields: Any) -> type[BaseModel]:
    """Returns a model that has only the fields of `model` with these aliases, and `fields`."""
    fields |= {n: (f.annotation, f) for n, f in model.model_fields.items() if f.alias in aliases}
    return create_model(model.__name__, __base__=ApiModel, **fields)


def _merge_into_spec(spec: Json, annotated: Json) -> Json:
    merged = merge_fields("spec", spec, {k: v for k, v in annotated.items() if k in OF_SPEC})
    for part in annotated.keys() & {"autoscalerOptions", "headGroupSpec"}:
        if isinstance(written := spec.get(part) or {}, dict):
            merged[part] = merge_fields(f"spec.{part}", written, annotated[part])
    groups = spec.get("workerGroupSpecs") or []
    if isinstance(groups, list) and all(isinstance(group, dict) for group in groups):
        merged["workerGroupSpecs"] = _merge_groups(groups, annotated.get("workerGroupSpecs", []))
    return merged


def _merge_groups(written: list[Json], annotated: list[Json]) -> list[Json]:
    groups = list(written)
    indices = {str(group.get("groupName")): index for index, group in enumerate(groups)}
    for position, fields in enumerate(annotated):
        index = indices.pop(fields["groupName"], None)
        if index is None:
            cause = f"{fields['groupName']} is no group of the spec, or is named twice"
            raise SpecError.at(f"{_FIELD}.workerGroupSpecs[{position}].groupName", cause)
        groups[index] = merge_fields(f"spec.workerGroupSpecs[{index}]", groups[index], fields)
    return groups


def merge_fields(path: str, written: Json, annotated: Json) -> Json:
    """Adds the annotation's fields to the written ones. Raises SpecError if they conflict."""
    for key, value in annotated.items():
        unset = (None, 0) if key in _ZERO_IS_UNSET else (None,)
        if written.get(key) not in (*unset, value):
            cause = f"has another value in the annotation {keys.SPEC_ANNOTATION}: keep one"
            raise SpecError.at(f"{path}.{key}", cause)
    return written | annotated


def split_owners_annotation(
    annotations: dict[str, str], model: Callable[[], type[BaseModel]], cluster_field: str
) -> tuple[Json, dict[str, str]]:
    """Returns a RayJob's or RayService's own annotated fields, and its clusters' annotations.

    `model` is called only if there is an annotation, since it is costly. Raises SpecError.
    """
    others = {key: value for key, value in annotations.items() if key != keys.SPEC_ANNOTATION}
    if not (text := annotations.get(keys.SPEC_ANNOTATION, "").strip()):
        return {}, others
    fields = parse_annotation(text, model())
    if for_cluster := fields.pop(cluster_field, None):
        others[keys.SPEC_ANNOTATION] = json.dumps(for_cluster)
    return fields, others
