"""Checks of a group whose slices count as fractions of a GPU, so that no total is wrong."""

from collections.abc import Iterator

from raytide.api.raycluster import ray_versions
from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.gpu import slices
from raytide.gpu.requests import request_of
from raytide.meta import keys, shell
from raytide.meta.errors import FieldError
from raytide.meta.limits import quoted
from raytide.rayconfig.detected import overridden_resources
from raytide.rayconfig.resources import FLAGS, GPU, OVERRIDE_VARIABLE, stated_amounts
from raytide.rayconfig.users_command import starts_ray

_FIELD = f"template.metadata.annotations[{keys.GPU_FRACTION_ANNOTATION}]"
_CONTAINER = "template.spec.containers[0]"
_STATE_THE_CARD = "set gpu.cardMemory, or the GPU profile's cardMemory"


def gpu_fraction_errors(cluster: RayCluster, group: GroupSpec) -> Iterator[FieldError]:
    """Yields the errors of a group that is otherwise valid, with fields relative to it."""
    written = group.pod_annotations.get(keys.GPU_FRACTION_ANNOTATION, "")
    if written.strip().lower() not in ("true", "false", ""):
        advice = "the fraction itself is the slice's memory, divided by the card's"
        yield FieldError(_FIELD, f'must be "true" or "false", not {quoted(written)}: {advice}')
    if not (group.asks_for_gpu_fraction and request_of(group).count):
        return
    if cause := _size_problem(group) or (slices.gpu_fraction(group) and _obstacle(cluster, group)):
        yield FieldError(_FIELD, cause)
    elif slices.gpu_fraction(group):
        yield from _other_totals(group)


def gpu_fraction_warnings(group: GroupSpec) -> Iterator[FieldError]:
    if not group.asks_for_gpu_fraction:
        return
    request, fraction = request_of(group), slices.gpu_fraction(group)
    if not request.count:
        yield FieldError(_FIELD, "has no effect, because the group asks for no slice of a card")
    elif not fraction and 0 < request.cores < 100:
        yield FieldError(_FIELD, "gives a whole GPU, because only a slice's memory counts")
    elif fraction and request.memory and not group.card_memory:
        guess = f"gives {fraction} of a GPU, taking a card to have"
        yield FieldError(_FIELD, f"{guess} {slices.DEFAULT_CARD_MIB} MiB: {_STATE_THE_CARD}")


def _size_problem(group: GroupSpec) -> str | None:
    request, share = request_of(group), slices.memory_share(group)
    card = group.card_memory or slices.DEFAULT_CARD_MIB
    if request.memory > card or (request.memory == card and not group.card_memory):
        return f"{request.memory} MiB is no fraction of a card of {card} MiB: {_STATE_THE_CARD}"
    if not share:
        return f"{request.memory} MiB is less than 0.0001 of a card, which Ray cannot count"
    if share < 1 and request.count > 1:
        return f"needs one slice for each worker, and this group has {request.count}"
    return None


def _obstacle(cluster: RayCluster, group: GroupSpec) -> str | None:
    """Returns why Ray could not be told of the fraction, or would be scaled without it."""
    if isinstance(group, HeadGroupSpec):
        return "is only for worker groups"
    oldest, newest = tested = ray_versions.WITH_GPU_FRACTIONS
    # rayVersion is often stale, so the worker's own tag comes first.
    version = ray_versions.of_image(group.ray_container.get("image", "")) or cluster.ray_version
    if version and not oldest <= version <= newest:
        needed, found = ray_versions.format_range(tested), ray_versions.format_version(version)
        return f"needs Ray {needed}, and this is {found}"
    if cluster.autoscaled and cluster.uses_rays_autoscaler:
        advice = "set autoscalerOptions.implementation to Raytide"
        return f"needs Raytide's autoscaler, since Ray's counts a slice as a whole GPU: {advice}"
    if starts_ray(cluster, group) and not group.ray_container.get("command"):
        return f"needs {_CONTAINER}.command, since the image's own entrypoint would start Ray"
    return None


def _other_totals(group: GroupSpec) -> Iterator[FieldError]:
    """Yields an error for each setting that gives the node another number of GPUs."""
    fraction, flag = slices.gpu_fraction(group), FLAGS[GPU]
    cause = f"disagrees with {keys.GPU_FRACTION_ANNOTATION}, which gives {fraction}: remove it"
    is_unknown = shell.expands(group.start_params.get(flag, ""))
    if is_unknown or stated_amounts(group).get(GPU, 1) not in (1, fraction):
        yield FieldError(f"resources.{GPU}" if group.resources else f"rayStartParams.{flag}", cause)
    if GPU in overridden_resources(group):
        yield FieldError(f"{_CONTAINER}.env", f"the GPU in {OVERRIDE_VARIABLE} {cause}")
