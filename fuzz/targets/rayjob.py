"""A RayJob, through to its cluster, its request to Ray and its other objects."""

import json

from fuzz.choices import Choices
from fuzz.edits import edited
from raytide.build.options import BuildOptions
from raytide.build.rayjob import children, pods
from raytide.build.rayjob.request import is_submitted_by_its_job, job_request
from raytide.meta.base import Json
from raytide.validation.rayjob import parse_job

_POD = {"spec": {"containers": [{"name": "ray", "image": "ray"}]}}
_SUBMITTER = {
    "metadata": {"labels": {"a": "b"}, "annotations": {"c": "d"}},
    "spec": {
        "containers": [{"name": "a", "env": [{"name": "A", "value": "b"}], "args": ["c"]}],
        "volumes": [{"name": "code"}],
        "imagePullSecrets": [{"name": "pull"}],
    },
}
_RULE = {"policy": "DeleteCluster", "condition": {"jobStatus": "FAILED", "ttlSeconds": 5}}
_SPEC = {
    "entrypoint": "python main.py $A",
    "metadata": {"team": "a"},
    "entrypointNumGpus": 0.5,
    "entrypointResources": '{"licence": 1}',
    "jobId": "first",
    "submissionMode": "K8sJobMode",
    "submitterPodTemplate": _SUBMITTER,
    "submitterConfig": {"backoffLimit": 1},
    "backoffLimit": 2,
    "activeDeadlineSeconds": 60,
    "deletionStrategy": {"deletionRules": [_RULE]},
    "rayClusterSpec": {"headGroupSpec": {"template": _POD}, "networkPolicy": {"mode": "DenyAll"}},
}
_YAML = (
    *("env_vars:", "working_dir:", "pip:", "py_modules:", "conda:", "packages:", "<<:", "? "),
    *(" ", "\n", "\n  ", "- ", "[", "]", "{", "}", ",", "'", '"', "|", "---\n", "%YAML 1.1\n"),
    *("&a ", "*a", "!!str ", "!x ", "A: b", "1e999", "0x_", "~", ".nan", "\\ud800", "./code"),
)


def seeds() -> list[bytes]:
    return [b"\0"]


def check(data: bytes) -> None:
    """Checks that an edited RayJob has errors that name fields, or that its objects are built."""
    choices = Choices(data)
    runtime_env = choices.joined(_YAML) if choices.below(3) == 1 else "env_vars: {B: $A}"
    spec = edited(_SPEC | {"runtimeEnvYAML": runtime_env}, choices)
    job = parse_job({"metadata": {"name": "train"}, "spec": spec})
    assert not (job.errors and len(data) <= 1 and not any(data)), "a sound job is refused"
    for error in job.errors:
        assert error.field.startswith(("spec", "metadata")) and 0 < len(error.cause) <= 400
    ids: Json = {"submission_id": "id", "address": "head:8265"}
    attempt = pods.Attempt(
        job=job, options=BuildOptions(), key="k", head_pod={"metadata": {}, **_POD}, **ids
    )
    # A job that runs gets these two whatever has been edited.
    objects: list[Json] = [pods.log_job(attempt), pods.agent_pod(attempt, "agent")]
    is_submitted_by_its_job(job)
    if not job.errors:
        request = job_request(job, attempt="k", number=1, **ids)
        objects += (request, pods.submitting_job(attempt, request, "session"))
        objects += [] if job.selected_cluster else [children.ray_cluster(job, "train-abcde")]
    assert len(json.dumps(objects)) < 2**24, "a small spec makes huge objects"
