"""The loop drains nothing while the API server does not answer, and resumes by itself."""

import asyncio
from unittest.mock import AsyncMock, Mock

import pytest

from raytide.kube.client import ApiError
from raytide_autoscaler.plan.inventory.ray_state import RayState
from raytide_autoscaler.runtime.loop import Autoscaler
from raytide_autoscaler.runtime.metrics import AutoscalerMetrics
from tests.factories import cluster, group, pod
from tests.unit.autoscaler.world import idle


@pytest.mark.looptime
async def test_no_drain_while_the_api_server_stalls():
    async def stall():
        await asyncio.sleep(20)
        raise ApiError(0, "timed out")

    gcs, reader = AsyncMock(), AsyncMock(shortest_period=0)
    reader.read.return_value = RayState(nodes=(idle("a", seconds=999),))
    # The watch is silent and shows no error, so only the read before a drain can tell.
    cache = Mock(refresh=AsyncMock(side_effect=stall))
    cache.current.return_value = cluster(group(replicas=1), autoscaled=True), [pod("a")]
    pollers = Mock(getting_nodes=frozenset())
    loop = asyncio.create_task(
        Autoscaler(gcs, reader, cache, pollers, Mock(), AutoscalerMetrics()).run()
    )

    await asyncio.sleep(120)
    assert cache.refresh.await_count > 1 and not gcs.drain_if_idle.called

    cache.refresh.side_effect = None
    await asyncio.sleep(30)
    assert gcs.drain_if_idle.call_args.args[0].pod == "a"
    loop.cancel()
