"""Failures that KubeRay's and Ray's users have reported for RayServices, one test for each."""

import pytest

from raytide.meta import keys, kinds
from tests.simulation.kubelet import MISSING_IMAGE
from tests.simulation.rayservices import kuberay
from tests.simulation.rayservices.deployments import Code
from tests.simulation.rayservices.invariants import (
    check_budget,
    check_each_cluster_kept_its_code,
    check_one_cluster,
    check_requests,
)
from tests.simulation.rayservices.manifests import (
    INCREMENTAL,
    MODEL,
    NEW_CLUSTER,
    RAISES,
    REDIS,
    ROLLING,
    SLOW,
    V1,
    V2,
    cluster_config,
    deployment,
    gpu_group,
    serve_config,
)
from tests.simulation.rayservices.scenarios import is_midway
from tests.simulation.rayservices.world import ServiceWorld

FOUR, ONE = deployment(replicas=4), deployment(replicas=1)
FIXED = {"rayClusterConfig": cluster_config(workers=3)}
NEW_IMAGE = {"rayClusterConfig": cluster_config(workers=3, image="ray:2")}


@pytest.mark.parametrize(("gpus", "limits", "fewest"), [(5, {}, 4), (4, {"maxUnavailable": 1}, 3)])
def test_s1_four_replicas_roll_without_room_for_two_clusters(gpus, limits, fewest):
    world = ServiceWorld(quota=gpus)
    service = world.serve(upgradeStrategy=ROLLING | limits, serveConfigV2=serve_config(V1, FOUR))
    service.edit(serveConfigV2=serve_config(V2, FOUR))
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: fewest})
    check_budget(world, gpus)


def test_s1_without_a_spare_gpu_it_says_why_and_starts_nothing():
    world = ServiceWorld(quota=4)
    service = world.serve(upgradeStrategy=ROLLING, serveConfigV2=serve_config(V1, FOUR))
    before = service.running
    service.edit(serveConfigV2=serve_config(V2, FOUR))
    service.wait_for("UpToDate", "QuotaTooLow")
    world.run(30)
    assert "maxUnavailable" in service.message("UpToDate") and world.events("QuotaTooLow")
    assert service.running == before and len(world.rays) == 1 and world.clients.answers == {V1}
    world.quota.set(5)
    service.wait(lambda: service.pending, seconds=10)


@pytest.mark.parametrize("strategy", [NEW_CLUSTER, ROLLING], ids=["NewCluster", "Rolling"])
def test_s3_a_long_stream_outlives_the_switch(strategy):
    patient = deployment(replicas=2, graceful_shutdown_timeout_s=200)
    world = ServiceWorld()
    service = world.serve(
        upgradeStrategy=strategy,
        serveConfigV2=serve_config(V1, patient),
        rayClusterConfig=cluster_config(workers=2),
    )
    world.clients.request_seconds = 120
    world.run(1)
    world.clients.request_seconds, end = 1, world.clock.now + 119
    service.edit(rayClusterConfig=cluster_config(workers=2, image="ray:2"))
    service.settle()
    check_requests(world)
    assert world.clock.now >= end


def test_s5_workers_serve_while_a_fault_tolerant_head_is_replaced():
    world = ServiceWorld()
    config = cluster_config(workers=3, gcsFaultToleranceOptions=REDIS)
    service = world.serve(rayClusterConfig=config, excludeHeadPodFromServeSvc=True)
    workers, replicas, (head,) = service.pods("worker"), service.ray.replicas, service.pods("head")
    world.kubelet.start_delay = lambda pod: 40
    head.vanish()
    service.wait_for("ApplicationsRunning", "HeadNotReady")
    assert service.status.num_serve_endpoints == 3
    service.settle()
    check_requests(world, {MODEL: 3})
    assert (service.pods("worker"), service.ray.replicas) == (workers, replicas)
    assert len(service.ray.sent) == 1


def test_s6_one_replica_on_two_pods_is_one_endpoint_of_a_healthy_cluster():
    bundles = [{"CPU": 1, "GPU": 1}, {"GPU": 1}]
    world = ServiceWorld()
    service = world.serve(
        serveConfigV2=serve_config(V1, ONE | {"placement_group_bundles": bundles}),
        rayClusterConfig=cluster_config(workers=2),
        excludeHeadPodFromServeSvc=True,
    )
    status = service.status.active_service_status.ray_cluster_status
    assert service.status.num_serve_endpoints == 1
    assert status.ready_worker_replicas == 2 and status.is_true("Ready")
    check_requests(world)


def test_s7_with_head_only_the_workers_are_ready_and_the_head_is_the_endpoint():
    world = ServiceWorld()
    service = world.serve(serveConfigV2=serve_config(proxy_location="HeadOnly"), **FIXED)
    assert [pod.containers[0].status["ready"] for pod in service.pods("worker")] == [True] * 3
    assert world.endpoints.routed["llm-serve-svc"] == [service.pods("head")[0].name]
    check_requests(world)


def test_s8_a_higher_max_replicas_keeps_the_cluster_and_lets_more_workers_come():
    world = ServiceWorld()
    service = world.serve(rayClusterConfig=cluster_config(gpu_group(maxReplicas=3)))
    before = service.running
    service.edit(rayClusterConfig=cluster_config(gpu_group(maxReplicas=4)))
    world.run(5)
    assert service.running == before
    service.edit(serveConfigV2=serve_config(V1, FOUR))
    service.wait(lambda: len(service.ray.deployments[0].serving) == 4)
    check_requests(world, {MODEL: 3})
    assert len(world.rays) == 1


def test_s9_neither_a_takeover_nor_a_new_raytide_replaces_anything():
    world = ServiceWorld()
    service = kuberay.start_service(world)
    before = service.running
    world.start_operator()
    service.settle()
    world.settings["sidecar_image"] = "raytide:next"
    world.stop_operator(0)
    world.run(30)
    assert service.settle().running == before and len(service.ray.sent) == 1
    check_requests(world, {MODEL: 3})


@pytest.mark.parametrize("strategy", [INCREMENTAL, ROLLING], ids=["incremental", "Rolling"])
def test_s10_the_old_cluster_keeps_its_config_through_restarts_in_a_rollback(strategy):
    world = ServiceWorld()
    service = world.serve(upgradeStrategy=strategy)
    old = service.ray
    service.edit(serveConfigV2=serve_config(V2), rayClusterConfig=cluster_config(image="ray:2"))
    service.wait(lambda: is_midway(service))
    service.edit(rayClusterConfig=cluster_config(image="ray:3"))
    service.wait(lambda: service.upgrade.is_rollback)
    while service.upgrade and service.upgrade.is_rollback:
        world.stop_operator(0)
        world.run(10)
    assert service.ray is old and old.config["applications"][0]["import_path"] == V1
    check_each_cluster_kept_its_code(world)
    check_requests(world)


@pytest.mark.parametrize("reverts", [True, False])
def test_s11_a_failed_update_in_place_is_reported_and_can_be_reverted(reverts):
    world = ServiceWorld()
    service = world.serve(upgradeStrategy={"revertFailedConfig": reverts}, **FIXED)
    service.edit(serveConfigV2=serve_config(RAISES))
    if reverts:
        service.settle("ConfigReverted")
        assert "cannot load the model" in service.message("UpToDate")
        assert len(service.ray.deployments[0].serving) == 3
    else:
        service.wait_for("ApplicationsRunning", "DeployFailed")
    world.run(20)
    sent = [config["applications"][0]["import_path"] for config in service.ray.sent]
    assert sent == [V1, RAISES, V1][: 2 + reverts]
    service.edit(serveConfigV2=serve_config(V2))
    check_one_cluster(service.settle())
    check_requests(world)


def test_s11_a_failed_roll_leaves_the_old_replicas_running():
    world = ServiceWorld(quota=4)
    service = world.serve(upgradeStrategy=ROLLING, **FIXED)
    before = service.running
    service.edit(serveConfigV2=serve_config(RAISES))
    assert service.settle("RolledBack").running == before
    assert "cannot load the model" in service.message("UpToDate")
    world.run(70)
    assert len(world.rays) == 2 and world.clients.answers == {V1}
    check_requests(world, {MODEL: 3})


def test_s12_a_service_that_cannot_start_gives_its_gpus_back_and_an_edit_retries():
    world = ServiceWorld()
    service = world.add_service(
        metadata={"annotations": {keys.INITIALIZING_TIMEOUT_ANNOTATION: "60s"}},
        rayClusterConfig=cluster_config(workers=3, image=MISSING_IMAGE),
    )
    service.wait_for("Ready", "InitializingTimeout", seconds=70)
    assert world.quota.peak == 3 and "ImagePullBackOff" in service.message("Ready")
    service.wait(lambda: not (world.quota.used or service.clusters), seconds=40)
    service.edit(**FIXED)
    check_one_cluster(service.settle())


def test_s12_so_does_an_upgrade():
    world = ServiceWorld()
    service = world.serve(upgradeStrategy={"progressDeadlineSeconds": 60}, **FIXED)
    service.edit(rayClusterConfig=cluster_config(workers=3, image=MISSING_IMAGE))
    service.settle("RolledBack", seconds=90)
    assert (world.quota.peak, world.quota.used) == (6, 3)
    service.edit(**NEW_IMAGE)
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 3})


def test_s13_an_application_from_code_that_keeps_failing_holds_no_upgrade_up():
    world = ServiceWorld()
    service = world.serve(**FIXED)
    service.edit(serveConfigV2=serve_config(SLOW), **NEW_IMAGE)
    service.wait(lambda: service.pending in world.rays and world.rays[service.pending].deployments)
    failing = Code({"Stray": {"ray_actor_options": {"num_cpus": 0.1}}}, raises_from=0)
    world.rays[service.pending].run_from_code("stray", failing)
    world.run(15)
    assert "application llm is DEPLOYING, and its deployment Model" in service.message("UpToDate")
    service.settle()
    statuses = service.status.active_service_status.application_statuses
    assert (statuses["llm"].status, statuses["stray"].status) == ("RUNNING", "DEPLOY_FAILED")


def test_s14_a_roll_needs_no_gateway_api_and_keeps_the_service():
    world = ServiceWorld(has_gateway_api=False)
    service = world.serve(upgradeStrategy=ROLLING, **FIXED)
    before = service.serve_service
    service.edit(**NEW_IMAGE)
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 3})
    assert service.serve_service["spec"]["clusterIP"] == before["spec"]["clusterIP"]
    service.edit(upgradeStrategy=INCREMENTAL, rayClusterConfig=cluster_config())
    service.wait(lambda: service.reason("ResourceFailure"))
    assert "CRDs are not installed" in service.message("ResourceFailure")


@pytest.mark.parametrize("strategy", [INCREMENTAL, ROLLING], ids=["incremental", "Rolling"])
def test_s15_a_slow_constructor_and_an_excluded_head_fail_no_request(strategy):
    world, two = ServiceWorld(), deployment(replicas=2)
    service = world.serve(
        upgradeStrategy=strategy,
        serveConfigV2=serve_config(V1, two),
        excludeHeadPodFromServeSvc=True,
    )
    new_image = cluster_config(image="ray:2")
    service.edit(serveConfigV2=serve_config(SLOW, two), rayClusterConfig=new_image)
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 2})


@pytest.mark.parametrize("strategy", [NEW_CLUSTER, ROLLING], ids=["NewCluster", "Rolling"])
def test_s16_a_fixed_redis_namespace_starts_no_second_cluster(strategy):
    def config(image, namespace):
        options = REDIS | {"externalStorageNamespace": namespace}
        return cluster_config(workers=3, image=image, gcsFaultToleranceOptions=options)

    world = ServiceWorld()
    service = world.serve(upgradeStrategy=strategy, rayClusterConfig=config("ray:1", "prod"))
    before = service.running
    service.edit(rayClusterConfig=config("ray:2", "prod"))
    service.wait_for("UpToDate", "SharedGcsStore")
    world.run(10)
    assert service.running == before and len(world.rays) == 1
    service.edit(rayClusterConfig=config("ray:2", "prod-2"))
    service.wait(lambda: len(world.rays) == 2, seconds=10)


def test_s17_the_services_follow_the_spec_with_no_new_cluster():
    world = ServiceWorld()
    service = world.serve(**FIXED)
    before = service.running
    given = {"metadata": {"annotations": {"team": "a"}}, "spec": {"type": "LoadBalancer"}}
    service.edit(serveService=given, rayClusterConfig={"headServiceAnnotations": {"team": "b"}})
    world.run(5)
    head, serve = world.api.find(kinds.SERVICE, "llm-head-svc"), service.serve_service
    assert [each["metadata"]["annotations"]["team"] for each in (serve, head)] == ["a", "b"]
    assert serve["spec"]["type"] == "LoadBalancer" and service.settle().running == before


@pytest.mark.parametrize("strategy", [NEW_CLUSTER, ROLLING], ids=["NewCluster", "Rolling"])
def test_s18_while_the_new_pods_are_gated_the_old_cluster_serves_and_the_status_says_why(strategy):
    def gate(resource, old, new):
        if resource == kinds.POD.path(None) and old is None and "worker" in new["metadata"]["name"]:
            new["spec"]["schedulingGates"] = [{"name": "kueue.x-k8s.io/admission"}]

    world = ServiceWorld()
    service = world.serve(upgradeStrategy=strategy, **FIXED)
    world.api.admission_hooks.append(gate)
    service.edit(**NEW_IMAGE)
    service.wait_for("UpToDate", "WorkersUnavailable")
    world.run(20)
    assert "gate" in service.message("UpToDate").lower() and service.status.is_true("Ready")
    check_requests(world, {MODEL: 3})


def test_s19_the_status_tells_a_blocked_head_dashboard_and_workers_apart():
    world = ServiceWorld(quota=0)
    world.kubelet.start_delay, world.dashboards_down = lambda pod: 20 * (not pod.gpus), True
    service = world.add_service(**FIXED)
    service.wait_for("ApplicationsRunning", "HeadNotReady")
    service.wait_for("ApplicationsRunning", "RayUnreachable")
    world.dashboards_down = False
    service.wait_for("ApplicationsRunning", "WorkersUnavailable")
    assert "quota" in service.message("ApplicationsRunning")
    world.quota.set(3)
    service.settle()


def test_s20_a_slow_import_and_restarts_of_both_programs_send_one_config():
    world = ServiceWorld()
    world.code[V1] = Code(import_seconds=30)
    service = world.add_service(**FIXED)
    service.wait(lambda: any(ray.sent for ray in world.rays.values()))
    for kill in ("restart operator", "restart agents"):
        world.run(8)
        world.faults.inject(kill)
    assert len(service.settle(seconds=30).ray.sent) == 1 and len(world.faults.injected) == 2
