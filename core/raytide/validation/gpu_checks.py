"""Checks for known mistakes in asking for GPUs. Each would otherwise fail late, or silently."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from raytide.api.raycluster.gang_options import COSCHEDULING, NO_BACKEND, VOLCANO
from raytide.api.raycluster.gpu_profiles import MAX_CARD_MIB, GpuProfile
from raytide.api.raycluster.gpu_spec import GpuSpec
from raytide.api.raycluster.groups import GroupSpec
from raytide.gpu import requests as gpu_requests
from raytide.meta.errors import FieldError

# Kubernetes' limit on the results of one allocation.
_MAX_CLAIMED = 32
_USE_VOLCANOS = "use volcano.sh/vgpu-* limits, or the gpu field with the profile volcano-vgpu"


def gpu_request_errors(group: GroupSpec) -> Iterator[FieldError]:
    """Yields a group's GPU errors under any operator settings, with fields relative to it."""
    gpu, profile = group.gpu or GpuSpec(), group.profile
    for path, limits in _all_limits(group):
        yield from _limit_errors(path, limits, profile)
    if gpu.count == 0 and (gpu.memory or gpu.cores or gpu.type):
        yield FieldError("gpu.count", "is 0, yet memory, cores or type is set")
    if gpu.card_memory and gpu.memory_mib > gpu.card_memory:
        yield FieldError("gpu.memory", f"is more than a whole card's {gpu.card_memory} MiB")
    for name in gpu_requests.template_limits(group) if gpu.devices or gpu.count == 0 else ():
        if gpu_requests.counts_gpus(name, profile) or gpu_requests.is_slice_limit(name, profile):
            cause = "the group's gpu field asks for other GPUs: keep one, or make them agree"
            yield FieldError(f"template.spec.containers[0].resources.limits.{name}", cause)


def scheduling_errors(group: GroupSpec, backend: str) -> Iterator[FieldError]:
    """Yields an error for each GPU request that the profile or the scheduler cannot serve."""
    if group.gpu and group.gpu.devices:
        yield from _profile_errors(group, group.gpu, backend)
    written = [(f"{path}.{name}", name) for path, limits in _all_limits(group) for name in limits]
    if VOLCANO in (backend, group.pod_spec.get("schedulerName")):
        if backend != VOLCANO:
            written += (("gpu", name) for name in gpu_requests.generated_limits(group))
        for field, name in written:
            if gpu_requests.HAMI_SLICE.search(name):
                yield FieldError(field, f"Volcano ignores HAMi's {name}: {_USE_VOLCANOS}")
    elif errors := list(_privileged_container_errors(group)):
        for_hami = (gpu_requests.is_hami_resource(name, group.profile) for _, name in written)
        if gpu_requests.needs_hami(group) or any(for_hami):
            yield from errors


def _all_limits(group: GroupSpec) -> Iterator[tuple[str, Mapping[str, Decimal]]]:
    for path, container in group.containers_by_path.items():
        yield f"{path}.resources.limits", gpu_requests.nonzero_amounts(container)


def _limit_errors(
    path: str, limits: Mapping[str, Decimal], profile: GpuProfile
) -> Iterator[FieldError]:
    for name, amount in limits.items():
        field = f"{path}.{name}"
        unit = (profile.memory_unit or 1) if name == profile.memory_resource else 1
        is_memory = name == profile.memory_resource or gpu_requests.MEMORY.search(name)
        is_percent = gpu_requests.CORES.search(name) or gpu_requests.MEMORY_PERCENTAGE.search(name)
        if is_memory and (amount > MAX_CARD_MIB or amount != int(amount)):
            meant = f": write {int(amount / 2**20 / unit)}" if amount > MAX_CARD_MIB else ""
            cause = f"counts units of {unit} MiB, and takes no suffix such as Gi{meant}"
            yield FieldError(field, cause)
        elif is_percent and amount > 100:
            yield FieldError(field, "is a percentage of one card, and cannot be above 100")
        if name.startswith("volcano.sh/vgpu-") and "volcano.sh/vgpu-number" not in limits:
            yield FieldError(field, "gives no GPU without volcano.sh/vgpu-number")


def _profile_errors(group: GroupSpec, gpu: GpuSpec, backend: str) -> Iterator[FieldError]:
    profile, mig = group.profile, gpu_requests.mig_resource(group)
    name = f"the GPU profile {profile.preset}"
    if profile.device_class_name:
        yield from _claim_errors(profile, gpu, name)
    elif not (profile.count_resource or mig):
        yield FieldError("gpu", f"{name} has no countResource")
    if gpu.memory and not profile.memory_resource:
        advice = "for the size of a whole card, set gpu.cardMemory"
        yield FieldError("gpu.memory", f"{name} cannot divide a card's memory; {advice}")
    if gpu.cores and not profile.cores_resource:
        yield FieldError("gpu.cores", f"{name} cannot divide a card's compute")
    if mig and profile.preset != "device-plugin":
        yield FieldError("gpu.type", f"is a MIG profile, which needs device-plugin and not {name}")
    elif gpu.type and not (mig or profile.type_annotation or profile.type_node_label):
        yield FieldError("gpu.type", f"{name} has neither a typeAnnotation nor a typeNodeLabel")
    if profile.is_hami and backend not in (NO_BACKEND, COSCHEDULING):
        advice = "choose the profile volcano-vgpu or device-plugin, or another back end"
        cause = f"{name} needs HAMi's scheduler, and a Pod here gets {backend}"
        yield FieldError("gpu", f"{cause}: {advice}")
    if profile.preset == "volcano-vgpu" and backend != VOLCANO:
        yield FieldError("gpu", f"{name} needs gangScheduling.backend volcano, not {backend}")


def _claim_errors(profile: GpuProfile, gpu: GpuSpec, name: str) -> Iterator[FieldError]:
    if profile.count_resource or profile.memory_resource or profile.cores_resource:
        advice = "start from the preset dra, and name no resource"
        yield FieldError("gpu", f"{name} has both resources and a deviceClassName: {advice}")
    if gpu.devices > _MAX_CLAIMED:
        yield FieldError("gpu.count", f"one ResourceClaim holds at most {_MAX_CLAIMED} devices")


def _privileged_container_errors(group: GroupSpec) -> Iterator[FieldError]:
    for path, container in group.containers_by_path.items():
        if (container.get("securityContext") or {}).get("privileged"):
            field = f"{path}.securityContext.privileged"
            yield FieldError(field, "HAMi refuses a GPU Pod with a privileged container")
