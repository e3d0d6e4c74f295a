"""Pending work comes from the raylets when they all answer, and from the GCS when one does not."""

import contextlib
import logging

import grpc
import pytest

from raytide.meta import kinds
from raytide.rayconfig import backlog
from raytide_autoscaler.gcs import raylets, reader
from tests.factories import group
from tests.unit.autoscaler.sidecar import FakeGcs, FakeKube, running

pytestmark = pytest.mark.looptime

STATE, DEMANDS, GPU = "GetClusterResourceState", "resource_load_by_shape", {"GPU": 1}
DEAD, IDLE, DRAINING = 2, 3, 4


def world(workers=0, *, busy=True):
    """Returns a cluster whose GCS never learns of new work, as if its period were endless."""
    kube, gcs = FakeKube(group(replicas=workers, minReplicas=workers)), FakeGcs()
    for name in (f"w{number}" for number in range(workers)):
        kube.add_pod(name)
        node = gcs.add_node(name, GPU, {} if busy else GPU)
        if not busy:
            node.status, node.idle_duration_ms = IDLE, 5000
    gcs.add_raylets()
    return kube, gcs


@contextlib.asynccontextmanager
async def settled(monkeypatch, kube, gcs, seconds=3):
    async with running(monkeypatch, kube, gcs) as sidecar:
        await sidecar.run_for(seconds)
        yield sidecar
        assert not sidecar.samples("errors_total")


def polled(sidecar):
    return sum(sidecar.samples("raylets_polled").values())


@pytest.mark.parametrize("phase", [0, 0.2, 0.4, 0.6, 0.8])
@pytest.mark.parametrize(("workers", "waits_at"), [(0, "head"), (3, "w1")])
async def test_a_task_is_served_without_the_gcs_having_seen_it(
    monkeypatch, workers, waits_at, phase
):
    kube, gcs = world(workers)
    async with settled(monkeypatch, kube, gcs, 3 + phase) as sidecar:
        gcs.raylets[waits_at].ask(GPU)
        await sidecar.run_for(0.19)
        assert kube.replicas() == [workers + 1] and polled(sidecar) == workers + 1


async def test_work_that_only_the_gcs_still_lists_launches_nothing(monkeypatch):
    kube, gcs = world()
    gcs.ask(GPU)
    async with settled(monkeypatch, kube, gcs):
        assert not kube.calls["patch", kinds.RAY_CLUSTER]


async def test_a_task_that_starts_between_two_raylets_answers_launches_nothing(monkeypatch):
    kube, gcs = world(1, busy=False)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        head, worker = gcs.raylets["head"], gcs.raylets["w0"]
        # One round finds the task still at the head, and the worker already full with it.
        head.ask(GPU)
        worker.load.resources_available.clear()
        worker.load.idle_duration_ms = 0
        gcs.replies[STATE] = lambda _: head.load.ClearField(DEMANDS)
        await sidecar.run_for(3)
        assert not kube.calls["patch", kinds.RAY_CLUSTER]


async def test_a_placement_group_placed_after_the_gcs_answers_launches_nothing(monkeypatch):
    kube, gcs = FakeKube(group()), FakeGcs()
    head = gcs.state.node_states[0]
    head.total_resources["GPU"] = head.available_resources["GPU"] = 1
    raylet = gcs.add_raylets()["head"]

    def list_it_once(_):
        pending = gcs.state.pending_gang_resource_requests
        if pending:
            del pending[:]
        elif raylet.load.resources_available:
            pending.add(details="a:PACK|PENDING", requests=[{"resources_bundle": GPU}])
            raylet.load.resources_available.clear()

    async with settled(monkeypatch, kube, gcs) as sidecar:
        gcs.replies[STATE] = list_it_once
        await sidecar.run_for(3)
        assert not raylet.load.resources_available and not kube.calls["patch", kinds.RAY_CLUSTER]


async def test_at_rest_the_gcs_is_asked_about_once_a_second_and_still_starts_a_gang(monkeypatch):
    kube, gcs = world(1, busy=False)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        before = len(gcs.sent(STATE)), gcs.raylets["w0"].calls
        await sidecar.run_for(19.2)
        after = len(gcs.sent(STATE)), gcs.raylets["w0"].calls
        assert (after[0] - before[0], after[1] - before[1]) == pytest.approx((20, 120), abs=1)
        bundles = [{"resources_bundle": GPU}] * 2
        gcs.state.pending_gang_resource_requests.add(details="a:PACK|PENDING", requests=bundles)
        await sidecar.run_for(1)
        assert kube.replicas() == [2]


@pytest.mark.parametrize("workers", [49, 199])
async def test_the_calls_of_a_large_cluster_are_bounded(monkeypatch, workers):
    kube, gcs = world(workers)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        before = gcs.raylets["head"].calls
        await sidecar.run_for(8)
        calls = (gcs.raylets["head"].calls - before) * (workers + 1)
        assert calls == pytest.approx(8 * reader.CALLS_A_SECOND, rel=0.11)


async def test_past_the_most_raylets_the_gcs_is_used_until_nodes_leave(monkeypatch):
    kube, gcs = world(reader.MAX_RAYLETS - 1)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        extra = gcs.add_node("extra", {})
        gcs.add_raylets()
        await sidecar.run_for(2)
        assert not polled(sidecar) and not any(r.is_connected for r in gcs.raylets.values())
        extra.status = DEAD
        await sidecar.run_for(2)
        assert polled(sidecar) == reader.MAX_RAYLETS


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "does not answer"),
        (grpc.StatusCode.UNIMPLEMENTED, "fails with UNIMPLEMENTED"),
        (b"\xff\xff", "has an unusable reply"),
        (b"", "it is of another node"),
        (bytes(raylets.MAX_TOTAL_LOAD_BYTES), "add up to over 2 MiB"),
    ],
    ids=["silent", "another Ray", "garbled", "empty", "too large"],
)
async def test_a_raylet_that_fails_leaves_the_gcs_to_serve_work(monkeypatch, caplog, reply, cause):
    caplog.set_level(logging.INFO)
    kube, gcs = world(1)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        broken, calls = gcs.raylets["w0"], gcs.raylets["w0"].calls
        broken.reply, broken.delay = reply, 600 if reply is None else 0
        await sidecar.run_for(60)
        assert broken.calls - calls < 12 and not polled(sidecar)
        (line,) = (line for line in caplog.messages if "from the GCS" in line)
        assert "the raylet at w0:1" in line and cause in line
        gcs.ask(GPU)
        await sidecar.run_for(1)
        assert kube.replicas() == [2]
        broken.reply, broken.delay = None, 0
        await sidecar.run_for(31)
        assert polled(sidecar) == 2


async def test_nodes_come_and_go_without_a_round_on_the_gcs_alone(monkeypatch):
    kube, gcs = world(1)
    # A round on the GCS alone would launch for this.
    gcs.ask(GPU, 5)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        gcs.add_node("new", {})
        gcs.add_raylets()
        await sidecar.run_for(0.11)
        assert polled(sidecar) == 3
        gcs.state.node_states[-1].status = DEAD
        gcs.raylets["new"].reply = grpc.StatusCode.UNAVAILABLE
        await sidecar.run_for(0.11)
        assert polled(sidecar) == 2 and not gcs.raylets["new"].is_connected
        assert not kube.calls["patch", kinds.RAY_CLUSTER]


def too_slow(_):
    raise grpc.aio.AioRpcError(grpc.StatusCode.DEADLINE_EXCEEDED, None, None)


@pytest.mark.parametrize("reply", [b"\xff", too_slow])
async def test_an_unreadable_table_of_nodes_stops_no_scaling(monkeypatch, reply):
    kube, gcs = world()
    gcs.replies["GetAllNodeInfo"] = reply
    gcs.ask(GPU)
    async with settled(monkeypatch, kube, gcs, 60):
        assert kube.replicas() == [1] and len(gcs.sent("GetAllNodeInfo")) < 12


@pytest.mark.parametrize("phase", [0, 0.025, 0.05, 0.075])
async def test_a_backlog_whose_tasks_have_started_launches_nothing(monkeypatch, phase):
    kube, gcs = world(2)
    async with settled(monkeypatch, kube, gcs, 3 + phase) as sidecar:
        head = gcs.raylets["head"]
        head.ask(GPU, 0, backlog=6)
        await sidecar.run_for(backlog.MILLISECONDS / 1000 + 0.01)
        head.load.ClearField(DEMANDS)
        await sidecar.run_for(1)
        assert kube.replicas() == [2]
        head.ask(GPU, 0, backlog=6)
        await sidecar.run_for(0.25)
        assert kube.replicas() == [8]


async def test_a_copy_in_the_gcs_that_is_older_than_the_last_answers_launches_nothing(monkeypatch):
    kube, gcs = world(2)
    gcs.ask(GPU, 4)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        gcs.raylets["w0"].reply = grpc.StatusCode.UNAVAILABLE
        await sidecar.run_for(1)
        del gcs.state.pending_resource_requests[:]
        await sidecar.run_for(3)
        assert kube.replicas() == [2] and not polled(sidecar)


async def test_a_short_batch_gets_workers_while_its_backlog_is_worked_off(monkeypatch):
    kube, gcs = world(1)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        for left in (40, 30, 20):
            gcs.raylets["head"].load.ClearField(DEMANDS)
            gcs.raylets["head"].ask(GPU, 10, backlog=left)
            await sidecar.run_for(0.1)
        assert kube.replicas()[0] > 1


async def test_a_raylet_that_fails_every_second_call_puts_no_launch_off_for_ever(monkeypatch):
    kube, gcs = world(1)
    head, flaky = gcs.raylets.values()

    def fail_next_if_it_answered(_):
        flaky.reply = None if flaky.calls % 2 else grpc.StatusCode.UNAVAILABLE
        head.ask(GPU, 0, backlog=1)

    async with settled(monkeypatch, kube, gcs) as sidecar:
        gcs.replies[STATE] = fail_next_if_it_answered
        await sidecar.run_for(3)
        assert kube.replicas()[0] > 1


async def test_an_older_copy_in_the_gcs_confirms_no_launch(monkeypatch):
    kube, gcs = world(2)
    gcs.ask(GPU)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        head = gcs.raylets["head"]
        head.reply = grpc.StatusCode.UNAVAILABLE
        await sidecar.run_for(0.2)
        head.reply, calls = None, head.calls
        head.ask(GPU, 0, backlog=1)
        gcs.replies[STATE] = lambda _: head.calls > calls and head.load.ClearField(DEMANDS)
        await sidecar.run_for(2)
        assert kube.replicas() == [2]


async def test_the_raylets_are_asked_again_once_the_silent_one_is_dead(monkeypatch):
    kube, gcs = world(2)
    async with settled(monkeypatch, kube, gcs) as sidecar:
        gcs.raylets["w1"].delay = 600
        await sidecar.run_for(40)
        gcs.state.node_states[-1].status = DEAD
        await sidecar.run_for(0.7)
        assert polled(sidecar) == 2


async def test_slow_raylets_are_asked_at_once_and_count_as_polled_meanwhile(monkeypatch):
    kube, gcs = world(3)
    for raylet in gcs.raylets.values():
        raylet.delay = 0.3
    async with settled(monkeypatch, kube, gcs) as sidecar:
        for _ in range(10):
            await sidecar.run_for(0.07)
            assert polled(sidecar) == 4


@pytest.mark.parametrize("knows", ["raylet", "gcs"])
async def test_a_draining_worker_has_no_room_whoever_knows_of_the_drain(monkeypatch, knows):
    kube, gcs = world(1, busy=False)
    if knows == "raylet":
        gcs.raylets["w0"].load.is_draining = True
    else:
        gcs.state.node_states[-1].status = DRAINING
    gcs.raylets["head"].ask(GPU)
    async with settled(monkeypatch, kube, gcs):
        assert kube.replicas() == [2]
