"""A RayService's first start, its suspension and its deletion, and what it writes at rest."""

import pytest

from raytide.meta import kinds, names
from tests.simulation.rayservices.invariants import check_one_cluster, check_requests, check_rest
from tests.simulation.rayservices.manifests import (
    INCREMENTAL,
    MODEL,
    NO_UPGRADE,
    ROLLING,
    SLOW,
    V1,
    V2,
    cluster_config,
    serve_config,
)
from tests.simulation.rayservices.scenarios import is_midway
from tests.simulation.rayservices.world import ServiceWorld

FIXED = {"rayClusterConfig": cluster_config(workers=3)}
at_rest_and_midway = pytest.mark.parametrize(
    "midway", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["at rest", "in an upgrade"]
)


def serve(*, midway=False, **options):
    service = ServiceWorld(**options).serve(upgradeStrategy=ROLLING, **FIXED)
    if midway:
        service.edit(serveConfigV2=serve_config(V2))
        service.wait(lambda: is_midway(service))
    return service.world, service


@pytest.mark.parametrize(
    ("strategy", "kuberays_crd"),
    [(ROLLING, False), (ROLLING, True), (INCREMENTAL, False)],
    ids=["Rolling", "KubeRay's CRD", "Gateway"],
)
def test_a_new_service_serves_and_then_only_its_agent_writes(strategy, kuberays_crd):
    world = ServiceWorld(kuberays_crd=kuberays_crd)
    service = world.serve(
        upgradeStrategy=strategy, disruptionBudget={}, serveConfigV2=serve_config()
    )
    check_one_cluster(service)
    check_rest(world)
    check_requests(world, {MODEL: 3})
    assert (service.status.service_status, service.status.num_serve_endpoints) == ("Running", 4)
    assert len(service.ray.sent) == 1 and world.quota.peak == 3


def test_a_head_that_has_lost_serve_gets_the_config_again_without_the_operator():
    world, service = serve()
    world.stop_operator()
    service.pods("head")[0].containers[0].process.exit()
    service.wait(lambda: len(service.ray.sent) == 2 and service.ray.deployments)
    service.wait(lambda: len(service.ray.deployments[0].serving) == 3)


def test_under_strategy_none_sizes_and_the_config_apply_and_a_new_image_is_named():
    world = ServiceWorld()
    service = world.serve(upgradeStrategy=NO_UPGRADE, **FIXED)
    edited = cluster_config(workers=4, image="ray:2")
    service.edit(rayClusterConfig=edited, serveConfigV2=serve_config(V2))
    service.wait(lambda: V2 in world.clients.answers).settle("UpgradesDisabled")
    assert [pod.containers[0].spec["image"] for pod in service.pods("worker")] == ["ray:1"] * 4
    assert len(world.rays) == 1


@at_rest_and_midway
def test_a_suspension_keeps_the_services_and_a_resume_serves_again(midway):
    world, service = serve(midway=midway)
    address = service.serve_service["spec"]["clusterIP"]
    service.edit(suspend=True)
    service.wait_for("Suspended", "SuspendComplete")
    service.wait(lambda: not world.kubelet.pods, seconds=40)
    assert not service.clusters and world.api.find(kinds.SERVICE, "llm-head-svc")
    service.edit(suspend=False)
    check_one_cluster(service.settle())
    assert service.serve_service["spec"]["clusterIP"] == address
    assert service.reason("Suspended") == "RayServiceResumed"


def test_a_suspension_that_has_begun_is_finished():
    world, service = serve()
    first = service.active
    world.api.edit(kinds.RAY_CLUSTER, first, {"metadata": {"finalizers": ["example.com/hold"]}})
    service.edit(suspend=True)
    service.wait(lambda: service.status.is_true("Suspending"))
    service.edit(suspend=False)
    world.run(10)
    assert service.status.is_true("Suspending") and list(service.clusters) == [first]
    world.api.edit(kinds.RAY_CLUSTER, first, {"metadata": {"finalizers": None}})
    assert service.settle().active != first


@at_rest_and_midway
def test_kueues_suspension_of_the_cluster_frees_every_gpu_until_it_is_lifted(midway):
    world, service = serve(midway=midway)
    service.edit(rayClusterConfig={"suspend": True})
    service.wait(lambda: not world.kubelet.pods, seconds=60)
    world.run(70)
    assert not (world.kubelet.pods or service.status.is_true("Ready"))
    world.quota.peak = 0
    service.edit(rayClusterConfig={"suspend": False})
    check_one_cluster(service.settle())
    assert world.quota.peak == 3


def test_a_service_that_kueue_holds_from_the_start_has_no_pod_until_it_is_admitted():
    world = ServiceWorld()
    service = world.add_service(rayClusterConfig=cluster_config(workers=3, suspend=True))
    world.run(20)
    assert len(service.clusters) == 1 and not world.kubelet.history
    admitted = cluster_config(workers=3, suspend=False)
    admitted["workerGroupSpecs"][0]["template"]["spec"]["nodeSelector"] = {"flavor": "a100"}
    service.edit(rayClusterConfig=admitted)
    check_one_cluster(service.settle())
    assert world.quota.peak == 3


@at_rest_and_midway
def test_a_deletion_leaves_nothing(midway):
    world, service = serve(midway=midway)
    world.api.discard(kinds.RAY_SERVICE, service.name)
    service.wait(lambda: not (service.body or world.kubelet.pods), seconds=60)
    owned = (kinds.RAY_CLUSTER, kinds.SERVICE, kinds.CONFIG_MAP, kinds.SECRET, kinds.ROLE)
    assert not any(map(world.api.all, owned))


def test_a_deletion_that_leaves_orphans_fails_no_request():
    world, service = serve()
    world.api.discard_leaving_orphans(kinds.RAY_SERVICE, service.name)
    service.wait(lambda: not service.body, seconds=30)
    world.run(60)
    assert len(service.clusters) == 1
    check_requests(world, {MODEL: 3})


def test_the_disruption_budget_allows_one_eviction_and_none_until_the_replica_is_back():
    def allowed():
        budget = world.api.find(kinds.DISRUPTION_BUDGET, "llm-serve")["spec"]
        pods = [pod for pod in service.pods("worker") if not pod.terminating]
        return sum(pod.containers[0].status["ready"] for pod in pods) - budget["minAvailable"]

    def is_whole():
        return [replica.state for replica in service.ray.replicas].count("RUNNING") == 3

    world = ServiceWorld()
    world.code[V1] = world.code[SLOW]
    service = world.serve(disruptionBudget={"maxUnavailable": 1}, **FIXED)
    assert allowed() == 1
    world.api.discard(kinds.POD, service.pods("worker")[0].name)
    world.run(2)
    seen = set()
    service.wait(lambda: is_whole() or seen.add(allowed()))
    assert max(seen) == 0
    service.wait(lambda: allowed() == 1, seconds=10)


def test_a_service_of_multikueue_is_never_touched():
    world = ServiceWorld()
    world.add_service(managedBy=names.MULTIKUEUE)
    world.run(100)
    assert not world.writes
