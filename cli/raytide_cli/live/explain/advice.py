"""What the user can change, for each reason. {group} and {pod} are filled in."""

import re
from collections.abc import Sequence

from raytide.meta.keys import RETIRE_BY_ANNOTATION
from raytide.pods.pending_reasons import PendingReason
from raytide.protocol.report import Holder
from raytide_cli.live.findings import Blocker

_POD_NAME = re.compile(r"[a-z0-9][-a-z0-9.]*")
_WAIT = "Nothing yet: wait."
_READ_EVENTS = "Read the Events in `kubectl describe raycluster`."
WAITS_IN_KUEUE = "Kueue resumes it once it is admitted. Free or raise the queue's quota."
GATED_BY_KUEUE = (
    "Kueue admits a scale-up only as a whole. Free or raise the queue's quota, or lower "
    "maxReplicas or autoscalerOptions.maxGPUs to what it allows."
)
# A hop is the component that work waits for. Each has the advice for its own reasons.
_BY_HOP = {
    "operator": {
        "Suspended": "Set spec.suspend and spec.idleSuspend to false.",
        "InvalidSpec": "Correct that field. `raytide render` checks a manifest.",
        "OperatorBehind": "Ask whoever runs Raytide whether its operator runs and serves this "
        "cluster.",
        "Blocked": "Correct what the message names. It is retried.",
        "Terminating": "Wait, or ask whatever set a finalizer why it waits.",
        "Unreadable": "Read it with `kubectl get raycluster -o yaml`.",
        "CreatingPods": _WAIT,
        "QuotaExceeded": "Raise the namespace's ResourceQuota, or free some of it.",
        "CreateRefused": "Correct what the message names. It is retried.",
        "PredecessorTerminating": "Wait for that Pod to go.",
        "ShareLimit": "End other work of your team, or ask whoever runs the pool to raise it.",
        "GivingWay": "Wait: it goes on once those Pods have their GPUs.",
    },
    "head": {"HeadNotReady": "Begin with `kubectl describe pod {pod}`."},
    "autoscaler": {
        "AutoscalerDown": "Read `kubectl logs {pod} -c autoscaler --previous`.",
        "AutoscalerStale": "Read `kubectl logs {pod} -c autoscaler`.",
        "AutoscalerCannotAct": "Remove that cause; it resumes by itself.",
        "NoGroupFits": "Ask for less, or add a worker group with these resources and labels.",
        "MaxReplicas": "Raise that maxReplicas, or wait for running work to end.",
        "GpuCap": "Raise autoscalerOptions.maxGPUs, or wait for work to end.",
        "RequestLimit": "Nothing, if the job runs. If it waits for its request, as elastic Train "
        "does, raise autoscalerOptions.maxRequestedGPUs.",
        "PodLimit": "Use fewer and larger workers, or wait for others to go.",
        "PlannerLimit": "Wait, or ask for fewer different amounts of resources.",
        "OrderLimit": "Wait, or remove large annotations from the RayCluster.",
        "InvalidRequest": "Correct what the work asks for.",
        "NodesBusy": "Wait for that work to end, or add a group that fits.",
        "Throttled": "Wait, or remove autoscalerOptions.upscalingMode.",
    },
    "scheduler": {
        "GangRolledBack": "It is retried. Free GPUs, or use a gang scheduler, which holds none "
        "meanwhile.",
        "SchedulingPods": _WAIT,
        "NoResourceClaim": "Read the Pod's Events. Raise the quota on devices, if one refuses it.",
        "NoScheduler": "Start that scheduler, or correct the profile or back end.",
        "NoGpuFree": "Free or add GPUs. A Pod of {group} needs all of its own on one node.",
        "Unschedulable": "Compare the requests, selectors and tolerations of {group} with the "
        "nodes.",
        "SchedulingGated": "Ask whatever set the gate, such as Kueue, why it waits.",
        "GangNotAdmitted": "Open or enlarge its queue, free GPUs, or ask for a smaller placement "
        "group.",
    },
    "kubelet": {
        "StartingPods": _WAIT,
        "ImagePullFailed": "Correct the image or imagePullSecrets of {group}.",
        "ContainerCannotStart": "Begin with `kubectl describe pod {pod}`.",
        "AllocateFailed": "Check the device plugin on that node, and that {group} has its "
        "scheduler.",
        "PodNotStarting": "Read the Events in `kubectl describe pod {pod}`.",
        "RejectedByKubelet": "Check that node's capacity and pressure.",
    },
    "worker": {
        "WorkerOutOfMemory": "Raise the memory limit of {group}.",
        "WorkersJoining": _WAIT,
        "WorkerCrashes": "Correct the command, image or rayStartParams of {group}.",
        "PodsFailing": "Correct what the message names. Attempts are spaced out.",
        "NotReady": "Read the logs of the Pods of {group} that are not ready.",
        "HeadUnreachable": "Check DNS, NetworkPolicies and the head Service, from inside {pod}.",
        "WorkerNotJoining": "Read `kubectl logs {pod}`.",
    },
    "Ray": {
        "RayIsPlacing": "Look for a node affinity or a runtime_env that is still set up.",
        "GpusFragmented": "Use GPU fractions that divide a device evenly, or workers with one GPU "
        "each.",
        "BundleFull": "Give the bundles more of it, ask for less in each task, or wait for tasks "
        "to end.",
    },
}
WAITS = {reason: (hop, text) for hop, texts in _BY_HOP.items() for reason, text in texts.items()}
UNKNOWN = "This program has no advice for that reason. A newer one may."

KEPT = {
    "Actor": "`ray list actors` shows it. If your own code made it and no longer needs it, drop "
    "its handles. Train, Data, Tune and Serve end their own actors.",
    "Object": "Drop the references to it once it is no longer needed; `ray memory` lists them.",
    "PlacementGroup": "If your own code made it and no longer needs it, call "
    "ray.util.remove_placement_group. Train, Tune and Serve remove their own.",
    "Needed": "Let that work run.",
    "Spare": "Lower spareReplicas.",
    "MinReplicas": "Lower minReplicas.",
    "IdleTimeout": "Wait, or lower idleTimeoutSeconds.",
    "KeptWarm": "Nothing. To have it go sooner, state an idleTimeoutSeconds.",
    "Draining": "Wait for its work to end.",
    "Retiring": f"Its Pod's annotation {RETIRE_BY_ANNOTATION} has the deadline for its work.",
}
_HELD_BY: dict[str, str] = {
    Holder.ACTOR: "Once your code no longer needs the actor, drop its handles or call ray.kill.",
    Holder.DETACHED_ACTOR: "A detached actor outlives its job. Once nothing needs it, call "
    "ray.kill(ray.get_actor(NAME, NAMESPACE)); `ray list actors` shows both.",
    Holder.JOB: "Wait for the job to end. A job that asks for no entrypoint resources has its "
    "driver on the head.",
    Holder.TRAIN_WORKER: "Nothing: Train frees it when the run ends.",
    Holder.DATA_ACTOR: "Nothing: Data frees it when that step of the pipeline ends.",
    Holder.TUNE_TRIAL: "Nothing: Tune frees it when the trials end. max_concurrent_trials bounds "
    "how many run at once.",
    Holder.SERVE_REPLICA: "Nothing while it serves. To free it between requests, set min_replicas "
    "to 0 in the deployment's autoscaling_config.",
    Holder.SERVE_PROXY: "Nothing: Serve stops a proxy about 30 s after its node's last replica.",
    Holder.LIBRARY_ACTOR: "Leave it while any job uses that library. Such actors start beside the "
    "driver, so run drivers on the head.",
    Holder.REQUEST: "Once it is no longer wanted, withdraw it with request_resources(bundles=[]). "
    "autoscalerOptions.maxRequestedGPUs limits such requests.",
    Holder.LIBRARY_REQUEST: "The library withdraws it when its job ends. To keep it from holding "
    "unused GPUs, set autoscalerOptions.maxRequestedGPUs.",
}


def for_kept_worker(reason: str, held_by: Sequence[str]) -> str | None:
    """Returns the advice for a worker that cannot leave. An older autoscaler gives no `held_by`."""
    known = [text for holder, text in _HELD_BY.items() if holder in held_by]
    return " ".join(known) or KEPT.get(reason)


def to_blocker(
    pending: PendingReason, group: str | None = None, *, text: str | None = None
) -> Blocker:
    """Adds the hop and the advice to a pending reason. `text` replaces the usual advice."""
    # Only the operator's reasons come with a group.
    unknown = ("operator", _READ_EVENTS) if group else ("autoscaler", UNKNOWN)
    hop, usual = WAITS.get(pending.reason, unknown)
    # Advice is pasted into a shell, and a name may have been taken from a tenant's message.
    if "{pod}" in usual and not _POD_NAME.fullmatch(pending.pod or ""):
        usual = _READ_EVENTS
    fix = text or usual.format(group=f"group {group}", pod=pending.pod)
    return Blocker(hop=hop, reason=pending.reason, cause=pending.cause, advice=fix)
