"""The cached RayClusters, and what the operator remembers of each between passes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cause import Cause
from raytide.api.status import WorkerGroupStatus
from raytide.build.blueprint import Blueprint
from raytide.kube.versions import supersedes
from raytide_operator.plan.backoff import Backoff
from raytide_operator.plan.snapshot import Admission, Rest

_OUR_MANAGER = "ray.io/kuberay-operator"


class Key(NamedTuple):
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"

    @classmethod
    def of(cls, body: Json) -> "Key":
        return cls(body["metadata"]["namespace"], body["metadata"]["name"])


@dataclass
class Tracked:
    """Apart from the body, all of this may be lost at any moment without harm."""

    body: Json
    backoffs: dict[str, Backoff] = field(default_factory=dict)
    rests: Mapping[str, Rest] = field(default_factory=dict)
    admission: Admission = field(default_factory=Admission)
    write_failure: Cause | None = None
    workers: Sequence[WorkerGroupStatus] = ()
    # The generation at which the claim of the embedded store was last looked after.
    claim_generation: int = 0
    tls_expiry: float | None = None
    follows_report: bool = False
    warned_of_origin: bool = False
    # It was deleted, or has become another operator's, perhaps in the middle of a pass.
    gone: bool = False
    # Kept until the spec or the metadata changes, since reading a spec is half of a pass.
    blueprint: Blueprint | None = None
    # Since when a status has waited to be written.
    status_due_since: float | None = None

    @property
    def key(self) -> Key:
        return Key.of(self.body)

    @property
    def uid(self) -> str:
        return str(self.body["metadata"]["uid"])

    @property
    def kuberay_origin(self) -> str | None:
        return names.kuberay_origin(self.body["metadata"].get("labels", {}))

    @property
    def is_ours(self) -> bool:
        manager = (self.body.get("spec") or {}).get("managedBy", _OUR_MANAGER)
        return manager == _OUR_MANAGER and not self.kuberay_origin


class ClusterStore:
    """`on_forget` is told the UID of each cluster that is gone."""

    def __init__(self, on_forget: Callable[[str], None]) -> None:
        self._by_key: dict[Key, Tracked] = {}
        self._keys: dict[str, Key] = {}
        self._on_forget = on_forget

    def __iter__(self) -> Iterator[Tracked]:
        return iter(self._by_key.values())

    def get(self, key: Key) -> Tracked | None:
        return self._by_key.get(key)

    def key_of(self, uid: str) -> Key | None:
        return self._keys.get(uid)

    def put(self, body: Json) -> None:
        key, uid = Key.of(body), body["metadata"]["uid"]
        tracked = self._by_key.get(key)
        # Events are ordered for each UID only, so a predecessor of this name can still turn up.
        if tracked and not supersedes(body, tracked.body):
            return
        body["metadata"].pop("managedFields", None)
        if tracked and tracked.uid == uid:
            if _as_written(body) == _as_written(tracked.body):
                body["spec"] = tracked.body.get("spec")
            else:
                tracked.blueprint = None
            tracked.body = body
            return
        if tracked:
            self.remove(tracked.uid)
        self._by_key[key], self._keys[uid] = Tracked(body), key

    def update(self, body: Json) -> None:
        """Takes a write's answer, unless the cluster has gone meanwhile."""
        if body["metadata"]["uid"] in self._keys:
            self.put(body)

    def remove(self, uid: str) -> None:
        if key := self._keys.pop(uid, None):
            self._by_key.pop(key).gone = True
            self._on_forget(uid)


def _as_written(body: Json) -> tuple[Json, object]:
    return body["metadata"] | {"resourceVersion": None}, body.get("spec")
