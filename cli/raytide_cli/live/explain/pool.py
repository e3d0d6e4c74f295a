"""Adds to a wait for GPUs what a GPUPool does about it, and who holds them."""

from collections.abc import Iterator

from raytide.api.conditions import Condition
from raytide.api.gpupool.status import STATES, WAITING_FOR_POOL, GpuPoolStatus
from raytide.pool import causes
from raytide_cli.live.observation import Observation
from raytide_cli.terminal import format_duration

_SHOWN = 5
ADVICE = {
    causes.NO_IDLE_WORKER: "Wait: it gets the first worker that falls idle and fits. Whoever runs "
    "the pool can free pinned GPUs, or give your team a guarantee.",
    causes.NO_FIT: "Wait for a worker that fits to fall idle, or change the group's GPUs, "
    "tolerations or selectors so that the idle ones do.",
    causes.NO_NODE: "Compare the group's requests, selectors and tolerations with the nodes.",
    causes.PREEMPTING: "Nothing: wait for that worker to go.",
    causes.BACKED_OFF: "Read the Events in `kubectl describe pod`, and look at what a pool does "
    "not see, such as the zone of a volume or a host port.",
    causes.NOT_JUDGED: "Make its Pod affinity and spread rules preferred instead of required.",
    causes.NOT_COVERED: "Ask whoever runs the pool to select your namespace.",
    causes.SHARE_LIMIT: "End other work of your team, or ask whoever runs the pool to raise it.",
}


def pool_condition(seen: Observation) -> Condition | None:
    condition = seen.status.condition(WAITING_FOR_POOL)
    return condition if condition and condition.status == "True" else None


def holders(seen: Observation) -> list[str] | None:
    """Returns who holds the GPUs of the pools that the cluster waits in, if those may be read."""
    namespace = seen.metadata["namespace"]
    own = (pool for pool in seen.pools if any(w.namespace == namespace for w in pool.waiting))
    return [line for pool in own for line in _holders_of(seen, pool)] or None


def _holders_of(seen: Observation, pool: GpuPoolStatus) -> Iterator[str]:
    largest = sorted((n for n in pool.namespaces if n.gpus.total), key=lambda n: -n.gpus.total)
    for entry in largest[:_SHOWN]:
        counts = {state: getattr(entry.gpus, state) for state in STATES}
        yield f"{entry.namespace}: " + ", ".join(f"{n:g} {s}" for s, n in counts.items() if n)
    for worker in pool.pinned[:_SHOWN]:
        seconds, actor = (
            seen.seconds_since(worker.since),
            f" {worker.actor}" if worker.actor else "",
        )
        age = "" if seconds is None else f", for {format_duration(seconds)}"
        yield f"{worker.namespace}/{worker.pod} is pinned by {worker.reason}{actor}{age}"
    if largest[_SHOWN:] or pool.pinned[_SHOWN:]:
        yield "others, which `raytide top` shows"
