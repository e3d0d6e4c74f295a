"""Rolling upgrades of deployments of different shapes and sizes."""

import pytest

from tests.simulation.rayservices.deployments import Code
from tests.simulation.rayservices.invariants import check_budget, check_one_cluster, check_requests
from tests.simulation.rayservices.manifests import (
    MODEL,
    ROLLING,
    V1,
    V2,
    cluster_config,
    deployment,
    gpu_group,
    serve_config,
)
from tests.simulation.rayservices.world import ServiceWorld

pytestmark = pytest.mark.slow

BOUNDS = {"min_replicas": 1, "max_replicas": 6}


def serve(*deployments, in_code=None, load=1, limits=None, **spec):
    """Returns a service under Rolling, and a function that releases V2 of it."""
    world = ServiceWorld()
    code = Code({each["name"]: in_code or {} for each in deployments})
    world.code |= {V1: code, V2: code}
    strategy, config = ROLLING | (limits or {}), serve_config(V1, *deployments)
    service = world.serve(upgradeStrategy=strategy, serveConfigV2=config, **spec)
    world.clients.load = load
    service.wait(lambda: len(service.ray.deployments[-1].serving) >= load)
    world.run(3)
    world.clients.fewest.clear()
    return service, lambda: service.edit(serveConfigV2=serve_config(V2, *deployments))


def check_roll(service, gpus, fewest):
    check_one_cluster(service.settle())
    check_requests(service.world, fewest)
    check_budget(service.world, gpus)
    assert len(service.world.rays) == 2


@pytest.mark.parametrize("workers", [None, 2], ids=["autoscaled", "fixed"])
def test_replicas_that_share_gpus_roll_with_one_spare(workers):
    halves = deployment(replicas=4, gpus=0.5)
    service, release = serve(halves, rayClusterConfig=cluster_config(workers=workers))
    release()
    check_roll(service, 3, {MODEL: 4})


@pytest.mark.parametrize("cpu_workers", [0, 1])
def test_a_cpu_ingress_rolls_with_its_gpu_model(cpu_workers):
    groups = [gpu_group(3), gpu_group(1, name="cpu", gpus=0)][: 1 + cpu_workers]
    config = cluster_config(*groups, workers=3)
    ingress = deployment("Ingress", replicas=2, gpus=0)
    service, release = serve(ingress, deployment(), rayClusterConfig=config)
    release()
    check_roll(service, 4, {MODEL: 3, "llm#Ingress": 2})


def test_two_gpu_deployments_need_two_spare_workers():
    both = deployment(replicas=2), deployment("Embedder", replicas=2)
    service, release = serve(*both)
    release()
    service.wait_for("UpToDate", "MaxSurgeTooLow")
    assert len(service.world.rays) == 1
    service.edit(upgradeStrategy={"maxSurge": 2})
    check_roll(service, 6, {MODEL: 2, "llm#Embedder": 2})


def test_a_replica_on_two_workers_rolls_with_two_spare():
    bundles = [{"CPU": 1, "GPU": 1}, {"GPU": 1}]
    model = deployment(replicas=2, placement_group_bundles=bundles)
    config = cluster_config(workers=4)
    service, release = serve(model, limits={"maxSurge": 2}, rayClusterConfig=config)
    release()
    check_roll(service, 6, {MODEL: 2})


def test_an_autoscaled_deployment_rolls_at_its_live_count_and_then_scales_again():
    service, release = serve(deployment(replicas=None, autoscaling_config=BOUNDS), load=3)
    release()
    check_roll(service, 4, {MODEL: 3})
    service.world.clients.load = 1
    service.wait(lambda: len(service.ray.replicas) == 1)


def test_a_deployment_that_is_autoscaled_in_its_code_rolls_and_then_scales_again():
    in_code = {"autoscaling_config": BOUNDS | {"initial_replicas": 2}}
    service, release = serve(deployment(replicas=None), in_code=in_code, load=3)
    release()
    # Bounds in the code cannot be held at the live count, so only initial_replicas is certain.
    check_roll(service, 4, {MODEL: 2})
    service.world.clients.load = 1
    service.wait(lambda: len(service.ray.replicas) == 1)


def test_one_replica_with_no_spare_gpu_is_replaced_after_a_gap():
    limits = {"maxSurge": 0, "maxUnavailable": 1}
    service, release = serve(deployment(replicas=1), limits=limits)
    world = service.world
    release()
    check_one_cluster(service.settle())
    check_budget(world, 1)
    times = [at for at, _, _ in world.clients.failures]
    assert times[-1] - times[0] < 30 and V2 in world.clients.answers
    assert not [cause for _, _, cause in world.clients.failures if "during a request" in cause]


def test_a_service_at_zero_holds_no_gpu_and_its_excluded_head_takes_the_next_request():
    model = deployment(replicas=None, autoscaling_config=BOUNDS | {"min_replicas": 0})
    service, release = serve(model, excludeHeadPodFromServeSvc=True)
    world, clients = service.world, service.world.clients
    assert (
        clients.waits
        and service.pods("head")[0].name not in world.endpoints.routed["llm-serve-svc"]
    )
    check_requests(world)
    clients.service = None
    service.wait(lambda: not world.quota.used)
    release()
    check_one_cluster(service.settle())
    assert not world.quota.used and service.status.num_serve_endpoints == 1
    world.start_clients(service)
    service.wait(lambda: V2 in clients.answers, seconds=20)
    check_requests(world)
