"""What the CRD of GPUPool is generated from."""

from raytide.api.custom_resource import CustomResource
from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.gpupool.status import GpuPoolStatus
from raytide.meta import kinds

GPU_POOL = CustomResource(
    kind=kinds.GPU_POOL,
    description="Hands the GPUs of idle Ray workers to whichever Pod waits for them.",
    spec=GpuPoolSpec,
    spec_description="The pool's nodes, namespaces and rules. Every field is optional.",
    status=GpuPoolStatus,
    status_description="Who holds the pool's GPUs, and who waits for them.",
    columns=(
        ("ready", "string", '.status.conditions[?(@.type=="Ready")].status', False),
        ("gpus", "number", ".status.totalGPUs", False),
        ("free", "number", ".status.freeGPUs", False),
        ("busy", "number", ".status.gpus.busy", False),
        ("warm", "number", ".status.gpus.warm", False),
        ("pinned", "number", ".status.gpus.pinned", False),
        ("waiting", "number", ".status.waitingGPUs", False),
        ("age", "date", ".metadata.creationTimestamp", False),
    ),
    name_checks={"maxLength": 63},
)
