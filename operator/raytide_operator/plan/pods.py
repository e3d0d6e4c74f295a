"""Deciding which Pods to create and which to delete."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from raytide.api import names
from raytide.api.groups import WorkerGroupSpec
from raytide.api.pods import Cause, Pod, replicas_of
from raytide_operator.plan.snapshot import Snapshot

# After this long past its grace period, a head's node is taken to be lost.
LOST_HEAD_SECONDS = 30

Replica = tuple[Pod, ...]


@dataclass(frozen=True)
class CreateReplica:
    group: str
    index: int = 0


@dataclass(frozen=True)
class DeletePod:
    pod: Pod
    cause: Cause
    # The reason holds only for the Pod as it was seen.
    only_if_unchanged: bool = False


@dataclass
class PodPlan:
    creates: list[CreateReplica] = field(default_factory=list)
    deletes: list[DeletePod] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.creates or self.deletes)

    def delete(self, pods: Iterable[Pod], cause: Cause, *, only_if_unchanged: bool = False) -> None:
        # A Pod with no UID is one whose creation has not been seen yet. Seeing it starts a pass.
        self.deletes += (
            DeletePod(pod, cause, only_if_unchanged)
            for pod in pods
            if pod.uid and not pod.terminating
        )


def plan_pods(snapshot: Snapshot) -> PodPlan:
    plan = PodPlan()
    if snapshot.suspending:
        plan.delete(snapshot.pods, Cause("Suspended", "the cluster is suspended"))
        return plan
    _plan_head(snapshot, plan)
    for group in snapshot.cluster.workers:
        _plan_group(snapshot, group, plan)
    known = {names.HEAD_GROUP, *(group.name for group in snapshot.cluster.workers)}
    strays = (pod for pod in snapshot.pods if pod.group not in known)
    plan.delete(strays, Cause("GroupRemoved", "its group is no longer in the spec"))
    return plan


def head_stays_down(snapshot: Snapshot) -> bool:
    opted_out = snapshot.cluster.annotated(names.NO_HEAD_RESTART_ANNOTATION)
    return opted_out and snapshot.status.holds("RayClusterProvisioned")


def _plan_head(snapshot: Snapshot, plan: PodPlan) -> None:
    heads = sorted(snapshot.pods_of(names.HEAD_GROUP), key=lambda pod: (pod.created, pod.name))
    for pod in heads:
        if pod.ended:
            plan.delete([pod], _failure(pod))
    live = [pod for pod in heads if pod.live]
    plan.delete(live[1:], Cause("SecondHead", "the cluster has an older head"))
    # The Service lists a head until it is gone, and workers must not join the wrong one.
    lingering = any(
        pod.gone_by is None or snapshot.now < pod.gone_by + LOST_HEAD_SECONDS for pod in heads
    )
    if not lingering and snapshot.may_create(names.HEAD_GROUP) and not head_stays_down(snapshot):
        plan.creates.append(CreateReplica(names.HEAD_GROUP))


def _plan_group(snapshot: Snapshot, group: WorkerGroupSpec, plan: PodPlan) -> None:
    named = frozenset(group.scale_strategy.workers_to_delete)
    cancelled = snapshot.cluster.cancelled_workers
    kept: list[Replica] = []
    for replica in replicas_of(snapshot.pods_of(group.name)):
        if cause := _unfit(replica, group, named):
            plan.delete(replica, cause)
        elif all(pod.name in cancelled and not pod.ray.ever_ran for pod in replica):
            cause = Cause("Cancelled", "no work waits for it any more")
            plan.delete(replica, cause, only_if_unchanged=True)
        else:
            kept.append(replica)
    missing = group.desired_replicas - len(kept)
    if missing > 0 and snapshot.may_create(group.name):
        indices = itertools.islice(_free_indices(kept), missing)
        plan.creates += (CreateReplica(group.name, index) for index in indices)
    # With autoscaling, a low count may be a re-applied manifest, and any worker may be busy.
    if missing < 0 and not snapshot.cluster.autoscaled:
        for replica in sorted(kept, key=_worth)[:-missing]:
            plan.delete(replica, Cause("ScaledDown", "the group has more Pods than it wants"))


def _unfit(replica: Replica, group: WorkerGroupSpec, named: frozenset[str]) -> Cause | None:
    if group.suspend:
        return Cause("Suspended", "its group is suspended")
    if any(pod.name in named for pod in replica):
        return Cause("Named", "it is listed in workersToDelete")
    for pod in replica:
        if pod.ended:
            return _failure(pod)
    if sum(pod.live for pod in replica) < (replica[0].hosts or group.hosts):
        return Cause("ReplicaIncomplete", "its replica has lost a host")
    return None


def _failure(pod: Pod) -> Cause:
    assert pod.ended
    return Cause("Failed", f"{pod.name} ended ({pod.ended.reason}): {pod.ended.message}")


def _worth(replica: Replica) -> tuple[bool, bool, bool, float, int]:
    """Sorts first the replicas that are least likely to hold work."""
    return (
        all(pod.scheduled for pod in replica),
        all(pod.ray.ever_ran for pod in replica),
        all(pod.ready for pod in replica),
        -replica[0].created,
        -(replica[0].replica_index or 0),
    )


def _free_indices(kept: Sequence[Replica]) -> Iterator[int]:
    used = {replica[0].replica_index for replica in kept}
    return (index for index in itertools.count() if index not in used)
