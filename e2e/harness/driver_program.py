"""Runs in a head Pod: reads one expression a line, and answers each with a line of JSON."""

import json
import os
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import ray as _ray
from ray.autoscaler import sdk  # noqa: F401 (for expressions)
from ray.autoscaler.v2.sdk import get_cluster_resource_state
from ray.util.placement_group import PlacementGroup

# Ray's decorators do not carry types through.
ray: Any = _ray

_PATIENCE = 100


def where() -> dict[str, Any]:
    return {
        "pod": os.environ["RAY_CLOUD_INSTANCE_ID"],
        "device": os.environ.get("NVIDIA_VISIBLE_DEVICES"),
        "limit": os.environ.get("CUDA_DEVICE_MEMORY_LIMIT_0"),
        "time": time.time(),
    }


class Gate:
    """Holds tasks until they are let go, and notes where and when each began."""

    def __init__(self) -> None:
        self._running: dict[str, dict[str, Any]] = {}
        self._released: set[str] = set()

    def check_in(self, name: str, place: dict[str, Any]) -> bool:
        self._running.setdefault(name, place)
        if name in self._released:
            del self._running[name]
            self._released.remove(name)
            return True
        return False

    def forget(self, name: str) -> None:
        self._running.pop(name, None)

    def release(self, names: list[str]) -> None:
        self._released.update(names)

    def running(self) -> dict[str, dict[str, Any]]:
        return self._running


class Resident:
    """An actor that stays until it is killed."""

    def __init__(self) -> None:
        self._born = where()

    def where(self) -> dict[str, Any]:
        return where()

    def born(self) -> dict[str, Any]:
        return self._born


def _held(gate: Any, name: str) -> dict[str, Any]:
    place = where()
    while not ray.get(gate.check_in.remote(name, place)):
        time.sleep(0.1)
    return place


def submit(*names: str, **options: Any) -> float:
    """Submits a held task for each name, and returns when it did. A lost task is not retried."""
    task = held.options(**({"max_retries": 0} | options))
    moment = time.time()
    tasks.update({name: task.remote(gate, name) for name in names})
    return moment


def running() -> dict[str, dict[str, Any]]:
    return dict(ray.get(gate.running.remote()))


def wait_for_running(count: int) -> dict[str, dict[str, Any]]:
    _wait(lambda: len(running()) >= count, 0.1)
    return running()


def finish(*names: str) -> dict[str, Any]:
    """Lets these tasks go, or all, and returns where each ran."""
    chosen = list(names or tasks)
    ray.get(gate.release.remote(chosen))
    return {name: ray.get(tasks.pop(name), timeout=_PATIENCE) for name in chosen}


def cancel(*names: str) -> None:
    for name in names or list(tasks):
        ray.cancel(tasks.pop(name), force=True)
        ray.get(gate.forget.remote(name))


def end_all_work() -> None:
    cancel()
    while actors_made:
        ray.kill(actors_made.pop())
    for identity in ray.util.placement_group_table():
        ray.util.remove_placement_group(PlacementGroup(ray.PlacementGroupID.from_hex(identity)))


def placement_group(bundles: list[dict[str, float]], strategy: str) -> Any:
    group = ray.util.placement_group(bundles, strategy)
    ray.get(group.ready(), timeout=_PATIENCE)
    return group


def inside(group: Any) -> Any:
    return ray.util.scheduling_strategies.PlacementGroupSchedulingStrategy(group)


def big_object() -> bytes:
    """Too large to be sent to its owner, so it stays in its worker's store."""
    return bytes(2**20)


def actor(**options: Any) -> Any:
    actors_made.append(ray.remote(Resident).options(**options).remote())
    return actors_made[-1]


def where_is(handle: Any) -> Any:
    return ray.get(handle.where.remote(), timeout=_PATIENCE)


def born(handle: Any) -> Any:
    return ray.get(handle.born.remote(), timeout=_PATIENCE)


def _short_task() -> str:
    time.sleep(1)
    return str(where()["pod"])


def start_load(streams: int, **options: Any) -> None:
    """Keeps this many short tasks in flight, none of which is retried."""
    task = ray.remote(_short_task).options(max_retries=0, **options)

    def stream() -> None:
        while loading.is_set():
            try:
                results[ray.get(task.remote(), timeout=_PATIENCE)] += 1
            except ray.exceptions.RayError:
                traceback.print_exc()
                results["failed"] += 1

    results.clear()
    loading.set()
    load_threads[:] = [threading.Thread(target=stream, daemon=True) for _ in range(streams)]
    for thread in load_threads:
        thread.start()


def load_results() -> dict[str, int]:
    """How many tasks each Pod has finished, and how many have failed."""
    return dict(results)


def stop_load() -> dict[str, int]:
    loading.clear()
    for thread in load_threads:
        thread.join()
    return load_results()


def _timed_task(seconds: float) -> float:
    time.sleep(seconds)
    return time.time()


def start_burst(count: int, seconds: float, strategy: str = "", **options: Any) -> None:
    """With a strategy, the tasks run in a placement group that is removed when they have ended."""

    def run() -> float:
        group = strategy and placement_group(
            [{"GPU": options["num_gpus"], "CPU": 1}] * count, strategy
        )
        task = ray.remote(_timed_task).options(
            max_retries=0, scheduling_strategy=inside(group) if group else None, **options
        )
        ends = ray.get([task.remote(seconds) for _ in range(count)], timeout=_PATIENCE)
        if group:
            ray.util.remove_placement_group(group)
        return float(max(ends))

    bursts.append(ThreadPoolExecutor().submit(run))


def wait_for_bursts() -> float:
    """When the last task ended."""
    return max(burst.result() for burst in bursts)


def pending() -> int:
    return int(sum(entry.count for entry in _state().pending_resource_requests))


def wait_for_pending(count: int) -> float:
    _wait(lambda: pending() == count, 0.02)
    return time.time()


def nodes() -> dict[str, str]:
    """The status of each Pod's Ray node."""
    statuses = {1: "RUNNING", 2: "DEAD", 3: "IDLE", 4: "DRAINING"}
    return {node.instance_id: statuses[node.status] for node in _state().node_states}


def wait_for_joined(pods: list[str]) -> float:
    _wait(lambda: nodes().keys() >= set(pods), 0.05)
    return time.time()


def _state() -> Any:
    return get_cluster_resource_state(ray._private.worker.global_worker.gcs_client)


def _wait(condition: Callable[[], object], interval: float) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {_PATIENCE} s")
        time.sleep(interval)


if __name__ == "__main__":
    # Ray prints notices, and they must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    ray.init(namespace="tests", log_to_driver=False)
    held = ray.remote(_held)
    on_head = {"node:__internal_head__": 0.001}
    gate = ray.remote(Gate).options(num_cpus=0, resources=on_head).remote()
    tasks: dict[str, Any] = {}
    actors_made: list[Any] = []
    results: Counter[str] = Counter()
    bursts: list[Future[float]] = []
    loading = threading.Event()
    load_threads: list[threading.Thread] = []
    running()
    for line in sys.stdin:
        try:
            answer = {"value": eval(json.loads(line), globals())}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer, default=repr), file=answers, flush=True)
