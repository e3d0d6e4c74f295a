"""Reading what has become of a Pod."""

import pytest

from raytide.api.cause import Cause
from raytide.api.pods import read_pod

EXITED = {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}


def read(status, *, annotations=None, **spec):
    metadata = {
        "name": "w",
        "uid": "u",
        "resourceVersion": "1",
        "creationTimestamp": "2026-01-01T00:00:00Z",
        "labels": {"ray.io/node-type": "worker", "ray.io/group": "gpu"},
        "annotations": annotations or {},
    }
    spec["containers"] = [{"name": "ray"}, {"name": "logs"}]
    return read_pod({"metadata": metadata, "spec": spec, "status": status})


def running(**states):
    return {"phase": "Running", "containerStatuses": [{"name": n} | s for n, s in states.items()]}


@pytest.mark.parametrize(
    ("pod", "ended"),
    [
        (
            read({"phase": "Failed", "reason": "Evicted", "message": "disk"}),
            Cause("Evicted", "disk"),
        ),
        (read(running(ray={"state": EXITED}), restartPolicy="Always"), None),
        (read(running(logs={"state": EXITED}), restartPolicy="Never"), None),
        (
            read(running(ray={"state": EXITED}), restartPolicy="Never"),
            Cause("OOMKilled", "exited with code 137"),
        ),
        (
            read(
                running(ray={"state": {"running": {}}, "lastState": EXITED}),
                annotations={"raytide.io/replace-on-exit": "true"},
            ),
            Cause("OOMKilled", "exited with code 137"),
        ),
    ],
)
def test_a_pod_has_ended_once_ray_will_not_run_in_it_again(pod, ended):
    assert pod.ended == ended


def test_an_ordinary_start_is_no_trouble_and_a_failed_pull_is():
    assert (
        read(running(ray={"state": {"waiting": {"reason": "ContainerCreating"}}})).trouble is None
    )
    pulling = {"waiting": {"reason": "ErrImagePull", "message": "not found"}}
    assert read(running(ray={"state": pulling})).trouble == Cause("ErrImagePull", "not found")
