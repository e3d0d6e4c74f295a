"""The races that single guards are there for. Without its guard, each breaks an invariant."""

import pytest

from raytide.api.raycluster.status import read_status
from raytide.api.rayjob.spec import HTTP_MODE, K8S_JOB_MODE
from raytide.meta import kinds
from raytide_agent.job import decide
from raytide_operator.controllers.rayjob import apply as writes
from raytide_operator.controllers.rayjob import observe
from raytide_operator.controllers.rayjob.plan import (
    agent,
    cleanup,
    objects,
    readiness,
    snapshot,
    submission,
    transitions,
)
from tests.simulation.rayjobs import containers, kuberay
from tests.simulation.rayjobs.invariants import checked_world
from tests.simulation.rayjobs.scenarios import (
    CLEAN_UP,
    COMMAND,
    HTTP,
    INTERACTIVE,
    ON_WORKER,
    PROGRAM,
    SCENARIOS,
    SIDECAR,
    apply,
)
from tests.simulation.rayjobs.world import NEVER_ENDS, ON_SHARED, REDIS, SUCCEEDS
from tests.simulation.step_faults import AFTER, BEFORE, LATE_REQUEST, LOST_ANSWER, Faults


class Script(Faults):
    """Injects in turn each of its cues: a moment, a step's verb and subject, and faults."""

    def __init__(self, *cues):
        super().__init__()
        self.cues = list(cues)

    def faults_at(self, number, step, moment):
        is_due = self.cues and self.cues[0][:2] == (moment, step.what.partition("/")[0])
        return self.cues.pop(0)[2:] if is_due else ()


def restart_the_head_under_an_agent_whose_orders_stand():
    world, invariants = checked_world(Script((AFTER, "POST job", "stop operator")))
    job = apply(world, NEVER_ENDS, **HTTP)
    world.run(30, lambda: job.runs)
    world.faults.inject("restart head")
    invariants.check()
    assert (job.state, len(job.runs)) == ("Failed", 1)


def restart_the_head_before_a_command_has_seen_the_result():
    world, invariants = checked_world()
    job = apply(world, **COMMAND).wait_until_running()
    (command,) = world.running(containers.COMMAND)
    command.process.freeze()
    job.wait(lambda: job.status.job_status == "SUCCEEDED")
    command.process.exit()
    world.faults.inject("restart head")
    invariants.check()
    assert (job.state, len(job.runs)) == ("Complete", 1)


def restart_the_head_under_kuberays_submitter():
    world, invariants = checked_world()
    job = kuberay.start_job(world, K8S_JOB_MODE, kuberay.RUNNING, NEVER_ENDS, SUCCEEDS)
    world.start_operator()
    world.run(0.2)
    world.faults.inject("restart head")
    invariants.check()
    assert (job.state, len(job.runs)) == ("Failed", 1)


def lose_the_head_of_a_driver_on_a_worker_that_has_to_stop():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, SUCCEEDS, shared=REDIS, **ON_SHARED, **HTTP, **ON_WORKER)
    job.wait_until_running().edit(suspend=True)
    world.faults.inject("lose head")
    job.wait(lambda: job.state == "Suspended").edit(suspend=False)
    invariants.check()
    assert job.state == "Complete"


def suspend_while_the_submitter_starts():
    """It submits after its Job has gone, and exits before the agent has looked again."""
    SCENARIOS["shared, early suspend, program"].run(Script((AFTER, "POST job", LOST_ANSWER)))


def suspend_before_the_watches_have_shown_the_submitter():
    world, invariants = checked_world()
    world.faults.lags = {("operator", kind.path(None)): 1 for kind in (kinds.JOB, kinds.POD)}
    job = apply(world, (30, "SUCCEEDED"), **ON_SHARED, **PROGRAM)
    job.wait(lambda: world.running(containers.PROGRAM)).edit(suspend=True)
    job.wait(lambda: job.state == "Suspended").edit(suspend=False)
    invariants.check()
    assert job.state == "Complete", "wrong outcome"


def lose_a_head_that_is_never_replaced_as_it_turns_ready():
    world, invariants = checked_world()

    def lose_head_once_provisioned(change):
        is_provisioned = change.new and read_status(change.new).is_true("RayClusterProvisioned")
        if is_provisioned and not world.faults.injected:
            world.faults.inject("lose head")
            world.stop_operator(1)

    world.api.listen(kinds.RAY_CLUSTER, lose_head_once_provisioned)
    job = apply(world, **SIDECAR, **CLEAN_UP)
    invariants.check()
    assert job.state == "Failed" and not job.status.dashboard_url


def retry_with_the_orders_of_the_lost_attempt_still_stored():
    """The operator dies between the deletion of the first cluster and the order to stop."""
    script = Script(
        (BEFORE, "GET job", "lose head"),
        (AFTER, "DELETE rayclusters", "stop operator"),
    )
    world, invariants = checked_world(script)
    world.kubelet.start_delay = lambda pod: 5 if pod.node_type == "worker" else 0
    job = apply(world, (30, "SUCCEEDED"), backoffLimit=1, **HTTP, **CLEAN_UP)
    invariants.check()
    assert not script.cues and (job.state, len(job.runs)) == ("Complete", 1)


def pass_the_deadline_of_a_job_that_nobody_submits():
    world, invariants = checked_world()
    job = world.add_job(jobId="mine", activeDeadlineSeconds=10, **INTERACTIVE)
    invariants.check()
    assert (job.state, job.status.job_status, job.runs) == ("Failed", "", [])


def take_over_a_job_that_kuberay_has_just_submitted():
    world, invariants = checked_world()
    job = kuberay.start_job(world, HTTP_MODE, kuberay.SUBMITTED)
    world.start_operator()
    invariants.check()
    assert job.state == "Complete", "wrong outcome"


def retry_while_a_worker_is_slow_to_go():
    world, invariants = checked_world()
    world.stop_seconds = lambda pod: 200
    apply(world, NEVER_ENDS, SUCCEEDS, backoffLimit=1).wait_until_running()
    world.faults.inject("lose head")
    invariants.check()


def finish_with_a_delay():
    SCENARIOS["failure, delay"].run()


def pass_a_deadline_on_a_shared_cluster():
    SCENARIOS["shared, deadline"].run()


def end_while_the_operator_is_down_past_the_deadline():
    world, invariants = checked_world()
    job = apply(world, activeDeadlineSeconds=20, **HTTP).wait_until_running()
    world.stop_operator(60)
    invariants.check()
    assert job.state == "Complete"


def _is_strangers_even_if_it_may_exist(order, report, record):
    return order.request is not None and not report.status and record.attempt != order.attempt


def _advance_by_the_timer_first(snapshot, advance=transitions._advance):
    cause = snapshot.is_overdue and transitions._deadline_cause(snapshot)
    return transitions._fail(snapshot, snapshot.status, cause) if cause else advance(snapshot)


def _skip_empty_orders(self, cached, orders, outdated=writes.Applier._outdated_orders):
    return outdated(self, cached, orders) if orders and orders.job else None


def _count_twice(snapshot, status, cause, fail=transitions._fail):
    return fail(snapshot, status, cause).model_copy(update={"failed": status.failed + 2})


def _always(value):
    return lambda *_, **__: value


# Each race, the guard that it needs with a stand-in for it, and what breaks without the guard.
RACES = {
    restart_the_head_under_an_agent_whose_orders_stand: (
        (decide, "may_submit", lambda order, report, look: order.request and not look.record),
        "ran twice",
    ),
    restart_the_head_before_a_command_has_seen_the_result: (
        (objects, "_could_submit_late", _always(False)),
        "ran twice",
    ),
    restart_the_head_under_kuberays_submitter: (
        (readiness, "_has_restarted", _always(False)),
        "ran twice",
    ),
    lose_the_head_of_a_driver_on_a_worker_that_has_to_stop: (
        (snapshot.Snapshot, "keeps_records", False),
        "attempts overlap: drivers",
    ),
    suspend_while_the_submitter_starts: (
        (submission, "_may_yet_submit", _always(False)),
        "attempts overlap: drivers",
    ),
    suspend_before_the_watches_have_shown_the_submitter: (
        (observe, "awaits_submitters_end", _always(False)),
        "attempts overlap: drivers",
    ),
    lose_a_head_that_is_never_replaced_as_it_turns_ready: (
        (readiness, "stays_without_head", _always(False)),
        "no end",
    ),
    retry_with_the_orders_of_the_lost_attempt_still_stored: (
        (writes.Applier, "_outdated_orders", _skip_empty_orders),
        "attempts overlap: drivers",
    ),
    pass_the_deadline_of_a_job_that_nobody_submits: (
        (agent, "_is_sought", _always(False)),
        "writes at rest",
    ),
    take_over_a_job_that_kuberay_has_just_submitted: (
        (decide, "is_strangers", _is_strangers_even_if_it_may_exist),
        "wrong",
    ),
    retry_while_a_worker_is_slow_to_go: (
        (transitions, "what_remains", lambda snapshot: snapshot.cluster and "the cluster"),
        "attempts overlap: Pods",
    ),
    finish_with_a_delay: (
        (cleanup, "due_policy", lambda snapshot: "DeleteCluster" if snapshot.has_result else None),
        "deleted early",
    ),
    pass_a_deadline_on_a_shared_cluster: (
        (decide, "should_stop", _always(False)),
        "left behind: ..a driver",
    ),
    end_while_the_operator_is_down_past_the_deadline: (
        (transitions, "_advance", _advance_by_the_timer_first),
        "wrong result",
    ),
}


@pytest.mark.parametrize("race", RACES)
def test_the_invariants_hold_through_a_race(race):
    race()


@pytest.mark.parametrize("race", RACES)
def test_removing_its_guard_breaks_one(monkeypatch, race):
    stand_in, failure = RACES[race]
    monkeypatch.setattr(*stand_in)
    with pytest.raises(AssertionError, match=failure):
        race()


@pytest.mark.parametrize(
    ("stand_in", "scenario", "failure"),
    [
        ((objects, "_clean_up", _always(())), "HTTPMode", "left behind"),
        ((transitions, "_fail", _count_twice), "failure, delay", "wrong count"),
        (
            (snapshot.Snapshot, "own_cluster", property(lambda self: self.cluster)),
            "shared",
            "the shared cluster was changed",
        ),
    ],
    ids=["clean-up", "counts", "shared cluster"],
)
def test_the_other_invariants_can_fail(monkeypatch, stand_in, scenario, failure):
    monkeypatch.setattr(*stand_in)
    with pytest.raises(AssertionError, match=failure):
        SCENARIOS[scenario].run()


@pytest.mark.parametrize(
    ("scenario", "cue", "reason"),
    [
        ("Redis", (AFTER, "POST job", "restart head"), "AppFailed"),
        ("shared, deadline", (AFTER, "POST stop", "kill agent"), "DeadlineExceeded"),
    ],
    ids=["the head of a PENDING job restarts", "the agent dies as it stops the job"],
)
def test_a_fault_right_after_a_call_to_ray_leaves_the_right_reason(scenario, cue, reason):
    _, job = SCENARIOS[scenario].run(Script(cue))
    assert job.world.faults.injected and job.status.reason == reason


def test_a_command_submits_again_to_a_head_that_restarts_while_the_operator_is_down():
    """The one way to a second run. The attempt still fails, and the second run is stopped."""
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, **COMMAND).wait_until_running()
    world.stop_operator(45)
    world.faults.inject("restart head")
    invariants.check()
    assert invariants.resubmitted == job.runs[1:] != []
    assert (job.state, job.status.failed, job.runs[1].result) == ("Failed", 1, "STOPPED")


@pytest.mark.parametrize("spec", [{}, HTTP, PROGRAM], ids=["K8sJobMode", "HTTPMode", "program"])
def test_no_other_submitter_does_so(spec):
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, **spec).wait_until_running()
    world.stop_operator(45)
    world.faults.inject("restart head")
    world.faults.inject("kill submitter")
    invariants.check()
    assert (job.state, len(job.runs)) == ("Failed", 1)


def test_a_request_that_reaches_ray_after_the_deletion_of_its_rayjob_is_not_stopped():
    """Ray cannot be told to refuse an id, and the agent has gone by then."""
    world, invariants = checked_world(Script(*[(BEFORE, "POST job", LATE_REQUEST)] * 3))
    job = apply(world, NEVER_ENDS, **ON_SHARED).wait(lambda: world.faults.injected)
    job.delete()
    invariants.check()
    assert invariants.belated == job.runs != []
