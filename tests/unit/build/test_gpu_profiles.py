"""The same group under each GPU profile, and the mistakes that are caught."""

import shlex

import pytest
from ray._private.accelerators import NvidiaGPUAcceleratorManager

from raytide.api.raycluster.gpu_profiles import parse_profile
from raytide.build.options import BuildOptions
from raytide.build.pods import Slot, head_pod, worker_pod
from raytide.meta.errors import SpecError
from raytide.packing.demand import UNIT
from raytide.packing.offers import offers_of
from raytide.rayconfig.hashes import template_hash
from tests.factories import blueprint, cluster, group, template

SLICE = {"count": 2, "memory": "4Gi", "cores": 30, "type": "A100"}
CAMBRICON = {
    "preset": "hami",
    "countResource": "cambricon.com/vmlu",
    "memoryResource": "cambricon.com/mlu.smlu.vmemory",
    "coresResource": "",
    "memoryUnit": 256,
}
LOCK_LABEL = "scheduling.x-k8s.io/pod-group"


def worker(settings=None, spec=None, **fields):
    plan = blueprint(group(**({"gpus": 0} | fields)), settings=settings, **(spec or {}))
    return worker_pod(plan, plan.cluster.workers[0], "w", Slot(gang="elastic"))


def limits(pod):
    return {
        k: v for k, v in pod["spec"]["containers"][0]["resources"]["limits"].items() if "/" in k
    }


def flags(pod):
    return shlex.split(pod["spec"]["containers"][0]["args"][0].rpartition("exec ")[2])


@pytest.mark.parametrize(
    ("preset", "names", "scheduler"),
    [
        ("hami.io", "hami.io/gpu nvidia.com/gpumem nvidia.com/gpucores", "hami-scheduler"),
        ("hami", "nvidia.com/gpu nvidia.com/gpumem nvidia.com/gpucores", "hami-scheduler"),
        (
            "volcano-vgpu",
            "volcano.sh/vgpu-number volcano.sh/vgpu-memory volcano.sh/vgpu-cores",
            "volcano",
        ),
    ],
)
@pytest.mark.parametrize("chosen_in", ["the chart", "the cluster"])
def test_a_slice(preset, names, scheduler, chosen_in):
    if chosen_in == "the chart":
        pod = worker(BuildOptions(gpu_profile=parse_profile(preset)), gpu=SLICE)
    else:
        charts = BuildOptions(gpu_profile=parse_profile("device-plugin"))
        pod = worker(charts, {"gpuProfile": {"preset": preset}}, gpu=SLICE)
    assert limits(pod) == dict(zip(names.split(), ("2", "4096", "30"), strict=True))
    assert pod["spec"]["schedulerName"] == scheduler
    assert pod["metadata"]["annotations"]["nvidia.com/use-gputype"] == "A100"
    assert {
        "--num-gpus=2",
        '--resources={"accelerator_type:A100":1,"gpu_memory":8192}',
        "--labels=ray.io/accelerator-type=A100,raytide.io/gpu-memory=4096",
    } <= set(flags(pod))
    assert "NVIDIA_VISIBLE_DEVICES" not in str(pod)


def test_a_plain_device_plugin_chooses_cards_by_node_label_and_slices_by_mig():
    plain = {"gpuProfile": {"preset": "device-plugin"}}
    card = worker(spec=plain, gpu={"type": "NVIDIA-A100-SXM4-40GB"})
    assert limits(card) == {"nvidia.com/gpu": "1"} and "schedulerName" not in card["spec"]
    assert card["spec"]["nodeSelector"] == {"nvidia.com/gpu.product": "NVIDIA-A100-SXM4-40GB"}
    assert "--labels=ray.io/accelerator-type=A100" in flags(card)
    mig = worker(spec=plain, gpu={"type": "1g.10gb"})
    assert limits(mig) == {"nvidia.com/mig-1g.10gb": "1"} and "nodeSelector" not in mig["spec"]
    assert '--resources={"gpu_memory":9500}' in flags(mig)


@pytest.mark.parametrize(
    "card",
    [
        *("Tesla T4", "Tesla V100-SXM2-16GB", "Quadro RTX 8000", "NVIDIA A10G", "NVIDIA L40S"),
        *("NVIDIA H100 80GB HBM3", "NVIDIA GH200 480GB", "NVIDIA RTX A6000", "NVIDIA TITAN RTX"),
        *("NVIDIA RTX 6000 Ada Generation", "NVIDIA RTX PRO 6000 Blackwell Server Edition"),
        "NVIDIA GeForce RTX 4090",
    ],
)
@pytest.mark.parametrize("suffix", ["", "-SHARED"])
def test_a_group_offers_rays_own_name_for_its_card(card, suffix):
    model = NvidiaGPUAcceleratorManager._gpu_name_to_accelerator_type(card)
    pod = worker(gpu={"type": card.replace(" ", "-") + suffix})
    assert f'"accelerator_type:{model}":1' in " ".join(flags(pod))


def test_a_card_keeps_the_name_that_a_released_autoscaler_expects():
    assert {
        "--labels=ray.io/accelerator-type=NVIDIA-RTX-A6000",
        '--resources={"accelerator_type:NVIDIA-RTX-A6000":1,"accelerator_type:RTX-A6000":1,'
        '"gpu_memory":15360}',
    } <= set(flags(worker(gpu={"type": "NVIDIA-RTX-A6000"})))


def test_another_vendors_names_mean_the_same_as_a_gpu_field_and_as_raw_limits():
    by_field = worker(spec={"gpuProfile": CAMBRICON}, gpu={"memory": 4000})
    assert limits(by_field) == {"cambricon.com/vmlu": "1", "cambricon.com/mlu.smlu.vmemory": "16"}
    raw = worker(spec={"gpuProfile": CAMBRICON}, template=template({"cpu": 1, **limits(by_field)}))
    assert flags(raw) == flags(by_field) and '--resources={"gpu_memory":4096}' in flags(raw)


@pytest.mark.parametrize("preset", ["hami.io", "hami", "device-plugin", "custom"])
@pytest.mark.parametrize(
    ("raw", "memory"),
    [
        ({"hami.io/gpu": 1, "nvidia.com/gpumem": "4k"}, 4000),
        ({"volcano.sh/vgpu-number": 1, "volcano.sh/vgpu-memory": 4000}, 4000),
        ({"nvidia.com/mig-1g.5gb": 1}, 4750),
    ],
)
def test_the_planner_understands_any_presets_names_under_every_profile(preset, raw, memory):
    (offer,) = offers_of(cluster(group(template=template(raw)), gpuProfile={"preset": preset}))
    assert offer.resources == {"GPU": UNIT, "gpu_memory": memory * UNIT}
    assert offer.labels["raytide.io/gpu-memory"] == str(memory)


def test_the_sidecar_is_told_the_charts_profile():
    profile = parse_profile('{"countResource": "vendor.example/npu", "cardMemory": 32000}')
    head = head_pod(blueprint(settings=BuildOptions(gpu_profile=profile), autoscaled=True), "h")
    told = {v["name"]: v.get("value") for v in head["spec"]["containers"][1]["env"]}
    assert parse_profile(told["RAYTIDE_GPU_PROFILE"]) == profile


def test_only_a_profile_in_the_manifest_outdates_pods():
    def hashed(**options):
        return template_hash(cluster(group(gpus=0, gpu={"count": 1}), **options).workers[0])

    assert hashed(site=BuildOptions(gpu_profile=parse_profile("hami"))) == hashed()
    assert hashed(gpuProfile={"preset": "hami"}) != hashed()


def test_the_label_for_hamis_lock_is_set_only_where_no_scheduler_would_read_a_pod_group_in_it():
    plan = blueprint(group(), group("cpu", gpus=0))
    gpu, cpu = plan.cluster.workers

    def is_labelled(plan, group):
        return LOCK_LABEL in worker_pod(plan, group, "w", Slot())["metadata"]["labels"]

    assert is_labelled(plan, gpu) and not is_labelled(plan, cpu)
    assert not is_labelled(type(plan)(plan.cluster, plan.options, plan.auth, True), gpu)
    assert not is_labelled(blueprint(group(), gangScheduling={"backend": "volcano"}), gpu)


def second(limits, **fields):
    return template(spec={"initContainers": template(limits, **fields)["spec"]["containers"]})


PRIVILEGED = {"securityContext": {"privileged": True}}
VOLCANO = {"gangScheduling": {"backend": "volcano"}}
PLAIN = {"gpuProfile": {"preset": "device-plugin"}}
HAMI_SLICE = {"hami.io/gpu": 1, "nvidia.com/gpumem": 4000}


@pytest.mark.parametrize(
    ("fields", "spec", "error"),
    [
        ({"template": template({"nvidia.com/gpumem": "4Gi"})}, {}, "gpumem: .* write 4096"),
        ({"template": template({"nvidia.com/gpucores": 150})}, {}, "gpucores: is a percentage"),
        ({"template": template({"volcano.sh/vgpu-memory": 1})}, {}, "without .*vgpu-number"),
        ({"template": template({"hami.io/gpu": 1}, **PRIVILEGED)}, {}, "privileged: HAMi refuses"),
        ({"template": template(HAMI_SLICE)}, VOLCANO, "gpumem: Volcano ignores"),
        ({"template": template(HAMI_SLICE, spec={"schedulerName": "volcano"})}, {}, "ignores"),
        ({"gpu": {"memory": 4000}}, VOLCANO, "gpu: .* needs HAMi's scheduler"),
        (
            {"gpu": {"memory": 4000}, "template": template(spec={"schedulerName": "volcano"})},
            {},
            "gpu: Volcano",
        ),
        (
            {"template": template({"cambricon.com/mlu.smlu.vmemory": "4Gi"})},
            {"gpuProfile": CAMBRICON},
            "write 16",
        ),
        ({"template": second({"nvidia.com/gpumem": "4Gi"})}, {}, r"Containers\[0\].* write 4096"),
        ({"template": second({"hami.io/gpu": 1}, **PRIVILEGED)}, {}, "HAMi refuses"),
        ({"gpu": {"memory": 16}}, {}, "gpu.memory: 16 is 16 MiB"),
        ({"gpu": {"memory": "lots"}}, {}, "gpu.memory: 'lots' is not a quantity"),
        ({"gpu": {"memory": 9000, "cardMemory": 8000}}, {}, "more than a whole card"),
        ({"gpu": {"count": 0, "cores": 5}}, {}, "gpu.count: is 0"),
        ({"gpu": {"count": 2}, "gpus": 1}, {}, "hami.io/gpu: .* keep one"),
        ({"gpu": {"memory": 4000}}, PLAIN, "gpu.memory: .* cannot divide"),
        ({"gpu": {"type": "1g.5gb"}}, {}, "gpu.type: is a MIG profile"),
        ({"gpu": {"count": 1}}, {"gpuProfile": {"preset": "custom"}}, "no countResource"),
    ],
)
def test_a_known_mistake_is_named(fields, spec, error):
    with pytest.raises(SpecError, match=rf"workerGroupSpecs\[0\].*{error}"):
        worker(spec=spec, **fields)


def test_a_privileged_pod_is_fine_where_nothing_says_hami():
    assert limits(worker(template=template({"nvidia.com/gpu": 1}, **PRIVILEGED)))
