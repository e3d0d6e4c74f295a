"""From pending work to replicas."""

import pytest

from raytide.packing.demand import Gang, Shape
from raytide.protocol.scale_request import scale_request_patch
from raytide.rayconfig.hashes import template_hash
from raytide_autoscaler.plan.decide import ScalingInputs, decide
from raytide_autoscaler.plan.inventory.ray_state import RayState
from raytide_autoscaler.plan.state import AutoscalerState
from tests.factories import cluster, fraction_group, group, head, pending_pod, pod, template
from tests.unit.autoscaler.world import CPU_TASK, GPU_TASK, busy, idle, plan, replicas, waits


def test_the_whole_need_goes_in_one_guarded_patch():
    spec = cluster(group(replicas=1))
    result = plan(spec, [pod("a")], [busy("a")], tasks={GPU_TASK: 1000})
    assert scale_request_patch(spec, result.request) == [
        {"op": "test", "path": "/metadata/uid", "value": "cluster-uid"},
        {"op": "test", "path": "/metadata/generation", "value": 1},
        {"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 1001},
    ]


@pytest.mark.parametrize(
    ("pods", "nodes"),
    [([], []), ([pending_pod("a")], []), ([pod("a")], []), ([pod("a")], [idle("a")])],
    ids=["ordered", "pending", "starting", "joined"],
)
def test_a_worker_counts_once_at_every_stage(pods, nodes):
    spec = cluster(group(replicas=1))
    assert scale_request_patch(spec, plan(spec, pods, nodes, tasks={GPU_TASK: 1}).request) == []
    assert replicas(plan(spec, pods, nodes, tasks={GPU_TASK: 2})) == {"gpu": 2}


def test_room_on_the_head_counts():
    nodes = [idle("head", total={"CPU": 2})]
    assert replicas(plan(cluster(group()), [head()], nodes, tasks={CPU_TASK: 3})) == {"gpu": 1}


def test_a_terminating_worker_is_no_capacity():
    result = plan(
        cluster(group()), [pod("a", deletion_timestamp=9)], [idle("a")], tasks={GPU_TASK: 1}
    )
    assert replicas(result) == {"gpu": 1}


def test_the_maximum_holds_and_is_given_as_the_reason():
    result = plan(cluster(group(maxReplicas=2)), tasks={GPU_TASK: 5, Shape.of({"TPU": 1}): 4})
    assert replicas(result) == {"gpu": 2}
    assert waits(result) == {"WorkersStarting": 2, "MaxReplicas": 3, "NoGroupFits": 4}


def test_cpu_work_waits_for_a_cpu_group_rather_than_start_a_gpu():
    spec = cluster(group(), group("cpu", gpus=0, maxReplicas=1))
    assert replicas(plan(spec, tasks={CPU_TASK: 3})) == {"gpu": 0, "cpu": 1}


def test_a_placement_group_gets_all_its_workers_or_none():
    gangs = (Gang("id", "STRICT_SPREAD", (GPU_TASK,) * 3),)
    assert replicas(plan(cluster(group(gpus=4, cpus=4)), gangs=gangs)) == {"gpu": 3}
    assert replicas(plan(cluster(group(gpus=4, cpus=4, maxReplicas=2)), gangs=gangs)) == {"gpu": 0}


def test_request_resources_counts_workers_that_are_in_use():
    spec, pods, state, sizes = cluster(group(replicas=1)), [pod("a")], AutoscalerState(), []
    ray = RayState(nodes=(busy("a"),), requested={GPU_TASK: 2})
    for now in (0, 2, 3):
        result = decide(ScalingInputs(spec, pods, ray, now), state)
        state, sizes = result.state, [*sizes, replicas(result)["gpu"]]
    # A placement group may follow the request, and has three seconds to do so.
    assert sizes == [1, 1, 2]


def test_conservative_mode_at_most_doubles():
    spec = cluster(group(replicas=2), autoscalerOptions={"upscalingMode": "Conservative"})
    result = plan(spec, [pod("a"), pod("b")], [busy("a"), busy("b")], tasks={GPU_TASK: 9})
    assert replicas(result) == {"gpu": 4} and waits(result)["Throttled"] == 7


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([3, 2, 2, 2], [0, 0, 0, 2]),
        ([1, 0, 1, 0], [0, 0, 0, 0]),
        ([1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 0, 0, 0, 0, 0, 8]),
    ],
    ids=["a task seen twice", "a blip", "a rising burst"],
)
def test_demand_is_acted_on_once_it_has_settled_or_waited_long(counts, expected):
    state, seen = AutoscalerState(), []
    for step, count in enumerate(counts):
        ray = RayState(tasks={GPU_TASK: count} if count else {})
        result = decide(ScalingInputs(cluster(group()), [], ray, step * 0.09), state)
        state = result.state
        seen.append(replicas(result)["gpu"])
    assert seen == expected


@pytest.mark.parametrize(
    ("hashes", "launched"),
    [([None], 1), (["of-an-earlier-template"], 0), ([None, None], 0)],
    ids=["detected", "since removed from the spec", "on one node of two"],
)
def test_what_running_nodes_have_is_expected_only_if_all_current_ones_have_it(hashes, launched):
    pods = [pod(f"w{n}", template_hash=value) for n, value in enumerate(hashes)]
    nodes = [busy("w0", total={"GPU": 1, "accelerator_type:A100": 1}), busy("w1")][: len(pods)]
    tasks = {Shape.of({"GPU": 1, "accelerator_type:A100": 0.001}): 1}
    result = plan(cluster(group(replicas=len(pods))), pods, nodes, tasks=tasks)
    assert replicas(result) == {"gpu": len(pods) + launched}


def test_a_detected_resource_is_not_taken_for_a_bundles_by_its_name():
    nodes = [busy("w0", total={"GPU": 1, "nic_group_a": 1})]
    tasks = {Shape.of({"GPU": 1, "nic_group_a": 1}): 1}
    assert replicas(plan(cluster(group(replicas=1)), [pod("w0")], nodes, tasks=tasks)) == {"gpu": 2}


def slice_of(name, state):
    return group(name, template=template({"cpu": 1, "hami.io/gpu": 1, "nvidia.com/gpumem": state}))


@pytest.mark.parametrize(
    ("asked", "started"),
    [
        ({"gpu_memory": 3000}, "4g"),
        ({"gpu_memory": 10000}, "16g"),
        ({"GPU": 1, "gpu_memory": 20000}, "card"),
        ({"GPU": 1}, "card"),
        ({"GPU": 2, "gpu_memory": 30000}, "pair"),
        ({"GPU": 1, "gpu_memory": 30000}, None),
    ],
)
def test_slices_beside_whole_cards(asked, started):
    size = {"gpu": {"cardMemory": 24000}}
    groups = (
        slice_of("4g", 4000),
        slice_of("16g", 16000),
        group("card", **size),
        group("pair", gpus=2, **size),
    )
    launched = replicas(plan(cluster(*groups), tasks={Shape.of(asked): 1}))
    assert [name for name, count in launched.items() if count] == ([started] if started else [])


def test_a_stated_cost_and_the_gpu_cap():
    spec = cluster(group("a"), group("b", cost="0.5"), autoscalerOptions={"maxGPUs": 3})
    result = plan(spec, tasks={GPU_TASK: 5})
    assert replicas(result) == {"a": 0, "b": 3} and waits(result)["GpuCap"] == 2


def test_a_fit_that_stays_pending_is_planned_again_once():
    shape, two = Shape.of({"GPU": 0.6}), {"GPU": 2, "CPU": 1}
    pods, nodes = [pod("a")], [busy("head", {}), busy("a", two, {"GPU": 0.8})]
    spec, state, seen = cluster(group(gpus=2, replicas=1)), AutoscalerState(), []
    for second in range(12):
        result = decide(
            ScalingInputs(spec, pods, RayState(nodes=nodes, tasks={shape: 1}), second), state
        )
        state, spec = result.state, cluster(group(gpus=2, replicas=replicas(result)["gpu"]))
        seen.append(replicas(result)["gpu"])
    assert seen == [1] * 4 + [2] * 8


def test_the_fraction_that_workers_really_offer_is_planned_with_and_remembered():
    spec = cluster(fraction_group("half", 8000, replicas=1), group("whole"))
    worker = pod("w0", "half", template_hash=template_hash(spec.workers[0]))
    tasks = {Shape.of({"GPU": 0.25}): 1}
    seen = plan(spec, [worker], [idle("w0", total={"GPU": 0.1, "CPU": 1})], tasks=tasks)
    assert seen.scale_up.packing.launches == {"whole": 1}

    emptied = cluster(fraction_group("half", 8000), group("whole"))
    later = decide(ScalingInputs(emptied, [], RayState(tasks=tasks), 9), seen.state)
    assert later.scale_up.packing.launches == {"whole": 1}
    assert plan(emptied, tasks=tasks).scale_up.packing.launches == {"half": 1}


def test_the_fraction_of_a_worker_that_is_older_than_the_head_is_not_taken_over():
    spec = cluster(fraction_group("half", 8000, replicas=1))
    pods = [pod("w0", "half", template_hash=template_hash(spec.workers[0])), head()]
    nodes = [idle("w0", total={"GPU": 0.1, "CPU": 1})]
    assert replicas(plan(spec, pods, nodes, tasks={Shape.of({"GPU": 0.25}): 1})) == {"half": 2}
