"""`raytide preflight` against clusters as KubeRay leaves them."""

import json
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from e2e import control_plane
from e2e.harness.api import Api
from e2e.kubectl import wait_for_crds
from e2e.waiting import until
from raytide.api import crd
from raytide.meta import keys, kinds, names
from raytide.meta.owners import owner_reference
from raytide_cli.main import app
from raytide_cli.migration.survey import CRD
from tests.factories import group, manifest
from tests.unit.cli.service_manifests import service

OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def foreign_crd(kind, version="v1"):
    entry = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": OPEN}}
    spec = {"group": names.GROUP, "scope": "Namespaced", "versions": [entry]}
    spec["names"] = {"kind": kind.name, "plural": kind.plural}
    return {"metadata": {"name": f"{kind.plural}.{names.GROUP}"}, "spec": spec}


@pytest.fixture(scope="module")
def plane(tier):
    """Starts a control plane whose RayCluster CRD is not ours, and once stored v1alpha1."""
    with tier("API"), control_plane.running() as running:
        api = Api(running.env)
        old = api.create(CRD, foreign_crd(kinds.RAY_CLUSTER, "v1alpha1"))
        versions = foreign_crd(kinds.RAY_CLUSTER)["spec"]["versions"]
        versions.append(old["spec"]["versions"][0] | {"storage": False})
        api.patch(CRD, old["metadata"]["name"], {"spec": {"versions": versions}})
        for kind in (kinds.RAY_JOB, kinds.RAY_SERVICE):
            api.create(CRD, foreign_crd(kind))
        wait_for_crds(api.kubectl)
        yield running


def run(api, *arguments, kubeconfig=None):
    kubeconfig = str(kubeconfig or api.env["KUBECONFIG"])
    arguments = ["preflight", "--kubeconfig", kubeconfig, *arguments]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def report(api, **options):
    return json.loads(run(api, "-n", api.namespace, "-o", "json", **options).stdout)


def messages(cluster):
    return [finding["message"] for finding in cluster["findings"]]


def add_pod(
    api, cluster, group_name, *, env=(), first=(), sidecars=(), labels=None, owned=True, **spec
):
    name, node_type = cluster["metadata"]["name"], "worker"
    if group_name == names.HEAD_GROUP:
        node_type = "head"
    owner = {"apiVersion": names.API_VERSION, "kind": names.KIND, "controller": True}
    owner |= {"name": name, "uid": cluster["metadata"]["uid"]}
    fixed = {keys.CLUSTER_LABEL: name, keys.GROUP_LABEL: group_name}
    metadata = {
        "name": f"{name}-{group_name}{'' if owned else '-stray'}",
        "labels": fixed | {keys.NODE_TYPE_LABEL: node_type} | (labels or {}),
        "ownerReferences": [owner] if owned else [],
    }
    variables = [{"name": key, "value": value} for key, value in dict(env).items()]
    containers = [{"name": name, "image": "proxy:test"} for name in first]
    containers.append({"name": "ray", "image": "ray:test", "env": variables})
    containers += ({"name": sidecar, "image": "ray:test"} for sidecar in sidecars)
    api.create(kinds.POD, {"metadata": metadata, "spec": {"containers": containers, **spec}})


def reader_of_clusters(api, folder):
    """Writes a kubeconfig whose second context may only list one namespace's RayClusters."""
    api.kubectl("create", "role", "reader", "--verb=list", "--resource=rayclusters.ray.io")
    account = f"{api.namespace}:default"
    api.kubectl("create", "rolebinding", "reader", "--role=reader", f"--serviceaccount={account}")
    config = yaml.safe_load(Path(api.env["KUBECONFIG"]).read_text())
    token = api.kubectl("create", "token", "default").strip()
    config["users"].append({"name": "reader", "user": {"token": token}})
    context = config["contexts"][0]["context"] | {"user": "reader"}
    config["contexts"].append({"name": "reader", "context": context})
    (path := folder / "kubeconfig").write_text(yaml.safe_dump(config))
    return path


def test_a_plain_cluster_keeps_its_auth_and_changes_autoscaler_at_the_next_restart(api):
    cluster = api.create(kinds.RAY_CLUSTER, manifest(group(), autoscaled=True))
    usage = {"RAY_USAGE_STATS_EXTRA_TAGS": "x"}
    add_pod(api, cluster, "headgroup", sidecars=["autoscaler"], env=usage)
    add_pod(api, cluster, "gpu")

    (found,) = report(api)["clusters"]
    shown = run(api, "-n", api.namespace)

    assert (found["autoscalerNow"], found["autoscalerNext"]) == ("Ray", "Raytide")
    assert (found["authMode"], found["findings"]) == ("unset", [])
    assert "autoscaler: Ray now, Raytide after the next head restart" in shown.stdout
    assert shown.exit_code == 0


def test_it_names_what_new_pods_would_lack_and_no_values(api):
    body = manifest(group(), metadata={"labels": {"volcano.sh/queue-name": "q"}}, newerField=1)
    cluster = api.create(kinds.RAY_CLUSTER, body)
    env = {"PROXY": "hunter2", "FQ_RAY_IP": "head.other.domain"}
    add_pod(api, cluster, "gpu", env=env, sidecars=["logs"], labels={"a": "b"}, schedulerName="v")
    add_pod(api, cluster, "removed")
    add_pod(api, cluster, "gpu", owned=False)

    ignored, unknown, stray, lacking, address, removed = messages(report(api)["clusters"][0])

    assert ignored.startswith("metadata.labels[volcano.sh/queue-name]")
    assert unknown.startswith("spec.newerField")
    assert stray.endswith("demo-gpu-stray")
    assert lacking.endswith(": container logs, label a, schedulerName v, variable PROXY")
    assert address.endswith("check clusterDomain")
    assert removed == "group removed is not in the spec: its 1 Pod(s) will be deleted"


def test_rays_container_is_found_behind_a_meshs_proxy(api):
    cluster = api.create(kinds.RAY_CLUSTER, manifest(group()))
    env = {"FQ_RAY_IP": "head.other.domain", "KUBERAY_GEN_RAY_START_CMD": "ray start"}
    add_pod(api, cluster, "gpu", env=env, first=["istio-proxy"])

    assert "not head.other.domain: check clusterDomain" in run(api, "-n", api.namespace).stdout


def test_a_spec_of_the_wrong_type_fails_only_its_own_cluster(api):
    api.create(kinds.RAY_CLUSTER, manifest(name="good"))
    for name, spec in {"text": "a", "groups": {"workerGroupSpecs": [1]}}.items():
        api.create(kinds.RAY_CLUSTER, manifest(name=name) | {"spec": spec, "status": [1]})

    blocked = {c["name"]: bool(c["findings"]) for c in report(api)["clusters"]}
    arguments = ["why", "-n", api.namespace, "--kubeconfig", str(api.env["KUBECONFIG"]), "-ojson"]
    found = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    api.kubectl("delete", "rayclusters", "--all")

    assert blocked == {"good": False, "text": True, "groups": True}
    invalid = [c["name"] for c in found["items"] if "InvalidSpec" in str(c["problems"])]
    assert invalid == ["groups", "text"]


def test_a_batch_scheduler_is_kept_by_a_setting(api):
    cluster = api.create(kinds.RAY_CLUSTER, manifest())
    add_pod(api, cluster, "headgroup", schedulerName="yunikorn")

    assert "batchScheduler to yunikorn" in run(api, "-n", api.namespace).stdout
    assert "changes:" not in run(api, "-n", api.namespace, "--batch-scheduler=yunikorn").stdout


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (manifest(tlsOptions={"enabled": True}), "spec.tlsOptions"),
        (manifest(group(), group()), "spec.workerGroupSpecs[0].groupName"),
    ],
)
def test_a_cluster_that_we_would_not_run_blocks_the_move(api, body, field):
    add_pod(api, api.create(kinds.RAY_CLUSTER, body), "headgroup")

    shown = run(api, "-n", api.namespace)

    assert shown.exit_code == 1
    assert f"blocks: {field}: " in shown.stdout


def test_a_service_moves_with_its_cluster_unless_it_is_being_upgraded(api):
    body = service(group(gpus=0, maxReplicas=9))
    body["status"] = {"observedGeneration": 1, "activeServiceStatus": {"rayClusterName": "demo"}}
    uid = api.create(kinds.RAY_SERVICE, body)["metadata"]["uid"]
    made = {"labels": {keys.ORIGIN_KIND_LABEL: "RayService"}}
    made["ownerReferences"] = [owner_reference("shop", uid, "RayService")]
    api.create(kinds.RAY_CLUSTER, manifest(group(gpus=0, maxReplicas=4), metadata=made))

    found, shown = report(api), run(api, "-n", api.namespace)
    pending = {"pendingServiceStatus": {"rayClusterName": "next"}}
    api.patch(kinds.RAY_SERVICE, "shop", {"status": pending})
    upgrading = run(api, "-n", api.namespace)

    (ignored,) = messages(found["rayServices"][0])
    assert ignored.startswith("maxReplicas of group gpu is 9 in the spec, and 4 in the cluster")
    assert (found["kubeRayNamespaces"], found["watchNamespaces"]) == ({}, [api.namespace])
    assert found["rayServiceCrd"]["installed"] == "KubeRay"
    assert "--set rayServices.run=always" in shown.stdout and shown.exit_code == 0
    assert "blocks: an upgrade is in progress" in upgrading.stdout and upgrading.exit_code == 1


def test_a_namespace_with_jobs_moves_and_each_says_what_becomes_of_it(api):
    running = {"jobDeploymentStatus": "Running", "rayClusterName": "demo", "dashboardURL": "d:8265"}
    spec = {"entrypoint": "true", "rayClusterSpec": manifest()["spec"]}
    api.create(kinds.RAY_JOB, {"metadata": {"name": "train"}, "spec": spec, "status": running})
    api.create(kinds.RAY_JOB, {"metadata": {"name": "garbled"}, "spec": "a", "status": [1]})
    api.create(kinds.RAY_CLUSTER, manifest(metadata={"labels": {keys.ORIGIN_KIND_LABEL: "RayJob"}}))

    found, shown = report(api), run(api, "-n", api.namespace)
    api.kubectl("delete", "rayjobs", "--all")

    garbled, train = found["rayJobs"]
    assert (found["kubeRayNamespaces"], found["watchNamespaces"]) == ({}, [api.namespace])
    assert garbled["findings"] and "only watched" in train["takeover"]
    assert not found["clusters"][0]["staysOnKubeRay"]
    assert "--set rayJobs.run=always" in shown.stdout and shown.exit_code == 0


def test_with_few_rights_it_says_what_it_could_not_see(api, tmp_path):
    api.create(kinds.RAY_CLUSTER, manifest())
    kubeconfig = reader_of_clusters(api, tmp_path)

    def as_reader(*arguments):
        return run(api, "--context=reader", "-o", "json", *arguments, kubeconfig=kubeconfig)

    found = json.loads(until("the Role", lambda: as_reader("-n", api.namespace).stdout))
    everywhere = as_reader()

    assert found["crd"]["installed"] == found["clusters"][0]["authMode"] == "unknown"
    assert any("may not read rayjobs" in note for note in found["notes"])
    assert everywhere.exit_code == 2
    assert "Name a namespace with -n" in everywhere.stderr


@pytest.mark.parametrize("content", [None, "", "just text", "a: [", "- a"])
def test_an_unusable_kubeconfig_is_an_error(api, tmp_path, content):
    path = tmp_path / "kubeconfig"
    if content is not None:
        path.write_text(content)

    shown = run(api, kubeconfig=path)

    assert (shown.exit_code, shown.stdout) == (2, "")
    assert "error: " in shown.stderr


def test_it_follows_the_replacement_of_the_crd(api):
    """This test comes last in the file, because it changes the CRD for good."""
    before = report(api)["crd"]

    name, ours = crd.definition()["metadata"]["name"], crd.definition()
    api.within(None).patch(CRD, name, {"status": {"storedVersions": ["v1"]}}, part="status")
    api.kubectl("replace", "--filename=-", stdin=json.dumps(ours))

    assert (before["installed"], before["storesV1alpha1"]) == ("KubeRay", True)
    assert "rollingUpdate" in before["featuresOff"]
    assert report(api)["crd"] == {
        "installed": "Raytide",
        "featuresOff": [],
        "storesV1alpha1": False,
    }
