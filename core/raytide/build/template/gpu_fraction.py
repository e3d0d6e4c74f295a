"""Adds what makes a worker offer Ray its slice's fraction of a GPU."""

from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.build.container.volumes import mount_annotations
from raytide.build.ray_container import command
from raytide.build.template import start_hook
from raytide.gpu import requests as gpu_requests
from raytide.gpu.slices import gpu_fraction
from raytide.meta import keys
from raytide.meta.base import Json
from raytide.rayconfig import users_command

_FOLDER = "/etc/raytide/gpu"


def load_start_hook(group: GroupSpec) -> str:
    """Returns the step of a start script that has Ray call the hook, if the group needs it.

    A shell does this, since only it sees the variables of the image and of envFrom.
    """
    if not (fraction := gpu_fraction(group)):
        return ""
    return (
        f'export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}{_FOLDER}" '
        f'{start_hook.USERS_VARIABLE}="${{{start_hook.VARIABLE}-}}" '
        f"{start_hook.VARIABLE}={start_hook.FUNCTION} {start_hook.FRACTION_VARIABLE}={fraction}"
    )


def add_gpu_fraction(pod: Json, cluster: RayCluster, group: GroupSpec) -> None:
    """Mounts the hook, and has HAMi fill one card with slices before it begins another."""
    if not gpu_fraction(group):
        return
    annotations, ray = pod["metadata"]["annotations"], pod["spec"]["containers"][0]
    annotations[keys.START_HOOK_ANNOTATION] = start_hook.SOURCE
    files = {f"{start_hook.MODULE}.py": keys.START_HOOK_ANNOTATION}
    mount_annotations(pod["spec"], "raytide-gpu", _FOLDER, files)
    if users_command.starts_ray(cluster, group):
        script = f'{load_start_hook(group)}; exec "$@"'
        ray["command"] = [*command.SHELL, script, "gpu-fraction", *ray["command"]]
    if gpu_requests.needs_hami(group):
        for key in keys.HAMI_POLICY_ANNOTATIONS:
            annotations.setdefault(key, "binpack")
