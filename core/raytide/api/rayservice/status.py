"""The status of a RayService: KubeRay's fields and conditions, and the record of an upgrade."""

import json

from pydantic import Field

from raytide.api.conditions import Condition, HasConditions, Timestamp
from raytide.api.raycluster.status import RayClusterStatus
from raytide.api.rayservice.upgrade import Failure, Upgrade
from raytide.api.status_fields import read_valid_fields
from raytide.meta import keys, limits
from raytide.meta.base import ApiModel, Int32, Json, list_map, optional, pick

# KubeRay's CRD drops these. Under it, the annotation raytide.io/status keeps them.
OWN_FIELDS = ("upgrade", "failure")
INITIALIZING_TIMEOUT = "InitializingTimeout"
CONFIG_REVERTED = "ConfigReverted"


class ConditionType:
    """The types of a RayService's conditions. The first five are KubeRay's."""

    # True while the serve Service has an endpoint, whatever the applications do.
    READY = "Ready"
    UPGRADE = "UpgradeInProgress"
    ROLLBACK = "RollbackInProgress"
    SUSPENDING = "Suspending"
    SUSPENDED = "Suspended"
    # False, with the fields, while the spec has an error.
    SPEC_VALID = "SpecValid"
    # True while every application of the config runs. Otherwise it says what they wait for.
    APPLICATIONS_RUNNING = "ApplicationsRunning"
    # True while the active cluster has the spec. Otherwise it says how far the upgrade has come,
    # why it cannot start, or why it was rolled back.
    UP_TO_DATE = "UpToDate"
    # False if the agent of the serving cluster is down, or cannot reach Ray.
    AGENT_READY = "AgentReady"
    # True while an object that the service needs cannot be written.
    RESOURCE_FAILURE = "ResourceFailure"


class ServeDeploymentStatus(ApiModel):
    status: str = Field(default="", description="Serve's word for it.")
    message: str = Field(default="", description="Serve's message.")


class ApplicationStatus(ApiModel):
    status: str = Field(default="", description="Serve's word for it.")
    message: str = Field(default="", description="Serve's message.")
    serve_deployment_statuses: dict[str, ServeDeploymentStatus] = Field(
        default_factory=dict, description="Its deployments, by name."
    )


class ServiceStatus(ApiModel):
    ray_cluster_name: str = Field(default="", description="The RayCluster.")
    ray_cluster_status: RayClusterStatus | None = optional("A copy of its status.")
    application_statuses: dict[str, ApplicationStatus] | None = optional(
        "Serve's applications on it, by name."
    )
    target_capacity: Int32 | None = optional("Its capacity, in an incremental or rolling upgrade.")
    traffic_routed_percent: Int32 | None = optional("Its weight in the HTTPRoute.")
    last_traffic_migrated_time: Timestamp | None = optional("When that weight last changed.")


class RayServiceStatus(HasConditions):
    service_status: str = Field(default="", description="Deprecated. Running while it is Ready.")
    num_serve_endpoints: Int32 = Field(default=0, description="The Pods that take requests.")
    active_service_status: ServiceStatus = Field(
        default_factory=ServiceStatus, description="The cluster that serves."
    )
    pending_service_status: ServiceStatus = Field(
        default_factory=ServiceStatus, description="The cluster that is being prepared."
    )
    upgrade: Upgrade | None = optional("The upgrade that is under way, and its present step.")
    failure: Failure | None = optional("Why the spec was given up. An edit tries again.")
    observed_generation: int | None = optional(
        "The generation of the spec that this status describes."
    )
    last_update_time: Timestamp | None = optional("When the status last changed.")
    crd_revision: Int32 | None = optional(
        "Filled in by Raytide's CRD, which shows the operator that it is installed."
    )
    conditions: list[Condition] = Field(
        default_factory=list,
        description="The service's conditions. ApplicationsRunning and UpToDate say what it waits "
        "for.",
        json_schema_extra=list_map("type"),
    )

    @property
    def cluster_names(self) -> tuple[str, str]:
        """The names of the active and of the pending cluster."""
        active, pending = self.active_service_status, self.pending_service_status
        return active.ray_cluster_name, pending.ray_cluster_name

    def is_during(self, upgrade: Upgrade) -> bool:
        """Whether its active and pending clusters are those of an upgrade."""
        return self.cluster_names == (upgrade.old.ray_cluster_name, upgrade.new.ray_cluster_name)


def read_service_status(body: Json) -> RayServiceStatus:
    """Parses a RayService's status, with the fields that KubeRay's CRD leaves to an annotation."""
    status = body.get("status") or {}
    text = body["metadata"].get("annotations", {}).get(keys.STATUS_ANNOTATION)
    stored = read_valid_fields(RayServiceStatus, {"status": status})
    if stored.upgrade or not (text and has_our_status(body)):
        return stored
    annotated = read_valid_fields(RayServiceStatus, {"status": status | _annotated_fields(text)})
    # Raytide's CRD may have replaced KubeRay's in the middle of an upgrade.
    is_current = annotated.upgrade and stored.is_during(annotated.upgrade)
    return annotated if is_current or not stored.crd_revision else stored


def _annotated_fields(text: str) -> Json:
    try:
        fields = limits.is_within(text, size=limits.MAX_ANNOTATION_BYTES) and json.loads(text)
    except ValueError:
        return {}
    return pick(fields, *OWN_FIELDS) if isinstance(fields, dict) else {}


def has_our_status(body: Json) -> bool:
    """Whether Raytide has written the RayService's status."""
    conditions = (body.get("status") or {}).get("conditions") or ()
    return any(condition.get("type") == ConditionType.SPEC_VALID for condition in conditions)


def was_started_by_kuberay(body: Json) -> bool:
    """Whether a RayService has a finalizer or conditions, and no status from Raytide."""
    is_held = keys.SERVICE_FINALIZER in body["metadata"].get("finalizers", ())
    has_status = bool((body.get("status") or {}).get("conditions"))
    return (is_held or has_status) and not has_our_status(body)
