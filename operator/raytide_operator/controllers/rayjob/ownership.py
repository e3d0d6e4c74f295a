"""Deciding which RayJobs are Raytide's to run. KubeRay may run in the same Kubernetes cluster."""

from collections.abc import Iterable
from typing import Any

from raytide.api.rayjob.status import was_started_by_kuberay
from raytide.meta.base import Json
from raytide_operator.controllers.shared.kuberay import is_multikueues
from raytide_operator.runtime.object_store import CachedObject

TAKE_OVER = "stop KubeRay, and set the chart's rayJobs.run to always"


def has_our_status(body: Json) -> bool:
    """Whether Raytide has written the object's status. KubeRay never sets observedGeneration."""
    return bool((body.get("status") or {}).get("observedGeneration"))


def why_left_alone(body: Json, run: str, jobs: Iterable[CachedObject[Any]]) -> str | None:
    """Returns why Raytide does not run a RayJob or a RayCronJob, if it does not.

    `run` is the operator's setting, and `jobs` are all the RayJobs that it sees.
    """
    if run == "never":
        return "the chart's rayJobs.run is never"
    if run == "always" or has_our_status(body):
        return None
    if not (body.get("status") or {}).get("crdRevision"):
        return f"its CRD is KubeRay's. To take it over, {TAKE_OVER}"
    namespace = body["metadata"]["namespace"]
    neighbours = (job.body for job in jobs if job.body["metadata"]["namespace"] == namespace)
    started = (job for job in neighbours if was_started_by_kuberay(job) and not is_multikueues(job))
    if job := next(started, None):
        name = job["metadata"]["name"]
        return f"KubeRay has started the RayJob {name} here. To take over, {TAKE_OVER}"
    return None
