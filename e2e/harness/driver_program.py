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

_TIMEOUT_SECONDS = 100


def where() -> dict[str, Any]:
    """Returns the caller's Pod, GPU device and GPU memory limit, and the time."""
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
        """Records a task as running, and returns whether it may end."""
        self._running.setdefault(name, place)
        if name in self._released:
            del self._running[name]
            self._released.remove(name)
            return True
        return False

    def forget(self, name: str) -> None:
        self._running.pop(name, None)

    def release(self, names: list[str]) -> None:
        """Lets these tasks end."""
        self._released.update(names)

    def running(self) -> dict[str, dict[str, Any]]:
        return self._running


class IdleActor:
    """An actor that stays until it is killed."""

    def __init__(self) -> None:
        self._born = where()

    def where(self) -> dict[str, Any]:
        return where()

    def born(self) -> dict[str, Any]:
        """Returns where and when the actor started."""
        return self._born


def _wait_at_gate(gate: Any, name: str) -> dict[str, Any]:
    """A task that runs until the gate releases it, and returns where it ran."""
    place = where()
    while not ray.get(gate.check_in.remote(name, place)):
        time.sleep(0.1)
    return place


def submit(*names: str, **options: Any) -> float:
    """Submits a task for each name, which runs until `finish`, and returns the time.

    A lost task is not retried.
    """
    task = held.options(**({"max_retries": 0} | options))
    moment = time.time()
    tasks.update({name: task.remote(gate, name) for name in names})
    return moment


def running() -> dict[str, dict[str, Any]]:
    """Returns where each submitted task that has begun is running, by its name."""
    return dict(ray.get(gate.running.remote()))


def wait_for_running(count: int) -> dict[str, dict[str, Any]]:
    """Waits until at least this many tasks run, and returns where each does."""
    _wait_until(lambda: len(running()) >= count, 0.1)
    return running()


def finish(*names: str) -> dict[str, Any]:
    """Lets these tasks go, or all, and returns where each ran."""
    chosen = list(names or tasks)
    ray.get(gate.release.remote(chosen))
    return {name: ray.get(tasks.pop(name), timeout=_TIMEOUT_SECONDS) for name in chosen}


def cancel(*names: str) -> None:
    """Kills these tasks, or all."""
    for name in names or list(tasks):
        ray.cancel(tasks.pop(name), force=True)
        ray.get(gate.forget.remote(name))


def end_all_work() -> None:
    """Cancels every task, kills every actor and removes every placement group."""
    cancel()
    while created_actors:
        ray.kill(created_actors.pop())
    for identity in ray.util.placement_group_table():
        ray.util.remove_placement_group(PlacementGroup(ray.PlacementGroupID.from_hex(identity)))


def placement_group(bundles: list[dict[str, float]], strategy: str) -> Any:
    """Creates a placement group, and waits until it is ready."""
    group = ray.util.placement_group(bundles, strategy)
    ray.get(group.ready(), timeout=_TIMEOUT_SECONDS)
    return group


def inside(group: Any) -> Any:
    """Returns the scheduling strategy that runs work in a placement group."""
    return ray.util.scheduling_strategies.PlacementGroupSchedulingStrategy(group)


def big_object() -> bytes:
    """Returns a value too large to be sent to its owner, so it stays in its worker's store."""
    return bytes(2**20)


def actor(**options: Any) -> Any:
    """Starts an actor that stays until it is killed, and returns its handle."""
    created_actors.append(ray.remote(IdleActor).options(**options).remote())
    return created_actors[-1]


def where_is(handle: Any) -> Any:
    """Returns the Pod and device on which an actor runs."""
    return ray.get(handle.where.remote(), timeout=_TIMEOUT_SECONDS)


def born(handle: Any) -> Any:
    """Returns where and when an actor started."""
    return ray.get(handle.born.remote(), timeout=_TIMEOUT_SECONDS)


def _short_task() -> str:
    time.sleep(1)
    return str(where()["pod"])


def start_load(streams: int, **options: Any) -> None:
    """Keeps this many short tasks in flight, none of which is retried."""
    task = ray.remote(_short_task).options(max_retries=0, **options)

    def stream() -> None:
        while loading.is_set():
            try:
                results[ray.get(task.remote(), timeout=_TIMEOUT_SECONDS)] += 1
            except ray.exceptions.RayError:
                traceback.print_exc()
                results["failed"] += 1

    results.clear()
    loading.set()
    load_threads[:] = [threading.Thread(target=stream, daemon=True) for _ in range(streams)]
    for thread in load_threads:
        thread.start()


def load_results() -> dict[str, int]:
    """Returns how many tasks each Pod has finished, and how many have failed."""
    return dict(results)


def stop_load() -> dict[str, int]:
    """Stops the load, waits for its tasks, and returns its results."""
    loading.clear()
    for thread in load_threads:
        thread.join()
    return load_results()


def _timed_task(seconds: float) -> float:
    """Sleeps, and returns when it ended."""
    time.sleep(seconds)
    return time.time()


def start_burst(count: int, seconds: float, strategy: str = "", **options: Any) -> None:
    """Starts tasks of a fixed length in the background.

    With a strategy, the tasks run in a placement group that is removed when they have ended.
    """

    def run() -> float:
        group = strategy and placement_group(
            [{"GPU": options["num_gpus"], "CPU": 1}] * count, strategy
        )
        task = ray.remote(_timed_task).options(
            max_retries=0, scheduling_strategy=inside(group) if group else None, **options
        )
        ends = ray.get([task.remote(seconds) for _ in range(count)], timeout=_TIMEOUT_SECONDS)
        if group:
            ray.util.remove_placement_group(group)
        return float(max(ends))

    bursts.append(ThreadPoolExecutor().submit(run))


def wait_for_bursts() -> float:
    """Waits for all bursts, and returns when their last task ended."""
    return max(burst.result() for burst in bursts)


def node_ids() -> dict[str, str]:
    """Returns the id of each Pod's Ray node."""
    return {node.instance_id: node.node_id.hex() for node in _cluster_state().node_states}


def start_on(node_id: str, seconds: float) -> None:
    """Sends a GPU task to a node, or elsewhere if that has gone. It is not retried."""
    strategy = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(node_id, soft=True)
    timed_tasks.append(timed.options(scheduling_strategy=strategy).remote(seconds))


def start_at(moments: list[tuple[float, float]], num_gpus: float) -> None:
    """Submits a GPU task at each time, of each length, in the background. None is retried."""

    def submit_each() -> float:
        for moment, seconds in moments:
            time.sleep(max(0, moment - time.time()))
            timed_tasks.append(timed.options(num_gpus=num_gpus).remote(seconds))
        return time.time()

    bursts.append(ThreadPoolExecutor().submit(submit_each))


def wait_for_timed_tasks() -> list[float]:
    """Returns when each of those tasks ended, and raises if one was lost."""
    ends = list(ray.get(timed_tasks, timeout=3600))
    timed_tasks.clear()
    return ends


def pending() -> int:
    """Returns how many tasks and actors wait for resources."""
    return int(sum(entry.count for entry in _cluster_state().pending_resource_requests))


def wait_for_pending(count: int) -> float:
    """Waits until exactly this many tasks wait for resources, and returns the time."""
    _wait_until(lambda: pending() == count, 0.02)
    return time.time()


def nodes() -> dict[str, str]:
    """Returns the status of each Pod's Ray node."""
    statuses = {1: "RUNNING", 2: "DEAD", 3: "IDLE", 4: "DRAINING"}
    return {node.instance_id: statuses[node.status] for node in _cluster_state().node_states}


def wait_for_joined(pods: list[str]) -> float:
    """Waits until each of the Pods is a Ray node, and returns the time."""
    _wait_until(lambda: nodes().keys() >= set(pods), 0.05)
    return time.time()


def _cluster_state() -> Any:
    return get_cluster_resource_state(ray._private.worker.global_worker.gcs_client)


def _wait_until(condition: Callable[[], object], interval: float) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {_TIMEOUT_SECONDS} s")
        time.sleep(interval)


if __name__ == "__main__":
    # Ray prints notices, and they must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    ray.init(namespace="tests", log_to_driver=False)
    held = ray.remote(_wait_at_gate)
    timed = ray.remote(num_gpus=1, max_retries=0)(_timed_task)
    timed_tasks: list[Any] = []
    on_head = {"node:__internal_head__": 0.001}
    gate = ray.remote(Gate).options(num_cpus=0, resources=on_head).remote()
    tasks: dict[str, Any] = {}
    created_actors: list[Any] = []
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
