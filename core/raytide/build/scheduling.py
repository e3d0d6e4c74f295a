"""What KAI and YuniKorn read on a Pod, taken from the RayCluster's labels."""

import json

from raytide.api import quantity
from raytide.api.base import Json
from raytide.api.groups import GroupSpec
from raytide.api.resources import pod_requests
from raytide.build.blueprint import Blueprint

GANG_LABEL = "ray.io/gang-scheduling-enabled"
# For each scheduler, the RayCluster's labels and what they are called on a Pod.
QUEUE_LABELS = {
    "kai-scheduler": {"kai.scheduler/queue": "kai.scheduler/queue"},
    "yunikorn": {
        "yunikorn.apache.org/app-id": "applicationId",
        "yunikorn.apache.org/queue": "queue",
    },
}


def assign_queue(pod: Json, blueprint: Blueprint) -> None:
    if scheduler := blueprint.options.batch_scheduler:
        given = blueprint.cluster.metadata.labels
        pod["spec"]["schedulerName"] = scheduler
        pod["metadata"]["labels"] |= {
            on_pod: given[label]
            for label, on_pod in QUEUE_LABELS[scheduler].items()
            if label in given
        }


def assign_gang(pod: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    cluster = blueprint.cluster
    if blueprint.options.batch_scheduler != "yunikorn" or GANG_LABEL not in cluster.metadata.labels:
        return
    members = [_task_group(cluster.head, 1)]
    members += (_task_group(workers, workers.floor * workers.hosts) for workers in cluster.workers)
    pod["metadata"]["annotations"] |= {
        "yunikorn.apache.org/task-group-name": group.name,
        "yunikorn.apache.org/task-groups": json.dumps(members, separators=(",", ":")),
    }


def _task_group(group: GroupSpec, pods: int) -> Json:
    amounts = {
        name: quantity.as_binary(amount) if "memory" in name else quantity.as_decimal(amount)
        for name, amount in sorted(pod_requests(group).items())
    }
    placement = ("nodeSelector", "tolerations", "affinity")
    shared = {field: group.pod_spec[field] for field in placement if group.pod_spec.get(field)}
    return {"minResource": amounts, "name": group.name, "minMember": pods, **shared}
