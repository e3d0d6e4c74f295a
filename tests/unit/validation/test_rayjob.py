import json

import pytest

from raytide.meta import keys
from raytide.validation.rayjob import parse_job
from tests.factories import group, job_manifest, template

SHARED = {"clusterSelector": {"ray.io/cluster": "shared"}}
RULES = "spec.deletionStrategy.deletionRules"
ENV = "spec.runtimeEnvYAML"


def rules(*entries):
    listed = [
        {"policy": policy, "condition": {"jobStatus": "FAILED", "ttlSeconds": seconds}}
        for policy, seconds in entries
    ]
    return {"deletionStrategy": {"deletionRules": listed}}


def older(success, failure):
    return {
        "deletionStrategy": {"onSuccess": {"policy": success}, "onFailure": {"policy": failure}}
    }


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"name": "a" * 48}, "metadata.name", "at most 47"),
        ({"name": "a.b"}, "metadata.name", "dashes"),
        ({"rayClusterSpec": None}, "spec.rayClusterSpec", "is needed"),
        ({"clusterSelector": {"app": "a"}}, "spec.clusterSelector", "ray.io/cluster"),
        ({"clusterSelector": {"ray.io/cluster": "."}}, "spec.clusterSelector", "name"),
        ({"submissionMode": "HttpMode"}, "spec.submissionMode", "HTTPMode"),
        ({"backoffLimit": -1}, "spec.backoffLimit", "from 0"),
        ({"backoffLimit": "two"}, "spec.backoffLimit", "integer"),
        (
            {"backoffLimit": 1, "submissionMode": "InteractiveMode"},
            "spec.backoffLimit",
            "must be 0",
        ),
        ({"activeDeadlineSeconds": 0}, "spec.activeDeadlineSeconds", "from 1"),
        ({"entrypointNumGpus": float("nan")}, "spec.entrypointNumGpus", "from 0"),
        ({"entrypoint": "a\0"}, "spec.entrypoint", "character"),
        ({"entrypoint": "é" * 70_000}, "spec.entrypoint", "120 KiB"),
        ({"entrypointResources": "licence: 1"}, "spec.entrypointResources", "JSON object"),
        ({"entrypointResources": '{"a": "1"}'}, "spec.entrypointResources", "number"),
        ({"jobId": "../version"}, "spec.jobId", "none of"),
        ({"runtimeEnvYAML": "words"}, ENV, "mapping"),
        ({"runtimeEnvYAML": "a: 1\nb: [\n"}, ENV, "line 3"),
        ({"runtimeEnvYAML": "env_vars: {DEBUG: 1}"}, ENV, "'DEBUG' needs its value in quotes"),
        ({"runtimeEnvYAML": "a: " + "[" * 50_000}, ENV, "nest"),
        ({"runtimeEnvYAML": "a: &a [*a]"}, ENV, "nested"),
        ({"runtimeEnvYAML": f"a: &a [{'x,' * 200}]\nb: [{'*a,' * 200}]"}, ENV, "aliases"),
        ({"runtimeEnvYAML": "a: !!python/name:os.system x"}, ENV, "tag"),
        ({"ttlSecondsAfterFinished": 5}, "spec.ttlSecondsAfterFinished", "shutdownAfter"),
        (rules(("DeleteSelf", 0)) | {"shutdownAfterJobFinishes": True}, RULES, "combined"),
        (rules(("DeleteSelf", 0), ("DeleteSelf", 5)), f"{RULES}[1]", "repeats"),
        (rules(("DeleteWorkers", 9), ("DeleteSelf", 5)), RULES, "DeleteSelf comes before"),
        (rules(("DeleteCluster", 0)) | SHARED, f"{RULES}[0].policy", "clusterSelector"),
        ({"deletionStrategy": {"onSuccess": {}}}, "spec.deletionStrategy", "both"),
        (
            older("DeleteCluster", "DeleteNone") | {"shutdownAfterJobFinishes": True},
            "spec.deletionStrategy.onFailure.policy",
            "contradicts",
        ),
        (SHARED | {"submissionMode": "SidecarMode"}, "spec.clusterSelector", "SidecarMode"),
        ({"submitterPodTemplate": {"spec": {}}}, "spec.submitterPodTemplate.spec.containers", ""),
        (
            {"cluster": {"workerGroupSpecs": [group(minReplicas=3, maxReplicas=2)]}},
            "spec.rayClusterSpec.workerGroupSpecs[0].minReplicas",
            "maxReplicas",
        ),
        (
            {"cluster": {"authOptions": {"enableK8sTokenAuth": True}, "rayVersion": "2.61.0"}},
            "spec.rayClusterSpec.authOptions.enableK8sTokenAuth",
            "RayJob",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_an_error_names_its_field_and_its_cause(fields, field, cause):
    (error,) = parse_job(job_manifest(**fields)).errors
    assert error.field == field and cause in error.cause


@pytest.mark.parametrize(
    "fields",
    [
        {"entrypoint": None},
        {"suspend": True},
        SHARED | {"suspend": True, "backoffLimit": 2} | rules(("DeleteSelf", 0)),
        {"cluster": {"autoscaled": True}} | rules(("DeleteWorkers", 0)),
        SHARED | {"rayClusterSpec": {"headGroupSpec": {"template": template()}}},
        {"runtimeEnvYAML": "# nothing yet\n"},
    ],
)
def test_what_kuberay_accepts_or_needlessly_refuses_is_valid(fields):
    assert parse_job(job_manifest(**fields)).errors == ()


def test_the_runtime_environment_reads_as_kuberay_reads_it():
    text = "\ufeffa: &a {DAY: 2026-01-31, AT: 12:30}\r\nenv_vars:\r\n  <<: *a\r\n  ON: 'on'\r\n"
    variables = parse_job(job_manifest(runtimeEnvYAML=text)).runtime_env["env_vars"]
    assert variables == {"DAY": "2026-01-31", "AT": "12:30", "true": "on"}


def test_no_error_quotes_the_runtime_environment():
    for text in ("env_vars: {KEY: 'hunter2}", "env_vars: {KEY: [hunter2]}", "env_vars: hunter2"):
        (error,) = parse_job(job_manifest(runtimeEnvYAML=text)).errors
        assert "hunter2" not in error.cause


def test_only_the_faulty_fields_read_as_unset():
    fields = {"activeDeadlineSeconds": -1, "suspend": True, "shutdownAfterJobFinishes": True}
    spec = parse_job(job_manifest(**fields)).spec
    assert (spec.active_deadline_seconds, spec.suspend) == (None, True)
    assert spec.shutdown_after_job_finishes


def test_a_faulty_delay_does_not_turn_into_a_deletion_at_once():
    job = parse_job(job_manifest(shutdownAfterJobFinishes=True, ttlSecondsAfterFinished="1h"))
    assert job.errors and not job.spec.shutdown_after_job_finishes


def test_the_annotation_holds_the_jobs_own_fields_and_its_clusters():
    for_cluster = {"workerGroupSpecs": [{"groupName": "gpu", "spareReplicas": 1}]}
    text = json.dumps({"minReadyWorkers": 2, "rayClusterSpec": for_cluster})
    job = parse_job(job_manifest(group(), metadata={"annotations": {keys.SPEC_ANNOTATION: text}}))
    assert (job.errors, job.spec.min_ready_workers) == ((), 2)
    assert json.loads(job.annotations[keys.SPEC_ANNOTATION]) == for_cluster
