"""The GPUs that a group asks for, by its gpu field or by raw limits in any preset's names."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from raytide.api.raycluster.gpu_profiles import GpuProfile
from raytide.api.raycluster.groups import GroupSpec
from raytide.meta import quantity
from raytide.meta.base import Json

MEMORY = re.compile(r"/(gpumem|vgpu-memory)$")
MEMORY_PERCENTAGE = re.compile(r"/(gpumem|vgpu-memory)-percentage$")
CORES = re.compile(r"/(gpucores|vgpu-cores)$")
HAMI_SLICE = re.compile(r"/(gpumem|gpumem-percentage|gpucores)$")
_COUNT = re.compile(r"gpu$|^nvidia\.com/mig-|/vgpu-number$|/gpu\.shared$")
# After a DeviceClass's name, what a ResourceQuota calls its devices.
_DEVICES_OF_CLASS = ".deviceclass.resource.k8s.io/devices"
_MIG_RESOURCE = "nvidia.com/mig-"
_MIG = re.compile(r"(?:mig-)?((?:[0-9]+c\.)?[0-9]+g\.([0-9]{1,4})gb(?:[-.].*)?)")
# A MIG profile's name rounds its memory up: 1g.5gb has 4,864 MiB.
_MIB_PER_MIG_GB = 950
_DATA_CENTER_PRODUCT = re.compile(r"(?:NVIDIA|Tesla)-([A-Z]+[0-9]+[A-Z]?)(?:-.*)?")
# A product as NVIDIA's node labels name it. Ray's name for it is the words in capitals up to the
# first with a digit, or else all that follows the vendor.
_PRODUCT = re.compile(
    r"(?:NVIDIA|Tesla|Quadro)-((?:[A-Z]+-)*[A-Z]*[0-9][A-Z0-9]*)(?:-.*)?|NVIDIA-(.+?)(?:-SHARED)?"
)


@dataclass(frozen=True)
class GpuRequest:
    """The GPUs that a Pod asks for. Memory (MiB) and cores (%) are per GPU, and 0 if unset."""

    count: int = 0
    memory: int = 0
    memory_percentage: int = 0
    cores: int = 0


def request_of(group: GroupSpec) -> GpuRequest:
    """Returns the GPUs that each Pod of the group asks for, by its gpu field or its limits."""
    gpu, profile = group.gpu, group.profile
    if gpu and gpu.devices:
        memory = _mig_mib(gpu.type or "") or _in_units(gpu.memory_mib, profile) * _unit_mib(profile)
        return GpuRequest(gpu.devices, memory, cores=gpu.cores or 0)
    return request_in(template_limits(group), profile)


def request_in(limits: Mapping[str, Decimal], profile: GpuProfile) -> GpuRequest:
    """Returns the GPUs that a container with these nonzero limits asks for."""

    def limit(pattern: re.Pattern[str], own_name: str | None = None) -> int:
        found = (n for name, n in limits.items() if name == own_name or pattern.search(name))
        return int(next(found, 0))

    counted = min((name for name in limits if counts_gpus(name, profile)), default="")
    unit = _unit_mib(profile) if profile.memory_resource in limits else 1
    return GpuRequest(
        # HAMi's webhook gives one GPU to a container that states only a size.
        count=math.ceil(limits[counted]) if counted else min(1, limit(HAMI_SLICE)),
        memory=limit(MEMORY, profile.memory_resource) * unit
        or _mig_mib(counted.removeprefix(_MIG_RESOURCE)),
        memory_percentage=limit(MEMORY_PERCENTAGE),
        cores=limit(CORES, profile.cores_resource),
    )


def template_limits(group: GroupSpec) -> dict[str, Decimal]:
    """Returns the nonzero limits that the template gives Ray's container."""
    return nonzero_amounts(group.ray_container)


def nonzero_amounts(container: Json, section: str = "limits") -> dict[str, Decimal]:
    """Parses a container's `limits` or `requests`, and leaves out those of zero."""
    written = (container.get("resources") or {}).get(section) or {}
    return {name: amount for name, value in written.items() if (amount := quantity.parse(value))}


def generated_limits(group: GroupSpec) -> dict[str, str]:
    """Returns the container limits that the group's gpu field stands for."""
    gpu, profile = group.gpu, group.profile
    if not (gpu and gpu.devices):
        return {}
    limits = {
        mig_resource(group) or profile.count_resource: gpu.devices,
        profile.memory_resource: _in_units(gpu.memory_mib, profile),
        profile.cores_resource: gpu.cores,
    }
    return {name: str(amount) for name, amount in limits.items() if name and amount}


def claimed_devices(group: GroupSpec) -> int:
    """Returns how many devices the group's gpu field has each Pod claim through DRA."""
    return group.gpu.devices if group.gpu and group.profile.device_class_name else 0


def has_gpu_limits(group: GroupSpec) -> bool:
    """Whether the group's Pods get GPUs by limits, which unlike claims count against a Node."""
    return bool(request_of(group).count) and not claimed_devices(group)


def generated_amounts(group: GroupSpec) -> dict[str, int]:
    """Returns what the gpu field asks for, by limits or by a claim, under a quota's names."""
    if devices := claimed_devices(group):
        return {f"{group.profile.device_class_name}{_DEVICES_OF_CLASS}": devices}
    return {name: int(amount) for name, amount in generated_limits(group).items()}


def name_in_quota(resource: str) -> str:
    """Returns a ResourceQuota's key for an extended resource, or for a DeviceClass's devices."""
    return resource if resource.endswith(_DEVICES_OF_CLASS) else f"requests.{resource}"


def repeated_limits(group: GroupSpec) -> list[str]:
    """Returns the names of the gpu field's limits, if the template has just those amounts too."""
    generated = generated_limits(group)
    written = template_limits(group) if generated else {}
    agree = all(written.get(name) == int(amount) for name, amount in generated.items())
    return list(generated) if agree else []


def counts_gpus(resource: str, profile: GpuProfile | None = None) -> bool:
    """Whether a container resource is a number of devices, unlike `gpumem` or `gpucores`."""
    if profile and resource in (profile.memory_resource, profile.cores_resource):
        return False
    own = profile and (resource == profile.count_resource or resource.endswith(_DEVICES_OF_CLASS))
    return bool(own or _COUNT.search(resource))


def mig_resource(group: GroupSpec) -> str | None:
    found = _MIG.fullmatch((group.gpu and group.gpu.type) or "")
    return _MIG_RESOURCE + found[1] if found else None


def accelerator_type(group: GroupSpec) -> str | None:
    """Returns the card's model, such as A100 for NVIDIA-A100-SXM4-40GB. None for MIG.

    It is a label's value, on which a running autoscaler and a newer operator have to agree. So
    the names of other than data center cards stay as written.
    """
    if not (group.gpu and group.gpu.devices and group.gpu.type) or mig_resource(group):
        return None
    found = _DATA_CENTER_PRODUCT.fullmatch(group.gpu.type)
    return found[1] if found else group.gpu.type


def rays_name_for(model: str) -> str:
    """Returns the accelerator type that Ray detects, such as RTX-A6000 for NVIDIA-RTX-A6000."""
    found = _PRODUCT.fullmatch(model)
    return (found[1] or found[2]) if found else model


def needs_hami(group: GroupSpec) -> bool:
    """Whether Ray's container asks for a resource that only HAMi can serve."""
    resources = (*template_limits(group), *generated_limits(group))
    return any(is_hami_resource(name, group.profile) for name in resources)


def is_hami_resource(resource: str, profile: GpuProfile) -> bool:
    """Whether only HAMi can serve a resource. nvidia.com/gpu alone may be any plugin's."""
    is_count = profile.is_hami and resource == profile.count_resource
    return is_count or bool(HAMI_SLICE.search(resource))


def is_slice_limit(resource: str, profile: GpuProfile) -> bool:
    """Whether a container resource sets the memory or the cores of a GPU slice."""
    patterns = (MEMORY, MEMORY_PERCENTAGE, CORES)
    own = resource in (profile.memory_resource, profile.cores_resource)
    return own or any(pattern.search(resource) for pattern in patterns)


def _mig_mib(name: str) -> int:
    found = _MIG.fullmatch(name)
    return int(found[2]) * _MIB_PER_MIG_GB if found else 0


def _unit_mib(profile: GpuProfile) -> int:
    return profile.memory_unit or 1


def _in_units(mib: int, profile: GpuProfile) -> int:
    return -(-mib // _unit_mib(profile))
