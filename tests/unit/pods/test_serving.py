"""Reading a Pod of a RayService."""

import pytest

from raytide.meta import keys
from raytide.pods.summary import read_pod

OURS = {"httpGet": {"path": "/-/healthz", "port": 8000}}
KUBERAYS = {"exec": {"command": ["bash", "-c", "wget -O- http://localhost:8000/-/healthz"]}}
VARIABLES = [{"name": "RAY_SERVE_KV_TIMEOUT_S", "value": "5"}]


def read(*, label="true", started=True, ready=False, connections="", spec=None, **container):
    metadata = {
        "name": "w",
        "uid": "u",
        "resourceVersion": "1",
        "creationTimestamp": "2026-01-01T00:00:00Z",
        "labels": {keys.NODE_TYPE_LABEL: "worker"} | ({keys.SERVE_LABEL: label} if label else {}),
        "annotations": {keys.CONNECTIONS_ANNOTATION: connections},
    }
    ray = {"name": "ray", "env": VARIABLES, "readinessProbe": OURS} | container
    state = {"name": "ray", "started": started, "ready": ready, "state": {"running": {}}}
    status = {
        "phase": "Running",
        "conditions": [{"type": "Ready", "status": str(ready)}],
        "containerStatuses": [state],
    }
    spec = {"containers": [ray]} | (spec or {})
    return read_pod({"metadata": metadata, "spec": spec, "status": status})


@pytest.mark.parametrize("probe", [OURS, KUBERAYS])
def test_a_worker_without_a_proxy_is_ready_but_no_endpoint(probe):
    pod = read(readinessProbe=probe)
    assert pod.ready and pod.ray.ready and not pod.serving.can_be_endpoint


@pytest.mark.parametrize(
    "fields",
    [
        {"started": False},
        {"readinessProbe": {"tcpSocket": {"port": 1}}},
        {"label": ""},
        {"env": []},
    ],
)
def test_any_other_pod_is_as_unready_as_kubernetes_says(fields):
    assert not read(**fields).ready


def test_an_endpoint_is_ready_and_labelled():
    assert read(ready=True).serving.can_be_endpoint
    assert not read(ready=True, label="false").serving.can_be_endpoint


def test_only_a_drained_pod_with_nothing_else_to_stop_needs_no_grace():
    assert read(connections="drained").serving.needs_no_grace
    sidecar = {"initContainers": [{"name": "logs", "restartPolicy": "Always"}]}
    others = (
        read(connections="close"),
        read(connections="drained", lifecycle={"preStop": {"sleep": {"seconds": 5}}}),
        read(connections="drained", spec=sidecar),
    )
    assert [pod.serving.needs_no_grace for pod in others] == [False] * 3
