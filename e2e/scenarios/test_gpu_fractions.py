"""Ray code that asks for a fraction of a GPU, unchanged, on slices that offer Ray their size."""

import contextlib

import pytest

from e2e import gpus, peers
from e2e.harness import gpu_pool
from e2e.harness.driver import Driver
from e2e.scenarios.manifests import group, pod_template, ray_cluster
from e2e.scenarios.schedulers import advertised, example_cluster, running_or_skip
from e2e.waiting import until
from raytide.meta import keys

# The default scheduler only counts this, so a test that uses it needs no HAMi.
MEMORY = "example.com/gpumem"
TRIAL = """
from ray import tune
trial = tune.with_resources(lambda config, gate=gate: _wait_at_gate(gate, "trial"), {"gpu": 0.25})
tuning = ThreadPoolExecutor().submit(tune.Tuner(trial).fit)
"""
REPLICA = """
from ray import serve
model = serve.run(serve.deployment(ray_actor_options={"num_gpus": 0.25})(IdleActor).bind())
"""


def quarter_by_limits(**fields):
    template = pod_template({"hami.io/gpu": 1, MEMORY: 4000})
    template["metadata"] = {"annotations": {keys.GPU_FRACTION_ANNOTATION: "true"}}
    params = {"num-cpus": "2", "num-gpus": "1"}
    return group("quarter", template=template, rayStartParams=params, **fields)


def cluster_of(image, *groups, **spec):
    return ray_cluster(image, *groups, gpuProfile={"cardMemory": 16000}, **spec)


def listed_gpus(driver):
    return driver(
        "[n['Resources']['GPU'] for n in ray.nodes() if n['Alive'] and 'GPU' in n['Resources']]"
    )


def test_raw_limits_give_a_quarter_that_no_whole_task_shares(deployed, ray_image):
    with (
        deployed(cluster_of(ray_image, quarter_by_limits(), group("whole"))) as cluster,
        advertised(cluster.api.within(None), MEMORY, 64000),
        Driver(cluster) as driver,
    ):
        driver("submit('a', 'b', num_gpus=0.1)")
        (shared,) = {task["pod"] for task in driver("wait_for_running(2)").values()}
        assert list(cluster.workers()) == list(cluster.workers("quarter")) == [shared]
        assert listed_gpus(driver) == [0.25]
        until("ray status", lambda: "0.2/0.25 GPU" in cluster.run_on_head("ray", "status"))

        driver("submit('whole', num_gpus=1)")
        assert driver("wait_for_running(3)")["whole"]["pod"] in cluster.workers("whole")
        driver("finish()")
        cluster.wait_until_workers_are_gone()


@pytest.mark.slow
def test_the_fraction_survives_a_restart_of_the_container(deployed, ray_image):
    manifest = cluster_of(ray_image, quarter_by_limits(replicas=1), autoscaled=False)
    with (
        deployed(manifest, wait=False) as cluster,
        advertised(cluster.api.within(None), MEMORY, 64000),
    ):
        cluster.wait_for("Ready")
        (worker,) = cluster.workers()
        with Driver(cluster) as driver:
            before = driver("node_ids()")[worker]
            cluster.api.kubectl("exec", worker, "--", "bash", "-c", "kill 1")
            until("a new node", lambda: len(driver("ray.nodes()")) == 3)
            driver("submit('task', num_gpus=0.25)")
            assert driver("finish()")["task"]["pod"] == worker
            assert listed_gpus(driver) == [0.25]
            assert not next(n for n in driver("ray.nodes()") if n["NodeID"] == before)["Alive"]
        assert cluster.workers()[worker]["status"]["containerStatuses"][0]["restartCount"] == 1


@pytest.fixture
def hami(kubernetes):
    """Two nodes with two cards each, so that only packing puts four slices on one card."""
    with (
        gpus.offered(kubernetes, gpus.Hami(2, memory=16000)),
        running_or_skip(peers.hami.running(kubernetes, qps=200)),
    ):
        yield


@pytest.mark.timeout(900)
def test_p9_work_of_every_kind_in_four_clusters_shares_one_card(hami, deployed, serve_image):
    manifest = example_cluster("gpu-fractions", serve_image)
    with contextlib.ExitStack() as stack:
        clusters = [stack.enter_context(deployed(manifest)) for _ in range(4)]
        tasks, actors, trials, replicas = (stack.enter_context(Driver(c)) for c in clusters)

        tasks("submit('task', num_gpus=0.25)")
        places = [tasks("wait_for_running(1)")["task"], actors("where_is(actor(num_gpus=0.25))")]
        trials(f"exec({TRIAL!r}, globals())")
        places.append(trials("wait_for_running(1)")["trial"])
        replicas(f"exec({REPLICA!r}, globals())")
        places.append(replicas("model.where.remote().result()"))
        (card,) = {place["device"] for place in places}
        assert [place["limit"] for place in places] == ["4000m"] * 4
        assert [list(c.workers()) for c in clusters] == [[place["pod"]] for place in places]

        actors("end_all_work()")
        clusters[1].wait_until_workers_are_gone()
        actors("(bundle := placement_group([{'GPU': 0.25, 'CPU': 1}], 'PACK')) and None")
        actors("submit('inside', num_gpus=0.25, scheduling_strategy=inside(bundle))")
        assert actors("wait_for_running(1)")["inside"]["device"] == card

        tasks("submit('second', num_gpus=0.25)")
        second = tasks("wait_for_running(2)")["second"]
        tasks("submit('whole', num_gpus=1)")
        whole = tasks("wait_for_running(3)")["whole"]
        assert second["pod"] != places[0]["pod"] and second["limit"] == "4000m"
        assert whole["limit"] == "16000m" and len({card, second["device"], whole["device"]}) == 3

        trials("ray.get(gate.release.remote(['trial']))")
        assert trials("tuning.result().num_errors") == 0


@pytest.mark.slow
def test_a_pool_clears_a_card_of_idle_fractions_for_a_whole_task(kubernetes, deployed, ray_image):
    manifest = example_cluster("gpu-fractions", ray_image)
    del manifest["spec"]["autoscalerOptions"]
    with (
        gpus.offered(kubernetes, gpus.Hami({kubernetes.cluster.nodes[0]: 1}, memory=16000)),
        running_or_skip(peers.hami.running(kubernetes, qps=200)),
        deployed(manifest) as cluster,
        gpu_pool.created(cluster.api, {"keepWarmSeconds": 3600}) as pool,
        Driver(cluster) as driver,
    ):
        for count, size in enumerate((0.2, 0.3), start=1):
            driver(f"submit('{size}', num_gpus={size})")
            tasks = driver(f"wait_for_running({count})")
        assert (tasks["0.2"]["limit"], tasks["0.3"]["limit"]) == ("3200m", "8000m")
        driver("finish()")
        pool.wait_for(warm=0.7)

        driver("submit('whole', num_gpus=1)")
        assert driver("finish()")["whole"]["limit"] == "16000m"
        assert cluster.workers().keys() == cluster.workers("whole").keys()
