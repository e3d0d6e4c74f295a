"""The RayService resource."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from pydantic import Field

from raytide.api.raycluster.spec import RayCluster, RayClusterSpec
from raytide.api.rayservice.strategy import DEFAULT_DEADLINE_SECONDS, ServiceUpgradeStrategy
from raytide.meta import keys, kinds
from raytide.meta.base import ApiModel, Int32, Json, Service, cel, optional, rules
from raytide.meta.errors import FieldError

DEFAULT_DELETION_DELAY_SECONDS = 60
CONFIG_FIELD = "spec.serveConfigV2"
# The fields that KubeRay's RayService lacks, apart from those inside other fields.
EXTENSION_FIELDS = ("disruptionBudget",)


class DisruptionBudget(ApiModel):
    max_unavailable: Int32 | None = optional(
        "The worker Pods that may be evicted while every replica runs. Default: 1.", ge=0
    )


class RayServiceSpec(ApiModel):
    ray_cluster_config: RayClusterSpec = Field(description="The cluster that Serve runs on.")
    serve_config_v2: str = Field(default="", description="Serve's config, as YAML.")
    serve_service: Service | None = optional(
        "A Service to start the serve Service from. Its selector and namespace are replaced."
    )
    exclude_head_pod_from_serve_svc: bool | None = optional(
        "Keep requests off the head, unless only a request can bring a worker."
    )
    upgrade_strategy: ServiceUpgradeStrategy | None = optional(
        "What an edit does that running Pods cannot take."
    )
    ray_cluster_deletion_delay_seconds: Int32 | None = optional(
        "How long a replaced cluster stays at least. "
        f"Default: {DEFAULT_DELETION_DELAY_SECONDS}, or under Rolling until it has no requests.",
        ge=0,
    )
    disruption_budget: DisruptionBudget | None = optional(
        "Keep a PodDisruptionBudget, so that a node's drain waits until replicas run again."
    )
    suspend: bool | None = optional("Delete the clusters. The Services keep their addresses.")
    managed_by: Literal["ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue"] | None = optional(
        "With kueue.x-k8s.io/multikueue, the operator leaves the service alone.",
        json_schema_extra=rules(cel("self == oldSelf", "managedBy cannot be changed")),
    )
    service_unhealthy_second_threshold: Int32 | None = optional("Deprecated, and has no effect.")
    deployment_unhealthy_second_threshold: Int32 | None = optional("Deprecated, and has no effect.")


@dataclass(frozen=True, kw_only=True)
class RayService:
    """A parsed RayService without its status.

    `spec` is None if any field but serveConfigV2 has an error, and `config` is None if that has.
    """

    kind: ClassVar[kinds.Kind] = kinds.RAY_SERVICE
    name: str
    namespace: str = "default"
    uid: str = ""
    generation: int = 1
    labels: dict[str, str] = field(default_factory=dict)
    # Those for its clusters: raytide.io/spec is in the shape of a RayCluster's spec.
    annotations: dict[str, str] = field(default_factory=dict)
    spec: RayServiceSpec | None = None
    # rayClusterConfig, as it was written and as a RayCluster of the service's name.
    cluster_spec: Json = field(default_factory=dict)
    cluster: RayCluster | None = None
    config: Json | None = None
    # These two count whatever else is wrong, so that a suspended service holds no GPUs.
    suspend: bool = False
    cluster_suspend: bool = False
    # So does excludeHeadPodFromServeSvc, so that a head that restarts takes requests again.
    excludes_head: bool = False
    initializing_timeout: float | None = None
    errors: tuple[FieldError, ...] = ()

    @property
    def strategy(self) -> ServiceUpgradeStrategy:
        return (self.spec and self.spec.upgrade_strategy) or ServiceUpgradeStrategy()

    @property
    def progress_deadline(self) -> float:
        stated = self.strategy.progress_deadline_seconds or self.initializing_timeout
        return stated or DEFAULT_DEADLINE_SECONDS

    @property
    def stated_deletion_delay(self) -> int | None:
        return self.spec.ray_cluster_deletion_delay_seconds if self.spec else None

    @property
    def deletion_delay(self) -> int:
        stated = self.stated_deletion_delay
        return DEFAULT_DELETION_DELAY_SECONDS if stated is None else stated

    @property
    def queue(self) -> str | None:
        """The name of the service's LocalQueue."""
        return self.labels.get(keys.KUEUE_QUEUE_LABEL) or None
