"""The RayJob resource."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from pydantic import Field

from raytide.api.raycluster.spec import RayClusterSpec
from raytide.api.rayjob.deletion import DeletionStrategy
from raytide.meta import keys, kinds
from raytide.meta.base import (
    ApiModel,
    Int32,
    Json,
    SubmitterTemplate,
    cel,
    optional,
    rules,
)
from raytide.meta.errors import FieldError

# The longest name whose cluster, with its suffix, still has a valid name.
MAX_NAME_LENGTH = 47
K8S_JOB_MODE, HTTP_MODE = "K8sJobMode", "HTTPMode"
INTERACTIVE_MODE, SIDECAR_MODE = "InteractiveMode", "SidecarMode"
SUBMISSION_MODES = (K8S_JOB_MODE, HTTP_MODE, INTERACTIVE_MODE, SIDECAR_MODE)
# The fields that KubeRay's RayJob lacks, apart from those inside rayClusterSpec.
EXTENSION_FIELDS = ("minReadyWorkers", "reuseClusterOnRetry", "startErrorDeadlineSeconds")


class SubmitterConfig(ApiModel):
    backoff_limit: Int32 | None = optional("Retries of the submitter's Pod. Default: 2.", ge=0)


class RayJobSpec(ApiModel):
    entrypoint: str = Field(default="", description="The shell command that Ray runs.")
    runtime_env_yaml: str = Field(
        default="", alias="runtimeEnvYAML", description="Ray's runtime environment, as YAML."
    )
    metadata: dict[str, str] = Field(default_factory=dict, description="Stored with Ray's job.")
    entrypoint_num_cpus: float | None = optional("CPUs to reserve for the driver.")
    entrypoint_num_gpus: float | None = optional("GPUs to reserve for the driver.")
    entrypoint_resources: str = Field(
        default="", description="Other Ray resources to reserve for the driver, as JSON."
    )
    job_id: str = Field(
        default="", description="Ray's submission id. Default: a new one for each attempt."
    )
    ray_cluster_spec: RayClusterSpec | None = optional(
        "The cluster to make for each attempt. An edit reaches only a later attempt."
    )
    cluster_selector: dict[str, str] = Field(
        default_factory=dict,
        description="Run on the RayCluster that the key ray.io/cluster names, and make none.",
    )
    submission_mode: str = Field(
        default=K8S_JOB_MODE, description=f"One of {', '.join(SUBMISSION_MODES)}."
    )
    submitter_pod_template: SubmitterTemplate | None = optional(
        "The Pod of the Job that holds the log, in K8sJobMode."
    )
    submitter_config: SubmitterConfig | None = optional("Settings of that Job.")
    backoff_limit: Int32 = Field(default=0, description="Further attempts after a failure.")
    active_deadline_seconds: Int32 | None = optional(
        "Stop the driver and fail, this long after an attempt has started."
    )
    pre_running_deadline_seconds: Int32 | None = optional(
        "Fail an attempt that is not Running after this long.", ge=1
    )
    suspend: bool | None = optional("End the attempt, and start no other until this is unset.")
    shutdown_after_job_finishes: bool | None = optional("Delete the cluster at the end.")
    ttl_seconds_after_finished: Int32 = Field(default=0, description="The delay of that deletion.")
    deletion_strategy: DeletionStrategy | None = optional(
        "What to delete at the end, depending on the result."
    )
    managed_by: Literal["ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue"] | None = optional(
        "With kueue.x-k8s.io/multikueue, the operator leaves the job alone.",
        json_schema_extra=rules(cel("self == oldSelf", "managedBy cannot be changed")),
    )
    min_ready_workers: Int32 | None = optional(
        "Start once the head and this many worker Pods are ready. Default: all that are wanted.",
        ge=0,
    )
    reuse_cluster_on_retry: bool | None = optional(
        "Retry on the same cluster, with a new submission id, if its head is still there."
    )
    start_error_deadline_seconds: Int32 | None = optional(
        "Fail an attempt whose Pods have had an error, such as a missing image, for this long "
        "before it is Running. A wait for room is no error.",
        ge=0,
    )


@dataclass(frozen=True, kw_only=True)
class RayJob:
    """A parsed RayJob without its status.

    A field that has an error reads as unset, so that a bad edit cannot end a running job.
    """

    kind: ClassVar[kinds.Kind] = kinds.RAY_JOB
    name: str
    namespace: str = "default"
    uid: str = ""
    generation: int = 1
    labels: dict[str, str] = field(default_factory=dict)
    # Those for its cluster: raytide.io/spec is in the shape of a RayCluster's spec.
    annotations: dict[str, str] = field(default_factory=dict)
    # Its `ray_cluster_spec` is always None. `cluster_spec` has that field as it was written.
    spec: RayJobSpec
    cluster_spec: Json | None = None
    runtime_env: Json = field(default_factory=dict)
    entrypoint_resources: dict[str, float] = field(default_factory=dict)
    errors: tuple[FieldError, ...] = ()

    @property
    def mode(self) -> str:
        return self.spec.submission_mode or K8S_JOB_MODE

    @property
    def selected_cluster(self) -> str | None:
        """The name of the running cluster that the job uses, if it makes none."""
        return self.spec.cluster_selector.get(keys.CLUSTER_LABEL) or None

    @property
    def queue(self) -> str | None:
        """The name of the job's LocalQueue. Kueue skips a job that selects its cluster."""
        return None if self.selected_cluster else self.labels.get(keys.KUEUE_QUEUE_LABEL) or None

    @property
    def driver_resources(self) -> dict[str, float]:
        """All the Ray resources that are reserved for the driver."""
        standard = {"CPU": self.spec.entrypoint_num_cpus, "GPU": self.spec.entrypoint_num_gpus}
        wanted = self.entrypoint_resources | {k: v for k, v in standard.items() if v}
        return {name: amount for name, amount in wanted.items() if amount > 0}
