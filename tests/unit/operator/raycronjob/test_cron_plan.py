import pytest

from raytide.api.raycronjob.status import read_cron_job_status
from raytide.meta.times import timestamp
from raytide.validation.raycronjob import parse_cron_job
from raytide_operator.controllers.raycronjob.observe import read_job
from raytide_operator.controllers.raycronjob.plan import (
    OwnedJob,
    Snapshot,
    past_history_limits,
    plan_tick,
)
from raytide_operator.controllers.raycronjob.status import (
    condition_updates,
    new_status,
    status_to_write,
)
from tests.cron_jobs import cron_manifest

HOUR = 1_800_000_000


def snapshot(*jobs, now=HOUR + 10, last=HOUR - 3600, deleting=False, **spec):
    cron_job = parse_cron_job(cron_manifest(**spec))
    return Snapshot(
        cron_job=cron_job, now=now, created=HOUR - 30, last_tick=last, jobs=jobs, deleting=deleting
    )


def job(name, **fields):
    return OwnedJob(name=name, uid=name, **fields)


def done(name, succeeded=True, **fields):
    return job(name, finished=True, succeeded=succeeded, **fields)


def test_only_the_latest_missed_tick_runs():
    assert plan_tick(snapshot()).tick == HOUR
    after = plan_tick(snapshot(last=HOUR))
    assert (after.tick, after.due_again) == (None, HOUR + 60)
    assert timestamp(HOUR + 60) in after.cause.message


def test_no_tick_from_before_its_creation_runs():
    assert plan_tick(snapshot(last=None, now=HOUR - 1)).tick is None
    assert plan_tick(snapshot(last=None, now=HOUR)).tick == HOUR


def test_a_last_tick_in_the_future_is_waited_out():
    plan = plan_tick(snapshot(last=HOUR + 600))
    assert (plan.tick, plan.due_again) == (None, HOUR + 660)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"suspend": True}, "SuspendedRayCronJob"),
        ({"deleting": True}, "Deleting"),
        ({"timeZone": "Nowhere"}, "InvalidRayCronJobSpec"),
        ({"schedule": "0 0 30 2 *"}, "NeverDue"),
        ({"startingDeadlineSeconds": 9}, "MissSchedule"),
    ],
)
def test_a_run_that_does_not_start_says_why_and_replaces_nothing(options, reason):
    plan = plan_tick(snapshot(job("old"), concurrencyPolicy="Replace", **options))
    assert (plan.tick, plan.cause.reason, list(plan.replaced)) == (None, reason, [])


def test_forbid_waits_until_the_job_ends_or_the_deadline_passes():
    spec = {"concurrencyPolicy": "Forbid", "startingDeadlineSeconds": 10}
    waiting = plan_tick(snapshot(job("old", deleting=True), **spec))
    assert (waiting.cause.reason, waiting.due_again) == ("JobAlreadyActive", HOUR + 11)
    assert plan_tick(snapshot(done("old"), **spec)).tick == HOUR
    assert plan_tick(snapshot(done("old"), now=HOUR + 11, **spec)).tick is None


@pytest.mark.parametrize(("policy", "names"), [(None, []), ("Allow", []), ("Replace", ["runs"])])
def test_only_replace_deletes_and_only_what_is_unfinished(policy, names):
    jobs = done("done"), job("going", deleting=True), job("runs")
    plan = plan_tick(snapshot(*jobs, concurrencyPolicy=policy))
    assert (plan.tick, [each.name for each in plan.replaced]) == (HOUR, names)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, []),
        ({"successfulJobsHistoryLimit": 1}, ["s1", "s2"]),
        ({"failedJobsHistoryLimit": 0, "suspend": True}, ["f1", "f2"]),
        ({"successfulJobsHistoryLimit": 2, "failedJobsHistoryLimit": 1}, ["s1", "f1"]),
        ({"failedJobsHistoryLimit": 0, "schedule": "bad"}, []),
        ({"failedJobsHistoryLimit": 0, "deleting": True}, []),
    ],
)
def test_history_loses_its_oldest_jobs_but_none_that_keeps_a_cluster(options, names):
    jobs = [done("kept", keeps_cluster=True), job("runs"), done("s1"), done("f1", False)]
    jobs += [done("s2"), done("f2", False), done("s3"), done("going", deleting=True)]
    assert [each.name for each in past_history_limits(snapshot(*jobs, **options))] == names


@pytest.mark.parametrize(("revision", "writes"), [({"crdRevision": 1}, True), ({}, False)])
def test_fields_that_kuberays_crd_would_prune_cause_no_write(revision, writes):
    seen = snapshot(job("runs"), last=HOUR)
    status = new_status(seen, condition_updates(seen, plan_tick(seen).cause), [])

    def write_over(stored):
        return status_to_write(status, read_cron_job_status({"status": stored | revision}))

    assert write_over({})["lastScheduleTime"] == timestamp(HOUR)
    assert bool(write_over({"lastScheduleTime": timestamp(HOUR)})) == writes
    assert write_over(status.to_json()) is None


def body(name, status=None, **metadata):
    identity = {"name": name, "uid": "u", "resourceVersion": "1"}
    return {
        "metadata": identity | {"creationTimestamp": timestamp(HOUR), **metadata},
        "status": status,
    }


def test_a_rayjobs_tick_comes_from_its_name():
    stated = {"ray.io/cronjob-scheduled-timestamp": timestamp(HOUR + 7)}
    assert read_job(body("a-30000000")).tick == HOUR
    assert read_job(body("a-30000000", annotations=stated)).tick == HOUR + 7
    assert read_job(body("a-by-hand", annotations=stated)).tick is None
    assert read_job(body("a-99999999")).tick is None


@pytest.mark.parametrize(
    ("state", "result", "expected"),
    [
        ("Complete", "SUCCEEDED", (True, True)),
        ("Complete", "STOPPED", (True, False)),
        ("ValidationFailed", "", (True, False)),
        ("Retrying", "FAILED", (False, False)),
        ("Suspended", "", (False, False)),
    ],
)
def test_which_rayjobs_have_finished_and_succeeded(state, result, expected):
    found = read_job(body("a", {"jobDeploymentStatus": state, "jobStatus": result}))
    assert (found.finished, found.succeeded) == expected
