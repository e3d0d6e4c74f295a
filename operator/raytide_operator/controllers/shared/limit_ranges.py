"""The LimitRanges of each namespace, for the Pods that an owner makes itself."""

import itertools

from raytide.kube.reflector import Source
from raytide.meta import kinds
from raytide.pods.limit_ranges import MAX_LIMIT_RANGES, LimitRange, read_limit_range
from raytide_operator.runtime.caches import Caches
from raytide_operator.runtime.index import Index


class LimitRanges:
    def __init__(self, caches: Caches) -> None:
        self._by_namespace = Index[str, LimitRange]()
        caches.watch(Source(kinds.LIMIT_RANGE, optional=True), read_limit_range, self._on_change)

    def of(self, namespace: str) -> tuple[LimitRange, ...]:
        return tuple(itertools.islice(self._by_namespace[namespace].values(), MAX_LIMIT_RANGES))

    def _on_change(self, old: LimitRange | None, new: LimitRange | None) -> None:
        if new:
            self._by_namespace.put(new.namespace, new.uid, new)
        elif old:
            self._by_namespace.discard(old.namespace, old.uid)
