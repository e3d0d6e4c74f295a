"""`raytide render` on RayJobs and RayCronJobs."""

import json
import os
from pathlib import Path

import pytest
import yaml

from raytide.meta import keys, names
from tests.cron_jobs import cron_manifest
from tests.factories import group, manifest
from tests.unit.cli.commands.test_render import objects, render, run

SAMPLES = sorted(Path(os.environ.get("KUBERAY_SAMPLES") or os.devnull).glob("rayjobs/*.yaml"))


def job(**spec):
    fields = {"entrypoint": "true", "rayClusterSpec": manifest(group(gpus=0))["spec"], **spec}
    head = {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "train"}}
    return head | {"spec": {key: value for key, value in fields.items() if value is not None}}


def named(result, kind):
    return [item["metadata"]["name"] for item in objects(result, kind)]


def commands(pod):
    return [container["command"][0] for container in pod["spec"]["containers"]]


def test_a_job_has_its_cluster_with_pods_and_an_agent_a_service_and_a_job():
    result = render(job(entrypointNumCpus=0.5))

    (head, _), (submitter,) = objects(result, "Pod"), objects(result, "Job")
    assert result.stderr == ""
    assert named(result, "RayCluster") == ["train-xxxxx"]
    assert named(result, "Service") == ["train-xxxxx-head-svc", "train-head-svc"]
    assert names.job_agent("train") in named(result, "Role")
    assert names.AGENT_PROGRAM in commands(head)
    assert commands(submitter["spec"]["template"]) == [names.LOG_PROGRAM]


def test_a_job_on_a_running_cluster_has_only_its_agent_and_perhaps_a_submitter():
    shared = {"clusterSelector": {keys.CLUSTER_LABEL: "shared"}, "rayClusterSpec": None}
    over_http = render(job(submissionMode="HTTPMode", **shared))
    uploading = render(job(runtimeEnvYAML="working_dir: /code", **shared))

    assert named(over_http, "Pod") == ["train-agent-xxxxx"]
    assert not any(objects(over_http, kind) for kind in ("Job", "RayCluster", "Service"))
    assert commands(objects(uploading, "Job")[0]["spec"]["template"]) == ["python"]


def test_a_cron_job_has_one_run():
    result = render(cron_manifest(jobMetadata={"labels": {"team": "a"}}))
    assert (named(result, "RayJob"), result.stderr) == (["nightly-0"], "")
    assert objects(result, "RayCluster")[0]["metadata"]["labels"]["team"] == "a"


BAD_CLUSTER = {"rayClusterSpec": manifest(group(minReplicas=3, maxReplicas=1))["spec"]}
FLAG = {"rayClusterSpec": manifest(head={"rayStartParams": {"num_cpus": "0"}})["spec"]}


@pytest.mark.parametrize(
    ("body", "severity", "field"),
    [
        (job(entrypointNumGpus="1"), "error", "spec.entrypointNumGpus"),
        (job(submissionMode="Http"), "error", "spec.submissionMode"),
        (job(**BAD_CLUSTER), "error", "spec.rayClusterSpec.workerGroupSpecs[0].minReplicas"),
        (job() | {"kind": "Rayjob"}, "error", "kind"),
        (job(backofLimit=1), "warning", "spec.backofLimit"),
        (job(suspend=True), "warning", "spec.suspend"),
        (job(**FLAG), "warning", "spec.rayClusterSpec.headGroupSpec.rayStartParams.num_cpus"),
        (cron_manifest("61 * * * *"), "error", "spec.schedule"),
        (cron_manifest() | {"apiVersion": "ray.io/v1alpha1"}, "error", "apiVersion"),
        (cron_manifest(job={"backoffLimit": -1}), "error", "spec.jobTemplate.backoffLimit"),
        (cron_manifest(job={"entrypoint": "a; b"}), "warning", "spec.jobTemplate.entrypoint"),
    ],
)
def test_a_problem_is_shown_once_with_its_line(body, severity, field):
    result, lines = render(body), yaml.safe_dump(body, sort_keys=False).splitlines()

    (problem,) = result.stderr.splitlines()
    label, place, path, _ = problem.split(": ", 3)
    assert (label, path, result.exit_code) == (severity, field, int(severity == "error"))
    assert f"{field.rpartition('.')[2]}:" in lines[int(place.rpartition(":")[2]) - 1]


def test_a_job_needs_a_name_or_the_start_of_one():
    assert "metadata.name: is needed" in render(job() | {"metadata": {}}).stderr
    generated = render(job() | {"metadata": {"generateName": "train-"}})
    assert named(generated, "Job") == ["train-xxxxx"]


def test_the_groups_of_jobs_count_towards_a_files_limit():
    many = {"rayClusterSpec": manifest(*(group(f"g{n}") for n in range(500)))["spec"]}
    text = json.dumps(job(**many)) + json.dumps(cron_manifest(job=many))
    assert "more than 1,000 groups" in run("render", "-", stdin=text).stderr


@pytest.mark.skipif(not SAMPLES, reason="needs samples: set KUBERAY_SAMPLES")
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_kuberays_samples_render(sample):
    result = run("render", sample, "-o", "json")
    assert result.exit_code == 0, result.stderr
    assert objects(result, "Pod") and "unknown field" not in result.stderr
