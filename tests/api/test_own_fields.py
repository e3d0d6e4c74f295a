"""The admission policies that keep Raytide's own fields, and have Kueue count a gpu field."""

import itertools
import json
import re

import pytest
import yaml
from requests import HTTPError

from e2e.commands import CommandError
from e2e.harness.api import Api
from e2e.harness.release import CHART
from e2e.waiting import until
from raytide.api.raycluster import extension_fields
from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE, PRESETS, GpuProfile
from raytide.gpu import requests as gpu_requests
from raytide.meta import keys, kinds
from raytide.rayconfig.kueue import uncounted_gpu_errors
from raytide.validation.raycluster import parse_shape
from tests.factories import group, manifest, template
from tests.go_types import round_trip

MUTATION = "--api-versions=admissionregistration.k8s.io/v1beta1/MutatingAdmissionPolicy"
QUEUED = {"labels": {keys.KUEUE_QUEUE_LABEL: "team"}}
VALUES = {
    "gpu": {"count": 2, "memory": "4Gi"},
    "cost": "0.4",
    "spareReplicas": 1,
    "rollingUpdate": {"maxSurge": "25%"},
    "gpuProfile": {"preset": "hami"},
    "gangScheduling": {"bindTimeoutSeconds": 5},
    "idleTerminationOptions": {"timeoutSeconds": 5},
    "idleSuspend": True,
    "implementation": "Raytide",
    "sidecarImage": "mine",
    "maxGPUs": 2_000_000_000,
    "maxRequestedGPUs": 0,
    "fallbackAfterSeconds": 5,
    "protectFromConsolidation": False,
}
# A RayCluster for each of the fields, with that one alone.
WITH_ONE = {
    **{f: manifest(group("a"), group(**{f: VALUES[f]})) for f in extension_fields.OF_WORKERS},
    **{f"head.{f}": manifest(group(), head={f: VALUES[f]}) for f in extension_fields.OF_HEAD},
    **{f: manifest(group(), **{f: VALUES[f]}) for f in (*extension_fields.OF_SPEC, "idleSuspend")},
    **{
        f: manifest(group(), autoscalerOptions={f: VALUES[f]})
        for f in extension_fields.OF_AUTOSCALER
    },
}
_numbers = itertools.count()


def guarded(plane, *options):
    return guard(Api(plane.env).new_namespace("own"), *options)


def guard(api, *options):
    only = [f"--show-only=templates/{name}.yaml" for name in ("own-fields", "kueue")]
    scope = f"--set=watchNamespaces={{{api.namespace}}}"
    api.kubectl(
        "apply", "-f-", stdin=api.helm("template", "raytide", CHART, scope, *only, *options)
    )
    return api


@pytest.fixture(scope="module")
def refusing(plane):
    api = guarded(plane)
    until("the policies", lambda: not tried(api, head={"gpu": {"count": 1}}))
    until("the policies", lambda: not tried(api, group(cost=1)))
    until("the policies", lambda: not after_typed_write(api))
    return api


@pytest.fixture(scope="module")
def mending(plane):
    api = guarded(plane, MUTATION)
    wait_for_mutation(api)
    return api


def wait_for_mutation(api):
    def adds_limits():
        stored = tried(api, group(gpus=0, gpu={"count": 1}))
        has_params = stored and "rayStartParams" in stored["spec"]["headGroupSpec"]
        return has_params and not any(uncounted_gpu_errors(parse_shape(stored, DEFAULT_PROFILE)))

    until("the policies", lambda: adds_limits() and "cost" in (after_typed_write(api) or {}))


def after_typed_write(api):
    """Returns the group that had a cost, or None if the write is refused."""
    try:
        return scaled(api, create(api, WITH_ONE["cost"]))["spec"]["workerGroupSpecs"][1]
    except HTTPError:
        return None


def tried(api, *groups, **spec):
    try:
        body = manifest(*groups, metadata=QUEUED, **spec)
        return api.create(kinds.RAY_CLUSTER, body, dryRun="All")
    except HTTPError:
        return None


def create(api, body):
    metadata = body["metadata"] | {"name": f"c{next(_numbers)}"}
    return api.create(kinds.RAY_CLUSTER, body | {"metadata": metadata})


def scaled(api, stored):
    """Writes it back as `kubectl ray scale` does."""
    body = round_trip(stored)
    body["spec"]["workerGroupSpecs"][0]["replicas"] = 1
    return api.replace(kinds.RAY_CLUSTER, body)


def admitted(api, stored):
    """Writes to it as Kueue does, whose types are older and lack priority."""
    groups = round_trip(stored)["spec"]["workerGroupSpecs"]
    for workers in groups:
        workers["template"]["metadata"] = {"labels": {"kueue.x-k8s.io/podset": "a"}}
        del workers["priority"]
    patch = {"spec": {"suspend": False, "workerGroupSpecs": groups}}
    return api.patch(kinds.RAY_CLUSTER, stored["metadata"]["name"], patch)


def meaning(body):
    cluster = parse_shape(body, DEFAULT_PROFILE)
    apart = {"template", "replicas"}
    return cluster.spec.model_dump(
        exclude={
            "suspend": True,
            "head_group_spec": apart,
            "worker_group_specs": {"__all__": apart},
        }
    )


@pytest.mark.parametrize("field", WITH_ONE)
def test_a_typed_write_keeps_each_field(mending, field):
    before = create(mending, WITH_ONE[field])

    after = scaled(mending, before)

    assert meaning(after) == meaning(before) != meaning(round_trip(before))
    assert after["spec"]["workerGroupSpecs"][0]["replicas"] == 1


@pytest.mark.parametrize("field", WITH_ONE)
def test_without_mutation_a_typed_write_is_refused(refusing, field):
    before = create(refusing, WITH_ONE[field])

    with pytest.raises(
        HTTPError, match=r"would drop fields .* annotation raytide.io/spec"
    ) as error:
        scaled(refusing, before)

    named = (
        "group gpu"
        if field in extension_fields.OF_WORKERS
        else field.replace("head", "headGroupSpec")
    )
    assert named in str(error.value)


def test_an_admission_by_kueue_keeps_the_fields_of_every_group(mending):
    own = {field: VALUES[field] for field in extension_fields.OF_WORKERS}
    groups = [group(f"g{number}", gpus=0, priority=number, **own) for number in range(17)]
    before = create(mending, manifest(*groups, suspend=True, metadata=QUEUED, autoscaled=True))

    after = admitted(mending, before)

    assert meaning(after) == meaning(before) and after["spec"]["suspend"] is False


def test_the_annotation_needs_no_policy(refusing):
    fields = {"workerGroupSpecs": [{"groupName": "gpu", "cost": 2}], "gpuProfile": {}}
    metadata = {"annotations": {keys.SPEC_ANNOTATION: json.dumps(fields)}}
    before = create(refusing, manifest(group(), metadata=metadata))

    assert meaning(admitted(refusing, scaled(refusing, before))) == meaning(before)
    assert meaning(before)["workerGroupSpecs"][0]["cost"] == 2


def test_a_cluster_with_the_most_groups_stays_within_the_cost_limit(mending, refusing):
    groups = [group(f"g{number}", cost=2) for number in range(256)]
    assert scaled(mending, create(mending, manifest(*groups)))["spec"]["workerGroupSpecs"][255][
        "cost"
    ]
    for api in (mending, refusing):
        stored = create(api, round_trip(manifest(*groups)))
        assert scaled(api, stored)["spec"]["workerGroupSpecs"][0]["replicas"] == 1


def without_cost(image="ray:test"):
    """It looks just as Go would have written it."""
    return round_trip(manifest(group(template=template({"cpu": "1"}, image=image))))


REMOVALS = {
    "apply": lambda api, body: api.apply(body),
    "server-side apply": lambda api, body: api.apply(body, "--server-side", "--field-manager=mine"),
    "replace": lambda api, body: api.kubectl("replace", "-f-", stdin=yaml.safe_dump(body)),
}


@pytest.mark.parametrize("api", ["mending", "refusing"])
@pytest.mark.parametrize("how", REMOVALS)
def test_a_manifest_removes_a_field_along_with_another_edit(request, api, how):
    api, name = request.getfixturevalue(api), {"metadata": {"name": f"c{next(_numbers)}"}}
    first = without_cost() | name
    first["spec"]["workerGroupSpecs"][0]["cost"] = 2
    REMOVALS["apply" if how == "replace" else how](api, first)

    REMOVALS[how](api, without_cost("ray:next") | name)

    stored = api.get(kinds.RAY_CLUSTER, name["metadata"]["name"])
    assert "cost" not in stored["spec"]["workerGroupSpecs"][0]


@pytest.mark.parametrize("api", ["mending", "refusing"])
def test_any_program_removes_a_field_by_a_write_that_changes_nothing_else(request, api):
    api, body = request.getfixturevalue(api), without_cost()
    body["spec"]["workerGroupSpecs"][0]["cost"] = 2
    name = create(api, body)["metadata"]["name"]

    removal = [{"op": "remove", "path": "/spec/workerGroupSpecs/0/cost"}]
    assert "cost" not in api.patch(kinds.RAY_CLUSTER, name, removal)["spec"]["workerGroupSpecs"][0]


GPUS = [
    {"count": 2},
    {"count": 0},
    {"cardMemory": 16000},
    {"memory": 4096, "cores": 30},
    {"count": 2, "memory": "4097"},
    {"memory": "4Gi"},
    {"memory": "1.5G"},
    {"memory": "4e9"},
    {"type": "A100"},
    {"type": "1g.10gb"},
    {"type": "mig-1c.3g.20gb", "count": 2},
]
PROFILES = [
    None,
    *({"preset": preset} for preset in PRESETS),
    {"countResource": "example.com/card", "memoryUnit": 100},
    {"preset": "volcano-vgpu", "coresResource": ""},
]


def assert_counted(stored, profile=DEFAULT_PROFILE):
    cluster = parse_shape(stored, profile)
    # No limit can stand for a claim.
    assert [e for e in uncounted_gpu_errors(cluster) if "the claim" not in e.cause] == []
    # What agrees with the gpu field has been taken out, so nothing else was added.
    assert {
        name for g in (cluster.head, *cluster.workers) for name in gpu_requests.template_limits(g)
    } <= {"cpu"}


@pytest.mark.parametrize("profile", PROFILES, ids=str)
def test_the_limits_that_are_added_for_kueue_are_the_operators(mending, profile):
    templates = (template(), template({"cpu": 1}), template(resources={"requests": {"cpu": 1}}))
    groups = [
        group(f"g{number}", gpu=gpu, template=pods)
        for number, (gpu, pods) in enumerate(itertools.product(GPUS, templates))
    ]

    assert_counted(tried(mending, *groups, head={"gpu": {"count": 1}}, gpuProfile=profile))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_policy_knows_each_preset_as_the_charts_own(plane, preset):
    shown = Api(plane.env, "default").helm("template", CHART, f"--set=gpuProfile.preset={preset}")
    own = re.search(r"gpuProfile\.preset\] :\n *(.*)", shown)[1]
    assert json.loads(own).get("countResource") == PRESETS[preset].count_resource


def test_the_limits_follow_the_charts_profile(plane):
    written = {"preset": "volcano-vgpu", "memoryUnit": 10, "countResource": "hami.io/gpu"}
    api = guarded(plane, MUTATION, f"--set-json=gpuProfile={json.dumps(written)}")
    wait_for_mutation(api)

    stored = tried(api, group(gpus=0, gpu={"memory": 4096}))

    assert_counted(stored, GpuProfile.model_validate(written).over(DEFAULT_PROFILE))


def test_a_queued_cluster_gets_the_start_parameters_that_kueue_would_write_as_null(mending):
    spec = tried(mending, group("a"), group("b", rayStartParams={"a": "b"}))["spec"]

    groups = (spec["headGroupSpec"], *spec["workerGroupSpecs"])
    assert [each["rayStartParams"] for each in groups] == [{}, {}, {"a": "b"}]


def test_a_cluster_outside_any_queue_is_stored_as_written(mending):
    written = group(gpus=0, gpu={"count": 1})

    stored = create(mending, manifest(written))

    assert stored["spec"]["workerGroupSpecs"][0]["template"] == written["template"]


def test_an_edit_of_the_gpu_field_takes_its_limits_along(mending):
    stored = create(mending, manifest(group(gpus=0, gpu={"count": 1}), metadata=QUEUED))

    edit = [{"op": "add", "path": "/spec/workerGroupSpecs/0/gpu/count", "value": 2}]
    assert_counted(mending.patch(kinds.RAY_CLUSTER, stored["metadata"]["name"], edit))


def test_without_mutation_the_refusal_names_the_limits_to_write(refusing):
    head = {"gpu": {"memory": "4Gi"}}
    with pytest.raises(CommandError, match=r"Add \{hami.io/gpu: 1, nvidia.com/gpumem: 4096\}"):
        refusing.apply(manifest(head=head, metadata=QUEUED))

    limits = {"hami.io/gpu": 1, "nvidia.com/gpumem": 4096}
    assert_counted(tried(refusing, head=head | {"template": template(limits)}))


@pytest.mark.parametrize("field", extension_fields.OF_WORKERS)
def test_without_mutation_no_edit_can_get_in_the_way_of_kueues_writes(refusing, field):
    limits = template({"hami.io/gpu": 2, "nvidia.com/gpumem": 4096})
    name = create(refusing, manifest(group(template=limits), metadata=QUEUED))["metadata"]["name"]

    edit = [{"op": "add", "path": f"/spec/workerGroupSpecs/0/{field}", "value": VALUES[field]}]
    with pytest.raises(HTTPError, match="Kueue's writes would drop"):
        refusing.patch(kinds.RAY_CLUSTER, name, edit)


def test_a_cluster_that_kubectl_ray_applied_is_safe_from_its_updates(mending):
    body, manager = manifest(group(), name="theirs"), "--field-manager=ray-kubectl-plugin"
    mending.apply(body, "--server-side", manager)
    edit = [{"op": "add", "path": "/spec/workerGroupSpecs/0/cost", "value": 2}]
    written = round_trip(mending.patch(kinds.RAY_CLUSTER, "theirs", edit))
    written["spec"]["workerGroupSpecs"].append(
        written["spec"]["workerGroupSpecs"][0] | {"groupName": "b"}
    )

    mending.kubectl("replace", manager, "-f-", stdin=json.dumps(written))

    assert mending.get(kinds.RAY_CLUSTER, "theirs")["spec"]["workerGroupSpecs"][0]["cost"] == 2
