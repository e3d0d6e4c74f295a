"""The autoscaler's report, kept as JSON in a ConfigMap beside its RayCluster."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationError

from raytide.meta.base import ApiModel, Json, Sentence
from raytide.meta.limits import MAX_NUMBER, is_within

REPORT_KEY = "report.json"
# What a ConfigMap can hold.
MAX_REPORT_BYTES = 2**20
# The fullest report that the autoscaler writes has about half as many values.
MAX_REPORT_VALUES = 25_000
MAX_ENTRIES = 1_000
# The reason of an idle worker that only a GPUPool's keepWarmSeconds keeps.
KEPT_WARM = "KeptWarm"


def _clamp_to_int64(number: float) -> float:
    """Clamps a number. Ray's work may ask for any amount, and the report must stay readable."""
    return type(number)(min(max(number, -MAX_NUMBER), MAX_NUMBER))


_Count = Annotated[int, Field(ge=0), AfterValidator(_clamp_to_int64)]
_Amount = Annotated[float, Field(allow_inf_nan=False), AfterValidator(_clamp_to_int64)]


class Holder(StrEnum):
    """The kinds of actor and of request that keep a worker from being released."""

    ACTOR = "Actor"
    DETACHED_ACTOR = "DetachedActor"
    JOB = "Job"
    TRAIN_WORKER = "TrainWorker"
    DATA_ACTOR = "DataActor"
    TUNE_TRIAL = "TuneTrial"
    SERVE_REPLICA = "ServeReplica"
    SERVE_PROXY = "ServeProxy"
    LIBRARY_ACTOR = "LibraryActor"
    REQUEST = "Request"
    LIBRARY_REQUEST = "LibraryRequest"


class WaitingWork(ApiModel):
    kind: Sentence
    resources: dict[Sentence, _Amount] = Field(max_length=MAX_ENTRIES)
    count: _Count
    reason: Sentence
    message: Sentence
    since: Sentence
    label_selector: Sentence | None = None
    placement_group: Sentence | None = None
    # Some of the groups whose workers it waits for.
    groups: list[Sentence] = Field(default_factory=list, max_length=MAX_ENTRIES)


class DetachedActor(ApiModel):
    # Its class, if it has no name.
    name: Sentence
    since: Sentence | None = None


class ReportedWorker(ApiModel):
    pod: Sentence
    group: Sentence
    reason: Sentence
    message: Sentence
    # Since when it has had this reason.
    since: Sentence | None = None
    # "now" while Ray calls it idle, and "long" once it has for some seconds.
    idle: Literal["now", "long"] | None = None
    # Values of `Holder`, or newer ones. Earlier autoscalers give none.
    held_by: list[Sentence] | None = Field(default=None, max_length=MAX_ENTRIES)
    # Since when it has been idle, if a GPUPool may have it. Earlier autoscalers give up none.
    idle_since: Sentence | None = None
    # The value of its annotation raytide.io/reclaim, if it stays in spite of that.
    refused: Sentence | None = None
    # The oldest of the user's detached actors on it.
    detached_actor: DetachedActor | None = None


class GroupUsage(ApiModel):
    name: Sentence
    busy: _Count
    idle: _Count
    gpus_allocated: _Amount
    gpus_used: _Amount
    # How many of the replicas that have not joined are waited for. Earlier autoscalers do not say.
    awaited: _Count | None = None


class ReportedDecision(ApiModel):
    time: Sentence
    group: Sentence
    action: Sentence
    message: Sentence


class Report(ApiModel):
    version: _Count = 1
    # Why the autoscaler cannot act at all.
    problem: Sentence | None = None
    waiting: list[WaitingWork] = Field(default_factory=list, max_length=MAX_ENTRIES)
    waiting_omitted: _Count = 0
    # The library that probably made the current call of request_resources().
    request_maker: Sentence | None = None
    workers: list[ReportedWorker] = Field(default_factory=list, max_length=MAX_ENTRIES)
    workers_omitted: _Count = 0
    groups: list[GroupUsage] = Field(default_factory=list, max_length=MAX_ENTRIES)
    # The groups that get only the work that no other group can serve.
    backed_off: list[Sentence] = Field(default_factory=list, max_length=MAX_ENTRIES)
    decisions: list[ReportedDecision] = Field(default_factory=list, max_length=MAX_ENTRIES)


def read_report(config_map: Json | None) -> Report | None:
    """Parses the report in a ConfigMap. Returns None if it is missing, too large or invalid."""
    text = ((config_map or {}).get("data") or {}).get(REPORT_KEY)
    if not (text and is_within(text, size=MAX_REPORT_BYTES, values=MAX_REPORT_VALUES)):
        return None
    try:
        return Report.model_validate_json(text)
    except ValidationError:
        return None
