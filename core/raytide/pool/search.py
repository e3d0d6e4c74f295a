"""Finding the node on which a Pod costs the fewest workers."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from raytide.pool.cards import Slice
from raytide.pool.nodes import Node
from raytide.pool.pods import PoolPod
from raytide.pool.room import Room
from raytide.pool.rooms import SLACK, Rooms
from raytide.pool.snapshot import Pool, Worker, waiting_of
from raytide.pool.victims import fewest_victims, without

# The workers, their GPUs, and the rank of the last. With none: whether the room is still held.
Cost = tuple[int, float, float]


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """The workers that a search may take."""

    # A node's, the lowest rank first.
    on: Callable[[Pool, Node], Sequence[Worker]]
    rank: Callable[[Worker], float]
    # Returns those of some workers that may all go together.
    allowed: Callable[[Rooms, Sequence[Worker]], Sequence[Worker]]
    # A node's workers that count as gone, since a later plan takes them at no cost.
    assumed: Callable[[Pool, Node], Sequence[Worker]] | None = None


@dataclass(frozen=True)
class Placement:
    pool: Pool
    node: Node
    victims: Sequence[Worker]
    slices: tuple[Slice, ...]


class Search:
    """Places any number of equal Pods, the cheapest first.

    Nodes are queued by a cost that they cannot beat, and only the first in the queue is worked out.
    """

    def __init__(
        self, rooms: Rooms, pod: PoolPod, pools: Iterable[Pool], candidates: Candidates
    ) -> None:
        self._pod, self._candidates = pod, candidates
        self._constraints = waiting_of(pod).constraints
        self._nodes: dict[str, tuple[Pool, Node]] = {}
        self._queue: list[tuple[Cost, str]] = []
        for pool in pools:
            for name, node in pool.nodes.items():
                if self._constraints.obstacle(node):
                    continue
                if cost := self._least_cost(rooms, pool, node):
                    self._nodes[name] = pool, node
                    self._queue.append((cost, name))
        heapq.heapify(self._queue)

    def next(self, rooms: Rooms) -> Placement | None:
        """Returns the cheapest placement in these rooms, which it does not change."""
        queue = self._queue
        while queue:
            promised, name = queue[0]
            if (placement := self._placement(rooms, *self._nodes[name])) is None:
                heapq.heappop(queue)
            elif (cost := self._cost(rooms, placement)) > promised:
                heapq.heapreplace(queue, (cost, name))
            else:
                return placement
        return None

    def _room(self, rooms: Rooms, pool: Pool, node: Node) -> Room:
        if not (assumed := self._candidates.assumed):
            return rooms[node]
        left = [worker for worker in assumed(pool, node) if worker.id not in rooms.taken]
        return without(rooms[node], rooms.above_minimum(left))

    def _least_cost(self, rooms: Rooms, pool: Pool, node: Node) -> Cost | None:
        missing = self._room(rooms, pool, node).missing_gpus(self._pod.requests) - SLACK
        if missing <= 0:
            return 0, 0, 0
        workers = self._candidates.on(pool, node)
        sizes = [worker.gpus for worker in workers]
        if sum(sizes) < missing:
            return None
        count = math.ceil(missing / max(sizes))
        gpus = round(max(missing, min(sizes) * count), 4)
        return count, gpus, self._candidates.rank(workers[count - 1])

    def _placement(self, rooms: Rooms, pool: Pool, node: Node) -> Placement | None:
        room, pod, allowed = self._room(rooms, pool, node), self._pod, self._candidates.allowed
        workers = [each for each in self._candidates.on(pool, node) if each.id not in rooms.taken]
        victims = fewest_victims(room, pod, workers)
        if victims and len(allowed(rooms, victims)) < len(victims):
            victims = fewest_victims(room, pod, allowed(rooms, workers))
        if victims is None:
            return None
        slices = without(room, victims).fit(pod.requests, self._constraints.cards)
        return Placement(pool, node, victims, slices or ())

    def _cost(self, rooms: Rooms, placement: Placement) -> Cost:
        if not (victims := placement.victims):
            return 0, rooms.is_clearing(placement.node.name), 0
        gpus = round(sum(worker.gpus for worker in victims), 4)
        return len(victims), gpus, max(map(self._candidates.rank, victims))
