"""How a RayService moves from one cluster to the next."""

import math

from raytide.api.raycluster.rolling_update import IntOrPercent, as_replicas
from raytide.meta.base import ApiModel, Int32, optional

NEW_CLUSTER, INCREMENTAL = "NewCluster", "NewClusterWithIncrementalUpgrade"
ROLLING, NO_UPGRADE = "Rolling", "None"
STRATEGIES = (NEW_CLUSTER, INCREMENTAL, ROLLING, NO_UPGRADE)
# The fields that KubeRay's upgradeStrategy lacks.
EXTENSION_FIELDS = (
    *("maxSurge", "maxUnavailable", "minReadySeconds", "progressDeadlineSeconds"),
    *("minDrainSeconds", "drainTimeoutSeconds", "revertFailedConfig"),
)
DEFAULT_DEADLINE_SECONDS = 3600
DEFAULT_MIN_DRAIN_SECONDS, DEFAULT_DRAIN_TIMEOUT_SECONDS = 5, 600


class ClusterUpgradeOptions(ApiModel):
    max_surge_percent: Int32 | None = optional("The capacity that each step adds. Default: 100.")
    step_size_percent: Int32 | None = optional("The traffic that each step moves. Required.")
    interval_seconds: Int32 | None = optional("The pause between two moves. Required.")
    gateway_class_name: str | None = optional("The class of the service's Gateway. Required.")

    @property
    def surge_percent(self) -> int:
        return 100 if self.max_surge_percent is None else self.max_surge_percent


class ServiceUpgradeStrategy(ApiModel):
    type: str | None = optional(f"One of {', '.join(STRATEGIES)}. Default: {NEW_CLUSTER}.")
    cluster_upgrade_options: ClusterUpgradeOptions | None = optional(f"Settings of {INCREMENTAL}.")
    max_surge: IntOrPercent | None = optional(
        f"For {ROLLING}: the GPU workers that may exist beyond the steady ones, as a count or a %. "
        "Default: 1."
    )
    max_unavailable: IntOrPercent | None = optional(
        f"For {ROLLING}: the GPU workers whose replicas may be missing, as a count or a %. "
        "Default: 0."
    )
    min_ready_seconds: Int32 | None = optional(
        f"For {ROLLING}: how long new replicas serve before old ones stop. Default: 0.", ge=0
    )
    progress_deadline_seconds: Int32 | None = optional(
        "Roll back an upgrade that has made no step for this long. Default: the annotation "
        f"ray.io/initializing-timeout, or else {DEFAULT_DEADLINE_SECONDS}.",
        ge=1,
    )
    min_drain_seconds: Int32 | None = optional(
        "How long a Pod that has left the Service must have had no request before it is deleted. "
        f"Default: {DEFAULT_MIN_DRAIN_SECONDS}.",
        ge=1,
    )
    drain_timeout_seconds: Int32 | None = optional(
        "The longest wait for the requests on such a Pod to end. "
        f"Default: {DEFAULT_DRAIN_TIMEOUT_SECONDS}.",
        ge=0,
    )
    revert_failed_config: bool | None = optional(
        "If an in-place update of serveConfigV2 fails, send the last config that ran. "
        f"Default: true under {ROLLING}."
    )

    @property
    def name(self) -> str:
        return self.type or NEW_CLUSTER

    @property
    def min_drain(self) -> int:
        return self.min_drain_seconds or DEFAULT_MIN_DRAIN_SECONDS

    @property
    def drain_timeout(self) -> int:
        seconds = self.drain_timeout_seconds
        return DEFAULT_DRAIN_TIMEOUT_SECONDS if seconds is None else seconds

    @property
    def reverts_failed_config(self) -> bool:
        chosen = self.revert_failed_config
        return self.name == ROLLING if chosen is None else chosen

    def limits(self, workers: int) -> tuple[int, int]:
        """Returns maxSurge and maxUnavailable in workers, rounded as a Deployment's are."""
        surge = as_replicas(1 if self.max_surge is None else self.max_surge, workers)
        return math.ceil(surge), math.floor(as_replicas(self.max_unavailable or 0, workers))
