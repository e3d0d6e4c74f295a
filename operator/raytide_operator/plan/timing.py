"""When a cluster needs its next pass, should no change bring one sooner."""

from raytide.api import names
from raytide_operator.plan.pods import LOST_HEAD_SECONDS, plan_pods
from raytide_operator.plan.snapshot import Snapshot

_RESYNC_SECONDS = 300.0
# Neither a lifted quota nor a replaced CRD shows in any watch of ours.
_REFUSED_SUCCESSOR_SECONDS = 10.0
_FOREIGN_CRD_SECONDS = 30.0
_AFTER_FAILURE_SECONDS = 3.0
_MORE_WORK_SECONDS = 0.1


def seconds_to_next_pass(snapshot: Snapshot, *, failed: bool, confirm_at: float | None) -> float:
    """`confirm_at` is when a create that the watch has not shown is to be looked up."""
    moments = [
        *(entry.until for entry in snapshot.backoffs.values()),
        *(pod.retire_by for pod in snapshot.pods),
        *(p.gone_by + LOST_HEAD_SECONDS for p in snapshot.pods_of(names.HEAD_GROUP) if p.gone_by),
    ]
    waits = [moment - snapshot.now for moment in moments if moment and moment > snapshot.now]
    if confirm_at:
        waits.append(max(confirm_at - snapshot.now, _MORE_WORK_SECONDS))
    if failed or snapshot.write_failure:
        waits.append(_AFTER_FAILURE_SECONDS)
    elif plan_pods(snapshot):
        waits.append(_MORE_WORK_SECONDS)
    if any(snapshot.clearance.dry_runs.values()):
        waits.append(_REFUSED_SUCCESSOR_SECONDS)
    if snapshot.status.crd_revision is None:
        waits.append(_FOREIGN_CRD_SECONDS)
    return min(waits, default=_RESYNC_SECONDS)
