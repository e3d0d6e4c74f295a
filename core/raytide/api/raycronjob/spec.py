"""The RayCronJob resource."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from raytide.api.raycronjob.schedule import Schedule
from raytide.api.rayjob import spec as of_job
from raytide.api.rayjob.spec import RayJobSpec
from raytide.meta.base import ApiModel, Int32, Json, optional
from raytide.meta.errors import FieldError

# Its RayJobs add a dash and up to ten digits.
MAX_NAME_LENGTH = of_job.MAX_NAME_LENGTH - 11
ALLOW, FORBID, REPLACE = "Allow", "Forbid", "Replace"
# On its RayJobs, as under KubeRay: the RayCronJob's name, and the tick in UTC.
NAME_LABEL = "ray.io/cronjob-name"
TICK_ANNOTATION = "ray.io/cronjob-scheduled-timestamp"
# The fields that KubeRay's RayCronJob lacks, apart from those inside jobTemplate.
EXTENSION_FIELDS = (
    "jobMetadata",
    "concurrencyPolicy",
    "startingDeadlineSeconds",
    "successfulJobsHistoryLimit",
    "failedJobsHistoryLimit",
)


class JobMetadata(ApiModel):
    labels: dict[str, str] = Field(
        default_factory=dict, description="Labels of each RayJob, such as Kueue's queue name."
    )
    annotations: dict[str, str] = Field(
        default_factory=dict, description="Annotations of each RayJob."
    )


class RayCronJobSpec(ApiModel):
    schedule: str = Field(
        description="Five cron fields, a name such as @hourly, or @every and a duration."
    )
    time_zone: str | None = optional(
        "The schedule's time zone, such as Europe/Paris. Default: UTC.", min_length=1
    )
    suspend: bool | None = optional("Create no RayJob until this is unset. Running ones go on.")
    job_template: RayJobSpec = Field(description="The spec of each RayJob.")
    job_metadata: JobMetadata | None = optional("The labels and annotations of each RayJob.")
    concurrency_policy: Literal["Allow", "Forbid", "Replace"] | None = optional(
        "If a RayJob is unfinished when the next is due: Allow both, Forbid the next until it has "
        "finished, or Replace it. Default: Allow."
    )
    starting_deadline_seconds: Int32 | None = optional(
        "Skip a run that has not started this long after its time. Default: no deadline.", ge=0
    )
    successful_jobs_history_limit: Int32 | None = optional(
        "How many successful RayJobs to keep. Default: all.", ge=0
    )
    failed_jobs_history_limit: Int32 | None = optional(
        "How many failed RayJobs to keep. Default: all.", ge=0
    )


@dataclass(frozen=True, kw_only=True)
class RayCronJob:
    """A parsed RayCronJob without its status. `spec` and `schedule` are None if it has errors."""

    name: str
    namespace: str = "default"
    uid: str = ""
    generation: int = 1
    labels: dict[str, str] = field(default_factory=dict)
    # Its `job_template` is empty. `job_spec` has that field as it was written.
    spec: RayCronJobSpec | None = None
    schedule: Schedule | None = None
    job_spec: Json = field(default_factory=dict)
    job_labels: dict[str, str] = field(default_factory=dict)
    # With the template's part of raytide.io/spec, in the shape of a RayJob's spec.
    job_annotations: dict[str, str] = field(default_factory=dict)
    errors: tuple[FieldError, ...] = ()

    @property
    def job_template(self) -> Json:
        """The RayJob that each tick creates, under the RayCronJob's own name."""
        metadata: Json = {"name": self.name, "namespace": self.namespace}
        metadata |= {"labels": self.job_labels, "annotations": self.job_annotations}
        return {"metadata": metadata, "spec": self.job_spec}
