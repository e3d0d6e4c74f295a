"""Bounding the memory of stubs that are read in full, which is beyond their namespace's limit."""

from collections import Counter
from collections.abc import Iterator

from raytide_operator.runtime.object_store import ObjectKey

BYTES_PER_NAMESPACE = 2**20


class StubReads:
    """Admits a namespace's stubs in order while they fit together, and a larger one alone.

    The others wait in a line. Thousands that each asked again and again would take all the CPU.
    """

    def __init__(self) -> None:
        # Each object with its size.
        self._admitted: dict[ObjectKey, int] = {}
        self._lines: dict[str, dict[ObjectKey, int]] = {}
        self._bytes = Counter[str]()

    def begin(self, key: ObjectKey, size: int) -> bool:
        """Returns whether an object may be read now. If not, it has a place in the line."""
        if self._admitted.get(key, 0) >= size:
            return True
        # It may have grown since it was admitted.
        self._release(key)
        line = self._lines.setdefault(key.namespace, {})
        line[key] = size
        return next(iter(line)) == key and self._admit(key)

    def end(self, key: ObjectKey) -> None:
        """Forgets an object, whether it was admitted, is waiting, or neither."""
        self._release(key)
        self._leave_line(key)

    def admit_waiting(self, namespace: str) -> Iterator[ObjectKey]:
        """Admits and yields those at the front of the namespace's line that now fit."""
        while (line := self._lines.get(namespace)) and self._admit(key := next(iter(line))):
            yield key

    def _admit(self, key: ObjectKey) -> bool:
        size, in_use = self._lines[key.namespace][key], self._bytes[key.namespace]
        if in_use and in_use + size > BYTES_PER_NAMESPACE:
            return False
        self._leave_line(key)
        self._admitted[key] = size
        self._bytes[key.namespace] += size
        return True

    def _release(self, key: ObjectKey) -> None:
        if size := self._admitted.pop(key, 0):
            self._bytes -= {key.namespace: size}

    def _leave_line(self, key: ObjectKey) -> None:
        line = self._lines.get(key.namespace, {})
        if line.pop(key, 0) and not line:
            del self._lines[key.namespace]
