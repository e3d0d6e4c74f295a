"""When a cluster needs its next pass, should no change bring one sooner."""

from raytide.api import names
from raytide_operator.plan import admission, rollbacks
from raytide_operator.plan.groups import UNNOTICED_SECONDS
from raytide_operator.plan.pods import LOST_HEAD_SECONDS, plan_pods
from raytide_operator.plan.snapshot import Snapshot

_RESYNC_SECONDS = 300.0
# No watch of ours shows a lifted quota, a node that is no longer coming, or a replaced CRD.
_LOOK_AGAIN_SECONDS = 10.0
_FOREIGN_CRD_SECONDS = 30.0
_RETRY_SECONDS = 3.0
_MORE_WORK_SECONDS = 0.1


def seconds_to_next_pass(
    snapshot: Snapshot, *, unfinished: bool, confirm_at: float | None
) -> float:
    """`confirm_at` is when a create that the watch has not shown is to be looked up."""
    moments = [
        *(entry.until for entry in snapshot.backoffs.values()),
        *(rest.until for rest in snapshot.rests.values()),
        *(deadlines := rollbacks.deadlines(snapshot)),
        *(pod.created + UNNOTICED_SECONDS for pod in snapshot.pods if not pod.scheduled),
        *(pod.retire_by for pod in snapshot.pods),
        *(p.gone_by + LOST_HEAD_SECONDS for p in snapshot.pods_of(names.HEAD_GROUP) if p.gone_by),
    ]
    waits = [moment - snapshot.now for moment in moments if moment and moment > snapshot.now]
    for due in filter(None, (confirm_at, admission.next_look(snapshot))):
        waits.append(max(due - snapshot.now, _MORE_WORK_SECONDS))
    if unfinished or snapshot.write_failure:
        waits.append(_RETRY_SECONDS)
    elif plan_pods(snapshot):
        waits.append(_MORE_WORK_SECONDS)
    if any(snapshot.clearance.dry_runs.values()) or any(d <= snapshot.now for d in deadlines):
        waits.append(_LOOK_AGAIN_SECONDS)
    if snapshot.status.crd_revision is None:
        waits.append(_FOREIGN_CRD_SECONDS)
    return min([_RESYNC_SECONDS, *waits])
