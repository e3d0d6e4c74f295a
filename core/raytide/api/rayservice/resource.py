"""What the CRD of RayService is generated from."""

from raytide.api.custom_resource import CustomResource
from raytide.api.rayservice.spec import RayServiceSpec
from raytide.api.rayservice.status import RayServiceStatus
from raytide.meta import kinds, names

RAY_SERVICE = CustomResource(
    kind=kinds.RAY_SERVICE,
    description="Ray Serve's applications on a cluster of their own, behind one Service.",
    spec=RayServiceSpec,
    spec_description="The service as it should run.",
    status=RayServiceStatus,
    status_description="The service as the operator last saw it.",
    columns=(
        ("service status", "string", ".status.serviceStatus", False),
        ("num serve endpoints", "string", ".status.numServeEndpoints", False),
        ("up to date", "string", '.status.conditions[?(@.type=="UpToDate")].reason', True),
        ("age", "date", ".metadata.creationTimestamp", True),
    ),
    # Lets the operator tell from any RayService whether Raytide's CRD serves it.
    status_defaults={"crdRevision": 1},
    deprecated_versions=(names.DEPRECATED_VERSION,),
    undescribed=("spec.rayClusterConfig", "status.activeServiceStatus.rayClusterStatus"),
    unchecked=(
        *("status.upgrade.old", "status.upgrade.new", "status.upgrade.budget"),
        "status.pendingServiceStatus.rayClusterStatus",
    ),
)
