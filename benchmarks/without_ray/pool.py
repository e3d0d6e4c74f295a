"""A GPUPool with no cluster: four days of requests in virtual time, and the time of one choice."""

import contextlib
import gc
import json
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.requests_trace import tasks_between
from benchmarks.results import RAYTIDE, Figure
from benchmarks.run import Run
from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE
from raytide.meta.base import Json
from raytide.pool.node_info import NodeInfos
from raytide.pool.nodes import Node, read_node
from raytide.pool.pods import PoolPod, read_pool_pod
from raytide.pool.reclaim import plan_reclaim
from raytide.pool.snapshot import Claim, Pool, Snapshot, Worker
from raytide.pool.state import State
from raytide_cli.simulation.replay import Setting, replay
from raytide_operator.main import ALLOCATIONS_PER_COLLECTION

_TIMEOUTS = (10, 30, 60, 90, 120, 180, 300, 600)
_NODES, _WORKERS_PER_NODE, _CLUSTERS, _CARDS, _CARD_MIB = 1_000, 10, 1_000, 5, 16_000
_GPU, _MEMORY = "hami.io/gpu", "nvidia.com/gpumem"
# Each case's title, whether its cards are sliced, and the limits of the Pod that waits.
_CASES = {
    "one": ("one GPU", False, {_GPU: 1}),
    "eight": ("eight GPUs", False, {_GPU: 8}),
    "card": ("a whole card among HAMi's slices", True, {_GPU: 1}),
}


def measure(run: Run) -> None:
    if "pool-days" in run.rows:
        _four_days(run)
    for name, (title, sliced, limits) in _CASES.items() if "pool-choice" in run.rows else ():
        work = f"One choice among 1,000 nodes and 10,000 workers, for {title}"
        figure = Figure(f"pool-choice-{name}", work, "ms", at_most=50)
        snapshot = _full_pool(limits, sliced=sliced)
        with _collecting_as_the_operator():
            for _ in range(run.samples):
                began = time.perf_counter()
                plan = plan_reclaim(snapshot, State())
                run.results.add(figure, RAYTIDE, 1000 * (time.perf_counter() - began))
                assert plan.begun, "the case must have an answer"


@contextlib.contextmanager
def _collecting_as_the_operator() -> Iterator[None]:
    """Sets the garbage collector's threshold to the operator's, which is far above Python's."""
    before = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _four_days(run: Run) -> None:
    if not (tasks := tasks_between("2024-12-02", "2024-12-06")):
        return

    def mean_wait(setting: Setting) -> float:
        return statistics.fmean(replay(tasks, setting).waits)

    best, timeout = min((mean_wait(Setting(gpus=20, idle_timeout=t)), t) for t in _TIMEOUTS)
    title = f"Four days of requests: mean wait on 20 GPUs with the best timeout, {timeout} s"
    run.results.add(Figure("pool-days-timeout", title), RAYTIDE, best)
    wait = mean_wait(Setting(gpus=14, pool=GpuPoolSpec(keep_warm_seconds=3600)))
    figure = Figure("pool-days", "The same on 14 GPUs with a pool", at_most=round(best, 2))
    run.results.add(figure, RAYTIDE, wait)


def _full_pool(limits: Json, *, sliced: bool) -> Snapshot:
    """Returns a pool with no free GPU, in which a random half of the workers are idle."""
    rng, nodes = random.Random(0), {f"n{n}": _node(f"n{n}", sliced=sliced) for n in range(_NODES)}
    pods = {pod.uid: pod for node in nodes.values() for pod in _pods_of(node)}
    workers = {
        uid: Worker(
            id=uid,
            pods=(pod,),
            group=(str(rng.randrange(_CLUSTERS)), "gpu"),
            pool="pool",
            gpus=pod.gpus_on(nodes[pod.node]),
            idle_since=rng.uniform(0, 3600) if rng.random() < 0.5 else None,
        )
        for uid, pod in pods.items()
    }
    return Snapshot(
        pools=[Pool("pool", GpuPoolSpec(), nodes)],
        pods=pods,
        node_infos=NodeInfos(pods.values()),
        workers=workers,
        above_minimum=Counter(worker.group for worker in workers.values()),
        claims=[Claim((_pod("waiting", limits),))],
        now=4000,
    )


def _node(name: str, *, sliced: bool) -> Node:
    card = {"count": 10, "devmem": _CARD_MIB, "type": "NVIDIA-T4", "health": True}
    cards = json.dumps([card | {"id": f"{name}-{n}"} for n in range(_CARDS)])
    annotations = {"hami.io/node-nvidia-register": cards} if sliced else {}
    count = 10 * _CARDS if sliced else _WORKERS_PER_NODE
    allocatable = {_GPU: count, "cpu": 96, "memory": "1Ti", "pods": 110}
    body = {
        "metadata": {"name": name, "labels": {"role": "gpu"}, "annotations": annotations},
        "spec": {"taints": [{"key": "nvidia.com/gpu", "effect": "NoSchedule"}]},
        "status": {"allocatable": allocatable},
    }
    return read_node(DEFAULT_PROFILE, body)


def _pods_of(node: Node) -> Iterator[PoolPod]:
    for number in range(_WORKERS_PER_NODE):
        size = {_MEMORY: _CARD_MIB // 2} if node.cards else {}
        card = f"{node.name}-{number // 2},NVIDIA,{_CARD_MIB // 2},0:;" if node.cards else ""
        yield _pod(f"{node.name}-{number}", {_GPU: 1} | size, node.name, card)


def _pod(name: str, limits: Json, node: str = "", card: str = "") -> PoolPod:
    metadata = {"name": name, "uid": name, "namespace": "team"}
    spec = {
        "nodeName": node,
        "nodeSelector": {"role": "gpu"},
        "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists"}],
        "containers": [{"resources": {"limits": {"cpu": 4, "memory": "16Gi"} | limits}}],
    }
    condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    body = {
        "metadata": metadata
        | {"annotations": {"hami.io/vgpu-devices-allocated": card}, "creationTimestamp": ""},
        "spec": spec,
        "status": {"conditions": [condition]},
    }
    return read_pool_pod(DEFAULT_PROFILE, body)
