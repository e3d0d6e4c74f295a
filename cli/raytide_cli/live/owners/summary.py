"""The part of the output that jobs, cron jobs and services have in common."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from pydantic import Field

from raytide.meta.base import ApiModel, Json
from raytide_cli.isolation import isolated
from raytide_cli.live.findings import Blocker
from raytide_cli.live.observation import Observation, Observed
from raytide_cli.live.overview import overview_of
from raytide_cli.live.owners.advice import Advisor

_UNREADABLE = "Unreadable"
_Seen = TypeVar("_Seen", bound=Observed)


class Summary(ApiModel):
    namespace: str
    name: str
    state: str
    age_seconds: int
    # Unset for a job on a cluster that it did not make, or if the Pods may not be read.
    gpus_held: float | None = None
    problems: list[Blocker] = Field(default_factory=list)
    # What could not be seen.
    missing: list[str] = Field(default_factory=list)


def summary_fields(seen: _Seen, findings: Callable[[_Seen], Json], advisor: Advisor) -> Json:
    """Returns an object's identity with its findings. A failure becomes a finding."""

    def unreadable(cause: str) -> Json:
        return {"state": _UNREADABLE, "problems": [advisor.blocker(_UNREADABLE, cause)]}

    return {**seen.identity, "age_seconds": seen.age_seconds} | isolated(findings, seen, unreadable)


def gpus_of(cluster: Observation) -> float | None:
    return overview_of(cluster).gpus_allocated if cluster.may_read_pods else None


def not_shown(forbidden: frozenset[str], needed_for: Mapping[str, str]) -> list[str]:
    """Says what cannot be shown without the right to read each of these resources."""
    texts = {"events": "Whether the operator has left it to KubeRay", **needed_for}
    return [f"{texts[name]}, since you may not read {name}." for name in sorted(forbidden)]
