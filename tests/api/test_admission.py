"""What `kubectl apply` accepts and refuses, with no operator involved."""

import contextlib

import pytest
import yaml

from e2e import paths
from e2e.commands import CommandError
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.ray_job import RayJob
from e2e.harness.ray_service import RayService
from tests.api.conftest import Tenant
from tests.factories import group, manifest

NO_CONTAINER = {"spec": {"containers": []}}
GROUP = "spec.workerGroupSpecs[0]"

BAD = {
    "min above max": (manifest(group(minReplicas=3, maxReplicas=2)), f"{GROUP}.minReplicas"),
    "duplicate group": (
        manifest(group("a"), group("a")),
        'spec.workerGroupSpecs[1]: Duplicate value: {"groupName":"a"}',
    ),
    "no container": (manifest(group(template=NO_CONTAINER)), f"{GROUP}.template.spec.containers"),
    "no containers field": (
        manifest(head={"template": {"spec": {}}}),
        "spec.headGroupSpec.template.spec.containers: Required",
    ),
    "name too long": (manifest(name="n" * 54), "metadata.name: Too long"),
    "name with a dot": (manifest(name="a.b"), "metadata.name"),
    "negative replicas": (manifest(group(replicas=-1)), f"{GROUP}.replicas"),
    "absurd replicas": (manifest(group(replicas=10**6)), f"{GROUP}.replicas"),
    "negative timeout": (manifest(group(idleTimeoutSeconds=-1)), f"{GROUP}.idleTimeoutSeconds"),
    "the head's group name": (manifest(group("headgroup")), f"{GROUP}.groupName"),
    "group name with a space": (manifest(group("a b")), f"{GROUP}.groupName"),
    "misspelt field": (manifest(group(maxReplica=2)), f"{GROUP}.maxReplica"),
    "unquoted flag": (manifest(group(rayStartParams={"num-cpus": 1})), "rayStartParams.num-cpus"),
    "too many groups": (manifest(*(group(f"g{n}") for n in range(257))), "spec.workerGroupSpecs"),
}


@pytest.mark.parametrize(("body", "field"), BAD.values(), ids=BAD)
def test_a_bad_manifest_is_refused_by_field(api, body, field):
    with pytest.raises(CommandError) as refusal:
        api.apply(body)
    assert field in str(refusal.value).partition("exited with")[2]


@pytest.fixture(scope="module")
def team(plane_with_pod_groups, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Tenant(plane_with_pod_groups, tmp_path_factory.mktemp("team"), stack)


@pytest.mark.parametrize("path", sorted(paths.ROOT.glob("deploy/examples/*")), ids=lambda p: p.name)
def test_each_example_is_accepted_and_gets_its_pods(team, path):
    *others, manifest = yaml.safe_load_all(path.read_text())
    for each in (*others, manifest):
        team.api.apply(each)
    if manifest["kind"] == "RayCronJob":
        name = f"raycronjob/{manifest['metadata']['name']}"
        team.api.kubectl("wait", "--for=condition=SpecValid", name)
        return
    if manifest["kind"] == "RayService":
        cluster = RayService(team.api, manifest).cluster("pending")
    elif manifest["kind"] == "RayJob":
        cluster = RayJob(team.api, manifest).cluster()
    else:
        cluster = RayCluster(team.api, manifest)
    wanted = sum(g.get("replicas", 0) for g in cluster.manifest["spec"]["workerGroupSpecs"])
    cluster.wait_for("SpecValid")
    assert len(cluster.pods()) == 1 + wanted
    assert cluster.condition("FieldsIgnored") == {}


def test_server_side_apply_leaves_an_omitted_replicas_alone(api):
    cluster = RayCluster(api, manifest(group("a"), group("b")))
    cluster.apply("--server-side")
    cluster.edit_group(1, replicas=4)
    cluster.manifest["spec"]["workerGroupSpecs"][1]["maxReplicas"] = 9
    cluster.apply("--server-side")
    assert (cluster.group(1)["replicas"], cluster.group(1)["maxReplicas"]) == (4, 9)


def test_a_template_keeps_fields_that_we_do_not_know(api):
    body = manifest()
    body["spec"]["headGroupSpec"]["template"]["spec"]["fromTheFuture"] = {"a": [1]}
    cluster = RayCluster(api, body)
    cluster.apply()
    assert cluster.body()["spec"]["headGroupSpec"] == body["spec"]["headGroupSpec"]
