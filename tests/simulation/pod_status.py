"""The changes that a scheduler and a kubelet make to a Pod. Each returns a changed copy."""

import time

from raytide.meta.times import timestamp


def bound(pod, node="node"):
    pod = pod | {"spec": pod["spec"] | {"nodeName": node}}
    return _with_status(pod, conditions=[_condition("PodScheduled", "True")])


def unschedulable(pod, message):
    condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    return _with_status(pod, conditions=[condition | {"message": message}])


def running(pod):
    """Returns a bound Pod with every container started and ready."""
    state = {"running": {"startedAt": timestamp(time.time())}}
    ready = [_condition("ContainersReady", "True"), _condition("Ready", "True")]
    return _with_status(
        pod,
        phase="Running",
        conditions=pod["status"]["conditions"] + ready,
        containerStatuses=_container_statuses(pod, state=state, started=True, ready=True),
    )


def waiting(pod, reason, message):
    """Returns a bound Pod whose containers cannot start."""
    state = {"waiting": {"reason": reason, "message": message}}
    return _with_status(pod, containerStatuses=_container_statuses(pod, state=state))


def failed(pod, reason):
    return _with_status(pod, phase="Failed", reason=reason)


def _with_status(pod, **fields):
    return pod | {"status": {"phase": "Pending"} | pod.get("status", {}) | fields}


def _condition(kind, status):
    return {"type": kind, "status": status, "lastTransitionTime": timestamp(time.time())}


def _container_statuses(pod, **fields):
    return [{"name": container["name"], **fields} for container in pod["spec"]["containers"]]
