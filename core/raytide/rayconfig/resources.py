"""The Ray resources of a group's nodes: the one definition for `ray start` and the planner."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from raytide.api.raycluster.groups import GroupSpec
from raytide.gpu import requests as gpu_requests
from raytide.gpu import slices
from raytide.meta import keys, quantity, shell
from raytide.meta.base import Json
from raytide.meta.errors import SpecError
from raytide.meta.limits import MAX_NUMBER, quoted, shortened

CPU, GPU, MEMORY = "CPU", "GPU", "memory"
GPU_MEMORY = "gpu_memory"
# The JSON in this variable overrides the resources in Ray's flags.
OVERRIDE_VARIABLE = "RAY_OVERRIDE_RESOURCES"
FLAGS = {CPU: "num-cpus", GPU: "num-gpus", MEMORY: "memory"}

# A device plugin can be set to give its cards any name, such as nvidia.com/a100.
_MAYBE_A_GPU = re.compile(r"gpu|^(nvidia|amd)\.com/")
_GPU_RUNTIME = re.compile(r"nvidia|gpu|amd|rocm")
_GPU_DEVICE = re.compile(r"/dev(/?$|/(nvidia|kfd|dri|dxg))")
_OWN_GPU_FLAG = re.compile(r"""--num-gpus[= ]["']?[1-9$]""")
_CDI_ANNOTATIONS = ("cdi.k8s.io/", "nvidia.cdi.k8s.io/")
_ACCELERATORS = {"aws.amazon.com/neuroncore": "neuron_cores", "google.com/tpu": "TPU"}
_KAI_GPU_ANNOTATIONS = ("gpu-fraction", "gpu-memory")


@dataclass(frozen=True)
class RayResources:
    """A node's Ray resources. `standard` has CPU, GPU and memory, unless Ray is to detect one."""

    standard: Mapping[str, int]
    custom: Mapping[str, float]
    # What Ray is offered of the node's one GPU, if not all of it. No flag can say this.
    gpu_fraction: float | None = None

    def totals(self) -> dict[str, float]:
        fraction = {GPU: self.gpu_fraction} if self.gpu_fraction else {}
        return {**self.standard, **fraction, **self.custom}


def ray_resources(group: GroupSpec) -> RayResources:
    """Returns the Ray resources that `ray start` is given on each node of the group.

    `resources` overrides `rayStartParams`, which overrides the container's limits. Raises SpecError
    with a field relative to the group.
    """
    amounts = _amounts_from_container(group) | stated_amounts(group)
    if count := math.ceil(amounts.get(GPU, 0)):
        memory = min(count * slices.device_of(group).memory, MAX_NUMBER)
        amounts.setdefault(GPU_MEMORY, Decimal(memory))
    if model := gpu_requests.accelerator_type(group):
        for name in (model, gpu_requests.rays_name_for(model)):
            amounts.setdefault(f"accelerator_type:{name}", Decimal(1))
    fraction = slices.gpu_fraction(group)
    return RayResources(
        standard={name: math.ceil(amounts[name]) for name in FLAGS if name in amounts},
        custom={
            name: int(amount) if amount == int(amount) else float(amount)
            for name, amount in sorted(amounts.items())
            if name not in FLAGS
        },
        gpu_fraction=float(fraction) if fraction else None,
    )


def stated_amounts(group: GroupSpec) -> dict[str, Decimal]:
    """Returns the Ray resources in the group's `resources` and `rayStartParams`."""
    return _amounts_from_start_params(group.start_params) | _amounts_from_resources_field(group)


def ray_labels(group: GroupSpec) -> dict[str, str]:
    """Returns the Ray node labels of the group: its own, and those for its GPUs."""
    request = gpu_requests.request_of(group)
    is_slice = request.count and (request.memory or request.memory_percentage)
    derived = {
        keys.GPU_MEMORY_LABEL: str(slices.device_of(group).memory) if is_slice else None,
        keys.ACCELERATOR_TYPE_LABEL: gpu_requests.accelerator_type(group),
    }
    return {key: value for key, value in derived.items() if value} | group.labels


def asks_for_no_gpu(group: GroupSpec) -> bool:
    """Whether the group's Pods surely get no GPU, not even by a DRA claim or a runtime class."""
    annotations, container = group.pod_annotations, group.ray_container
    mounted = (v.get("hostPath", {}).get("path", "") for v in group.pod_spec.get("volumes", ()))
    override = group.ray_env.get(OVERRIDE_VARIABLE, {"value": ""})
    return not (
        gpu_requests.request_of(group).count
        or field_with_unknown_gpu_count(group)
        or shell.expands(group.start_params.get(FLAGS[GPU], ""))
        or _OWN_GPU_FLAG.search(" ".join(group.template_command))
        or group.pod_spec.get("runtimeClassName")
        or container.get("securityContext", {}).get("privileged")
        or any(map(_GPU_DEVICE.match, mounted))
        or any(key.startswith(_CDI_ANNOTATIONS) for key in annotations)
        or f'"{GPU}"' in override.get("value", f'"{GPU}"')
    )


def field_with_unknown_gpu_count(group: GroupSpec) -> str | None:
    """Returns the field of the group that asks for GPUs without saying how many, if one does."""
    container, path = group.ray_container, "template.spec.containers[0]"
    visible = group.ray_env.get("NVIDIA_VISIBLE_DEVICES", {"value": "none"}).get("value")
    runtime_class = group.pod_spec.get("runtimeClassName", "")
    limits = gpu_requests.template_limits(group)
    fields = {
        f"{path}.resources.claims": container.get("resources", {}).get("claims"),
        f"{path}.resources.limits": any(map(_MAYBE_A_GPU.search, limits)),
        f"{path}.env": visible not in ("none", "void", ""),
        "template.spec.runtimeClassName": _GPU_RUNTIME.search(runtime_class),
        "template.metadata.annotations": group.pod_annotations.keys() & _KAI_GPU_ANNOTATIONS,
    }
    asking = (field for field, asks in fields.items() if asks)
    return None if gpu_requests.request_of(group).count else next(asking, None)


def container_amounts(container: Json, section: str) -> Json:
    """A container's `requests` or `limits`."""
    return (container.get("resources") or {}).get(section) or {}


def template_requests(group: GroupSpec) -> dict[str, Decimal]:
    """Sums the requests, or else limits, of the template's containers, but not init containers."""
    totals = {name: Decimal(n) for name, n in gpu_requests.generated_amounts(group).items()}
    for container in group.pod_spec["containers"]:
        asked = container_amounts(container, "limits") | container_amounts(container, "requests")
        for name, amount in asked.items():
            totals[name] = totals.get(name, 0) + quantity.parse(amount)
    return totals


def _amounts_from_container(group: GroupSpec) -> dict[str, Decimal]:
    limits = gpu_requests.template_limits(group)
    requests = gpu_requests.nonzero_amounts(group.ray_container, "requests")
    amounts = {ray: limits[name] for name, ray in _ACCELERATORS.items() if name in limits}
    if cpu := limits.get("cpu") or requests.get("cpu"):
        amounts[CPU] = cpu
    if "memory" in limits:
        amounts[MEMORY] = limits["memory"]
    if count := gpu_requests.request_of(group).count:
        amounts[GPU] = Decimal(count)
    elif asks_for_no_gpu(group) and not group.has_env_from:
        # An envFrom may set NVIDIA_VISIBLE_DEVICES, and Ray then has to count what it sees.
        amounts[GPU] = Decimal(0)
    return amounts


def _amounts_from_start_params(params: Mapping[str, str]) -> dict[str, Decimal]:
    known = {key: value for key, value in params.items() if not shell.expands(value)}
    amounts = _parse_resources_flag(known["resources"]) if "resources" in known else {}
    for name, flag in FLAGS.items():
        if flag in known:
            text = shell.literal(known[flag])
            field = f"rayStartParams.{flag}"
            # Python's int() reads the flag, and lets underscores separate the digits.
            if not re.fullmatch(r"[0-9](_?[0-9]){0,18}", text):
                raise SpecError.at(field, f"{quoted(text)} is not a whole number")
            if int(text) > MAX_NUMBER:
                raise SpecError.at(field, f"{text} is out of range: it must fit in 64 bits")
            amounts[name] = Decimal(text)
    return amounts


def _parse_resources_flag(value: str) -> dict[str, Decimal]:
    field = "rayStartParams.resources"
    parsed = shell.json_object(shell.literal(value))
    if parsed is None:
        raise SpecError.at(field, f'{quoted(value)} is not a JSON object such as {{"licence": 2}}')
    for name in FLAGS.keys() & parsed.keys():
        raise SpecError.at(field, f"set {name} with rayStartParams.{FLAGS[name]}, not here")
    return {name: _parse_amount(field, name, amount) for name, amount in parsed.items()}


def _amounts_from_resources_field(group: GroupSpec) -> dict[str, Decimal]:
    written_as: dict[str, str] = {}
    for name in group.resources:
        first = written_as.setdefault(_ray_resource_name(name), name)
        if first != name:
            cause = f"counts as {_ray_resource_name(name)}, which {shortened(first)} sets too"
            raise SpecError.at(f"resources.{name}", f"{cause}: rename or remove one")
    return {
        ray_name: _parse_amount(f"resources.{name}", name, group.resources[name])
        for ray_name, name in written_as.items()
    }


def _ray_resource_name(name: str) -> str:
    lower = name.lower()
    standard = {"cpu": CPU, "memory": MEMORY}
    return GPU if gpu_requests.counts_gpus(lower) else standard.get(lower, name)


def _parse_amount(field: str, name: str, written: object) -> Decimal:
    if not shell.is_valid_argument(name):
        raise SpecError.at(field, f"{quoted(name)} holds a character that no name can hold")
    try:
        return quantity.parse(written)
    except ValueError as error:
        advice = f"to tag nodes with {shortened(name)}, use the group's labels"
        raise SpecError.at(field, f"{error}. Ray resources are amounts; {advice}") from None
