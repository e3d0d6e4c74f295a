"""Hashes of what the user wrote, which tell whether a Pod is up to date.

Running Pods carry them, so every release's hash must still count as current. Nothing that Raytide
adds is in them, and neither is any difference that a CRD's defaults or a Go client's round trip
would make.
"""

import json
from typing import Any

from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.meta import names, quantity
from raytide.meta.base import Json

# Kueue and other queueing systems edit these in a running cluster.
_EDITED_BY_QUEUES = ("tolerations", "schedulingGates")
_KUEUE_KEYS = ("kueue.x-k8s.io/", "autoscaling.x-k8s.io/")
_QUANTITY_MAPS = ("limits", "requests")
_EMPTY: tuple[object, ...] = (None, "", {}, [])
# Go leaves these out of a template when they are false or 0. Release 0.1.0 hashed them as written.
_OMITTED_IF_ZERO = frozenset(
    {
        *("hostNetwork", "hostPID", "hostIPC", "hostPort", "readOnly", "stdin", "stdinOnce", "tty"),
        *("initialDelaySeconds", "timeoutSeconds", "periodSeconds"),
        *("successThreshold", "failureThreshold"),
    }
)
# The sidecar reads these as it runs, so changing one needs no new Pod.
_LIVE_OPTIONS = {
    "idle_timeout_seconds",
    "upscaling_mode",
    "max_gpus",
    "max_requested_gpus",
    "fallback_after_seconds",
    "protect_from_consolidation",
}


def current_template_hashes(group: GroupSpec) -> frozenset[str]:
    """Returns each hash that some release gives a Pod of this template."""
    return frozenset({template_hash(group), template_hash(group, legacy=True)})


def current_spec_hashes(cluster: RayCluster) -> frozenset[str]:
    """Returns each hash that some release gives a Pod of this spec."""
    return frozenset({spec_hash(cluster), spec_hash(cluster, legacy=True)})


def template_hash(group: GroupSpec, *, legacy: bool = False) -> str:
    """Hashes the fields that shape a group's Pods. `legacy` uses the algorithm of release 0.1.0."""
    spec = {key: value for key, value in group.pod_spec.items() if key not in _EDITED_BY_QUEUES}
    template = group.template | {"spec": spec}
    if group.queued and not legacy:
        template = _without_kueue_edits(template)
    parts = [_normalize(template, legacy), group.ray_start_params, group.resources, group.labels]
    gpu = group.gpu.to_json() if group.gpu else None
    if (gpu or group.asks_for_gpu_fraction) and group.written_profile:
        gpu = (gpu or {}) | {"profile": group.written_profile.to_json()}
    return _hash_json([*parts, gpu] if gpu else parts)


def spec_hash(cluster: RayCluster, *, legacy: bool = False) -> str:
    """Hashes every field that shapes any Pod of the cluster. `released` is as in template_hash."""
    shaping = {
        "ray_version",
        "enable_in_tree_autoscaling",
        "auth_options",
        "gcs_fault_tolerance_options",
        "tls_options",
        "history_server_options",
    }
    options = cluster.autoscaler_options.model_dump(exclude=_LIVE_OPTIONS, exclude_defaults=True)
    fields = cluster.spec.model_dump(include=shaping, exclude_defaults=True)
    fields["enableInTreeAutoscaling"] = cluster.autoscaled
    head = template_hash(cluster.head, legacy=legacy)
    workers = [(g.name, g.hosts, template_hash(g, legacy=legacy)) for g in cluster.workers]
    settings = [_normalize(fields, legacy), _normalize(options, legacy)]
    return _hash_json([*settings, head, sorted(workers)])


def _without_kueue_edits(template: Json) -> Json:
    """Leaves out what Kueue adds as it admits a cluster, and applying the manifest takes away.

    A flavor's node labels cannot be told from the user's own, so the whole selector goes.
    """
    metadata = dict(template.get("metadata", {}))
    for part in metadata.keys() & {"labels", "annotations"}:
        metadata[part] = {k: v for k, v in metadata[part].items() if not k.startswith(_KUEUE_KEYS)}
    return template | {"metadata": metadata, "spec": template["spec"] | {"nodeSelector": None}}


def _normalize(value: Any, legacy: bool, key: str = "") -> Any:
    """Rewrites JSON so that a CRD's defaults and a Go client's round trip do not change it."""
    if isinstance(value, list):
        return [_normalize(item, legacy) for item in value]
    if not isinstance(value, dict):
        return _normalize_quantity(value) if key in ("sizeLimit", "size", "divisor") else value
    fields = {
        name: _normalize_quantity(item) if key in _QUANTITY_MAPS else _normalize(item, legacy, name)
        for name, item in value.items()
        if (name != "protocol" or item != "TCP")
        and (item or legacy or name not in _OMITTED_IF_ZERO)
    }
    return {name: item for name, item in fields.items() if item or item not in _EMPTY}


def _normalize_quantity(value: Any) -> Any:
    try:
        return f"{quantity.parse(value).normalize():f}".removeprefix("0")
    except ValueError:
        return value


def _hash_json(value: object) -> str:
    return names.digest(json.dumps(value, sort_keys=True, separators=(",", ":")), 16)
