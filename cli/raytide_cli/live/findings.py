"""The kinds of finding that `why` and `status` print. Their JSON is part of the output."""

from raytide.meta.base import ApiModel


class Finding(ApiModel):
    reason: str
    cause: str
    advice: str


class Blocker(Finding):
    """A finding that holds something up. `hop` is the component that it waits for."""

    hop: str
    seconds: int | None = None
    # Who holds the GPUs that it waits for, if the user may read the GPUPool.
    holders: list[str] | None = None


class Wait(Blocker):
    """Pending work, or workers that a group lacks."""

    kind: str
    count: int
    resources: dict[str, float] | None = None
    label_selector: str | None = None
    placement_group: str | None = None
    group: str | None = None
    # For request_resources(): the library that probably called it.
    maker: str | None = None


class KeptWorker(Finding):
    pod: str
    group: str
    seconds: int | None = None
    # When its drain ends, if the worker is retiring.
    deadline: str | None = None
    # The kinds of actor or request that keep it.
    held_by: list[str] | None = None


class Update(Finding):
    """Pods that were made from an earlier spec, and what becomes of them."""

    # Unset if the whole cluster is replaced.
    group: str | None = None
    outdated: int
    # The rest is set for a rolling update. The limits count replicas.
    superseded: int | None = None
    retiring: int | None = None
    max_surge: int | None = None
    max_unavailable: int | None = None


class Deadline(Finding):
    """Something that happens after some time, unless the user acts. `cause` says what."""

    subject: str
    # Both are unset if only the autoscaler knows when the time began to run.
    time: str | None = None
    # Below zero once it has passed.
    seconds_left: int | None = None
    group: str | None = None
    pods: list[str] | None = None


class Notice(Finding):
    """A condition of the status, or another state that slows or limits the cluster."""

    subject: str
    seconds: int | None = None
