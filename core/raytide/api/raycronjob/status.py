"""The status of a RayCronJob: KubeRay's one field, CronJob's others, and conditions."""

from pydantic import Field

from raytide.api.conditions import Condition, HasConditions, Timestamp
from raytide.api.status_fields import read_valid_fields
from raytide.meta.base import ApiModel, Int32, Json, list_map, optional

# More unfinished RayJobs than this still count, but are not listed.
MAX_ACTIVE = 100


class ConditionType:
    """The types of a RayCronJob's conditions."""

    # False, with the fields, while the spec has an error.
    SPEC_VALID = "SpecValid"
    # False while a run that is due has not started, or none will. The message has the next time.
    ON_SCHEDULE = "OnSchedule"


class JobReference(ApiModel):
    api_version: str = Field(default="", description="The RayJob's API version.")
    kind: str = Field(default="", description="Always RayJob.")
    namespace: str = Field(default="", description="Its namespace.")
    name: str = Field(default="", description="Its name.")
    uid: str = Field(default="", description="Its UID.")


class RayCronJobStatus(HasConditions):
    last_schedule_time: Timestamp | None = optional("The latest tick that got a RayJob.")
    last_successful_time: Timestamp | None = optional("When a RayJob last ended with success.")
    active: list[JobReference] = Field(
        default_factory=list, description=f"The unfinished RayJobs, or the newest {MAX_ACTIVE}."
    )
    observed_generation: int | None = optional(
        "The generation of the spec that this status describes."
    )
    crd_revision: Int32 | None = optional(
        "Filled in by Raytide's CRD, which shows the operator that it is installed."
    )
    conditions: list[Condition] = Field(
        default_factory=list,
        description="SpecValid, and OnSchedule, which says why a due run has not started.",
        json_schema_extra=list_map("type"),
    )


def read_cron_job_status(body: Json) -> RayCronJobStatus:
    """Parses a RayCronJob's status. Only an invalid field reads as unset, or a tick would rerun."""
    return read_valid_fields(RayCronJobStatus, body)
