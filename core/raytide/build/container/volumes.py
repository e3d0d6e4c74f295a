"""Volumes that Raytide adds to a Pod."""

import json
from collections.abc import Mapping

from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.meta import shell
from raytide.meta.base import Json
from raytide.rayconfig.resources import container_amounts

SHARED_MEMORY = "/dev/shm"
_MPS_FOLDER = "/dev/ray-shm"
_LOGS = "ray-logs"
# The labels by which NVIDIA's GPU feature discovery and GKE mark nodes that share GPUs with MPS.
_MPS_LABELS = {
    "nvidia.com/mps.capable": "true",
    "nvidia.com/gpu.sharing-strategy": "mps",
    "cloud.google.com/gke-gpu-sharing-strategy": "mps",
}
_RAY_TEMP_DIR = "/tmp/ray"


def ensure_mount(spec: Json, container: Json, mount: Json, source: Json) -> Json:
    """Adds the mount and its volume unless the user has them. Returns the mount at that path."""
    for existing in container.get("volumeMounts", ()):
        if existing["mountPath"].rstrip("/") == mount["mountPath"].rstrip("/"):
            return dict(existing)
    container.setdefault("volumeMounts", []).append(dict(mount))
    if all(volume["name"] != mount["name"] for volume in spec.get("volumes", ())):
        spec.setdefault("volumes", []).append({"name": mount["name"], **source})
    return dict(mount)


def projected_token(*more_sources: Json) -> Json:
    """Returns the source of a volume that holds the token of the Pod's ServiceAccount."""
    token = {"serviceAccountToken": {"path": "token", "expirationSeconds": 3600}}
    return {"projected": {"sources": [token, *more_sources]}}


def object_store_folder(group: GroupSpec) -> str | None:
    """Returns where Raytide keeps the object store, or None if the user has chosen.

    CUDA reaches an MPS server through the node's /dev/shm, which the device plugin mounts. A
    Raytide volume at that path would hide it.
    """
    if "plasma-directory" in group.start_params:
        return None
    mounted = (m["mountPath"].rstrip("/") for m in group.ray_container.get("volumeMounts", ()))
    return _MPS_FOLDER if _uses_mps(group) and SHARED_MEMORY not in mounted else SHARED_MEMORY


def add_shared_memory(spec: Json, group: GroupSpec) -> None:
    """Backs the object store with memory. A container's own /dev/shm has only 64 MiB."""
    if not (folder := object_store_folder(group)):
        return
    ray = spec["containers"][0]
    memory = (container_amounts(ray, "requests") | container_amounts(ray, "limits")).get("memory")
    empty_dir = {"medium": "Memory"} | ({"sizeLimit": memory} if memory else {})
    ensure_mount(spec, ray, {"name": "shared-mem", "mountPath": folder}, {"emptyDir": empty_dir})


def share_logs(spec: Json, cluster: RayCluster) -> Json:
    """Puts Ray's temporary folder on a volume, and returns the mount for a sidecar to copy.

    Workers use the folder that their head was given. A volume of the user's that holds the folder
    serves as it is.
    """
    written = cluster.head.start_params.get("temp-dir", _RAY_TEMP_DIR)
    folder = _RAY_TEMP_DIR if shell.expands(written) else shell.literal(written) or _RAY_TEMP_DIR
    ray = spec["containers"][0]
    parent = _innermost_mount(ray, folder)
    # A template written for KubeRay may mount its log volume without declaring it.
    containers = (*spec["containers"], *spec.get("initContainers", ()))
    others = (mount for container in containers for mount in container.get("volumeMounts", ()))
    mounted = {mount["name"] for mount in (*others, *cluster.autoscaler_options.volume_mounts)}
    undeclared = mounted - {volume["name"] for volume in spec.get("volumes", ())}
    if parent is None or _LOGS in undeclared:
        mount = {"name": _LOGS, "mountPath": _RAY_TEMP_DIR if parent else folder}
        ensure_mount(spec, ray, mount, {"emptyDir": {}})
    return dict(_innermost_mount(ray, folder) or {"name": _LOGS, "mountPath": folder})


def _innermost_mount(container: Json, folder: str) -> Json | None:
    """Returns the mount that holds the folder, unless that is a read-only one above it."""
    path = f"{folder.rstrip('/')}/"
    mounts = {f"{m['mountPath'].rstrip('/')}/": m for m in container.get("volumeMounts", ())}
    above = {prefix: mount for prefix, mount in mounts.items() if path.startswith(prefix)}
    innermost: Json | None = above.get(max(above, key=len, default=""))
    return None if innermost and innermost.get("readOnly") and path not in above else innermost


def _uses_mps(group: GroupSpec) -> bool:
    selector = group.pod_spec.get("nodeSelector", {})
    affinity = json.dumps(group.pod_spec.get("affinity", {}).get("nodeAffinity"), sort_keys=True)
    return any(name.startswith("CUDA_MPS_") for name in group.ray_env) or any(
        selector.get(label) == value
        or json.dumps({"key": label, "operator": "In", "values": [value]}) in affinity
        for label, value in _MPS_LABELS.items()
    )


def mount_annotations(spec: Json, volume: str, folder: str, files: Mapping[str, str]) -> None:
    """Shows annotations of the Pod to Ray's container as files, which needs no other object."""
    items = [
        {"path": path, "fieldRef": {"fieldPath": f"metadata.annotations['{key}']"}}
        for path, key in files.items()
    ]
    mount = {"name": volume, "mountPath": folder, "readOnly": True}
    ensure_mount(spec, spec["containers"][0], mount, {"downwardAPI": {"items": items}})
