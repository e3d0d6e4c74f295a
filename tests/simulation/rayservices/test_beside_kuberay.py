"""Taking RayServices over from KubeRay, and which of them Raytide runs beside it."""

import pytest

from raytide.meta import keys
from tests.simulation.rayservices import kuberay
from tests.simulation.rayservices.invariants import (
    check_budget,
    check_each_cluster_kept_its_code,
    check_one_cluster,
    check_requests,
    check_rest,
)
from tests.simulation.rayservices.manifests import (
    MODEL,
    ROLLING,
    V2,
    cluster_config,
    serve_config,
)
from tests.simulation.rayservices.world import ServiceWorld

either_crd = pytest.mark.parametrize("kuberays_crd", [False, True], ids=["ours", "KubeRay's"])


def operator_writes(world):
    return [what for _, who, what in world.writes if who == "operator" and "events" not in what]


@pytest.mark.slow
@either_crd
def test_a_takeover_restarts_nothing_and_the_service_can_then_roll(kuberays_crd):
    world = ServiceWorld(kuberays_crd=kuberays_crd)
    service = kuberay.start_service(world)
    before, address = service.running, service.serve_service["spec"]["clusterIP"]
    world.start_operator()
    service.settle()
    check_rest(world)
    assert service.running == before and len(service.ray.sent) == 1
    marks = service.clusters[kuberay.ACTIVE]["metadata"]["annotations"]
    assert marks[keys.KUBERAY_HASH_ANNOTATION] == "HASH"
    service.edit(upgradeStrategy=ROLLING, serveConfigV2=serve_config(V2))
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 3})
    check_budget(world, 4)
    assert service.serve_service["spec"]["clusterIP"] == address


@either_crd
def test_an_upgrade_that_kuberay_has_begun_is_finished(kuberays_crd):
    world = ServiceWorld(kuberays_crd=kuberays_crd)
    old = {"serveConfigV2": serve_config(), "rayClusterConfig": cluster_config(workers=3)}
    service = kuberay.start_service(
        world,
        running=old,
        upgrades=True,
        serveConfigV2=serve_config(V2),
        rayClusterConfig=cluster_config(workers=3, image="ray:2"),
    )
    world.start_operator()
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 3})
    check_each_cluster_kept_its_code(world)
    assert service.active == kuberay.PENDING and len(world.rays) == 2


@pytest.mark.parametrize(("written", "kept"), [(5, 5), (3, 4)], ids=["more", "fewer"])
def test_replicas_that_kuberay_ignored_apply_unless_they_would_delete_a_worker(written, kept):
    world = ServiceWorld()
    running = {"rayClusterConfig": cluster_config(workers=4)}
    spec = cluster_config(workers=written)
    service = kuberay.start_service(world, running=running, rayClusterConfig=spec)
    world.start_operator()
    service.settle()
    world.run(40)
    assert len(service.pods("worker")) == kept and len(world.rays) == 1
    check_requests(world, {MODEL: 3})


@pytest.mark.parametrize(
    ("run", "kuberays_crd", "is_run"),
    [("auto", False, True), ("auto", True, False), ("always", True, True), ("never", False, False)],
)
def test_the_setting_and_the_crd_decide_on_a_new_service(run, kuberays_crd, is_run):
    world = ServiceWorld(ray_services=run, kuberays_crd=kuberays_crd)
    service = world.add_service(rayClusterConfig=cluster_config(workers=3))
    world.run(20)
    assert service.status.is_true("Ready") == bool(operator_writes(world)) == is_run
    assert len(world.events("LeftToKubeRay")) == (run == "auto" and not is_run)


def test_auto_leaves_a_namespace_with_kuberays_services_until_always_takes_it_over():
    world = ServiceWorld(ray_services="auto")
    old = kuberay.start_service(world)
    new, before = world.add_service("new", rayClusterConfig=cluster_config(workers=3)), old.running
    world.start_operator()
    world.run(70)
    assert not operator_writes(world) and len(world.events("LeftToKubeRay")) == 2
    world.settings["ray_services"] = "always"
    world.stop_operator(0)
    new.settle()
    assert old.settle().running == before
    check_requests(world, {MODEL: 3})
