"""The cached objects of one controller's kind, each with the state that is kept for it."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from raytide.meta.base import Json, is_at_least_as_new, pick
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner
from raytide_operator.runtime.write_backoffs import WriteBackoffs

State = TypeVar("State")

# Past this, a namespace's further objects are kept as stubs, and read anew for each reconcile.
CACHE_BYTES_PER_NAMESPACE = 48 * 2**20
_IDENTITY = ("namespace", "name", "uid", "generation", "resourceVersion", "creationTimestamp")


class ObjectKey(NamedTuple):
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @classmethod
    def of(cls, body: Json) -> "ObjectKey":
        return cls(body["metadata"].get("namespace", ""), body["metadata"]["name"])

    def log_fields(self, kind: Kind) -> dict[str, str]:
        """Returns the field that names the object in a log line, such as `cluster: team/demo`."""
        return {kind.name.removeprefix("Ray").lower(): str(self)}


@dataclass
class CachedObject(Generic[State]):
    """One custom resource, with what is remembered between its reconciles and safe to lose."""

    kind: Kind
    body: Json
    state: State
    # What the controller made of the spec. The store drops it when the spec or metadata changes.
    parsed: Any = None
    write_backoffs: WriteBackoffs = field(default_factory=WriteBackoffs)
    # When the object came into this operator's view.
    first_seen: float = 0.0
    # Roughly what the body takes in memory, or 0 for a stub.
    size: int = 0
    # That of the whole body when it was last seen, also for a stub.
    whole_size: int = 0
    reconciling: bool = False
    # The object was deleted, or became another operator's, perhaps in the middle of a reconcile.
    gone: bool = False
    # Since when a status has waited to be written.
    status_due_since: float | None = None

    @property
    def key(self) -> ObjectKey:
        return ObjectKey.of(self.body)

    @property
    def uid(self) -> str:
        return str(self.body["metadata"]["uid"])

    @property
    def owner(self) -> Owner:
        """The identity by which the objects that this one owns refer to it."""
        return Owner(self.body["metadata"].get("namespace", ""), self.uid)

    @property
    def is_stub(self) -> bool:
        """Whether the store has kept only a small part of the body, to bound its memory."""
        return not self.size


def stub_of(body: Json) -> Json:
    """Returns the little of an object that the queue needs: its identity and its conditions."""
    status = pick(body.get("status"), "conditions", "observedGeneration")
    return {"metadata": pick(body["metadata"], *_IDENTITY), "spec": {}, "status": status}


class ObjectStore(Generic[State]):
    """Holds one kind's objects by key and by UID. `on_forget` is told of each that has gone."""

    def __init__(
        self,
        kind: Kind,
        now: Callable[[], float],
        new_state: Callable[[], State],
        stub: Callable[[Json], Json] = stub_of,
        on_forget: Callable[[Owner], None] = lambda owner: None,
    ) -> None:
        self.kind, self._now, self._new_state = kind, now, new_state
        self._stub, self._on_forget = stub, on_forget
        self._by_key: dict[ObjectKey, CachedObject[State]] = {}
        self._by_uid: dict[str, CachedObject[State]] = {}
        self._sizes = Counter[str]()
        # Each is called with an object that was stored, or that has just gone.
        self.listeners: list[Callable[[CachedObject[State]], None]] = []

    def __iter__(self) -> Iterator[CachedObject[State]]:
        return iter(self._by_key.values())

    def get(self, key: ObjectKey) -> CachedObject[State] | None:
        return self._by_key.get(key)

    def find(self, owner: Owner) -> CachedObject[State] | None:
        """Returns the object with this namespace and UID."""
        cached = self._by_uid.get(owner.uid)
        return cached if cached and cached.owner == owner else None

    def put(self, body: Json) -> None:
        """Stores a body, unless a later version of that name is stored."""
        key, uid = ObjectKey.of(body), body["metadata"]["uid"]
        cached = self._by_key.get(key)
        # A watch can deliver a predecessor of this name after a read has found its successor.
        if cached and not is_at_least_as_new(body, cached.body):
            return
        body["metadata"].pop("managedFields", None)
        if cached and cached.uid != uid:
            self.remove(cached.uid)
        if cached is None or cached.gone:
            cached = CachedObject(self.kind, body, self._new_state(), first_seen=self._now())
            self._by_key[key] = self._by_uid[uid] = cached
        if cached.size and _spec_and_metadata(body) == _spec_and_metadata(cached.body):
            body["spec"] = cached.body.get("spec")
        else:
            cached.parsed = None
            cached.whole_size = _size_in_memory(body)
            self._resize(cached, cached.whole_size)
        cached.body = body
        self._tell_listeners(cached)
        self.trim(cached)

    def update(self, body: Json) -> None:
        """Stores a write's answer, unless the object has gone meanwhile."""
        if body["metadata"]["uid"] in self._by_uid:
            self.put(body)

    def trim(self, cached: CachedObject[State]) -> None:
        """Cuts the object down to a stub, if its namespace is past its limit."""
        if self._sizes[cached.key.namespace] > CACHE_BYTES_PER_NAMESPACE and not cached.reconciling:
            cached.body, cached.parsed = self._stub(cached.body), None
            self._resize(cached, 0)

    def remove(self, uid: str) -> None:
        if cached := self._by_uid.pop(uid, None):
            del self._by_key[cached.key]
            self._resize(cached, 0)
            cached.gone = True
            self._on_forget(cached.owner)
            self._tell_listeners(cached)

    def _tell_listeners(self, cached: CachedObject[State]) -> None:
        for listener in self.listeners:
            listener(cached)

    def _resize(self, cached: CachedObject[State], size: int) -> None:
        namespace = cached.key.namespace
        self._sizes[namespace] += size - cached.size
        cached.size = size
        if not self._sizes[namespace]:
            del self._sizes[namespace]


def _spec_and_metadata(body: Json) -> tuple[Json, object]:
    return body["metadata"] | {"resourceVersion": None}, body.get("spec")


def _size_in_memory(body: Json) -> int:
    """Estimates a body's bytes in memory, which are far more than those of its JSON."""
    # One wide character makes Python store every character of its string in four bytes.
    text = json.dumps(body, ensure_ascii=False)
    overhead = 200 * text.count("{") + 80 * text.count("[") + 100 * text.count(",")
    return sys.getsizeof(text) + overhead
