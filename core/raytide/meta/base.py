"""The base class and field types of the API models, and helpers for plain JSON objects."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema, model_validator
from pydantic.alias_generators import to_camel

from raytide.meta.limits import shortened

Json = dict[str, Any]

INT32_MAX = 2**31 - 1
MAX_SENTENCE_LENGTH = 2_000


def _mark_as_int32(schema: Json) -> None:
    """Replaces a schema's int32 bounds with `format: int32`."""
    del schema["exclusiveMinimum"], schema["exclusiveMaximum"]
    schema["format"] = "int32"


# The bounds are exclusive so that they leave a field's own `ge` and `le` in force.
Int32 = Annotated[int, Field(gt=-INT32_MAX - 2, lt=INT32_MAX + 1, json_schema_extra=_mark_as_int32)]

# Free text. A long one is shortened instead of refused, so that its record can still be read.
Sentence = Annotated[str, AfterValidator(lambda text: shortened(text, MAX_SENTENCE_LENGTH))]


def copy_without_nulls(value: Any) -> Any:
    """Returns a deep copy without null fields, which mean the same as absent ones."""
    if isinstance(value, Mapping):
        return {key: copy_without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [copy_without_nulls(item) for item in value]
    return value


KEEP_UNKNOWN: Json = {"x-kubernetes-preserve-unknown-fields": True}
# Marks a place in a model's schema that `raytide.api.crd` fills with Kubernetes' own checks.
KUBERNETES_TYPE = "x-raytide-kubernetes-type"
COMMON_FIELDS_ONLY = "x-raytide-common-fields-only"
QUANTITY_TYPE = "Quantity"

_OPEN_OBJECT: Json = {"type": "object", **KEEP_UNKNOWN}
_INT_OR_STRING: Json = {
    "anyOf": [{"type": "integer"}, {"type": "string"}],
    "x-kubernetes-int-or-string": True,
}


def kubernetes_type(model: str, **schema: object) -> WithJsonSchema:
    """Marks a field for the CRD to check as `model` of the `kubernetes` package, plus `schema`."""
    return WithJsonSchema(_OPEN_OBJECT | {KUBERNETES_TYPE: model} | schema)


# Kubernetes' own types stay plain dicts, so that fields newer than Raytide pass through.
Passthrough = Annotated[Json, AfterValidator(copy_without_nulls)]

EgressRule = Annotated[Passthrough, kubernetes_type("V1NetworkPolicyEgressRule")]
EnvFromSource = Annotated[Passthrough, kubernetes_type("V1EnvFromSource")]
EnvVar = Annotated[Passthrough, kubernetes_type("V1EnvVar")]
EnvVarSource = Annotated[Passthrough, kubernetes_type("V1EnvVarSource")]
IngressRule = Annotated[Passthrough, kubernetes_type("V1NetworkPolicyIngressRule")]
IngressTls = Annotated[Passthrough, kubernetes_type("V1IngressTLS")]
ResourceRequirements = Annotated[Passthrough, kubernetes_type("V1ResourceRequirements")]
SecurityContext = Annotated[Passthrough, kubernetes_type("V1SecurityContext")]
Service = Annotated[Passthrough, kubernetes_type("V1Service")]
VolumeMount = Annotated[Passthrough, kubernetes_type("V1VolumeMount")]

_POD_SPEC = _OPEN_OBJECT | {
    "description": "A Pod's spec, passed through whole.",
    "required": ["containers"],
    "properties": {
        "containers": {
            "description": "The first container runs Ray.",
            "type": "array",
            "minItems": 1,
            "items": _OPEN_OBJECT,
        }
    },
}
PodTemplate = Annotated[
    Passthrough,
    kubernetes_type("V1PodTemplateSpec", required=["spec"], properties={"spec": _POD_SPEC}),
]

# The CRD has no room to check a third Pod template in full.
SubmitterTemplate = Annotated[
    Passthrough, kubernetes_type("V1PodTemplateSpec", **{COMMON_FIELDS_ONLY: True})
]
Quantity = Annotated[int | str, WithJsonSchema(_INT_OR_STRING)]
# A quantity field that KubeRay's API has too. The CRD checks that Go clients can decode it.
KubernetesQuantity = Annotated[
    int | str, WithJsonSchema(_INT_OR_STRING | {KUBERNETES_TYPE: QUANTITY_TYPE})
]


def optional(description: str, **settings: Any) -> Any:
    """Declares a model's field that is None when unset. `settings` go to pydantic's Field."""
    return Field(default=None, description=description, **settings)


def pick(fields: Json | None, *keys: str) -> Json:
    """Returns a copy of a mapping with only these keys."""
    return {key: fields[key] for key in keys if key in fields} if fields else {}


def is_at_least_as_new(new: Json, old: Json | None) -> bool:
    """Compares resourceVersions. A watch can deliver an older copy than a write has returned."""
    if old is None:
        return True
    return int(new["metadata"]["resourceVersion"]) >= int(old["metadata"]["resourceVersion"])


def cel(rule: str, message: str, *, field: str | None = None) -> Json:
    """Returns a CEL validation rule for the CRD. `field` is the child that its error names."""
    return {"rule": rule, "message": message} | ({"fieldPath": f".{field}"} if field else {})


def rules(*validations: Json) -> Json:
    """Wraps CEL rules as the schema's x-kubernetes-validations."""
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

    def but(self, **fields: Any) -> Self:
        """Returns a copy in which these fields have other values."""
        return self.model_copy(update=fields)
