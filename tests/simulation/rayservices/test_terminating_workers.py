"""Rolling upgrades and their rollbacks, beside worker Pods that take long to terminate."""

import pytest

from raytide.meta import kinds
from tests.simulation.rayservices.manifests import ROLLING, V2, serve_config
from tests.simulation.rayservices.scenarios import serve_on_three_workers


def test_an_old_worker_that_stays_terminating_does_not_hold_the_upgrade_open():
    world, service = serve_on_three_workers()
    service.edit(serveConfigV2=serve_config(V2))
    old = service.active
    service.wait(lambda: service.upgrade and service.upgrade.new.target_capacity == 100)
    (last,) = (pod for pod in service.pods("worker", old) if not pod.terminating)
    last.vanish = lambda: None
    service.settle()
    assert world.api.find(kinds.POD, last.name)


def stop_operator_once_a_worker_is_named(world, service):
    def look(change):
        if service.upgrade and service.upgrade.workers_to_delete:
            listeners.remove(look)
            world.stop_operator(5)

    listeners = world.api.listeners[kinds.RAY_SERVICE.path(None)]
    listeners.append(look)
    service.wait(lambda: look not in listeners)


@pytest.mark.parametrize(
    ("undone_when", "is_stuck", "gpus"),
    [("named", False, 4), ("terminating", False, 4), ("terminating", True, 5)],
)
def test_a_rollback_waits_for_an_old_worker_that_goes_but_not_for_ever(undone_when, is_stuck, gpus):
    world, service = serve_on_three_workers()
    old, first = service.active, service.body["spec"]["serveConfigV2"]
    workers, vanish = service.pods("worker"), {}
    for pod in workers:
        vanish[pod.name], pod.vanish = pod.vanish, lambda: None
    service.edit(serveConfigV2=serve_config(V2))
    if undone_when == "named":
        stop_operator_once_a_worker_is_named(world, service)
        assert not any(pod.terminating for pod in workers)
    else:
        service.wait(lambda: any(pod.terminating for pod in workers))
    service.edit(serveConfigV2=first)
    service.wait(lambda: any(pod.terminating for pod in workers))
    (going,) = (pod for pod in workers if pod.terminating)
    if not is_stuck:
        world.clock.later(10, vanish[going.name])
    service.settle()
    assert service.active == old and world.quota.peak == gpus


def evict_for_good(world, pod, *, grace):
    pod.vanish = lambda: None
    namespace = world.api.find(kinds.POD, pod.name)["metadata"]["namespace"]
    world.api.delete(kinds.POD.path(None), namespace, pod.name, None, grace)


def test_an_upgrade_does_not_wait_for_a_new_worker_that_a_drain_has_evicted():
    world, service = serve_on_three_workers(ROLLING | {"progressDeadlineSeconds": 120})
    service.edit(serveConfigV2=serve_config(V2))
    service.wait(lambda: service.upgrade and service.upgrade.new.in_service)
    new = service.upgrade.new.ray_cluster_name
    evict_for_good(world, service.pods("worker", new)[0], grace=600)
    service.wait(lambda: not service.upgrade)
    assert service.active == new


@pytest.mark.parametrize(("side", "grace"), [("old", 600), ("new", 30)])
def test_a_rollback_ends_before_its_deadline_beside_a_worker_that_never_goes(side, grace):
    world, service = serve_on_three_workers(ROLLING | {"progressDeadlineSeconds": 300})
    old, first = service.active, service.body["spec"]["serveConfigV2"]
    service.edit(serveConfigV2=serve_config(V2))
    service.wait(lambda: service.upgrade and service.upgrade.new.target_capacity > 60)
    workers = service.pods("worker", getattr(service.upgrade, side).ray_cluster_name)
    evict_for_good(world, next(pod for pod in workers if not pod.terminating), grace=grace)
    service.edit(serveConfigV2=first)
    world.run(200)
    assert service.active == old and not service.upgrade


@pytest.mark.parametrize("is_removed", [True, False])
def test_an_upgrade_names_the_old_worker_on_a_lost_node_that_it_waits_for(is_removed):
    world, service = serve_on_three_workers(ROLLING | {"progressDeadlineSeconds": 120})
    old, lost = service.active, service.pods("worker")[0]
    vanish = lost.vanish
    evict_for_good(world, lost, grace=30)
    world.run(120)
    service.edit(serveConfigV2=serve_config(V2))
    service.wait(lambda: lost.name in service.message("UpToDate"))
    if is_removed:
        vanish()
        assert service.settle().active != old
    else:
        assert service.settle("RolledBack").active == old
