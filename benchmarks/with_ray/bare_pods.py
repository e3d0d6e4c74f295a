"""Pods that run `ray start` and that no operator manages, as floors for Raytide's times."""

import contextlib
import secrets
from collections.abc import Iterator

from benchmarks.with_ray.testbed import Testbed
from e2e.harness.api import Api
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.build.container.variables import from_field, from_secret, plain
from raytide.build.ray_container.environment import QUICK_RETRIES
from raytide.meta import kinds, names
from raytide.meta.base import Json
from raytide.rayconfig import ports

LABEL = "bench=bare"
_HEAD = "bare-head"
# What Raytide's probes ask, and as often as they do while a Pod starts.
_PROBE = {"httpGet": {"path": names.HEALTH_PATH, "port": ports.DEFAULT_AGENT}, "periodSeconds": 1}


def gpu_worker(testbed: Testbed, cluster: RayCluster, name: str) -> Json:
    """Returns a Pod that joins a RayCluster, and offers a GPU and the resource `bare`.

    It has the variables that shorten a worker's start, so that only Raytide's own time is left.
    """
    head = _address(cluster.api, names.default_head_service(cluster.name))
    flags = (head, "--num-cpus=1", "--num-gpus=1", '--resources={"bare": 1}')
    token = from_secret("RAY_AUTH_TOKEN", cluster.name, names.TOKEN_KEY)
    pod = _pod(name, testbed.template({"hami.io/gpu": 1}), token, *flags)
    pod["spec"]["containers"][0]["env"] += QUICK_RETRIES
    return pod


@contextlib.contextmanager
def cluster(testbed: Testbed, api: Api, workers: int) -> Iterator[None]:
    """Creates a head, its Service and some workers, and deletes them afterwards."""
    token = plain("RAY_AUTH_TOKEN", secrets.token_hex())
    pods = [_pod(_HEAD, testbed.template(), token, "--head", "--num-cpus=0")]
    for number in range(workers):
        flags = (_address(api, _HEAD), "--num-cpus=1")
        pods.append(_pod(f"bare-{number}", testbed.template(), token, *flags))
    spec = {"clusterIP": "None", "publishNotReadyAddresses": True, "selector": {"pod": _HEAD}}
    api.create(kinds.SERVICE, {"metadata": {"name": _HEAD}, "spec": spec})
    for pod in pods:
        pod["spec"]["containers"][0]["readinessProbe"] = _PROBE
        api.create(kinds.POD, pod)
    try:
        yield
    finally:
        api.delete(kinds.SERVICE, _HEAD)
        delete_all(api)


def delete_all(api: Api) -> None:
    for pod in api.list(kinds.POD, LABEL):
        api.delete(kinds.POD, pod["metadata"]["name"], grace=1)
    until("the bare Pods to go", lambda: not api.list(kinds.POD, LABEL), interval=0.3)


def _address(api: Api, service: str) -> str:
    return f"--address={service}.{api.namespace}.svc.cluster.local:{ports.DEFAULT_GCS}"


def _pod(name: str, template: Json, token: Json, *flags: str) -> Json:
    template["spec"]["volumes"] = [{"name": "shm", "emptyDir": {"medium": "Memory"}}]
    template["spec"]["containers"][0] |= {
        "command": ["ray", "start", "--block", *flags],
        "volumeMounts": [{"name": "shm", "mountPath": "/dev/shm"}],
        "env": [
            plain("RAY_AUTH_MODE", "token"),
            token,
            from_field("RAY_CLOUD_INSTANCE_ID", "metadata.name"),
        ],
    }
    return template | {"metadata": {"name": name, "labels": {"bench": "bare", "pod": name}}}
