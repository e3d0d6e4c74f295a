"""What is taken from a node is given back, also after a failed call."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import grpc

from raytide.packing.demand import UNIT
from raytide_autoscaler.gcs.client import GcsError
from raytide_autoscaler.plan.fragments import Nudge
from raytide_autoscaler.runtime import nudger
from tests.unit.autoscaler.world import busy


async def test_the_size_is_restored_before_anything_else_is_tried(monkeypatch):
    monkeypatch.setattr(nudger, "_FIRST_PAUSE", 0)
    node, lost = busy("a", {"CPU": 8}), GcsError(grpc.StatusCode.DEADLINE_EXCEEDED, "")
    gcs = AsyncMock(**{"resize.side_effect": [True, lost, True]})
    snapshot = SimpleNamespace(ray=SimpleNamespace(nodes=[node]))
    plan, runner = (
        SimpleNamespace(snapshot=snapshot, nudges=[Nudge(node, "CPU")]),
        nudger.Nudger(gcs),
    )
    for _ in range(2):
        await runner.follow(plan)
    assert [call.args[2] for call in gcs.resize.call_args_list] == [0, 8 * UNIT, 8 * UNIT]
