"""Whatever a tenant writes, it neither holds up the others nor escapes its share."""

import json

import pytest

from raytide.kube.errors import ApiError
from raytide.meta import keys, names
from raytide.protocol.report import REPORT_KEY
from tests.factories import group, template
from tests.simulation.pools.test_reclaim import with_idle_workers
from tests.simulation.pools.test_shares import GRACE, borrower_and_owner, preempted, shares
from tests.simulation.pools.world import GPU, PODS, PoolWorld
from tests.simulation.world import CONFIG_MAPS

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def with_term(*expressions):
    terms = {"nodeSelectorTerms": [{"matchExpressions": list(expressions)}]}
    return {"affinity": {"nodeAffinity": {REQUIRED: terms}}}


@pytest.mark.parametrize(
    "spec", [with_term({"key": "zone"}), with_term(None), {"tolerations": [None]}]
)
def test_a_malformed_template_stops_no_pool(spec):
    world, _ = with_idle_workers({"a": 1})
    other = world.team(group(), group("malformed", template=template({GPU: 2}, spec=spec)))
    world.restart_operator()
    world.fill(other)


@pytest.mark.parametrize("restart", [False, True])
def test_an_invalid_spec_does_not_save_a_borrower(restart):
    world, borrower, owner = borrower_and_owner()
    borrower.stop_autoscaler()
    borrower.edit("/spec/workerGroupSpecs/0/rayStartParams", {"resources": "not JSON"})
    for name in borrower.unbound:
        borrower.lose_pod(name)
    if restart:
        world.restart_operator()
    owner.submit()
    assert world.run(GRACE + 15, lambda: owner.busy) and len(world.removals) == 1


def test_calling_its_workers_cancelled_does_not_save_a_borrower():
    world, borrower, owner = borrower_and_owner()
    borrower.stop_autoscaler()
    borrower.edit("/metadata/annotations", {keys.CANCELLED_ANNOTATION: ",".join(borrower.busy)})
    owner.submit()
    assert world.run(GRACE + 15, lambda: owner.busy)


def test_calling_its_workers_idle_and_keeping_them_does_not_save_a_borrower():
    world, borrower, owner = borrower_and_owner(gpus=4)
    borrower.stop_autoscaler()
    where = CONFIG_MAPS, "team0", names.report_config_map("team0")

    def lie():
        report = json.loads(world.api.get(*where)["data"][REPORT_KEY])
        for worker in (each for each in report["workers"] if each["pod"] in borrower.busy):
            request = borrower.pods[worker["pod"]].pool.reclaim
            worker |= {"idleSince": "2000-01-01T00:00:00Z", "refused": request}
        world.api.patch(*where, {"data": {REPORT_KEY: json.dumps(report)}})
        return owner.busy

    owner.submit()
    assert world.run(GRACE + 25, lie)


def test_a_worker_that_cannot_be_deleted_is_given_up_for_another(monkeypatch):
    world = PoolWorld({"a": 2}, shares({"namespaces": ["team2"], "guaranteedGPUs": 1}))
    second, first, owner = (world.team() for _ in range(3))
    world.fill(second)
    world.fill(first)
    owner.submit()
    assert preempted(world) == first.busy
    delete = world.api.delete

    def refuse(resource, namespace, *arguments):
        if namespace == first.name:
            raise ApiError(403, "a webhook says no")
        return delete(resource, namespace, *arguments)

    monkeypatch.setattr(world.api, "delete", refuse)
    assert world.run(2 * GRACE + 80, lambda: owner.busy) and not second.busy


def test_kueues_annotation_in_a_template_escapes_no_limit():
    world = PoolWorld({"a": 8}, shares({"namespaces": ["team0"], "maxGPUs": 2}))
    metadata = {"annotations": {"kueue.x-k8s.io/workload": "x"}}
    team = world.team(group(template=template({GPU: 1, "cpu": 1}, metadata=metadata)))
    team.submit(8)
    world.run(20)
    assert world.created["team0"] == 2


def test_hamis_annotation_on_a_pod_that_never_runs_holds_no_room():
    world, _ = with_idle_workers({"a": 2})
    metadata = {"name": "x", "namespace": "o", "annotations": {keys.HAMI_NODE_ANNOTATION: "a"}}
    pod = template({GPU: 100}, spec={"schedulerName": "absent"})
    world.api.create(PODS, {"metadata": metadata} | pod)
    world.fill(world.team())
    assert world.status.gpus.other == 0


def test_no_deadline_outlasts_the_plans_that_set_it():
    world, borrower, owner = borrower_and_owner()
    owner.submit()
    preempted(world)
    world.api.unserved.add("/api/v1/nodes")
    world.operator_network.broken_watches.add("/api/v1/nodes")
    world.edit_node("a", taints=[])
    world.run(GRACE + 10)
    assert len(borrower.busy) == 2 and world.status.condition("Ready").reason == "CannotWatch"
