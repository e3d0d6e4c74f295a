"""The workers that a claim may take, in the order in which it tries them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial

from raytide.pool.nodes import Node
from raytide.pool.rooms import Rooms
from raytide.pool.search import Candidates
from raytide.pool.snapshot import Pool, Snapshot, Worker
from raytide.pool.state import State

# More than any time since the epoch, so that it sorts before or after all of them.
_FAR = 1e11

_ByNode = dict[str, list[Worker]]


def idle_rank(worker: Worker) -> float:
    """The longest idle goes first, and a spare, which somebody asked to have, last."""
    return (worker.idle_since or 0) + _FAR * worker.is_spare


class Workers:
    """A snapshot's workers, by node."""

    def __init__(self, snapshot: Snapshot, state: State) -> None:
        self._snapshot, self._state, self._distrusted = snapshot, state, state.distrusted

    @cached_property
    def idle(self) -> list[Worker]:
        """Those that may be reclaimed, by rank."""
        now, skipped, spare = (
            self._snapshot.now,
            self._state.not_asked,
            self._snapshot.above_minimum,
        )
        latest = {pool.name: now - pool.spec.min_idle_seconds for pool in self._snapshot.pools}
        idle = [
            worker
            for worker in self._snapshot.workers.values()
            if worker.idle_since is not None
            and worker.idle_since <= latest[worker.pool]
            and spare.get(worker.group, 0) > 0
        ]
        if skipped:
            idle = [each for each in idle if not (each.id in skipped or each.cluster in skipped)]
        return sorted(idle, key=idle_rank)

    @cached_property
    def draining(self) -> frozenset[str]:
        """The ids of those that an earlier plan preempted, and that still work."""
        return frozenset(key for key, each in self._state.hand_overs.items() if each.is_draining)

    def is_taken_for_busy(self, rooms: Rooms, worker: Worker) -> bool:
        """Whether it is a borrower's that keeps saying that it is idle, and does not go."""
        is_distrusted = worker.namespace in self._distrusted
        return is_distrusted and rooms.borrowed_by(rooms.pools[worker.pool], worker.namespace) > 0

    def to_reclaim(
        self, filters: Mapping[str, Callable[[Worker], bool] | None]
    ) -> Iterator[Candidates]:
        """Yields the idle workers that pass their pool's filter, if it has one.

        If some are of namespaces that have lately let a claim down, the others come first alone.
        """

        def on(pool: Pool, node: Node) -> Sequence[Worker]:
            workers, test = self._idle_by_node.get(node.name, ()), filters[pool.name]
            return list(filter(test, workers)) if test else workers

        def reliable_on(pool: Pool, node: Node) -> Sequence[Worker]:
            return [w for w in on(pool, node) if w.namespace not in self._state.asked_last]

        for chosen in (reliable_on, on) if self._state.asked_last else (on,):
            yield Candidates(on=chosen, rank=idle_rank, allowed=Rooms.above_minimum)

    def to_preempt(self, rooms: Rooms, *, only_draining: bool) -> Iterator[Candidates]:
        """Yields the borrowers' workers that are draining, those above minReplicas, and all."""

        def idle_on(pool: Pool, node: Node) -> Sequence[Worker]:
            workers = self._idle_by_node.get(node.name, ())
            return [worker for worker in workers if not self.is_taken_for_busy(rooms, worker)]

        def busy_on(pool: Pool, node: Node) -> Sequence[Worker]:
            idle = rooms.above_minimum([w for w in idle_on(pool, node) if w.id not in rooms.taken])
            others = (w for w in self._old_by_node.get(node.name, ()) if w not in idle)
            return [worker for worker in others if rooms.borrowed_by(pool, worker.namespace) > 0]

        def draining_on(pool: Pool, node: Node) -> Sequence[Worker]:
            return [w for w in self._old_by_node.get(node.name, ()) if w.id in self.draining]

        def spare_and_borrowed(rooms: Rooms, workers: Sequence[Worker]) -> Sequence[Worker]:
            return rooms.borrowed(rooms.above_minimum(workers))

        tier = partial(Candidates, rank=self._busy_rank, assumed=idle_on)
        if self.draining:
            yield tier(on=draining_on, allowed=Rooms.borrowed)
        for allowed in () if only_draining else (spare_and_borrowed, Rooms.borrowed):
            yield tier(on=busy_on, allowed=allowed)

    def _busy_rank(self, worker: Worker) -> float:
        """Those that drain anyway go first, and then the youngest, with the least to lose."""
        return -worker.bound_at - _FAR * (worker.is_retiring + (worker.id in self.draining))

    @cached_property
    def _idle_by_node(self) -> _ByNode:
        return _by_node(self.idle)

    @cached_property
    def _old_by_node(self) -> _ByNode:
        """Those that have had their GPUs for long enough to be preempted."""
        now, pools = self._snapshot.now, self._snapshot.pools
        latest = {pool.name: now - pool.spec.preemption.min_run_seconds for pool in pools}
        workers, is_queued = self._snapshot.workers.values(), self._snapshot.is_queued
        old = (w for w in workers if w.bound_at <= latest[w.pool] and not is_queued(w.pods[0]))
        old = (worker for worker in old if worker.cluster not in self._state.not_preempted)
        return _by_node(sorted(old, key=self._busy_rank))


def _by_node(workers: Iterable[Worker]) -> _ByNode:
    by_node: _ByNode = defaultdict(list)
    for worker in workers:
        if len(worker.pods) == 1:
            by_node[worker.pods[0].node].append(worker)
        else:
            for node in dict.fromkeys(pod.node for pod in worker.pods):
                by_node[node].append(worker)
    return by_node
