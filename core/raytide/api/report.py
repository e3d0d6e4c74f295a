"""The autoscaler's report, kept as JSON in a ConfigMap beside its RayCluster."""

from typing import Literal

from pydantic import Field

from raytide.api.base import ApiModel

REPORT_KEY = "report.json"


class WaitingWork(ApiModel):
    kind: str
    resources: dict[str, float]
    count: int
    reason: str
    message: str
    since: str


class KeptWorker(ApiModel):
    pod: str
    group: str
    reason: str
    message: str
    # "now" while Ray calls it idle, and "long" once it has for some seconds.
    idle: Literal["now", "long"] | None = None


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
    # The groups that get only the work that no other group can serve.
    backed_off: list[str] = Field(default_factory=list)
    decisions: list[Decision] = Field(default_factory=list)
