"""Working out why a group's missing workers have not joined Ray."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from raytide.api.raycluster.status import PodFailure, RayClusterStatus, WorkerGroupStatus
from raytide.meta.cause import Cause
from raytide.pods.scheduling import GATED, LOCK_CONTENTION, NO_CLAIM
from raytide.pods.summary import Pod
from raytide.rayconfig.kueue import ADMITTED

# The steps of a normal start, in order. Each reason names the step of the slowest worker.
IN_PROGRESS = ("CreatingPods", "SchedulingPods", "StartingPods", "WorkersJoining")
CREATING, SCHEDULING, STARTING, JOINING = IN_PROGRESS
NOT_STARTING, NOT_JOINING = "PodNotStarting", "WorkerNotJoining"
_START_SECONDS, _JOIN_SECONDS = 300, 60
_IMAGE_ERRORS = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")
_NO_GPU = re.compile(
    r"Insufficient \S*(gpu|mig-)|Card(Insufficient|TimeSlicing|ComputeUnits)|InsufficientDevice"
    r"|vgpuDeviceSharing|cannot allocate all claims"
)
_ABOUT_PREEMPTION = re.compile(" preemption: | no new claims| still not schedulable")


@dataclass(frozen=True)
class PendingReason:
    reason: str
    cause: str
    pod: str | None = None


def most_serious_reason(reasons: Iterable[PendingReason]) -> PendingReason:
    """Returns the most serious reason: the first problem, or else the earliest normal step."""
    order = {reason: position for position, reason in enumerate(IN_PROGRESS)}
    return min(reasons, key=lambda pending: order.get(pending.reason, -1))


def group_pending_reason(
    group: str, coming: Sequence[Pod], status: RayClusterStatus, now: float
) -> PendingReason:
    """Returns why a group lacks workers. `coming` holds its Pods that have not joined Ray."""
    counts = next((g for g in status.worker_groups or () if g.group_name == group), None)
    found = [_reason_from_pod(pod, status, now) for pod in sorted(coming, key=lambda pod: pod.name)]
    found += filter(None, [_reason_from_group_status(counts) if counts else None])
    # The caller may not be allowed to list Pods, so fall back on the status.
    if not coming and counts and counts.reason in ("Unschedulable", *_IMAGE_ERRORS):
        pod, _, detail = (counts.message or "").partition(": ")
        scheduled = counts.reason != "Unschedulable"
        placeholder = Pod(name=pod, group=group, replica=pod, scheduled=scheduled)
        found.append(_reason_from_problem(placeholder, Cause(counts.reason or "", detail)))
    if not coming and counts and counts.ready < counts.desired <= counts.current:
        found.append(PendingReason(STARTING, f"Pods of group {group} exist, and are not ready yet"))
    elif not coming or (counts and counts.current < counts.desired):
        cause = f"the operator has yet to create Pods of group {group}"
        found.append(PendingReason(CREATING, cause))
    return most_serious_reason(found)


def _reason_from_group_status(counts: WorkerGroupStatus) -> PendingReason | None:
    message = counts.message or ""
    if counts.last_failure:
        return _reason_from_last_failure(counts.last_failure)
    if counts.reason in ("NoScheduler", NO_CLAIM, "ShareLimit"):
        return PendingReason(counts.reason, message)
    if counts.reason == "RolledBack":
        return PendingReason("GangRolledBack", message)
    if counts.refused:
        reason = "QuotaExceeded" if "exceeded quota" in message else "CreateRefused"
        return PendingReason(reason, message)
    return None


def _reason_from_pod(pod: Pod, status: RayClusterStatus, now: float) -> PendingReason:
    admitted = status.condition(ADMITTED)
    if pod.scheduling.gated and admitted and admitted.status == "False":
        return PendingReason(GATED, admitted.message, pod.name)
    gang = next((gang for gang in status.gangs or () if gang.name == pod.gang), None)
    if gang and gang.stage == "WaitingForAdmission" and not pod.scheduled:
        return PendingReason("GangNotAdmitted", f"gang {gang.name}: {gang.reason}: {gang.message}")
    if pod.problem and pod.problem.reason != LOCK_CONTENTION:
        return _reason_from_problem(pod, pod.problem)
    if not pod.scheduled:
        lock = ", at HAMi's lock on its node" if pod.scheduling.awaits_lock else ""
        return PendingReason(SCHEDULING, f"{pod.name} waits for its scheduler{lock}", pod.name)
    if pod.ray.running_since is None:
        if now - (pod.scheduling.bound_at or pod.created) >= _START_SECONDS:
            waited = f"{pod.name} has had its node for {_START_SECONDS // 60} minutes"
            cause = f"{waited}, and Ray's container has not started"
            return PendingReason(NOT_STARTING, cause, pod.name)
        return PendingReason(STARTING, f"the kubelet is pulling or starting {pod.name}", pod.name)
    reason = NOT_JOINING if now - pod.ray.running_since >= _JOIN_SECONDS else JOINING
    return PendingReason(reason, f"{pod.name} runs, and Ray has not joined from it yet", pod.name)


def _reason_from_problem(pod: Pod, problem: Cause) -> PendingReason:
    if problem.reason == GATED:
        reason = GATED
    elif not pod.scheduled:
        reason = "NoGpuFree" if _NO_GPU.search(problem.message) else "Unschedulable"
    elif problem.reason in _IMAGE_ERRORS:
        reason = "ImagePullFailed"
    else:
        reason = "WorkerCrashes" if pod.ray.ever_ran else "ContainerCannotStart"
    # Drops the end of the scheduler's message, which is the same for every Pod that cannot preempt.
    detail = _ABOUT_PREEMPTION.split(problem.message)[0]
    return PendingReason(reason, f"{pod.name}: {detail or problem.reason}", pod.name)


def _reason_from_last_failure(failure: PodFailure) -> PendingReason:
    if failure.reason == "UnexpectedAdmissionError":
        return PendingReason("AllocateFailed", failure.message)
    if failure.reason == "OOMKilled":
        return PendingReason("WorkerOutOfMemory", failure.message)
    # A container that has exited says so; any other end is the kubelet's doing.
    if "exited with code" in failure.message:
        return PendingReason("WorkerCrashes", failure.message)
    return PendingReason("RejectedByKubelet", f"{failure.reason}: {failure.message}")
