"""Choosing the idle workers of a share at its limit that make way for its own other workers."""

from collections.abc import Iterable, Sequence

from raytide.pool.rooms import SLACK, Rooms
from raytide.pool.snapshot import Shortfall, Snapshot, Worker


def victims_for(
    shortfall: Shortfall,
    snapshot: Snapshot,
    rooms: Rooms,
    idle: Sequence[Worker],
    asked: Iterable[Worker],
) -> list[Worker]:
    """Returns enough for as many replicas as can be had. `asked` were chosen before."""
    pool = rooms.pools[shortfall.pool]
    share = pool.share_key(shortfall.namespace)

    def is_own(worker: Worker) -> bool:
        is_counted = worker.pool == pool.name and not snapshot.is_queued(worker.pods[0])
        return is_counted and pool.share_key(worker.namespace) == share

    left = shortfall.gpus_left + sum(
        w.gpus for w in asked if is_own(w) and w.id in snapshot.workers
    )
    others = (worker for worker in idle if worker.group != shortfall.group and is_own(worker))
    free, victims = rooms.above_minimum([w for w in others if w.id not in rooms.taken]), []
    for amount in shortfall.amounts:
        left -= amount
        if left + sum(map(_gpus, free)) < -SLACK:
            break
        while left < -SLACK:
            enough = (worker for worker in free if worker.gpus + left > -SLACK)
            victims.append(min(enough, key=_gpus, default=None) or max(free, key=_gpus))
            free.remove(victims[-1])
            left += victims[-1].gpus
    return victims


def _gpus(worker: Worker) -> float:
    return worker.gpus
