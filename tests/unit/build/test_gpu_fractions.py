"""A slice that counts as its fraction of a GPU: the total, the Pod, and the mistakes."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from raytide.build.pods import Slot, worker_pod
from raytide.build.template import start_hook
from raytide.build.warnings import spec_warnings
from raytide.meta import keys
from raytide.meta.errors import SpecError
from raytide.packing.offers import offers_of
from tests.factories import blueprint, cluster, fraction_group, group, template

ANNOTATION = (
    f"spec.workerGroupSpecs[0].template.metadata.annotations[{keys.GPU_FRACTION_ANNOTATION}]"
)
CARD = {"gpuProfile": {"cardMemory": 16000}}


def annotated(limits=None, value="true", *, container=None, **fields):
    metadata = {"annotations": {keys.GPU_FRACTION_ANNOTATION: value}}
    return group(template=template(limits, metadata=metadata, **container or {}), **fields)


def pod_of(worker_group, **spec):
    built = blueprint(worker_group, **spec)
    return worker_pod(built, built.cluster.workers[0], "w", Slot())


@pytest.mark.parametrize(
    ("worker_group", "units"),
    [
        (annotated(gpu={"memory": 4000}), 2500),
        (annotated(gpu={"memory": 4000}, value=" True"), 2500),
        (annotated(gpu={"memory": "4Gi", "cardMemory": 40960, "cores": 50}), 1000),
        (annotated(gpu={"memory": 81559 // 4, "cardMemory": 81559}), 2500),
        (annotated(gpu={"memory": 4000}, rayStartParams={"num-gpus": "1"}), 2500),
        (annotated(gpu={"memory": 4000}, resources={"GPU": "0.25"}), 2500),
        (annotated({"nvidia.com/gpu": 1, "nvidia.com/gpumem": "8k"}), 5000),
        (annotated({"nvidia.com/gpumem": 3200}), 2000),
        (annotated({"hami.io/gpu": 1, "nvidia.com/gpumem-percentage": 30}), 3000),
        (annotated({"volcano.sh/vgpu-number": 1, "volcano.sh/vgpu-memory": 2000}), 1250),
        (annotated(gpu={"memory": 16000}), 10_000),
        (annotated(gpu={"count": 2}), 20_000),
        (annotated(gpu={"memory": 4000}, value="false"), 10_000),
        (group(gpus=0, gpu={"memory": 4000}), 10_000),
    ],
)
def test_the_planner_and_the_pod_agree_on_the_total(worker_group, units):
    (offer,) = offers_of(cluster(worker_group, **CARD))
    assert offer.resources["GPU"] == units
    (script,) = pod_of(worker_group, **CARD)["spec"]["containers"][0]["args"]
    _, _, fraction = script.partition(f"{start_hook.FRACTION_VARIABLE}=")
    if units < 10_000:
        assert float(fraction.partition(";")[0]) == units / 10_000 and "--num-gpus=-1" in script
    else:
        assert not fraction and f"--num-gpus={units // 10_000}" in script


def test_another_card_makes_workers_with_raw_limits_outdated():
    worker_group = annotated({"nvidia.com/gpumem": 4000})
    pods = (pod_of(worker_group, gpuProfile={"cardMemory": size}) for size in (16000, 40000))
    assert len({pod["metadata"]["annotations"][keys.TEMPLATE_HASH_ANNOTATION] for pod in pods}) == 2


def test_hami_packs_the_slices_unless_the_template_says_otherwise():
    node_policy, card_policy = keys.HAMI_POLICY_ANNOTATIONS
    quarter = fraction_group("quarter", 4000)
    quarter["template"]["metadata"]["annotations"][node_policy] = "spread"
    annotations = pod_of(quarter)["metadata"]["annotations"]
    assert (annotations[node_policy], annotations[card_policy]) == ("spread", "binpack")
    assert card_policy not in pod_of(group(gpus=0, gpu={"memory": 4000}))["metadata"]["annotations"]


def test_a_users_own_command_keeps_its_words_and_the_images_variables():
    show = 'printf "%s|" "$PYTHONPATH" "$RAYTIDE_USERS_START_HOOK" "$@" # ray start'
    own = {"command": ["sh", "-c", show, "sh"], "args": ["two words", "$HOME"]}
    (ray,) = pod_of(fraction_group("quarter", 4000, container=own))["spec"]["containers"]
    env = {"PYTHONPATH": "/app", "RAY_START_HOOK": "app.hook"}
    shown = subprocess.check_output([*ray["command"], *ray["args"]], env=env, text=True)
    assert shown == "/app:/etc/raytide/gpu|app.hook|two words|$HOME|"


@pytest.fixture
def run_hook(monkeypatch):
    def run(version="2.61.0", **env):
        own = {start_hook.VARIABLE: start_hook.FUNCTION, start_hook.FRACTION_VARIABLE: "0.2500"}
        monkeypatch.setattr(os, "environ", own | env)
        monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(__version__=version))
        module, params = {}, SimpleNamespace(num_gpus=-1)
        exec(start_hook.SOURCE, module)
        module["offer"](params, False)
        return params

    return run


def test_the_hook_runs_after_the_users_and_keeps_other_unit_resources(run_hook, monkeypatch):
    def users(params, head):
        params.num_gpus, params.num_cpus = 1, 3

    monkeypatch.setitem(sys.modules, "app", SimpleNamespace(hook=users))
    name = "RAY_predefined_unit_instance_resources"
    params = run_hook(**{start_hook.USERS_VARIABLE: "app.hook", name: "CPU,GPU"})
    assert (params.num_gpus, params.num_cpus, os.environ[name]) == (0.25, 3, "CPU")
    assert start_hook.VARIABLE not in os.environ


@pytest.mark.parametrize("version", ["2.9.3", "2.45.0", "2.62.0", "3.0.0.dev0"])
def test_the_hook_refuses_an_untested_ray_by_name(run_hook, version):
    with pytest.raises(SystemExit, match=f"needs Ray 2.46 to 2.61, and this is {version}"):
        run_hook(version)


def test_the_hook_refuses_an_override_that_the_manifest_does_not_show(run_hook):
    with pytest.raises(SystemExit, match="a GPU in RAY_OVERRIDE_RESOURCES"):
        run_hook(RAY_OVERRIDE_RESOURCES='{"GPU": 1}')


def quarter(**fields):
    return fraction_group("quarter", 4000, **fields)


OVERRIDE = {"env": [{"name": "RAY_OVERRIDE_RESOURCES", "value": '{"GPU": 1}'}]}
TINY_CARD = {"gpuProfile": {"cardMemory": 1, "memoryUnit": 10**6}}
RAYS_OWN = {"autoscaled": True, "autoscalerOptions": {"image": "ray:test"}}


@pytest.mark.parametrize(
    ("worker_group", "spec", "field", "cause"),
    [
        (annotated(value="0.25"), {}, ANNOTATION, """must be "true" or "false", not '0.25'"""),
        (annotated(gpu={"memory": 4000, "count": 2}), {}, ANNOTATION, "this group has 2"),
        (annotated(gpu={"memory": "20Gi"}), {}, ANNOTATION, "set gpu.cardMemory"),
        (annotated(gpu={"memory": 15360}), {}, ANNOTATION, "set gpu.cardMemory"),
        (annotated({"nvidia.com/gpumem": 1}, gpu={"cardMemory": 80000}), {}, ANNOTATION, "0.0001"),
        (quarter(), {"rayVersion": "2.45.0"}, ANNOTATION, "Ray 2.46 to 2.61, and this is 2.45"),
        (
            quarter(container={"image": "rayproject/ray:2.62.0-gpu"}),
            {"rayVersion": "2.61.0"},
            ANNOTATION,
            "this is 2.62",
        ),
        (annotated({"nvidia.com/gpumem": "9e18"}), TINY_CARD, "gpumem", "takes no suffix"),
        (quarter(), RAYS_OWN, ANNOTATION, "needs Raytide's autoscaler"),
        (quarter(container={"args": ["ray start --block"]}), {}, ANNOTATION, "command"),
        (quarter(rayStartParams={"num-gpus": "2"}), {}, "rayStartParams.num-gpus", "gives 0.25:"),
        (quarter(rayStartParams={"num-gpus": "$N"}), {}, "rayStartParams.num-gpus", "remove it"),
        (quarter(resources={"GPU": "0.5"}), {}, "resources.GPU", "remove it"),
        (quarter(container=OVERRIDE), {}, "containers[0].env", "RAY_OVERRIDE_RESOURCES"),
        (
            group(),
            {"head": {key: quarter()[key] for key in ("gpu", "template")}},
            f"headGroupSpec.template.metadata.annotations[{keys.GPU_FRACTION_ANNOTATION}]",
            "only for worker groups",
        ),
    ],
)
def test_what_would_give_a_wrong_total_is_refused(worker_group, spec, field, cause):
    with pytest.raises(SpecError) as refused:
        cluster(worker_group, **spec)
    (error,) = refused.value.errors
    assert error.field.endswith(field) and cause in error.cause


def test_a_stale_ray_version_gives_way_to_the_workers_tag_and_keeps_our_autoscaler():
    tagged = annotated({"nvidia.com/gpumem": 4000}, container={"image": "rayproject/ray:2.55.1"})
    assert not cluster(tagged, rayVersion="2.9.0", autoscaled=True).uses_rays_autoscaler


@pytest.mark.parametrize(
    ("worker_group", "words"),
    [
        (annotated(), "asks for no slice"),
        (annotated(gpu={"cores": 25}), "only a slice's memory counts"),
        (annotated(gpu={"memory": 3840}), "gives 0.25 of a GPU, taking a card to have 15360 MiB"),
        (annotated(gpu={"count": 1}), None),
        (quarter(), None),
    ],
)
def test_warnings(worker_group, words):
    found = [str(warning) for warning in spec_warnings(blueprint(worker_group))]
    assert [words in text for text in found] == ([True] if words else [])
