"""What holds up a cluster as a whole, and how far its autoscaler's report can be trusted."""

from collections.abc import Iterator

from raytide.api.pods import Pod
from raytide.api.report import Report
from raytide.diagnosis.obstacles import Obstacle
from raytide_cli.live.observation import Observation

# What is lost without the right to read each.
_NEEDED_FOR = {
    "pods": "The causes at the scheduler, the kubelet and the worker",
    "configmaps": "What Ray waits for",
    "pods/log": "Whether a starting worker can reach the head",
}


def problems(seen: Observation) -> Iterator[Obstacle]:
    status, spec, head = seen.status, seen.body.get("spec") or {}, _head(seen)
    if spec.get("suspend") or spec.get("idleSuspend"):
        yield Obstacle("Suspended", "the cluster is suspended, and has no Pods")
        return
    if seen.operator_behind:
        yield Obstacle("OperatorBehind", "the status does not follow the spec or the Pods")
    if (valid := status.condition("SpecValid")) and valid.status == "False":
        yield Obstacle("InvalidSpec", valid.message)
    ready = status.condition("HeadPodReady")
    if head and _is_on_a_lost_node(head):
        yield Obstacle("HeadNotReady", f"the node of {head.name} has stopped reporting", head.name)
    elif ready and ready.status == "False" and not _ray_is_ready(seen):
        yield Obstacle(
            "HeadNotReady", f"{ready.reason}: {ready.message}", head.name if head else None
        )
    elif head is None and "pods" not in seen.forbidden:
        yield Obstacle("HeadNotReady", "there is no head Pod")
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


def blind_spots(seen: Observation) -> Iterator[str]:
    report, state = trusted_report(seen), autoscaler_state(seen)
    if report is None and "configmaps" not in seen.forbidden:
        why = {"off": "autoscaling is off", "Ray": "Ray's own autoscaler runs"}.get(
            state, "there is no current report from Raytide's autoscaler"
        )
        yield (
            f"Ray's pending work and what pins a worker, since {why}. Try `ray status` on the head."
        )
    if report and (omitted := report.waiting_omitted + report.workers_omitted):
        yield f"{omitted} more entries than the report holds."
    for resource in sorted(seen.forbidden):
        yield f"{_NEEDED_FOR[resource]}, since you may not read {resource}."
    if seen.status.conditions and seen.status.crd_revision is None:
        yield "Refused and failed Pods and gangs' stages, since the installed CRD is not Raytide's."


def _head(seen: Observation) -> Pod | None:
    return next((pod for pod in seen.pods if pod.is_head and pod.live), None)


def _ray_is_ready(seen: Observation) -> bool:
    head, ready = _head(seen), seen.status.condition("HeadPodReady")
    return head.ray.ready if head else bool(ready and ready.reason == "ContainersNotReady")


def _is_on_a_lost_node(head: Pod) -> bool:
    """Kubernetes then marks the Pod, and leaves its containers' last word standing."""
    return head.containers_ready and not head.ready


def _autoscaler_fault(seen: Observation) -> Obstacle | None:
    head, condition = _head(seen), seen.status.condition("AutoscalerReady")
    if not (seen.body.get("spec") or {}).get("enableInTreeAutoscaling"):
        return None
    if head is None:
        down = "pods" not in seen.forbidden or (condition and condition.status == "False")
        return Obstacle("AutoscalerDown", condition.message if condition else "") if down else None
    if _is_on_a_lost_node(head):
        return Obstacle("AutoscalerStale", "its node has stopped reporting", head.name)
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
