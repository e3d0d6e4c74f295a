"""Computing when a cluster needs its next reconcile, if no change brings one sooner."""

from raytide_operator.controllers.raycluster.plan import multi_host, termination
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot
from raytide_operator.controllers.raycluster.status import kueue, volcano
from raytide_operator.controllers.raycluster.status.groups import SCHEDULER_TIMEOUT_SECONDS

_RESYNC_SECONDS = 300.0
# No watch of ours shows a node that is no longer coming, or a replaced CRD.
_NODE_POLL_SECONDS = 10.0
_FOREIGN_CRD_SECONDS = 30.0
MORE_WORK_SECONDS = 0.1


def seconds_to_requeue(snapshot: Snapshot, *, confirm_at: float | None) -> float:
    """Returns the seconds to the next deadline. `confirm_at` is when a create is overdue."""
    moments = [
        *(entry.until for entry in snapshot.backoffs.values()),
        *(rollback.until for rollback in snapshot.rollback_backoffs.values()),
        *(deadlines := multi_host.deadlines(snapshot)),
        *(pod.created + SCHEDULER_TIMEOUT_SECONDS for pod in snapshot.pods if not pod.scheduled),
        *(pod.retire_by for pod in snapshot.pods),
        *snapshot.pool.deadlines.values(),
        *map(termination.stuck_at, (*snapshot.pods, *snapshot.other_pods)),
    ]
    waits = [moment - snapshot.now for moment in moments if moment and moment > snapshot.now]
    for due in filter(None, (confirm_at, volcano.next_poll(snapshot), kueue.next_poll(snapshot))):
        waits.append(max(due - snapshot.now, MORE_WORK_SECONDS))
    if any(deadline <= snapshot.now for deadline in deadlines):
        waits.append(_NODE_POLL_SECONDS)
    if snapshot.status.crd_revision is None:
        waits.append(_FOREIGN_CRD_SECONDS)
    return min([_RESYNC_SECONDS, *waits])
