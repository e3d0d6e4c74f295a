"""What a client with KubeRay's Go types makes of an object that it reads and writes back."""

import copy

from raytide.api.raycluster import extension_fields
from raytide.api.rayjob.spec import EXTENSION_FIELDS


def round_trip(body):
    body = copy.deepcopy(body)
    spec = body["spec"]
    if body.get("kind") == "RayJob":
        _drop(spec, EXTENSION_FIELDS)
        if (spec := spec.get("rayClusterSpec")) is None:
            return body
    _drop(spec, (*extension_fields.OF_SPEC, "idleSuspend"))
    _drop(spec.get("autoscalerOptions", {}), extension_fields.OF_AUTOSCALER)
    for group in (spec["headGroupSpec"], *spec.get("workerGroupSpecs", ())):
        _drop(group, extension_fields.OF_WORKERS)
        group["template"].setdefault("metadata", {})
        for container in group["template"]["spec"]["containers"]:
            container.setdefault("resources", {})
        if group.get("scaleStrategy") == {"workersToDelete": []}:
            group["scaleStrategy"] = {}
    return body


def _drop(part, fields):
    for field in fields:
        part.pop(field, None)
