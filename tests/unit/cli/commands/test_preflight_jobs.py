"""What `raytide preflight` says of RayJobs and RayCronJobs."""

import pytest

from raytide.build.options import BuildOptions
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp
from raytide_cli.migration.assessment import build_preflight_report
from raytide_cli.migration.survey import Survey
from tests.cron_jobs import cron_manifest
from tests.factories import manifest

NOW = 1_800_000_000
STORED = {"namespace": "team", "uid": "uid", "creationTimestamp": timestamp(NOW - 9000)}
STARTED = {"rayClusterName": "demo", "dashboardURL": "demo:8265", "jobStatus": "RUNNING"}
# KubeRay leaves jobStatus as it was when a deadline passes, so that no rule on it matches.
OVERDUE = STARTED | {"endTime": timestamp(NOW - 50)}


def on_failure(seconds):
    condition = {"jobStatus": "FAILED", "ttlSeconds": seconds}
    rule = {"policy": "DeleteCluster", "condition": condition}
    return {"deletionStrategy": {"deletionRules": [rule]}}


def report_on(state, status=(), *, has_cluster=True, **spec):
    fields = {"entrypoint": "true", "rayClusterSpec": manifest()["spec"], **spec}
    job = {"metadata": STORED | {"name": "train"}, "spec": fields}
    job["status"] = {"jobDeploymentStatus": state, **dict(status)}
    owners = {"uid": "other", "ownerReferences": [owner_reference("train", "uid", "RayJob")]}
    clusters = [manifest(metadata=STORED | owners)] * has_cluster
    return build_preflight_report(Survey(jobs=[job], clusters=clusters, now=NOW), BuildOptions())


@pytest.mark.parametrize(
    ("report", "takeover", "finding"),
    [
        (report_on("Running", STARTED, entrypoint="a && b"), "only watched", None),
        (report_on("ValidationFailed", STARTED), "only watched", None),
        (report_on("Running", STARTED, jobId="a/b"), "only watched", "refuses spec.jobId"),
        (report_on("Initializing", entrypoint="a && b"), "keeps its cluster", "runs whole"),
        (report_on("Suspended", suspend=True), "stays suspended", None),
        (report_on("ValidationFailed"), "starts it", "Raytide starts it at once"),
        (report_on("ValidationFailed", backoffLimit=-1), "does not start", "spec.backoffLimit"),
        (report_on("Failed", OVERDUE), "has finished", None),
        (report_on("Failed", OVERDUE, **on_failure(0)), "has finished", "demo at once"),
        (report_on("Failed", OVERDUE, **on_failure(60)), "has finished", timestamp(NOW + 10)),
        (report_on("Failed", OVERDUE, has_cluster=False, **on_failure(0)), "has finished", None),
    ],
)
def test_a_job_never_blocks_and_says_what_becomes_of_it(report, takeover, finding):
    (job,) = report.ray_jobs
    assert (report.blocked, report.kuberay_namespaces, report.ray_jobs_run) == (False, {}, "always")
    assert takeover in job.takeover
    assert [finding in each.message for each in job.findings] == [True] * bool(finding)


def test_jobs_that_are_not_kuberays_need_no_setting():
    assert report_on("Running", {"observedGeneration": 1}).ray_jobs_run is None
    assert report_on("", managedBy="kueue.x-k8s.io/multikueue").ray_jobs_run is None


def test_a_cron_job_makes_up_one_run_unless_it_is_refused():
    bodies = [cron_manifest(schedule, metadata=STORED) for schedule in ("@hourly", "@never")]
    report = build_preflight_report(Survey(cron_jobs=bodies, now=NOW + 1), BuildOptions())
    late, refused = (job.findings[0].message for job in report.ray_cron_jobs)
    assert f"only that of {timestamp(NOW)}" in late and "refuses spec.schedule" in refused
