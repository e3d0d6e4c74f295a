"""Finds what will happen to a cluster or its Pods after some time, and which field moves that.

Everything comes from the RayCluster and its Pods, so no version of the autoscaler can hide it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from raytide.api.raycluster.spec import RayCluster
from raytide.build.redis_cleanup import cleanup_deadline
from raytide.meta import keys
from raytide.meta.times import timestamp
from raytide.pods.replica_deadline import replica_deadline
from raytide.pods.summary import Pod, replicas_of
from raytide.protocol import gangs
from raytide.protocol.pool import Reclaim
from raytide.protocol.scale_request import asks_for_idle_delete, gang_requests
from raytide_cli.grouping import group_by
from raytide_cli.live.findings import Deadline
from raytide_cli.live.observation import Observation

DRAIN_REASONS = _DELETED, _KEPT = "DrainDeadline", "DrainKept"
_PODS_NAMED = 3
_PREEMPTED = (
    "its GPUs are borrowed, and a team under its guarantee needs them. At the deadline its Pod is "
    "deleted, which kills the tasks and actors that still run",
    "Save its work before then. Whoever runs the GPUPool sets guarantees and graceSeconds.",
)
_DRAINED_BY_POOL = (
    "a GPUPool has had it drained. It takes no new work, and stays past the deadline until its "
    "work has ended or its node has gone",
    "End its actors, so that they start on another worker.",
)


def deadlines_of(seen: Observation) -> list[Deadline]:
    """Returns the deadlines in the order of their times. Those with no known time come last."""
    found = [*_drain_deadlines(seen), *_terminating_pod_deadlines(seen), *_redis_deadline(seen)]
    if (cluster := seen.cluster) and not (cluster.suspended or seen.deleted):
        found += _replica_deadlines(seen, cluster)
        found += _placement_group_deadlines(seen, cluster)
        found += _idle_termination_deadline(cluster)
    return sorted(found, key=lambda deadline: (deadline.time is None, deadline.time))


def summarize_names(pods: Sequence[str]) -> str:
    """Joins the first few names, as in "a, b, c and 2 more"."""
    more = len(pods) - _PODS_NAMED
    return ", ".join(pods[:_PODS_NAMED]) + (f" and {more} more" if more > 0 else "")


def _pod_deadline(
    seen: Observation, pods: Sequence[Pod], moment: float, reason: str, cause: str, advice: str
) -> Deadline:
    return Deadline(
        subject=summarize_names([pod.name for pod in pods]),
        group=pods[0].group,
        pods=[pod.name for pod in pods],
        time=timestamp(moment),
        seconds_left=math.floor(moment - seen.now),
        reason=reason,
        cause=cause,
        advice=advice,
    )


def _drain_deadlines(seen: Observation) -> Iterator[Deadline]:
    """Yields a deadline for each set of a group's workers whose drain ends at the same time."""
    alike: dict[tuple[str, float], list[Pod]] = defaultdict(list)
    for group, pods in seen.workers.items():
        for replica in replicas_of(pods):
            # The operator deletes a replica whole, at the earliest deadline of its hosts.
            if preemption := Reclaim.parse(replica[0].pool.preempt):
                yield _pod_deadline(seen, replica, preemption.until, _DELETED, *_PREEMPTED)
            elif replica[0].keeps_work and replica[0].retire_by is not None:
                yield _pod_deadline(seen, replica, replica[0].retire_by, _KEPT, *_DRAINED_BY_POOL)
            elif moments := [pod.retire_by for pod in replica if pod.retire_by is not None]:
                alike[group, min(moments)] += replica
    for (_, moment), pods in alike.items():
        yield _drain_deadline(seen, pods, moment)


def _drain_deadline(seen: Observation, pods: Sequence[Pod], moment: float) -> Deadline:
    """Describes what happens to draining Pods at their deadline, by the group's onDrainTimeout."""
    name = pods[0].group
    update = seen.groups[name].rolling_update if name in seen.groups else None
    if update and update.on_drain_timeout == "Keep":
        cause = "it takes no new work, and stays past the deadline until its work has ended"
        advice = f"End its actors, or set rollingUpdate.onDrainTimeout of group {name} to Delete."
        return _pod_deadline(seen, pods, moment, _KEPT, cause, advice)
    cause = (
        "it takes no new work. At the deadline its Pod is deleted, "
        "which kills the tasks and actors that still run"
    )
    advice = f"To give it longer, write a later time in its annotation {keys.RETIRE_BY_ANNOTATION}."
    if seen.cluster is None or seen.false_condition("SpecValid"):
        cause += ", unless onDrainTimeout is Keep or the spec is still invalid"
    elif update:
        advice = (
            f"To let its work finish, set rollingUpdate.onDrainTimeout of group {name} to Keep. "
            f"rollingUpdate.drainTimeoutSeconds (now {update.drain_timeout_seconds}) moves the "
            "deadline of workers that retire later."
        )
    return _pod_deadline(seen, pods, moment, _DELETED, cause, advice)


def _terminating_pod_deadlines(seen: Observation) -> Iterator[Deadline]:
    deleted = (pod for pod in seen.pods if pod.deletion_timestamp is not None)
    alike = group_by(deleted, lambda pod: (pod.group, pod.deletion_timestamp or 0, pod.finalizers))
    for (_, moment, finalizers), pods in alike.items():
        reason = "GracePeriod"
        cause = "it is being deleted. At the deadline, whatever still runs in it is killed"
        advice = "The template's terminationGracePeriodSeconds sets this time for new Pods."
        if moment <= seen.now and finalizers:
            reason, cause = "StillTerminating", f"it waits for {', '.join(finalizers)}"
            advice = "Ask whatever set that finalizer why it waits."
        elif moment <= seen.now:
            reason, cause = "StillTerminating", "its node has not confirmed that it has stopped"
            advice = "If this lasts, the node may be lost: tell whoever runs the nodes."
        yield _pod_deadline(seen, pods, moment, reason, cause, advice)


def _redis_deadline(seen: Observation) -> Iterator[Deadline]:
    """Yields when a deleted cluster stops waiting for its keys to be removed from Redis."""
    moment = cleanup_deadline(seen.metadata)
    if moment is None or keys.REDIS_FINALIZER not in seen.metadata.get("finalizers", ()):
        return
    yield Deadline(
        subject="the clean-up of Redis",
        time=timestamp(moment),
        seconds_left=math.floor(moment - seen.now),
        reason="RedisCleanup",
        cause="at the deadline the cluster goes, even if its keys are still in Redis",
        advice=f"The annotation {keys.CLEANUP_TIMEOUT_ANNOTATION} sets the seconds.",
    )


def _replica_deadlines(seen: Observation, cluster: RayCluster) -> Iterator[Deadline]:
    """Yields when each starting multi-host replica is rolled back, once it has a bound host."""
    members = (pod for pod in seen.pods if pod.gang.startswith(gangs.REPLICA_PREFIX))
    for replica in replicas_of(members):
        moment = replica_deadline(replica, cluster.gang_options, attempt=1)
        if moment is None:
            continue
        all_bound = all(pod.scheduled for pod in replica)
        step, later = "bound", "It gets longer while a node is being added for it"
        if all_bound:
            step, later = "started", "A repeated attempt gets longer"
        cause = f"the replica is rolled back unless all of its hosts are {step} by then. {later}"
        advice = _gang_timeout_advice(bound=all_bound)
        yield _pod_deadline(seen, replica, moment, "GangDeadline", cause, advice)


def _placement_group_deadlines(seen: Observation, cluster: RayCluster) -> Iterator[Deadline]:
    """Yields a deadline for each placement group whose workers have not all joined Ray."""
    members = group_by((pod for pod in seen.pods if pod.live), lambda pod: pod.gang)
    stages = {gang.name: gang.stage for gang in seen.status.gangs or ()}
    for request in gang_requests(cluster) if cluster.autoscaled else ():
        subject, pods = f"placement group {request.placement_group}", members[request.name]
        stage = stages.get(request.name)
        if request.rolled_back:
            cause = f"{request.rolled_back}. It is tried again after a pause"
            advice = "gangScheduling.bindTimeoutSeconds and startTimeoutSeconds give it longer."
            yield Deadline(subject=subject, reason="GangRolledBack", cause=cause, advice=advice)
        elif stage != "Joined":
            bound = stage == "Starting" if stage else bool(pods) and all(p.scheduled for p in pods)
            seed = f"{cluster.metadata.uid}/{request.placement_group}/{request.name}"
            options = cluster.gang_options
            seconds = gangs.deadline_seconds(options, request.attempt, bound=bound, seed=seed)
            cause = (
                f"gang {request.name} is rolled back once {seconds:.0f} s pass in which no further "
                f"worker is {'started' if bound else 'bound'}"
            )
            if not bound:
                cause += ". Time in a queue or spent waiting for a new node may not count"
            advice = _gang_timeout_advice(bound=bound)
            yield Deadline(subject=subject, reason="GangDeadline", cause=cause, advice=advice)


def _gang_timeout_advice(*, bound: bool) -> str:
    return f"gangScheduling.{'start' if bound else 'bind'}TimeoutSeconds moves it."


def _idle_termination_deadline(cluster: RayCluster) -> Iterator[Deadline]:
    options = cluster.spec.idle_termination_options
    if not (options and cluster.autoscaled):
        return
    action = "deleted" if options.policy == "Delete" else "suspended"
    cause = f"it is {action} once it has had no driver and no work for {options.timeout_seconds} s"
    advice = "idleTerminationOptions.timeoutSeconds moves it."
    if asks_for_idle_delete(cluster) and options.policy == "Delete":
        cause += ". That time is up, and the autoscaler has ordered the deletion"
        advice = "To keep the cluster, remove idleTerminationOptions at once."
    yield Deadline(subject="the cluster", reason="IdleTermination", cause=cause, advice=advice)
