"""The cached Pods of each cluster, overlaid with the writes that the watch has yet to show."""

from collections import defaultdict
from dataclasses import dataclass, replace

from raytide.api.pods import Pod

# A create that the watch has not shown by then is looked up instead of being assumed.
CONFIRM_SECONDS = 10.0


@dataclass
class _Expected:
    pod: Pod
    due: float


class PodStore:
    """Writes are recorded by name before they are sent, as the watch may beat the answer."""

    def __init__(self) -> None:
        self._seen: dict[str, dict[str, Pod]] = defaultdict(dict)
        self._created: dict[str, dict[str, _Expected]] = defaultdict(dict)
        self._deleted: dict[str, float] = {}
        self._marked: dict[str, Pod] = {}

    def of(self, owner_uid: str) -> list[Pod]:
        latest = (self._marked.get(uid, pod) for uid, pod in self._seen.get(owner_uid, {}).items())
        seen = [
            replace(pod, gone_by=self._deleted[pod.uid]) if pod.uid in self._deleted else pod
            for pod in latest
        ]
        return seen + [expected.pod for expected in self._created.get(owner_uid, {}).values()]

    def observe(self, old: Pod | None, new: Pod | None) -> None:
        if old is not None:
            seen = self._seen[old.owner_uid]
            del seen[old.uid]
            if not seen:
                del self._seen[old.owner_uid]
            if new is None or new.terminating:
                self._deleted.pop(old.uid, None)
            marked = self._marked.get(old.uid)
            if marked and (new is None or not _is_later(marked, new)):
                del self._marked[old.uid]
        if new is not None:
            self._seen[new.owner_uid][new.uid] = new
            self.forget_create(new)

    def marked(self, answer: Pod) -> None:
        """Takes the answer to a patch, until the watch has caught up with it."""
        current = self._seen.get(answer.owner_uid, {}).get(answer.uid)
        if current and _is_later(answer, current):
            self._marked[answer.uid] = answer

    def expect_create(self, pod: Pod, now: float) -> None:
        self._created[pod.owner_uid][pod.name] = _Expected(pod, now + CONFIRM_SECONDS)

    def postpone(self, pod: Pod, now: float) -> None:
        if expected := self._created.get(pod.owner_uid, {}).get(pod.name):
            expected.due = now + CONFIRM_SECONDS

    def forget_create(self, pod: Pod) -> None:
        expected = self._created.get(pod.owner_uid, {})
        if expected.pop(pod.name, None) and not expected:
            del self._created[pod.owner_uid]

    def overdue(self, owner_uid: str, now: float) -> list[Pod]:
        return [e.pod for e in self._created.get(owner_uid, {}).values() if e.due <= now]

    def next_due(self, owner_uid: str) -> float | None:
        return min((e.due for e in self._created.get(owner_uid, {}).values()), default=None)

    def expect_delete(self, pod: Pod, now: float) -> None:
        current = self._seen.get(pod.owner_uid, {}).get(pod.uid)
        if current is not None and not current.terminating:
            self._deleted[pod.uid] = now

    def forget_delete(self, pod: Pod) -> None:
        self._deleted.pop(pod.uid, None)

    def forget_cluster(self, owner_uid: str) -> None:
        self._created.pop(owner_uid, None)


def _is_later(pod: Pod, other: Pod) -> bool:
    return int(pod.resource_version) > int(other.resource_version)
