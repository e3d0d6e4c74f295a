"""RayServices on a real API server. A test stands in for the kubelet and the agent."""

import pytest
import yaml
from requests import HTTPError

from e2e.commands import CommandError
from e2e.harness.ray_service import RayService, serve_config
from e2e.waiting import until
from raytide.meta import keys, kinds, names
from raytide.protocol.agent import REPORT_KEY, AgentReport, read_orders
from raytide.protocol.serve import ApplicationReport, ServeReport
from raytide.validation.rayservice import parse_service
from tests import factories
from tests.api.kubelet import Kubelet
from tests.api.test_kuberay_samples import DRY_RUN, SAMPLES, needs_samples


def manifest(name, api_version="ray.io/v1", **spec):
    cluster = factories.manifest(factories.group(replicas=1))["spec"]
    spec = {"serveConfigV2": serve_config(), "rayClusterConfig": cluster} | spec
    return {
        "apiVersion": api_version,
        "kind": "RayService",
        "metadata": {"name": name},
        "spec": spec,
    }


def as_agent(api, cluster, *words):
    account = f"system:serviceaccount:{api.namespace}:{names.serve_agent(cluster)}"
    return api.kubectl(*words, f"--as={account}")


def serve(service):
    """Runs the pending cluster's Pods, and reports with the agent's own rights that Serve runs."""
    api, cluster = service.api, service.cluster("pending")
    agent, head = names.serve_agent(cluster.name), cluster.head()
    Kubelet(api).run(head, *cluster.wait_for_workers(1))
    orders = until(
        "orders", lambda: read_orders(api.get(kinds.CONFIG_MAP, names.agent_orders(agent)))
    )
    app = ApplicationReport(name="model", status="RUNNING")
    said = ServeReport(order=orders.serve.id, applications=[app], head=head, healthy=[head])
    data = {"data": {REPORT_KEY: AgentReport(serve=said).model_dump_json()}}
    as_agent(
        api,
        cluster.name,
        "patch",
        "configmap",
        names.agent_report(agent),
        "--patch",
        yaml.safe_dump(data),
    )
    until(
        "its turn",
        lambda: service.status()["activeServiceStatus"]["rayClusterName"] == cluster.name,
    )
    return cluster


def selected_cluster(service):
    found = service.api.get(kinds.SERVICE, names.serve_service(service.name))
    return found["spec"]["selector"][keys.CLUSTER_LABEL]


@needs_samples
def test_kuberays_samples_are_accepted(api):
    samples, accepted = sorted(SAMPLES.glob("rayservices/*.yaml")), set()
    for sample in samples:
        for body in filter(None, yaml.safe_load_all(sample.read_text())):
            if body["kind"] == kinds.RAY_SERVICE.name:
                body["metadata"].pop("namespace", None)
                stored = api.create(kinds.RAY_SERVICE, body, **DRY_RUN)
                assert parse_service(stored).errors == (), sample.name
                accepted.add(sample)
    assert accepted == set(samples) and samples


def test_a_new_service_adopts_what_an_orphaning_delete_left(tenant):
    def made():
        found = (kinds.RAY_CLUSTER, kinds.SERVICE, kinds.SECRET, kinds.CONFIG_MAP, kinds.ROLE)
        selector = f"{keys.ORIGIN_KIND_LABEL}={kinds.RAY_SERVICE.name}"
        return {body["metadata"]["uid"] for kind in found for body in api.list(kind, selector)}

    api, service = tenant.api, RayService(tenant.api, manifest("restored")).create()
    cluster = serve(service)
    before = made(), cluster.pods().keys()
    api.kubectl("delete", "rayservice", service.name, "--cascade=orphan")

    service.create().wait_for("UpToDate")

    assert service.cluster().name == cluster.name
    assert (made(), cluster.pods().keys()) == before and not service.condition("ResourceFailure")
    api.delete(kinds.RAY_SERVICE, service.name)
    until("all of it to go with its new owner", lambda: not made())


def test_s14_a_v1alpha1_service_moves_to_a_new_cluster_with_no_gateway_crd(tenant):
    api = tenant.api
    api.apply(manifest("old-form", "ray.io/v1alpha1", rayClusterDeletionDelaySeconds=0))
    service = RayService(api, manifest("old-form"))
    old = serve(service)
    assert selected_cluster(service) == old.name
    with pytest.raises(CommandError, match="forbidden"):
        orders = names.agent_orders(names.serve_agent(old.name))
        as_agent(api, old.name, "patch", "configmap", orders, "--patch", '{"data": {"a": "b"}}')

    service.release(serve_config("v2"), "v2")
    assert service.wait_for("UpgradeInProgress") and service.status()["upgrade"]["old"]["inService"]
    new = serve(service)
    until("the old cluster to go", lambda: service.clusters() == [new.name])
    assert selected_cluster(service) == new.name
    until(
        "its agent's Secret to go", lambda: not api.get(kinds.SECRET, names.serve_agent(old.name))
    )

    api.delete(kinds.RAY_SERVICE, service.name)
    until("the service to go", lambda: service.body() is None)
    assert not service.clusters()


def test_an_incremental_service_says_that_the_gateway_api_is_missing(tenant):
    options = {"stepSizePercent": 5, "intervalSeconds": 1, "gatewayClassName": "istio"}
    strategy = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": options}
    body = manifest("no-gateway", upgradeStrategy=strategy)
    body["spec"]["rayClusterConfig"]["enableInTreeAutoscaling"] = True
    service = RayService(tenant.api, body).create()
    assert "CRDs are not installed" in service.wait_for("ResourceFailure")["message"]
    tenant.api.delete(kinds.RAY_SERVICE, service.name)


def test_managed_by_is_checked_and_cannot_change(api):
    with pytest.raises(HTTPError, match="Unsupported value"):
        RayService(api, manifest("other", managedBy="example.com/other")).create()
    service = RayService(api, manifest("multi", managedBy=names.MULTIKUEUE)).create()
    with pytest.raises(HTTPError, match="managedBy cannot be changed"):
        service.edit(managedBy="ray.io/kuberay-operator")
