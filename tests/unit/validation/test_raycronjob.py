import json

import pytest

from raytide.api import crd
from raytide.api.raycronjob.resource import RAY_CRON_JOB
from raytide.build.scheduled_jobs import scheduled_job, selector_errors
from raytide.validation.raycronjob import parse_cron_job
from raytide.validation.rayjob import parse_job
from tests.cron_jobs import cron_manifest

ANNOTATION = "metadata.annotations[raytide.io/spec]"


def annotated(**fields):
    return {"annotations": {"raytide.io/spec": json.dumps(fields)}}


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"name": "n" * 37}, "metadata.name"),
        ({"name": "a.b"}, "metadata.name"),
        ({"schedule": "daily"}, "spec.schedule"),
        ({"schedule": None}, "spec.schedule"),
        ({"timeZone": "Mars/Olympus"}, "spec.timeZone"),
        ({"concurrencyPolicy": "forbid"}, "spec.concurrencyPolicy"),
        ({"failedJobsHistoryLimit": -1}, "spec.failedJobsHistoryLimit"),
        ({"jobTemplate": []}, "spec.jobTemplate"),
        ({"job": {"backoffLimit": -1}}, "spec.jobTemplate.backoffLimit"),
        ({"job": {"rayClusterSpec": {}}}, "spec.jobTemplate.rayClusterSpec.headGroupSpec"),
        ({"jobMetadata": {"labels": {"a": "b c"}}}, "spec.jobMetadata.labels[a]"),
        ({"jobMetadata": {"labels": {"a/b/c": ""}}}, "spec.jobMetadata.labels"),
        ({"jobMetadata": {"annotations": {"a b": ""}}}, "spec.jobMetadata.annotations"),
        ({"jobMetadata": {"annotations": {"a": "x" * 2**17}}}, "spec.jobMetadata"),
        ({"jobMetadata": annotated()}, "spec.jobMetadata.annotations[raytide.io/spec]"),
        ({"metadata": annotated(suspend=True)}, f"{ANNOTATION}.suspend"),
        (
            {"metadata": annotated(concurrencyPolicy="Forbid"), "concurrencyPolicy": "Allow"},
            "spec.concurrencyPolicy",
        ),
        (
            {
                "metadata": annotated(jobTemplate={"minReadyWorkers": 1}),
                "job": {"minReadyWorkers": 2},
            },
            "spec.jobTemplate.minReadyWorkers",
        ),
    ],
)
def test_an_error_names_its_field(options, field):
    cron_job = parse_cron_job(cron_manifest(**options))
    assert [error.field for error in cron_job.errors] == [field]
    assert (cron_job.spec, cron_job.schedule) == (None, None)


def test_the_annotation_holds_its_own_fields_and_those_of_its_rayjobs():
    cluster = {"autoscalerOptions": {"maxGPUs": 8}}
    metadata = annotated(
        concurrencyPolicy="Forbid",
        jobMetadata={"labels": {"kueue.x-k8s.io/queue-name": "night"}},
        jobTemplate={"minReadyWorkers": 0, "rayClusterSpec": cluster},
    )
    cron_job = parse_cron_job(cron_manifest(name="n" * 36, metadata=metadata))

    job = parse_job(scheduled_job(cron_job, 1_800_000_000))

    assert cron_job.spec.concurrency_policy == "Forbid"
    assert (job.errors, job.queue, job.spec.min_ready_workers) == ((), "night", 0)
    assert json.loads(job.annotations["raytide.io/spec"]) == cluster


def test_a_rayjob_gets_only_the_labels_that_the_selector_names():
    labels = {"shard": "a", "x.io/tier": "gpu", "app": "tracked", "app.kubernetes.io/instance": "i"}
    cron_job = parse_cron_job(cron_manifest(metadata={"labels": labels}))

    job = scheduled_job(cron_job, 1_800_000_000, "shard in (a, app), !old,x.io/tier!=cpu")

    expected = {"shard": "a", "x.io/tier": "gpu", "ray.io/cronjob-name": "nightly"}
    assert job["metadata"]["labels"] == expected


def test_a_label_that_would_hide_the_rayjobs_from_the_operator_is_an_error():
    given = {"labels": {"shard": "a", "old": "yes", "team": "t"}}
    manifest = cron_manifest(metadata={"labels": {"shard": "a"}}, jobMetadata=given)
    (error,) = selector_errors(parse_cron_job(manifest), "shard=a,!old")
    assert error.field == "spec.jobMetadata.labels[old]"


def test_the_crd_fits_the_annotation_that_a_plain_apply_writes():
    assert len(json.dumps(crd.definition(RAY_CRON_JOB), separators=(",", ":"))) < (256 - 4) * 1024
