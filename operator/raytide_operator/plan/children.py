"""Deciding what to write so that a cluster's Services, Secrets and Roles match its spec."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from raytide.api import names
from raytide.api.base import Json
from raytide.api.pods import controller_uid


@dataclass(frozen=True, slots=True, kw_only=True)
class Child:
    """What the cache keeps of an object."""

    kind: str
    name: str
    uid: str
    owner_uid: str
    terminating: bool = False
    applied: str = ""
    auth_mode: str | None = None
    cluster_ip: str = ""
    endpoints: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CreateChild:
    body: Json


@dataclass(frozen=True)
class UpdateChild:
    child: Child
    patch: Json


@dataclass(frozen=True)
class DeleteChild:
    child: Child
    why: str


ChildAction = CreateChild | UpdateChild | DeleteChild


def read_child(kind: str, body: Json) -> Child:
    metadata, spec = body["metadata"], body.get("spec", {})
    annotations = metadata.get("annotations", {})
    return Child(
        kind=kind,
        name=metadata["name"],
        uid=metadata["uid"],
        owner_uid=controller_uid(metadata),
        terminating="deletionTimestamp" in metadata,
        applied=annotations.get(names.APPLIED_ANNOTATION, ""),
        auth_mode=annotations.get(names.AUTH_MODE_ANNOTATION),
        cluster_ip=spec.get("clusterIP", ""),
        endpoints={
            port.get("name", ""): str(port.get("nodePort") or port.get("targetPort"))
            for port in spec.get("ports", ())
        },
    )


def plan_children(wanted: Iterable[Json], existing: Iterable[Child]) -> list[ChildAction]:
    """`existing` holds only what the cluster owns."""
    by_name = {(child.kind, child.name): child for child in existing}
    actions: list[ChildAction] = []
    for body in wanted:
        child = by_name.get((body["kind"], body["metadata"]["name"]))
        ours = _our_fields(body)
        applied = json.dumps(ours, sort_keys=True, separators=(",", ":"))
        if child is None:
            actions.append(CreateChild(_stamped(body, applied)))
        elif child.applied != applied and not child.terminating:
            actions.append(_change(child, ours, applied))
    return actions


def _change(child: Child, ours: Json, applied: str) -> ChildAction:
    before = _last_applied(child)
    if child.kind == "Service":
        spec = dict(ours["spec"])
        if child.cluster_ip == "None" and spec["type"] != "ClusterIP":
            return DeleteChild(child, f"a headless Service cannot become a {spec['type']}")
        # An address cannot be changed, and clients may hold it: the Service keeps what it has.
        spec.pop("clusterIP", None)
        before.get("spec", {}).pop("clusterIP", None)
        ours = ours | {"spec": spec}
    patch = merge_patch(before, _stamped(ours, applied))
    patch["metadata"]["uid"] = child.uid
    return UpdateChild(child, patch)


def merge_patch(before: Json, after: Json) -> Json:
    """All of `after`, and a null for each field that only `before` has."""
    patch: Json = {
        key: merge_patch(old, {}) if key in ("labels", "annotations") else None
        for key, old in before.items()
    }
    for key, value in after.items():
        nested = isinstance(value, dict) and isinstance(before.get(key), dict)
        patch[key] = merge_patch(before[key], value) if nested else value
    return patch


def _our_fields(body: Json) -> Json:
    metadata = {k: v for k, v in body["metadata"].items() if k in ("labels", "annotations")}
    fields = {k: v for k, v in body.items() if k not in ("apiVersion", "kind")}
    return fields | {"metadata": metadata}


def _stamped(body: Json, applied: str) -> Json:
    annotations = body["metadata"].get("annotations", {}) | {names.APPLIED_ANNOTATION: applied}
    return body | {"metadata": body["metadata"] | {"annotations": annotations}}


def _last_applied(child: Child) -> Json:
    try:
        before = json.loads(child.applied)
    except ValueError:
        return {}
    return before if isinstance(before, dict) else {}
