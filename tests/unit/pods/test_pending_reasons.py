"""The reasons why a group's workers have not joined."""

import pytest

from raytide.api.raycluster.status import RayClusterStatus
from raytide.pods.pending_reasons import group_pending_reason
from raytide.pods.scheduling import PodScheduling
from tests.factories import pending_pod


def status(**fields):
    counts = {"groupName": "gpu", "desired": 1, "current": 1, "ready": 0}
    return RayClusterStatus.model_validate({"workerGroups": [counts | fields]})


@pytest.mark.parametrize(
    ("reason", "message", "named"),
    [
        ("UnexpectedAdmissionError", "p Allocate failed", "AllocateFailed"),
        ("OOMKilled", "p exited with code 137", "WorkerOutOfMemory"),
        ("Error", "p exited with code 1", "WorkerCrashes"),
        ("OutOfnvidia.com/gpu", "p Pod was rejected", "RejectedByKubelet"),
        ("Evicted", "p The node was low on memory", "RejectedByKubelet"),
    ],
)
def test_each_kind_of_failure_has_its_own_reason(reason, message, named):
    failed = status(lastFailure={"reason": reason, "message": message})
    assert group_pending_reason("gpu", [pending_pod("next")], failed, 0).reason == named


def test_a_pod_that_never_starts_stops_being_healthy():
    bound = [pending_pod("p", scheduled=True, scheduling=PodScheduling(bound_at=1000))]
    reasons = [group_pending_reason("gpu", bound, status(), now).reason for now in (1299, 1300)]
    assert reasons == ["StartingPods", "PodNotStarting"]


def test_pods_that_cannot_be_read_are_not_called_missing():
    assert group_pending_reason("gpu", [], status(), 0).reason == "StartingPods"


def test_work_at_the_limit_of_a_share_is_not_taken_for_workers_that_are_starting():
    held = status(current=0, reason="ShareLimit", message="share a has its 4 GPUs")
    pending = group_pending_reason("gpu", [], held, 0)
    assert (pending.reason, pending.cause) == ("ShareLimit", "share a has its 4 GPUs")
