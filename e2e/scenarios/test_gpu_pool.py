"""Two teams with real Ray on a GPUPool that is too small for both."""

import contextlib
import json
import random
import time
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from e2e import gpus, peers
from e2e.harness import gpu_pool
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.ray_service import RayService, serve_config
from e2e.scenarios.conftest import end_work_and_groups
from e2e.scenarios.manifests import (
    group,
    job_cluster,
    pod_template,
    ray_cluster,
    ray_job,
    ray_service,
)
from e2e.scenarios.schedulers import running_or_skip
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide_cli.main import app

ONE_GPU = {"hami.io/gpu": 1}
WARM = {"keepWarmSeconds": 3600}
SPOT = "aws-node-termination-handler/spot-itn"


class Team:
    def __init__(self, cluster, driver, image):
        self.cluster, self.driver, self.api, self._image = cluster, driver, cluster.api, image

    def has(self, *groups):
        spec = ray_cluster(self._image, *groups or [group(maxReplicas=4)])["spec"]
        self.cluster.edit({"workerGroupSpecs": spec["workerGroupSpecs"], "autoscalerOptions": {}})

    def runs(self, *names):
        """Starts a task for each name, and returns where they run."""
        count = len(self.driver("running()")) + len(names)
        self.driver(f"submit(*{names}, num_gpus=1)")
        return self.driver(f"wait_for_running({count})")

    def raytide(self, *arguments, kubeconfig=None):
        kubeconfig = kubeconfig or self.api.env["KUBECONFIG"]
        return CliRunner().invoke(app, [*arguments, f"--kubeconfig={kubeconfig}"])

    def wait_until_why_says(self, words, **options):
        def look():
            text = self.raytide("why", "-n", self.api.namespace, **options).stdout
            return words in text and text

        return until(f"why to say {words!r}", look, interval=0.5)

    def viewer(self, folder):
        """Returns a kubeconfig that may view the team's namespace, and nothing else."""
        self.api.kubectl("create", "serviceaccount", "viewer")
        account = f"--serviceaccount={self.api.namespace}:viewer"
        self.api.kubectl("create", "rolebinding", "viewer", "--clusterrole=view", account)
        config = yaml.safe_load(Path(self.api.env["KUBECONFIG"]).read_text())
        config["users"][0]["user"] = {
            "token": self.api.kubectl("create", "token", "viewer").strip()
        }
        (path := folder / "viewer").write_text(yaml.safe_dump(config))
        return path


@pytest.fixture(scope="module")
def heads(deployed, ray_image):
    with contextlib.ExitStack() as stack:
        both = [stack.enter_context(deployed(ray_cluster(ray_image), wait=False)) for _ in "ab"]
        for cluster in both:
            cluster.wait_for("Ready")
        yield [Team(each, stack.enter_context(Driver(each)), ray_image) for each in both]


@pytest.fixture
def teams(heads):
    for team in heads:
        team.has()
    yield heads
    for team in heads:
        end_work_and_groups(team.cluster, team.driver)


@pytest.fixture
def pool_of(kubernetes, teams):
    """`pool_of(2, 1, **spec)` gives the nodes so many GPUs, and makes a pool of them."""
    with contextlib.ExitStack() as stack:

        def create(*counts, **spec):
            offer = gpus.Whole(dict(zip(kubernetes.cluster.nodes, counts, strict=False)))
            stack.enter_context(gpus.offered(kubernetes, offer))
            pool = stack.enter_context(gpu_pool.created(teams[0].api, spec))
            pool.wait("its GPUs", lambda status: status.total_gpus == sum(counts))
            return pool

        yield create


@contextlib.contextmanager
def tainted(api, node, key):
    api.kubectl("taint", "node", node, f"{key}:NoSchedule")
    try:
        yield
    finally:
        api.kubectl("taint", "node", node, f"{key}-")


def test_p1_and_p8_an_idle_gpu_goes_to_another_team_and_then_to_a_plain_pod(
    teams, pool_of, ray_image, tmp_path
):
    pool = pool_of(2, **yaml.safe_load(gpu_pool.EXAMPLE.read_text())["spec"])
    owner, other = teams
    kept = owner.runs("ends", "goes on")["goes on"]["pod"]
    owner.driver("finish('ends')")
    pool.wait_for(busy=1, warm=1)

    print(*gpu_pool.hand_over(owner.cluster, other.cluster, other.driver), sep="\n")
    assert list(owner.cluster.workers()) == [kept]
    assert until("an Event", lambda: owner.cluster.events("GPUsHandedOver"))
    assert until("an Event", lambda: other.cluster.events("GPUsReclaimed"))

    other.driver("submit('more', num_gpus=1)")
    viewer = other.viewer(tmp_path)
    for_tenant = other.wait_until_why_says("has 2 GPUs: 2 busy", kubeconfig=viewer)
    for_admin = other.wait_until_why_says(f"held by: {owner.api.namespace}: 1 busy")
    print(for_admin, other.raytide("top").stdout, sep="\n")
    assert "no worker is idle" in for_tenant and owner.api.namespace not in for_tenant
    assert "forbidden" in other.raytide("top", kubeconfig=viewer).stderr

    other.driver("cancel('more'), finish()")
    pool.wait_for(busy=1, warm=1)
    pods, began = History(owner.api, kinds.POD), time.time()
    gpu_pool.plain_pod(owner.api, "notebook", ray_image, ONE_GPU)
    bound = pods.first("a binding", lambda c: c.name == "notebook" and gpu_pool.is_bound(c))
    print(f"The plain Pod was bound after {bound.time - began:.2f} s")
    pool.wait_for(busy=1, other=1)
    assert owner.driver("finish()")["goes on"]["pod"] == kept
    owner.api.delete(kinds.POD, "notebook")


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_p2_no_task_is_lost_when_it_races_with_the_drain(
    teams, pool_of, ray_image, release, repeats
):
    def hand_overs(result):
        return release.metrics().total("raytide_pool_hand_overs_total", result=result)

    pool, (owner, other), rng = pool_of(4, **WARM, minIdleSeconds=0), teams, random.Random(0)
    races, wanted = 0, repeats(usually=10, soak=100)
    while races < wanted:
        owner.runs(*"abcd")
        owner.driver("finish()")
        pool.wait_for(warm=4)
        nodes, pods, raced = owner.driver("node_ids()"), History(owner.api, kinds.POD), set()

        claimants = History(other.api, kinds.POD)

        def race_until_all_are_bound(pods=pods, nodes=nodes, raced=raced, claimants=claimants):
            for change in filter(gpu_pool.is_asked_for, list(pods.changes)):
                request = (
                    change.name,
                    change.body["metadata"]["annotations"][keys.RECLAIM_ANNOTATION],
                )
                # The autoscaler sees a request within about 0.1 s, so either may come first.
                if request not in raced and time.time() > change.time + rng.uniform(0, 0.6):
                    raced.add(request)
                    owner.driver(f"start_on('{nodes[change.name]}', 0.2)")
            return len({c.name for c in claimants.changes if gpu_pool.is_bound(c)}) == 3

        for name in "abc":
            gpu_pool.plain_pod(other.api, f"{name}{races}", ray_image, ONE_GPU)
        until("three bindings", race_until_all_are_bound, interval=0.01)
        assert len(owner.driver("wait_for_timed_tasks()")) == len(raced)
        assert len([c for c in pods.changes if c.type == "DELETED" and c.name in nodes]) <= 3
        for name in "abc":
            other.api.delete(kinds.POD, f"{name}{races}")
        races += len(raced)
        pods.close(), claimants.close()
    print(f"{races} races: {hand_overs('refused')} refused, {hand_overs('released')} released")
    assert hand_overs("refused") and hand_overs("released")


@pytest.mark.slow
def test_p3_idle_workers_that_would_not_help_stay_and_why_says_so(kubernetes, teams, pool_of):
    pool, (owner, other), (first, second) = (
        pool_of(2, 2, **WARM),
        teams,
        kubernetes.cluster.nodes[:2],
    )
    tasks, workers = owner.runs(*"abcd"), owner.cluster.workers()
    on_node = {workers[task["pod"]]["spec"]["nodeName"]: name for name, task in tasks.items()}
    owner.driver(f"finish(*{list(on_node.values())})")
    pool.wait_for(busy=2, warm=2)

    other.has(group("wide", gpus=2))
    other.driver("submit('task', num_gpus=1)")
    other.wait_until_why_says("2 too few on one node")
    with tainted(owner.api, first, "reserved"), tainted(owner.api, second, "reserved"):
        other.has(group("narrow"))
        other.wait_until_why_says("2 on nodes that are cordoned, or have a taint")
        selector = {"nodeSelector": {"nvidia.com/gpu.product": "H100"}}
        other.has(group("h100", template=pod_template(ONE_GPU, selector)))
        other.wait_until_why_says("2 on nodes that its nodeSelector or node affinity excludes")
    assert owner.cluster.workers().keys() == workers.keys()


def test_p4_hami_clears_only_the_card_that_is_wholly_idle(kubernetes, teams):
    owner, other = teams
    half = group("half", gpus=0, gpu={"memory": 8000}, maxReplicas=4)
    with (
        gpus.offered(kubernetes, gpus.Hami({kubernetes.cluster.nodes[0]: 2}, memory=16000)),
        running_or_skip(peers.hami.running(kubernetes, qps=200)),
        gpu_pool.created(owner.api, WARM) as pool,
    ):
        owner.has(half)
        other.has(group("whole", gpus=0, gpu={"count": 1}))
        tasks = owner.runs(*"abcd")
        owner.driver("finish('b', 'c', 'd')")
        pool.wait_for(busy=0.5, warm=1.5)

        device = other.runs("whole")["whole"]["device"]

        staying = {task["pod"] for task in tasks.values() if task["device"] == tasks["a"]["device"]}
        assert device != tasks["a"]["device"] and owner.cluster.workers().keys() == staying
        pool.wait_for(busy=1.5, warm=0.5)
        owner.driver("finish()")


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_p5_the_minimum_stays_a_spare_goes_and_nothing_churns(teams, pool_of, repeats):
    pool, (owner, other) = pool_of(2), teams
    owner.has(group(minReplicas=1, spareReplicas=2))
    pool.wait_for(warm=1, pinned=1)
    other.has(group(spareReplicas=1))
    other.cluster.wait_for_workers(1)
    other.runs("first")
    other.driver("submit('second', num_gpus=1)")
    other.wait_until_why_says("1 busy, 1 pinned")
    until(
        "the spares to give way",
        lambda: len(owner.cluster.workers() | other.cluster.workers()) == 3,
    )

    def busy_seconds(status):
        return 3600 * sum(each.gpu_hours.busy for each in status.namespaces)

    histories = [History(team.api, kinds.POD) for team in teams]
    end = busy_seconds(pool.status()) + repeats(usually=30, soak=330)
    pool.wait("time to pass", lambda status: busy_seconds(status) >= end, timeout=600)
    assert not [c for history in histories for c in history.changes if c.type != "MODIFIED"]
    assert len(owner.cluster.workers()) == 1


@pytest.mark.slow
def test_p6_a_gang_of_four_takes_no_worker_until_it_can_have_four(teams, pool_of):
    pool, (owner, other) = pool_of(2, 2, **WARM), teams
    owner.runs(*"abcd")
    owner.driver("finish(*'abc')")
    pool.wait_for(busy=1, warm=3)
    other.driver("(gang := ray.util.placement_group([{'GPU': 1}] * 4)) and None")
    other.wait_until_why_says("3 too few for all of its gang")
    assert len(owner.cluster.workers()) == 4

    owner.driver("finish()")
    other.driver("ray.get(gang.ready(), timeout=100) and None")
    assert not owner.cluster.workers()


@pytest.mark.slow
@pytest.mark.parametrize("program", ["operator", "autoscaler"])
def test_p7_a_kill_after_the_request_costs_no_extra_worker(teams, pool_of, release, program):
    pool, (owner, other) = pool_of(2, **WARM), teams
    owner.runs(*"ab")
    owner.driver("finish()")
    pool.wait_for(warm=2)
    pods, head, leader = History(owner.api, kinds.POD), owner.cluster.head(), release.pod()
    other.driver("submit('task', num_gpus=1)")
    pods.first("a request", gpu_pool.is_asked_for)
    if program == "operator":
        release.api.delete(kinds.POD, leader, grace=0)
    else:
        owner.api.kubectl("exec", head, "--container=autoscaler", "--", "sh", "-c", "kill 1")

    other.driver("wait_for_running(1)")
    release.wait_until_ready()
    pool.wait_for(busy=1, warm=1)
    (left,) = owner.cluster.workers().values()
    assert left["metadata"]["name"] in owner.driver("nodes()")
    assert keys.RECLAIM_ANNOTATION not in left["metadata"]["annotations"]


@pytest.mark.slow
@pytest.mark.parametrize("ends", ["by itself", "at the deadline"])
def test_p10_a_team_under_its_guarantee_takes_a_gpu_back(teams, pool_of, ends):
    borrower, owner = teams
    share = {"name": "owner", "namespaces": [owner.api.namespace], "guaranteedGPUs": 1}
    grace = 600 if ends == "by itself" else 10
    pool = pool_of(1, shares=[share], preemption={"graceSeconds": grace, "minRunSeconds": 0})
    head, worker = borrower.cluster.head(), borrower.runs("long")["long"]["pod"]
    borrower.driver("submit('next', num_gpus=1)")
    borrower.cluster.wait_for_workers(2)

    owner.driver("submit('task', num_gpus=1)")
    until("the drain", lambda: borrower.driver("nodes()")[worker] != "RUNNING")
    if ends == "by itself":
        borrower.wait_until_why_says("its GPUs are borrowed")
        owner.wait_until_why_says("a borrower's worker is draining")
        assert borrower.driver("finish('long')")["long"]["pod"] == worker
    owner.driver("wait_for_running(1)")

    pool.wait("the borrower to wait", lambda s: [w.reason for w in s.waiting] == ["NoIdleWorker"])
    assert borrower.cluster.head() == head and "next" not in borrower.driver("running()")
    assert (
        bool(borrower.cluster.events("DeletedWorkerPod"))
        and worker not in borrower.cluster.workers()
    )


@pytest.mark.slow
def test_p12_a_notice_gets_a_successor_at_once_and_a_cordon_nothing(teams, pool_of):
    pool, (team, _) = pool_of(1, 1, **WARM), teams
    team.has(group(maxReplicas=1))
    worker = team.runs("task")["task"]["pod"]
    node = team.cluster.workers()[worker]["spec"]["nodeName"]

    team.api.kubectl("cordon", node)
    try:
        pool.api.patch(kinds.GPU_POOL, pool.name, {"spec": {"minIdleSeconds": 3}})
        pool.wait("a later plan", lambda status: status.observed_generation == 2)
        assert (
            team.cluster.workers().keys() == {worker}
            and team.driver("nodes()")[worker] == "RUNNING"
        )
    finally:
        team.api.kubectl("uncordon", node)

    with tainted(team.api, node, SPOT):
        (successor,) = team.cluster.wait_for_workers(2).keys() - {worker}
        team.driver(f"wait_for_joined(['{successor}'])")
        assert team.driver("nodes()")[worker] == "DRAINING"
        assert team.runs("next")["next"]["pod"] == successor
        assert team.driver("finish('task')")["task"]["pod"] == worker
        assert team.cluster.wait_for_workers(1).keys() == {successor}


@pytest.mark.slow
def test_a_job_with_a_fixed_worker_gets_a_warm_gpu(teams, pool_of, jobs_api, ray_image):
    pool, (owner, _) = pool_of(1, **WARM), teams
    owner.runs("task")
    owner.driver("finish()")
    pool.wait_for(warm=1)
    cluster = job_cluster(ray_image, group(replicas=1))
    jobs_api.create(kinds.RAY_JOB, ray_job("train", "true", cluster, entrypointNumGpus=1))

    def job_status():
        return jobs_api.get(kinds.RAY_JOB, "train").get("status", {}).get("jobStatus")

    until("the job to succeed", lambda: job_status() == "SUCCEEDED")
    assert not owner.cluster.workers()


@pytest.mark.slow
def test_a_service_at_zero_gives_its_warm_gpu_up_and_takes_it_back(
    teams, pool_of, services_api, serve_image
):
    pool, (other, _) = pool_of(1, **WARM), teams
    at_zero = {
        "min_replicas": 0,
        "max_replicas": 1,
        "downscale_delay_s": 1,
        "look_back_period_s": 11,
    }
    manifest = ray_service(serve_image, serve_config(autoscaling_config=at_zero))
    del manifest["spec"]["rayClusterConfig"]["autoscalerOptions"]["idleTimeoutSeconds"]
    service = RayService(services_api, manifest).create()
    service.wait_for("Ready")
    for _ in range(2):
        with service.load(["fresh"]) as load:
            load.wait_for("v1")
        assert not load.failures and not other.cluster.workers()
        other.runs("task")
        other.driver("finish()")
        pool.wait_for(warm=1)
    assert len(service.cluster().events("GPUsHandedOver")) >= 1


@pytest.mark.slow
def test_a_detached_actor_is_shown_with_its_name_and_age(teams, pool_of, release):
    pool, (team, _), began = pool_of(1), teams, time.time()
    team.driver("where_is(actor(num_gpus=1, name='forgotten', lifetime='detached'))")
    pool.wait("the actor", lambda status: [w.actor for w in status.pinned] == ["forgotten"])

    shown = json.loads(team.raytide("top", "default", "-ojson").stdout)["status"]
    assert shown["gpus"]["pinned"] == 1 and "DetachedActor forgotten" in team.raytide("top").stdout
    started = release.metrics().total("raytide_pool_detached_actor_start_timestamp_seconds")
    assert began - 1 <= started <= time.time()
