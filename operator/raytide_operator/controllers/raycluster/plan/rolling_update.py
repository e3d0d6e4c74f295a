"""Replacing a group's outdated Pods a few at a time.

A replica goes in two steps, each an annotation on its Pods, so that either program can restart
in between. Superseded, it works on but no longer counts, which makes room for its successor.
Retiring, it is drained, and deleted once Ray has left it.
"""

from collections.abc import Sequence

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.rolling_update import RollingUpdate
from raytide.meta import keys
from raytide.meta.cause import Cause
from raytide.meta.times import timestamp
from raytide.protocol.scale_request import drained_workers
from raytide.rayconfig.kueue import rollout_limits
from raytide_operator.controllers.raycluster.plan.actions import (
    PodPlan,
    Replica,
    deletion_rank,
    is_ready,
)
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot

_OUTDATED = Cause("Outdated", "its group's template has changed")


def plan_rollout(
    snapshot: Snapshot, group: WorkerGroupSpec, replicas: Sequence[Replica], plan: PodPlan
) -> tuple[list[Replica], int | None]:
    """Advances a rolling update. Returns the replicas that count, and any limit on creates."""
    update = group.rolling_update
    retiring = [r for r in replicas if any(pod.retiring for pod in r)]
    staying = [r for r in replicas if not any(pod.retiring for pod in r)]
    for replica in retiring:
        plan_retiring_replica(snapshot, replica, update, plan)
    counted, superseded = list[Replica](), list[Replica]()
    for replica in staying:
        marked = [pod for pod in replica if pod.superseded]
        if marked and update and snapshot.is_outdated(replica[0]):
            superseded.append(replica)
        else:
            undone = Cause("Restored", "it is no longer being replaced")
            plan.annotate(marked, {keys.SUPERSEDED_ANNOTATION: None}, undone)
            counted.append(replica)
    if update is None:
        # A preempted worker may drain for long, and meanwhile the rest of maxReplicas is of use.
        return counted, max(0, group.ceiling - len(replicas)) if retiring else None
    # After a re-apply, replicas can be lower than what the autoscaler is about to restore.
    wanted = max(group.desired_replicas, min(len(counted), group.ceiling))
    surge, unavailable = rollout_limits(group, update, wanted)
    if _may_advance(snapshot, group, wanted):
        _retire_superseded(snapshot, update, counted, superseded, wanted - unavailable, plan)
        room = surge + unavailable - len(superseded) - len(retiring)
        _supersede_outdated(snapshot, counted, room, plan)
    return counted, max(0, wanted + surge - len(replicas))


def retire(snapshot: Snapshot, replica: Replica, seconds: int, cause: Cause, plan: PodPlan) -> None:
    """Has the sidecar drain a replica. With no sidecar, or if Ray never ran, it is deleted."""
    if not snapshot.has_our_sidecar:
        plan.delete(replica, cause)
    elif not any(pod.ray.ever_ran for pod in replica):
        plan.delete(replica, cause, only_if_unchanged=True)
    else:
        deadline = {keys.RETIRE_BY_ANNOTATION: timestamp(snapshot.now + seconds)}
        plan.annotate(replica, deadline, Cause("Draining", cause.message))


def plan_retiring_replica(
    snapshot: Snapshot, replica: Replica, update: RollingUpdate | None, plan: PodPlan
) -> None:
    """Deletes a retiring replica once it is drained or its deadline has passed."""
    deadline = min(pod.retire_by for pod in replica if pod.retire_by is not None)
    drained = drained_workers(snapshot.cluster)
    keeps = (update and update.on_drain_timeout == "Keep") or any(p.keeps_work for p in replica)
    if all(pod.name in drained for pod in replica):
        plan.delete(replica, Cause("Drained", "it was retiring, and Ray has left it"))
    elif snapshot.now >= deadline and not keeps:
        plan.delete(replica, Cause("DrainTimedOut", "it still had work at its drain's deadline"))
    else:
        unmarked = (pod for pod in replica if not pod.retiring)
        cause = Cause("Draining", "its replica is retiring")
        plan.annotate(unmarked, {keys.RETIRE_BY_ANNOTATION: timestamp(deadline)}, cause)


def _may_advance(snapshot: Snapshot, group: WorkerGroupSpec, wanted: int) -> bool:
    """Whether the dry run passed, and the head and the autoscaler are ready for a rollout."""
    # Without a head, workers are unready through no fault of their template.
    head = snapshot.head
    if not (snapshot.checks.passed_dry_run(group.name) and head and head.ray.ready):
        return False
    if head.sidecar and snapshot.has_our_sidecar and not head.sidecar.ready:
        return False
    return not snapshot.cluster.autoscaled or wanted == group.desired_replicas


def _retire_superseded(
    snapshot: Snapshot,
    update: RollingUpdate,
    counted: Sequence[Replica],
    superseded: Sequence[Replica],
    least_ready: int,
    plan: PodPlan,
) -> None:
    """Retires as many superseded replicas as leaves `least_ready` replicas ready."""
    ready = sum(map(is_ready, (*counted, *superseded)))
    # As in a Deployment, an unready old replica also holds its place until a successor is ready.
    standing = len(superseded) + sum(is_ready(r) or snapshot.is_outdated(r[0]) for r in counted)
    for replica in _least_used_first(snapshot, superseded):
        if (ready if is_ready(replica) else standing) <= least_ready:
            continue
        ready, standing = ready - is_ready(replica), standing - 1
        retire(snapshot, replica, update.drain_timeout_seconds, _OUTDATED, plan)


def _supersede_outdated(
    snapshot: Snapshot, counted: list[Replica], room: int, plan: PodPlan
) -> None:
    """Supersedes up to `room` outdated replicas, and takes them out of `counted`."""
    outdated = [replica for replica in counted if snapshot.is_outdated(replica[0])]
    taken = set()
    for replica in _least_used_first(snapshot, outdated):
        # Outside the budget, or the Pods of a template that cannot start would block its fix.
        if not any(pod.ray.ever_ran for pod in replica):
            plan.delete(replica, _OUTDATED, only_if_unchanged=True)
        elif room > 0 or not is_ready(replica):
            cause = Cause("Superseded", _OUTDATED.message)
            plan.annotate(replica, {keys.SUPERSEDED_ANNOTATION: "true"}, cause)
            room -= 1
        else:
            continue
        taken.add(replica[0].name)
    counted[:] = (replica for replica in counted if replica[0].name not in taken)


def _least_used_first(snapshot: Snapshot, replicas: Sequence[Replica]) -> list[Replica]:
    def use(replica: Replica) -> tuple[object, ...]:
        busy = not all(pod.name in snapshot.checks.idle for pod in replica)
        return is_ready(replica), busy, deletion_rank(replica)

    return sorted(replicas, key=use)
