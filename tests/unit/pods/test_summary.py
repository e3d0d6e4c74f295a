"""Reading what has become of a Pod."""

import pytest

from raytide.meta.cause import Cause
from raytide.pods.summary import read_pod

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


@pytest.mark.parametrize(
    ("status", "has_exited"),
    [
        ({"state": {"waiting": {}}}, False),
        ({"state": {"running": {}}}, False),
        ({"state": {"running": {}}, "lastState": EXITED}, False),
        ({"state": {"waiting": {}}, "lastState": EXITED}, True),
        ({"state": EXITED}, True),
    ],
)
def test_a_container_has_exited_only_if_its_state_says_so(status, has_exited):
    assert read(running(ray=status)).ray.has_exited == has_exited


def test_an_ordinary_start_is_no_problem_and_a_failed_pull_is():
    assert (
        read(running(ray={"state": {"waiting": {"reason": "ContainerCreating"}}})).problem is None
    )
    pulling = {"waiting": {"reason": "ErrImagePull", "message": "not found"}}
    assert read(running(ray={"state": pulling})).problem == Cause("ErrImagePull", "not found")


def stored(containers, *, labels=None, annotations=None, status=None):
    metadata = {
        "name": "w",
        "uid": "u",
        "resourceVersion": "1",
        "creationTimestamp": "2026-01-01T00:00:00Z",
        "labels": {"ray.io/node-type": "worker", "ray.io/group": "gpu"} | (labels or {}),
        "annotations": annotations or {},
    }
    return {"metadata": metadata, "spec": {"containers": containers}, "status": status or {}}


@pytest.mark.parametrize(
    ("annotations", "variables"),
    [({"raytide.io/ray-container": "ray"}, []), ({}, [{"name": "KUBERAY_GEN_RAY_START_CMD"}])],
    ids=["named", "made earlier"],
)
def test_a_proxy_in_first_place_is_not_taken_for_ray(annotations, variables):
    ray = {"name": "ray", "env": [*variables, {"name": "RAY_AUTH_MODE", "value": "token"}]}
    status = running(proxy={"state": {"running": {}}, "ready": True}, ray={"state": EXITED})
    body = stored([{"name": "proxy"}, ray], annotations=annotations, status=status)
    body["spec"]["restartPolicy"] = "Never"
    pod = read_pod(body)
    assert (pod.ended.reason, pod.ray.ready, pod.auth_mode) == ("OOMKilled", False, "token")


@pytest.mark.parametrize(
    "limits", [{"memory": "16E"}, {f"example.com/r{n}": "1" for n in range(1000)}]
)
def test_a_pod_with_resources_past_the_limits_still_counts(limits):
    containers = [{"name": "ray", "resources": {"limits": limits}}]
    annotations = {"scheduling.k8s.io/group-name": "gang"}
    status = running(ray={"state": {"running": {}}, "ready": True})
    pod = read_pod(stored(containers, annotations=annotations, status=status))
    assert (pod.group, pod.live, pod.ray.ready, pod.scheduling.requests) == ("gpu", True, True, ())
    assert pod.unreadable.startswith("resources: ")


def test_a_pod_whose_spec_the_client_refused_still_counts():
    body = stored([], status=running(ray={"state": {"running": {}}, "ready": True}))
    body["spec"] = {"raytide.io/refused": {"field": "spec", "cause": "is too large"}}
    pod = read_pod(body)
    assert (pod.group, pod.ray.ready, pod.unreadable) == ("gpu", True, "spec: is too large")


def test_a_record_keeps_little_of_long_text():
    long = "x" * 100_000
    keys = ("template-hash", "spec-hash", "replica", "hosts")
    annotations = {f"raytide.io/{key}": long for key in keys}
    annotations["scheduling.k8s.io/group-name"] = long
    ray = {"name": "ray", "image": long, "env": [{"name": "RAY_AUTH_MODE", "value": long}]}
    status = running(ray={"state": {"waiting": {"reason": long, "message": long}}})
    body = stored([ray], annotations=annotations, status=status)
    body["spec"] |= dict.fromkeys(("schedulerName", "nodeName", "restartPolicy"), long)
    body["metadata"]["ownerReferences"] = [{"uid": long, "controller": True}]
    assert len(repr(read_pod(body))) < 5000


def test_a_replica_name_from_a_template_does_not_join_single_pods():
    labels = {"ray.io/worker-group-replica-name": "copied"}
    body = stored([{"name": "ray"}], labels=labels, annotations={"raytide.io/template-hash": "h"})
    assert (read_pod(body).replica, read_pod(body).hosts) == ("w", 1)
