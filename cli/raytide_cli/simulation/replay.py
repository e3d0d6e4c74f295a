"""One replay of a trace. The planners are the real ones; Ray and Kubernetes are models."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.gpu.requests import GpuRequest
from raytide.packing.demand import UNIT
from raytide.packing.supply import State
from raytide.pool import snapshot as pool
from raytide.pool import state as reclaim
from raytide.pool.node_info import NodeInfos
from raytide.pool.nodes import MILLI, Node
from raytide.pool.pods import PoolPod, Requests, Unschedulable
from raytide.pool.reclaim import plan_reclaim
from raytide_cli.simulation.clusters import Cluster, Pod
from raytide_cli.simulation.trace import Task

_RESOURCE = "gpu"
# As the autoscaler does, before it cancels a Pod that has no node and that no work waits for.
_CANCEL_SECONDS = 5.0
# The operator's own period while anybody waits and a worker is idle.
_TICK_SECONDS = 0.25
# It looks less often while nothing happens, or a wait of days would take minutes to replay.
_PAUSE_PER_QUIET_SECOND = 0.05


@dataclass(frozen=True, kw_only=True)
class Setting:
    gpus: int
    gpus_per_node: int = 8
    # From a Pod's binding until it takes work, and from its deletion until its GPUs are free.
    start_seconds: float = 30
    release_seconds: float = 3
    idle_timeout: float = 60
    # None replays with no GPUPool.
    pool: GpuPoolSpec | None = None


@dataclass
class Measured:
    waits: list[float]
    gpu_seconds: float = 0.0
    starts: int = 0
    hand_overs: int = 0


def replay(tasks: Sequence[Task], setting: Setting) -> Measured:
    """Runs until every task has ended and every worker has gone. Each task must fit a node."""
    return _Replay(tasks, setting).run()


class _Replay:
    def __init__(self, tasks: Sequence[Task], setting: Setting) -> None:
        self._setting, self._measured, self._now = setting, Measured([]), 0.0
        self._events: list[tuple[float, int, Callable[[], Cluster | None]]] = []
        self._numbers = itertools.count()
        starts = range(0, setting.gpus, setting.gpus_per_node)
        self._free = {f"n{at:06}": min(setting.gpus_per_node, setting.gpus - at) for at in starts}
        nodes = {
            n: Node(name=n, gpus=g, allocatable={_RESOURCE: g * MILLI})
            for n, g in self._free.items()
        }
        self._pool = setting.pool and pool.Pool("pool", setting.pool, nodes)
        self._state, self._tick_at, self._changed_at = reclaim.State(), -math.inf, 0.0
        # Both are by UID, the oldest first.
        self._unbound: dict[str, Pod] = {}
        self._bound: dict[str, Pod] = {}
        sizes = defaultdict(set)
        for task in tasks:
            sizes[task.cluster].add(math.ceil(task.gpus / UNIT))
        clusters = {name: Cluster(name, tuple(sorted(own))) for name, own in sizes.items()}
        for task in tasks:
            self._at(task.time, partial(self._arrive, clusters[task.cluster], task))

    def run(self) -> Measured:
        while self._events:
            moment = self._events[0][0]
            held = self._setting.gpus - sum(self._free.values())
            self._measured.gpu_seconds += held * (moment - self._now)
            self._now, changed = moment, []
            while self._events and self._events[0][0] <= moment:
                changed.append(heapq.heappop(self._events)[2]())
            for cluster in dict.fromkeys(filter(None, changed)):
                self._changed_at = moment
                self._place_tasks(cluster)
                self._autoscale(cluster)
            self._schedule()
            if self._pool and (self._unbound or self._state.served or self._state.hand_overs):
                self._reclaim(self._pool)
        return self._measured

    def _at(self, moment: float, action: Callable[[], Cluster | None]) -> None:
        """Queues an action, which returns the cluster that it has changed."""
        heapq.heappush(self._events, (moment, next(self._numbers), action))

    def _arrive(self, cluster: Cluster, task: Task) -> Cluster:
        cluster.waiting.append(task)
        return cluster

    def _place_tasks(self, cluster: Cluster) -> None:
        """Does Ray's part: each waiting task goes to the oldest worker that has room."""
        workers = [
            pod for pod in cluster.pods if pod.state in (State.BUSY, State.IDLE) and pod.free
        ]
        left = []
        for task in cluster.waiting if workers else ():
            if pod := next((pod for pod in workers if pod.free >= task.gpus), None):
                pod.free, pod.state, pod.idle_since = pod.free - task.gpus, State.BUSY, None
                self._measured.waits.append(self._now - task.time)
                self._at(self._now + task.seconds, partial(self._finish, pod, task.gpus))
            else:
                left.append(task)
        cluster.waiting = left if workers else cluster.waiting

    def _finish(self, pod: Pod, gpus: int) -> Cluster:
        pod.free += gpus
        if pod.free == pod.gpus * UNIT:
            pod.state, pod.idle_since = State.IDLE, self._now
            warm = self._pool.spec.keep_warm_seconds if self._pool and pod.gpus == 1 else 0
            timeout = max(self._setting.idle_timeout, warm)
            self._at(self._now + timeout, partial(self._time_out, pod, self._now))
        return pod.cluster

    def _time_out(self, pod: Pod, idle_since: float) -> None:
        # With a timeout of 0, work that waits still comes first.
        self._place_tasks(pod.cluster)
        if pod.state == State.IDLE and pod.idle_since == idle_since:
            self._delete(pod)

    def _autoscale(self, cluster: Cluster) -> None:
        launches, needed = cluster.plan(self._setting.gpus)
        for pod in (pod for pod in cluster.pods if pod.state == State.ORDERED):
            if pod in needed:
                pod.unneeded_since = None
            elif pod.unneeded_since is None:
                pod.unneeded_since = self._now
                self._at(self._now + _CANCEL_SECONDS, partial(self._cancel, pod, self._now))
        for gpus, count in launches.items():
            for _ in range(count):
                uid, waiting = f"{next(self._numbers):09}", Unschedulable(created=self._now)
                record = PoolPod(
                    uid=uid,
                    namespace=cluster.name,
                    name=uid,
                    requests=_requests(gpus),
                    unschedulable=waiting,
                )
                cluster.pods.append(Pod(record, cluster, gpus, free=gpus * UNIT))
                self._unbound[uid] = cluster.pods[-1]

    def _cancel(self, pod: Pod, unneeded_since: float) -> None:
        if pod.state == State.ORDERED and pod.unneeded_since == unneeded_since:
            self._delete(pod)

    def _delete(self, pod: Pod) -> None:
        pod.cluster.pods.remove(pod)
        pod.state = None
        if not self._unbound.pop(pod.record.uid, None):
            gone = self._now + self._setting.release_seconds
            pod.record = replace(pod.record, deletion_timestamp=self._now)
            self._at(gone, partial(self._release, pod))

    def _release(self, pod: Pod) -> None:
        self._free[pod.record.node] += pod.gpus
        del self._bound[pod.record.uid]

    def _schedule(self) -> None:
        """Binds the oldest Pods first, each to the fullest node that has room."""
        pods = list(self._unbound.values()) if any(self._free.values()) else []
        # While anybody waits, a pool has the Pods that no work waits for deleted.
        gives_way = self._pool and any(pod.unneeded_since is None for pod in pods)
        for pod in pods:
            fitting = (name for name, free in self._free.items() if free >= pod.gpus)
            node = min(fitting, key=self._free.__getitem__, default=None)
            if node and not (gives_way and pod.unneeded_since is not None):
                self._free[node] -= pod.gpus
                pod.state = State.STARTING
                pod.record = replace(pod.record, node=node, unschedulable=None)
                self._bound[pod.record.uid] = self._unbound.pop(pod.record.uid)
                self._measured.starts += 1
                self._at(self._now + self._setting.start_seconds, partial(self._finish, pod, 0))

    def _reclaim(self, gpu_pool: pool.Pool) -> None:
        plan = plan_reclaim(self._snapshot(gpu_pool), self._state)
        self._state = plan.state
        for hand_over in plan.begun:
            self._delete(self._bound[hand_over.worker.id])
            self._measured.hand_overs += 1
        idle = (pod.idle_since for pod in self._bound.values() if pod.state == State.IDLE)
        since = [moment for moment in idle if moment is not None]
        if self._unbound and since:
            pause = max(_TICK_SECONDS, _PAUSE_PER_QUIET_SECOND * (self._now - self._changed_at))
            due = max(min(since) + gpu_pool.spec.min_idle_seconds, self._now + pause)
            if not self._now < self._tick_at <= due:
                self._tick_at = due
                self._at(due, lambda: None)

    def _snapshot(self, gpu_pool: pool.Pool) -> pool.Snapshot:
        workers = {}
        for uid, pod in self._bound.items():
            if pod.state == State.IDLE:
                workers[uid] = pool.Worker(
                    id=uid,
                    pods=(pod.record,),
                    group=(pod.cluster.name, str(pod.gpus)),
                    pool=gpu_pool.name,
                    gpus=pod.gpus,
                    idle_since=pod.idle_since,
                )
        needed = (pod for pod in self._unbound.values() if pod.unneeded_since is None)
        return pool.Snapshot(
            pools=[gpu_pool],
            pods={uid: pod.record for uid, pod in self._bound.items()},
            node_infos=NodeInfos(pod.record for pod in self._bound.values()),
            workers=workers,
            above_minimum=Counter(worker.group for worker in workers.values()),
            claims=[pool.Claim((pod.record,), pod.cluster.name) for pod in needed],
            now=self._now,
        )


@cache
def _requests(gpus: int) -> Requests:
    amounts = ((_RESOURCE, gpus * MILLI),)
    return Requests(amounts=amounts, devices=amounts, gpus=(GpuRequest(gpus),))
