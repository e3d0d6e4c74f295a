"""RayJobs that share one running cluster through clusterSelector, with real Ray."""

import json

import pytest

from e2e.harness.ray_job import RayJob
from e2e.scenarios.conftest import print_owner_events
from e2e.scenarios.manifests import pod_template, ray_cluster, ray_job
from e2e.waiting import until
from raytide.meta import keys, kinds

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster(deployed, ray_image):
    manifest = ray_cluster(ray_image, params={"include-dashboard": "true"}, autoscaled=False)
    with deployed(manifest) as cluster:
        yield cluster


@pytest.fixture
def run(cluster):
    def create(name, entrypoint, **spec):
        return RayJob(cluster.api, ray_job(name, entrypoint, cluster.name, **spec)).create()

    yield create
    print_owner_events(cluster.api, kinds.RAY_JOB)
    cluster.api.kubectl("delete", "rayjobs", "--all")


def sleepers(cluster):
    """Returns the argument of each `sleep` that runs on the head, but for Ray's own."""
    script = (
        "for p in /proc/[0-9]*; do grep -qsx sleep $p/comm && tr '\\0' ' ' <$p/cmdline; done; :"
    )
    return sorted(set(cluster.run_on_head("sh", "-c", script).split()[1::2]) - {"1"})


def test_j6_j17_a_deadline_a_suspension_and_a_deletion_each_stop_only_their_driver(cluster, run):
    spec = cluster.body()["spec"]
    late, paused = (run(f"job-{n}", f"sleep {n}", submissionMode="HTTPMode") for n in (601, 602))
    first = paused.wait_for(jobStatus="RUNNING")["jobId"]
    until("both drivers", lambda: sleepers(cluster) == ["601", "602"])

    paused.edit(suspend=True)
    paused.wait_for("Suspended")
    assert sleepers(cluster) == ["601"]
    paused.edit(suspend=False)
    late.edit(activeDeadlineSeconds=1)
    late.wait_for("Failed", reason="DeadlineExceeded")
    assert "601" not in sleepers(cluster)
    late.wait_for("Failed", jobStatus="STOPPED")
    assert paused.wait_for(jobStatus="RUNNING")["jobId"] != first

    # As Argo CD deletes: the agent's Pod and its orders go before the RayJob does.
    cluster.api.kubectl("delete", "rayjob", paused.name, "--cascade=foreground")
    until("no driver", lambda: not sleepers(cluster))
    until("no agent", lambda: not cluster.api.list(kinds.POD, keys.AGENT_LABEL))
    assert cluster.body()["spec"] == spec


@slow
def test_j9_the_whole_entrypoint_runs_in_ray(cluster, run):
    entrypoint = "cd /usr && echo \"in $PWD\" 'a  $b' $(hostname);\necho é$$ >/dev/null; exit 3"
    in_job, by_http = run("k8s", entrypoint), run("http", entrypoint, submissionMode="HTTPMode")
    said = f"in /usr a  $b {cluster.head()}"
    for job in (in_job, by_http):
        message = job.wait_for("Failed", reason="AppFailed")["message"]
        assert said in message and "exit code 3" in message
    assert said in in_job.log()


@slow
def test_j2_j8_a_submitter_that_is_evicted_loses_neither_the_job_nor_a_line(cluster, run):
    wait = "until [ -e /tmp/go-on ]; do sleep 0.1; done"
    job = run("talks", f"seq -f 'line %g' 50000; {wait}; seq -f 'line %g' 50001 100000")
    evicted = set()

    def running_submitter():
        pods = job.pods("job-name").items()
        return next(
            (n for n, p in pods if p["status"]["phase"] == "Running" and n not in evicted), None
        )

    for _ in range(4):
        evicted.add(name := until("a submitter", running_submitter))
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
        path = f"{kinds.POD.path(cluster.api.namespace, name)}/eviction"
        cluster.api.kubectl("create", f"--raw={path}", "--filename=-", stdin=json.dumps(eviction))
    until("a fifth submitter", running_submitter)
    cluster.run_on_head("touch", "/tmp/go-on")
    job.wait_for("Complete", jobStatus="SUCCEEDED")
    lines = [line for line in job.log().splitlines() if line.startswith("line ")]
    assert lines == [f"line {number}" for number in range(1, 100_001)]


@slow
def test_j3_a_job_that_ends_while_the_operator_is_down_keeps_its_result(cluster, run, release):
    job = run("unseen", "until [ -e /tmp/end ]; do sleep 0.1; done")
    job.wait_for(jobStatus="RUNNING")
    until("its Job", lambda: cluster.api.get(kinds.JOB, job.name))
    release.stop()
    try:
        cluster.run_on_head("touch", "/tmp/end")
        cluster.api.kubectl("wait", "--for=condition=Complete", f"job/{job.name}", "--timeout=90s")
        job.edit(activeDeadlineSeconds=1)
    finally:
        release.start()
    job.wait_for("Complete", jobStatus="SUCCEEDED")


@slow
def test_a_submitter_uploads_its_own_files_and_fills_in_its_own_variables(cluster, run, ray_image):
    script = "import os, sys; print('got', *sys.argv[1:], os.environ['PASSED'])"
    cluster.api.create(
        kinds.CONFIG_MAP, {"metadata": {"name": "code"}, "data": {"main.py": script}}
    )
    template = pod_template(
        image=ray_image,
        spec={"volumes": [{"name": "code", "configMap": {"name": "code"}}]},
        volumeMounts=[{"name": "code", "mountPath": "/code"}],
        env=[{"name": "WORDS", "value": "a;  b"}, {"name": "SIZE", "value": "7"}],
    )
    runtime_env = "working_dir: /code\nenv_vars: {PASSED: '${SIZE}'}"
    fields = {"submitterPodTemplate": template, "runtimeEnvYAML": runtime_env}
    job = run("uploads", 'python main.py "$WORDS" $(SIZE)', **fields)
    job.wait_for("Complete", jobStatus="SUCCEEDED")
    assert job.log().count("got a;  b 7 7\n") == 1


@slow
def test_j19_what_ray_can_never_run_fails_at_once_and_says_why(cluster, run):
    no_gpu = run("no-gpu", "true", entrypointNumGpus=1)
    holder = run("holder", "sleep 603", jobId="taken", submissionMode="HTTPMode")
    holder.wait_for(jobStatus="RUNNING")
    second = run("second", "true", jobId="taken", submissionMode="HTTPMode")
    assert "'GPU'" in no_gpu.wait_for("Failed", reason="SubmissionFailed")["message"]
    assert "spec.jobId" in second.wait_for("Failed", reason="SubmissionFailed")["message"]
    cluster.api.kubectl("delete", "rayjob", second.name)
    assert sleepers(cluster) == ["603"]
