"""Volumes that Raytide adds to a Pod."""

from raytide.api import shell
from raytide.api.base import Json
from raytide.api.groups import GroupSpec
from raytide.api.resources import container_amounts

_SHARED_MEMORY = "/dev/shm"
_RAY_TEMP_DIR = "/tmp/ray"


def ensure_mount(spec: Json, container: Json, mount: Json, source: Json) -> Json:
    """Returns the container's mount at that path. A user's own mount or volume wins."""
    for existing in container.get("volumeMounts", ()):
        if existing["mountPath"].rstrip("/") == mount["mountPath"].rstrip("/"):
            return dict(existing)
    container.setdefault("volumeMounts", []).append(dict(mount))
    if all(volume["name"] != mount["name"] for volume in spec.get("volumes", ())):
        spec.setdefault("volumes", []).append({"name": mount["name"], **source})
    return dict(mount)


def add_shared_memory(spec: Json, group: GroupSpec) -> None:
    """The object store lives in /dev/shm, which a container otherwise gets only 64 MiB of."""
    if "plasma-directory" in group.ray_start_params:
        return
    ray = spec["containers"][0]
    memory = (container_amounts(ray, "requests") | container_amounts(ray, "limits")).get("memory")
    empty_dir = {"medium": "Memory"} | ({"sizeLimit": memory} if memory else {})
    mount = {"name": "shared-mem", "mountPath": _SHARED_MEMORY}
    ensure_mount(spec, ray, mount, {"emptyDir": empty_dir})


def share_logs(spec: Json, head: GroupSpec) -> Json:
    """Puts Ray's temporary folder on a volume, and returns the mount for a sidecar to copy.

    Workers use the folder that their head was given.
    """
    written = head.ray_start_params.get("temp-dir", _RAY_TEMP_DIR)
    folder = _RAY_TEMP_DIR if shell.expands(written) else shell.literal(written) or _RAY_TEMP_DIR
    mount = {"name": "ray-logs", "mountPath": folder}
    return ensure_mount(spec, spec["containers"][0], mount, {"emptyDir": {}})
