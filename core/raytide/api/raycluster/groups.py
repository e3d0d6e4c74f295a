"""The head and worker groups of a RayCluster."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, PrivateAttr

from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE, GpuProfile
from raytide.api.raycluster.gpu_spec import GpuSpec
from raytide.api.raycluster.rolling_update import RollingUpdate
from raytide.api.raycluster.start_params import split_flags
from raytide.meta import base, keys, names, quantity
from raytide.meta.base import INT32_MAX, ApiModel, Int32, Json, Quantity, cel, optional, rules

MAX_PODS_PER_GROUP = 10_000
# In all of a cluster's groups together.
MAX_PODS = 20_000


class GroupSpec(ApiModel):
    template: base.PodTemplate = Field(
        description="The group's Pods. The first container runs Ray."
    )
    ray_start_params: dict[str, str] = Field(
        default_factory=dict,
        description='Flags of `ray start`, without the dashes. "true" gives a bare flag and '
        '"false" leaves it out. The shell expands $VARIABLES in a value.',
    )
    resources: dict[str, str] = Field(
        default_factory=dict,
        description="Logical Ray resources of each node (CPU, GPU, memory or a custom name), in "
        "place of those derived from the container. The Pod's own resources stay as they are.",
    )
    labels: dict[str, str] = Field(
        default_factory=dict, description="Ray node labels. The Pods carry them too."
    )
    gpu: GpuSpec | None = optional("The group's GPUs, in place of raw limits, and their cards.")
    _profile: GpuProfile = PrivateAttr(default_factory=lambda: DEFAULT_PROFILE)
    _written_profile: GpuProfile | None = PrivateAttr(default=None)
    _repeats_gpu_limits: bool = PrivateAttr(default=False)
    _queued: bool = PrivateAttr(default=False)

    def set_context(self, written: GpuProfile | None, default: GpuProfile, *, queued: bool) -> None:
        """Stores the cluster's GPU profile, `written` over `default`, and whether it is queued."""
        self._written_profile, self._queued = written, queued
        self._profile = written.over(default) if written else default

    @property
    def queued(self) -> bool:
        """Whether the cluster is in a Kueue queue. Kueue edits the templates of such a cluster."""
        return self._queued

    def drop_repeated_limits(self, resources: Iterable[str]) -> None:
        """Deletes the given limits, which repeat the gpu field, so that no hash depends on them."""
        for name in resources:
            del self.ray_container["resources"]["limits"][name]
        self._repeats_gpu_limits = True

    @property
    def repeats_gpu_limits(self) -> bool:
        """Whether the template as written has the limits of the gpu field, as Kueue needs."""
        return self._repeats_gpu_limits

    @property
    def profile(self) -> GpuProfile:
        return self._profile

    @property
    def written_profile(self) -> GpuProfile | None:
        """The fields of the GPU profile that the RayCluster itself sets."""
        return self._written_profile

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def card_memory(self) -> int | None:
        return (self.gpu and self.gpu.card_memory) or self.profile.card_memory

    @property
    def asks_for_gpu_fraction(self) -> bool:
        return self.pod_annotations.get(keys.GPU_FRACTION_ANNOTATION, "").strip().lower() == "true"

    @property
    def pod_spec(self) -> Json:
        spec: Json = self.template["spec"]
        return spec

    @property
    def ray_container(self) -> Json:
        container: Json = self.pod_spec["containers"][0]
        return container

    @cached_property
    def start_params(self) -> dict[str, str]:
        """The flags that rayStartParams gives `ray start`, each with its value as written."""
        return split_flags(self.ray_start_params)

    @cached_property
    def ray_env(self) -> dict[str, Json]:
        """The Ray container's own variables, by name."""
        return {entry["name"]: entry for entry in self.ray_container.get("env") or ()}

    @property
    def has_env_from(self) -> bool:
        """Whether Ray's container has variables that the manifest does not show."""
        return bool(self.ray_container.get("envFrom"))

    @property
    def template_command(self) -> list[str]:
        """The `command` and `args` that the template gives Ray's container."""
        return [*self.ray_container.get("command", ()), *self.ray_container.get("args", ())]

    @property
    def containers_by_path(self) -> dict[str, Json]:
        """The template's containers and init containers, by their field paths in the group."""
        return {
            f"template.spec.{part}[{index}]": container
            for part in ("initContainers", "containers")
            for index, container in enumerate(self.pod_spec.get(part, ()))
        }

    @property
    def template_metadata(self) -> Json:
        return self.template.get("metadata") or {}

    @property
    def pod_annotations(self) -> dict[str, str]:
        """The template's annotations as written, including any that Raytide drops."""
        return self.template_metadata.get("annotations") or {}

    @property
    def pod_labels(self) -> dict[str, str]:
        """The template's labels as written, including any that Raytide drops."""
        return self.template_metadata.get("labels") or {}


class IngressOptions(ApiModel):
    host: str | None = optional("The host to match. Default: any.")
    path: str | None = optional("The path to match. Default: /.")
    path_type: Literal["Exact", "Prefix", "ImplementationSpecific"] | None = optional(
        "How the path is matched. Default: Prefix."
    )
    tls: list[base.IngressTls] = Field(
        default_factory=list, description="The Ingress's TLS entries."
    )


class HeadGroupSpec(GroupSpec):
    service_type: str | None = optional(
        "The type of the head Service. Default: ClusterIP, headless."
    )
    head_service: base.Service | None = optional(
        "A Service to start the head Service from. Its name, type and ports are "
        "kept; its selector and namespace are replaced."
    )
    enable_ingress: bool | None = optional("Create an Ingress to the dashboard.")
    ingress_options: IngressOptions | None = optional("Settings of that Ingress.")

    @property
    def name(self) -> str:
        return names.HEAD_GROUP


def _check_quantity(value: int | str) -> int | str:
    quantity.parse(value)
    return value


class ScaleStrategy(ApiModel):
    workers_to_delete: list[str] = Field(
        default_factory=list,
        description="Pods of this group to delete. Lower replicas too, or they are replaced.",
    )


class WorkerGroupSpec(GroupSpec):
    model_config = ConfigDict(
        json_schema_extra=rules(
            cel(
                "self.minReplicas <= self.maxReplicas",
                "minReplicas must not be above maxReplicas",
                field="minReplicas",
            ),
            cel(
                f"self.groupName != '{names.HEAD_GROUP}'",
                f"{names.HEAD_GROUP} is the name of the head's group",
                field="groupName",
            ),
        )
    )

    group_name: str = Field(
        max_length=63,
        pattern=r"^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$",
        description="The group's identity, unique in the cluster.",
    )
    replicas: Int32 = Field(
        default=0,
        ge=0,
        le=MAX_PODS_PER_GROUP,
        description="Replicas wanted, held within minReplicas and maxReplicas. With "
        "autoscaling on, the autoscaler writes this field.",
    )
    min_replicas: Int32 = Field(
        default=0, ge=0, le=MAX_PODS_PER_GROUP, description="The fewest replicas to keep."
    )
    max_replicas: Int32 = Field(
        default=INT32_MAX, ge=0, le=INT32_MAX, description="The most replicas to start."
    )
    num_of_hosts: Int32 = Field(
        default=1,
        ge=0,
        le=MAX_PODS_PER_GROUP,
        description="Pods in each replica. They are created and deleted together.",
    )
    idle_timeout_seconds: Int32 | None = optional(
        "How long a worker may be idle. Default: autoscalerOptions.idleTimeoutSeconds.", ge=0
    )
    priority: Int32 = Field(
        default=0, description="Among groups that fit pending work, the highest is started."
    )
    cost: Annotated[Quantity, AfterValidator(_check_quantity)] | None = optional(
        'What one Pod costs, such as 2 or "0.4". Among groups of one priority, the '
        "cheapest plan wins. Default: its GPUs, each as its share of a card."
    )
    spare_replicas: Int32 = Field(
        default=0,
        ge=0,
        le=MAX_PODS_PER_GROUP,
        description="Idle replicas to keep ready for new work, within maxReplicas.",
    )
    suspend: bool | None = optional("Delete the group's Pods.")
    rolling_update: RollingUpdate | None = optional(
        "Replace the group's Pods, a few at a time, when their template changes. "
        "Without it, only new Pods get the change."
    )
    scale_strategy: ScaleStrategy = Field(
        default=ScaleStrategy(), description="Which Pods go when the group shrinks."
    )

    @property
    def name(self) -> str:
        return self.group_name

    @property
    def hosts(self) -> int:
        """The Pods in each replica. Go clients write 0 for an unset numOfHosts."""
        return self.num_of_hosts or 1

    @property
    def ceiling(self) -> int:
        """The effective maxReplicas: 0 while suspended, and within the limit on Pods."""
        return 0 if self.suspend else min(self.max_replicas, MAX_PODS_PER_GROUP // self.hosts)

    @property
    def floor(self) -> int:
        """The effective minReplicas, which is never above the effective maxReplicas."""
        return min(self.min_replicas, self.ceiling)

    def clamp(self, replicas: int) -> int:
        """Holds a number of replicas within the effective minReplicas and maxReplicas."""
        return max(self.floor, min(replicas, self.ceiling))

    @property
    def desired_replicas(self) -> int:
        return self.clamp(self.replicas)
