"""A Ray cluster in a replay, and its autoscaler's call of the real planner."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from raytide.packing import planner
from raytide.packing.demand import UNIT, Demand, Shape
from raytide.packing.supply import Node, Offer, State, Supply
from raytide.pool.pods import PoolPod
from raytide.rayconfig.resources import GPU
from raytide_cli.simulation.trace import Task

# Past this many, the planner is not told of a cluster's waiting tasks: no pool could start them.
_TASKS_PER_GPU = 4


@dataclass(eq=False)
class Pod:
    """A worker. `state` is None once it is being deleted."""

    record: PoolPod
    cluster: "Cluster"
    gpus: int
    # In the units of a Shape.
    free: int
    state: State | None = State.ORDERED
    idle_since: float | None = None
    # Since when no work has waited for it, while it has no node.
    unneeded_since: float | None = None


@dataclass(eq=False)
class Cluster:
    name: str
    # The GPUs of a worker of each group.
    sizes: tuple[int, ...]
    waiting: list[Task] = field(default_factory=list)
    pods: list[Pod] = field(default_factory=list)

    def plan(self, pool_size: int) -> tuple[Mapping[int, int], Sequence[Pod]]:
        """Returns the workers to launch, by their GPUs, and those that waiting work counts on."""
        if not self.waiting:
            return {}, ()
        tasks = Counter(task.gpus for task in self.waiting[: _TASKS_PER_GPU * pool_size])
        usable = sorted((pod for pod in self.pods if pod.free), key=_as_supply)
        launches, needed = _plan(
            self.sizes, tuple(map(_as_supply, usable)), frozenset(tasks.items())
        )
        return launches, [usable[index] for index in needed]


def _as_supply(pod: Pod) -> tuple[State, int, int]:
    assert pod.state is not None
    return pod.state, pod.gpus, pod.free


# Clusters are small, and pass through the same few situations again and again.
@lru_cache(maxsize=2**16)
def _plan(
    sizes: tuple[int, ...],
    workers: tuple[tuple[State, int, int], ...],
    tasks: frozenset[tuple[int, int]],
) -> tuple[Mapping[int, int], Sequence[int]]:
    most = sum(count for _, count in tasks) + len(workers)
    offers = (
        Offer(name=str(size), resources={GPU: size * UNIT}, headroom=most, max_replicas=most)
        for size in sizes
    )
    nodes = (
        Node(
            state=state,
            total={GPU: gpus * UNIT},
            free={GPU: free},
            worker=f"{n:06}",
            group=str(gpus),
        )
        for n, (state, gpus, free) in enumerate(workers)
    )
    demand = Demand(tasks={Shape(((GPU, gpus),)): count for gpus, count in sorted(tasks)})
    plan = planner.plan(Supply(offers=tuple(offers), nodes=tuple(nodes)), demand)
    return {int(size): n for size, n in plan.launches.items()}, sorted(map(int, plan.workers))
