"""The failures that KubeRay's users have reported of RayJobs, each with what is right instead."""

import pytest

from raytide.meta import kinds
from tests import factories
from tests.simulation.rayjobs import containers
from tests.simulation.rayjobs.invariants import checked_world
from tests.simulation.rayjobs.scenarios import (
    CLEAN_UP,
    COMMAND,
    HTTP,
    INTERACTIVE,
    ON_WORKER,
    PROGRAM,
    SIDECAR,
    WHOLE_LOG,
    WITH_REDIS,
    apply,
)
from tests.simulation.rayjobs.world import (
    FAILS,
    NEVER_ENDS,
    ON_SHARED,
    SHARED,
    SUCCEEDS,
    JobWorld,
    cluster_spec,
)

MODES = {"K8sJob": {}, "HTTP": HTTP, "Sidecar": SIDECAR, "Interactive": INTERACTIVE}
SUBMITTERS = {"follower": {}, "program": PROGRAM, "command": COMMAND}
RULES = {
    "deletionStrategy": {
        "deletionRules": [
            {"policy": "DeleteCluster", "condition": {"jobStatus": result}}
            for result in ("SUCCEEDED", "FAILED")
        ]
    }
}


def each_of(specs):
    return pytest.mark.parametrize("spec", specs.values(), ids=specs)


@each_of(MODES | {"program": PROGRAM, "command": COMMAND})
def test_j1_a_job_does_not_run_again_on_a_new_head(spec):
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, **spec).wait_until_running()
    world.faults.inject("delete head")
    invariants.check()
    assert (job.state, job.status.failed, len(job.runs)) == ("Failed", 1, 1)


@each_of(SUBMITTERS)
def test_j2_an_evicted_submitter_fails_no_job(spec):
    world, invariants = checked_world()
    retries = {"submitterConfig": {"backoffLimit": 3}} if spec is COMMAND else {}
    job = apply(world, (200, "SUCCEEDED"), **spec, **retries).wait_until_running()
    for _ in range(4):
        job.wait(lambda: any(not c.pod.terminating for c in world.running(*containers.SUBMITTERS)))
        world.faults.inject("evict submitter")
    invariants.check()
    assert len(world.faults.injected) == 4
    assert (job.state, len(job.runs)) == ("Complete", 1)
    # A user's own command is not run more often than the user has allowed.
    assert (WHOLE_LOG in job.logs) == (spec is not COMMAND)


def test_j3_a_success_stands_though_the_operator_was_down_for_long_after_it():
    world, invariants = checked_world()
    job = apply(world, **CLEAN_UP).wait_until_running()
    world.stop_operator(65)
    invariants.check()
    assert job.entered("Complete") > job.runs[0].ended + 60
    assert job.status.job_status == "SUCCEEDED"


@pytest.mark.parametrize("fault", ["delete head", "restart head"])
@each_of({"memory": {}, "Redis": WITH_REDIS})
def test_j4_the_loss_of_the_head_ends_the_job_soon_and_says_why(spec, fault):
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, **spec, **CLEAN_UP).wait_until_running()
    world.faults.inject(fault)
    job.wait(seconds=30)
    assert (job.state, job.status.job_status) == ("Failed", "FAILED")
    assert "head Pod" in job.status.message or "driver is dead" in job.status.message
    invariants.check()


def test_j5_rules_on_job_status_delete_the_cluster_after_a_deadline():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, activeDeadlineSeconds=10, **RULES)
    invariants.check()
    assert job.status.reason == "DeadlineExceeded" and job.status.job_status != "RUNNING"
    assert not job.cluster and not world.kubelet.gpus_held


def test_j5_a_stopped_job_that_no_rule_matches_warns():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, **RULES).wait_until_running()
    job.ray.stop(job.status.job_id)
    invariants.check()
    assert (job.state, job.status.job_status) == ("Complete", "STOPPED") and job.cluster
    (warning,) = world.events("NoRuleMatches")
    assert "STOPPED" in warning


def test_j6_a_deadline_stops_the_driver_on_a_shared_cluster():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, activeDeadlineSeconds=10, **ON_SHARED).wait()
    (run,) = job.runs
    assert run.result == "STOPPED" and 10 <= run.ended <= job.entered("Failed") < 13
    assert (job.status.reason, job.status.job_status) == ("DeadlineExceeded", "RUNNING")
    invariants.check()
    assert job.status.job_status == "STOPPED" and world.api.find(kinds.RAY_CLUSTER, SHARED)


@each_of(SUBMITTERS)
def test_j7_a_frozen_submitter_holds_no_gpu(spec):
    world, invariants = checked_world()
    job = apply(world, **spec, **CLEAN_UP).wait_until_running()
    job.wait(lambda: world.running(*containers.SUBMITTERS))
    world.running(*containers.SUBMITTERS)[0].process.freeze()
    assert world.run(30, lambda: not world.kubelet.gpus_held)
    assert world.clock.now < job.runs[0].ended + 5 and job.pods("head")
    invariants.check()
    assert job.state == "Complete"


def test_j10_the_message_names_an_init_container_that_fails():
    world, invariants = checked_world()
    world.kubelet.init_exit_code = lambda pod: 42
    init = {"initContainers": [{"name": "fetch-data", "image": "busybox"}]}
    spec = cluster_spec(head={"template": factories.template({"cpu": 1}, spec=init)})
    job = apply(world, rayClusterSpec=spec, startErrorDeadlineSeconds=60, **CLEAN_UP)
    world.run(30)
    assert job.state == "Initializing"
    assert "init container fetch-data: exited with code 42" in job.status.message
    invariants.check()
    assert job.status.reason == "PreRunningDeadlineExceeded" and 60 <= job.entered("Failed") < 62
    assert "code 42" in job.status.message and not job.status.job_status


@each_of(MODES)
def test_j11_every_mode_waits_for_a_late_worker(spec):
    world, invariants = checked_world()
    world.kubelet.start_delay = lambda pod: 30 if pod.node_type == "worker" else 0
    job = apply(world, **spec)
    invariants.check()
    assert job.state == "Complete" and job.runs[0].workers_at_start == 1


def test_j12_min_ready_workers_starts_a_job_with_those_that_fit():
    world, invariants = checked_world()
    world.kubelet.gpus = 3
    job = apply(world, rayClusterSpec=cluster_spec(4), **CLEAN_UP)
    world.run(60)
    assert not job.runs and "Insufficient hami.io/gpu" in job.status.message
    job.edit(minReadyWorkers=3)
    invariants.check()
    assert job.state == "Complete" and job.runs[0].workers_at_start == 3


def test_j13_a_retry_waits_for_the_old_pods_and_knows_its_number():
    world, invariants = checked_world()
    world.stop_seconds = lambda pod: 20 if pod.node_type == "worker" else 1
    job = apply(world, FAILS, SUCCEEDS, backoffLimit=1, **HTTP).wait_until_running()
    (old,), made = job.pods("worker"), len(world.kubelet.history)
    job.wait(lambda: old.gone or len(world.kubelet.history) > made)
    assert old.gone and world.clock.now >= job.runs[0].ended + 20
    invariants.check()
    numbers = [run.request["runtime_env"]["env_vars"]["RAYTIDE_JOB_ATTEMPT"] for run in job.runs]
    assert numbers == ["1", "2"] and job.state == "Complete"


def test_j14_reuse_cluster_on_retry_keeps_the_pods():
    world, invariants = checked_world()
    job = apply(world, FAILS, SUCCEEDS, backoffLimit=1, reuseClusterOnRetry=True, jobId="mine")
    job.wait_until_running()
    pods = job.pods("head") + job.pods("worker")
    invariants.check()
    assert (job.state, job.status.failed) == ("Complete", 1)
    assert job.pods("head") + job.pods("worker") == pods
    assert len({run.request["submission_id"] for run in job.runs}) == 2


def seconds_to_start(world):
    applied, job = world.clock.now, world.add_job(name="new")
    return job.wait_until_running().runs[0].started - applied


@pytest.mark.parametrize("count", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_j15_frozen_heads_delay_no_other_job(count):
    alone, world = seconds_to_start(JobWorld()), JobWorld()
    jobs = [world.add_job(NEVER_ENDS, name=f"job{n}", **HTTP) for n in range(count)]
    assert world.run(60, lambda: all(job.is_running for job in jobs))
    for job in jobs[::5]:
        job.ray.head.frozen = True
    world.run(25)
    unreachable = [job for job in jobs if job.status.job_status_check_failure_start_time]
    assert unreachable == jobs[::5]
    assert seconds_to_start(world) == pytest.approx(alone, abs=0.05)


def test_j17_a_job_on_a_shared_cluster_is_suspended_and_resumed_alone():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, SUCCEEDS, jobId="mine", **ON_SHARED)
    other = world.add_job((60, "SUCCEEDED"), name="other", **ON_SHARED).wait_until_running()
    job.wait_until_running().edit(suspend=True)
    job.wait(lambda: job.state == "Suspended")
    assert job.runs[0].result == "STOPPED" and other.is_running
    job.edit(suspend=False)
    invariants.check()
    assert (job.state, other.state, len(other.runs)) == ("Complete", "Complete", 1)
    assert len({run.request["submission_id"] for run in job.runs}) == 2


def test_j19_a_driver_that_can_never_be_placed_fails_at_once():
    world, invariants = checked_world()
    job = apply(world, rayClusterSpec=cluster_spec(gpus=0), **ON_WORKER, **CLEAN_UP)
    invariants.check()
    assert job.status.reason == "SubmissionFailed" and "GPU" in job.status.message
    assert job.entered("Failed") < job.entered("Running") + 2 and not job.ray.jobs


def test_j19_a_driver_that_waits_for_a_node_says_so():
    world, invariants = checked_world()
    world.kubelet.gpus = 0
    job = apply(world, minReadyWorkers=0, **ON_WORKER)
    world.run(30)
    assert "waits for a node with 1 GPU" in job.status.condition("Started").message
    world.kubelet.gpus = 1
    invariants.check()
    assert job.state == "Complete"
