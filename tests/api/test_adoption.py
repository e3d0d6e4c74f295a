"""Taking over what another operator made, under a CRD that lacks our fields."""

import contextlib

import pytest
import yaml

from e2e import control_plane, paths
from e2e.harness.api import Api
from e2e.waiting import until
from raytide.api import crd
from raytide.meta import kinds
from tests.api.conftest import Tenant, TestedCluster
from tests.factories import group, manifest, template

# Longer than 50 characters, which KubeRay cuts from the front.
NAME = "abc" + "n" * 50
CLUSTER_CRD = paths.ROOT / "crds" / "ray.io_rayclusters.yaml"


@pytest.fixture
def tenant(tier, tmp_path):
    definition = crd.definition()
    status = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]
    del status["default"], status["properties"]["crdRevision"], status["properties"]["workerGroups"]
    (path := tmp_path / "crd.yaml").write_text(yaml.safe_dump(definition))
    with tier("API"), contextlib.ExitStack() as stack:
        plane = stack.enter_context(control_plane.running(audit=True, crds=[path]))
        yield Tenant(plane, tmp_path, stack)


def as_kuberay_left_it(cluster):
    owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": NAME, "controller": True}
    owners = [owner | {"uid": cluster.body()["metadata"]["uid"]}]

    def create(kind, name, labels, **fields):
        labels = {"ray.io/cluster": NAME, **labels}
        metadata = {"name": name, "labels": labels, "ownerReferences": owners}
        return cluster.api.create(kind, {"metadata": metadata, **fields})

    head = template(env=[{"name": "RAY_AUTH_MODE", "value": "token"}])["spec"]
    head["containers"].append({"name": "autoscaler", "image": "ray:test"})
    create(kinds.POD, "head", {"ray.io/node-type": "head", "ray.io/group": "headgroup"}, spec=head)
    create(kinds.POD, "worker", {"ray.io/node-type": "worker", "ray.io/group": "gpu"}, **template())
    create(kinds.SECRET, NAME[-50:], {}, stringData={"auth_token": "theirs"})
    return create(kinds.SERVICE, f"{NAME}-head-svc", {}, spec={"ports": [{"port": 6379}]})


def test_nothing_restarts_and_the_token_and_the_address_are_kept(tenant):
    tenant.operator.terminate()
    options = {"upgradeStrategy": {"type": "Recreate"}, "authOptions": {"mode": "token"}}
    cluster = tenant.create(group(replicas=1), name=NAME, autoscaled=True, **options)
    service = as_kuberay_left_it(cluster)
    cluster.kubelet.run("head", "worker")

    tenant.operator.start()

    cluster.wait_for("Ready")
    assert "rollingUpdate" in cluster.wait_for("CRDOutdated")["message"]
    assert (
        "takes over"
        in cluster.wait_for("AutoscalerReady", reason="RayAutoscalerRunning")["message"]
    )
    after = tenant.api.get(kinds.SERVICE, f"{NAME}-head-svc")
    assert after["spec"]["clusterIP"] == service["spec"]["clusterIP"] != "None"
    cluster.edit_group(replicas=2)
    (new,) = cluster.wait_for_workers(2).keys() - {"worker"}
    assert f"'name': '{NAME[-50:]}'" in str(cluster.workers()[new]["spec"]["containers"][0]["env"])

    tenant.api.kubectl("replace", "--filename", CLUSTER_CRD)

    until("our CRD to serve", lambda: cluster.status().get("crdRevision"))
    cluster.settle()
    assert cluster.condition("CRDOutdated") == {} and cluster.status()["workerGroups"]
    assert cluster.pods().keys() == {"head", "worker", new}
    assert len(cluster.writes("patch", "rayclusters")) < 12

    cluster.edit_group(template=template(image="ray:next"))

    until(
        "an edit to reach adopted Pods too", lambda: not {"head", "worker"} & cluster.pods().keys()
    )


def test_a_cluster_that_kuberay_would_not_clean_out_of_redis_keeps_its_keys(new_tenant):
    tenant = new_tenant()
    tenant.operator.terminate()
    redis = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}
    cluster = tenant.create(group(replicas=1), name=NAME, **redis)
    as_kuberay_left_it(cluster)
    tenant.operator.start()
    cluster.settle()
    cluster.settle()
    metadata = cluster.body()["metadata"]
    assert metadata["annotations"] == {"raytide.io/keep-redis-data": "true"}
    assert "finalizers" not in metadata


def test_a_crd_that_still_stores_v1alpha1_is_replaced_in_one_step(tier, tmp_path):
    earlier = crd.definition()
    earlier["spec"]["versions"] = [earlier["spec"]["versions"][1] | {"storage": True}]
    (path := tmp_path / "crd.yaml").write_text(yaml.safe_dump(earlier))
    old = manifest(group(replicas=1), name="old") | {"apiVersion": "ray.io/v1alpha1"}
    with tier("API"), contextlib.ExitStack() as stack:
        plane = stack.enter_context(control_plane.running(audit=True, crds=[path]))
        cluster = TestedCluster(Api(plane.env).new_namespace("old"), old, plane.audit_log)
        cluster.apply()

        cluster.api.kubectl("replace", "--filename", CLUSTER_CRD)

        until("v1 to be served", lambda: cluster.api.get(kinds.RAY_CLUSTER, "old"))
        Tenant(plane, tmp_path, stack, also_watching=cluster.api.namespace)
        cluster.run_all(1)
