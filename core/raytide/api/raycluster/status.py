"""The status of a RayCluster: KubeRay's fields, and a line for each worker group."""

from typing import Literal

from pydantic import Field, ValidationError

from raytide.api.conditions import Condition, HasConditions, Timestamp
from raytide.meta.base import ApiModel, Int32, Json, Quantity, list_map, optional


class HeadStatus(ApiModel):
    pod_name: str | None = optional("The head Pod.")
    pod_ip: str | None = optional("Its address.", alias="podIP")
    service_name: str | None = optional("The head Service.")
    service_ip: str | None = optional(
        "Its address, or the Pod's if it is headless.", alias="serviceIP"
    )


class PodFailure(ApiModel):
    reason: str = Field(description="Kubernetes' word for it.")
    message: str = Field(description="The Pod's name, and its last words.")


class WorkerGroupStatus(ApiModel):
    group_name: str = Field(description="The group.")
    desired: Int32 = Field(description="Pods wanted.")
    current: Int32 = Field(description="Pods that exist and are not on their way out.")
    ready: Int32 = Field(description="Pods that are ready.")
    outdated: Int32 = Field(default=0, description="Pods that were made from an earlier template.")
    reason: str | None = optional("Why the group is short, as one word.")
    message: str | None = optional("Why the group is short, for people.")
    refused: bool | None = optional("Its Pods cannot be created.")
    last_failure: PodFailure | None = optional(
        "How a Pod last failed at its start, if none has started since."
    )


GangStage = Literal[
    "Creating", "WaitingForAdmission", "NoPlacement", "Binding", "Starting", "Joined", "RolledBack"
]


class GangStatus(ApiModel):
    name: str = Field(description="The value of its Pods' label raytide.io/gang.")
    stage: GangStage = Field(description="Where it stands.")
    pods: Int32 = Field(description="Pods that it needs.")
    bound: Int32 = Field(description="Those that have a node.")
    ready: Int32 = Field(description="Those that are ready.")
    pod_group: str | None = optional("Its PodGroup.")
    placement_group: str | None = optional("Ray's id of what it is for.")
    reason: str | None = optional("What holds it up, as one word.")
    message: str | None = optional("The same, in the scheduler's words.")


class RayClusterStatus(HasConditions):
    state: str | None = optional("ready or suspended, else unset. Prefer the conditions.")
    reason: str | None = optional("Why the cluster is not ready.")
    state_transition_times: dict[str, Timestamp] | None = optional(
        "When each state was last entered."
    )
    last_update_time: Timestamp | None = optional("When the status last changed.")
    observed_generation: int | None = optional(
        "The generation of the spec that this status describes."
    )
    desired_worker_replicas: Int32 | None = optional("Worker Pods wanted.")
    min_worker_replicas: Int32 | None = optional("Their lower bound.")
    max_worker_replicas: Int32 | None = optional("Their upper bound.")
    available_worker_replicas: Int32 | None = optional("Worker Pods that are running.")
    ready_worker_replicas: Int32 | None = optional("Worker Pods that are running and ready.")
    desired_cpu: Quantity | None = optional(
        "CPUs of the head and the wanted workers.", alias="desiredCPU"
    )
    desired_memory: Quantity | None = optional("Their memory.")
    desired_gpu: Quantity | None = optional("Their GPUs.", alias="desiredGPU")
    desired_tpu: Quantity | None = optional("Their TPUs.", alias="desiredTPU")
    endpoints: dict[str, str] | None = optional("The head Service's ports, by name.")
    head: HeadStatus | None = optional("Where the head is.")
    worker_groups: list[WorkerGroupStatus] | None = optional(
        "The counts of each group, and why it is short.", json_schema_extra=list_map("groupName")
    )
    gangs: list[GangStatus] | None = optional(
        "Up to 50 gangs, those that have not joined first.", json_schema_extra=list_map("name")
    )
    crd_revision: Int32 | None = optional(
        "Filled in by Raytide's CRD, which shows the operator that it is installed."
    )
    conditions: list[Condition] = Field(
        default_factory=list,
        description="The cluster's conditions. Ready sums them up.",
        json_schema_extra=list_map("type"),
    )


def read_status(body: Json) -> RayClusterStatus:
    """Parses a RayCluster's status. An invalid one reads as empty, but for its crdRevision."""
    status = body.get("status") or {}
    try:
        return RayClusterStatus.model_validate(status)
    except ValidationError:
        return RayClusterStatus(crd_revision=status.get("crdRevision"))
