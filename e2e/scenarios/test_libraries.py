"""The shipped examples of Train, Data, Tune and Serve, each from no workers and back to none.

`raytide why` is read all along, as a new user would. `-rP` prints each thing that it said.
"""

import re

import pytest
from typer.testing import CliRunner

from e2e import paths
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.jobs import Job
from e2e.scenarios import extra_images
from e2e.scenarios.manifests import group, pod_template, ray_cluster
from e2e.waiting import until
from raytide.meta import kinds
from raytide.meta.keys import GANG_LABEL
from raytide.pods.summary import read_pod
from raytide_cli.main import app

pytestmark = pytest.mark.timeout(600)

WITH_JOBS = {"include-dashboard": "true"}
CPU_PIPELINE = """
from time import sleep
import ray.data
rows = ray.data.range(40, override_num_blocks=40).map(lambda row: sleep(1) or row)
print("rows:", sum(1 for _ in rows.iter_rows()))
"""


def example_program(name):
    return (paths.ROOT / "deploy" / "libraries" / f"{name}.py").read_text()


@pytest.fixture(scope="module")
def ray_image(kubernetes):
    image = extra_images.ray_libraries(kubernetes.images.ray)
    kubernetes.cluster.load_image(image)
    return image.name


@pytest.fixture(scope="module")
def shared(deployed, ray_image):
    with deployed(ray_cluster(ray_image, params=WITH_JOBS)) as cluster, Driver(cluster) as driver:
        yield cluster, driver


def has_failed(pod):
    return pod["status"]["phase"] == "Failed"


class User:
    """Someone who asks `raytide why` whenever they wait."""

    def __init__(self, cluster):
        self.cluster, self._said = cluster, set()
        self._pods = History(cluster.api, kinds.POD)
        assert not cluster.workers(terminating=True)

    def why(self):
        api = self.cluster.api
        scope = ["-n", api.namespace, "--kubeconfig", api.env["KUBECONFIG"]]
        text = CliRunner().invoke(app, ["why", "ray", *scope], catch_exceptions=False).stdout
        for entry in text.split("\n\n"):
            if (timeless := re.sub(r"[0-9]+[ms]|worker-\w+", "", entry)) not in self._said:
                self._said.add(timeless)
                print(f"{entry.strip()}\n")
        assert "ray.kill" not in text
        return text

    def wait_for(self, what, look):
        return until(what, lambda: self.why() and look(), timeout=240, interval=1)

    def wait_until_why_says(self, words):
        until(f"why to say {words!r}", lambda: words in self.why(), interval=1)

    def wait_for_processes(self, job, count):
        self.wait_for(f"{count} processes at work", lambda: len(job.held()) >= count)
        return job.held()

    def wait_for_decision(self, words, earlier):
        def made():
            decisions = self.cluster.report()["decisions"]
            return [d for d in decisions if words in d["message"] and d not in earlier]

        return self.wait_for(f"a decision with {words!r}", made)[-1]

    def finish_job(self, job):
        job.let_go()
        self.wait_for("the job to end", job.has_succeeded)
        self.wait_until_workers_are_gone()
        return job.log()

    def wait_until_workers_are_gone(self):
        self.wait_for("the workers to go", lambda: not self.cluster.workers(terminating=True))
        assert not any(g["replicas"] for g in self.cluster.body()["spec"]["workerGroupSpecs"])
        # `kubectl get pods` shows these as Error. One that never started keeps its exit code.
        pods = [read_pod(change.body) for change in self._pods.changes]
        failed = {c.body["metadata"]["name"] for c in self._pods.changes if has_failed(c.body)}
        assert not failed & {pod.name for pod in pods if pod.joined_once}


def test_train_gets_two_gpus(cluster, driver, with_groups):
    started, user = with_groups(group()), User(cluster)
    with Job(cluster, driver, example_program("train")) as job:
        assert user.wait_for_processes(job, 2) == sorted(cluster.workers())
        (gang,) = {pod["metadata"]["labels"][GANG_LABEL] for pod in cluster.workers().values()}
        assert gang.startswith("pg-")
        user.wait_until_why_says(f"it holds a Train worker of job {job.name}")
        assert "trained" in user.finish_job(job)
    assert started() == ["gpu", "gpu"]


@pytest.mark.parametrize("limit", [None, pytest.param(0, marks=pytest.mark.slow)])
def test_data_goes_from_cpu_to_gpu(cluster, driver, with_groups, limit):
    """Data asks for a second GPU, which its pool of one actor can never use."""
    options = {} if limit is None else {"maxRequestedGPUs": limit}
    started = with_groups(group(), group("cpu", gpus=0, maxReplicas=1), **options)
    user, earlier = User(cluster), cluster.report().get("decisions", [])
    with Job(cluster, driver, example_program("data")) as job:
        assert user.wait_for_processes(job, 1)[0] in cluster.workers("gpu")
        user.wait_until_why_says(f"Data's actor MapWorker(MapBatches(Model)) of job {job.name}")
        if limit is None:
            user.wait_until_why_says(
                "no work waits for it, but request_resources(), probably called by Ray Data"
            )
            # A CPU task can take the first GPU worker's only CPU, and the actor then starts the
            # second worker before the request does.
            assert user.wait_for_decision("replicas 1 to 2", earlier)["message"].endswith(
                ("1 more for request_resources(), probably called by Ray Data", "needs 1 more")
            )
        else:
            user.wait_until_why_says("RequestLimit: maxRequestedGPUs")
        assert "total score: 1000000" in user.finish_job(job)
    # The CPU worker can reach its idle timeout just before Data's request, and is then replaced.
    assert started().count("cpu") in (1, 2)
    assert started().count("gpu") in ((2,) if limit is None else (1, 2))
    decisions = (d for d in cluster.report()["decisions"] if d not in earlier)
    requested = [d for d in decisions if d["group"] == "gpu" and "request_res" in d["message"]]
    assert limit is None or not requested


@pytest.mark.slow
@pytest.mark.parametrize("autoscaler", ["RATE_BASED", "V2"])
def test_a_cpu_pipeline_starts_no_gpu_worker(cluster, driver, with_groups, autoscaler):
    started, user = with_groups(group(), group("cpu", gpus=0, maxReplicas=2)), User(cluster)
    with Job(cluster, driver, CPU_PIPELINE, {"RAY_DATA_CLUSTER_AUTOSCALER": autoscaler}) as job:
        # Only Data's request starts the second worker, and it would have named GPUs too.
        assert len(set(user.wait_for_processes(job, 2))) == 2
        assert "rows: 40" in user.finish_job(job)
    assert set(started()) == {"cpu"}


def test_six_tune_trials_share_three_gpus(cluster, driver, with_groups):
    started = with_groups(group(maxReplicas=6, rayStartParams={"num-cpus": "2"}))
    user = User(cluster)
    with Job(cluster, driver, example_program("tune")) as job:
        assert user.wait_for_processes(job, 6) == sorted([*cluster.workers()] * 2)
        user.wait_until_why_says(f"it holds a Tune trial (objective) of job {job.name}")
        user.wait_for(
            "one entry for all", lambda: ", ".join(sorted(cluster.workers())) in user.why()
        )
        assert "best: {'depth': 4}" in user.finish_job(job)
    assert started() == ["gpu"] * 3


def test_serve_scales_from_zero_and_to_zero(cluster, driver, with_groups):
    started, user = with_groups(group()), User(cluster)
    with Job(cluster, driver, example_program("serve")) as job:
        assert user.wait_for_processes(job, 1) == list(cluster.workers())
        user.wait_until_why_says(
            "it holds a replica of Serve's deployment Model in application pets\n"
        )
        assert "answer: a cat" in user.finish_job(job)
    assert started() == ["gpu"]

    # The application has outlived its job, and a request alone brings a worker back.
    assert cluster.run_on_head("wget", "-qO-", "--tries=1", "http://127.0.0.1:8000/") == "a cat"
    user.wait_until_workers_are_gone()
    assert started() == ["gpu", "gpu"]


@pytest.mark.slow
def test_train_counts_the_gpu_of_the_head(deployed, ray_image):
    head = pod_template({"hami.io/gpu": 1})
    manifest = ray_cluster(ray_image, group(maxReplicas=1), params=WITH_JOBS, template=head)
    with deployed(manifest) as cluster, Driver(cluster) as driver:
        user = User(cluster)
        with Job(cluster, driver, example_program("train")) as job:
            assert user.wait_for_processes(job, 2) == sorted([cluster.head(), *cluster.workers()])
            assert "trained" in user.finish_job(job)
