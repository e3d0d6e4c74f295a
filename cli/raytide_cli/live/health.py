"""What holds up a cluster as a whole, and how far its autoscaler's report can be trusted."""

from collections.abc import Iterator

from raytide.api.pods import Pod
from raytide.api.report import Report
from raytide.api.status import seconds_of
from raytide.diagnosis.obstacles import Obstacle
from raytide_cli.live.observation import Observation

_FIRST_STATUS_SECONDS = 5
# What is lost without the right to read each.
_NEEDED_FOR = {
    "pods": "The causes at the scheduler, the kubelet and the worker",
    "configmaps": "What Ray waits for",
    "pods/log": "Whether a starting worker can reach the head",
}


def problems(seen: Observation) -> Iterator[Obstacle]:
    status, spec, head = seen.status, seen.body.get("spec") or {}, _head(seen)
    age = seen.now - (seconds_of(seen.body["metadata"].get("creationTimestamp")) or seen.now)
    if spec.get("suspend") or spec.get("idleSuspend"):
        yield Obstacle("Suspended", "the cluster is suspended, and has no Pods")
        return
    if not status.conditions and age >= _FIRST_STATUS_SECONDS:
        yield Obstacle("OperatorBehind", "no operator has written this cluster's conditions")
    if (valid := status.condition("SpecValid")) and valid.status == "False":
        yield Obstacle("InvalidSpec", valid.message)
    ready = status.condition("HeadPodReady")
    if ready and ready.status == "False" and not (head and head.ray.ready):
        yield Obstacle(
            "HeadNotReady", f"{ready.reason}: {ready.message}", head.name if head else None
        )
    elif fault := _autoscaler_fault(seen):
        yield fault
    elif (report := trusted_report(seen)) and report.problem:
        yield Obstacle("AutoscalerCannotAct", report.problem)


def autoscaler_state(seen: Observation) -> str:
    """One word for a table."""
    head, spec = _head(seen), seen.body.get("spec") or {}
    if not spec.get("enableInTreeAutoscaling"):
        return "off"
    if fault := _autoscaler_fault(seen):
        return "down" if fault.reason == "AutoscalerDown" else "stale"
    if head and head.sidecar:
        return "Raytide" if head.sidecar.is_raytide else "Ray"
    condition = seen.status.condition("AutoscalerReady")
    running = condition and condition.status == "True"
    return condition.reason.removesuffix("AutoscalerRunning") if condition and running else "none"


def trusted_report(seen: Observation) -> Report | None:
    """A report is written only on change, so its age says nothing. The sidecar's status does."""
    return seen.report if autoscaler_state(seen) == "Raytide" else None


def operator_is_behind(seen: Observation) -> bool:
    return (seen.status.observed_generation or 0) < int(seen.body["metadata"]["generation"])


def blind_spots(seen: Observation) -> Iterator[str]:
    report, state = trusted_report(seen), autoscaler_state(seen)
    if report is None and "configmaps" not in seen.forbidden:
        why = {"off": "autoscaling is off", "Ray": "Ray's own autoscaler runs"}.get(
            state, "there is no current report from Raytide's autoscaler"
        )
        yield f"Ray's pending work and what pins a worker, since {why}. Try `ray status` on the head."
    if report and (omitted := report.waiting_omitted + report.workers_omitted):
        yield f"{omitted} more entries than the report holds."
    for resource in sorted(seen.forbidden):
        yield f"{_NEEDED_FOR[resource]}, since you may not read {resource}."
    if seen.status.conditions and seen.status.crd_revision is None:
        yield "Refused and failed Pods and gangs' stages, since the installed CRD is not Raytide's."


def _head(seen: Observation) -> Pod | None:
    return next((pod for pod in seen.pods if pod.is_head and pod.live), None)


def _autoscaler_fault(seen: Observation) -> Obstacle | None:
    head = _head(seen)
    if head is None or not (seen.body.get("spec") or {}).get("enableInTreeAutoscaling"):
        return None
    if head.sidecar is None:
        cause = "the head Pod was made without it; delete that Pod to get one that has it"
        return Obstacle("AutoscalerDown", cause, head.name)
    if trouble := head.sidecar.trouble:
        cause = f"nothing scales: {trouble.reason}: {trouble.message}"
        return Obstacle("AutoscalerDown", cause, head.name)
    if not head.sidecar.ready and head.ray.ready:
        cause = "nothing scales: it has just restarted, hangs, or cannot reach the GCS"
        return Obstacle("AutoscalerStale", cause, head.name)
    return None
