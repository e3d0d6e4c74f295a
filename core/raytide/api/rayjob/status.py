"""The status of a RayJob: KubeRay's fields and values, and conditions."""

from pydantic import Field

from raytide.api.conditions import Condition, HasConditions, Timestamp
from raytide.api.raycluster.status import RayClusterStatus
from raytide.api.status_fields import read_valid_fields
from raytide.meta.base import ApiModel, Int32, Json, list_map, optional


class Deployment:
    """The values of jobDeploymentStatus. Clients fail on any other, so none may be added."""

    NEW = ""
    INITIALIZING = "Initializing"
    WAITING = "Waiting"
    RUNNING = "Running"
    COMPLETE = "Complete"
    FAILED = "Failed"
    RETRYING = "Retrying"
    SUSPENDING = "Suspending"
    SUSPENDED = "Suspended"
    VALIDATION_FAILED = "ValidationFailed"

    ACTIVE = (INITIALIZING, WAITING, RUNNING)
    FINISHED = (COMPLETE, FAILED)


class JobStatus:
    """The values of jobStatus, which are Ray's."""

    PENDING = "PENDING"
    RUNNING = "RUNNING"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    STOPPED = "STOPPED"

    FINAL = (SUCCEEDED, FAILED, STOPPED)


class Reason:
    """The values of `reason`, which are KubeRay's."""

    APP_FAILED = "AppFailed"
    SUBMISSION_FAILED = "SubmissionFailed"
    DEADLINE = "DeadlineExceeded"
    PRE_RUNNING_DEADLINE = "PreRunningDeadlineExceeded"
    STATUS_CHECK_TIMEOUT = "JobStatusCheckTimeoutExceeded"
    VALIDATION_FAILED = "ValidationFailed"


class ConditionType:
    """The types of a RayJob's conditions."""

    # False, with the fields, while the spec has an error.
    SPEC_VALID = "SpecValid"
    # Only under Kueue. False, in Kueue's words, while the job waits in its queue.
    ADMITTED = "Admitted"
    # True once the driver runs. Until then its reason says what the job waits for.
    STARTED = "Started"
    # Only while Ray has or may have the job. False if the agent is down, or cannot reach Ray.
    AGENT_READY = "AgentReady"
    # As on a Job, one of these two is true at the end.
    COMPLETE = "Complete"
    FAILED = "Failed"
    # True while an object that the job needs cannot be written.
    RESOURCE_FAILURE = "ResourceFailure"
    # True while a finished job still has its cluster. Its reason says whether that will go.
    CLUSTER_RETAINED = "ClusterRetained"


class RayJobInfo(ApiModel):
    start_time: Timestamp | None = optional("When Ray got the job.")
    end_time: Timestamp | None = optional("When it ended.")


class RayJobStatus(HasConditions):
    job_deployment_status: str = Field(default="", description="Where the RayJob stands.")
    reason: str = Field(default="", description="Why it failed, as one word.")
    job_status: str = Field(default="", description="Ray's own status of the job.")
    message: str = Field(default="", description="Ray's message, or what the job waits for.")
    job_id: str = Field(default="", description="Ray's submission id of this attempt.")
    ray_cluster_name: str = Field(default="", description="The cluster of this attempt.")
    dashboard_url: str = Field(
        default="", alias="dashboardURL", description="Its dashboard, once it has been ready."
    )
    ray_cluster_status: RayClusterStatus | None = optional("A copy of that cluster's status.")
    start_time: Timestamp | None = optional("When this attempt started.")
    end_time: Timestamp | None = optional("When the RayJob became Complete or Failed.")
    ray_job_info: RayJobInfo | None = optional("Ray's own times.")
    succeeded: Int32 = Field(default=0, description="Attempts that succeeded.")
    failed: Int32 = Field(default=0, description="Attempts that failed.")
    job_status_check_failure_start_time: Timestamp | None = optional(
        "Since when Ray has not answered."
    )
    observed_generation: int | None = optional(
        "The generation of the spec that this status describes. KubeRay never sets it."
    )
    crd_revision: Int32 | None = optional(
        "Filled in by Raytide's CRD, which shows the operator that it is installed."
    )
    conditions: list[Condition] = Field(
        default_factory=list,
        description="The job's conditions. Started says what it waits for.",
        json_schema_extra=list_map("type"),
    )

    @property
    def state(self) -> str:
        return self.job_deployment_status

    @property
    def state_before_validation(self) -> str:
        """The state to go on from. KubeRay also marks started jobs as ValidationFailed."""
        if self.state != Deployment.VALIDATION_FAILED or not self.ray_cluster_name:
            return self.state
        if not self.end_time:
            has_run = self.dashboard_url and self.job_id
            return Deployment.RUNNING if has_run else Deployment.INITIALIZING
        is_complete = self.job_status in (JobStatus.SUCCEEDED, JobStatus.STOPPED)
        return Deployment.COMPLETE if is_complete else Deployment.FAILED


def read_job_status(body: Json) -> RayJobStatus:
    """Parses a RayJob's status. Only an invalid field reads as unset, or the job would rerun."""
    return read_valid_fields(RayJobStatus, body)


def was_started_by_kuberay(body: Json) -> bool:
    """Whether a RayJob has a status that Raytide has never written."""
    status = body.get("status") or {}
    return bool(status.get("jobDeploymentStatus")) and not status.get("observedGeneration")
