"""KAI and YuniKorn, which read all that they need on the Pods."""

import json
from collections.abc import Mapping
from typing import ClassVar

from raytide.api import quantity
from raytide.api.base import Json
from raytide.api.groups import GroupSpec
from raytide.api.resources import pod_requests
from raytide.build.schedulers.backend import GANG_SWITCH_LABEL, Backend


class Kai(Backend):
    usual_name = "kai-scheduler"
    labels: ClassVar[Mapping[str, str | None]] = {"kai.scheduler/queue": "kai.scheduler/queue"}


class YuniKorn(Backend):
    usual_name = "yunikorn"
    labels: ClassVar[Mapping[str, str | None]] = {
        "yunikorn.apache.org/app-id": "applicationId",
        "yunikorn.apache.org/queue": "queue",
        GANG_SWITCH_LABEL: None,
    }

    def enrol(self, pod: Json, group: GroupSpec, gang: str) -> None:
        cluster = self._cluster
        if GANG_SWITCH_LABEL not in cluster.metadata.labels:
            return
        members = [_task_group(cluster.head, 1)]
        members += (_task_group(other, other.floor * other.hosts) for other in cluster.workers)
        pod["metadata"]["annotations"] |= {
            "yunikorn.apache.org/task-group-name": group.name,
            "yunikorn.apache.org/task-groups": json.dumps(members, separators=(",", ":")),
        }


def _task_group(group: GroupSpec, pods: int) -> Json:
    amounts = {name: quantity.written(name, n) for name, n in sorted(pod_requests(group).items())}
    placement = ("nodeSelector", "tolerations", "affinity")
    shared = {field: group.pod_spec[field] for field in placement if group.pod_spec.get(field)}
    return {"minResource": amounts, "name": group.name, "minMember": pods, **shared}
