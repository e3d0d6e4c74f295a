"""The fields of a RayCluster: the CRD's, and within Kubernetes' own types, its client's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from kubernetes import client

from raytide.api import crd
from raytide.api.base import Json

ANYTHING = "anything"
# The type of each field that the CRD leaves open, by the end of its path.
_OPEN_FIELDS = {
    "metadata": "V1ObjectMeta",
    "template": "V1PodTemplateSpec",
    "headService": "V1Service",
    "resources": "V1ResourceRequirements",
    "securityContext": "V1SecurityContext",
    "env": "V1EnvVar",
    "envFrom": "V1EnvFromSource",
    "valueFrom": "V1EnvVarSource",
    "volumeMounts": "V1VolumeMount",
    "tls": "V1IngressTLS",
    "ingressRules": "V1NetworkPolicyIngressRule",
    "egressRules": "V1NetworkPolicyEgressRule",
}
# The client calls these strings, and the API server takes numbers too.
_QUANTITIES = ("limits", "requests", "overhead", "sizeLimit", "divisor")
_CLIENT_SCALARS = {"str": "string", "int": "integer", "bool": "boolean"}


@dataclass(frozen=True)
class Shape:
    """An object has either `fields` of its own, or any keys with `element` values."""

    type: str
    fields: Mapping[str, "Shape"] | None = None
    element: "Shape | None" = None
    # Whether the CRD lets an unknown field through.
    open: bool = False


@cache
def cluster_shape() -> Shape:
    root = crd.definition()["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    fields = dict(_from_crd(root, "").fields or {})
    metadata = Shape("object", _from_client(_OPEN_FIELDS["metadata"]).fields)
    # The API server drops the status of a manifest.
    return Shape("object", fields | {"metadata": metadata, "status": Shape(ANYTHING)})


def _from_crd(schema: Json, name: str) -> Shape:
    if schema.get("x-kubernetes-preserve-unknown-fields"):
        return _from_client(_OPEN_FIELDS.get(name, ""))
    if "properties" in schema:
        return Shape("object", {k: _from_crd(v, k) for k, v in schema["properties"].items()})
    if element := schema.get("items") or schema.get("additionalProperties"):
        return Shape(schema["type"], element=_from_crd(element, name))
    return Shape(schema.get("type", "integer or string"))


@cache
def _from_client(type_name: str) -> Shape:
    if container := re.fullmatch(r"(List|Dict)\[(?:str, )?(.+)\]", type_name):
        kind = "array" if container[1] == "List" else "object"
        return Shape(kind, element=_from_client(container[2]))
    model = getattr(client, type_name, None) if "V1" in type_name else None
    if model is None:
        return Shape(_CLIENT_SCALARS.get(type_name, ANYTHING))
    fields = {
        name: Shape(ANYTHING) if name in _QUANTITIES else _from_client(model.openapi_types[key])
        for key, name in model.attribute_map.items()
    }
    return Shape("object", fields, open=True)
