"""The cached Services, Secrets and other owned objects, by their owner."""

from collections import deque
from collections.abc import Callable

from raytide.meta.owners import Owner
from raytide_operator.runtime.index import Index
from raytide_operator.runtime.owned.record import OwnedObject


class OwnedStore:
    def __init__(self) -> None:
        self._by_owner = Index[Owner, OwnedObject]()
        # By namespace and the owner's name that the label gives.
        self._orphans = Index[tuple[str, str], OwnedObject]()
        # Known only from a write's answer, so no watch will tell of their end.
        self._unwatched: set[str] = set()
        self._lately_deleted: deque[str] = deque(maxlen=256)
        # Each is called with an object that has changed or gone.
        self.listeners: list[Callable[[OwnedObject], None]] = []

    def of(self, owner: Owner) -> list[OwnedObject]:
        return list(self._by_owner[owner].values())

    def orphans(self, namespace: str, owner_name: str) -> list[OwnedObject]:
        return list(self._orphans[namespace, owner_name].values())

    def observe(self, old: OwnedObject | None, new: OwnedObject | None) -> None:
        """Takes a watch's change. `old` is None for a new object, and `new` for a deleted one."""
        self._unwatched -= {owned.uid for owned in (old, new) if owned}
        if old is not None:
            self._by_owner.discard(old.owner, old.uid)
            self._orphans.discard((old.namespace, old.owner_name), old.uid)
            if new is None:
                self._lately_deleted.append(old.uid)
        if new is not None and new.orphan:
            self._orphans.put((new.namespace, new.owner_name), new.uid, new)
        elif new is not None:
            self._by_owner.put(new.owner, new.uid, new)
        if changed := new or old:
            for listener in self.listeners:
                listener(changed)

    def wrote(self, owned: OwnedObject) -> None:
        """Takes a write's answer, so that the next reconcile does not repeat the write."""
        if owned.uid not in self._lately_deleted:
            if owned.uid not in self._by_owner[owned.owner]:
                self._unwatched.add(owned.uid)
            self._by_owner.put(owned.owner, owned.uid, owned)

    def forget_owner(self, owner: Owner) -> None:
        """Drops the objects that no watch has shown. The rest stay until their watch drops them."""
        for owned in self.of(owner):
            if owned.uid in self._unwatched:
                self.observe(owned, None)
