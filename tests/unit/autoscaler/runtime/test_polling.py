"""When the loop may skip its planning, and how soon it trusts one poll of Ray."""

import asyncio
from unittest.mock import AsyncMock, Mock

import pytest
from ray.core.generated import autoscaler_pb2 as theirs

from raytide_autoscaler.gcs.client import Gcs
from raytide_autoscaler.gcs.raylets import Raylets
from raytide_autoscaler.gcs.reader import StateReader
from raytide_autoscaler.plan.decide import ScalingInputs, decide
from raytide_autoscaler.plan.inventory.ray_state import RayState
from raytide_autoscaler.plan.state import AutoscalerState
from raytide_autoscaler.runtime.loop import Autoscaler
from raytide_autoscaler.runtime.metrics import AutoscalerMetrics
from tests.factories import cluster, group, pending_pod, pod
from tests.unit.autoscaler.world import GPU_TASK, busy, idle, plan


@pytest.mark.parametrize(
    ("fields", "pods", "nodes", "tasks", "steady"),
    [
        ({"replicas": 0}, [], [], {}, True),
        ({}, [pod("a")], [busy("a")], {}, True),
        ({"minReplicas": 1}, [pod("a")], [idle("a")], {}, True),
        ({"spareReplicas": 1}, [pod("a")], [idle("a")], {}, True),
        ({}, [pod("a")], [idle("a")], {}, False),
        ({}, [pod("a")], [idle("a", seconds=999)], {}, False),
        ({"minReplicas": 1}, [pending_pod("a")], [], {}, False),
        ({"maxReplicas": 1}, [pod("a")], [busy("a")], {GPU_TASK: 1}, False),
    ],
)
def test_a_cluster_is_steady_only_while_no_timer_runs(fields, pods, nodes, tasks, steady):
    spec = cluster(group(**{"replicas": 1} | fields))
    assert plan(spec, pods, nodes, tasks=tasks).is_steady == steady


@pytest.mark.looptime
async def test_while_steady_it_plans_rarely_and_still_sees_each_change_at_the_next_poll():
    reply = theirs.GetClusterResourceStateReply()
    state = reply.cluster_resource_state
    head = state.node_states.add(status=theirs.IDLE)

    async def answer(*_, **__):
        head.idle_duration_ms += 100
        state.cluster_resource_state_version += 1
        return reply.SerializeToString()

    gcs = Gcs(Mock(unary_unary=lambda method: answer), lambda: None)
    gcs.publish, gcs.raylet_addresses, reporter = AsyncMock(), AsyncMock(return_value={}), Mock()
    cache = Mock(revision=0, patch=AsyncMock())
    cache.current.return_value = cluster(group(), autoscaled=True), []
    reader, pollers = StateReader(gcs, Raylets(Mock(), str)), Mock(getting_nodes=frozenset())
    autoscaler = Autoscaler(gcs, reader, cache, pollers, reporter, AutoscalerMetrics())

    async def plans_in(rounds):
        reporter.reset_mock()
        for _ in range(rounds):
            await asyncio.sleep(await autoscaler.round())
        return reporter.record_plan.call_count

    assert await plans_in(5) == 1
    cache.revision += 1
    assert await plans_in(5) == 1
    state.pending_resource_requests.add(count=1, request={"resources_bundle": {"GPU": 1}})
    assert await plans_in(2) == 2


@pytest.mark.parametrize(
    ("tasks", "from_raylets", "seconds"), [(1, True, 0.03), (10, True, 0.13), (1, False, 0.11)]
)
def test_a_launch_waits_for_one_more_report(tasks, from_raylets, seconds):
    ray = RayState(tasks={GPU_TASK: tasks}, from_raylets=from_raylets)
    first = decide(ScalingInputs(cluster(group()), [], ray, 0), AutoscalerState())
    assert not first.scale_up.launches and first.state.scale_up.proposal.due == pytest.approx(
        seconds
    )


@pytest.mark.parametrize(
    ("groups", "nodes", "tasks", "at_once"),
    [("a", "h", 9, True), ("a", "h", 10, False), ("ab", "h", 1, False), ("a", "hw", 1, False)],
)
def test_it_does_not_wait_where_no_report_could_lower_it(groups, nodes, tasks, at_once):
    ray = RayState(nodes=tuple(map(busy, nodes)), tasks={GPU_TASK: tasks})
    first = decide(ScalingInputs(cluster(*map(group, groups)), [], ray, 0), AutoscalerState())
    assert bool(first.scale_up.launches) == at_once
