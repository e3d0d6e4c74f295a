"""The room on every node, as it will be once the choices made so far have been carried out."""

import copy
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from raytide.pool.cards import Slice
from raytide.pool.nodes import Node
from raytide.pool.pods import PoolPod
from raytide.pool.room import Room
from raytide.pool.snapshot import GroupKey, Pool, ShareKey, Snapshot, Worker

# A Pod that is being deleted is waited for if its grace period ends within the usual one, and
# until it is this far past it. After that its node is lost, or a finalizer holds it.
_GRACE_SECONDS, _STUCK_SECONDS = 31, 5
# Sums of fractions of cards are compared with this much slack.
SLACK = 1e-6


class Rooms:
    """`releasing` are the workers that earlier plans chose. Their Pods count as gone."""

    def __init__(self, snapshot: Snapshot, releasing: Collection[Worker]) -> None:
        self._snapshot = snapshot
        self.pools = {pool.name: pool for pool in snapshot.pools}
        self._leaving = {pod.uid for worker in releasing for pod in worker.pods}
        self._left = {pod.node for uid in self._leaving if (pod := snapshot.pods.get(uid))}
        self._initial: dict[str, Room] = {}
        self._changed: dict[str, Room] = {}
        # The nodes on which some of the room is still held by a Pod that is going.
        self._clearing_at_first, self._clearing = set[str](), set[str]()
        self.taken = {worker.id for worker in releasing}
        self._taken_by_group = Counter(w.group for w in releasing if self._is_counted(w))
        self._moved: dict[ShareKey, float] = {}
        self._held: dict[ShareKey, float] = {}

    def __getitem__(self, node: Node) -> Room:
        name = node.name
        if room := self._changed.get(name) or self._initial.get(name):
            return room
        room = Room.of(node, info := self._snapshot.node_infos.get(name))
        may_clear = info is not None and (info.deleting or name in self._left)
        if may_clear and (going := list(filter(self._is_going, self._snapshot.pods_on(name)))):
            room = room.without(going)
            self._clearing_at_first.add(name)
        self._initial[name] = room
        return room

    def is_clearing(self, node: str) -> bool:
        return node in self._clearing or node in self._clearing_at_first

    def fork(self) -> "Rooms":
        """Returns a copy to go back to."""
        other = copy.copy(self)
        other._changed, other._clearing = self._changed.copy(), self._clearing.copy()
        other.taken, other._moved = self.taken.copy(), self._moved.copy()
        other._taken_by_group = self._taken_by_group.copy()
        return other

    def release(self, workers: Iterable[Worker]) -> None:
        for worker in workers:
            self.taken.add(worker.id)
            self._taken_by_group[worker.group] += self._is_counted(worker)
            self._move(self.pools[worker.pool], worker.pods[0], -worker.gpus)
            for pod in worker.pods:
                if node := self._nodes.get(pod.node):
                    self._changed[pod.node] = self[node].without([pod])
                    self._clearing.add(pod.node)

    def place(self, pod: PoolPod, pool: Pool, node: Node, slices: tuple[Slice, ...]) -> None:
        placed = replace(pod, slices=slices)
        self._changed[node.name] = self[node].with_pods([placed])
        self._move(pool, pod, placed.gpus_on(node))

    def held_by(self, pool: Pool, namespace: str) -> float:
        """Returns the GPUs of a namespace's share, without those that a queue accounts for."""
        if (pool.name, "") not in self._held:
            self._count_shares(pool)
        key = pool.share_key(namespace)
        return self._held.get(key, 0) + self._moved.get(key, 0)

    def borrowed_by(self, pool: Pool, namespace: str) -> float:
        share = pool.shares.get(namespace)
        return self.held_by(pool, namespace) - (share.guaranteed_gpus if share else 0)

    def above_minimum(self, workers: Sequence[Worker]) -> list[Worker]:
        """Returns the first of each group's workers, as many as leaves it its minReplicas."""
        spare, kept = self._snapshot.above_minimum, list[Worker]()
        counts: dict[GroupKey, int] = {}
        for worker in workers:
            counts[worker.group] = count = counts.get(worker.group, 0) + (not worker.is_retiring)
            count += self._taken_by_group.get(worker.group, 0)
            if worker.is_retiring or count <= spare.get(worker.group, 0):
                kept.append(worker)
        return kept

    def borrowed(self, workers: Sequence[Worker]) -> list[Worker]:
        """Returns the first of each share's workers, for as long as it is above its guarantee."""
        left, kept = dict[ShareKey, float](), list[Worker]()
        for worker in workers:
            key = (pool := self.pools[worker.pool]).share_key(worker.namespace)
            if left.setdefault(key, self.borrowed_by(pool, worker.namespace)) > SLACK:
                left[key] -= worker.gpus
                kept.append(worker)
        return kept

    @cached_property
    def _nodes(self) -> dict[str, Node]:
        return {name: node for pool in self.pools.values() for name, node in pool.nodes.items()}

    def _is_counted(self, worker: Worker) -> bool:
        """Whether a worker is among the running replicas of `above_minimum`."""
        present = self._snapshot.workers.get(worker.id)
        return present is not None and not present.is_retiring

    def _is_going(self, pod: PoolPod) -> bool:
        if pod.deletion_timestamp is None:
            return pod.uid in self._leaving
        return -_STUCK_SECONDS < pod.deletion_timestamp - self._snapshot.now < _GRACE_SECONDS

    def _move(self, pool: Pool, pod: PoolPod, gpus: float) -> None:
        if pool.spec.shares and not self._snapshot.is_queued(pod):
            key = pool.share_key(pod.namespace)
            self._moved[key] = self._moved.get(key, 0) + gpus

    def _count_shares(self, pool: Pool) -> None:
        self._held[pool.name, ""] = 0
        for name, node in pool.nodes.items():
            for pod in self._snapshot.pods_on(name):
                if pod.requests.gpus and not (self._is_going(pod) or self._snapshot.is_queued(pod)):
                    key = pool.share_key(pod.namespace)
                    self._held[key] = self._held.get(key, 0) + pod.gpus_on(node)
