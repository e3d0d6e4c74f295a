"""What the cache keeps of a Service, Secret or other child, and how it has drifted."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from raytide.api import names, quantity
from raytide.api.base import Json
from raytide.api.pods import controller_uid
from raytide.api.times import seconds_of
from raytide.kube import kinds
from raytide.kube.kinds import Kind

_COMPARED = ("spec", "rules", "subjects", "metadata")
# One more key in these changes their meaning. Elsewhere, others may add what they like.
_SELECTORS = ("selector", "matchLabels", "minResources")


@dataclass(frozen=True, slots=True, kw_only=True)
class Child:
    """What the cache keeps of an object."""

    kind: Kind
    name: str
    uid: str
    owner_uid: str
    terminating: bool = False
    applied: str = ""
    # Set if someone has changed a field of ours. It holds the selectors as they now are.
    drift: Json | None = None
    created: float = 0.0
    # Kept for the report alone, whose changes the operator may have to follow.
    version: str = ""
    auth_mode: str | None = None
    cluster_ip: str = ""
    endpoints: Mapping[str, str] = field(default_factory=dict)
    expires: float | None = None
    # Of a PodGroup.
    phase: str = ""


def read_child(kind: Kind, body: Json) -> Child:
    metadata, spec = body["metadata"], body.get("spec", {})
    annotations = metadata.get("annotations", {})
    applied = annotations.get(names.APPLIED_ANNOTATION, "")
    return Child(
        kind=kind,
        name=metadata["name"],
        uid=metadata["uid"],
        owner_uid=controller_uid(metadata) or _cluster_among_owners(kind, metadata),
        terminating="deletionTimestamp" in metadata,
        applied=applied,
        version=metadata["resourceVersion"] if kind == kinds.CONFIG_MAP else "",
        drift=_drift(last_applied(applied), body),
        created=datetime.fromisoformat(metadata["creationTimestamp"]).timestamp(),
        auth_mode=annotations.get(names.AUTH_MODE_ANNOTATION),
        expires=seconds_of(annotations.get(names.EXPIRES_ANNOTATION)),
        phase=body.get("status", {}).get("phase", ""),
        cluster_ip=spec.get("clusterIP", ""),
        endpoints={
            port.get("name", ""): str(port.get("nodePort") or port.get("targetPort"))
            for port in spec.get("ports") or ()
        },
    )


def _cluster_among_owners(kind: Kind, metadata: Json) -> str:
    """KubeRay does not mark itself as the controller of a coscheduling PodGroup."""
    owners = metadata.get("ownerReferences", ()) if kind in kinds.POD_GROUPS else ()
    return next((owner["uid"] for owner in owners if owner["kind"] == names.KIND), "")


def last_applied(text: str) -> Json:
    try:
        before = json.loads(text)
    except ValueError:
        return {}
    return before if isinstance(before, dict) else {}


def _drift(applied: Json, body: Json) -> Json | None:
    ours = {key: applied[key] for key in _COMPARED if key in applied}
    if isinstance(ours.get("spec"), dict):
        ours["spec"].pop("clusterIP", None)
    return None if _holds(ours, body) else _selectors_in(ours, body)


def _holds(ours: Any, live: Any, key: str = "") -> bool:
    """Whether all that we wrote is there. The server adds defaults, and drops empty values."""
    if not ours:
        return isinstance(ours, dict) or not live
    if key == "minResources" and isinstance(live, dict):
        # A scheduler writes the whole object back, with 4000 as 4k.
        return _amounts(ours) == _amounts(live)
    if isinstance(ours, dict) and isinstance(live, dict) and key not in _SELECTORS:
        return all(_holds(value, live.get(name), name) for name, value in ours.items())
    if isinstance(ours, list) and isinstance(live, list):
        return len(ours) == len(live) and all(map(_holds, ours, live))
    return bool(ours == live)


def _amounts(written: Json) -> object:
    try:
        return {name: quantity.parse(amount) for name, amount in written.items()}
    except ValueError:
        return written


def _selectors_in(ours: Json, live: Json) -> Json:
    return {
        key: dict(live[key]) if key in _SELECTORS else _selectors_in(value, live[key])
        for key, value in ours.items()
        if isinstance(value, dict) and isinstance(live.get(key), dict)
    }
