"""Deciding which RayServices are Raytide's to run. KubeRay may be running too."""

from collections.abc import Iterable
from typing import Any

from raytide.api.rayservice.status import has_our_status, was_started_by_kuberay
from raytide.meta.base import Json
from raytide_operator.controllers.shared.kuberay import is_multikueues
from raytide_operator.runtime.object_store import CachedObject

TAKE_OVER = "stop KubeRay, and set the chart's rayServices.run to always"


def why_left_alone(body: Json, run: str, services: Iterable[CachedObject[Any]]) -> str | None:
    """Returns why Raytide does not run a RayService, if it does not.

    `run` is the operator's setting, and `services` are the RayServices that may be KubeRay's.
    """
    if run == "never":
        return "the chart's rayServices.run is never"
    if run == "always" or has_our_status(body):
        return None
    if not (body.get("status") or {}).get("crdRevision"):
        return f"its CRD is KubeRay's. To take it over, {TAKE_OVER}"
    namespace = body["metadata"]["namespace"]
    neighbours = (each.body for each in services if each.key.namespace == namespace)
    started = (each for each in neighbours if was_started_by_kuberay(each))
    if found := next((each for each in started if not is_multikueues(each)), None):
        name = found["metadata"]["name"]
        return f"KubeRay has started the RayService {name} here. To take over, {TAKE_OVER}"
    return None
