"""Which Pods the operator creates and deletes."""

from raytide.api.pods import Cause
from raytide_operator.plan import backoff
from raytide_operator.plan.pods import plan_pods
from raytide_operator.plan.snapshot import Snapshot
from tests.factories import blueprint_of, cluster, group, head, pending_pod, pod

CRASH = Cause("Error", "exited with code 1")


def plan(spec, *pods, **known):
    result = plan_pods(Snapshot(blueprint=blueprint_of(spec), pods=pods, **known))
    deletes = {action.pod.name: action.cause.reason for action in result.deletes}
    return [(replica.group, replica.index) for replica in result.creates], deletes


def test_workers_do_not_wait_for_the_head_and_take_the_lowest_free_indices():
    creates, _ = plan(cluster(group(replicas=3)), pod("a", replica_index=1))
    assert creates == [("headgroup", 0), ("gpu", 0), ("gpu", 2)]


def test_replicas_are_held_within_the_bounds():
    assert len(plan(cluster(group(replicas=9, maxReplicas=2)), head())[0]) == 2
    assert len(plan(cluster(group(replicas=0, minReplicas=3)), head())[0]) == 3


def test_a_named_pod_is_replaced_unless_replicas_is_lowered():
    named = {"scaleStrategy": {"workersToDelete": ["a"]}}
    assert plan(cluster(group(replicas=0, **named)), head(), pod("a")) == ([], {"a": "Named"})
    assert plan(cluster(group(replicas=1, **named)), head(), pod("a"))[0] == [("gpu", 0)]


def test_surplus_goes_in_order_of_worth_and_only_without_autoscaling():
    pods = head(), pod("old"), pending_pod("pending"), pod("new"), pod("unready", ready=False)
    assert list(plan(cluster(group(replicas=1)), *pods)[1]) == ["pending", "unready", "new"]
    assert plan(cluster(group(replicas=1), autoscaled=True), *pods) == ([], {})


def test_a_new_head_waits_for_the_old_one_but_not_for_a_lost_node():
    leaving = head(gone_by=100)
    assert plan(cluster(), leaving, now=110) == ([], {})
    assert plan(cluster(), leaving, now=131) == ([("headgroup", 0)], {})


def test_editing_the_host_count_deletes_no_running_replica():
    hosts = [pod(name, replica="r", hosts=2) for name in "ab"]
    assert plan(cluster(group(replicas=1, numOfHosts=4)), head(), *hosts) == ([], {})


def test_pauses_double_from_the_second_failure_and_end_with_a_ready_pod_or_an_edit():
    spec, backoffs, pauses = cluster(group(replicas=2)), {}, []

    def review(spec, *pods):
        return backoff.review(backoffs, blueprint_of(spec), pods, 0)

    for attempt in range(9):
        failed = [pod(f"{name}{attempt}", ended=CRASH) for name in "ab"]
        backoffs = review(spec, *failed)
        assert review(spec, *failed) == backoffs
        pauses.append(backoffs["gpu"].until)
    assert pauses == [0, 1, 2, 4, 8, 16, 32, 60, 60]
    assert plan(spec, head(), backoffs=backoffs, now=59) == ([], {})
    assert review(spec, pending_pod("next")) == backoffs
    assert review(spec, pod("next")) == review(cluster(group(replicas=2, cpus=2))) == {}
