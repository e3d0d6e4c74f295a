"""Which children a cluster is to get."""

import json
from dataclasses import replace

import pytest

from raytide.build.pods import Slot, worker_pod
from raytide.build.schedulers.backend import released_gangs
from raytide.meta import keys, kinds, names
from raytide.pods.scheduling import PodScheduling, read_scheduling
from raytide_operator.controllers.raycluster.plan.owned import plan_owned_objects
from raytide_operator.controllers.raycluster.plan.pods import plan_pods
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot
from raytide_operator.runtime.owned.diff import DeleteObject
from raytide_operator.runtime.owned.record import OwnedObject
from tests.factories import blueprint, group, head, pending_pod, pod, template

VOLCANO = {"gangScheduling": {"backend": "volcano"}}


def pod_groups(spec, *pods):
    snapshot = Snapshot(blueprint=spec, pods=pods)
    bodies = (action.body for action in plan_owned_objects(snapshot, plan_pods(snapshot)))
    return [body for body in bodies if body["kind"] == "PodGroup"]


def test_a_relabelled_pod_makes_no_second_pod_group_of_one_name():
    relabelled = pod("a", scheduling=PodScheduling(gang="ray-pg", pod_group="ray-ray-pg"))
    groups = pod_groups(blueprint(group(replicas=1), name="ray", **VOLCANO), relabelled)
    assert [body["metadata"]["name"] for body in groups] == ["ray-ray-pg"]


def test_pod_groups_inherit_a_bounded_part_of_the_annotations():
    annotations = {f"a{n}": "" for n in range(25_000)} | {
        "long": "\N{ROCKET}" * 2000,
        "volcano.sh/x": "1",
    }
    spec = blueprint(
        group(replicas=5000, numOfHosts=2),
        autoscaled=True,
        metadata={"annotations": annotations},
        **VOLCANO,
    )
    inherited = [body["metadata"]["annotations"] for body in pod_groups(spec)]
    assert len(inherited) == 129 and {len(each) for each in inherited} == {101}
    assert "volcano.sh/x" in inherited[0] and "long" not in inherited[0]


def test_gangs_of_groups_with_alike_names_differ():
    written = ("gpu_a", "gpu-a", f"gpu-a-{names.digest('gpu_a')}")
    spec = blueprint(
        *(group(n, replicas=1, numOfHosts=2) for n in written), autoscaled=True, **VOLCANO
    )
    assert len(pod_groups(spec)) == 1 + len(written)


def test_a_gang_of_very_many_resources_has_no_least_resources():
    few, many = (template({f"example.com/r{n}": 1 for n in range(count)}) for count in (3, 40))
    specs = [
        pod_groups(blueprint(group(replicas=2, template=t), **VOLCANO))[0]["spec"]
        for t in (few, many)
    ]
    assert specs[0]["minResources"]["example.com/r0"] == "2" and "minResources" not in specs[1]


def test_the_size_of_an_inherited_annotation_is_that_of_its_json():
    annotations = {"wide": "\N{ROCKET}" * 2000, "plain": "x" * 2000}
    (body,) = pod_groups(blueprint(metadata={"annotations": annotations}, **VOLCANO))
    assert body["metadata"]["annotations"].keys() == {"plain", "raytide.io/applied"}


def sizes(spec, *pods):
    """The PodGroups beside the base's, as an operator that finds these Pods plans them."""
    spec = replace(spec, released_gangs=released_gangs(spec.cluster.name, pods))
    bodies = (
        b for b in pod_groups(spec, *pods) if b["metadata"]["labels"][keys.GANG_LABEL] != "base"
    )
    return spec, {body["metadata"]["name"]: body["spec"]["minMember"] for body in bodies}


@pytest.mark.parametrize("backend", ["volcano", "scheduler-plugins"])
def test_a_gang_that_the_release_began_is_finished_in_the_same_pod_group(backend):
    gang, released = "pg-abcdef-1", "l" * 53 + "-pg-ecaace"
    orders = json.dumps([{"placementGroup": "abcdef", "replicas": {"gpu": 3}}])
    spec = blueprint(
        group(replicas=3),
        name="l" * 53,
        autoscaled=True,
        metadata={"annotations": {keys.GANGS_ANNOTATION: orders}},
        gangScheduling={"backend": backend},
    )
    assert released not in sizes(spec)[1]

    spec, planned = sizes(
        spec, head(), pod("a", scheduling=PodScheduling(gang=gang, pod_group=released))
    )

    assert planned == {released: 3}
    member = worker_pod(spec, spec.cluster.workers[0], "b", Slot(gang=gang))
    assert read_scheduling(member).pod_group == released


def test_a_replica_keeps_the_gang_that_the_release_named_after_its_group():
    spec = blueprint(group("a-abcdef", replicas=1, numOfHosts=2), autoscaled=True, **VOLCANO)
    place = PodScheduling(gang="replica-a-abcdef-0", pod_group="demo-replica-a-abcdef-0")
    hosts = (
        pod(n, "a-abcdef", replica="r", hosts=2, replica_index=0, scheduling=place) for n in "ab"
    )
    assert sizes(spec, head(), *hosts)[1] == {place.pod_group: 2}


def test_an_old_claim_template_stays_while_a_pod_may_still_need_it():
    spec = blueprint(group(gpus=0, gpu={"count": 1}), gpuProfile={"preset": "dra"})
    owned = {"uid": "u", "namespace": "team", "owner_uid": "cluster-uid", "applied": "hash"}
    old = OwnedObject(kind=kinds.CLAIM_TEMPLATE, name="demo-gpu-old", **owned)

    def deleted(worker):
        snapshot = Snapshot(blueprint=spec, pods=[head(), worker], owned_objects=[old])
        actions = plan_owned_objects(snapshot, plan_pods(snapshot))
        return [action.owned for action in actions if isinstance(action, DeleteObject)]

    assert (deleted(pending_pod("w")), deleted(pod("w"))) == ([], [old])
