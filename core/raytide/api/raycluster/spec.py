"""The RayCluster resource."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from raytide.api.raycluster import ray_versions
from raytide.api.raycluster.gang_options import GangScheduling
from raytide.api.raycluster.gpu_profiles import GpuProfile
from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec, WorkerGroupSpec
from raytide.api.raycluster.options import (
    AuthOptions,
    AutoscalerOptions,
    CollectorOptions,
    GcsFaultToleranceOptions,
    HistoryServerOptions,
    IdleTerminationOptions,
    NetworkPolicy,
    TlsOptions,
    UpgradeStrategy,
)
from raytide.meta import keys
from raytide.meta.base import ApiModel, cel, list_map, optional, rules
from raytide.meta.limits import MAX_WORKER_GROUPS

# The longest name whose head Service still has a valid name.
MAX_NAME_LENGTH = 53
NAME_PATTERN = r"^[a-z]([-a-z0-9]*[a-z0-9])?$"
DEFAULT_IDLE_TIMEOUT_SECONDS = 60
DEFAULT_FALLBACK_SECONDS = 30


class RayClusterSpec(ApiModel):
    head_group_spec: HeadGroupSpec = Field(description="The head node.")
    worker_group_specs: list[WorkerGroupSpec] = Field(
        default_factory=list,
        max_length=MAX_WORKER_GROUPS,
        description="The groups of workers.",
        json_schema_extra=list_map("groupName"),
    )
    ray_version: str | None = optional(
        "The version of Ray in the images. It selects no image. Default: the version "
        "in the tag of the head's image."
    )
    enable_in_tree_autoscaling: bool | None = optional("Run the autoscaler beside the head.")
    autoscaler_options: AutoscalerOptions | None = optional(
        "Settings of the autoscaler and its container."
    )
    suspend: bool | None = optional("Delete all Pods and keep the rest.")
    idle_suspend: bool | None = optional(
        "Like suspend, but set by the autoscaler. Set it to false to resume."
    )
    idle_termination_options: IdleTerminationOptions | None = optional(
        "Suspend or delete the cluster when nobody uses it."
    )
    managed_by: Literal["ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue"] | None = optional(
        "With kueue.x-k8s.io/multikueue, the operator leaves the cluster alone.",
        json_schema_extra=rules(cel("self == oldSelf", "managedBy cannot be changed")),
    )
    upgrade_strategy: UpgradeStrategy | None = optional(
        "What a change of the spec does to running Pods."
    )
    head_service_annotations: dict[str, str] = Field(
        default_factory=dict, description="Annotations for the head Service."
    )
    auth_options: AuthOptions | None = optional("How Ray authenticates clients and nodes.")
    gcs_fault_tolerance_options: GcsFaultToleranceOptions | None = optional(
        "Keep the GCS's state across the loss of the head."
    )
    tls_options: TlsOptions | None = optional("TLS between Ray's nodes.")
    network_policy: NetworkPolicy | None = optional("NetworkPolicies around the cluster.")
    gpu_profile: GpuProfile | None = optional(
        "What GPUs are called here. Default: the operator's profile."
    )
    gang_scheduling: GangScheduling | None = optional(
        "The batch scheduler, and the deadlines of gangs."
    )
    history_server_options: HistoryServerOptions | None = optional(
        "Collect logs and events for Ray's history server."
    )


class Metadata(ApiModel):
    name: str = Field(max_length=MAX_NAME_LENGTH, pattern=NAME_PATTERN)
    namespace: str = "default"
    uid: str = ""
    generation: int = 1
    resource_version: str = "0"
    deletion_timestamp: str | None = None
    finalizers: list[str] = Field(default_factory=list)
    labels: dict[str, str] = Field(default_factory=dict)
    annotations: dict[str, str] = Field(default_factory=dict)


class RayCluster(ApiModel):
    """A RayCluster without its status, which is read separately so a bad spec cannot hide it."""

    metadata: Metadata
    spec: RayClusterSpec

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def namespace(self) -> str:
        return self.metadata.namespace

    @property
    def head(self) -> HeadGroupSpec:
        return self.spec.head_group_spec

    @property
    def workers(self) -> list[WorkerGroupSpec]:
        return self.spec.worker_group_specs

    @property
    def autoscaled(self) -> bool:
        return bool(self.spec.enable_in_tree_autoscaling)

    @property
    def autoscaler_options(self) -> AutoscalerOptions:
        return self.spec.autoscaler_options or AutoscalerOptions()

    @property
    def gang_options(self) -> GangScheduling:
        return self.spec.gang_scheduling or GangScheduling()

    @property
    def stated_ray_version(self) -> ray_versions.Version | None:
        return ray_versions.parse_version(self.spec.ray_version)

    @property
    def tagged_ray_version(self) -> ray_versions.Version | None:
        return ray_versions.of_image(self.head.ray_container.get("image") or "")

    @cached_property
    def ray_version(self) -> ray_versions.Version | None:
        """Ray's major and minor version: from rayVersion, or else from the head image's tag."""
        return self.stated_ray_version or self.tagged_ray_version

    @property
    def ray_predates_sidecar(self) -> bool:
        """Whether the cluster's Ray is known to be too old for Raytide's autoscaler."""
        return self.ray_version is not None and self.ray_version < ray_versions.OLDEST_FOR_SIDECAR

    @property
    def suspended(self) -> bool:
        return bool(self.spec.suspend or self.spec.idle_suspend)

    @cached_property
    def uses_rays_autoscaler(self) -> bool:
        too_old = self.ray_predates_sidecar and not self._needs_raytides_autoscaler
        return self.asks_for_rays_autoscaler or too_old

    @property
    def asks_for_rays_autoscaler(self) -> bool:
        options = self.autoscaler_options
        if options.implementation:
            return options.implementation == "Ray"
        customised = options.image or options.command or options.args
        return bool(customised) or options.version == "v1" or self.turns_off_autoscaler_v2

    @property
    def _needs_raytides_autoscaler(self) -> bool:
        """Whether the spec has a field that Ray's autoscaler would ignore.

        Such a manifest was written for Raytide, and its rayVersion may just be stale.
        """
        options = self.autoscaler_options
        in_use = (
            options.implementation,
            options.sidecar_image,
            options.max_gpus is not None,
            options.max_requested_gpus is not None,
            options.fallback_after_seconds,
            options.protect_from_consolidation,
            self.spec.gang_scheduling,
            self.spec.idle_termination_options,
            *(g.gpu or g.spare_replicas or g.rolling_update for g in self.workers),
            *(group.cost is not None or group.asks_for_gpu_fraction for group in self.workers),
        )
        return any(in_use)

    @cached_property
    def turns_off_autoscaler_v2(self) -> bool:
        value = self.head.ray_env.get("RAY_enable_autoscaler_v2", {}).get("value")
        return str(value).lower() in ("0", "false")

    @property
    def protects_from_consolidation(self) -> bool:
        return self.autoscaled and bool(self.autoscaler_options.protect_from_consolidation)

    @property
    def fallback_seconds(self) -> int:
        return self.autoscaler_options.fallback_after_seconds or DEFAULT_FALLBACK_SECONDS

    @property
    def uses_tls(self) -> bool:
        return bool(self.spec.tls_options and self.spec.tls_options.enabled)

    @property
    def uses_recreate_strategy(self) -> bool:
        return bool(self.spec.upgrade_strategy and self.spec.upgrade_strategy.type == "Recreate")

    @property
    def gcs_store(self) -> Literal["redis", "rocksdb"] | None:
        """Where the GCS keeps its state, if anywhere but in memory."""
        if options := self.spec.gcs_fault_tolerance_options:
            return options.backend or "redis"
        return "redis" if self.has_true_annotation(keys.FAULT_TOLERANCE_ANNOTATION) else None

    @property
    def collector(self) -> CollectorOptions | None:
        history = self.spec.history_server_options
        return history.collector_options if history else None

    def has_true_annotation(self, annotation: str) -> bool:
        """Whether the RayCluster has this annotation set to "true", in any case."""
        value = self.metadata.annotations.get(annotation, "")
        return len(value) == len("true") and value.lower() == "true"

    def base_replicas(self, group: WorkerGroupSpec) -> int:
        """How many of the group's replicas start together with the head."""
        return group.floor if self.autoscaled else group.desired_replicas

    def idle_timeout(self, group: WorkerGroupSpec) -> int:
        stated = self.stated_idle_timeout(group)
        return DEFAULT_IDLE_TIMEOUT_SECONDS if stated is None else stated

    def stated_idle_timeout(self, group: WorkerGroupSpec) -> int | None:
        chosen = (group.idle_timeout_seconds, self.autoscaler_options.idle_timeout_seconds)
        return next((seconds for seconds in chosen if seconds is not None), None)

    def group(self, name: str) -> GroupSpec:
        return next(group for group in (self.head, *self.workers) if group.name == name)

    def groups_by_path(self) -> dict[str, GroupSpec]:
        """Returns the head and the worker groups by field path, such as spec.headGroupSpec."""
        workers = {f"spec.workerGroupSpecs[{i}]": group for i, group in enumerate(self.workers)}
        return {"spec.headGroupSpec": self.head, **workers}
