"""A cluster's groups, GPUs, gangs and recent decisions."""

from collections import Counter

from raytide.api.base import ApiModel
from raytide.api.gpus import counts_gpus
from raytide.api.names import HEAD_GROUP
from raytide.api.report import Decision, Report
from raytide.api.requests import effective_requests
from raytide.api.status import GangStatus
from raytide.api.times import seconds_of
from raytide_cli.live import health
from raytide_cli.live.observation import Observation


class GroupOverview(ApiModel):
    """What only the autoscaler knows is unset without its report."""

    name: str
    desired: int | None = None
    pods: int
    ready: int
    busy: int | None = None
    idle: int | None = None
    gpus_allocated: float
    gpus_used: float | None = None
    reason: str | None = None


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
    decisions: list[Decision]
    missing: list[str]


def overview_of(seen: Observation) -> Overview:
    report = health.trusted_report(seen)
    current = report if report and not report.problem else None
    groups, ready = _groups(seen, current or Report()), seen.status.condition("Ready")
    on_head = _gpus_held(seen)[HEAD_GROUP]
    born = seconds_of(seen.body["metadata"].get("creationTimestamp")) or seen.now
    return Overview(
        **seen.identity,
        state=ready.reason if ready else seen.status.state or "Unknown",
        autoscaler=health.autoscaler_state(seen),
        age_seconds=max(0, int(seen.now - born)),
        gpus_allocated=sum(group.gpus_allocated for group in groups) + on_head,
        gpus_used=sum(group.gpus_used or 0 for group in groups) if current else None,
        waiting=sum(entry.count for entry in current.waiting) if current else None,
        groups=groups,
        gangs=seen.status.gangs or [],
        # Those of an autoscaler that has died are the ones worth reading.
        decisions=seen.report.decisions if seen.report else [],
        missing=list(health.blind_spots(seen)),
    )


def _groups(seen: Observation, report: Report) -> list[GroupOverview]:
    stated = {group.group_name: group for group in seen.status.worker_groups or ()}
    uses, held = {use.name: use for use in report.groups}, _gpus_held(seen)
    specified = (seen.body.get("spec") or {}).get("workerGroupSpecs") or ()
    workers = [pod for pod in seen.pods if pod.live and not pod.is_head]
    groups = []
    for name in dict.fromkeys((*(g["groupName"] for g in specified), *(p.group for p in workers))):
        counts, use, pods = (
            stated.get(name),
            uses.get(name),
            [p for p in workers if p.group == name],
        )
        from_status = counts if "pods" in seen.forbidden else None
        groups.append(
            GroupOverview(
                name=name,
                desired=counts.desired if counts else None,
                pods=from_status.current if from_status else len(pods),
                ready=from_status.ready if from_status else sum(pod.ready for pod in pods),
                busy=use.busy if use else None,
                idle=use.idle if use else None,
                # Ray's count also knows other vendors' names, and GPUs that a spec only declares.
                gpus_allocated=use.gpus_allocated if use else held[name],
                gpus_used=use.gpus_used if use else None,
                reason=counts.reason if counts else None,
            )
        )
    return groups


def _gpus_held(seen: Observation) -> Counter[str]:
    holders = {pod.name: pod.group for pod in seen.pods if pod.scheduled and not pod.ended}
    held = Counter[str]()
    for body in seen.pod_bodies:
        if group := holders.get(body["metadata"]["name"]):
            requests = effective_requests(body["spec"])
            held[group] += int(sum(amount for name, amount in requests if counts_gpus(name)))
    return held
