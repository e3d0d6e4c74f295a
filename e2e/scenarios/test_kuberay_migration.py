"""From a running KubeRay to Raytide, and back.

KUBERAY_BIN names KubeRay's operator program, and KUBERAY_CRDS the folder of its CRDs.
"""

import contextlib
import os
import subprocess
import time
from pathlib import Path

import pytest

from e2e import commands, paths
from e2e.harness.driver import Driver
from e2e.harness.ray_job import RayJob
from e2e.harness.ray_service import RayService
from e2e.images import recipes
from e2e.scenarios import services
from e2e.scenarios.manifests import (
    group,
    job_cluster,
    pod_template,
    ray_cluster,
    ray_job,
    ray_service,
)
from e2e.waiting import until
from raytide.meta import keys, kinds

PROGRAM, CRDS = os.environ.get("KUBERAY_BIN"), Path(os.environ.get("KUBERAY_CRDS", ""))
pytestmark = pytest.mark.skipif(
    not (PROGRAM and CRDS.name), reason="needs KubeRay: set KUBERAY_BIN and KUBERAY_CRDS"
)
NO_TOKEN = {"name": "RAY_AUTH_MODE", "value": "disabled"}
# With it, the process that Ray forks for each ray:// client sometimes aborts inside gRPC.
NO_FORK_SUPPORT = {"name": "GRPC_ENABLE_FORK_SUPPORT", "value": "0"}


def install_crd(api, folder):
    for kind in ("rayclusters", "rayjobs", "raycronjobs", "rayservices"):
        api.kubectl("replace", "--filename", folder / f"ray.io_{kind}.yaml")


@pytest.fixture
def kuberay(release, tmp_path):
    """`with kuberay():` runs it, with its own CRDs, while Raytide is uninstalled."""

    @contextlib.contextmanager
    def running():
        release.api.helm("uninstall", "raytide", "--wait")
        until("our operator to be gone", lambda: not release.api.list(kinds.POD))
        install_crd(release.api, CRDS)
        options = ("--metrics-addr=0", "--health-probe-bind-address=0", "--use-kubernetes-proxy")
        command = (*commands.DIE_WITH_PARENT, PROGRAM, "--enable-leader-election=false", *options)
        env = {**release.api.env, "ENABLE_INIT_CONTAINER_INJECTION": "false"}
        # It can miss the end of its own expectation, and then looks again only after this long.
        env["RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV"] = "2"
        with (
            (tmp_path / "kuberay.log").open("a") as log,
            subprocess.Popen(command, env=env, stdout=log, stderr=log) as process,
        ):
            try:
                yield
            finally:
                process.kill()

    yield running
    install_crd(release.api, paths.ROOT / "crds")
    release.install()


def manifest(image):
    """A cluster with no token, whose port lacks the protocol that KubeRay's CRD fills in."""
    limits = {"cpu": 1, "memory": "2Gi"}
    ports = [{"name": "gcs", "containerPort": 6379}]
    head = pod_template(limits, env=[NO_TOKEN, NO_FORK_SUPPORT], ports=ports)
    workers = group(template=pod_template(limits | {"hami.io/gpu": 1}, env=[NO_TOKEN]))
    fast = {"name": "AUTOSCALER_UPDATE_INTERVAL_S", "value": "1"}
    options = {"version": "v2", "env": [NO_TOKEN, fast], "resources": {"requests": {"cpu": "50m"}}}
    strategy = {"type": "Recreate"}
    return ray_cluster(
        image,
        workers,
        template=head,
        autoscalerOptions=options,
        upgradeStrategy=strategy,
        rayVersion="2.61.0",
    )


def pod_uids(cluster):
    return {pod["metadata"]["uid"] for pod in cluster.pods().values()}


def scale_up_and_down(cluster, driver):
    before = pod_uids(cluster)
    driver("submit('extra', num_gpus=1), wait_for_running(2), finish('extra')")
    cluster.wait_for_workers(1)
    assert pod_uids(cluster) == before


@pytest.mark.timeout(600)
def test_a_busy_cluster_moves_over_and_back_and_no_pod_restarts(
    deployed, release, ray_image, kuberay
):
    with contextlib.ExitStack() as stack:
        with kuberay():
            cluster = stack.enter_context(deployed(manifest(ray_image), wait=False))
            until("KubeRay's ready", lambda: cluster.status().get("state") == "ready")
            driver = stack.enter_context(Driver(cluster))
            busy = driver("submit('long', num_gpus=1) and wait_for_running(1)")["long"]["pod"]
            before = pod_uids(cluster)

        release.install(keep_crd=True)
        cluster.wait_for("CRDOutdated")
        cluster.wait_for("AutoscalerReady", reason="RayAutoscalerRunning")
        scale_up_and_down(cluster, driver)

        install_crd(cluster.api, paths.ROOT / "crds")
        cluster.manifest["spec"]["workerGroupSpecs"][0]["replicas"] = 1
        cluster.apply()
        cluster.wait_for("PodsUpToDate")
        until("the notice to go", lambda: not cluster.condition("CRDOutdated"))
        assert pod_uids(cluster) == before

        with kuberay():

            def restamped():
                head = cluster.pods()[cluster.head()]
                return head["metadata"]["annotations"]["ray.io/kuberay-version"] != "raytide"

            until("KubeRay to take the head back", restamped)
            scale_up_and_down(cluster, driver)
        assert pod_uids(cluster) == before and driver("finish()")["long"]["pod"] == busy

        install_crd(cluster.api, paths.ROOT / "crds")
        release.install()
        cluster.api.delete(kinds.POD, cluster.head(), grace=1)
        cluster.wait_for("AutoscalerReady", reason="RaytideAutoscalerRunning")
        cluster.wait_for("HeadPodReady")
        assert "GPU-" in run_old_client(cluster, ray_image)


def run_old_client(cluster, image):
    """A driver outside the cluster's Pods, which has never had a token."""
    program = (
        "import os, ray; ray.init('ray://ray-head-svc:10001');"
        "device = ray.remote(num_gpus=1)(lambda: os.environ['NVIDIA_VISIBLE_DEVICES']);"
        "print(ray.get(device.remote()))"
    )
    options = (f"--image={image}", "--env=RAY_AUTH_MODE=disabled", "--restart=Never", "--attach")
    return cluster.api.kubectl("run", "client", *options, "--", "python", "-c", program)


@pytest.mark.timeout(900)
def test_running_jobs_are_taken_over_only_when_asked_and_none_runs_twice(
    jobs_api, kuberay, release, ray_image
):
    entrypoint = (
        "sh -c 'echo ran >>/tmp/runs; until [ -e /tmp/end ]; do sleep 0.1; done; cat /tmp/runs'"
    )
    head, token = pod_template({"memory": "2Gi"}), {"authOptions": {"mode": "token"}}
    cluster = job_cluster(ray_image, template=head, rayVersion=recipes.ray_version(), **token)
    jobs = [
        RayJob(jobs_api, ray_job(mode.lower(), entrypoint, cluster, submissionMode=mode))
        for mode in ("K8sJobMode", "HTTPMode", "SidecarMode")
    ]
    with kuberay():
        for job in jobs:
            job.create().wait_for(jobStatus="RUNNING")
    pods = {pod["metadata"]["uid"] for pod in jobs_api.list(kinds.POD)}
    heads = [job.cluster() for job in jobs]

    release.install(keep_crd=True)
    events = lambda: [e for e in jobs_api.list(kinds.EVENT) if e["reason"] == "LeftToKubeRay"]  # noqa: E731
    until("an Event for each job", lambda: len(events()) == len(jobs))
    assert not any("observedGeneration" in job.status() for job in jobs)

    # One job ends while no operator runs it.
    heads[1].run_on_head("touch", "/tmp/end")
    release.install(keep_crd=True, rayJobs={"run": "always"})
    jobs[1].wait_for("Complete", jobStatus="SUCCEEDED", succeeded=1)
    install_crd(release.api, paths.ROOT / "crds")
    for job in (jobs[0], jobs[2]):
        job.edit(shutdownAfterJobFinishes=True)
        until("its agent", lambda job=job: job.condition("AgentReady").get("status") == "True")
    now = jobs_api.list(kinds.POD)
    assert pods <= {pod["metadata"]["uid"] for pod in now}
    assert not any(c["restartCount"] for p in now for c in p["status"].get("containerStatuses", ()))
    assert [head.run_on_head("cat", "/tmp/runs") for head in heads] == ["ran\n"] * 3

    for job, head in ((jobs[0], heads[0]), (jobs[2], heads[2])):
        head.run_on_head("touch", "/tmp/end")
        job.wait_for("Complete", jobStatus="SUCCEEDED", succeeded=1)
        assert head.body() is None
    assert jobs[0].log().splitlines().count("ran") == 1


@pytest.mark.timeout(900)
def test_s9_a_service_is_taken_over_under_load_and_no_replica_restarts(
    services_api, kuberay, release, serve_image
):
    # Go sends 1.0 as 1. Any other form would give the code another version, and new replicas.
    numbers = "  runtime_env:\n    config: {setup_timeout_seconds: 600.0}\n"
    first = services.config("v1", 2).replace("  runtime_env:\n", numbers)
    workers = group(replicas=2, template=pod_template({"hami.io/gpu": 1, "memory": "2Gi"}))
    cluster = {"autoscaled": False, "template": pod_template({"memory": "3Gi"})}
    cluster |= {"rayVersion": recipes.ray_version(), "authOptions": {"mode": "token"}}
    service = RayService(services_api, ray_service(serve_image, first, workers, cluster=cluster))

    def replicas(since):
        answers = {r.answer for r in load.results if r.start >= since and r.answer}
        return answers if len(answers) >= 2 else None

    with contextlib.ExitStack() as stack:
        with kuberay():
            service.create().wait(
                "three endpoints", lambda: service.status().get("numServeEndpoints") == 3
            )
            load = stack.enter_context(service.load())
            before = until("both replicas", lambda: replicas(0))
        cluster, address = service.cluster(), services_api.get(kinds.SERVICE, "model-serve-svc")
        pods = pod_uids(cluster)

        release.install(keep_crd=True, rayServices={"run": "always"})
        service.wait_for("ApplicationsRunning")
        install_crd(release.api, paths.ROOT / "crds")
        release.api.delete(kinds.POD, release.pod())
        release.wait_until_ready()
        service.wait_until_settled()
        moved = time.time()
        assert until("both replicas", lambda: replicas(moved)) == replicas(0) == before
        assert service.clusters() == [cluster.name] and pod_uids(cluster) == pods
        now = services_api.get(kinds.SERVICE, "model-serve-svc")
        assert now["spec"] == address["spec"]
        (agent,) = services_api.list(kinds.POD, keys.AGENT_LABEL)
        assert "sending" not in services_api.kubectl("logs", agent["metadata"]["name"])
    services.assert_no_request_failed(load)

    # KubeRay's Pods cannot ask a client to reconnect, so only fresh connections are safe here.
    with service.load(["fresh"]) as load:
        service.edit(upgradeStrategy=services.ROLLING, rayClusterDeletionDelaySeconds=10)
        services.release(service, services.config("v2", 2), "v2")
        load.wait_for("v2", since=time.time())
    services.assert_no_request_failed(load)
    until("the agent's Pod to go", lambda: not services_api.list(kinds.POD, keys.AGENT_LABEL))
