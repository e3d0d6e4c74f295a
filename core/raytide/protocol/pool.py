"""The annotations by which a GPUPool tells an autoscaler about its worker Pods."""

from collections.abc import Mapping
from dataclasses import dataclass

from raytide.meta import keys
from raytide.meta.limits import shortened
from raytide.meta.quantity import whole_number
from raytide.meta.times import micro_timestamp, parse_timestamp

_LENGTH = 400


@dataclass(frozen=True, slots=True)
class Reclaim:
    """A request for a worker's GPUs, on behalf of the object with the UID `claimant`."""

    claimant: str
    # For an idle worker, when the request lapses. For a preempted one, when it is deleted.
    until: float
    min_idle_seconds: int = 0

    @property
    def text(self) -> str:
        return f"{self.claimant},{micro_timestamp(self.until)},{self.min_idle_seconds}"

    @classmethod
    def parse(cls, text: str) -> "Reclaim | None":
        match text.split(","):
            case [claimant, until, seconds] if (moment := parse_timestamp(until)) is not None:
                return cls(claimant, moment, whole_number(seconds) or 0)
        return None


@dataclass(frozen=True, slots=True, kw_only=True)
class PoolAnnotations:
    """The values as they are written, each empty if it is absent."""

    reclaim: str = ""
    preempt: str = ""
    keep_warm: str = ""
    notice: str = ""
    retry: str = ""

    @property
    def keep_warm_seconds(self) -> int:
        return whole_number(self.keep_warm) or 0

    def as_patch(self) -> dict[str, str | None]:
        return {key: getattr(self, field) or None for field, key in _KEYS.items()}


_KEYS = {
    "reclaim": keys.RECLAIM_ANNOTATION,
    "preempt": keys.PREEMPT_ANNOTATION,
    "keep_warm": keys.KEEP_WARM_ANNOTATION,
    "notice": keys.NODE_NOTICE_ANNOTATION,
    "retry": keys.RETRY_ANNOTATION,
}
NO_ANNOTATIONS = PoolAnnotations()


def read_pool_annotations(annotations: Mapping[str, str]) -> PoolAnnotations:
    found = {
        f: shortened(annotations[key], _LENGTH) for f, key in _KEYS.items() if key in annotations
    }
    return PoolAnnotations(**found) if found else NO_ANNOTATIONS
