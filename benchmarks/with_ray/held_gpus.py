"""When Pods held GPUs: from their binding until they were gone or in a final phase."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from e2e.harness.history import Change
from raytide.pool.cards import read_slices


@dataclass
class _Held:
    gpus: int
    bound: float
    # The cards that HAMi gave it all or a part of.
    cards: frozenset[str]
    ended: float | None = None


def gpu_count(change: Change) -> int:
    limits = change.body["spec"]["containers"][0]["resources"].get("limits", {})
    return int(limits.get("hami.io/gpu", 0))


def gpu_seconds(changes: Iterable[Change], now: float) -> float:
    """Sums the GPU-seconds that Pods held."""
    return sum(pod.gpus * ((pod.ended or now) - pod.bound) for pod in _bound_pods(changes))


def card_seconds(changes: Iterable[Change], now: float) -> float:
    """Sums the time for which each of HAMi's cards had any Pod, however small its slice."""
    total, counted_until = 0.0, defaultdict[str, float](float)
    for pod in sorted(_bound_pods(changes), key=lambda pod: pod.bound):
        for card in pod.cards:
            end = max(pod.ended or now, counted_until[card])
            total += end - max(pod.bound, counted_until[card])
            counted_until[card] = end
    return total


def freed_at(changes: Iterable[Change]) -> float | None:
    """Returns when the last GPU was given back, or None if one is held or none was."""
    ends = [pod.ended for pod in _bound_pods(changes)]
    return None if None in ends else max(filter(None, ends), default=None)


def _bound_pods(changes: Iterable[Change]) -> Iterable[_Held]:
    pods = dict[str, _Held]()
    for change in changes:
        if gpu_count(change) and change.body["spec"].get("nodeName"):
            slices = read_slices(change.body["metadata"].get("annotations", {}))
            cards = frozenset(each.card for each in slices)
            pod = pods.setdefault(change.name, _Held(gpu_count(change), change.time, cards))
            is_final = change.body["status"]["phase"] in ("Failed", "Succeeded")
            if pod.ended is None and (is_final or change.type == "DELETED"):
                pod.ended = change.time
    return pods.values()
