"""The work queue, on virtual time."""

import asyncio
import contextlib

import pytest

from raytide_operator.runtime.queue import WorkQueue

pytestmark = pytest.mark.looptime


@contextlib.asynccontextmanager
async def working(handle, workers=2):
    queue = WorkQueue()
    tasks = [asyncio.create_task(queue.work(handle)) for _ in range(workers)]
    yield queue
    await asyncio.sleep(100)
    for task in tasks:
        task.cancel()


def now():
    return round(asyncio.get_running_loop().time(), 2)


async def test_a_key_touched_during_its_pass_gets_one_more_afterwards():
    starts = []

    async def handle(key):
        starts.append((key, now()))
        await asyncio.sleep(10)

    async with working(handle) as queue:
        queue.add("a")
        await asyncio.sleep(1)
        for key in "aaab":
            queue.add(key)
    assert starts == [("a", 0), ("b", 1), ("a", 10)]


async def test_a_failing_key_backs_off_and_the_others_carry_on():
    starts = {"bad": [], "good": []}

    async def handle(key):
        starts[key].append(now())
        if key == "bad" and len(starts[key]) < 4:
            raise KeyError(key)
        return 60 if key == "good" else None

    async with working(handle, workers=1) as queue:
        queue.add("bad")
        queue.add("good")
    assert starts == {"bad": [0, 0.1, 0.3, 0.7], "good": [0, 60]}


async def test_an_urgent_key_goes_first_even_if_it_was_waiting_already():
    starts = []

    async def handle(key):
        starts.append(key)

    async with working(handle, workers=1) as queue:
        for key in "abc":
            queue.add(key)
        for key in "dc":
            queue.add(key, urgent=True)
        queue.add("d")
    assert starts == list("dcab")
