"""Each kind of demand really runs on the planned workers, and no Pod more is created.

One head serves all of it, and each test gives it the groups that it is about.
"""

from datetime import UTC, datetime

import pytest

from e2e.scenarios.manifests import group, pod_template
from e2e.scenarios.schedulers import advertised
from e2e.waiting import until
from raytide.meta import kinds
from raytide.meta.times import timestamp


def kept_reasons(cluster):
    """Returns the report's reason for keeping each worker."""
    return sorted(worker["reason"] for worker in cluster.report()["workers"])


@pytest.mark.slow
def test_three_fractions_that_fit_two_gpus_only_in_sum_all_run(with_groups, driver):
    created = with_groups(group("pair", gpus=2, limits={"cpu": 3}))
    driver("list(map(where_is, [actor(num_gpus=0.6) for _ in 'ab']))")
    assert created() == ["pair"]
    # The GCS now shows a CPU and 0.8 of a GPU free, in two pieces.
    driver("where_is(actor(num_gpus=0.6))")
    assert created() == ["pair"] * 2
    until("every CPU to be back", lambda: driver("ray.cluster_resources()['CPU']") == 6)


@pytest.mark.slow
def test_absurd_requests_fail_only_themselves(with_groups, cluster, driver):
    created = with_groups(group())
    driver("submit('huge', resources={'x': 1e300}), submit('vast', resources={'y': 1e14})")
    driver("ray.util.placement_group([{'z': n + 1} for n in range(2001)]) and None")
    driver("submit('plain', num_gpus=1), wait_for_running(1)")

    def waiting():
        return {(entry["kind"], entry["reason"]) for entry in cluster.report()["waiting"]}

    invalid = {(kind, "InvalidRequest") for kind in ("placement group", "task or actor")}
    expected = {*invalid, ("task or actor", "NoGroupFits")}
    until("the report to give the causes", lambda: waiting() >= expected)
    assert created() == ["gpu"]
    assert not cluster.sidecar_metrics().total("raytide_autoscaler_errors_total", source="internal")


@pytest.mark.slow
def test_each_strategy_gets_the_workers_that_it_needs(with_groups, cluster, driver):
    created = with_groups(group("one"), group("pair", gpus=2, maxReplicas=1))
    bundles = "[{'GPU': 0.6}] * 2"

    driver(f"(packed := placement_group({bundles}, 'STRICT_PACK')) and None")
    assert created() == ["pair"]
    until("the report to name the pin", lambda: kept_reasons(cluster) == ["PlacementGroup"])

    driver("placement_group([{'GPU': 0.5}] * 2, 'PACK') and None")
    assert created() == ["one", "pair"]

    driver("placement_group([{'GPU': 1}] * 2, 'SPREAD') and None")
    assert created() == ["one", "one", "one", "pair"]


@pytest.mark.slow
def test_a_strict_spread_forms_from_staggered_workers_and_regains_only_what_it_lost(
    with_groups, cluster, driver
):
    gated = pod_template({"hami.io/gpu": 2}, spec={"schedulingGates": [{"name": "test/hold"}]})
    created = with_groups(group("pair", template=gated), idleTimeoutSeconds=1)

    def let_one_start():
        held = until(
            "a Pod",
            lambda: [n for n, p in cluster.workers().items() if p["spec"].get("schedulingGates")],
        )
        cluster.api.patch(kinds.POD, held[0], {"spec": {"schedulingGates": None}})
        driver(f"wait_for_joined([{held[0]!r}])")
        return held[0]

    driver("(gang := ray.util.placement_group([{'GPU': 1}] * 3, 'STRICT_SPREAD')) and None")
    # Each takes longer to start than the one before may be idle.
    first, *_ = (let_one_start() for _ in range(3))
    assert driver("gang.wait(60)") and created() == ["pair"] * 3

    cluster.api.delete(kinds.POD, first, grace=1)
    until("Ray to miss it", lambda: driver("nodes()")[first] == "DEAD")
    let_one_start()

    until(
        "the group to be whole",
        lambda: driver("ray.util.placement_group_table(gang)['state']") == "CREATED",
    )
    assert created() == ["pair"] * 4


@pytest.mark.slow
def test_two_large_bundles_run_sixteen_tasks_at_once(with_groups, driver):
    # Logical GPUs, since the cluster has only eight devices.
    amounts = {"GPU": "8", "CPU": "8", "gpu_type": "8"}
    created = with_groups(group("eight", resources=amounts), group("one"))
    driver("(big := placement_group([{'GPU': 8, 'CPU': 8, 'gpu_type': 8}] * 2, 'PACK')) and None")
    each = "num_gpus=1, num_cpus=1, resources={'gpu_type': 1}, scheduling_strategy=inside(big)"
    tasks = driver(f"submit(*map(str, range(16)), {each}) and wait_for_running(16)")
    assert len({task["pod"] for task in tasks.values()}) == 2 and created() == ["eight"] * 2
    driver("finish(), ray.util.remove_placement_group(big)")


def test_a_selector_a_slice_and_a_whole_card_each_find_their_group(with_groups, cluster, driver):
    def sliced(memory):
        return group(f"slice{memory}", limits={"hami.io/gpumem": memory})

    with advertised(cluster.api.within(None), "hami.io/gpumem", 64000):
        east = group("east", labels={"zone": "east"}, cost=2)
        created = with_groups(sliced(4000), sliced(12000), group("card"), east)
        driver("submit('plain', num_gpus=1), wait_for_running(1)")
        driver("submit('sized', num_gpus=1, resources={'gpu_memory': 10000}), wait_for_running(2)")
        tasks = driver(
            "submit('picky', num_gpus=1, label_selector={'zone': 'east'}) and wait_for_running(3)"
        )
        groups = {name: task["pod"].split("-")[1] for name, task in tasks.items()}
        assert groups == {"plain": "card", "sized": "slice12000", "picky": "east"}
        assert created() == sorted(groups.values())
        driver("finish()")


def test_the_gpu_field_asks_for_a_slice_in_the_terms_of_the_profile(with_groups, cluster, driver):
    memory = "example.com/gpu-memory"
    profile = {"memoryResource": memory, "memoryUnit": 1000, "schedulerName": ""}
    groups = [group(f"m{size}", gpus=0, gpu={"memory": size}) for size in (4000, 12000)]
    cluster.edit({"gpuProfile": profile})
    try:
        with advertised(cluster.api.within(None), memory, 64):
            created = with_groups(*groups)
            driver("submit('a', num_gpus=1, resources={'gpu_memory': 10000})")
            task = driver("wait_for_running(1)")["a"]

            (ray,) = cluster.workers()[task["pod"]]["spec"]["containers"]
            assert ray["resources"]["limits"] == {"hami.io/gpu": "1", memory: "12"}
            assert created() == ["m12000"] and task["device"].startswith("GPU-")
            driver("finish()")
    finally:
        cluster.edit({"gpuProfile": {}})


@pytest.mark.slow
def test_fallback_waits_while_a_node_is_being_added_and_then_moves_on(with_groups, cluster, driver):
    nowhere = pod_template({"hami.io/gpu": 1}, spec={"nodeSelector": {"no": "such-node"}})
    groups = group("first", template=nowhere, priority=1), group("second")
    created = with_groups(*groups, fallbackAfterSeconds=5)

    def node_autoscaler_says(reason, pod):
        about = {"kind": "Pod", "name": pod, "namespace": cluster.api.namespace}
        now = timestamp(datetime.now(UTC).timestamp())
        event = {"involvedObject": about, "reason": reason, "lastTimestamp": now}
        cluster.api.create(kinds.CORE_EVENT, {"metadata": {"generateName": "event-"}, **event})

    driver("submit('a', num_gpus=1)")
    (stuck,) = cluster.wait_for_workers(1)
    node_autoscaler_says("TriggeredScaleUp", stuck)
    born = datetime.fromisoformat(cluster.workers()[stuck]["metadata"]["creationTimestamp"])
    until("the timeout to be well past", lambda: (datetime.now(UTC) - born).total_seconds() > 8)
    assert created() == ["first"]

    node_autoscaler_says("FailedScaleUp", stuck)

    assert "-second-" in driver("wait_for_running(1)")["a"]["pod"]
    until("the stuck Pod to go", lambda: not cluster.workers("first"))
    assert created() == ["first", "second"] and cluster.report()["backedOff"] == ["first"]
    driver("finish()")


@pytest.mark.slow
def test_a_spare_takes_new_work_and_what_pins_a_worker_is_named(with_groups, cluster, driver):
    created = with_groups(group(spareReplicas=1))
    until("the spare", lambda: kept_reasons(cluster) == ["Spare"])
    (spare,) = cluster.workers()

    assert (
        driver("where_is(quiet := actor(num_cpus=0, label_selector={'ray.io/node-group': 'gpu'}))")[
            "pod"
        ]
        == spare
    )

    driver("submit('a', num_gpus=1), wait_for_running(1)")
    until("another spare", lambda: kept_reasons(cluster) == ["Actor", "Spare"])
    driver("finish()")
    cluster.edit_group(spareReplicas=0)
    assert list(cluster.wait_for_workers(1)) == [spare]
    driver(
        "ray.wait([kept := ray.remote(big_object).remote()], fetch_local=False), ray.kill(quiet)"
    )
    until("the object to be named", lambda: kept_reasons(cluster) == ["Object"])
    driver("(kept := None)")
    cluster.wait_for_workers(0)
    assert created() == ["gpu"] * 2


@pytest.mark.slow
def test_a_mig_slice_and_a_vgpu_scale_from_zero_by_their_own_names(with_groups, cluster, driver):
    mig, vgpu = "nvidia.com/mig-1g.5gb", "volcano.sh/vgpu-number"
    nodes = cluster.api.within(None)
    with advertised(nodes, mig, 1), advertised(nodes, vgpu, 1):
        created = with_groups(
            group("mig", gpus=0, limits={mig: 1}), group("vgpu", gpus=0, limits={vgpu: 1})
        )
        driver("submit('small', num_gpus=1, resources={'gpu_memory': 4000}), wait_for_running(1)")
        driver("submit('whole', num_gpus=1), wait_for_running(2)")
        assert created() == ["mig", "vgpu"] and cluster.status()["desiredGPU"] == "2"
        driver("finish()")
