"""What is deleted after a RayJob, in which order and when."""

import pytest

from raytide.meta import kinds
from tests.simulation.rayjobs import containers
from tests.simulation.rayjobs.invariants import checked_world
from tests.simulation.rayjobs.scenarios import CLEAN_UP, HTTP, ON_WORKER, WHOLE_LOG, apply
from tests.simulation.rayjobs.world import FAILS, NEVER_ENDS, ON_SHARED, SUCCEEDS, cluster_spec

WORKERS, CLUSTER, SELF, NONE = "DeleteWorkers", "DeleteCluster", "DeleteSelf", "DeleteNone"


def rules(condition, **delays):
    listed = [{"policy": p, "condition": condition | {"ttlSeconds": s}} for p, s in delays.items()]
    return {"deletionStrategy": {"deletionRules": listed}}


def by_result(success, failure):
    return {
        "deletionStrategy": {"onSuccess": {"policy": success}, "onFailure": {"policy": failure}}
    }


def after(seconds):
    return CLEAN_UP | {"ttlSecondsAfterFinished": seconds}


def note_deletions(world):
    """Returns a dict that gets the time at which workers, cluster and RayJob are each deleted."""
    times = {}

    def note(policy, change):
        metadata = (change.new or change.old)["metadata"]
        is_subject = policy != WORKERS or "-worker-" in metadata["name"]
        if is_subject and (change.new is None or "deletionTimestamp" in metadata):
            times.setdefault(policy, world.clock.now)

    for policy, kind in ((WORKERS, kinds.POD), (CLUSTER, kinds.RAY_CLUSTER), (SELF, kinds.RAY_JOB)):
        world.api.listen(kind, lambda change, policy=policy: note(policy, change))
    return times


STAGES = {WORKERS: 10, CLUSTER: 40, SELF: 100}
SUCCESS, FAILURE = {"jobStatus": "SUCCEEDED"}, {"jobStatus": "FAILED"}
ANY_FAILURE = {"jobDeploymentStatus": "Failed"}
# The spec, what the entrypoint does, and the seconds from the job's end to each deletion.
CASES = {
    "nothing": ({}, SUCCEEDS, {}),
    "flag": (CLEAN_UP, FAILS, {WORKERS: 0, CLUSTER: 0}),
    "flag, delay": (after(50), SUCCEEDS, {WORKERS: 50, CLUSTER: 50}),
    "rules, success": (rules(SUCCESS, **STAGES), SUCCEEDS, STAGES),
    "rules, failure": (rules(FAILURE, **STAGES), FAILS, STAGES),
    "rules, other result": (rules(FAILURE, **STAGES), SUCCEEDS, {}),
    "rules, deadline": (
        rules(ANY_FAILURE, **STAGES) | {"activeDeadlineSeconds": 10},
        NEVER_ENDS,
        STAGES,
    ),
    "rules, at once": (rules(SUCCESS, DeleteSelf=0), SUCCEEDS, dict.fromkeys(STAGES, 0)),
    "rules, none": (rules(SUCCESS, DeleteNone=0), SUCCEEDS, {}),
    "rules, shared": (rules(SUCCESS, DeleteSelf=20) | ON_SHARED, SUCCEEDS, {SELF: 20}),
    "onSuccess": (by_result(WORKERS, SELF), SUCCEEDS, {WORKERS: 0}),
    "onFailure": (by_result(SELF, NONE), FAILS, {}),
    "onFailure, delay": (by_result(SELF, CLUSTER) | after(30), FAILS, {WORKERS: 30, CLUSTER: 30}),
}


@pytest.mark.parametrize(("spec", "entrypoint", "delays"), CASES.values(), ids=CASES)
def test_each_deletion_comes_at_its_time(spec, entrypoint, delays):
    world, invariants = checked_world()
    times = note_deletions(world)
    job = apply(world, entrypoint, **spec)
    invariants.check()
    end = job.entered(job.state)
    assert times.keys() == delays.keys()
    for policy, seconds in delays.items():
        earliest = end + seconds if seconds else job.runs[0].ended
        assert earliest <= times[policy] <= end + seconds + 1.5, policy


def test_the_operators_setting_makes_the_flag_delete_the_rayjob():
    world, invariants = checked_world(delete_finished_jobs=True)
    job = apply(world, **CLEAN_UP)
    invariants.check()
    assert job.state == "Complete" and not job.exists


def test_a_job_is_complete_only_once_its_cluster_is_deleted():
    world, _ = checked_world()
    times = note_deletions(world)
    job = apply(world, **HTTP, **CLEAN_UP).wait()
    assert times[WORKERS] < times[CLUSTER] <= job.entered("Complete")
    assert not world.kubelet.gpus_held


def test_the_drivers_worker_stays_for_the_log_while_the_others_go():
    world, invariants = checked_world()
    world.kubelet.start_delay = lambda pod: 0 if pod.node_type else 20
    job = apply(world, rayClusterSpec=cluster_spec(3), **ON_WORKER, **CLEAN_UP)
    job.wait(lambda: job.status.job_status == "SUCCEEDED")
    world.run(5)
    assert not world.running(containers.FOLLOWER)
    assert job.pods("worker") == [job.runs[0].node.container.pod]
    assert not job.pods("worker")[0].terminating
    invariants.check()
    assert WHOLE_LOG in job.logs
