"""Every kind that Raytide defines."""

from raytide.api.raycluster.resource import RAY_CLUSTER
from raytide.api.raycronjob.resource import RAY_CRON_JOB
from raytide.api.rayjob.resource import RAY_JOB

RESOURCES = (RAY_CLUSTER, RAY_JOB, RAY_CRON_JOB)
