"""What happens to a service at awkward moments: restores, lost records, and untimely edits."""

import json

import pytest

from raytide.meta import keys, kinds
from tests.simulation.rayservices.deployments import Code
from tests.simulation.rayservices.invariants import check_budget, check_one_cluster, check_requests
from tests.simulation.rayservices.manifests import (
    INCREMENTAL,
    MODEL,
    NEW_CLUSTER,
    ROLLING,
    V1,
    V2,
    cluster_config,
    deployment,
    gpu_group,
    serve_config,
)
from tests.simulation.rayservices.scenarios import is_midway, serve_on_three_workers
from tests.simulation.rayservices.world import ServiceWorld


def roll_midway(**options):
    world, service = serve_on_three_workers(**options)
    service.edit(serveConfigV2=serve_config(V2))
    return world, service.wait(lambda: is_midway(service))


def set_record(service, text):
    patch = {"metadata": {"annotations": {keys.STATUS_ANNOTATION: text}}}
    service.world.api.edit(kinds.RAY_SERVICE, service.name, patch)


@pytest.mark.parametrize("strategy", [ROLLING, INCREMENTAL], ids=["Service", "Gateway"])
def test_a_restored_service_adopts_its_cluster_and_restarts_nothing(strategy):
    world = ServiceWorld(ray_services="auto")
    service = world.serve(upgradeStrategy=strategy)
    before, spec = service.running, service.body["spec"]
    world.api.discard_leaving_orphans(kinds.RAY_SERVICE, service.name)
    service.wait(lambda: service.body is None)

    metadata = {"name": service.name, "finalizers": [keys.SERVICE_FINALIZER]}
    world.api.add(kinds.RAY_SERVICE, {"metadata": metadata, "spec": spec})
    assert service.settle().running == before and len(service.ray.sent) == 1
    assert not service.status.condition("ResourceFailure")
    check_requests(world, {MODEL: 3})
    world.add_service("neighbour").settle()


def test_the_gateway_stays_for_the_rollback_that_another_strategy_causes():
    world = ServiceWorld()
    config = serve_config(V1, deployment(replicas=4))
    service = world.serve(upgradeStrategy=INCREMENTAL, serveConfigV2=config)
    service.edit(rayClusterConfig=cluster_config(image="ray:2"))
    service.wait(lambda: is_midway(service) and service.upgrade.traffic_routed_percent)

    service.edit(upgradeStrategy=NEW_CLUSTER | {"clusterUpgradeOptions": None})
    service.wait(lambda: service.serve_service or not world.api.all(kinds.GATEWAY), seconds=300)
    world.run(1)
    assert service.serve_service
    check_one_cluster(service.settle())


def test_a_config_that_has_run_is_not_given_up_for_an_older_one():
    world, service = serve_on_three_workers(config=serve_config(V1, deployment(replicas=1)))
    service.edit(serveConfigV2=serve_config(V1, deployment(replicas=3)))
    service.settle()
    world.run(5)

    world.code[V1] = Code(import_fails=True)
    service.pods("head")[0].vanish()
    service.wait_for("ApplicationsRunning", "DeployFailed")
    world.run(10)
    assert service.status.failure is None
    assert service.ray.sent[-1]["applications"][0]["deployments"][0]["num_replicas"] == 3


@pytest.mark.parametrize("change", ["kubectl replace", "Raytide's CRD"])
def test_a_roll_under_kuberays_crd_keeps_its_record(change):
    world, service = roll_midway(kuberays_crd=True)
    if change == "kubectl replace":
        set_record(service, None)
    else:
        world.stop_operator(1)
        world.kuberays_crd = False
        world.api.edit(kinds.RAY_SERVICE, service.name, {"metadata": {"labels": {"a": "b"}}})
        assert service.status.crd_revision
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 3})
    check_budget(world, 4)
    assert len(world.rays) == 2
    assert keys.STATUS_ANNOTATION not in service.body["metadata"].get("annotations", {})


def test_a_forged_record_that_is_too_large_to_plan_is_not_followed():
    _, service = roll_midway(kuberays_crd=True)
    record = json.loads(service.body["metadata"]["annotations"][keys.STATUS_ANNOTATION])
    record["upgrade"]["new"]["deployments"][0]["bundles"] = [{"CPU": n} for n in range(1, 5000)]
    set_record(service, json.dumps(record))
    service.wait_for("UpToDate", "TooLargeToPlan", seconds=10)


def test_a_head_that_restarts_under_an_invalid_spec_takes_requests_again():
    _, service = serve_on_three_workers(config=serve_config(proxy_location="HeadOnly"))
    service.edit(upgradeStrategy={"type": "Rollng"})
    service.pods("head")[0].vanish()
    service.wait_for("Ready", "ZeroServeEndpoints").wait_for("Ready", "NonZeroServeEndpoints", 120)
    assert not service.status.is_true("SpecValid")


def test_a_head_with_a_gpu_starts_no_roll_that_the_quota_has_no_room_for():
    head = {"template": gpu_group()["template"]}
    cluster = cluster_config(workers=3, head=head)
    service = ServiceWorld(quota=4).serve(upgradeStrategy=ROLLING, rayClusterConfig=cluster)
    service.edit(serveConfigV2=serve_config(V2), upgradeStrategy={"maxUnavailable": 1})
    service.wait_for("UpToDate", "QuotaTooLow", seconds=30)
    assert "the new head needs 1" in service.message("UpToDate") and len(service.clusters) == 1
