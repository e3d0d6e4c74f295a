"""The record of an upgrade in a RayService's status. Each step is stored before it is taken."""

from pydantic import Field

from raytide.api.conditions import Timestamp
from raytide.meta.base import ApiModel, Int32, optional


class Phase:
    # The new cluster starts, and takes no requests yet.
    STARTING = "Starting"
    # Capacity and requests move to the new cluster, or back to the old one.
    PROGRESSING, ROLLING_BACK = "Progressing", "RollingBack"
    # One cluster has all requests, and the other has yet to go.
    PROMOTED, ROLLED_BACK = "Promoted", "RolledBack"

    IN_STEPS = (PROGRESSING, ROLLING_BACK)
    OVER = (PROMOTED, ROLLED_BACK)


class PlannedDeployment(ApiModel):
    name: str = Field(description="Its application and its own name, with # between.")
    replicas: Int32 = Field(description="Its replicas at full capacity.")
    min_replicas: Int32 = Field(description="The fewest that Serve runs at full capacity.")
    max_replicas: Int32 = Field(description="The most.")
    bundles: list[dict[str, float]] = Field(
        default_factory=list, description="What one replica needs on each of its nodes."
    )


class GroupBounds(ApiModel):
    group_name: str = Field(description="A worker group whose size the upgrade sets.")
    replicas: Int32 = Field(description="Its replicas outside the upgrade.")
    min_replicas: Int32 = Field(description="Its minReplicas outside the upgrade.")
    max_replicas: Int32 = Field(description="Its maxReplicas outside the upgrade.")


class UpgradeCluster(ApiModel):
    ray_cluster_name: str = Field(description="The RayCluster.")
    target_capacity: float = Field(default=0, description="Serve's target_capacity in this step.")
    in_service: bool = Field(default=False, description="Whether it takes requests.")
    workers: dict[str, Int32] = Field(
        default_factory=dict, description="The replicas of each worker group in this step."
    )
    bounds: list[GroupBounds] = Field(
        default_factory=list, description="What those groups get back afterwards."
    )
    deployments: list[PlannedDeployment] = Field(
        default_factory=list, description="Serve's deployments, as the steps were planned for."
    )


class Budget(ApiModel):
    workers: Int32 = Field(description="The most GPU workers of both clusters together.")
    devices: dict[str, float] = Field(
        default_factory=dict, description="What ResourceQuotas leave them, by resource."
    )
    min_available: float = Field(description="The share of each deployment that always runs.")


class Upgrade(ApiModel):
    type: str = Field(description="The strategy that it began with.")
    phase: str = Field(description="Starting, Progressing, RollingBack, Promoted or RolledBack.")
    old: UpgradeCluster = Field(description="The cluster that served before.")
    new: UpgradeCluster = Field(description="The cluster that is to replace it.")
    step: Int32 = Field(default=0, description="The number of this step, in its phase.")
    steps: Int32 = Field(default=0, description="How many are planned, or 0 if that is not known.")
    step_start_time: Timestamp = Field(description="When this step began.")
    ready_time: Timestamp | None = optional("When the replicas that were last added all ran.")
    traffic_routed_percent: Int32 = Field(
        default=0, description="The new cluster's weight in the HTTPRoute."
    )
    has_served: bool = Field(default=False, description="Whether the new one has had requests.")
    head: str = Field(default="", description="Its head Pod as the steps began, and its start.")
    budget: Budget | None = optional("The limits that each step keeps.")
    workers_to_delete: list[str] = Field(
        default_factory=list, description="The Pods that this step has emptied."
    )
    reason: str = Field(default="", description="Why it is rolled back, as one word.")
    message: str = Field(default="", description="The same, for people.")

    @property
    def is_rollback(self) -> bool:
        return self.phase in (Phase.ROLLING_BACK, Phase.ROLLED_BACK)

    @property
    def source(self) -> UpgradeCluster:
        """The cluster that requests move away from."""
        return self.new if self.is_rollback else self.old

    @property
    def target(self) -> UpgradeCluster:
        """The cluster that they move to."""
        return self.old if self.is_rollback else self.new

    def with_clusters(self, source: UpgradeCluster, target: UpgradeCluster) -> "Upgrade":
        old, new = (target, source) if self.is_rollback else (source, target)
        return self.but(old=old, new=new, has_served=self.has_served or new.in_service)

    def cluster(self, name: str) -> UpgradeCluster | None:
        return next((each for each in (self.old, self.new) if each.ray_cluster_name == name), None)


class Failure(ApiModel):
    generation: int = Field(description="The generation of the spec that failed.")
    reason: str = Field(description="The cause, as one word.")
    message: str = Field(default="", description="The cause, for people.")
