"""Builds the claims by which Pods get whole GPUs through Dynamic Resource Allocation.

Kubernetes makes a ResourceClaim from the template for each Pod, and deletes it with the Pod.
"""

from raytide.api.raycluster.groups import GroupSpec
from raytide.build.blueprint import Blueprint
from raytide.gpu.requests import claimed_devices
from raytide.meta import kinds, names
from raytide.meta.base import Json

_CLAIM = "raytide-gpu"


def claim_templates(blueprint: Blueprint) -> list[Json]:
    """Returns the cluster's ResourceClaimTemplates. Groups that claim alike share one."""
    groups = filter(claimed_devices, blueprint.cluster.groups_by_path().values())
    distinct = {_template_name(blueprint, group): group for group in groups}
    return [_template(blueprint, name, group) for name, group in distinct.items()]


def add_claim(spec: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    """Gives Ray's container the group's claim, beside any of the user's own."""
    claim = {"name": _CLAIM, "resourceClaimTemplateName": _template_name(blueprint, group)}
    resources = spec["containers"][0].setdefault("resources", {})
    spec["resourceClaims"] = [*_others(spec.get("resourceClaims")), claim]
    resources["claims"] = [*_others(resources.get("claims")), {"name": _CLAIM}]


def _others(claims: list[Json] | None) -> list[Json]:
    """Leaves out our own claim, which a template that was copied from a live Pod has."""
    return [claim for claim in claims or () if claim.get("name") != _CLAIM]


def _template_name(blueprint: Blueprint, group: GroupSpec) -> str:
    """Names a template by its content, since Kubernetes lets none be edited."""
    content = f"{claimed_devices(group)} {group.profile.device_class_name}"
    return f"{blueprint.cluster.name}-gpu-{names.digest(content)}"


def _template(blueprint: Blueprint, name: str, group: GroupSpec) -> Json:
    exactly = {
        "deviceClassName": group.profile.device_class_name,
        "allocationMode": "ExactCount",
        "count": claimed_devices(group),
    }
    claim = {"devices": {"requests": [{"name": "gpu", "exactly": exactly}]}}
    spec = {"metadata": {"labels": blueprint.labels}, "spec": claim}
    return blueprint.child(kinds.CLAIM_TEMPLATE, name, spec=spec)
