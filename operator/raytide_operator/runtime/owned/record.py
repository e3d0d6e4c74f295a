"""What the cache keeps of a Service, Secret or other owned object, and whether it has drifted."""

import hashlib
import itertools
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from raytide.meta import keys, kinds, limits, names, quantity
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner, controller_uid
from raytide.meta.times import parse_timestamp
from raytide_operator.runtime.owned.gateways import gateway_problem

_COMPARED = ("spec", "rules", "subjects", "metadata")
# One more key in these changes their meaning. Elsewhere, others may add what they like.
_SELECTORS = ("selector", "matchLabels", "minResources")
MAX_ENDPOINTS = 256
# Only a Role or a RoleBinding can have a longer name, and none of ours does.
_NAME_LENGTH = 253


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnedObject:
    """A bounded summary of an owned object."""

    kind: Kind
    name: str
    uid: str
    namespace: str
    owner_uid: str
    # The name that its label gives for its owner, which proves nothing.
    owner_name: str = ""
    # An operator made it, and nothing controls it now.
    orphan: bool = False
    terminating: bool = False
    # A hash of the fields that the operator last wrote, if it has written any.
    applied: str = ""
    # Whether someone has changed one of those fields.
    drifted: bool = False
    created: float = 0.0
    # Kept only for a ConfigMap, where it is the one sign that the data has changed.
    version: str = ""
    auth_mode: str | None = None
    cluster_ip: str = ""
    endpoints: Mapping[str, str] = field(default_factory=dict)
    expires: float | None = None
    # The fields that the API server dropped when it was created.
    unknown_fields: str = ""
    # Of a PodGroup.
    phase: str = ""
    # Of a Service: the cluster that its selector names.
    selected_cluster: str = ""
    # Of a Gateway or an HTTPRoute: why it does not carry requests as its spec says, if it does not.
    problem: str = ""

    @property
    def owner(self) -> Owner:
        return Owner(self.namespace, self.owner_uid)


def read_owned(kind: Kind, owner_label: str, body: Json) -> OwnedObject:
    """Returns the summary of an object. `owner_label` is the label that names its owner."""
    metadata, spec = body["metadata"], body.get("spec", {})
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    applied, auth_mode = map(annotations.get, (keys.APPLIED_ANNOTATION, keys.AUTH_MODE_ANNOTATION))
    owner_uid = controller_uid(metadata) or _pod_group_owner(kind, metadata)
    made_by_an_operator = applied or labels.get(keys.CREATED_BY_LABEL) == "kuberay-operator"
    return OwnedObject(
        kind=kind,
        name=limits.shortened(metadata["name"], _NAME_LENGTH),
        uid=metadata["uid"],
        namespace=metadata["namespace"],
        owner_uid=owner_uid,
        owner_name=labels.get(owner_label, ""),
        orphan=bool(made_by_an_operator) and not owner_uid,
        terminating="deletionTimestamp" in metadata,
        applied=applied_hash(applied) if applied else "",
        version=metadata["resourceVersion"] if kind == kinds.CONFIG_MAP else "",
        drifted=not _holds(_compared(last_applied(body)), body),
        created=parse_timestamp(metadata["creationTimestamp"]) or 0.0,
        auth_mode=auth_mode and limits.shortened(auth_mode),
        unknown_fields=limits.shortened(annotations.get(keys.UNKNOWN_FIELDS_ANNOTATION, "")),
        expires=parse_timestamp(annotations.get(keys.EXPIRES_ANNOTATION)),
        phase=limits.shortened(body.get("status", {}).get("phase", "")),
        selected_cluster=(spec.get("selector") or {}).get(keys.CLUSTER_LABEL, ""),
        problem=gateway_problem(body) if kind in (kinds.GATEWAY, kinds.HTTP_ROUTE) else "",
        cluster_ip=spec.get("clusterIP", ""),
        endpoints={
            port.get("name", ""): str(port.get("nodePort") or port.get("targetPort"))
            for port in itertools.islice(spec.get("ports") or (), MAX_ENDPOINTS)
        },
    )


def applied_hash(annotation: str) -> str:
    return hashlib.sha256(annotation.encode()).hexdigest()[:16]


def _pod_group_owner(kind: Kind, metadata: Json) -> str:
    """Returns the UID of a PodGroup's owner, which KubeRay may not mark as controller."""
    owners = metadata.get("ownerReferences", ()) if kind in kinds.POD_GROUPS else ()
    ours = (owner["uid"] for owner in owners if owner["apiVersion"].startswith(f"{names.GROUP}/"))
    return limits.shortened(next(ours, ""))


def last_applied(body: Json) -> Json:
    """Returns the fields that the operator last wrote, or none if someone has garbled them."""
    text = body["metadata"].get("annotations", {}).get(keys.APPLIED_ANNOTATION, "{}")
    try:
        before = None if limits.measure(text.encode()).excess else json.loads(text)
    except ValueError:
        return {}
    return before if isinstance(before, dict) else {}


def live_selectors(body: Json) -> Json:
    """Returns the selectors that the operator wrote as they are now, with what others added."""
    return _selectors_in(_compared(last_applied(body)), body)


def _compared(applied: Json) -> Json:
    """Returns those of the applied fields that are checked for drift."""
    ours = {key: applied[key] for key in _COMPARED if key in applied}
    if isinstance(ours.get("spec"), dict):
        ours["spec"].pop("clusterIP", None)
    return ours


def _holds(ours: Any, live: Any, key: str = "") -> bool:
    """Whether all that we wrote is still there, allowing for the server's defaults."""
    if not ours:
        return isinstance(ours, dict) or not live
    if key == "minResources" and isinstance(ours, dict) and isinstance(live, dict):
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
