"""Bounding the memory of stubs that are read in full, which is beyond their namespace's limit."""

from collections import Counter

from raytide_operator.runtime.object_store import ObjectKey

BYTES_PER_NAMESPACE = 2**20


class StubReads:
    """Admits a namespace's stubs while they fit together, and a larger one alone."""

    def __init__(self) -> None:
        self._bytes = Counter[str]()
        # In order of arrival. Thousands that each asked again and again would take all the CPU.
        self._waiting: dict[str, dict[ObjectKey, None]] = {}

    def begin(self, key: ObjectKey, size: int) -> bool:
        """Counts an object's bytes until `end`. If it has to wait, notes that and returns False."""
        in_use = self._bytes[key.namespace]
        if in_use and in_use + size > BYTES_PER_NAMESPACE:
            self._waiting.setdefault(key.namespace, {})[key] = None
            return False
        self._bytes[key.namespace] += size
        return True

    def end(self, key: ObjectKey, size: int) -> None:
        self._bytes -= {key.namespace: size}

    def pop_waiting(self, namespace: str) -> ObjectKey | None:
        """Returns the namespace's object that has waited longest, and forgets it."""
        waiting = self._waiting.get(namespace, {})
        if (key := next(iter(waiting), None)) is not None:
            del waiting[key]
        if not waiting:
            self._waiting.pop(namespace, None)
        return key
