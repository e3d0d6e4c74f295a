"""Deciding when Pods that have left the Service may be deleted."""

from collections.abc import Iterable
from enum import Enum, auto

from raytide.pods.summary import Pod
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

# Time for the agent to say that a Pod is busy, however short the delay is.
_REPORT_SECONDS = 3


class Drain(Enum):
    # None of the Pods has a request.
    DONE = auto()
    # That is not known, or is not so, but the wait is over.
    TIMED_OUT = auto()
    WAITING = auto()


def is_drained(view: ClusterView, pods: Iterable[Pod]) -> bool:
    drained = view.last_report.drained if view.last_report else ()
    return {pod.name for pod in pods if pod.ip}.issubset(drained)


def drain_state(snapshot: Snapshot, view: ClusterView, delay_end: float, *, early: bool) -> Drain:
    """Judges all Pods of a cluster. If `early`, they need not wait out the deletion delay."""
    overtime = snapshot.now - delay_end
    # An invalid spec does not say how long to wait.
    if snapshot.service.spec is None:
        is_done = overtime >= 0 and is_drained(view, view.live_pods)
        return Drain.DONE if is_done else Drain.WAITING
    if is_drained(view, view.live_pods) and (early or overtime >= 0):
        return Drain.DONE
    is_busy = view.last_report is not None and bool(view.last_report.busy)
    patience = snapshot.service.strategy.drain_timeout if is_busy else _REPORT_SECONDS
    return Drain.TIMED_OUT if overtime >= patience else Drain.WAITING
