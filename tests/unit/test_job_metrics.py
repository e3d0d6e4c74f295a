"""The gauges of RayJobs and RayCronJobs."""

import pytest
from prometheus_client import CollectorRegistry

from raytide.api.conditions import Condition
from raytide.meta import kinds, names
from raytide.meta.times import timestamp
from raytide_operator.controllers.raycluster.state import ClusterState
from raytide_operator.controllers.raycronjob import gauges as cron_gauges
from raytide_operator.controllers.raycronjob.state import CronJobState
from raytide_operator.controllers.rayjob import gauges
from raytide_operator.controllers.rayjob.state import JobState
from raytide_operator.runtime.object_store import CachedObject

START = 1_800_000_000


def condition(kind, holds, reason="R"):
    since = timestamp(START)
    return Condition(type=kind, status=str(holds), reason=reason, last_transition_time=since)


def cached(kind, name, state, status, namespace="n", age=0):
    created = timestamp(START - age)
    metadata = {"name": name, "namespace": namespace, "uid": "u", "creationTimestamp": created}
    return CachedObject(kind, {"metadata": metadata, "status": status}, state)


def job(state, *conditions, name="j", namespace="n", age=0, left_alone=None, **status):
    """A job under KubeRay's CRD, whose conditions only the operator's memory has."""
    status = {"jobDeploymentStatus": state, "observedGeneration": 1} | status
    memory = JobState(conditions=conditions, left_alone=left_alone)
    return cached(kinds.RAY_JOB, name, memory, status, namespace, age)


def finished(state="Complete", *conditions, **status):
    times = {"startTime": timestamp(START), "endTime": timestamp(START + 42)}
    return job(state, *conditions, rayClusterName="c", **times, **status)


def cron_job(name="nightly", namespace="n", status=None, **state):
    state = {"conditions": [condition("OnSchedule", False, "MissSchedule")]} | state
    return cached(kinds.RAY_CRON_JOB, name, CronJobState(**state), status, namespace)


def registry_of(*jobs, cron_jobs=(), cluster=None):
    kept = cached(kinds.RAY_CLUSTER, "c", ClusterState(), cluster)
    registry = CollectorRegistry()
    registry.register(gauges.JobCollector(lambda: jobs, {kept.key: kept}.get, lambda: True))
    registry.register(cron_gauges.CronJobCollector(lambda: cron_jobs, lambda: False))
    return registry


def jobs_of_each_sort():
    false = (condition(kind, False) for kind in ("Started", "AgentReady", "SpecValid"))
    return registry_of(
        job("Running", *false),
        finished("Failed", condition("ClusterRetained", True), name="done"),
        job("Running", name="theirs", left_alone="its CRD is KubeRay's"),
        cron_jobs=[cron_job(last_tick=START, last_success=START)],
    )


def values(registry, name, *labels):
    """Returns a metric's values by these labels."""
    samples = (s for family in registry.collect() for s in family.samples if s.name == name)
    return {"/".join(s.labels[label] for label in labels): s.value for s in samples}


@pytest.mark.parametrize(
    ("state", "failed", "expected"),
    [
        ("Complete", 0, {"Complete/0": 42}),
        ("Complete", 2, {"Complete/2": 42}),
        ("Failed", 1, {"Failed/0": 42}),
        ("Failed", 3, {"Failed/2": 42}),
        ("Running", 1, {}),
    ],
)
def test_the_duration_counts_the_failures_before_the_last_attempt(state, failed, expected):
    registry, labels = (
        registry_of(finished(state, failed=failed)),
        ("job_deployment_status", "retry_count"),
    )
    assert values(registry, "kuberay_job_execution_duration_seconds", *labels) == expected
    assert values(registry, "kuberay_job_deployment_status", "deployment_status") == {state: 1}


def test_only_an_unfinished_job_without_a_driver_waits():
    queued = condition("Started", False, "Queued")
    registry = registry_of(
        job("Suspended", queued, name="remembered"),
        job("Suspended", name="stored", conditions=[queued.to_json()]),
        job("Running", condition("Started", True), name="runs"),
        finished("Failed", condition("Started", False), name="failed"),
    )
    waiting = values(registry, "raytide_job_waiting_since_timestamp_seconds", "ray_job", "reason")
    assert waiting == {"remembered/Queued": START, "stored/Queued": START}


@pytest.mark.parametrize(
    ("cluster", "gpus"),
    [
        ({"desiredGPU": "3"}, 3),
        ({"desiredGPU": "3", "conditions": [condition("RayClusterSuspended", True).to_json()]}, 0),
        ({"desiredGPU": "many"}, 0),
        (None, 0),
    ],
)
def test_a_finished_job_keeps_the_gpus_that_its_cluster_asks_for_now(cluster, gpus):
    ended = finished("Complete", condition("ClusterRetained", True, "NoDeletion"))
    registry = registry_of(ended, cluster=cluster)
    assert values(registry, "raytide_job_retained_gpus", "reason") == {"NoDeletion": gpus}


def test_the_jobs_of_other_operators_are_only_counted():
    remote = job("Running", name="remote")
    remote.body["spec"] = {"managedBy": names.MULTIKUEUE}
    registry = registry_of(
        job("Running", name="ours"),
        job("Running", name="theirs", observedGeneration=None, left_alone="KubeRay started it"),
        job("Running", name="once-ours", left_alone="rayJobs.run is never"),
        cached(kinds.RAY_JOB, "new", JobState(), None),
        remote,
    )
    assert values(registry, "kuberay_job_info", "name") == {"ours": 1}
    assert values(registry, "raytide_jobs", "deployment_status") == {"Running": 1}
    assert values(registry, "raytide_jobs_left_to_kuberay", "namespace") == {"n": 2}


def test_a_namespaces_history_crowds_out_neither_its_open_jobs_nor_another_namespace(monkeypatch):
    monkeypatch.setattr(gauges, "MAX_JOBS_PER_NAMESPACE", 3)
    monkeypatch.setattr(cron_gauges, "MAX_CRON_JOBS_PER_NAMESPACE", 1)
    registry = registry_of(
        *(finished(name=f"done{age}", age=age) for age in (3, 1, 2)),
        job("Running", name="runs", age=9),
        finished("Complete", condition("ClusterRetained", True), name="keeps", age=9),
        finished(name="other", namespace="m", age=9),
        cron_jobs=[cron_job("a"), cron_job("b"), cron_job("c", "m")],
    )
    shown = values(registry, "kuberay_job_info", "name")
    assert shown.keys() == {"runs", "keeps", "done1", "other"}
    assert sum(values(registry, "raytide_jobs", "namespace", "deployment_status").values()) == 6
    assert values(registry, "raytide_cronjob_on_schedule", "ray_cronjob").keys() == {"a", "c"}


def test_a_cron_job_has_the_later_of_its_stored_and_remembered_times():
    stored = dict.fromkeys(("lastScheduleTime", "lastSuccessfulTime"), timestamp(START))
    theirs = cron_job("theirs", status=stored, warned_of_kuberay=True)
    registry = registry_of(cron_jobs=[cron_job(status=stored, last_tick=START + 60), theirs])

    def of(name, *labels):
        return values(registry, f"raytide_cronjob_{name}", "ray_cronjob", *labels)

    assert of("last_schedule_timestamp_seconds") == {"nightly": START + 60}
    assert of("last_success_timestamp_seconds") == {"nightly": START}
    assert of("on_schedule", "reason") == {"nightly/MissSchedule": 0}
