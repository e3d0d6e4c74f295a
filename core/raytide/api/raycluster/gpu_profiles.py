"""GPU profiles: what a Kubernetes cluster calls its GPUs, and who schedules them."""

from typing import Annotated, Literal

from pydantic import Field, ValidationError

from raytide.meta.base import ApiModel, Int32, optional

Preset = Literal["hami.io", "hami", "volcano-vgpu", "device-plugin", "dra", "custom"]
MAX_CARD_MIB = 2**20
_Name = Annotated[str, Field(max_length=253, pattern=r"^([A-Za-z0-9][-A-Za-z0-9_./]*)?$")]
_DnsName = Annotated[str, Field(max_length=253, pattern=r"^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$")]


class GpuProfile(ApiModel):
    """How Pods ask for GPUs. A set field overrides the preset, and an empty name removes one."""

    preset: Preset | None = optional(
        "hami.io is HAMi installed with the count name hami.io/gpu, hami is HAMi with "
        "its stock names, dra is Dynamic Resource Allocation, and custom sets no name. "
        "Default: the operator's profile."
    )
    count_resource: _Name | None = optional("The limit that counts a container's GPUs.")
    memory_resource: _Name | None = optional("The limit for the memory of each GPU.")
    cores_resource: _Name | None = optional("The limit for the percentage of a card's compute.")
    device_class_name: _DnsName | None = optional(
        "The DeviceClass from which Pods claim whole GPUs, in place of countResource."
    )
    memory_unit: Int32 | None = optional(
        "MiB in one unit of memoryResource: HAMi's memoryFactor, or Volcano's "
        "gpuMemoryFactor. Default: 1.",
        ge=1,
        le=MAX_CARD_MIB,
    )
    card_memory: Int32 | None = optional(
        "The memory of a card in MiB, for groups that state none. Default: 15360.",
        ge=1,
        le=MAX_CARD_MIB,
    )
    type_annotation: _Name | None = optional("The Pod annotation that chooses a type of card.")
    type_node_label: _Name | None = optional("The node label that chooses a type of card.")
    scheduler_name: _Name | None = optional(
        "The scheduler of Pods that ask for GPUs with a gpu field."
    )

    @property
    def is_hami(self) -> bool:
        return self.preset in ("hami.io", "hami")

    def as_text(self) -> str:
        return self.model_dump_json(exclude_none=True)

    def over(self, base: "GpuProfile") -> "GpuProfile":
        """Returns the full profile: these fields over their preset, or else over `base`."""
        below = PRESETS[self.preset] if self.preset else base
        return GpuProfile.model_validate(below.to_json() | self.to_json())


def _hami_preset(preset: Preset, count: str) -> GpuProfile:
    return GpuProfile(
        preset=preset,
        count_resource=count,
        memory_resource="nvidia.com/gpumem",
        cores_resource="nvidia.com/gpucores",
        type_annotation="nvidia.com/use-gputype",
        scheduler_name="hami-scheduler",
    )


PRESETS: dict[str, GpuProfile] = {
    "hami.io": _hami_preset("hami.io", "hami.io/gpu"),
    "hami": _hami_preset("hami", "nvidia.com/gpu"),
    "volcano-vgpu": GpuProfile(
        preset="volcano-vgpu",
        count_resource="volcano.sh/vgpu-number",
        memory_resource="volcano.sh/vgpu-memory",
        cores_resource="volcano.sh/vgpu-cores",
        type_annotation="nvidia.com/use-gputype",
        scheduler_name="volcano",
    ),
    "device-plugin": GpuProfile(
        preset="device-plugin",
        count_resource="nvidia.com/gpu",
        type_node_label="nvidia.com/gpu.product",
    ),
    "dra": GpuProfile(
        preset="dra", device_class_name="gpu.nvidia.com", type_node_label="nvidia.com/gpu.product"
    ),
    "custom": GpuProfile(preset="custom"),
}
DEFAULT_PROFILE = PRESETS["hami.io"]


def parse_profile(text: str) -> GpuProfile:
    """Reads a preset's name or a JSON object. Raises ValueError."""
    if text in PRESETS:
        return PRESETS[text]
    if not text.lstrip().startswith("{"):
        raise ValueError(f"{text!r} is neither a JSON object nor one of {', '.join(PRESETS)}")
    try:
        return GpuProfile.model_validate_json(text, extra="forbid").over(DEFAULT_PROFILE)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(": ".join(map(str, (*first["loc"], first["msg"])))) from None
