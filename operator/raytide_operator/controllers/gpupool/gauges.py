"""The metrics of each GPUPool."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from raytide.api.gpupool.status import STATES, read_pool_status
from raytide.meta.times import parse_timestamp
from raytide.pool.progress import REFUSED, RELEASED, UNANSWERED
from raytide_operator.controllers.gpupool.plan.accounts import LISTED_PER_NAMESPACE, Account
from raytide_operator.controllers.gpupool.recorder import PREEMPTED
from raytide_operator.controllers.gpupool.state import CachedPool, PoolState

_TEAM = ("namespace", "share")


class PoolCollector(Collector):
    """Reads the last accounts at each scrape. Only the leader has any."""

    def __init__(
        self,
        pools: Callable[[], Iterable[CachedPool]],
        hand_overs: Callable[[], Mapping[tuple[str, str], int]],
    ) -> None:
        self._pools, self._hand_overs = pools, hand_overs

    def collect(self) -> Iterator[Metric]:
        pools = list(self._pools())
        ready = _gauge("ready", "1 while the condition Ready holds.")
        for cached in pools:
            conditions = {"conditions": cached.body.get("status", {}).get("conditions")}
            is_ready = read_pool_status({"status": conditions}).is_true("Ready")
            ready.add_metric([cached.key.name], is_ready)
        counted = [(each.state, each.state.account) for each in pools if each.state.account]
        accounts = [account for _, account in counted]
        yield ready
        yield from _sizes(accounts)
        yield from _teams(counted)
        yield from _detached_actors(accounts)
        meaning = "Workers that were asked for, by what came of it."
        results = CounterMetricFamily("raytide_pool_hand_overs", meaning, labels=("pool", "result"))
        for name in (account.pool.name for account in accounts):
            for result in (RELEASED, REFUSED, UNANSWERED, PREEMPTED):
                results.add_metric([name, result], self._hand_overs().get((name, result), 0))
        yield results


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"raytide_pool_{name}", meaning, labels=("pool", *labels))


def _sizes(accounts: Iterable[Account]) -> tuple[Metric, ...]:
    size = _gauge("size_gpus", "The GPUs of its nodes.")
    free = _gauge("free_gpus", "Those that no Pod holds.")
    guaranteed = _gauge("share_guaranteed_gpus", "A share's guaranteedGPUs.", "share")
    most = _gauge("share_max_gpus", "A share's maxGPUs, if it has one.", "share")
    for account in accounts:
        pool = account.pool
        size.add_metric([pool.name], account.size)
        free.add_metric([pool.name], account.free)
        for share in pool.spec.shares:
            guaranteed.add_metric([pool.name, share.name], share.guaranteed_gpus)
            if share.max_gpus is not None:
                most.add_metric([pool.name, share.name], share.max_gpus)
    return size, free, guaranteed, most


def _teams(counted: Iterable[tuple[PoolState, Account]]) -> tuple[Metric, ...]:
    held = _gauge("gpus", f"GPUs held, by state: {', '.join(STATES)}.", *_TEAM, "state")
    labels = ("pool", *_TEAM, "state")
    seconds = CounterMetricFamily("raytide_pool_gpu_seconds", "The same, over time.", labels=labels)
    waiting = _gauge("waiting_gpus", "GPUs that Pods wait for.", *_TEAM)
    since = _gauge("waiting_since_timestamp_seconds", "When the oldest such Pod came.", *_TEAM)
    for state, account in counted:
        pool, elapsed = account.pool, time.monotonic() - state.counted_at
        namespaces = {namespace for namespace, _ in (*state.seconds, *account.gpus)}
        for namespace in namespaces | account.waiting_gpus.keys():
            team = [pool.name, namespace, pool.share_key(namespace)[1]]
            waiting.add_metric(team, account.waiting_gpus.get(namespace, 0))
            if namespace in account.waiting_since:
                since.add_metric(team, account.waiting_since[namespace])
            for key in ((namespace, each) for each in STATES):
                held.add_metric([*team, key[1]], gpus := account.gpus.get(key, 0))
                seconds.add_metric([*team, key[1]], state.seconds.get(key, 0) + gpus * elapsed)
    return held, seconds, waiting, since


def _detached_actors(accounts: Iterable[Account]) -> tuple[Metric, ...]:
    labels = ("namespace", "ray_cluster", "actor")
    gpus = _gauge("detached_actor_gpus", "GPUs that a user's detached actor keeps.", *labels)
    start = _gauge("detached_actor_start_timestamp_seconds", "When that actor started.", *labels)
    for account in accounts:
        held, started = dict[tuple[str, ...], float](), dict[tuple[str, ...], float | None]()
        shown = Counter[str]()
        for worker in account.pinned:
            shown[worker.namespace] += bool(worker.actor)
            if worker.actor and shown[worker.namespace] <= LISTED_PER_NAMESPACE:
                key = account.pool.name, worker.namespace, worker.ray_cluster, worker.actor
                held[key] = held.get(key, 0) + worker.gpus
                started.setdefault(key, parse_timestamp(worker.since))
        for names, count in held.items():
            gpus.add_metric(names, count)
            if moment := started[names]:
                start.add_metric(names, moment)
    return gpus, start
