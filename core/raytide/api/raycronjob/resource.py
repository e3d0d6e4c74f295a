"""What the CRD of RayCronJob is generated from."""

from raytide.api.custom_resource import CustomResource
from raytide.api.raycronjob.spec import RayCronJobSpec
from raytide.api.raycronjob.status import RayCronJobStatus
from raytide.meta import kinds

RAY_CRON_JOB = CustomResource(
    kind=kinds.RAY_CRON_JOB,
    description="Creates a RayJob at each time of a schedule.",
    spec=RayCronJobSpec,
    spec_description="The schedule, and the job to run.",
    status=RayCronJobStatus,
    status_description="The runs as the operator last saw them.",
    columns=(
        ("schedule", "string", ".spec.schedule", False),
        ("timezone", "string", ".spec.timeZone", False),
        ("last schedule", "date", ".status.lastScheduleTime", False),
        ("age", "date", ".metadata.creationTimestamp", False),
        ("suspend", "boolean", ".spec.suspend", False),
        ("reason", "string", '.status.conditions[?(@.type=="OnSchedule")].reason', True),
    ),
    # Lets the operator tell from any RayCronJob whether Raytide's CRD serves it.
    status_defaults={"crdRevision": 1},
    undescribed=("spec.jobTemplate",),
)
