"""RayJobs on a real API server. A test stands in for the kubelet and the agent."""

import contextlib
import json

import pytest
import yaml
from requests import HTTPError

from e2e import control_plane, paths
from e2e.commands import CommandError
from e2e.harness.api import Api
from e2e.harness.ray_job import RayJob
from e2e.kubectl import wait_for_crds
from e2e.waiting import until
from raytide.meta import keys, kinds, names
from raytide.protocol.agent import REPORT_KEY, read_orders
from raytide.validation.raycronjob import parse_cron_job
from raytide.validation.rayjob import parse_job
from tests.api.conftest import Tenant
from tests.api.kubelet import Kubelet
from tests.api.test_kuberay_samples import DRY_RUN, SAMPLES, needs_samples
from tests.factories import group, job_manifest, template


def start(api, manifest):
    """Creates a RayJob, runs its cluster's Pods, and returns it once it is Running."""
    job = RayJob(api, manifest).create()
    cluster = job.cluster()
    wanted = sum(
        g["replicas"] for g in manifest["spec"]["rayClusterSpec"].get("workerGroupSpecs", ())
    )
    Kubelet(api).run(cluster.head(), *cluster.wait_for_workers(wanted))
    job.wait_for("Running")
    return job, cluster


def report(job, **fields):
    """Writes the agent's report, with the agent's own rights."""
    agent, api = names.job_agent(job.name), job.api

    def order():
        orders = read_orders(api.get(kinds.CONFIG_MAP, names.agent_orders(agent)))
        return orders and orders.job

    text = json.dumps({"job": {"attempt": until("orders", order).attempt, **fields}})
    as_agent(
        job,
        "patch",
        "configmap",
        names.agent_report(agent),
        "--patch",
        json.dumps({"data": {REPORT_KEY: text}}),
    )


def as_agent(job, *words):
    account = f"system:serviceaccount:{job.api.namespace}:{names.job_agent(job.name)}"
    return job.api.kubectl(*words, f"--as={account}")


@needs_samples
def test_kuberays_samples_are_accepted(api):
    samples = sorted(SAMPLES.glob("rayjobs/*.yaml"))
    parsers = {kinds.RAY_JOB: parse_job, kinds.RAY_CRON_JOB: parse_cron_job}
    accepted = set()
    for sample in samples:
        for body in filter(None, yaml.safe_load_all(sample.read_text())):
            for kind in (kind for kind in parsers if kind.name == body["kind"]):
                body["metadata"].pop("namespace", None)
                assert parsers[kind](api.create(kind, body, **DRY_RUN)).errors == (), sample.name
                accepted.add(sample)
    assert accepted == set(samples) and samples


def test_the_crd_serves_v1alpha1_and_refuses_only_what_kuberays_does(api):
    api.apply(job_manifest(name="a" * 48, runtimeEnvYAML="[") | {"apiVersion": "ray.io/v1alpha1"})
    assert api.get(kinds.RAY_JOB, "a" * 48)["spec"]["submissionMode"] == "K8sJobMode"
    rule = {"policy": "DeleteSelf", "condition": {}}
    for fields, words in (
        ({"managedBy": "example.com/other"}, "managedBy"),
        ({"deletionStrategy": {"onSuccess": {}}}, "both onSuccess and onFailure"),
        ({"deletionStrategy": {"deletionRules": [rule]}}, "either jobStatus or"),
        ({"submitterPodTemplate": template(env=[{"name": "A", "value": 1}])}, "env"),
    ):
        with pytest.raises(HTTPError, match=words):
            api.create(kinds.RAY_JOB, job_manifest(**fields))


def test_a_job_runs_with_the_charts_rights_and_its_agent_has_no_others(tenant):
    api, fields = tenant.api, {"shutdownAfterJobFinishes": True, "name": "rights"}
    job, cluster = start(api, job_manifest(group(replicas=2), **fields))
    report(job, status="RUNNING")
    until("its Job", lambda: api.get(kinds.JOB, job.name))
    until("its Service", lambda: api.get(kinds.SERVICE, "rights-head-svc"))
    orders = names.agent_orders(names.job_agent(job.name))
    assert orders in as_agent(job, "get", "configmaps", f"--field-selector=metadata.name={orders}")
    for words in (
        ("patch", "configmap", orders, "--patch={}"),
        ("get", "configmaps"),
        ("get", "secret", cluster.name),
        ("get", "rayjob", job.name),
    ):
        with pytest.raises(CommandError, match="orbidden"):
            as_agent(job, *words)

    report(job, status="SUCCEEDED")
    cluster.wait_until_workers_are_gone()
    assert cluster.head() and job.status()["jobDeploymentStatus"] == "Running"
    api.delete(kinds.RAY_JOB, job.name)
    until("its cluster and Job to go", lambda: not (cluster.body() or api.get(kinds.JOB, job.name)))


def test_a_strangers_job_of_the_same_name_is_left_alone_and_the_rayjob_still_ends(tenant):
    api, pod = tenant.api, template(spec={"restartPolicy": "Never"})
    stranger = api.create(kinds.JOB, {"metadata": {"name": "taken"}, "spec": {"template": pod}})
    job, _ = start(api, job_manifest(name="taken"))
    report(job, status="RUNNING")
    until(
        "the cause",
        lambda: "does not belong" in job.condition("ResourceFailure").get("message", ""),
    )
    job.edit(suspend=True)
    job.wait_for("Suspended")
    assert api.get(kinds.JOB, "taken")["metadata"]["uid"] == stranger["metadata"]["uid"]


def test_a_multikueue_job_is_not_touched(tenant):
    theirs = RayJob(tenant.api, job_manifest(name="theirs", managedBy=names.MULTIKUEUE)).create()
    RayJob(tenant.api, job_manifest(name="later", suspend=True)).create().wait_for("Suspended")
    assert "finalizers" not in theirs.body()["metadata"]
    assert "jobDeploymentStatus" not in theirs.status()


@pytest.mark.slow
def test_without_the_new_crds_clusters_are_served_and_jobs_once_they_are_applied(tier, tmp_path):
    crds = paths.ROOT / "crds"
    with (
        tier("API"),
        control_plane.running(audit=True, crds=[crds / "ray.io_rayclusters.yaml"]) as plane,
        contextlib.ExitStack() as stack,
    ):
        tenant = Tenant(plane, tmp_path, stack)
        assert tenant.create(group(replicas=1)).wait_for_workers(1)
        assert "raytide crd rayjob | kubectl apply -f -" in tenant.operator.log()
        Api(plane.env).kubectl("apply", "--filename", crds)
        wait_for_crds(tenant.api.kubectl)
        cluster = RayJob(tenant.api, job_manifest()).create().cluster()
        assert (
            cluster.head() and keys.JOB_UID_ANNOTATION in cluster.body()["metadata"]["annotations"]
        )
