"""What a pool makes of Nodes and Pods, whatever is written in them."""

import pytest

from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE
from raytide.pool.cards import Card, Slice
from raytide.pool.node_info import NodeInfos
from raytide.pool.pods import read_pool_pod
from raytide.protocol.pool import Reclaim
from tests.unit.pool.builders import GPU, MEMORY, node, pod, pod_body

HAMI = "hami.io/node-nvidia-register"


def test_a_node_counts_cards_and_not_their_slots():
    assert (node(cards="TT").gpus, node(gpus=4).gpus) == (2, 4)


@pytest.mark.parametrize("text", ["", "{", "7", '[{"count": 1}]', "[null]", "[" * 500, "a,1,2,b:"])
def test_a_garbled_list_of_cards_leaves_the_devices(text):
    assert node(gpus=4, annotations={HAMI: text}).gpus == 4


def test_an_unhealthy_or_cordoned_card_takes_no_pod():
    cordoned = node(cards="TT", annotations={"hami.io/device-cordon": "a1"})
    assert [card.is_open for card in cordoned.cards.values()] == [True, False]
    assert not node(gpus=10, annotations={HAMI: '[{"id": "x", "count": 10}]'}).cards["x"].is_open


def test_volcanos_cards_and_slices_are_read():
    register = {"volcano.sh/node-vgpu-register": "GPU-0,10,16000,NVIDIA-Fake,true,hami-core:"}
    sliced = node(gpus=10, annotations=register)
    given = {"volcano.sh/vgpu-ids-new": "GPU-0,NVIDIA,4000,0:"}
    held = pod(memory=4000, nodeName="a", annotations=given)
    assert sliced.cards == {"GPU-0": Card("GPU-0", 10, 16000, type="NVIDIA-Fake")}
    assert held.slices == (Slice("GPU-0", 4000),) and held.gpus_on(sliced) == 0.25


@pytest.mark.parametrize(
    "message",
    [
        "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.",
        '0/2 nodes are available: persistentvolumeclaim "data" not found.',
        "0/1 nodes are available: 1 1/1 ResourceQuotaNotFit.",
        "running Bind plugin: node lock contention",
    ],
)
def test_a_pod_that_waits_for_anything_but_room_claims_nothing(message):
    assert pod().unschedulable and not pod(message=message).unschedulable


def test_a_gated_nominated_or_deleted_pod_claims_nothing():
    gated, nominated, deleted = (pod_body({GPU: 1}) for _ in range(3))
    gated["status"]["conditions"][0]["reason"] = "SchedulingGated"
    nominated["status"]["nominatedNodeName"] = "a"
    deleted["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z"
    read = [read_pool_pod(DEFAULT_PROFILE, body) for body in (gated, nominated, deleted)]
    assert [(each.unschedulable, each.node) for each in read] == [
        (None, ""),
        (None, "a"),
        (None, ""),
    ]


def test_a_size_with_no_count_is_one_slice_and_an_unreadable_amount_is_nothing():
    assert read_pool_pod(DEFAULT_PROFILE, pod_body({MEMORY: 100})).requests.gpus[0].count == 1
    assert not read_pool_pod(DEFAULT_PROFILE, pod_body({GPU: "1e999"})).unschedulable


def test_a_request_survives_its_annotation_and_a_garbled_one_is_none():
    request = Reclaim("uid", 1_800_000_000.25, 2)
    assert Reclaim.parse(request.text) == request
    assert not any(map(Reclaim.parse, ("", "uid", "uid,soon,2", "a,b,c,d")))


def test_the_sums_of_a_node_leave_nothing_behind():
    first, second = pod(memory=100, card="a0"), pod(2, nodeName="a")
    infos = NodeInfos([first, second])
    infos.remove(first)
    assert infos == NodeInfos([second])
    infos.remove(second)
    assert not infos
