"""What the CRD of RayJob is generated from."""

from raytide.api.custom_resource import CustomResource
from raytide.api.rayjob.spec import RayJobSpec
from raytide.api.rayjob.status import RayJobStatus
from raytide.meta import kinds, names

RAY_JOB = CustomResource(
    kind=kinds.RAY_JOB,
    description="A command that runs once on a Ray cluster, which may be made for it.",
    spec=RayJobSpec,
    spec_description="The job as it should run.",
    status=RayJobStatus,
    status_description="The job as the operator last saw it.",
    columns=(
        ("job status", "string", ".status.jobStatus", False),
        ("deployment status", "string", ".status.jobDeploymentStatus", False),
        ("ray cluster name", "string", ".status.rayClusterName", False),
        ("start time", "string", ".status.startTime", False),
        ("end time", "string", ".status.endTime", False),
        ("age", "date", ".metadata.creationTimestamp", False),
        ("started", "string", '.status.conditions[?(@.type=="Started")].reason', True),
    ),
    # Lets the operator tell from any RayJob whether Raytide's CRD serves it.
    status_defaults={"crdRevision": 1},
    deprecated_versions=(names.DEPRECATED_VERSION,),
    undescribed=("spec.rayClusterSpec", "status.rayClusterStatus"),
)
