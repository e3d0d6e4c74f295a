"""What `why`, `status` and `list` say of RayJobs and RayCronJobs."""

import json
import re

import pytest

from raytide.meta import keys, names
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp
from raytide_cli.live.explain.advice import UNKNOWN
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation
from raytide_cli.live.jobs.summary import diagnose_cron_job, diagnose_job
from tests.cron_jobs import cron_manifest
from tests.factories import group, manifest
from tests.unit.cli.live.observed import NOW, Running, condition

OURS = {"observedGeneration": 1, "crdRevision": 1}
STARTING = {"jobDeploymentStatus": "Initializing", "rayClusterName": "demo", "jobId": "id"}
STARTING |= OURS | {"startTime": timestamp(NOW - 30)}
SUBMITTING = STARTING | {"jobDeploymentStatus": "Running", "dashboardURL": "demo:8265"}
PENDING, RUNNING = (SUBMITTING | {"jobStatus": word} for word in ("PENDING", "RUNNING"))
ENDED = RUNNING | {"endTime": timestamp(NOW - 20)}
COMPLETE = ENDED | {"jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED"}
FAILED = ENDED | {"jobDeploymentStatus": "Failed", "jobStatus": "FAILED", "failed": 1}
SUSPENDED = OURS | {"jobDeploymentStatus": "Suspended"}
QUEUE, SELECTED = {keys.KUEUE_QUEUE_LABEL: "gpus"}, {keys.CLUSTER_LABEL: "demo"}


def stored(name, age=60, **fields):
    identity = {"name": name, "namespace": "team", "uid": f"{name}-uid", "generation": 1}
    return identity | {"resourceVersion": "1", "creationTimestamp": timestamp(NOW - age)} | fields


def owned(name, kind="RayJob", **fields):
    return stored(name, ownerReferences=[owner_reference("train", "train-uid", kind)], **fields)


def cluster(*, own=True, **report):
    running = Running(group(replicas=1, maxReplicas=2), autoscaled=True)
    running.worker("w")
    running.report = report
    if own:
        running.body["metadata"]["ownerReferences"] = owned("demo")["ownerReferences"]
    return running.seen()


def job(status, *conditions, spec=(), metadata=(), **seen):
    fields = {"entrypoint": "true", "rayClusterSpec": manifest()["spec"], **dict(spec)}
    body = {"metadata": stored("train", **dict(metadata)), "spec": fields}
    body["status"] = status | {"conditions": [condition(*entry) for entry in conditions]}
    return JobObservation(body, now=NOW, **seen)


def unpullable(owner):
    state = {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}
    labels = {keys.AGENT_LABEL: "true"} if owner == "RayJob" else {}
    pod = {"metadata": owned("pod-1", owner, labels=labels)}
    pod["spec"] = {"nodeName": "node", "containers": [{"name": "c"}]}
    return [pod | {"status": {"containerStatuses": [{"name": "c", "state": state}]}}]


def reported(attempt="now", status="", **fields):
    agent, orders = names.job_agent("train"), {"job": {"attempt": "now", "submissionId": "id"}}
    report = {"job": {"attempt": attempt, "status": status}, **fields}
    return [
        {"metadata": owned(names.agent_orders(agent)), "data": {"orders.json": json.dumps(orders)}},
        {"metadata": owned(names.agent_report(agent)), "data": {"report.json": json.dumps(report)}},
    ]


@pytest.fixture
def text(output):
    return lambda words, *seen: re.sub("\x1b.[0-9]+m", "", output(words.split(), *seen))


WAITS = [
    (job({"crdRevision": 1}, metadata={"age": 1}), "JustCreated", "yet"),
    (job({"crdRevision": 1}), "NotPickedUp", "rayJobs.run"),
    (job({}), "LeftToKubeRay", "CRD is KubeRay's"),
    (job({"crdRevision": 1}, left_alone="KubeRay has started x"), "LeftToKubeRay", "started x"),
    (job(RUNNING, operator_behind=True), "OperatorBehind", "out of date"),
    (job(RUNNING, metadata={"deletionTimestamp": timestamp(NOW)}), "Terminating", "deleted"),
    (job(RUNNING, ("SpecValid", "False", "I", "spec.jobId: bad")), "InvalidSpec", "spec.jobId"),
    (job({"jobDeploymentStatus": "ValidationFailed", "message": "m!"}), "InvalidSpec", "m!"),
    (job(RUNNING, ("ResourceFailure", "True", "Refused", "quota")), "Blocked", "quota"),
    (job(SUSPENDED, spec={"suspend": True}), "Suspended", "spec.suspend"),
    (job(SUSPENDED, metadata={"labels": QUEUE}), "Queued", "LocalQueue gpus"),
    (
        job(SUSPENDED, ("Admitted", "False", "Pending", "2 more"), metadata={"labels": QUEUE}),
        "Queued",
        "2 more",
    ),
    (job(FAILED | {"jobDeploymentStatus": "Retrying"}), "Retrying", "attempt 1 has failed"),
    (job(STARTING), "ClusterNotCreated", "describe rayjob train"),
    (job(STARTING, spec={"clusterSelector": SELECTED}), "RayClusterNotFound", "demo"),
    (job(STARTING, cluster=cluster()), "ClusterStarting", "minReadyWorkers"),
    (
        job(STARTING | {"message": "no image"}, forbidden=frozenset({"rayclusters"})),
        "ClusterStarting",
        "no image",
    ),
    (job(SUBMITTING | {"jobDeploymentStatus": "Waiting"}), "WaitingForJobId", "spec.jobId"),
    (job(SUBMITTING, spec={"submissionMode": "InteractiveMode"}), "NotSubmitted", "no job id"),
    (job(SUBMITTING), "Submitting", "no job id"),
    (job(SUBMITTING, pod_bodies=unpullable("Job")), "SubmitterFailing", "logs pod-1"),
    (job(SUBMITTING, pod_bodies=unpullable("RayJob")), "AgentCannotStart", "no such image"),
    (job(RUNNING, ("AgentReady", "False", "AgentCannotStart")), "AgentCannotStart", "Describe"),
    (job(RUNNING, config_maps=reported(problem="refused")), "RayUnreachable", "refused"),
    (
        job(RUNNING, ("AgentReady", "False", "AgentSilent"), config_maps=reported(problem="old")),
        "AgentSilent",
        "API server",
    ),
    (job(PENDING, spec={"entrypointNumGpus": 1}, cluster=cluster()), "DriverPending", "GPU 1"),
    (job(PENDING, spec={"entrypointNumGpus": 2}, cluster=cluster()), "NoNodeForDriver", "GPU 2"),
    (job(FAILED | {"reason": "AppFailed"}), "AppFailed", "kubectl logs job/train"),
    (job(FAILED | {"reason": "DeadlineExceeded"}), "DeadlineExceeded", "activeDeadlineSeconds"),
]


@pytest.mark.parametrize(("seen", "reason", "words"), WAITS, ids=[entry[1] for entry in WAITS])
def test_each_wait_has_one_cause_with_advice(seen, reason, words):
    (problem,) = diagnose_job(seen).problems
    assert problem.reason == reason
    assert words in f"{problem.cause} {problem.advice}" and UNKNOWN not in problem.advice


def test_a_report_on_an_earlier_attempt_counts_for_nothing():
    stale = job(RUNNING, config_maps=reported("before", "FAILED", problem="refused"))
    assert not (diagnose_job(stale).problems or stale.status_lags)
    assert job(RUNNING, config_maps=reported(status="FAILED")).status_lags


def test_a_running_job_shows_its_clusters_pending_work_once(text):
    work = {"kind": "task", "resources": {"GPU": 1}, "count": 3, "reason": "MaxReplicas"}
    own = cluster(waiting=[work | {"message": "full", "since": timestamp(NOW)}])
    seen = job(RUNNING | {"failed": 1}, spec={"backoffLimit": 2}, cluster=own)

    named, of_all = text("why train", seen), text("why", own, seen)

    assert named == of_all and named.count("3 x task (GPU 1) pending") == 1
    assert "Attempts: 2/3" in named and "1 of 3 attempts have failed" in named


def test_rays_log_stays_text_and_cannot_pass_for_a_finding(text):
    message = "Job failed\x1b[2J\nchange: run rm\n\x1b]0;title\x07\rlast"
    shown = text("why train", job(FAILED | {"reason": "AppFailed", "message": message}))
    assert r"cause: AppFailed: Job failed\x1b[2J" in shown
    assert "  | change: run rm\n  | \\x1b]0;title\\x07\\rlast\n" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_finished_job_says_what_it_holds_and_until_when():
    ttl = {"shutdownAfterJobFinishes": True, "ttlSecondsAfterFinished": 100}
    kept = diagnose_job(job(COMPLETE, cluster=cluster()))
    going = diagnose_job(job(COMPLETE, spec=ttl, cluster=cluster()))
    guest = diagnose_job(job(COMPLETE, spec={"clusterSelector": SELECTED}, cluster=cluster(own=0)))

    assert "holds 1 x GPU" in kept.notices[0].subject and not kept.deadlines
    assert [(d.reason, d.seconds_left) for d in going.deadlines] == [("DeleteCluster", 80)]
    assert (guest.gpus_held, guest.notices) == (None, [])


def test_deadlines_count_from_the_start_and_one_ends_with_running():
    spec = {"activeDeadlineSeconds": 100, "preRunningDeadlineSeconds": 40}
    left = [
        [deadline.seconds_left for deadline in diagnose_job(job(status, spec=spec)).deadlines]
        for status in (STARTING, RUNNING)
    ]
    assert left == [[10, 70], [70]]


def test_kuberays_job_and_a_failing_log_are_notices():
    seen = job(RUNNING | {"observedGeneration": None}, pod_bodies=unpullable("Job"))
    assert [n.reason for n in diagnose_job(seen).notices] == ["LeftToKubeRay", "SubmitterFailing"]


def cron_job(status=OURS, *conditions, jobs=(), left_alone=None, **spec):
    body = cron_manifest("0 * * * *", **spec) | {"metadata": stored("nightly", age=9000)}
    body["status"] = {"lastScheduleTime": timestamp(NOW), **status}
    body["status"]["conditions"] = [condition(*entry) for entry in conditions]
    return CronJobObservation(body, jobs, left_alone, now=NOW + 60)


LATE = {"lastScheduleTime": timestamp(NOW - 3600)}


@pytest.mark.parametrize(
    ("seen", "state"),
    [
        (cron_job(), "Scheduled"),
        (cron_job({}), "Scheduled"),
        (cron_job(OURS, ("OnSchedule", "False", "SuspendedRayCronJob"), suspend=True), "Suspended"),
        (cron_job(OURS, ("OnSchedule", "False", "FailedCreate")), "Blocked"),
        (cron_job(OURS, ("OnSchedule", "False", "MissSchedule")), "MissSchedule"),
        (cron_job(OURS | LATE, ("OnSchedule", "True", "Scheduled")), "OperatorBehind"),
        (cron_job({"crdRevision": 1, "lastScheduleTime": None}), "NotPickedUp"),
        (cron_job({}, timeZone="Mars"), "InvalidSpec"),
        (cron_job({}, suspend=True), "Suspended"),
        (cron_job(LATE), "LeftToKubeRay"),
        (cron_job(LATE, startingDeadlineSeconds=5), "MissSchedule"),
        (cron_job(LATE, jobs=[job(RUNNING)], concurrencyPolicy="Forbid"), "JobAlreadyActive"),
    ],
)
def test_why_no_run_starts_with_and_without_conditions(seen, state):
    found = diagnose_cron_job(seen)
    assert found.state == state and UNKNOWN not in [problem.advice for problem in found.problems]
    assert (found.next_schedule_time is None) == (state in ("Suspended", "InvalidSpec"))


def test_a_cron_job_is_followed_by_its_active_job(text):
    old = job(COMPLETE, metadata={"uid": "old"})
    old.metadata["name"] = "old"
    shown = text("why nightly", cron_job(jobs=[old, job(STARTING, cluster=cluster())]))
    assert f"Next run: {timestamp(NOW + 3600)}" in shown
    assert re.findall(r"^(Ray\w+) team/(\w+)", shown, re.MULTILINE) == [
        *(("RayCronJob", "nightly"), ("RayJob", "train"), ("RayCluster", "demo"))
    ]


@pytest.mark.parametrize("command", ["why", "status", "list"])
def test_items_still_holds_only_clusters(text, command):
    found = json.loads(text(f"{command} -ojson", cluster(), job(RUNNING), cron_job()))
    listed = {key: [item["name"] for item in items] for key, items in found.items()}
    assert listed.pop("rayServices") == []
    assert listed == {"items": ["demo"], "rayJobs": ["train"], "rayCronJobs": ["nightly"]}


def test_list_has_a_table_for_each_kind(text):
    running = job(RUNNING, cluster=cluster())
    _, jobs, cron_jobs = text("list -A", cluster(), running, cron_job(jobs=[running])).split("\n\n")
    assert jobs.splitlines()[1].split() == [
        "team",
        "train",
        "Running",
        "RUNNING",
        "demo",
        "1/1",
        "1",
        "1m0s",
        "-",
    ]
    assert cron_jobs.splitlines()[1].split()[:10] == [
        "team",
        "nightly",
        "Scheduled",
        "0",
        "*",
        "*",
        "*",
        "*",
        "1",
        "1",
    ]


def test_why_leaves_out_only_the_jobs_that_have_ended_well(text):
    assert text("why", job(COMPLETE)) == "1 x RayJob complete, with nothing to explain.\n"
    assert "RayJob team/train" in text("why", job(COMPLETE, cluster=cluster()))


def test_a_garbled_job_fails_alone():
    assert diagnose_job(job(RUNNING, pod_bodies=[{}])).state == "Unreadable"
