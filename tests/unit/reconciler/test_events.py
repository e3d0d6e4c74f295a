"""Events and their log lines under repetition."""

import asyncio
import logging
from unittest.mock import AsyncMock

import pytest

from raytide_operator.runtime.cluster_store import Tracked
from raytide_operator.runtime.events import Events

CLUSTER = Tracked({"metadata": {"name": "c", "namespace": "n", "uid": "u"}})


@pytest.mark.looptime
@pytest.mark.parametrize(
    ("notes", "created", "logged"), [(["same"] * 50, 1, 1), (list(map(str, range(50))), 11, 50)]
)
async def test_repeats_and_floods_make_few_events(caplog, notes, created, logged):
    caplog.set_level(logging.INFO)
    events = Events(kube := AsyncMock())
    sending = asyncio.create_task(events.run())
    for note in notes:
        events.warning(CLUSTER, "Failed", note)
    await asyncio.sleep(1)
    sending.cancel()
    assert (kube.create.await_count, len(caplog.records)) == (created, logged)


@pytest.mark.looptime
async def test_while_passes_wait_warnings_go_first_and_the_rest_follows_later():
    behind = True
    events = Events(kube := AsyncMock(), lambda: behind)
    for number in range(100):
        events.normal(CLUSTER, f"Created{number}", "")
    events.warning(CLUSTER, "Failed", "")
    sending = asyncio.create_task(events.run())
    await asyncio.sleep(1)
    assert kube.create.await_args_list[0].args[1]["reason"] == "Failed"
    assert kube.create.await_count < 10
    behind = False
    await asyncio.sleep(1)
    sending.cancel()
    assert kube.create.await_count == 101
