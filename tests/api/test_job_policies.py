"""The admission policies on RayJobs. test_own_fields.py has the cases that both kinds share."""

import itertools
import os
from pathlib import Path

import pytest
from requests import HTTPError

from e2e import control_plane
from e2e.harness.api import Api
from e2e.harness.ray_job import RayJob
from e2e.harness.release import CHART
from e2e.waiting import until
from raytide.api.rayjob.spec import EXTENSION_FIELDS
from raytide.meta import keys, kinds
from tests.api.test_own_fields import (
    MUTATION,
    QUEUED,
    VALUES,
    assert_counted,
    guard,
    guarded,
    wait_for_mutation,
)
from tests.api.test_own_fields import WITH_ONE as CLUSTERS
from tests.api.test_own_fields import tried as tried_cluster
from tests.factories import group, job_manifest, template
from tests.go_types import round_trip

OF_JOB = {"minReadyWorkers": 0, "reuseClusterOnRetry": True, "startErrorDeadlineSeconds": 60}
SELECTING = {"clusterSelector": {keys.CLUSTER_LABEL: "other"}}
# By the words that a refusal has for it, a RayJob with one field of each place.
WITH_ONE = {
    **{field: job_manifest(group(), **{field: OF_JOB[field]}) for field in EXTENSION_FIELDS},
    "lack: minReadyWorkers": job_manifest(minReadyWorkers=1, **SELECTING),
    "gpuProfile": job_manifest(rayClusterSpec=CLUSTERS["gpuProfile"]["spec"]),
    "autoscalerOptions.maxGPUs": job_manifest(rayClusterSpec=CLUSTERS["maxGPUs"]["spec"]),
    "headGroupSpec.gpu": job_manifest(rayClusterSpec=CLUSTERS["head.gpu"]["spec"]),
    "group gpu": job_manifest(rayClusterSpec=CLUSTERS["cost"]["spec"]),
}
_numbers = itertools.count()


@pytest.fixture(scope="module")
def refusing(plane):
    api = guarded(plane)
    until("the policies", lambda: not tried(api, cluster={"head": {"gpu": {"count": 1}}}))
    until("the policies", lambda: not tried(api, group(cost=1)))
    until("the policies", lambda: after_typed_write(api) is None)
    return api


@pytest.fixture(scope="module")
def mending(plane):
    api = guarded(plane, MUTATION)

    def mends_a_new_job():
        stored = tried(api, group(gpus=0, gpu={"count": 1}))
        workers = str(stored and groups_of(stored))
        return "hami.io/gpu" in workers and "rayStartParams" in workers

    until("the policies", mends_a_new_job)
    until("the policies", lambda: "minReadyWorkers" in (after_typed_write(api) or {}))
    return api


def tried(api, *groups, **spec):
    try:
        body = job_manifest(*groups, metadata=QUEUED, **spec)
        return api.create(kinds.RAY_JOB, body, dryRun="All")
    except HTTPError:
        return None


def after_typed_write(api):
    try:
        return finalized(api, create(api, WITH_ONE["minReadyWorkers"]))["spec"]
    except HTTPError:
        return None


def create(api, body):
    metadata = body["metadata"] | {"name": f"j{next(_numbers)}"}
    return api.create(kinds.RAY_JOB, body | {"metadata": metadata})


def edit(api, stored, patch):
    return api.patch(kinds.RAY_JOB, stored["metadata"]["name"], patch)


def groups_of(job):
    return job["spec"]["rayClusterSpec"]["workerGroupSpecs"]


def finalized(api, stored):
    """Writes all of it back with a finalizer, as a Go controller does."""
    body = round_trip(stored)
    body["metadata"]["finalizers"] = ["example.com/mine"]
    return api.replace(kinds.RAY_JOB, body)


def admitted(api, stored):
    """Patches it as Kueue does, whose types lack priority too."""
    groups = groups_of(round_trip(stored))
    for workers in groups:
        workers["template"]["metadata"] = {"labels": {"kueue.x-k8s.io/podset": "a"}}
        workers.pop("priority", None)
    spec = {"suspend": None, "rayClusterSpec": {"workerGroupSpecs": groups}}
    return edit(api, stored, {"spec": spec})


def without_templates(part):
    if isinstance(part, dict):
        return {key: without_templates(value) for key, value in part.items() if key != "template"}
    return list(map(without_templates, part)) if isinstance(part, list) else part


@pytest.mark.parametrize("words", WITH_ONE)
def test_a_typed_write_keeps_each_field_or_is_refused_with_its_name(mending, refusing, words):
    before = create(mending, WITH_ONE[words])
    specs = (job["spec"] for job in (before, finalized(mending, before), round_trip(before)))
    written, kept, dropped = map(without_templates, specs)
    assert written == kept != dropped

    with pytest.raises(HTTPError, match=f"would drop fields .*{words}"):
        finalized(refusing, create(refusing, WITH_ONE[words]))


def test_kueue_counts_a_gpu_field_and_its_admission_keeps_every_field(mending):
    own = {field: VALUES[field] for field in ("gpu", "cost", "spareReplicas", "rollingUpdate")}
    groups = [group(f"g{number}", gpus=0, priority=number, **own) for number in range(9)]
    head = {"head": {"gpu": {"count": 1}}}
    body = job_manifest(*groups, cluster=head, metadata=QUEUED, suspend=True, **OF_JOB)
    before = create(mending, body)

    after = admitted(mending, before)

    assert without_templates(after["spec"]) | {"suspend": True} == without_templates(before["spec"])
    cluster = after["spec"]["rayClusterSpec"]
    assert_counted({"metadata": {"name": "c"} | QUEUED, "spec": cluster})
    assert all(g["rayStartParams"] == {} for g in (cluster["headGroupSpec"], *groups_of(after)))


def test_without_mutation_a_queued_job_is_refused_only_what_kueue_would_lose_or_miss(refusing):
    with pytest.raises(HTTPError, match="Kueue's writes would drop"):
        create(refusing, job_manifest(group(cost=1), metadata=QUEUED))
    head = {"gpu": {"count": 2}}
    with pytest.raises(HTTPError, match=r"Add \{hami.io/gpu: 2\}"):
        create(refusing, job_manifest(cluster={"head": head}, metadata=QUEUED))

    cluster = {"head": head | {"template": template({"hami.io/gpu": 2})}, "gangScheduling": {}}
    body = job_manifest(group(), cluster=cluster, metadata=QUEUED, suspend=True, **OF_JOB)
    spec = admitted(refusing, create(refusing, body))["spec"]
    assert OF_JOB.items() <= spec.items() and "gangScheduling" in spec["rayClusterSpec"]


@pytest.mark.parametrize("api", ["mending", "refusing"])
def test_a_field_or_the_whole_cluster_can_be_removed_on_purpose(request, api):
    api, cluster = request.getfixturevalue(api), {"gangScheduling": {}}
    body = round_trip(job_manifest(group(), metadata=QUEUED))
    body["spec"]["rayClusterSpec"] |= cluster
    body["spec"] |= OF_JOB
    stored = create(api, body)

    spec = edit(api, stored, {"spec": {"minReadyWorkers": None}})["spec"]
    assert "minReadyWorkers" not in spec
    assert "rayClusterSpec" not in edit(api, stored, {"spec": {"rayClusterSpec": None}})["spec"]
    with_gpu = job_manifest(cluster={"head": {"gpu": {"count": 0}}})["spec"]
    assert "rayClusterSpec" in edit(api, stored, {"spec": with_gpu})["spec"]


@pytest.mark.parametrize("options", [(), (MUTATION,)], ids=["refusing", "mending"])
def test_the_operator_makes_a_queued_jobs_cluster_and_suspends_its_groups(new_tenant, options):
    api = new_tenant("--ray-jobs=always").api
    workers = group(replicas=1, cost=2, gpu={"count": 1})
    rule = {"policy": "DeleteWorkers", "condition": {"jobDeploymentStatus": "Failed"}}
    body = job_manifest(workers, metadata=QUEUED, deletionStrategy={"deletionRules": [rule]})
    body["spec"]["suspend"] = True
    job = RayJob(api, body).create()
    guard(api, *options)
    if options:
        wait_for_mutation(api)
    else:
        until("the policies", lambda: not tried_cluster(api, group(cost=1)))

    job.edit(suspend=False, preRunningDeadlineSeconds=2)

    cluster = job.cluster()
    until("its workers to be suspended", lambda: cluster.group().get("suspend"))
    assert QUEUED["labels"].items() <= cluster.body()["metadata"]["labels"].items()
    assert cluster.group()["cost"] == 2


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("KUBERAY_CRDS"), reason="KUBERAY_CRDS is not set")
def test_the_policies_install_without_the_crds_and_do_kuberays_jobs_no_harm(tier):
    with tier("API"), control_plane.running() as plane:
        notes = Api(plane.env).helm("install", "raytide", CHART, "--skip-crds", "--dry-run=server")
        assert "raytide crd rayjob raycronjob rayservice | kubectl apply -f -" in notes
        assert "\n\nIf you installed with --skip-crds, Kubernetes has no CRD" in notes
        apis = [guarded(plane), guarded(plane, MUTATION)]
        crd = Path(os.environ["KUBERAY_CRDS"]) / "ray.io_rayjobs.yaml"
        apis[0].kubectl("apply", "--server-side", f"--filename={crd}")
        until("the policies", lambda: "rayStartParams" in str(tried(apis[1], group())))

        bare = {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": QUEUED}
        for api in apis:
            stored = create(api, job_manifest(group(), metadata=QUEUED, suspend=True))
            assert "suspend" not in finalized(api, admitted(api, stored))["spec"]
            assert finalized(api, create(api, job_manifest(metadata=QUEUED, **SELECTING)))
            assert edit(api, create(api, bare), {"metadata": {"labels": {"a": "b"}}})
