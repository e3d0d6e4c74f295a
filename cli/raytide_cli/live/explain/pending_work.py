"""Explains what each piece of pending work and each missing worker waits for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from raytide.meta import names
from raytide.packing.result import REQUEST
from raytide.pods import pending_reasons
from raytide.pods.node_events import PROVISIONING_SECONDS, NodeProvisioning
from raytide.pods.pending_reasons import IN_PROGRESS, NOT_JOINING, NOT_STARTING, PendingReason
from raytide.pods.scheduling import GATED, LOCK_CONTENTION
from raytide.protocol.report import Report
from raytide.rayconfig.kueue import ADMITTED
from raytide_cli.live.explain import advice, pool, updates
from raytide_cli.live.findings import Blocker, Wait
from raytide_cli.live.observation import Observation

_SLOW_STEPS = (*IN_PROGRESS, NOT_STARTING, NOT_JOINING)
_NO_NODE = ("NoGpuFree", "Unschedulable")
_MINUTES = PROVISIONING_SECONDS // 60


def pending_reasons_by_group(seen: Observation, report: Report) -> dict[str, PendingReason]:
    """Returns the pending reason of each group that lacks workers or that work waits for."""
    short = (g for g in (*seen.group_statuses, *seen.workers) if _count_workers_not_ready(seen, g))
    awaited = (group for entry in report.waiting for group in entry.groups)
    return {group: _group_pending_reason(seen, group) for group in sorted({*short, *awaited})}


def explain_pending_work(
    seen: Observation, report: Report, reasons: Mapping[str, PendingReason]
) -> Iterator[Wait]:
    """Explains each piece of the report's pending work, by the worst reason of its groups."""
    for entry in report.waiting:
        groups = {reasons[group]: group for group in entry.groups}
        candidates = groups or [PendingReason(entry.reason, entry.message)]
        pending = pending_reasons.most_serious_reason(candidates)
        yield Wait(
            **_with_advice(seen, pending, groups.get(pending)).model_dump(exclude={"seconds"}),
            seconds=seen.seconds_since(entry.since),
            kind=entry.kind,
            count=entry.count,
            resources=entry.resources,
            label_selector=entry.label_selector,
            placement_group=entry.placement_group,
            group=groups.get(pending),
            maker=report.request_maker if entry.kind == REQUEST else None,
        )


def missing_workers(seen: Observation, reasons: Mapping[str, PendingReason]) -> list[Wait]:
    """Returns a wait for each group that has fewer workers than it should, whatever Ray wants."""
    waits = []
    for group, pending in reasons.items():
        if count := _count_workers_not_ready(seen, group):
            ages = (max(0, int(seen.now - pod.created)) for pod in seen.starting_workers(group))
            found = _with_advice(seen, pending, group).model_dump(exclude={"seconds"})
            seconds = max(ages, default=None)
            waits.append(Wait(**found, seconds=seconds, kind="worker", count=count, group=group))
    return waits


def _count_workers_not_ready(seen: Observation, group: str) -> int:
    if seen.deleted:
        return 0
    counts, spec = seen.group_statuses.get(group), seen.groups.get(group)
    lacking = counts.desired - counts.ready if counts and counts.reason else 0
    if seen.operator_behind and seen.may_read_pods and seen.cluster and spec:
        wanted = 0 if seen.cluster.suspended else spec.desired_replicas * spec.hosts
        lacking = wanted - sum(pod.ready for pod in seen.workers.get(group, ()))
    return max(lacking, len(seen.starting_workers(group)))


def _group_pending_reason(seen: Observation, group: str) -> PendingReason:
    """Returns why a group's workers are not up, from its Pods, their logs and the status."""
    starting, counts = seen.starting_workers(group), seen.group_statuses.get(group)
    pending = pending_reasons.group_pending_reason(group, starting, seen.status, seen.now)
    if pending.reason not in _SLOW_STEPS:
        return _with_node_provisioning(seen, pending)
    for pod in starting:
        line = seen.last_lines.get(pod.name, "")
        if line.startswith(names.WAITING_FOR_HEAD):
            address = line.removeprefix(names.WAITING_FOR_HEAD).strip()
            cause = f"{pod.name} cannot connect to {address}"
            return PendingReason("HeadUnreachable", cause, pod.name)
    if seen.operator_behind and (pending.reason == pending_reasons.CREATING or not starting):
        return PendingReason("OperatorBehind", f"Pods of group {group} are missing or not ready")
    # No Pod explains the wait, and the operator has a reason, which may be newer than this program.
    stated = counts.reason if counts and pending.pod is None else None
    if counts and stated and stated not in ("Starting", LOCK_CONTENTION):
        return PendingReason(stated, counts.message or "")
    if last := seen.last_lines.get(pending.pod or ""):
        return replace(pending, cause=f"{pending.cause}; its log ends: {last}")
    return pending


def _with_advice(seen: Observation, pending: PendingReason, group: str | None) -> Blocker:
    """Adds the hop and the most specific advice to a pending reason."""
    text = updates.way_to_make_room(seen, group, pending) if group else None
    text = text or _node_provisioning_advice(seen, pending)
    if pending.reason == "GangRolledBack" and any(p.scheduling.pod_group for p in seen.pods):
        text = "It is retried. Free GPUs, or ask for fewer at once."
    elif pending.reason == GATED and seen.false_condition(ADMITTED):
        text = advice.GATED_BY_KUEUE
    if not (pending.reason in _NO_NODE and (in_pool := pool.pool_condition(seen))):
        return advice.to_blocker(pending, group, text=text)
    said = in_pool.message.removeprefix(f"{pending.pod}: ")
    explained = replace(pending, cause=f"{pending.cause.rstrip('.')}. In the pool: {said}")
    blocker = advice.to_blocker(explained, group, text=text or pool.ADVICE.get(in_pool.reason))
    return blocker.but(holders=pool.holders(seen))


def _with_node_provisioning(seen: Observation, pending: PendingReason) -> PendingReason:
    """Adds to the cause what the node autoscaler says about a Pod that fits no node."""
    if not (provisioning := _node_provisioning(seen, pending)):
        return pending
    state = "is adding a node"
    if provisioning.refused:
        state = "adds no node"
    elif provisioning.overdue:
        state = f"has promised a node for over {_MINUTES} minutes"
    cause = f"{pending.cause.rstrip('.')}. The node autoscaler {state}: {provisioning.message}"
    return replace(pending, cause=cause)


def _node_provisioning_advice(seen: Observation, pending: PendingReason) -> str | None:
    if not (provisioning := _node_provisioning(seen, pending)):
        return None
    if provisioning.node_is_coming:
        return f"Wait for the node. No other group stands in for up to {_MINUTES} minutes."
    fix = "Find out why that node does not join, or why the scheduler refuses it."
    if provisioning.refused:
        fix = "Free room on a node, or remove what stops the node autoscaler."
    return f"{fix} Work does not wait for it if another group fits."


def _node_provisioning(seen: Observation, pending: PendingReason) -> NodeProvisioning | None:
    """Returns the node autoscaler's latest word on the pending Pod, if that Pod fits no node."""
    return seen.node_provisioning.get(pending.pod or "") if pending.reason in _NO_NODE else None
