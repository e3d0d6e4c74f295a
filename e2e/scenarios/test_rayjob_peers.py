"""RayJobs with the real Kueue, Volcano and `kubectl ray`."""

import re
import sys
from pathlib import Path

import pytest
import yaml

from e2e import commands, peers
from e2e.harness.history import History
from e2e.harness.ray_job import RayJob
from e2e.peers import Missing, supplied
from e2e.scenarios.manifests import group, job_cluster, ray_job
from e2e.scenarios.schedulers import running_or_skip
from e2e.waiting import until
from raytide.meta import keys, kinds

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

GPU = "hami.io/gpu"
ON_A_GPU = (
    "python -c \"import ray; print(ray.get(ray.remote(num_gpus=1)(lambda: 'done').remote()))\""
)


def most_workers_at_once(history, *, count_terminating=True):
    present, most = set(), 0
    for change in history.changes:
        is_worker = change.body["metadata"]["labels"].get(keys.NODE_TYPE_LABEL) == "worker"
        if is_worker and change.body["spec"].get("nodeName"):
            is_leaving = "deletionTimestamp" in change.body["metadata"] and not count_terminating
            (present.discard if change.type == "DELETED" or is_leaving else present.add)(
                change.name
            )
        most = max(most, len(present))
    return most


def test_kueue_queues_preempts_and_finishes_jobs(kubernetes, jobs_api, ray_image):
    def create(name, entrypoint, **labels):
        cluster = job_cluster(ray_image, group(replicas=1))
        manifest = ray_job(name, entrypoint, cluster, shutdownAfterJobFinishes=True)
        manifest["spec"]["minReadyWorkers"] = 1
        manifest["metadata"]["labels"] = {keys.KUEUE_QUEUE_LABEL: "team", **labels}
        return RayJob(jobs_api, manifest).create()

    with running_or_skip(peers.kueue.running(kubernetes)) as kueue:
        queue, pods = jobs_api.namespace, History(jobs_api, kinds.POD)
        kueue.apply("WorkloadPriorityClass", {"name": "urgent"}, value=100)
        kueue.cluster_queue(queue, {"cpu": 100, "memory": "100Gi", GPU: 0})
        kueue.local_queue(queue, "team", queue)
        usual = create("usual", "sleep 600")
        usual.wait_for("Suspended")
        until("Kueue's reason", lambda: GPU in usual.condition("Started").get("message", ""))
        assert not jobs_api.list(kinds.POD)

        kueue.cluster_queue(queue, {"cpu": 100, "memory": "100Gi", GPU: 1})
        first = usual.wait_for(jobStatus="RUNNING")["rayClusterName"]
        urgent = create("urgent", ON_A_GPU, **{"kueue.x-k8s.io/priority-class": "urgent"})
        usual.wait_for("Suspended")
        usual.edit(entrypoint=ON_A_GPU)
        urgent.wait_for("Complete", jobStatus="SUCCEEDED")
        status = usual.wait_for("Complete", jobStatus="SUCCEEDED", failed=0)
        assert status["rayClusterName"] != first and "done\n" in urgent.log()
        until("the quota to be free", lambda: kueue.usage(queue)[GPU] == "0")
        assert most_workers_at_once(pods) == 1
        assert usual.body()["spec"]["minReadyWorkers"] == 1


def test_j18_a_job_holds_its_volcano_queue_as_long_as_its_workers(kubernetes, jobs_api, ray_image):
    def create(name):
        cluster = job_cluster(ray_image, group(replicas=1), gangScheduling={"backend": "volcano"})
        manifest = ray_job(name, "true", cluster, shutdownAfterJobFinishes=True)
        manifest["metadata"]["labels"] = {keys.QUEUE_LABEL: "one"}
        return RayJob(jobs_api, manifest).create()

    with running_or_skip(peers.volcano.running(kubernetes)) as volcano:
        volcano.queue("one", {GPU: 1})
        pods, groups = History(jobs_api, kinds.POD), History(jobs_api, kinds.VOLCANO_POD_GROUP)
        for job in [create("first"), create("second")]:
            job.wait_for("Complete", jobStatus="SUCCEEDED")
        # Volcano's queue stops counting a Pod as soon as it is terminating.
        assert most_workers_at_once(pods, count_terminating=False) == 1
        until("both PodGroups to go", lambda: len(groups.names("DELETED")) == 2)
        for name in ("first", "second"):
            worker, pod_group = (
                history.first(
                    "its end", lambda c, w=words: c.type == "DELETED" and re.search(w, c.name)
                )
                for history, words in ((pods, f"^{name}-.*-worker-"), (groups, f"^ray-{name}-"))
            )
            assert worker.time <= pod_group.time


def test_kubectl_ray_submits_a_job(jobs_api, ray_image, tmp_path):
    try:
        plugin = supplied.program("KUBECTL_RAY_BIN", "KubeRay's plugin for kubectl")
    except Missing as reason:
        pytest.skip(str(reason))
    fields = {"submissionMode": "InteractiveMode", "shutdownAfterJobFinishes": True}
    manifest = ray_job("typed", None, job_cluster(ray_image), **fields)
    (tmp_path / "job.yaml").write_text(yaml.safe_dump(manifest))
    (tmp_path / "main.py").write_text("print('hello from', 6 * 7)")
    options = (f"--namespace={jobs_api.namespace}", f"--filename={tmp_path}/job.yaml")
    # The plugin runs Ray's client, which is beside this Python.
    env = {**jobs_api.env, "PATH": f"{Path(sys.executable).parent}:{jobs_api.env['PATH']}"}
    env["RAY_AUTH_MODE"] = "disabled"
    words = ("job", "submit", *options, f"--working-dir={tmp_path}", "--", "python", "main.py")
    assert "hello from 42" in commands.run(plugin, *words, env=env)
    RayJob(jobs_api, manifest).wait_for("Complete", jobStatus="SUCCEEDED")
    assert not jobs_api.list(kinds.RAY_CLUSTER)
