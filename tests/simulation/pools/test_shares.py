"""Guarantees, limits and node notices."""

import time

import pytest

from raytide.meta import keys, kinds
from tests.factories import group
from tests.simulation.pools.world import PODS, POOLS, PoolWorld
from tests.simulation.ray_model import GPU_TASK

GRACE = 40
SPOT = [{"key": "aws-node-termination-handler/spot-itn", "effect": "NoSchedule"}]


def shares(*entries, **spec):
    listed = [{"name": f"s{n}", **entry} for n, entry in enumerate(entries)]
    return {"shares": listed, "preemption": {"graceSeconds": GRACE, "minRunSeconds": 0}} | spec


def borrower_and_owner(*groups, guaranteed=1, gpus=2):
    """team0 has filled the pool and has more work waiting. team1 has a guarantee."""
    world = PoolWorld({"a": gpus}, shares({"namespaces": ["team1"], "guaranteedGPUs": guaranteed}))
    borrower, owner = world.team(*groups), world.team()
    world.fill(borrower, gpus)
    borrower.submit(2)
    world.run(5)
    return world, borrower, owner


def preempted(world):
    assert world.run(15, lambda: world.annotated(keys.PREEMPT_ANNOTATION))
    return world.annotated(keys.PREEMPT_ANNOTATION)


def test_p10_a_borrowers_task_that_ends_in_time_is_not_lost_and_nothing_is_taken_back():
    world, borrower, owner = borrower_and_owner()
    head = borrower.head.uid
    assert len(borrower.unbound) == 2
    owner.submit()
    (victim,) = preempted(world)
    world.run(10)
    assert owner.wait.reason == "Preempting" and victim in borrower.events("Preempting")[0]

    borrower.finish(victim)
    assert world.run(10, lambda: owner.busy)
    world.run(200)
    assert [(r.pod, r.was_busy) for r in world.removals] == [(victim, False)]
    assert borrower.head.uid == head and len(borrower.busy) == 1 and len(borrower.unbound) == 2


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    "fields", [{}, {"minReplicas": 2}, {"rollingUpdate": {"onDrainTimeout": "Keep"}}], ids=str
)
def test_p10_a_task_that_goes_on_ends_at_the_deadline(fields, restart):
    world, borrower, owner = borrower_and_owner(group(maxReplicas=4, **fields))
    owner.submit(2)
    (victim,) = preempted(world)
    began = time.time()
    world.run(10)
    if restart:
        world.restart_operator()
    assert world.run(GRACE, lambda: owner.busy)
    world.run(100)

    (removal,) = world.removals
    assert (removal.pod, removal.was_busy) == (victim, True)
    assert GRACE - 1 <= removal.time - began <= GRACE
    assert len(owner.busy) == 1, "it takes no more than its guarantee"
    assert borrower.head.live


def test_removing_the_annotations_does_not_save_a_borrower():
    world, _, owner = borrower_and_owner()
    owner.submit()
    (victim,) = preempted(world)
    marks = dict.fromkeys((keys.PREEMPT_ANNOTATION, keys.RETIRE_BY_ANNOTATION))
    for _ in range(GRACE - 2):
        world.api.patch(PODS, "team0", victim, {"metadata": {"annotations": marks}})
        world.run(1)
    assert world.run(8, lambda: owner.busy)


@pytest.mark.parametrize("end", ["the claimant's work", "the pool"])
def test_no_work_is_killed_once_nobody_needs_the_gpus(end):
    world, borrower, owner = borrower_and_owner()
    owner.submit()
    (victim,) = preempted(world)
    owner.ray.tasks.clear() if end == "the claimant's work" else world.api.delete(
        POOLS, None, "pool"
    )
    world.run(2 * GRACE)
    assert victim in borrower.busy and not world.annotated(keys.PREEMPT_ANNOTATION)


def test_a_spared_victim_takes_only_its_own_place_of_max_replicas():
    world, borrower, owner = borrower_and_owner(group(maxReplicas=3))
    owner.submit()
    preempted(world)
    owner.ray.tasks.clear()
    world.run(2 * GRACE)
    assert len(borrower.busy) == 2 and len(borrower.unbound) == 1


def test_an_idle_worker_goes_before_a_busy_one():
    world = PoolWorld({"a": 2}, shares({"namespaces": ["team1"], "guaranteedGPUs": 2}))
    borrower, owner = world.team(), world.team()
    world.fill(borrower, 2)
    borrower.finish(borrower.busy[0])
    world.fill(owner)
    assert not borrower.events("Preempting")


def test_a_team_within_its_guarantee_and_a_young_worker_are_not_preempted():
    both = ({"namespaces": [name], "guaranteedGPUs": 1} for name in ("team0", "team1"))
    world = PoolWorld({"a": 2}, shares(*both, preemption={"minRunSeconds": 100, "graceSeconds": 0}))
    first, second, borrower = (world.team() for _ in range(3))
    world.fill(borrower)
    world.fill(first)
    second.submit()
    assert not world.run(80, lambda: world.removals)
    assert world.run(40, lambda: second.busy)
    assert [removal.team for removal in world.removals] == ["team2"]


def test_a_gang_within_its_guarantee_gets_idle_and_busy_workers_together():
    world = PoolWorld({"a": 3}, shares({"namespaces": ["team1"], "guaranteedGPUs": 3}))
    borrower = world.team(autoscalerOptions={"idleTimeoutSeconds": 1000})
    owner = world.team()
    world.fill(borrower, 3)
    borrower.finish(borrower.busy[0])
    owner.ray.ask_for("job", *[GPU_TASK] * 3)
    assert sorted(preempted(world)) == sorted(borrower.busy)
    assert world.run(GRACE + 20, lambda: owner.ray.is_placed("job"))


@pytest.mark.parametrize("has_kueue", [True, False])
def test_shares_stay_off_for_a_cluster_in_kueue_unless_there_is_no_kueue(has_kueue):
    world = PoolWorld({"a": 1}, None)
    world.api.unserved |= set() if has_kueue else {kinds.WORKLOAD.path(None)}
    spec = shares({"namespaces": ["team1"], "guaranteedGPUs": 1}, keepWarmSeconds=600)
    world.api.create(POOLS, {"metadata": {"name": "pool"}, "spec": spec})
    borrower, owner = world.team(), world.team()
    borrower.edit("/metadata/labels", {keys.KUEUE_QUEUE_LABEL: "queue"})
    world.fill(borrower)
    owner.submit()
    assert world.run(GRACE + 20, lambda: owner.busy) != has_kueue
    assert not set(world.annotated(keys.KEEP_WARM_ANNOTATION)) & set(borrower.pods)


def test_the_clusters_of_a_share_stay_within_its_maximum_together():
    world = PoolWorld({"a": 8}, shares({"namespaces": ["team0", "team1"], "maxGPUs": 3}))
    first, second, outsider = (world.team() for _ in range(3))
    for team in (first, second, outsider):
        team.submit(4)
    world.run(10)
    world.restart_operator()
    world.run(20)

    assert world.created["team0"] + world.created["team1"] == 3 and len(outsider.busy) == 4
    (status,) = second.status.worker_groups
    assert status.reason == "ShareLimit" and "maxGPUs of 3" in status.message
    assert world.status.waiting_gpus == 5

    world.edit_pool(shares=[{"name": "s0", "namespaces": ["team0", "team1"], "maxGPUs": 1}])
    world.run(30)
    assert not world.removals, "a lower limit deletes nothing"


def test_a_share_at_its_maximum_trades_its_own_idle_worker_for_the_one_it_needs():
    spec = shares({"namespaces": ["team0", "team1"], "maxGPUs": 2}, keepWarmSeconds=3600)
    world = PoolWorld({"a": 8}, spec)
    first, second, outsider = (world.team() for _ in range(3))
    world.fill(outsider)
    world.fill(first, 2)
    outsider.finish()
    first.finish()
    world.run(5)
    world.fill(second)
    world.run(60)
    assert [removal.team for removal in world.removals] == ["team0"]


def test_a_gang_that_would_pass_the_maximum_gets_no_pod():
    world = PoolWorld({"a": 8}, shares({"namespaces": ["team0"], "maxGPUs": 2}))
    team = world.team()
    team.ray.ask_for("job", *[GPU_TASK] * 3)
    world.run(20)
    assert not world.created


def test_the_status_names_a_namespace_in_two_shares():
    world = PoolWorld({"a": 2}, shares({"namespaces": ["x"]}, {"namespaces": ["y", "x"]}))
    world.run(3)
    message = world.status.condition("SharesValid").message
    assert message == "spec.shares[1].namespaces: x counts only in share s0"


@pytest.mark.parametrize("fields", [{}, {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}])
def test_p12_a_notice_starts_a_successor_at_once_and_drains_the_worker(fields):
    world = PoolWorld({"a": 1, "b": 1}, {})
    team = world.team(group(maxReplicas=1, **fields))
    world.fill(team)
    (old,) = team.busy
    world.edit_node("a", taints=SPOT)
    world.run(1)
    (successor,) = set(team.pods) - {old}

    world.run(1000)
    assert team.ray.draining == {old} and team.busy == [old] and team.idle == [successor]
    team.finish()
    assert world.run(5, lambda: old not in team.pods)
    assert world.created["team0"] == 2 and SPOT[0]["key"] in team.events("ReplacingWorkerPod")[0]


@pytest.mark.parametrize(
    "change",
    [
        {"unschedulable": True},
        {"taints": [{"key": "DeletionCandidateOfClusterAutoscaler", "effect": "PreferNoSchedule"}]},
    ],
    ids=["a cordon", "a candidate"],
)
def test_p12_other_changes_to_a_node_are_no_notice(change):
    world = PoolWorld({"a": 1, "b": 1}, {})
    world.fill(team := world.team())
    world.edit_node("a", **change)
    world.run(30)
    assert world.created["team0"] == 1 and not team.ray.draining


def test_a_worker_with_no_autoscaler_gets_a_successor_and_is_left_to_its_node():
    world = PoolWorld({"a": 1, "b": 1}, {})
    team = world.team(group(replicas=1, maxReplicas=1))
    team.stop_autoscaler()
    team.edit("/spec/enableInTreeAutoscaling", False)
    assert world.run(10, lambda: team.idle)
    world.edit_node("a", taints=SPOT)
    world.run(30)
    assert len(team.idle) == 2 and not world.removals
    world.edit_node("a", taints=[])
    assert world.run(5, lambda: len(team.pods) == 1)


def test_a_successor_that_tolerates_the_notice_gets_none_of_its_own():
    tolerant = group(maxReplicas=1)
    tolerant["template"]["spec"]["tolerations"] = [{"key": SPOT[0]["key"], "operator": "Exists"}]
    world = PoolWorld({"a": 4}, {})
    world.fill(world.team(tolerant))
    world.edit_node("a", taints=SPOT)
    world.run(60)
    assert world.created["team0"] == 2


def test_a_notice_for_the_heads_node_is_reported():
    world = PoolWorld({"node": 1}, {})
    team = world.team()
    world.run(2)
    world.edit_node("node", taints=SPOT)
    world.run(2)
    assert SPOT[0]["key"] in team.status.condition("HeadNodeNotice").message
    assert team.head.live and team.events("NodeIsGoing")


def test_a_team_with_many_waiting_pods_has_its_guarantee_after_two_grace_periods():
    world = PoolWorld({"a": 8}, shares({"namespaces": ["team1"], "guaranteedGPUs": 6}))
    borrower, owner = world.team(), world.team()
    world.fill(borrower, 8)
    owner.submit(8)
    world.run(GRACE + 25)
    world.restart_operator()
    assert world.run(GRACE, lambda: len(owner.busy) == 6)
    world.run(GRACE + 20)
    assert len(world.removals) == 6 and not owner.events("ReclaimBackedOff")


@pytest.mark.parametrize("earlier", ["a preemption", "a rolling update"])
def test_a_worker_that_has_been_draining_for_long_still_gets_its_grace_period(earlier):
    update = {
        "onDrainTimeout": "Keep",
        "drainTimeoutSeconds": 5,
        "maxSurge": 0,
        "maxUnavailable": 1,
    }
    world, borrower, owner = borrower_and_owner(group(maxReplicas=1, rollingUpdate=update), gpus=1)
    if earlier == "a preemption":
        owner.submit()
        preempted(world)
        owner.ray.tasks.clear()
    else:
        borrower.edit("/spec/workerGroupSpecs/0/template/spec/containers/0/image", "ray:new")
    world.run(80)
    assert borrower.ray.draining
    owner.submit()
    assert not world.run(GRACE, lambda: world.removals)
    assert world.run(15, lambda: owner.busy)


def test_a_victim_whose_node_becomes_useless_is_spared():
    world = PoolWorld({"a": 1, "b": 1}, shares({"namespaces": ["team1"], "guaranteedGPUs": 1}))
    borrower, owner = world.team(), world.team()
    world.fill(borrower, 2)
    owner.submit()
    (first,) = preempted(world)
    world.edit_node(world.node_of("team0", first), unschedulable=True)
    assert world.run(GRACE + 15, lambda: owner.busy) and borrower.busy == [first]


def test_a_plain_pod_that_takes_the_room_costs_the_borrower_one_worker():
    world, _, owner = borrower_and_owner()
    for name in "xy":
        world.plain_pod(name)
    world.run(2)
    owner.submit()
    world.run(GRACE + 40)
    assert len(world.removals) == 1 and owner.wait.reason == "BackedOff"


def test_a_team_at_its_maximum_leaves_the_spares_of_others_alone():
    world = PoolWorld({"a": 8}, shares({"namespaces": ["team0"], "maxGPUs": 1}))
    world.team().submit(2)
    world.run(10)
    other = world.team(group(spareReplicas=2))
    assert world.run(15, lambda: len(other.idle) == 2)
