"""What a Pod's status says of its containers."""

from dataclasses import dataclass

from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.limits import shortened
from raytide.meta.times import parse_timestamp
from raytide.pods.scheduling import MESSAGE_LENGTH

_NORMAL_WAITS = ("ContainerCreating", "PodInitializing")


@dataclass(frozen=True, slots=True)
class Container:
    image: str = ""
    is_raytide: bool = False
    ever_ran: bool = False
    has_exited: bool = False
    # A running container may lack it, since `startedAt` is optional.
    running_since: float | None = None
    ready: bool = False
    problem: Cause | None = None


def read_container(spec: Json, status: Json) -> Container:
    state = status.get("state", {})
    return Container(
        image=shortened(spec.get("image", ""), MESSAGE_LENGTH),
        is_raytide=spec.get("command") == [names.SIDECAR_PROGRAM],
        ever_ran="running" in state or _last_termination(status) is not None,
        has_exited="running" not in state and _last_termination(status) is not None,
        running_since=parse_timestamp(state.get("running", {}).get("startedAt")),
        ready=bool(status.get("ready")),
        problem=_container_problem(status),
    )


def _container_problem(status: Json) -> Cause | None:
    state = status.get("state", {})
    if "terminated" in state:
        return _exit_cause(state["terminated"])
    waiting = state.get("waiting", {})
    if waiting.get("reason", _NORMAL_WAITS[0]) in _NORMAL_WAITS:
        return None
    last_exit = _last_termination(status)
    if waiting["reason"] == "CrashLoopBackOff" and last_exit:
        return Cause("CrashLoopBackOff", _exit_cause(last_exit).message)
    return _cause_from(waiting["reason"], waiting)


def init_problem(status: Json) -> Cause | None:
    """Returns why the first failing init container fails, if there is one."""
    for entry in status.get("initContainerStatuses", ()):
        succeeded = entry.get("state", {}).get("terminated", {}).get("exitCode") == 0
        if not succeeded and (problem := _container_problem(entry)):
            return Cause(problem.reason, f"init container {entry['name'][:63]}: {problem.message}")
    return None


def termination_cause(status: Json, ray_status: Json, *, runs_once: bool) -> Cause | None:
    """Returns why Ray will never run in the Pod again, if it will not."""
    last_exit = _last_termination(ray_status)
    if status.get("phase") not in ("Failed", "Succeeded"):
        return _exit_cause(last_exit) if runs_once and last_exit else None
    if status.get("reason") or last_exit is None:
        return init_problem(status) or _cause_from(status.get("reason") or status["phase"], status)
    return _exit_cause(last_exit)


def _last_termination(status: Json) -> Json | None:
    found: Json | None = status.get("state", {}).get("terminated")
    return found or status.get("lastState", {}).get("terminated")


def _exit_cause(terminated: Json) -> Cause:
    # The message is the tail of the log, and the Pod that has the rest is about to be deleted.
    log_tail = " ".join(terminated.get("message", "").strip().splitlines()[-2:])
    message = f"exited with code {terminated.get('exitCode')}"
    if log_tail:
        message += f": {log_tail[-MESSAGE_LENGTH:]}"
    return Cause(shortened(terminated.get("reason") or "Error"), message)


def _cause_from(reason: str, source: Json) -> Cause:
    return Cause(shortened(reason), source.get("message", "")[:MESSAGE_LENGTH])
