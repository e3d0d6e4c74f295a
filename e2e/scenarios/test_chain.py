"""The demo's cluster: the whole chain, and what a user does with it from outside."""

import json

import pytest

from e2e.commands import CommandError
from e2e.harness import chain
from e2e.harness.driver import Driver
from e2e.harness.waiting import until
from raytide.kube import kinds


@pytest.fixture(scope="module")
def cluster(deployed, ray_image):
    with deployed(chain.example(ray_image)) as cluster:
        yield cluster


def test_pending_gpu_tasks_become_pods_run_and_give_their_gpus_back(cluster, release):
    with Driver(cluster) as driver:
        hops = chain.Chain(cluster, driver)
        seen = [hop.who for hop in (*hops.up(), *hops.down())]
    assert seen[:5] == ["Ray", "autoscaler", "operator", "scheduler", "kubelet"]
    assert cluster.group()["replicas"] == len(cluster.workers(terminating=True)) == 1
    until("the list to be pruned", lambda: not cluster.group()["scaleStrategy"]["workersToDelete"])
    sidecar = cluster.sidecar_metrics()
    assert sidecar.total("raytide_autoscaler_decisions_total", action="launch") == 1
    assert sidecar.total("raytide_autoscaler_drains_total", outcome="accepted") == 2
    assert sidecar.total("process_resident_memory_bytes") < 100 * 2**20
    assert release.metrics().total("raytide_operator_pods_deleted_total", reason="Named") >= 2


def test_ray_status_and_the_dashboard_show_a_worker_that_cannot_be_scheduled(cluster):
    cluster.edit({"workerGroupSpecs/0/template/spec/nodeSelector": {"no": "such-node"}})
    with Driver(cluster) as driver:
        driver("submit('a', 'b', num_gpus=1)")
        until("ray status", lambda: "unschedulable" in cluster.run_on_head("ray", "status"))
        fetch = "wget -qO- --header \"Authorization: Bearer $RAY_AUTH_TOKEN\" '%s'"
        url = "http://127.0.0.1:8265/api/cluster_status?format=1"
        page = json.loads(cluster.run_on_head("bash", "-c", fetch % url))
        assert "unschedulable" in page["data"]["clusterStatus"]
        assert cluster.status()["workerGroups"][0]["reason"] == "Unschedulable"
        driver("finish()")
    cluster.wait_for_workers(1)
    assert cluster.group()["replicas"] == 1
    cluster.apply()


def submit_job(cluster, image, name, env):
    """Runs `ray job submit` in a Pod of its own, and returns its phase and log."""
    program = (
        "import ray; print('GPUs:', ray.get(ray.remote(num_gpus=1)(ray.get_gpu_ids).remote()))"
    )
    address = f"--address=http://{cluster.name}-head-svc:8265"
    command = ["ray", "job", "submit", address, "--", "python", "-c", program]
    container = {"name": "client", "image": image, "command": command, "env": env}
    spec = {"restartPolicy": "Never", "containers": [container]}
    cluster.api.create(kinds.POD, {"metadata": {"name": name}, "spec": spec})

    def final_phase():
        phase = cluster.api.get(kinds.POD, name)["status"]["phase"]
        return phase in ("Succeeded", "Failed") and phase

    return until("the job", final_phase), cluster.api.kubectl("logs", name)


def test_a_job_is_submitted_through_the_head_service_with_the_token_only(cluster, ray_image):
    mode = {"name": "RAY_AUTH_MODE", "value": "token"}
    secret = {"secretKeyRef": {"name": cluster.name, "key": "auth_token"}}
    token = {"name": "RAY_AUTH_TOKEN", "valueFrom": secret}
    phase, log = submit_job(cluster, ray_image, "member", [mode, token])
    assert phase == "Succeeded" and "GPUs: [" in log and "GPUs: []" not in log

    guess = {"name": "RAY_AUTH_TOKEN", "value": "a-guess"}
    phase, log = submit_job(cluster, ray_image, "stranger", [mode, guess])
    assert phase == "Failed" and "Authentication" in log


def test_the_ray_container_has_no_kubernetes_credential(cluster):
    with pytest.raises(CommandError, match="No such file"):
        cluster.run_on_head("cat", "/var/run/secrets/kubernetes.io/serviceaccount/token")


def test_deleting_the_cluster_leaves_nothing(cluster):
    assert cluster.children()
    cluster.api.kubectl("delete", "raycluster", cluster.name)
    until("every child to be gone", lambda: not cluster.children())
