"""Warnings about GPU requests that are valid, but probably do not do what was meant."""

import difflib
import re
from collections.abc import Iterator

from raytide.api.raycluster.groups import GroupSpec, WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.gpu import requests as gpu_requests
from raytide.meta.errors import FieldError, prefixed
from raytide.rayconfig import resources
from raytide.rayconfig.detected import assumed_resources, node_resources
from raytide.rayconfig.resources import FLAGS, GPU, asks_for_no_gpu, ray_resources
from raytide.validation.gpu_fraction import gpu_fraction_warnings

_KNOWN_RESOURCES = (
    *("nvidia.com/gpu", "nvidia.com/gpu.shared", "nvidia.com/vgpu", "nvidia.com/pgpu"),
    *("nvidia.com/gpumem", "nvidia.com/gpumem-percentage", "nvidia.com/gpucores"),
    *("hami.io/gpu", "amd.com/gpu", "google.com/tpu"),
    *("volcano.sh/vgpu-number", "volcano.sh/vgpu-memory", "volcano.sh/vgpu-cores"),
)
_MIN_SIMILARITY = 0.83
# More than any cluster's groups have between them. Comparing is slow.
_NAMES_COMPARED = 100
# Longer than any device's name. Comparing two names takes the cube of their length.
_LONGEST_COMPARED = 40
_GPU_IMAGE = re.compile(
    r"(^|[-_:/.])(gpu|cuda[0-9.]*|cu1[0-9]{1,2}|rocm[0-9.]*|vllm|sglang|ray-llm|nvcr)($|[-_:/.@])"
)
_NEARLY_RAYS_GPU = re.compile(r"(num[-_]?)?gpus?", re.IGNORECASE)


def gpu_warnings(cluster: RayCluster) -> Iterator[FieldError]:
    groups = cluster.groups_by_path()
    misspelt = _misspelt_names(cluster)
    with_gpus = (
        g for g in groups.values() if not asks_for_no_gpu(g) or ray_resources(g).standard.get(GPU)
    )
    gpu_images = {group.ray_container.get("image") for group in with_gpus}
    for path, group in groups.items():
        warnings = [*_misspelling_warnings(group, misspelt)]
        if cluster.autoscaled and isinstance(group, WorkerGroupSpec) and not warnings:
            warnings += _unknown_count_warnings(group)
        # A head or a CPU group often runs a GPU image only to match the groups that have GPUs.
        image = group.ray_container.get("image")
        to_match = gpu_images and (group is cluster.head or image in gpu_images)
        if not (to_match or warnings):
            warnings += _gpu_image_warnings(group)
        yield from prefixed(path, [*warnings, *gpu_fraction_warnings(group)])


def _misspelt_names(cluster: RayCluster) -> dict[str, str]:
    """Returns the limits that are nearly a well-known device's name, each with that name."""
    profile = cluster.head.profile
    own = (profile.count_resource, profile.memory_resource, profile.cores_resource)
    known = {*_KNOWN_RESOURCES, *filter(None, own)}
    groups = cluster.groups_by_path().values()
    written = {name for group in groups for name in gpu_requests.template_limits(group)}
    unknown, candidates = (
        sorted(name for name in names if len(name) <= _LONGEST_COMPARED)
        for names in (written - known, known)
    )
    return {
        name: meant
        for name in unknown[:_NAMES_COMPARED]
        for meant in difflib.get_close_matches(name.lower(), candidates, 1, _MIN_SIMILARITY)
    }


def _misspelling_warnings(group: GroupSpec, misspelt: dict[str, str]) -> Iterator[FieldError]:
    for name in gpu_requests.template_limits(group):
        if meant := misspelt.get(name):
            field = f"template.spec.containers[0].resources.limits.{name}"
            yield FieldError(field, f"is no device that Raytide knows; did you mean {meant}?")
    for name in filter(_NEARLY_RAYS_GPU.fullmatch, ray_resources(group).custom):
        field = f"resources.{name}" if group.resources else "rayStartParams.resources"
        cause = f"{name} is a custom resource, and work that asks for a GPU cannot use it"
        yield FieldError(field, cause)


def _unknown_count_warnings(group: GroupSpec) -> Iterator[FieldError]:
    field = resources.field_with_unknown_gpu_count(group)
    if field and GPU not in assumed_resources(group) | node_resources(group):
        cause = "does not say how many GPUs a worker has, so GPU work starts none from zero"
        yield FieldError(field, f"{cause}: state {_gpu_count_field(group)}, or 0 if it has none")


def _gpu_image_warnings(group: GroupSpec) -> Iterator[FieldError]:
    """Warns of a GPU image that asks for no GPU. Under KubeRay it would see every card."""
    stated = FLAGS[GPU] in group.start_params or GPU in map(str.upper, group.resources)
    if _GPU_IMAGE.search(group.ray_container.get("image", "")[:512]) and not stated:
        cause = "is made for GPUs, and sees none because the container asks for none"
        advice = f"add a GPU limit or a runtimeClassName, or state {_gpu_count_field(group)} as 0"
        yield FieldError("template.spec.containers[0].image", f"{cause}: {advice}")


def _gpu_count_field(group: GroupSpec) -> str:
    return f"resources.{GPU}" if group.resources else f"rayStartParams.{FLAGS[GPU]}"
