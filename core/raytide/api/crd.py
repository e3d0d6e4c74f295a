"""Generating the CustomResourceDefinition of a kind from its models."""

import json
from collections.abc import Callable

import yaml
from pydantic import BaseModel

from raytide.api import kubernetes_types
from raytide.api.custom_resource import CustomResource
from raytide.api.raycluster.resource import RAY_CLUSTER
from raytide.meta.base import (
    COMMON_FIELDS_ONLY,
    KEEP_UNKNOWN,
    KUBERNETES_TYPE,
    QUANTITY_TYPE,
    Json,
    pick,
)


def definition(resource: CustomResource = RAY_CLUSTER) -> Json:
    """Returns the CustomResourceDefinition of a kind."""
    kind, schema = resource.kind, declared_schema(resource)
    group, _, version = kind.api_version.partition("/")
    for path in resource.undescribed:
        schema = _changed_at(schema, path.split("."), _without_inner_descriptions)
    for path in resource.unchecked:
        schema = _changed_at(schema, path.split("."), _as_open_object)
    versions = [_version_entry(resource, version, with_kubernetes_types(schema), storage=True)]
    for old in resource.deprecated_versions:
        # `kubectl apply` keeps the CRD in an annotation, with room for Kubernetes' types only once.
        brief = with_kubernetes_types(_without_descriptions(schema), kubernetes_types.COMMON_FIELDS)
        warning = f"{group}/{old} is deprecated: write {kind.api_version} instead"
        flags = {"storage": False, "deprecated": True, "deprecationWarning": warning}
        versions.append(_version_entry(resource, old, brief, **flags))
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{kind.plural}.{group}",
            # Deleting the CRD would delete every object of the kind, and all that those own.
            "annotations": {
                "helm.sh/resource-policy": "keep",
                "argocd.argoproj.io/sync-options": "Delete=false,Prune=false",
            },
        },
        "spec": {
            "group": group,
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "names": {
                "kind": kind.name,
                "listKind": f"{kind.name}List",
                "plural": kind.plural,
                "singular": kind.name.lower(),
                # `kubectl get all` would fail for a tenant who may not list the kind.
                **({"categories": ["all"]} if kind.namespaced else {}),
            },
            "versions": versions,
        },
    }


def as_yaml(resource: CustomResource = RAY_CLUSTER) -> str:
    text = yaml.safe_dump(definition(resource), sort_keys=False, width=100, default_flow_style=None)
    return "# Generated from the models in raytide.api by `make generate`. Do not edit.\n" + text


def _version_entry(resource: CustomResource, name: str, schema: Json, **fields: object) -> Json:
    """Returns an item of `spec.versions`. All have the same fields, so no webhook converts them."""
    return {
        "name": name,
        "served": True,
        **fields,
        "subresources": {"status": {}},
        "additionalPrinterColumns": [
            {"name": title, "type": kind, "jsonPath": path} | ({"priority": 1} if wide else {})
            for title, kind, path, wide in resource.columns
        ],
        # A copy with no shared parts, which YAML would write as anchors.
        "schema": {"openAPIV3Schema": json.loads(json.dumps(schema))},
    }


def declared_schema(resource: CustomResource = RAY_CLUSTER) -> Json:
    """Returns a kind's schema as its models declare it, with Kubernetes' own types only marked."""
    name = {"type": "string", **resource.name_checks}
    status = _model_schema(resource.status, resource.status_description)
    for field, default in resource.status_defaults.items():
        status["default"], status["properties"][field]["default"] = {}, default
    return {
        "description": resource.description,
        "type": "object",
        "required": ["spec"],
        "properties": {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object", "properties": {"name": name}},
            "spec": _model_schema(resource.spec, resource.spec_description),
            "status": status,
        },
    }


def with_kubernetes_types(node: Json, only: frozenset[str] | None = None) -> Json:
    """Adds to a declared schema the checks that refuse what a Go client could not decode.

    `only` names the fields to check inside Kubernetes' types. Default: all.
    """
    node = _map_subschemas(node, lambda child: with_kubernetes_types(child, only))
    if node.get("format") == "int32":  # The API server does not hold a value to this format.
        return node | {k: v for k, v in kubernetes_types.INT32_BOUNDS.items() if k not in node}
    model = node.pop(KUBERNETES_TYPE, None)
    if node.pop(COMMON_FIELDS_ONLY, False):
        only = kubernetes_types.COMMON_FIELDS
    if model == QUANTITY_TYPE:
        return node | {"pattern": kubernetes_types.QUANTITY_PATTERN}
    return _merge(node, kubernetes_types.schema_of(model, only)) if model else node


def _without_descriptions(node: Json) -> Json:
    rest = {key: value for key, value in node.items() if key != "description"}
    return _map_subschemas(rest, _without_descriptions)


def _without_inner_descriptions(node: Json) -> Json:
    return _map_subschemas(node, _without_descriptions)


def _as_open_object(node: Json) -> Json:
    return pick(node, "description", "type") | KEEP_UNKNOWN


def _changed_at(node: Json, path: list[str], change: Callable[[Json], Json]) -> Json:
    if not path:
        return change(node)
    changed = _changed_at(node["properties"][path[0]], path[1:], change)
    return node | {"properties": node["properties"] | {path[0]: changed}}


def _merge(declared: Json, derived: Json) -> Json:
    """Merges a derived schema into a declared one, which wins and is not made nullable."""
    node = declared | {k: v for k, v in derived.items() if k not in declared and k != "nullable"}
    if "items" in declared:
        node["items"] = _merge(declared["items"], derived["items"])
    if "properties" in declared:
        fields = derived["properties"]
        ours = {name: _merge(own, fields[name]) for name, own in declared["properties"].items()}
        node["properties"] = fields | ours
    return node


def _map_subschemas(node: Json, change: Callable[[Json], Json]) -> Json:
    node = dict(node)
    for key in ("items", "additionalProperties"):
        if key in node:
            node[key] = change(node[key])
    if "properties" in node:
        node["properties"] = {name: change(child) for name, child in node["properties"].items()}
    return node


def _model_schema(model: type[BaseModel], description: str) -> Json:
    schema = model.model_json_schema()
    return {"description": description} | _to_structural(schema, schema.pop("$defs", {}))


def _to_structural(node: Json, definitions: Json) -> Json:
    """Rewrites a JSON Schema into the subset that a CRD allows."""
    node = dict(node)
    if "$ref" in node:
        return _to_structural(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    if "anyOf" in node and not node.get("x-kubernetes-int-or-string"):
        # Unpacking fails on any union but an optional, which a CRD could not express.
        (only,) = (option for option in node.pop("anyOf") if option != {"type": "null"})
        return _to_structural(only | node, definitions)
    node.pop("title", None)
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if node.get("default") in (None, ""):
        node.pop("default", None)
    elif isinstance(node["default"], dict):
        node["default"] = {}
    node = _map_subschemas(node, lambda child: _to_structural(child, definitions))
    keys = sorted(node, key=lambda key: (key != "description", key in ("items", "properties"), key))
    return {key: node[key] for key in keys}
