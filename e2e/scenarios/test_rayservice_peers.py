"""RayServices with the real Traefik and Kueue."""

import time

import pytest

from e2e import peers
from e2e.harness.history import History
from e2e.harness.load import Load
from e2e.harness.ray_service import GPU, RayService
from e2e.scenarios import services
from e2e.scenarios.manifests import group, ray_service
from e2e.scenarios.schedulers import running_or_skip
from e2e.scenarios.services import assert_no_request_failed, config
from e2e.waiting import until
from raytide.meta import keys, kinds

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def test_an_incremental_upgrade_moves_requests_through_traefik(
    kubernetes, services_api, serve_image
):
    options = {"maxSurgePercent": 50, "stepSizePercent": 25, "intervalSeconds": 3}
    options["gatewayClassName"] = peers.traefik.GATEWAY_CLASS
    strategy = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": options}
    spec = {"upgradeStrategy": strategy, "rayClusterDeletionDelaySeconds": 5}
    with running_or_skip(peers.traefik.running(kubernetes)):
        service = RayService(services_api, ray_service(serve_image, config("v1", 2), **spec))
        service.create().wait_for("Ready")
        with Load(services_api, peers.traefik.ADDRESS, ["fresh"], port=80) as load:
            load.wait_for("v1")
        routes = History(services_api, kinds.HTTP_ROUTE)

        with Load(services_api, peers.traefik.ADDRESS, port=80) as load:
            services.release(service, config("v2", 2), "v2")
            services.release(service, config("broken", 2), "broken", "RolledBack")
            load.wait_for("v2", since=time.time())

        new = f"{service.cluster().name}-serve-svc"
        backends = (b for c in routes.changes for b in c.body["spec"]["rules"][0]["backendRefs"])
        weights = dict.fromkeys(b["weight"] for b in backends if b["name"] == new and b["weight"])
        assert list(weights) == [25, 50, 75, 100]
        assert_no_request_failed(load)
        last_of_old = max(result.start for result in load.results if result.version == "v1")
        assert load.wait_for("v2").end < last_of_old
        assert services_api.get(kinds.SERVICE, "model-serve-svc") is None
        service.api.kubectl("delete", "rayservice", service.name)


def test_kueue_admits_a_service_and_takes_its_gpus_back(kubernetes, services_api, serve_image):
    fixed, cluster = group(replicas=1), {"autoscaled": False}
    strategy = {"type": "Rolling", "maxUnavailable": 1}
    manifest = ray_service(
        serve_image, config("v1"), fixed, cluster=cluster, upgradeStrategy=strategy
    )
    manifest["metadata"]["labels"] = {keys.KUEUE_QUEUE_LABEL: "team"}
    with running_or_skip(peers.kueue.running(kubernetes)) as kueue:
        queue = services_api.namespace
        kueue.cluster_queue(queue, {"cpu": 100, "memory": "100Gi", GPU: 0})
        kueue.local_queue(queue, "team", queue)
        service = RayService(services_api, manifest).create()
        until(
            "Kueue's reason",
            lambda: GPU in service.condition("ApplicationsRunning").get("message", ""),
        )
        cluster = service.cluster("pending")
        assert not cluster.pods()

        kueue.cluster_queue(queue, {"cpu": 100, "memory": "100Gi", GPU: 1})
        service.wait_for("Ready")
        assert service.clusters() == [cluster.name] and kueue.usage(queue)[GPU] == "1"
        assert service.body()["spec"]["upgradeStrategy"] == strategy

        (workload,) = services_api.list(kinds.WORKLOAD)
        services_api.patch(
            kinds.WORKLOAD, workload["metadata"]["name"], {"spec": {"active": False}}
        )
        until("its Pods to go", lambda: not cluster.pods())
        until("the quota to be free", lambda: kueue.usage(queue)[GPU] == "0")
        assert service.clusters() == [cluster.name]
