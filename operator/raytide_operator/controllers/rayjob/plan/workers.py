"""Builds the patch that takes a finished job's workers away, and leaves its head."""

from collections.abc import Sequence

from raytide.meta.base import Json
from raytide.pods.summary import Pod
from raytide_operator.controllers.shared.cluster import Cluster


def release_workers(cluster: Cluster, pods: Sequence[Pod], keep_ip: str) -> list[Json]:
    """Returns a JSON patch that suspends the worker groups, or nothing if that is done.

    The Pod at `keep_ip` has the driver's log. Its group only shrinks to that Pod.
    """
    groups = cluster.body["spec"].get("workerGroupSpecs")
    workers = [pod for pod in pods if pod.live and not pod.is_head]
    kept = {pod.group: pod for pod in workers if keep_ip and pod.ip == keep_ip}
    patch: list[Json] = []
    for index, group in enumerate(groups if isinstance(groups, list) else ()):
        name, fields = group.get("groupName"), dict[str, object]()
        if name not in kept:
            fields = {} if group.get("suspend") else {"suspend": True}
        elif group.get("maxReplicas") != 1 and (group.get("numOfHosts") or 1) == 1:
            others = [pod.name for pod in workers if pod.group == name and pod.ip != keep_ip]
            fields = dict.fromkeys(("replicas", "minReplicas", "maxReplicas"), 1)
            fields["scaleStrategy"] = {"workersToDelete": others}
        path = f"/spec/workerGroupSpecs/{index}"
        patch += [{"op": "test", "path": f"{path}/groupName", "value": name}] if fields else []
        patch += ({"op": "add", "path": f"{path}/{k}", "value": v} for k, v in fields.items())
    return [{"op": "test", "path": "/metadata/uid", "value": cluster.uid}, *patch] if patch else []
