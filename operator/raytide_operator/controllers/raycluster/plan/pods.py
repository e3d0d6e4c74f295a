"""Deciding which Pods to create, which to delete and which to annotate."""

from collections.abc import Mapping, Sequence

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.rolling_update import DEFAULT_DRAIN_SECONDS
from raytide.meta import keys, names
from raytide.meta.cause import Cause
from raytide.pods.summary import Pod, replicas_of
from raytide.protocol.gangs import PLACEMENT_GROUP_PREFIX
from raytide.protocol.scale_request import cancelled_workers
from raytide_operator.controllers.raycluster.plan import pool, rolling_update, termination
from raytide_operator.controllers.raycluster.plan.actions import (
    CreateReplica,
    PodPlan,
    Replica,
    deletion_rank,
)
from raytide_operator.controllers.raycluster.plan.adoption import plan_adoption
from raytide_operator.controllers.raycluster.plan.multi_host import plan_rollbacks
from raytide_operator.controllers.raycluster.plan.new_replicas import new_replicas, next_indices
from raytide_operator.controllers.raycluster.plan.pod_limits import (
    CLUSTER_FULL,
    enforce_pod_limits,
    max_replicas_with_surge,
    pods_allowed,
)
from raytide_operator.controllers.raycluster.plan.protection import plan_protection
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot

PREDECESSOR = "PredecessorTerminating"
_DRAINING = Cause(PREDECESSOR, "a worker that is draining still counts towards maxReplicas")


def plan_pods(snapshot: Snapshot) -> PodPlan:
    """Returns the writes that move the cluster's Pods towards its spec."""
    plan = PodPlan()
    if snapshot.suspending:
        plan.delete(snapshot.pods, Cause("Suspended", "the cluster is suspended"))
        return plan
    if snapshot.cluster.uses_recreate_strategy and _plan_recreate(snapshot, plan):
        return plan
    uncounted = plan_adoption(snapshot, plan)
    _plan_head(snapshot, plan)
    # The groups together may want millions of Pods, which must not all be planned.
    allowed = pods_allowed(snapshot)
    for group in snapshot.cluster.workers:
        if group.name not in uncounted:
            allowed -= _plan_group(snapshot, group, max(0, allowed), plan)
    _plan_removed_groups(snapshot, plan)
    plan_protection(snapshot, plan)
    pool.plan_pool(snapshot, plan)
    enforce_pod_limits(snapshot, plan)
    return plan


def groups_needing_dry_run(snapshot: Snapshot) -> list[str]:
    """Returns the groups whose next Pod must pass a dry run before a rollout deletes any."""
    cluster = snapshot.cluster
    outdated = {pod.group for pod in snapshot.pods if pod.live and snapshot.is_outdated(pod)}
    if not outdated or snapshot.suspending or snapshot.blocker:
        return []
    if cluster.uses_recreate_strategy:
        wanted = (g.name for g in cluster.workers if g.desired_replicas or g.name in outdated)
        return [names.HEAD_GROUP, *wanted]
    return [g.name for g in cluster.workers if g.rolling_update and g.name in outdated]


def head_stays_down(snapshot: Snapshot) -> bool:
    """Whether an annotation forbids replacing the head of a cluster that has run."""
    opted_out = snapshot.cluster.has_true_annotation(keys.NO_HEAD_RESTART_ANNOTATION)
    return opted_out and snapshot.status.is_true("RayClusterProvisioned")


def _plan_recreate(snapshot: Snapshot, plan: PodPlan) -> bool:
    """Deletes outdated Pods under Recreate. Returns True while they are on their way out."""
    outdated = [pod for pod in snapshot.pods if snapshot.is_outdated(pod)]
    tried = groups_needing_dry_run(snapshot)
    if tried and all(map(snapshot.checks.passed_dry_run, tried)) and not head_stays_down(snapshot):
        cause = Cause("Recreated", "the spec has changed, and its strategy is Recreate")
        plan.delete(outdated, cause)
        return True
    # New workers would join the old head for as long as it answers.
    going = [pod for pod in outdated if pod.is_head and pod.terminating]
    if lingering := [pod for pod in going if not termination.is_stuck(pod, snapshot.now)]:
        cause = _predecessor_cause(snapshot, lingering)
        plan.waits = dict.fromkeys(snapshot.blueprint.template_hashes, cause)
    return bool(lingering)


def _plan_head(snapshot: Snapshot, plan: PodPlan) -> None:
    """Deletes ended and surplus heads, and creates one if there is none."""
    heads = snapshot.pods_of(names.HEAD_GROUP)
    for pod in heads:
        if pod.ended:
            plan.delete([pod], _failure(pod, pod.ended))
        elif pod is not snapshot.head:
            plan.delete([pod], Cause("SecondHead", "the cluster has an older head"))
    # The Service lists a head until it is gone, and workers must not join the wrong one.
    lingering = [pod for pod in heads if not termination.is_stuck(pod, snapshot.now)]
    if snapshot.head is None and not head_stays_down(snapshot):
        now = not lingering and snapshot.may_create(names.HEAD_GROUP)
        (plan.creates if now else plan.deferred).append(CreateReplica(names.HEAD_GROUP))
        if lingering:
            plan.waits[names.HEAD_GROUP] = _predecessor_cause(snapshot, lingering)


def _predecessor_cause(snapshot: Snapshot, pods: Sequence[Pod]) -> Cause:
    going = termination.describe(pods, snapshot.now)
    return Cause(PREDECESSOR, f"a new Pod waits for an old one: {going}")


def _plan_group(snapshot: Snapshot, group: WorkerGroupSpec, allowed: int, plan: PodPlan) -> int:
    """Plans one worker group. Returns its number of new Pods, which is at most `allowed`."""
    named = frozenset(group.scale_strategy.workers_to_delete)
    cancelled, changes_before = cancelled_workers(snapshot.cluster), len(plan.deletes)
    fit, replicas = list[Replica](), replicas_of(snapshot.pods_of(group.name))
    unfinished = _unfinished_replica(snapshot, group, replicas)
    to_come = {unfinished.name: group.hosts - unfinished.first_host} if unfinished else {}
    for replica in replicas:
        if cause := _deletion_cause(replica, group, named, to_come.get(replica[0].replica, 0)):
            plan.delete(replica, cause)
        elif all(pod.name in cancelled and pod.has_no_sign_of_joining for pod in replica):
            cause = Cause("Cancelled", "no work waits for it any more")
            plan.delete(replica, cause, only_if_unchanged=True)
        else:
            fit.append(replica)
    staying = pool.without_replaced(snapshot, group, plan_rollbacks(snapshot, fit, plan), plan)
    counted, allowance = rolling_update.plan_rollout(snapshot, group, staying, plan)
    missing = group.desired_replicas - len(counted)
    # With autoscaling, a low count may be a re-applied manifest, and any worker may be busy.
    if missing < 0 and not snapshot.cluster.autoscaled:
        for replica in sorted(counted, key=deletion_rank)[:-missing]:
            plan.delete(replica, Cause("ScaledDown", "the group has more Pods than it wants"))
    deleted = {action.pod.replica for action in plan.deletes[changes_before:]}
    if unfinished and unfinished.name in {replica[0].replica for replica in counted} - deleted:
        (plan.creates if snapshot.may_create(group.name) else plan.deferred).append(unfinished)
    if missing <= 0:
        return 0
    if missing * group.hosts > allowed:
        missing, plan.waits[group.name] = allowed // group.hosts, CLUSTER_FULL
    indices, held = next_indices(snapshot, group, fit, missing)
    wanted = list(new_replicas(snapshot, group, counted, iter(indices)))
    # A rollout's surge limit must not split a gang, whose first part would hold GPUs in vain.
    ordered = sum(replica.gang.startswith(PLACEMENT_GROUP_PREFIX) for replica in wanted)
    count = missing if allowance is None else allowance if allowance >= ordered else 0
    if count < missing and not group.rolling_update:
        plan.waits.setdefault(group.name, _DRAINING)
    # The maximum plus surge must hold even before any delete lands.
    live = (r for r in replicas if any(pod.live for pod in r))
    room = max_replicas_with_surge(group) - sum(not pool.is_replaced(snapshot, r) for r in live)
    _plan_creates(snapshot, group, wanted[:count], held, room, plan)
    return missing * group.hosts


def _plan_creates(
    snapshot: Snapshot,
    group: WorkerGroupSpec,
    wanted: Sequence[CreateReplica],
    held: Mapping[int, Pod],
    room: int,
    plan: PodPlan,
) -> None:
    """Adds each create to the plan, or defers it. `held` has the Pods that still hold an index."""
    paused = not snapshot.may_create(group.name) or group.name in plan.rollbacks
    for replica in wanted:
        waits = paused or len(wanted) > room or replica.index in held
        (plan.deferred if waits else plan.creates).append(replica)
    if holders := [held[replica.index] for replica in wanted if replica.index in held]:
        plan.waits[group.name] = _predecessor_cause(snapshot, holders)


def _unfinished_replica(
    snapshot: Snapshot, group: WorkerGroupSpec, replicas: Sequence[Replica]
) -> CreateReplica | None:
    """Returns the hosts that a replica has yet to get, unless its group was edited meanwhile."""
    unfinished = snapshot.unfinished.get(group.name)
    first = next((r[0] for r in replicas if unfinished and r[0].replica == unfinished.name), None)
    unchanged = first and first.hosts == group.hosts and not snapshot.is_outdated(first)
    return unfinished if unchanged else None


def _plan_removed_groups(snapshot: Snapshot, plan: PodPlan) -> None:
    """Drains and deletes the Pods of groups that have left the spec."""
    cause = Cause("GroupRemoved", "its group is no longer in the spec")
    for replica in replicas_of(snapshot.removed_group_pods):
        if not all(pod.live for pod in replica):
            plan.delete(replica, cause)
        elif any(pod.retiring for pod in replica):
            rolling_update.plan_retiring_replica(snapshot, replica, None, plan)
        else:
            rolling_update.retire(snapshot, replica, DEFAULT_DRAIN_SECONDS, cause, plan)


def _deletion_cause(
    replica: Replica, group: WorkerGroupSpec, named: frozenset[str], to_come: int
) -> Cause | None:
    """Returns why a replica has to be deleted at once, if it has to."""
    if group.suspend:
        return Cause("Suspended", "its group is suspended")
    if any(pod.name in named for pod in replica):
        return Cause("Named", "it is listed in workersToDelete")
    for pod in replica:
        if pod.ended:
            return _failure(pod, pod.ended)
    if sum(pod.live for pod in replica) + to_come < (replica[0].hosts or group.hosts):
        return Cause("ReplicaIncomplete", "its replica has lost a host")
    return None


def _failure(pod: Pod, end: Cause) -> Cause:
    return Cause("Failed", f"{pod.name} ended ({end.reason}): {end.message}")
