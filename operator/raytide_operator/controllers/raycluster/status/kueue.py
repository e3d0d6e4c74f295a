"""Saying why Kueue lets a cluster wait, and what a cluster asks for after a preemption."""

from collections.abc import Sequence

from raytide.api.raycluster.spec import RayCluster
from raytide.meta import keys, kinds
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.meta.limits import shortened
from raytide.meta.times import parse_timestamp
from raytide.pods.scheduling import MESSAGE_LENGTH
from raytide.rayconfig.kueue import ADMITTED, queue_of, uncounted_gpu_errors
from raytide_operator.controllers.raycluster.plan.snapshot import KueueWorkload, Snapshot
from raytide_operator.controllers.raycluster.status.volcano import next_poll_after
from raytide_operator.runtime.conditions import ConditionUpdate

_UNDECIDED = Cause("Pending", "Kueue has yet to decide")
_NOT_RESUMED = Cause(
    "NotResumed",
    "it is admitted, and Kueue has not resumed it. If that lasts, Kueue's write is being refused: "
    f"move Raytide's own fields into the annotation {keys.SPEC_ANNOTATION}",
)


def is_waiting(snapshot: Snapshot) -> bool:
    """Whether Kueue holds back the cluster, or some of its Pods."""
    if not queue_of(snapshot.cluster):
        return False
    gated = any(pod.scheduling.gated and pod.live for pod in snapshot.pods)
    return bool(snapshot.cluster.spec.suspend) or gated


def next_poll(snapshot: Snapshot) -> float | None:
    """Returns when to read the cluster's Workloads next, or None if it does not wait."""
    if not is_waiting(snapshot):
        return None
    known = snapshot.status.condition(ADMITTED)
    stated = known.last_transition_time if known and known.status == "False" else None
    since = min(parse_timestamp(stated) or snapshot.now, snapshot.now)
    return next_poll_after(snapshot.workload.seen if snapshot.workload else since, since)


def pending_cause(workloads: Sequence[Json], kind: Kind = kinds.RAY_CLUSTER) -> Cause | None:
    """Returns why the newest Workload is not admitted. Each scale-up has a Workload of its own."""
    current = [workload for workload in workloads if not _holds(workload, "Finished")]
    if not current:
        question = f"is its integration ray.io/{kind.name.lower()} on?"
        return Cause("NoWorkload", f"Kueue has made no Workload for it; {question}")
    # Those of one second are told apart by which still waits.
    newest = max(
        current, key=lambda w: (w["metadata"]["creationTimestamp"], not _holds(w, "Admitted"))
    )
    evicted = _cause_of(_condition(newest, "Evicted")) if _holds(newest, "Evicted") else None
    if not _holds(newest, "QuotaReserved"):
        pending = _cause_of(_condition(newest, "QuotaReserved")) or _UNDECIDED
        if evicted and evicted.message != pending.message:
            return Cause(evicted.reason, f"{pending.message}. Before that: {evicted.message}")
        return evicted or pending
    if evicted or _holds(newest, "Admitted"):
        return evicted
    checks = newest["status"].get("admissionChecks", ())
    late = ", ".join(check["name"] for check in checks if check["state"] != "Ready")
    return Cause("AdmissionCheck", f"quota is reserved, and it waits for {late or 'admission'}")


def missed_eviction(workloads: Sequence[Json]) -> Cause | None:
    """Returns an eviction that came while a scale-up was waiting.

    Kueue 0.19 then frees the quota, keeps the waiting Workload, and never suspends the cluster.
    """
    current = [workload for workload in workloads if not _holds(workload, "Finished")]
    if any(_holds(workload, "QuotaReserved") for workload in current):
        return None
    marks = (workload["metadata"].get("annotations", {}) for workload in current)
    replaced = {mark.get(keys.KUEUE_REPLACES_ANNOTATION, "").rpartition("/")[2] for mark in marks}
    evicted = (w for w in workloads if w["metadata"]["name"] in replaced and _holds(w, "Evicted"))
    return next((_cause_of(_condition(workload, "Evicted")) for workload in evicted), None)


def waiting_cause(snapshot: Snapshot) -> Cause | None:
    """Returns the queue and what Kueue says, while Kueue holds something back."""
    if not is_waiting(snapshot):
        return None
    cluster = snapshot.cluster
    return queue_cause(str(queue_of(cluster)), snapshot.workload, bool(cluster.spec.suspend))


def queue_cause(queue: str, workload: KueueWorkload | None, suspended: bool) -> Cause:
    """Returns what Kueue says of a cluster or a job that waits in this LocalQueue."""
    cause = workload.cause if workload else _UNDECIDED
    cause = cause or (_NOT_RESUMED if suspended else _UNDECIDED)
    return Cause(cause.reason, f"LocalQueue {queue}: {cause.message}")


def admitted_condition(snapshot: Snapshot) -> ConditionUpdate | None:
    if not queue_of(snapshot.cluster):
        return None
    cause = waiting_cause(snapshot)
    return ConditionUpdate(ADMITTED, cause is None, cause or Cause(ADMITTED))


def is_queued_and_suspended(body: Json) -> bool:
    """Whether a RayCluster that cannot be read is in a queue, and suspended.

    Its Pods must go all the same, or a bad edit would hold the quota against every preemption.
    """
    spec, labels = body.get("spec"), body["metadata"].get("labels", {})
    suspended = isinstance(spec, dict) and spec.get("suspend") is True
    return suspended and bool(labels.get(keys.KUEUE_QUEUE_LABEL))


def uncounted_gpus_cause(cluster: RayCluster) -> Cause | None:
    """Returns why no Pod may be created, if one would take GPUs outside Kueue's quota."""
    error = next(uncounted_gpu_errors(cluster), None)
    return Cause("GpusNotCounted", str(error)) if error else None


def replicas_after_suspension(snapshot: Snapshot) -> dict[int, int]:
    """Returns the replicas that a suspension gives up, by each group's index.

    Kueue would otherwise admit the cluster again only at its peak size. It frees quota as soon as
    replicas fall, so that happens once the Pods are gone.
    """
    cluster, status = snapshot.cluster, snapshot.status
    ran = status.state == "ready" or status.is_true("RayClusterSuspending")
    gives_up = ran and cluster.suspended and cluster.autoscaled and queue_of(cluster)
    if snapshot.pods or not gives_up:
        return {}
    return {i: g.floor for i, g in enumerate(cluster.workers) if g.replicas > g.floor}


def _condition(workload: Json, kind: str) -> Json:
    conditions = workload.get("status", {}).get("conditions", ())
    return next((condition for condition in conditions if condition["type"] == kind), {})


def _holds(workload: Json, kind: str) -> bool:
    return _condition(workload, kind).get("status") == "True"


def _cause_of(condition: Json) -> Cause | None:
    if not condition:
        return None
    return Cause(shortened(condition["reason"]), shortened(condition["message"], MESSAGE_LENGTH))
