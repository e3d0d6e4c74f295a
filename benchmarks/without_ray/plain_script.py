"""A script that writes what the operator writes for a cluster, and watches and decides nothing.

Its time is what the API server needs for those objects. It leaves out the operator's Events.
"""

import json
import time
from dataclasses import dataclass

from benchmarks.without_ray import load
from benchmarks.without_ray.operator_process import OperatorProcess
from raytide.meta import keys, kinds
from raytide.meta.base import Json, pick
from raytide.meta.kinds import Kind

_SAMPLE = "sample-cluster"
# As many calls as the operator and the user who applies its clusters have in flight together.
_AT_ONCE = 24
_KINDS = (kinds.SECRET, kinds.SERVICE, kinds.POD)
_TOKEN_VOLUME = "kube-api-access-"


@dataclass(frozen=True)
class _Writes:
    """One cluster's objects and status as JSON, with its name and UID still in them."""

    uid: str
    objects: list[tuple[Kind, str]]
    status: str


async def bring_up(operator: OperatorProcess, clusters: int, workers: int) -> float:
    """Copies one cluster that the operator has made. Returns the seconds until all are ready."""
    async with load.connected(operator) as user:
        await user.bring_up([_SAMPLE], workers)
        sample = await _read_writes(user)
        operator.kill_operator()

        async def write(name: str) -> None:
            uid = (await user.apply(name, workers))["metadata"]["uid"]

            def renamed(text: str) -> Json:
                return dict(json.loads(text.replace(_SAMPLE, name).replace(sample.uid, uid)))

            for kind, text in sample.objects:
                await user.kube.create(kind, renamed(text))
            status = renamed(sample.status)
            await user.kube.patch(kinds.RAY_CLUSTER, load.NAMESPACE, name, status, part="status")

        before, began = user.started_pods, time.monotonic()
        await load.for_each((f"c{n}" for n in range(clusters)), write, _AT_ONCE)
        await load.until(lambda: user.started_pods - before == clusters * (workers + 1))
        return time.monotonic() - began


async def _read_writes(user: load.Load) -> _Writes:
    cluster = await user.kube.get(kinds.RAY_CLUSTER, load.NAMESPACE, _SAMPLE)
    assert cluster
    objects = []
    for kind in _KINDS:
        query = {"labelSelector": f"{keys.CLUSTER_LABEL}={_SAMPLE}"}
        page = await user.kube.list_page(kind, load.NAMESPACE, query)
        objects += [(kind, json.dumps(_as_written(kind, body))) for body in page["items"]]
    return _Writes(cluster["metadata"]["uid"], objects, json.dumps(pick(cluster, "status")))


def _as_written(kind: Kind, stored: Json) -> Json:
    """Returns a stored object without what the API server and its admission have added."""
    fields = ("name", "namespace", "labels", "annotations", "ownerReferences")
    body = pick(stored, "spec", "type", "data") | {"metadata": pick(stored["metadata"], *fields)}
    if kind == kinds.POD:
        spec = body["spec"]
        del spec["tolerations"]
        for owner, field in ((spec, "volumes"), (spec["containers"][0], "volumeMounts")):
            owner[field] = [v for v in owner[field] if not v["name"].startswith(_TOKEN_VOLUME)]
    return body
