"""Holding a plan to the number of Pods that a group and a cluster may have."""

from collections import Counter

from raytide.api.raycluster.groups import MAX_PODS, WorkerGroupSpec
from raytide.meta import names
from raytide.meta.cause import Cause
from raytide_operator.controllers.raycluster.plan.actions import PodPlan
from raytide_operator.controllers.raycluster.plan.pool import is_replaced
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot

POD_LIMIT = "PodLimitReached"
CLUSTER_FULL = Cause(POD_LIMIT, f"a cluster can have {MAX_PODS} workers")


def max_replicas_with_surge(group: WorkerGroupSpec) -> int:
    """Returns the group's maximum plus its surge."""
    surge = group.rolling_update.limits(group.ceiling)[0] if group.rolling_update else 0
    return group.ceiling + surge


def pods_allowed(snapshot: Snapshot) -> int:
    """Returns how many more workers the cluster may have."""
    return MAX_PODS - sum(pod.live and not pod.is_head for pod in snapshot.pods)


def enforce_pod_limits(snapshot: Snapshot, plan: PodPlan) -> None:
    """Takes out of the plan the creates that would pass a limit, and says why.

    This is the last guard. It counts Pods and reads nothing that tells which replica a Pod is in,
    so it holds whatever has gone wrong in the steps before it.
    """
    groups = {group.name: group for group in snapshot.cluster.workers}
    growing = groups.keys() & {replica.group for replica in plan.creates}
    most = {name: _max_pods(snapshot, groups[name]) for name in growing}
    live = Counter(pod.group for pod in snapshot.pods if pod.live and not pod.is_head)
    total, allowed = live.total(), []
    live -= Counter(
        pod.group for pod in snapshot.pods if pod.live and is_replaced(snapshot, (pod,))
    )
    for replica in plan.creates:
        name = replica.group
        pods = 0 if name == names.HEAD_GROUP else groups[name].hosts - replica.first_host
        if pods and live[name] + pods > most[name]:
            cause = f"the group has {live[name]} Pods, and its maximum and surge allow {most[name]}"
            plan.waits.setdefault(name, Cause(POD_LIMIT, cause))
        elif pods and total + pods > MAX_PODS:
            plan.waits.setdefault(name, CLUSTER_FULL)
        else:
            allowed.append(replica)
            live[name] += pods
            total += pods
    plan.creates = allowed


def _max_pods(snapshot: Snapshot, group: WorkerGroupSpec) -> int:
    # Replicas from before an edit of numOfHosts may be larger than new ones.
    hosts = (pod.hosts or 1 for pod in snapshot.pods_of(group.name) if pod.live)
    return max_replicas_with_surge(group) * max(group.hosts, max(hosts, default=1))
