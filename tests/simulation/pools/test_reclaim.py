"""Handing idle workers' GPUs to waiting Pods."""

import pytest

from raytide.meta import keys
from tests.factories import group, template
from tests.simulation.pools.world import GPU, NAMESPACES, PODS, POOLS, PoolWorld
from tests.simulation.ray_model import GPU_TASK

PATIENT = {"idleTimeoutSeconds": 10_000}
TAINT = [{"key": "reserved", "effect": "NoSchedule"}]


def with_idle_workers(nodes, pool=None, *groups, **options):
    """Returns a world in which one team has filled every GPU with workers that are now idle."""
    world = PoolWorld(nodes, {} if pool is None else pool, **options)
    owner = world.team(*groups, autoscalerOptions={} if pool else PATIENT)
    world.fill(owner, sum(nodes.values()))
    owner.finish()
    world.run(4)
    return world, owner


def test_p1_the_one_idle_worker_goes_to_the_team_that_waits():
    world = PoolWorld({"a": 2}, {})
    owner, other = world.team(autoscalerOptions=PATIENT), world.team()
    world.fill(owner, 2)
    idle, busy = owner.busy
    owner.finish(idle)
    world.run(4)

    world.fill(other)
    world.run(20)

    assert [removal.pod for removal in world.removals] == [idle]
    assert owner.busy == [busy] and owner.cluster.workers[0].replicas == 1
    assert world.created == {"team0": 2, "team1": 1}
    ((given,), (taken,)) = owner.events("GPUsHandedOver"), other.events("GPUsReclaimed")
    assert idle in given and "team1" not in given
    assert other.busy[0] in taken and "team0" not in taken
    assert not world.annotated(keys.RECLAIM_ANNOTATION) and other.wait is None


def test_with_no_pool_nothing_is_reclaimed_and_no_node_is_watched():
    world = PoolWorld({"a": 1}, None)
    owner, other = world.team(autoscalerOptions=PATIENT), world.team()
    world.fill(owner)
    owner.finish()
    other.submit()
    world.run(60)
    assert other.unbound and not world.removals and other.wait is None
    assert not world.api.listeners["/api/v1/nodes"]

    world.api.create(POOLS, {"metadata": {"name": "pool"}, "spec": {}})
    assert world.run(15, lambda: other.busy)

    world.api.delete(POOLS, None, "pool")
    world.run(2)
    assert not world.api.listeners["/api/v1/nodes"]


def test_the_longest_idle_worker_goes_first():
    world = PoolWorld({"a": 2, "b": 2}, {})
    owner, other = world.team(autoscalerOptions=PATIENT), world.team()
    world.fill(owner, 4)
    first = owner.busy[2]
    owner.finish(first)
    world.run(5)
    owner.finish()
    world.run(5)
    world.fill(other)
    assert [removal.pod for removal in world.removals] == [first]


def test_p2_a_worker_that_gets_work_after_the_choice_stays_and_the_next_goes():
    world, owner = with_idle_workers({"a": 2})
    other = world.team()
    other.submit()
    owner.gcs_is_slow = True
    assert world.run(10, lambda: world.annotated(keys.RECLAIM_ANNOTATION))
    (chosen,) = world.annotated(keys.RECLAIM_ANNOTATION)
    (second,) = set(owner.pods) - {chosen}
    owner.ray.work[chosen].append(("job", GPU_TASK))
    owner.gcs_is_slow = False

    assert world.run(10, lambda: other.busy)
    assert [removal.pod for removal in world.removals] == [second]
    assert owner.busy == [chosen] and not owner.ray.killed


@pytest.mark.parametrize(
    ("claimant", "taints", "words"),
    [
        (group(), {"a": TAINT, "b": TAINT}, "2 on nodes that are cordoned, or have a taint"),
        (
            group(template=template({GPU: 1, "cpu": 1}, spec={"nodeSelector": {"name": "c"}})),
            {},
            "2 on nodes that its nodeSelector or node affinity excludes",
        ),
        (group(gpus=2), {}, "2 too few on one node"),
    ],
    ids=["taint", "type of card", "one on each node"],
)
def test_p3_idle_workers_that_would_not_help_stay_and_the_cluster_says_why(claimant, taints, words):
    world = PoolWorld({"a": 2, "b": 2, "c": 1}, {})
    owner, other = world.team(autoscalerOptions=PATIENT), world.team(claimant)
    world.fill(owner, 5)
    owner.finish(*{world.node_of("team0", pod): pod for pod in owner.busy[:4]}.values())
    for node, own in taints.items():
        world.edit_node(node, taints=own)
    other.submit(
        gpus=int(claimant["template"]["spec"]["containers"][0]["resources"]["limits"][GPU])
    )
    world.run(40)

    assert not world.removals and not owner.events("GPUsHandedOver")
    assert other.wait.reason == "IdleWorkersDoNotFit" and words in other.wait.message
    assert other.wait.message.endswith("GPUPool pool has 5 GPUs: 3 busy, 2 warm")
    assert "team0" not in other.wait.message


def test_a_wide_pod_gets_the_workers_of_one_node():
    world, owner = with_idle_workers({"a": 1, "b": 2, "c": 1})
    on_b = {pod for pod in owner.pods if world.node_of("team0", pod) == "b"}
    world.fill(world.team(group(gpus=2)), gpus=2)
    assert {removal.pod for removal in world.removals} == on_b


def test_a_spare_claims_while_its_job_waits_for_the_cluster_to_be_whole():
    world = PoolWorld({"a": 1}, {"keepWarmSeconds": 3600})
    owner = world.team()
    world.fill(owner)
    owner.finish()
    of_a_job = {"annotations": {keys.JOB_UID_ANNOTATION: "job"}}
    job = world.team(group(replicas=1, spareReplicas=1), metadata=of_a_job)
    assert world.run(30, lambda: job.status.is_true("RayClusterProvisioned"))

    world.fill(owner)
    owner.finish()
    world.run(60)
    assert owner.idle and not job.idle, "from then on it is a spare like any other"


def test_p5_a_spare_is_reclaimed_the_minimum_stays_and_nothing_churns():
    world = PoolWorld({"a": 3}, {})
    owner = world.team(group(minReplicas=1, spareReplicas=2, maxReplicas=4))
    assert world.run(20, lambda: len(owner.idle) == 2)
    rival = world.team(group(spareReplicas=2, maxReplicas=4))
    assert world.run(20, lambda: rival.idle and rival.unbound)
    world.run(30)
    assert not world.removals, "a spare claims nothing"

    other = world.team()
    other.submit(3)
    assert world.run(40, lambda: len(other.busy) == 2)
    world.run(20)
    created = world.created.copy()
    world.run(300)

    assert sorted(removal.team for removal in world.removals) == ["team0", "team1"]
    assert len(owner.idle) == 1 and len(other.busy) == 2 and world.created == created
    assert not owner.unbound and not rival.unbound
    assert other.wait.reason == "NoIdleWorker" and "2 busy, 1 pinned" in other.wait.message
    assert owner.status.worker_groups[0].reason == "GivingWay"

    other.ray.tasks.clear()
    other.finish()
    assert world.run(100, lambda: len(owner.idle) + len(rival.idle) == 3), "spares come back"


@pytest.mark.parametrize("gang_scheduler", [False, True])
def test_p6_a_gang_gets_all_of_its_gpus_or_none(gang_scheduler):
    world = PoolWorld({"a": 2, "b": 2}, {}, gang_scheduler=gang_scheduler)
    owner, other = world.team(autoscalerOptions=PATIENT), world.team()
    world.fill(owner, 4)
    owner.finish(*owner.busy[:3])
    other.ray.ask_for("job", *[GPU_TASK] * 4)
    world.run(30)
    assert not world.removals and "3 too few for all of its gang" in other.wait.message

    owner.finish()
    assert world.run(20, lambda: other.ray.is_placed("job"))
    assert len(world.removals) == 4 and len({removal.time for removal in world.removals}) == 1


def test_a_replica_of_two_hosts_goes_whole_and_claims_whole():
    world = PoolWorld({"a": 1, "b": 1}, {})
    pair = group(numOfHosts=2, maxReplicas=1)
    owner, other = world.team(pair, autoscalerOptions=PATIENT), world.team()
    world.fill(owner, 2)
    owner.finish(owner.busy[0])
    other.submit()
    world.run(20)
    assert not world.removals

    owner.finish()
    assert world.run(20, lambda: other.busy) and len(world.removals) == 2
    owner.submit()
    other.finish()
    assert world.run(30, lambda: owner.busy) and not other.pods


@pytest.mark.parametrize("victim", ["operator", "autoscaler"])
@pytest.mark.parametrize("second", range(7))
def test_p7_a_kill_at_any_step_costs_no_extra_worker_and_leaves_no_annotation(victim, second):
    world, owner = with_idle_workers({"a": 2, "b": 2})
    other = world.team()
    other.submit()
    world.run(second)
    world.restart_operator() if victim == "operator" else owner.restart_autoscaler()
    world.run(40)
    assert other.busy and len(world.removals) == 1 and len(owner.pods) == 3
    assert not world.annotated(keys.RECLAIM_ANNOTATION)


def test_p7_a_silent_autoscaler_is_passed_over_and_its_request_lapses():
    world = PoolWorld({"a": 2}, {})
    silent, second = (world.team(autoscalerOptions=PATIENT) for _ in range(2))
    other = world.team()
    for team in (silent, second):
        world.fill(team)
        team.finish()
        world.run(5)
    silent.stop_autoscaler()
    world.fill(other)
    silent.restart_autoscaler()
    world.run(30)

    assert [removal.team for removal in world.removals] == ["team1"] and silent.idle
    assert silent.events("ReclaimUnanswered") and not world.annotated(keys.RECLAIM_ANNOTATION)


def test_p7_an_earlier_autoscaler_is_never_asked_and_its_pods_still_claim(monkeypatch):
    monkeypatch.setattr("raytide_autoscaler.reporting.report.yields_to_a_pool", lambda _: False)
    monkeypatch.setattr(
        "raytide_autoscaler.reporting.report.awaited_replicas", lambda _: {"gpu": None}
    )
    world, _ = with_idle_workers({"a": 1})
    other = world.team()
    other.submit()
    assert not world.run(30, lambda: world.annotated(keys.RECLAIM_ANNOTATION))
    assert other.wait.reason == "NoIdleWorker" and "1 pinned" in other.wait.message


def test_a_wrong_choice_backs_off_and_leaves_the_other_workers():
    world, owner = with_idle_workers(dict.fromkeys("abcd", 2))
    world.also_refuses = lambda pod, node: pod["metadata"]["namespace"] == "team1"
    other = world.team()
    other.submit(8)
    world.run(60)
    assert len(world.removals) == 1
    assert other.wait.reason == "BackedOff" and other.events("ReclaimBackedOff")
    world.run(400)
    assert len(world.removals) == 2 and len(owner.idle) == 6


def test_after_a_back_off_another_node_is_tried():
    world, owner = with_idle_workers({"a": 1, "b": 1})
    world.also_refuses = lambda pod, node: node == "a"
    world.fill(owner, 2)
    for pod in sorted(owner.busy, key=lambda pod: world.node_of("team0", pod)):
        owner.finish(pod)
        world.run(3)
    is_bound = world.plain_pod("with-a-volume")
    assert world.run(100, is_bound) and len(world.removals) == 2


def test_a_pod_whose_work_has_gone_takes_no_worker():
    world = PoolWorld({"a": 1}, {})
    owner, other = world.team(autoscalerOptions=PATIENT), world.team()
    world.fill(owner)
    other.submit()
    assert world.run(10, lambda: other.wait)
    other.ray.tasks.clear()
    owner.finish()
    world.run(20)
    assert not world.removals and not other.pods


def test_a_cluster_of_a_fixed_size_claims_too():
    world, _ = with_idle_workers({"a": 2})
    other = world.team(group(replicas=0, maxReplicas=2))
    other.stop_autoscaler()
    other.edit("/spec/enableInTreeAutoscaling", False)
    other.edit("/spec/workerGroupSpecs/0/replicas", 2)
    assert world.run(20, lambda: len(other.idle) == 2)


def test_an_outsider_and_a_pod_with_affinity_take_only_workers_past_their_timeout():
    selector = {"matchExpressions": [{"key": "outside", "operator": "DoesNotExist"}]}
    world, _ = with_idle_workers({"a": 2}, {"keepWarmSeconds": 3600, "namespaceSelector": selector})
    world.api.create(NAMESPACES, {"metadata": {"name": "out", "labels": {"outside": "yes"}}})
    rule = {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "name"}]}
    pods = (
        world.plain_pod("outsider", namespace="out"),
        world.plain_pod("apart", namespace="team0", affinity={"podAntiAffinity": rule}),
    )
    assert not world.run(50, lambda: world.removals)
    assert world.run(25, lambda: all(is_bound() for is_bound in pods))


def test_an_annotation_that_a_tenant_writes_is_removed_and_keeps_nothing():
    world, owner = with_idle_workers({"a": 1})
    forged = dict.fromkeys((keys.RECLAIM_ANNOTATION, keys.PREEMPT_ANNOTATION), "x,9999-01-01,0,")
    forged[keys.KEEP_WARM_ANNOTATION] = "9" * 5000
    world.api.patch(PODS, "team0", owner.idle[0], {"metadata": {"annotations": forged}})
    world.restart_operator()
    world.run(3)
    assert not any(map(world.annotated, forged))
    world.fill(world.team())


def test_the_accounts_add_up_and_outlast_the_operator():
    world = PoolWorld({"a": 4, "b": 1}, {})
    owner = world.team(group(minReplicas=2, maxReplicas=4), autoscalerOptions=PATIENT)
    world.fill(owner, 3)
    owner.finish(*owner.busy[:2])
    assert world.run(3, world.plain_pod("notebook"))
    world.plain_pod("wide", gpus=4)
    world.run(180)
    world.restart_operator()
    world.run(220)

    status = world.status
    assert (status.nodes, status.total_gpus, status.free_gpus, status.waiting_gpus) == (2, 5, 1, 4)
    assert status.gpus.to_json() == {"busy": 1, "starting": 0, "warm": 1, "pinned": 1, "other": 1}
    other, team = status.namespaces
    hours = team.gpu_hours
    for held in (other.gpu_hours.other, hours.busy, hours.warm, hours.pinned):
        assert 340 < held * 3600 < 420
    assert [(each.pod, each.reason) for each in status.waiting] == [("wide", "IdleWorkersDoNotFit")]
    assert [each.reason for each in status.pinned] == ["MinReplicas"]


def test_a_back_off_ends_when_such_a_pod_is_bound_and_bars_no_node_for_good():
    world, _ = with_idle_workers({"a": 4})
    other, world.also_refuses = (
        world.team(),
        lambda pod, node: pod["metadata"]["namespace"] == "team1",
    )
    other.submit()
    assert world.run(30, lambda: other.wait and other.wait.reason == "BackedOff")
    world.run(90)
    assert len(world.removals) == 1 and len(other.events("ReclaimBackedOff")) == 2

    world.also_refuses = lambda pod, node: False
    assert world.run(5, lambda: other.busy)
    world.fill(other)
