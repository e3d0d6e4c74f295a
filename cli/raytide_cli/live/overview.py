"""Sums up a cluster's groups, GPUs, gangs and recent decisions, for `status` and `list`."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

from pydantic import Field

from raytide.api.conditions import Condition
from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.status import GangStatus
from raytide.gpu.requests import claimed_devices, counts_gpus
from raytide.gpu.slices import gpu_fraction
from raytide.meta import keys
from raytide.meta.base import ApiModel, Json
from raytide.meta.names import HEAD_GROUP
from raytide.pods.requests import effective_requests
from raytide.protocol.report import Report, ReportedDecision
from raytide_cli.isolation import isolated
from raytide_cli.live.diagnosis import Diagnosis, diagnose, unreadable_diagnosis
from raytide_cli.live.explain import autoscaler_health, conditions
from raytide_cli.live.findings import Blocker, Deadline, KeptWorker, Notice, Update, Wait
from raytide_cli.live.observation import Observation

# These problems are shown as the state, whatever the status says.
_OVERRIDING = ("Terminating", "OperatorBehind", "Unreadable")


class GroupOverview(ApiModel):
    """One group's counts. Those that only the autoscaler knows are unset without its report."""

    name: str
    desired: int | None = None
    pods: int
    ready: int
    busy: int | None = None
    idle: int | None = None
    gpus_allocated: float
    gpus_used: float | None = None
    reason: str | None = None
    outdated: int = 0


class Overview(ApiModel):
    namespace: str
    name: str
    state: str
    autoscaler: str
    age_seconds: int
    gpus_allocated: float
    gpus_used: float | None = None
    waiting: int | None = None
    groups: list[GroupOverview]
    gangs: list[GangStatus]
    decisions: list[ReportedDecision]
    missing: list[str]
    conditions: list[Condition] = Field(default_factory=list)
    # The rest is as in `why`, where `waits` is called `waiting`.
    problems: list[Blocker] = Field(default_factory=list)
    waits: list[Wait] = Field(default_factory=list)
    missing_workers: list[Wait] = Field(default_factory=list)
    kept_workers: list[KeptWorker] = Field(default_factory=list)
    updates: list[Update] = Field(default_factory=list)
    deadlines: list[Deadline] = Field(default_factory=list)
    notices: list[Notice] = Field(default_factory=list)


def overview_of(seen: Observation) -> Overview:
    """Returns what `status` shows of a cluster. A failure becomes a finding."""
    return isolated(
        _full_overview, seen, lambda e: _base_overview(seen, unreadable_diagnosis(seen, e))
    )


def _full_overview(seen: Observation) -> Overview:
    diagnosis, requested = diagnose(seen), _requested_gpus(seen)
    report = autoscaler_health.trusted_report(seen)
    current = report if report and not report.problem else None
    groups = list(_group_overviews(seen, current or Report(), requested, diagnosis))
    # Show the decisions even if the autoscaler is down: they may say why.
    decisions = seen.report.decisions if seen.report else []
    if not conditions.has_fallback(seen):
        decisions = [decision for decision in decisions if decision.action != "fallback"]
    details = {
        "state": _state(seen, diagnosis),
        "autoscaler": autoscaler_health.autoscaler_state(seen),
        "gpus_allocated": float(sum(g.gpus_allocated for g in groups) + requested[HEAD_GROUP]),
        "gpus_used": float(sum(group.gpus_used or 0 for group in groups)) if current else None,
        "waiting": sum(entry.count for entry in current.waiting) if current else None,
        "groups": groups,
        "gangs": seen.status.gangs or [],
        "decisions": decisions,
        "conditions": seen.status.conditions,
    }
    return _base_overview(seen, diagnosis).model_copy(update=details)


def _base_overview(seen: Observation, diagnosis: Diagnosis) -> Overview:
    """Returns an overview of only the metadata and the findings, in the state Unreadable."""
    return Overview(
        **{key: value for key, value in diagnosis if key != "waiting"},
        waits=diagnosis.waiting,
        state="Unreadable",
        autoscaler="unknown",
        age_seconds=seen.age_seconds,
        gpus_allocated=0,
        groups=[],
        gangs=[],
        decisions=[],
    )


def _state(seen: Observation, diagnosis: Diagnosis) -> str:
    """Returns the reason of Ready, but never Ready for a cluster that `why` calls held up."""
    ready = seen.status.condition("Ready")
    stated = ready.reason if ready else seen.status.state or "Unknown"
    problem = diagnosis.problems[0].reason if diagnosis.problems else None
    if problem and (problem in _OVERRIDING or stated.lower() in ("ready", "unknown")):
        return problem
    return stated


def _group_overviews(
    seen: Observation, report: Report, requested: dict[str, float], diagnosis: Diagnosis
) -> Iterator[GroupOverview]:
    uses = {use.name: use for use in report.groups}
    outdated = {update.group: update.outdated for update in diagnosis.updates}
    short = {wait.group: wait.reason for wait in diagnosis.missing_workers}
    for name in dict.fromkeys((*(seen.groups or seen.group_statuses), *seen.workers)):
        counts, use = seen.group_statuses.get(name), uses.get(name)
        pods = seen.workers.get(name, ())
        from_status = None if seen.may_read_pods else counts
        desired, reason = (counts.desired, counts.reason) if counts else (None, None)
        if seen.operator_behind and (spec := seen.groups.get(name)):
            desired, reason = spec.desired_replicas * spec.hosts, None
        yield GroupOverview(
            name=name,
            desired=desired,
            pods=from_status.current if from_status else len(pods),
            ready=from_status.ready if from_status else sum(pod.ready for pod in pods),
            busy=use.busy if use else None,
            idle=use.idle if use else None,
            # Ray's count also knows other vendors' names, and GPUs that a spec only declares.
            gpus_allocated=use.gpus_allocated if use else requested[name],
            gpus_used=use.gpus_used if use else None,
            reason=reason or short.get(name),
            outdated=outdated.get(name, counts.outdated if counts else 0),
        )


def _requested_gpus(seen: Observation) -> dict[str, float]:
    """Returns the GPUs that the scheduled Pods request, by group."""
    requested = defaultdict[str, float](int)
    for pod in seen.pods:
        if pod.scheduled and not (pod.ended or pod.unreadable):
            with contextlib.suppress(ValueError):  # An amount is out of range.
                gpus = _gpus_of(seen.own_pod_bodies[pod.name], seen.groups.get(pod.group))
                requested[pod.group] = round(requested[pod.group] + gpus, 4)
    return requested


def _gpus_of(pod: Json, group: GroupSpec | None) -> float:
    """Returns a Pod's GPUs. Only its group's spec has the size of a fraction or a claim."""
    if group and keys.START_HOOK_ANNOTATION in pod["metadata"].get("annotations", {}):
        return float(gpu_fraction(group) or 1)
    claimed = claimed_devices(group) if group and pod["spec"].get("resourceClaims") else 0
    return claimed + int(sum(n for name, n in effective_requests(pod["spec"]) if counts_gpus(name)))
