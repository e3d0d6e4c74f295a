"""What is lost comes back: workers, the head, and the GPUs of a restarted kubelet."""

import pytest

from e2e.harness.driver import Driver
from e2e.harness.waiting import until
from e2e.scenarios.manifests import group, ray_cluster
from raytide.kube import kinds


@pytest.fixture(scope="module")
def cluster(deployed, ray_image):
    with deployed(ray_cluster(ray_image, group(minReplicas=1))) as cluster:
        yield cluster


def test_a_deleted_worker_is_replaced_also_after_a_kubelet_restart(cluster, kubernetes):
    (old,) = cluster.workers()
    for node in kubernetes.cluster.nodes:
        kubernetes.cluster.restart_kubelet(node)
    cluster.api.delete(kinds.POD, old)
    with Driver(cluster) as driver:
        (new,) = until("a replacement", lambda: cluster.workers().keys() - {old})
        driver(f"wait_for_joined([{new!r}]), submit('a', num_gpus=1)")
        task = driver("finish()")["a"]
    assert task["pod"] != old and task["device"].startswith("GPU-")
    cluster.wait_for_workers(1)


def test_a_deleted_head_is_replaced_and_scales_both_ways(cluster):
    old_head, old_workers = cluster.head(), cluster.workers().keys()
    cluster.api.delete(kinds.POD, old_head)
    until("a new head", lambda: cluster.status()["head"].get("podName") not in (None, old_head))
    cluster.wait_for("HeadPodReady")
    with Driver(cluster) as driver:
        tasks = driver("submit('a', 'b', num_gpus=1) and wait_for_running(2)")
        assert not old_workers & {task["pod"] for task in tasks.values()}
        driver("finish()")
    cluster.wait_for_workers(1)
    cluster.wait_for("Ready")


def test_a_sidecar_that_cannot_be_pulled_is_named_and_cuts_nobody_off(deployed, ray_image):
    missing = {"sidecarImage": "localhost/missing:1", "imagePullPolicy": "Never"}
    manifest = ray_cluster(ray_image, group(replicas=1), autoscalerOptions=missing)
    with deployed(manifest, wait=False) as cluster:
        condition = cluster.wait_for("AutoscalerReady", "False", "SidecarCannotStart")
        assert "localhost/missing:1" in condition["message"]
        until("the worker to join", lambda: cluster.status()["readyWorkerReplicas"] == 1)
        with Driver(cluster) as driver:
            assert driver("submit('a', num_gpus=1) and finish()")["a"]["pod"] in cluster.workers()
