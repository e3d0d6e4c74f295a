"""One GPUPool, as its administrator sees it, and a hand-over followed hop by hop."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from e2e import paths
from e2e.harness.api import Api
from e2e.harness.chain import BrokenChainError, Hop
from e2e.harness.driver import Driver
from e2e.harness.history import Change, History
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.api.gpupool.status import GpuPoolStatus, read_pool_status
from raytide.meta import keys, kinds
from raytide.meta.base import Json

EXAMPLE = paths.ROOT / "deploy" / "gpupool.yaml"


class GpuPool:
    def __init__(self, api: Api, name: str = "default") -> None:
        self.api, self.name = api.within(None), name

    def status(self) -> GpuPoolStatus:
        return read_pool_status(self.api.get(kinds.GPU_POOL, self.name))

    def wait(
        self, what: str, test: Callable[[GpuPoolStatus], object], timeout: float = 120
    ) -> GpuPoolStatus:
        """Waits until the status passes a test, and returns it."""
        try:
            return until(what, lambda: s if test(s := self.status()) else None, timeout=timeout)
        except TimeoutError as error:
            error.add_note(f"the pool's status is {self.status().to_json()}")
            raise

    def wait_for(self, **gpus: float) -> GpuPoolStatus:
        """Waits until so many GPUs are in each of these states."""
        return self.wait(f"GPUs to be {gpus}", lambda s: gpus.items() <= s.gpus.to_json().items())


@contextlib.contextmanager
def created(api: Api, spec: Json) -> Iterator[GpuPool]:
    """Yields a pool once the operator has planned it, and deletes it afterwards."""
    pool = GpuPool(api)
    body = {"metadata": {"name": pool.name}, "spec": spec}
    pool.api.create(kinds.GPU_POOL, body, fieldValidation="Strict")
    try:
        pool.wait("the pool to be planned", lambda status: status.observed_generation)
        yield pool
    finally:
        pool.api.delete(kinds.GPU_POOL, pool.name)


def plain_pod(api: Api, name: str, image: str, limits: Json, **spec: object) -> Any:
    """Creates a Pod that is not Ray's, and that holds these resources until it is deleted."""
    container = {"name": "main", "image": image, "command": ["sleep", "infinity"]}
    spec |= {"containers": [container | {"resources": {"limits": limits}}]}
    body = {"metadata": {"name": name}, "spec": spec | {"terminationGracePeriodSeconds": 1}}
    return api.create(kinds.POD, body)


def is_bound(change: Change) -> bool:
    return bool(change.body["spec"].get("nodeName"))


def is_asked_for(change: Change) -> bool:
    return keys.RECLAIM_ANNOTATION in change.body["metadata"].get("annotations", {})


def hand_over(giver: RayCluster, taker: RayCluster, driver: Driver) -> Iterator[Hop]:
    """Submits a task on `taker`, whose driver this is, and yields each hop until it runs."""
    with (
        contextlib.closing(History(giver.api, kinds.POD)) as given,
        contextlib.closing(History(taker.api, kinds.POD)) as taken,
    ):
        began = driver("submit('waiting', num_gpus=1)")

        def hop(change: Change, who: str, what: str) -> Hop:
            return Hop(change.time - began, who, f"{what} {change.name}")

        yield hop(taken.first("a Pod", lambda c: c.type == "ADDED"), "operator", "created")
        yield hop(
            given.first("a request", is_asked_for), "pool", "found no free GPU, and asked for"
        )
        deleted = given.first("a deletion", lambda c: "deletionTimestamp" in c.body["metadata"])
        yield hop(deleted, "Ray", "agreed to the drain, so the operator deleted")
        yield hop(taken.first("a binding", is_bound), "scheduler", "gave that GPU to")
        pod = driver("wait_for_running(1)")["waiting"]["pod"]
        yield Hop(time.time() - began, "Ray", f"runs the task on {pod}")
        gone = {c.name for c in given.changes if "deletionTimestamp" in c.body["metadata"]}
        if gone != {deleted.name}:
            raise BrokenChainError(f"one worker was to go, and these did: {sorted(gone)}")
