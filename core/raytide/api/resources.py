"""Every kind that Raytide defines."""

from raytide.api.gpupool.resource import GPU_POOL
from raytide.api.raycluster.resource import RAY_CLUSTER
from raytide.api.raycronjob.resource import RAY_CRON_JOB
from raytide.api.rayjob.resource import RAY_JOB
from raytide.api.rayservice.resource import RAY_SERVICE

RESOURCES = (RAY_CLUSTER, RAY_JOB, RAY_CRON_JOB, RAY_SERVICE, GPU_POOL)
