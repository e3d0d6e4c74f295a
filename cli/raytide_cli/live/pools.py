"""A GPUPool's status, as `raytide top` shows it."""

from collections.abc import Iterable, Sequence

from raytide.api.gpupool.status import STATES, GpuPoolStatus, Usage, read_pool_status
from raytide.meta.base import ApiModel, Json
from raytide.meta.times import parse_timestamp
from raytide_cli.terminal import format_duration, print_labelled, print_line, print_tables

_STATE_TITLES = tuple(state.upper() for state in STATES)


class PoolOverview(ApiModel):
    name: str
    status: GpuPoolStatus
    # Why the status may not be true.
    warnings: list[str]


def overview_of(body: Json, namespace: str | None) -> PoolOverview:
    """With a namespace, the lists have only its entries. The pool's totals stay."""
    status = read_pool_status(body)
    warnings = [f"{c.reason}: {c.message}" for c in status.conditions if c.status == "False"]
    if status.observed_generation != body["metadata"]["generation"]:
        warnings.append("no operator has seen this spec yet; see the chart's value gpuPools.run")
    if namespace:
        lists = {name: getattr(status, name) for name in ("namespaces", "waiting", "pinned")}
        status = status.but(
            **{n: [e for e in v if e.namespace == namespace] for n, v in lists.items()}
        )
    return PoolOverview(name=body["metadata"]["name"], status=status, warnings=warnings)


def print_pool(pool: PoolOverview, now: float) -> None:
    status = pool.status

    def age(since: str | None) -> str:
        moment = parse_timestamp(since)
        return "-" if moment is None else format_duration(max(0, int(now - moment)))

    size = f"{status.total_gpus:g} GPUs on {status.nodes} nodes"
    demand = f"{status.free_gpus:g} free, {status.waiting_gpus:g} waited for"
    print_line(f"GPUPool {pool.name}: {size}, {demand}", bold=True)
    for warning in pool.warnings:
        print_labelled("warning", warning)
    teams = sorted(status.namespaces, key=lambda each: (-each.gpus.total, each.namespace))
    held = [
        (each.namespace, each.share or "-", *_cells(each.gpus, "g"), f"{each.waiting_gpus:g}")
        for each in teams
        if each.gpus.total or each.waiting_gpus
    ]
    hours = [(each.namespace, each.share or "-", *_cells(each.gpu_hours, ".2f")) for each in teams]
    waiting = [
        (
            _path(w.namespace, w.ray_cluster, w.pod),
            f"{w.gpus:g}",
            age(w.since),
            f"{w.reason}: {w.message}",
        )
        for w in status.waiting
    ]
    pinned = [
        (
            _path(w.namespace, w.ray_cluster, w.pod),
            f"{w.gpus:g}",
            age(w.since),
            _join((w.reason, w.actor)),
        )
        for w in status.pinned
    ]
    print_tables(
        {
            ("GPUS OF", "SHARE", *_STATE_TITLES, "WAITING"): held,
            ("GPU-HOURS OF", "SHARE", *_STATE_TITLES): hours,
            ("WAITING", "GPUS", "AGE", "CAUSE"): waiting,
            ("PINNED", "GPUS", "AGE", "BY"): pinned,
        }
    )


def _cells(usage: Usage, form: str) -> Sequence[str]:
    return [format(getattr(usage, state), form) for state in STATES]


def _path(namespace: str, cluster: str | None, pod: str | None) -> str:
    return f"{namespace}/{pod or cluster}"


def _join(words: Iterable[str | None]) -> str:
    return " ".join(filter(None, words))
