"""Applies a group's GPU profile to its Pods."""

from raytide.api.raycluster.gang_options import NO_BACKEND
from raytide.api.raycluster.groups import GroupSpec
from raytide.build.blueprint import Blueprint
from raytide.build.metadata import without_reserved
from raytide.build.resource_claims import add_claim
from raytide.gpu import requests as gpu_requests
from raytide.meta import keys, names
from raytide.meta.base import Json


def add_gpus(pod: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    """Adds the GPU limits or claim, the scheduler and the type, keeping what the template sets."""
    spec, metadata, profile = pod["spec"], pod["metadata"], group.profile
    if limits := gpu_requests.generated_limits(group):
        spec["containers"][0].setdefault("resources", {}).setdefault("limits", {}).update(limits)
    if claims := gpu_requests.claimed_devices(group):
        add_claim(spec, blueprint, group)
    if limits or claims:
        unchosen = spec.get("schedulerName", names.DEFAULT_SCHEDULER) == names.DEFAULT_SCHEDULER
        if profile.scheduler_name and unchosen:
            spec["schedulerName"] = profile.scheduler_name
    card = group.gpu.type if group.gpu and not gpu_requests.mig_resource(group) else None
    if card and (limits or claims):
        if profile.type_annotation:
            chosen = without_reserved(blueprint, {profile.type_annotation: card})
            metadata["annotations"] = chosen | metadata["annotations"]
        if profile.type_node_label:
            spec.setdefault("nodeSelector", {}).setdefault(profile.type_node_label, card)
    # The coscheduling plugin would refuse a Pod whose label names no PodGroup.
    no_backend = blueprint.options.backend_of(blueprint.cluster) == NO_BACKEND
    if no_backend and not blueprint.coscheduling_installed and gpu_requests.needs_hami(group):
        # HAMi retries the node's lock for such a Pod, instead of sending it into a backoff.
        metadata["labels"].setdefault(keys.COSCHEDULING_LABEL, names.NO_POD_GROUP)
