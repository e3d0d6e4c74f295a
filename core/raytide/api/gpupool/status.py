"""The status of a GPUPool: who holds its GPUs, and who waits for them."""

from pydantic import Field

from raytide.api.conditions import Condition, HasConditions, Timestamp
from raytide.api.status_fields import read_valid_fields
from raytide.meta.base import ApiModel, Int32, Json, list_map, optional

MAX_NAMESPACES = 1_000
MAX_LISTED = 100
# The type of a RayCluster's condition that says what a pool does about its waiting Pods.
WAITING_FOR_POOL = "WaitingForPool"
# The type of the one that says that the head's node is about to go.
HEAD_NODE_NOTICE = "HeadNodeNotice"


class Usage(ApiModel):
    busy: float = Field(default=0, description="Of workers that run work, or may do.")
    starting: float = Field(default=0, description="Of workers that are starting or stopping.")
    warm: float = Field(default=0, description="Of idle workers that can be reclaimed.")
    pinned: float = Field(
        default=0,
        description="Of heads, and of workers that an actor, an object or a minimum keeps.",
    )
    other: float = Field(default=0, description="Of Pods that are not the pool's Ray Pods.")

    @property
    def total(self) -> float:
        return self.busy + self.starting + self.warm + self.pinned + self.other


STATES = tuple(Usage.model_fields)


class NamespaceUsage(ApiModel):
    namespace: str = Field(description="The namespace.")
    share: str | None = optional("The share that it belongs to.")
    gpus: Usage = Field(default=Usage(), description="The GPUs that it holds now.")
    gpu_hours: Usage = Field(default=Usage(), description="Its GPU-hours since the pool was made.")
    waiting_gpus: float = Field(default=0, alias="waitingGPUs", description="GPUs it waits for.")


class Waiter(ApiModel):
    namespace: str = Field(description="Its namespace.")
    ray_cluster: str | None = optional("Its RayCluster, unless it is a plain Pod.")
    pod: str | None = optional("The Pod, or the first Pod of a gang, if it has been created.")
    gpus: float = Field(description="The GPUs that it waits for.")
    since: Timestamp | None = optional("When the Pod was created.")
    reason: str = Field(description="What the pool does about it, as one word.")
    message: str = Field(description="The same, for people.")


class PinnedWorker(ApiModel):
    namespace: str = Field(description="Its namespace.")
    ray_cluster: str = Field(description="Its RayCluster.")
    pod: str = Field(description="Its Pod.")
    gpus: float = Field(description="The GPUs that it holds.")
    reason: str = Field(description="What keeps it, as one word.")
    actor: str | None = optional("The name, or else the class, of a detached actor that keeps it.")
    since: Timestamp | None = optional("When that actor started, or else when the reason began.")


class GpuPoolStatus(HasConditions):
    observed_generation: int | None = optional(
        "The generation of the spec that this status describes."
    )
    nodes: Int32 = Field(default=0, description="The pool's nodes that have GPUs.")
    total_gpus: float = Field(default=0, alias="totalGPUs", description="The GPUs of those nodes.")
    free_gpus: float = Field(default=0, alias="freeGPUs", description="Those that no Pod holds.")
    waiting_gpus: float = Field(default=0, alias="waitingGPUs", description="GPUs waited for.")
    gpus: Usage = Field(default=Usage(), description="The GPUs that Pods hold.")
    namespaces: list[NamespaceUsage] = Field(
        default_factory=list, description=f"The accounts of up to {MAX_NAMESPACES} namespaces."
    )
    waiting: list[Waiter] = Field(
        default_factory=list, description=f"The first {MAX_LISTED} that wait."
    )
    pinned: list[PinnedWorker] = Field(
        default_factory=list,
        description=f"Up to {MAX_LISTED} pinned workers, those of detached actors first.",
    )
    conditions: list[Condition] = Field(
        default_factory=list,
        description="Ready, and SharesValid if there are shares.",
        json_schema_extra=list_map("type"),
    )


def read_pool_status(body: Json) -> GpuPoolStatus:
    return read_valid_fields(GpuPoolStatus, body)
