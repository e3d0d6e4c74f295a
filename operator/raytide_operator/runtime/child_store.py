"""The cached Services, Secrets and other children of each cluster."""

from collections import defaultdict, deque

from raytide_operator.plan.child import Child


class ChildStore:
    def __init__(self) -> None:
        self._children: dict[str, dict[str, Child]] = defaultdict(dict)
        # Known only from a write's answer, so no watch will tell of their end.
        self._unwatched: set[str] = set()
        self._lately_deleted: deque[str] = deque(maxlen=256)

    def of(self, owner_uid: str) -> list[Child]:
        return list(self._children.get(owner_uid, {}).values())

    def observe(self, old: Child | None, new: Child | None) -> None:
        self._unwatched -= {child.uid for child in (old, new) if child}
        if old is not None:
            children = self._children[old.owner_uid]
            children.pop(old.uid, None)
            if not children:
                del self._children[old.owner_uid]
            if new is None:
                self._lately_deleted.append(old.uid)
        if new is not None:
            self._children[new.owner_uid][new.uid] = new

    def wrote(self, child: Child) -> None:
        """Takes a write's answer, so that the next pass does not repeat the write."""
        if child.uid not in self._lately_deleted:
            if child.uid not in self._children[child.owner_uid]:
                self._unwatched.add(child.uid)
            self._children[child.owner_uid][child.uid] = child

    def forget_cluster(self, owner_uid: str) -> None:
        """The watched ones stay until they go: the cluster may only have left our selector."""
        for child in self.of(owner_uid):
            if child.uid in self._unwatched:
                self.observe(child, None)
