"""The admission policies on RayServices and their clusters. test_own_fields.py has shared cases."""

import copy
import itertools
import json

import pytest
from requests import HTTPError

from e2e.harness.ray_service import RayService, serve_config
from e2e.harness.release import CHART
from e2e.waiting import until
from raytide.api.rayservice import strategy
from raytide.api.rayservice.spec import EXTENSION_FIELDS
from raytide.meta import keys, kinds
from tests.api.test_job_policies import without_templates
from tests.api.test_own_fields import (
    MUTATION,
    QUEUED,
    VALUES,
    assert_counted,
    guard,
    guarded,
    wait_for_mutation,
)
from tests.api.test_own_fields import WITH_ONE as CLUSTERS
from tests.api.test_own_fields import after_typed_write as after_typed_write_of_cluster
from tests.api.test_own_fields import tried as tried_cluster
from tests.api.test_sidecar_rights import create_with_sidecar, patch_error
from tests.factories import group, manifest, template
from tests.go_types import round_trip as round_trip_cluster


def service_manifest(*groups, name="model", metadata=None, cluster=None, **spec):
    """Returns a RayService whose cluster has these groups. `cluster` adds to that one's spec."""
    own = {"rayClusterConfig": manifest(*groups, **cluster or {})["spec"]}
    spec = {"serveConfigV2": serve_config()} | own | spec
    metadata = {"name": name} | (metadata or {})
    return {"apiVersion": "ray.io/v1", "kind": "RayService", "metadata": metadata, "spec": spec}


# Values that Go would leave out are among them, since each means something.
OF_STRATEGY = {
    "maxSurge": "25%",
    "maxUnavailable": 1,
    "minReadySeconds": 0,
    "progressDeadlineSeconds": 60,
    "minDrainSeconds": 1,
    "drainTimeoutSeconds": 0,
    "revertFailedConfig": False,
}
ROLLING = {"type": "Rolling"}
OF_SERVICE = {"disruptionBudget": {}, "upgradeStrategy": ROLLING | OF_STRATEGY}
# By the words that a refusal has for it, a RayService with one field of each place.
WITH_ONE = {
    **{f: service_manifest(group(), **{f: OF_SERVICE[f]}) for f in EXTENSION_FIELDS},
    **{
        f"upgradeStrategy.{f}": service_manifest(
            group(), upgradeStrategy=ROLLING | {f: OF_STRATEGY[f]}
        )
        for f in strategy.EXTENSION_FIELDS
    },
    "gpuProfile": service_manifest(rayClusterConfig=CLUSTERS["gpuProfile"]["spec"]),
    "autoscalerOptions.maxGPUs": service_manifest(rayClusterConfig=CLUSTERS["maxGPUs"]["spec"]),
    "headGroupSpec.gpu": service_manifest(rayClusterConfig=CLUSTERS["head.gpu"]["spec"]),
    "group gpu": service_manifest(rayClusterConfig=CLUSTERS["cost"]["spec"]),
}
_numbers = itertools.count()


@pytest.fixture(scope="module")
def refusing(plane):
    api = guarded(plane)
    until("the policies", lambda: not tried(api, cluster={"head": {"gpu": {"count": 1}}}))
    until("the policies", lambda: not tried(api, group(cost=1)))
    until("the policies", lambda: after_typed_write(api) is None)
    return api


@pytest.fixture(scope="module")
def mending(plane):
    api = guarded(plane, MUTATION)

    def mends_a_new_service():
        stored = tried(api, group(gpus=0, gpu={"count": 1}))
        workers = str(stored and groups_of(stored))
        return "hami.io/gpu" in workers and "rayStartParams" in workers

    until("the policies", mends_a_new_service)
    until("the policies", lambda: "disruptionBudget" in (after_typed_write(api) or {}))
    return api


def round_trip(body):
    """Returns what a client with KubeRay's Go types makes of a RayService."""
    body = copy.deepcopy(body)
    spec = body["spec"]
    spec["rayClusterConfig"] = round_trip_cluster({"spec": spec["rayClusterConfig"]})["spec"]
    for field in EXTENSION_FIELDS:
        spec.pop(field, None)
    for field in strategy.EXTENSION_FIELDS:
        spec.get("upgradeStrategy", {}).pop(field, None)
    return body


def tried(api, *groups, **spec):
    try:
        body = service_manifest(*groups, metadata=QUEUED, **spec)
        return api.create(kinds.RAY_SERVICE, body, dryRun="All")
    except HTTPError:
        return None


def after_typed_write(api):
    try:
        return finalized(api, create(api, WITH_ONE["disruptionBudget"]))["spec"]
    except HTTPError:
        return None


def create(api, body):
    metadata = body["metadata"] | {"name": f"s{next(_numbers)}"}
    return api.create(kinds.RAY_SERVICE, body | {"metadata": metadata})


def edit(api, stored, patch):
    return api.patch(kinds.RAY_SERVICE, stored["metadata"]["name"], patch)


def groups_of(service):
    return service["spec"]["rayClusterConfig"]["workerGroupSpecs"]


def finalized(api, stored):
    """Writes all of it back with a finalizer, as a Go controller does."""
    body = round_trip(stored)
    body["metadata"]["finalizers"] = ["example.com/mine"]
    return api.replace(kinds.RAY_SERVICE, body)


def admitted(api, stored):
    """Patches it as Kueue does, whose types lack priority too."""
    groups = groups_of(round_trip(stored))
    for workers in groups:
        workers["template"]["metadata"] = {"labels": {"kueue.x-k8s.io/podset": "a"}}
        workers.pop("priority", None)
    cluster = {"suspend": False, "workerGroupSpecs": groups}
    return edit(api, stored, {"spec": {"rayClusterConfig": cluster}})


@pytest.mark.parametrize("words", WITH_ONE)
def test_a_typed_write_keeps_each_field_or_is_refused_with_its_name(mending, refusing, words):
    before = create(mending, WITH_ONE[words])
    specs = (each["spec"] for each in (before, finalized(mending, before), round_trip(before)))
    written, kept, dropped = map(without_templates, specs)
    assert written == kept != dropped

    with pytest.raises(HTTPError, match=f"would drop fields .*{words}"):
        finalized(refusing, create(refusing, WITH_ONE[words]))


def test_a_typed_edit_of_the_strategy_alone_is_no_removal_on_purpose(mending, refusing):
    def with_new_cluster(api):
        body = round_trip(service_manifest(group()))
        body["spec"]["upgradeStrategy"] = ROLLING | OF_STRATEGY
        body = round_trip(create(api, body))
        body["spec"]["upgradeStrategy"]["type"] = "NewCluster"
        return api.replace(kinds.RAY_SERVICE, body)["spec"]["upgradeStrategy"]

    assert with_new_cluster(mending) == {"type": "NewCluster"} | OF_STRATEGY
    with pytest.raises(HTTPError, match=r"upgradeStrategy\.maxSurge"):
        with_new_cluster(refusing)


def test_kueue_counts_a_gpu_field_and_its_admission_keeps_every_field(mending):
    own = {field: VALUES[field] for field in ("gpu", "cost", "spareReplicas", "rollingUpdate")}
    groups = [group(f"g{number}", gpus=0, priority=number, **own) for number in range(9)]
    cluster = {"head": {"gpu": {"count": 1}}, "suspend": True}
    body = service_manifest(*groups, cluster=cluster, metadata=QUEUED, **OF_SERVICE)
    before = create(mending, body)

    after = admitted(mending, before)

    before["spec"]["rayClusterConfig"]["suspend"] = False
    assert without_templates(after["spec"]) == without_templates(before["spec"])
    cluster = after["spec"]["rayClusterConfig"]
    assert_counted({"metadata": {"name": "c"} | QUEUED, "spec": cluster})
    assert all(g["rayStartParams"] == {} for g in (cluster["headGroupSpec"], *groups_of(after)))


def test_without_mutation_a_queued_service_is_refused_only_what_kueue_would_lose(refusing):
    with pytest.raises(HTTPError, match="Kueue's writes would drop"):
        create(refusing, service_manifest(group(cost=1), metadata=QUEUED))
    head = {"gpu": {"count": 2}}
    with pytest.raises(HTTPError, match=r"Add \{hami.io/gpu: 2\}"):
        create(refusing, service_manifest(cluster={"head": head}, metadata=QUEUED))

    cluster = {"head": head | {"template": template({"hami.io/gpu": 2})}, "suspend": True}
    body = service_manifest(group(), cluster=cluster, metadata=QUEUED, **OF_SERVICE)
    spec = admitted(refusing, create(refusing, body))["spec"]
    assert OF_SERVICE.items() <= spec.items() and "gpu" in spec["rayClusterConfig"]["headGroupSpec"]


def test_the_annotation_needs_no_policy(refusing):
    text = json.dumps({"disruptionBudget": {}, "upgradeStrategy": OF_STRATEGY})
    metadata = {"annotations": {keys.SPEC_ANNOTATION: text}} | QUEUED
    stored = create(refusing, service_manifest(group(), metadata=metadata, upgradeStrategy=ROLLING))
    after = finalized(refusing, admitted(refusing, stored))
    assert after["metadata"]["annotations"][keys.SPEC_ANNOTATION] == text


@pytest.mark.parametrize("api", ["mending", "refusing"])
def test_a_field_or_the_whole_strategy_can_be_removed_on_purpose(request, api):
    api, body = request.getfixturevalue(api), round_trip(service_manifest(group()))
    body["spec"] |= OF_SERVICE
    stored = create(api, body)

    patch = {"disruptionBudget": None, "upgradeStrategy": {"maxSurge": None}}
    spec = edit(api, stored, {"spec": patch})["spec"]
    assert "disruptionBudget" not in spec and "maxSurge" not in spec["upgradeStrategy"]
    assert "upgradeStrategy" not in edit(api, stored, {"spec": {"upgradeStrategy": None}})["spec"]


@pytest.mark.parametrize("options", [(), (MUTATION,)], ids=["refusing", "mending"])
def test_the_operator_makes_a_queued_services_cluster_and_removes_a_field(new_tenant, options):
    """Its templates look as Go writes them, so only the new hash tells the operator's write."""
    api = new_tenant("--ray-services=always").api
    body = round_trip(service_manifest(group(), metadata=QUEUED, suspend=True))
    groups_of(body)[0]["cost"] = 2
    service = RayService(api, body).create()
    guard(api, *options)
    if options:
        wait_for_mutation(api)
    else:
        until("the policies", lambda: not tried_cluster(api, group(cost=1)))
        until("the policies", lambda: not after_typed_write_of_cluster(api))

    service.edit(suspend=False)
    cluster = service.cluster("pending")
    assert cluster.group()["cost"] == 2
    assert QUEUED["labels"].items() <= cluster.body()["metadata"]["labels"].items()

    removal = [{"op": "remove", "path": "/spec/rayClusterConfig/workerGroupSpecs/0/cost"}]
    api.patch(kinds.RAY_SERVICE, service.name, removal)
    until("the cluster to lose the field", lambda: "cost" not in cluster.group())


def test_an_autoscaler_may_write_none_of_a_services_annotations(new_tenant):
    tenant = new_tenant()
    only = (
        "--show-only=templates/admission.yaml",
        f"--set=watchNamespaces={{{tenant.api.namespace}}}",
    )
    tenant.api.kubectl("apply", "-f-", stdin=tenant.api.helm("template", "raytide", CHART, *only))
    cluster = create_with_sidecar(tenant, group())
    until("the policy", lambda: patch_error(cluster, "/metadata/labels/a", "b", "--dry-run=server"))

    for key in (
        *(keys.SERVICE_UID_ANNOTATION, keys.REVISION_ANNOTATION, keys.CONFIG_HASH_ANNOTATION),
        *(keys.PROXY_ANNOTATION, keys.DELETE_AFTER_ANNOTATION),
    ):
        path = f"/metadata/annotations/{key.replace('/', '~1')}"
        assert "may change no annotation" in patch_error(cluster, path, "a")
