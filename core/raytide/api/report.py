"""The autoscaler's report, kept as JSON in a ConfigMap beside its RayCluster."""

from typing import Literal

from pydantic import Field, ValidationError

from raytide.api.base import ApiModel, Json

REPORT_KEY = "report.json"


class WaitingWork(ApiModel):
    kind: str
    resources: dict[str, float]
    count: int
    reason: str
    message: str
    since: str
    label_selector: str | None = None
    placement_group: str | None = None
    # Some of the groups whose workers it waits for.
    groups: list[str] = Field(default_factory=list)


class KeptWorker(ApiModel):
    pod: str
    group: str
    reason: str
    message: str
    # Since when it has had this reason.
    since: str | None = None
    # "now" while Ray calls it idle, and "long" once it has for some seconds.
    idle: Literal["now", "long"] | None = None


class GroupUse(ApiModel):
    name: str
    busy: int
    idle: int
    gpus_allocated: float
    gpus_used: float


class Decision(ApiModel):
    time: str
    group: str
    action: str
    message: str


class Report(ApiModel):
    version: int = 1
    # Why the autoscaler cannot act at all.
    problem: str | None = None
    waiting: list[WaitingWork] = Field(default_factory=list)
    waiting_omitted: int = 0
    workers: list[KeptWorker] = Field(default_factory=list)
    workers_omitted: int = 0
    groups: list[GroupUse] = Field(default_factory=list)
    # The groups that get only the work that no other group can serve.
    backed_off: list[str] = Field(default_factory=list)
    decisions: list[Decision] = Field(default_factory=list)


def read_report(config_map: Json | None) -> Report | None:
    """None if there is none yet, or if someone has garbled it."""
    text = ((config_map or {}).get("data") or {}).get(REPORT_KEY)
    try:
        return Report.model_validate_json(text) if text else None
    except ValidationError:
        return None
