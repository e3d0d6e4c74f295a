"""RayJobs that make their own clusters, with real Ray."""

import time

import pytest
import yaml

from e2e import paths
from e2e.harness.history import History
from e2e.harness.ray_cluster import use_image
from e2e.harness.ray_job import RayJob
from e2e.scenarios.manifests import group, job_cluster, pod_template, ray_job
from e2e.scenarios.redis import start_redis
from e2e.waiting import until
from raytide.meta import keys, kinds

slow = pytest.mark.slow
COUNT_NODES = "python -c \"import ray; ray.init(); print('nodes:', len(ray.nodes()))\""


def is_worker(change):
    return change.body["metadata"]["labels"].get(keys.NODE_TYPE_LABEL) == "worker"


def test_the_example_runs_gpu_work_from_zero_workers_and_leaves_no_gpu_held(jobs_api, ray_image):
    manifest = yaml.safe_load((paths.ROOT / "deploy/examples/rayjob.yaml").read_text())
    use_image({"spec": manifest["spec"]["rayClusterSpec"]}, ray_image)
    pods, jobs = History(jobs_api, kinds.POD), History(jobs_api, kinds.RAY_JOB)
    job, applied = RayJob(jobs_api, manifest), time.time()
    jobs_api.apply(manifest)
    jobs_api.kubectl("wait", "--for=condition=Complete", "rayjob/squares", "--timeout=180s")

    for change in jobs.changes:
        status = change.body.get("status", {})
        print(
            f"{change.time - applied:.2f}", *map(status.get, ("jobDeploymentStatus", "jobStatus"))
        )
    status = job.status()
    assert (status["jobStatus"], status["succeeded"], status["failed"]) == ("SUCCEEDED", 1, 0)
    assert not jobs_api.list(kinds.RAY_CLUSTER)
    assert not jobs_api.list(kinds.POD, f"{keys.NODE_TYPE_LABEL}=worker")
    submitted = jobs.first("Ray to have it", lambda c: c.body.get("status", {}).get("jobStatus"))
    assert pods.first("a worker", is_worker).time > submitted.time
    until("the head to go", lambda: not jobs_api.list(kinds.POD, keys.CLUSTER_LABEL))
    assert "2 squared is 4, on GPU [" in job.log() and "3 squared is 9" in job.log()
    for kind in (kinds.CONFIG_MAP, kinds.SECRET, kinds.ROLE, kinds.SERVICE):
        until(
            f"no {kind.name} to be left",
            lambda k=kind: not jobs_api.list(k, keys.ORIGIN_KIND_LABEL),
        )
    warnings = [e for e in jobs_api.list(kinds.EVENT) if e["type"] == "Warning"]
    assert not [e["note"] for e in warnings if e["regarding"]["kind"].startswith("Ray")]


@pytest.fixture
def notebook(jobs_api, kubernetes, ray_image):
    """A head's template with the folder /notes, and a function that reads /notes/runs."""
    folder = {"path": f"/run/notes-{jobs_api.namespace}", "type": "DirectoryOrCreate"}
    spec = {
        "nodeSelector": {"kubernetes.io/hostname": kubernetes.cluster.nodes[-1]},
        "securityContext": {"runAsUser": 0},
        "terminationGracePeriodSeconds": 2,
        "volumes": [{"name": "notes", "hostPath": folder}],
    }
    mounts = [{"name": "notes", "mountPath": "/notes"}]
    reader = pod_template(spec=spec, volumeMounts=mounts, image=ray_image, command=["sleep", "inf"])
    jobs_api.create(kinds.POD, {"metadata": {"name": "reader"}, **reader})
    jobs_api.kubectl("wait", "--for=condition=Ready", "pod/reader")

    def runs():
        return jobs_api.kubectl("exec", "reader", "--", "sh", "-c", "cat /notes/runs; :").split()

    return pod_template(spec=spec, volumeMounts=mounts), runs


@slow
@pytest.mark.parametrize("mode", ["K8sJobMode", "HTTPMode", "SidecarMode", "Redis"])
def test_j1_j4_a_lost_head_fails_the_attempt_and_nothing_runs_twice(
    jobs_api, ray_image, notebook, mode
):
    template, runs = notebook
    cluster = job_cluster(ray_image, template=template)
    if mode == "Redis":
        start_redis(jobs_api, ray_image)
        password = {"valueFrom": {"secretKeyRef": {"name": "redis", "key": "password"}}}
        cluster["gcsFaultToleranceOptions"] = {
            "redisAddress": "redis:6379",
            "redisPassword": password,
        }
        cluster["headGroupSpec"]["template"]["metadata"] = {}
    fields = {} if mode == "Redis" else {"submissionMode": mode}
    job = RayJob(jobs_api, ray_job("once", "echo ran >> /notes/runs; sleep 600", cluster, **fields))
    job.create().wait_for(jobStatus="RUNNING")
    until("its line", runs)
    ray = job.cluster()
    first = ray.head()
    jobs_api.delete(kinds.POD, first)
    status = job.wait_for("Failed", timeout=30)
    assert (status["reason"], status["jobStatus"], status["failed"]) == ("AppFailed", "FAILED", 1)
    assert first in status["message"]
    if mode != "SidecarMode":
        until("a new head", lambda: ray.status()["head"].get("podName") not in (None, first))
        ray.wait_for("Ready")
        assert "RUNNING" not in ray.run_on_head("ray", "job", "list") or mode == "Redis"
    assert runs() == ["ran"]
    jobs_api.patch(
        kinds.RAY_CLUSTER,
        ray.name,
        {"metadata": {"finalizers": None, "annotations": {keys.KEEP_REDIS_ANNOTATION: "true"}}},
    )


@slow
def test_j1_a_head_that_restarts_in_place_is_not_given_the_job_again(jobs_api, ray_image, notebook):
    template, runs = notebook
    kill_gcs = "for p in /proc/[0-9]*; do grep -qs gcs_server $p/comm && kill -9 ${p#/proc/}; done"
    entrypoint = f"echo ran >> /notes/runs; {kill_gcs}; sleep 600"
    job = RayJob(jobs_api, ray_job("once", entrypoint, job_cluster(ray_image, template=template)))
    status = job.create().wait_for("Failed")
    assert (status["reason"], status["failed"], runs()) == ("AppFailed", 1, ["ran"])


@slow
def test_j7_a_submitter_that_hangs_holds_no_worker_but_the_drivers(jobs_api, ray_image):
    submitter = pod_template(spec={"nodeSelector": {"no": "such-node"}}, image=ray_image)
    cluster = job_cluster(ray_image, group(replicas=2))
    fields = {"submitterPodTemplate": submitter, "shutdownAfterJobFinishes": True}
    job = RayJob(jobs_api, ray_job("hangs", "sleep 3", cluster, entrypointNumGpus=1, **fields))
    ray = job.create().cluster()
    job.wait_for(jobStatus="SUCCEEDED")
    ended = time.time()
    until("a worker to go", lambda: len(ray.workers(terminating=True)) == 1)
    print(f"the worker was gone {time.time() - ended:.1f} s after the job's end")
    assert job.status()["jobDeploymentStatus"] == "Running" and len(ray.pods()) == 2
    job.wait_for("Complete")
    until("the cluster to go", lambda: not ray.pods(terminating=True))


@slow
def test_j9_j11_a_sidecar_waits_for_a_late_worker_and_prints_the_log(jobs_api, ray_image):
    late = pod_template(spec={"schedulingGates": [{"name": "test.raytide.io/late"}]})
    cluster = job_cluster(ray_image, group(replicas=1, template=late))
    entrypoint = f"cd /usr && echo \"in $PWD\" 'a  $b';\n{COUNT_NODES}"
    job = RayJob(jobs_api, ray_job("side", entrypoint, cluster, submissionMode="SidecarMode"))
    ray = job.create().cluster()
    ray.wait_for("HeadPodReady")
    until("its cause", lambda: job.condition("Started")["reason"] == "SchedulingGated")
    (worker,) = ray.workers()
    jobs_api.patch(kinds.POD, worker, {"spec": {"schedulingGates": None}})
    job.wait_for("Complete", jobStatus="SUCCEEDED")
    log = jobs_api.kubectl("logs", ray.head(), "--container=ray-job-submitter")
    assert "in /usr a  $b\n" in log and "nodes: 2\n" in log
    assert not jobs_api.list(kinds.JOB)


@slow
def test_j10_an_init_container_that_fails_is_named_and_can_end_the_job(jobs_api, ray_image):
    broken = {"name": "fetch", "image": ray_image, "command": ["sh", "-c", "exit 42"]}
    cluster = job_cluster(ray_image, template=pod_template(spec={"initContainers": [broken]}))
    job = RayJob(jobs_api, ray_job("broken", "true", cluster)).create()
    said = "init container fetch: exited with code 42"
    until("the cause", lambda: said in job.status().get("message", ""))
    job.edit(startErrorDeadlineSeconds=1)
    assert said in job.wait_for("Failed", reason="PreRunningDeadlineExceeded")["message"]


@slow
def test_j12_j14_a_job_starts_with_fewer_workers_and_retries_on_the_same_pods(jobs_api, ray_image):
    cluster = job_cluster(ray_image, group(replicas=1), group("huge", gpus=99, replicas=1))
    entrypoint = 'echo "attempt $RAYTIDE_JOB_ATTEMPT"; test "$RAYTIDE_JOB_ATTEMPT" = 2'
    fields = {"backoffLimit": 1, "reuseClusterOnRetry": True}
    history = History(jobs_api, kinds.RAY_JOB)
    job = RayJob(jobs_api, ray_job("again", entrypoint, cluster, **fields)).create()
    ray = job.cluster()
    until("one worker", lambda: ray.status().get("readyWorkerReplicas") == 1)
    until("its cause", lambda: "hami.io/gpu" in job.status()["message"])
    assert job.status()["jobDeploymentStatus"] == "Initializing"
    pods = ray.pods().keys()
    job.edit(minReadyWorkers=1)
    status = job.wait_for("Complete", jobStatus="SUCCEEDED")
    assert (status["failed"], status["rayClusterName"], ray.pods().keys()) == (1, ray.name, pods)
    assert len({c.body.get("status", {}).get("jobId") for c in history.changes} - {None}) == 2
    until("the second log", lambda: len(job.pods()) == 1)
    assert "attempt 2\n" in job.log()
