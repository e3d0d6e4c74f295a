"""The manual's recipe and health check, under Argo CD's own controller."""

import contextlib
import copy
import time
from datetime import datetime

import pytest
import yaml

from e2e import control_plane, paths, peers
from e2e.harness.ray_job import RayJob
from e2e.harness.ray_service import RayService, serve_config
from e2e.peers import argocd
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide.protocol.scale_request import GroupRequest, ScaleRequest, scale_request_patch
from raytide.validation.raycluster import parse_cluster
from tests.api.conftest import Tenant, TestedCluster
from tests.api.kubelet import Kubelet
from tests.api.test_own_fields import MUTATION, QUEUED, guarded, wait_for_mutation
from tests.api.test_rayjobs import report
from tests.api.test_service_policies import service_manifest
from tests.cron_jobs import cron_manifest
from tests.docs.blocks import blocks
from tests.factories import group, job_manifest, manifest, template

RECIPE, HEALTH_CHECK = (
    yaml.safe_load(text) for page, text in blocks("yaml") if page == "argocd.md"
)
STATED = {"replicas": 1, "scaleStrategy": {"workersToDelete": []}}


@pytest.fixture(scope="module")
def plane(tier):
    """Its own, since Argo CD watches every object in it."""
    try:
        argocd.check_supplied()
    except peers.Missing as reason:
        pytest.skip(str(reason))
    with tier("API"), control_plane.running(audit=True, crds=[paths.ROOT / "crds"]) as running:
        yield running


@pytest.fixture(scope="module")
def argo(plane):
    with argocd.running(plane, HEALTH_CHECK["data"]) as running:
        yield running


@pytest.fixture(scope="module")
def tenant(plane, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Tenant(plane, tmp_path_factory.mktemp("tenant"), stack)


def deploy(argo, cluster, workers, recipe=RECIPE):
    application = argo.deploy(cluster.manifest, cluster.api.namespace, recipe)
    cluster.run_all(workers)
    assert state(application) == ("Synced", "Healthy")
    return application


def state(application):
    status = application.refresh()
    return status["sync"]["status"], status["health"]["status"]


def push(application, cluster):
    application.wait_for_sync(application.commit(cluster.manifest))


def order(cluster, orders):
    """Sends the autoscaler's own patch."""
    patch = scale_request_patch(parse_cluster(cluster.body()), orders)
    cluster.api.patch(kinds.RAY_CLUSTER, cluster.name, patch)


@contextlib.contextmanager
def stopped(operator):
    operator.kill()
    try:
        yield
    finally:
        operator.start()


@pytest.mark.parametrize("fields", [{}, STATED], ids=["replicas left out", "replicas stated"])
def test_a_scale_up_is_no_difference_and_outlasts_an_edit(argo, tenant, fields):
    templated = template({"cpu": 0.5}, env=None, metadata={"annotations": None})
    cluster = tenant.cluster(
        group("a", minReplicas=1, maxReplicas=5, priority=1, **fields),
        group("b", template=templated, **fields | {"replicas": 0} if fields else {}),
        autoscaled=True,
    )
    application = deploy(argo, cluster, 1)
    before = application.body()["status"]
    # The health check compares times, which have whole seconds.
    synced = datetime.fromisoformat(before["operationState"]["finishedAt"]).timestamp()
    until("the next second", lambda: time.time() > synced + 1)

    order(cluster, ScaleRequest({"a": GroupRequest(3)}))
    workers = cluster.wait_for_workers(3)
    assert state(application) == ("Synced", "Healthy")
    cluster.run_all(3)
    with stopped(tenant.operator):
        orders = ScaleRequest(
            {"a": GroupRequest(4, frozenset({"gone"}))}, drained=frozenset({"gone"})
        )
        order(cluster, orders)
        assert state(application) == ("Synced", "Healthy")
    after = application.body()["status"]
    assert after["operationState"] == before["operationState"]
    assert after["health"]["lastTransitionTime"] == before["health"]["lastTransitionTime"]

    a, _ = cluster.manifest["spec"]["workerGroupSpecs"]
    a |= {"maxReplicas": 9, "template": template({"cpu": 2})}
    del a["priority"]
    cluster.manifest["spec"]["workerGroupSpecs"] = [group("c", minReplicas=1), a]
    push(application, cluster)

    edited = parse_cluster(cluster.body())
    assert [g.name for g in edited.workers] == ["c", "a"]
    live = edited.group("a")
    assert (live.max_replicas, live.priority, live.template) == (9, 0, a["template"])
    assert scale_request_patch(edited, orders) == []
    cluster.run_all(5)
    assert workers.keys() < cluster.workers().keys()
    assert state(application) == ("Synced", "Healthy")


def test_an_edit_that_only_removes_something_arrives(argo, tenant):
    pods = template(spec={"nodeSelector": {"zone": "a", "pool": "b"}})
    cluster = tenant.cluster(group("a", template=pods), group("b", replicas=0), autoscaled=True)
    application = deploy(argo, cluster, 0)
    order(cluster, ScaleRequest({"a": GroupRequest(1), "b": GroupRequest(1)}))

    del pods["spec"]["nodeSelector"]["pool"]
    push(application, cluster)
    assert cluster.group()["template"] == pods

    del cluster.manifest["spec"]["workerGroupSpecs"][1]
    push(application, cluster)
    assert [(g.name, g.replicas) for g in parse_cluster(cluster.body()).workers] == [("a", 1)]
    assert state(application)[0] == "Synced"


def test_a_stated_count_that_the_autoscaler_never_changed_loses_no_pod(argo, tenant):
    cluster = tenant.cluster(group(replicas=2), autoscaled=True)
    application = deploy(argo, cluster, 2)
    workers = cluster.workers().keys()
    cluster.manifest["spec"]["workerGroupSpecs"][0]["maxReplicas"] = 9
    push(application, cluster)
    cluster.wait_for("Ready")
    assert (cluster.group()["replicas"], cluster.workers().keys()) == (0, workers)
    assert state(application) == ("Synced", "Healthy")


def test_without_autoscaling_replicas_comes_from_git_and_health_follows_an_edit(argo, tenant):
    cluster = tenant.cluster(group(replicas=1))
    application = deploy(argo, cluster, 1)
    (workers,) = cluster.manifest["spec"]["workerGroupSpecs"]
    workers["replicas"] = 2
    with stopped(tenant.operator):
        push(application, cluster)
        assert state(application) == ("Synced", "Progressing")
    cluster.run_all(2)
    assert state(application) == ("Synced", "Healthy")

    workers["rayStartParams"] = {"num-gpus": "half"}
    push(application, cluster)
    cluster.wait_for("SpecValid", "False")
    assert state(application) == ("Synced", "Degraded")


def test_an_idle_cluster_stays_suspended(argo, tenant):
    cluster = tenant.cluster(group(), autoscaled=True, idleSuspend=False)
    application = deploy(argo, cluster, 0)
    order(cluster, ScaleRequest({}, idle_policy="Suspend"))
    cluster.manifest["spec"]["workerGroupSpecs"][0]["maxReplicas"] = 9
    push(application, cluster)
    cluster.wait_for("RayClusterSuspended")
    assert cluster.group()["maxReplicas"] == 9
    assert state(application) == ("Synced", "Suspended")


def test_the_limits_that_are_added_for_kueue_are_no_difference(argo, plane):
    api = guarded(plane, MUTATION)
    wait_for_mutation(api)
    workers = group(gpus=0, gpu={"count": 1}, replicas=1)
    body = manifest(workers, name="queued", metadata=QUEUED, autoscaled=True)
    cluster = TestedCluster(api, body, plane.audit_log)
    application = argo.deploy(body, api.namespace, RECIPE)
    cluster.edit({"suspend": False})  # as Kueue admits it
    order(cluster, ScaleRequest({"gpu": GroupRequest(3)}))
    assert state(application)[0] == "Synced"

    workers["gpu"]["count"] = 2
    push(application, cluster)

    live = cluster.group()
    limits = live["template"]["spec"]["containers"][0]["resources"]["limits"]
    assert (limits["hami.io/gpu"], live["replicas"], state(application)[0]) == ("2", 3, "Synced")


def test_ignoring_the_live_replicas_keeps_edits_from_arriving(argo, tenant):
    """The manual warns of this."""
    recipe = copy.deepcopy(RECIPE)
    (rule,) = recipe["spec"]["ignoreDifferences"]
    rule["jqPathExpressions"] = [".spec.workerGroupSpecs[]?.replicas"]
    cluster = tenant.cluster(group(replicas=1, maxReplicas=5), autoscaled=True)
    application = deploy(argo, cluster, 1, recipe)
    cluster.manifest["spec"]["workerGroupSpecs"][0]["maxReplicas"] = 9
    push(application, cluster)
    assert (cluster.group()["maxReplicas"], state(application)[0]) == (5, "OutOfSync")


def wait_for_health(application, health):
    until(f"it to be {health}", lambda: state(application) == ("Synced", health))


@pytest.mark.parametrize(("result", "health"), [("SUCCEEDED", "Healthy"), ("FAILED", "Degraded")])
def test_a_jobs_health_follows_it_to_its_end(argo, tenant, result, health):
    job = RayJob(tenant.api, job_manifest(name=result.lower(), submissionMode="HTTPMode"))
    spec = job.manifest["spec"]
    spec["runtimeEnvYAML"] = "["
    application = argo.deploy(job.manifest, tenant.api.namespace, RECIPE)
    wait_for_health(application, "Degraded")

    spec |= {"runtimeEnvYAML": "{}", "suspend": True}
    push(application, job)
    wait_for_health(application, "Suspended")

    spec["suspend"] = False
    push(application, job)
    Kubelet(tenant.api).run(job.cluster().head())
    job.wait_for("Running")
    assert state(application) == ("Synced", "Progressing")

    report(job, status=result)
    wait_for_health(application, health)


def test_a_cron_jobs_health_follows_its_schedule(argo, tenant):
    body = cron_manifest("0 0 1 1 *", startingDeadlineSeconds=1)
    application = argo.deploy(body, tenant.api.namespace, RECIPE)
    wait_for_health(application, "Healthy")

    for edit, health in (
        ({"suspend": True}, "Suspended"),
        ({"schedule": "often"}, "Degraded"),
        ({"schedule": "0 0 1 1 *", "suspend": False}, "Healthy"),
    ):
        body["spec"] |= edit
        application.wait_for_sync(application.commit(body))
        wait_for_health(application, health)

    long_ago = {"status": {"lastScheduleTime": "2020-01-01T00:00:00Z"}}
    tenant.api.patch(kinds.RAY_CRON_JOB, "nightly", long_ago, "status")
    wait_for_health(application, "Degraded")


def test_what_the_operator_writes_on_a_service_is_no_drift(argo, tenant):
    """test_argocd_health.py has the health of each state."""
    service = RayService(tenant.api, service_manifest(group(), serveConfigV2="["))
    application = argo.deploy(service.manifest, tenant.api.namespace, RECIPE)
    wait_for_health(application, "Degraded")

    service.manifest["spec"] |= {"serveConfigV2": serve_config(), "suspend": True}
    push(application, service)
    wait_for_health(application, "Suspended")

    with stopped(tenant.operator):
        # As under KubeRay's CRD.
        annotations = {keys.STATUS_ANNOTATION: "{}"}
        tenant.api.patch(
            kinds.RAY_SERVICE, service.name, {"metadata": {"annotations": annotations}}
        )
        assert state(application) == ("Synced", "Suspended")
        service.manifest["spec"]["suspend"] = False
        push(application, service)
        assert state(application) == ("Synced", "Progressing")
        metadata = service.body()["metadata"]
        assert metadata["finalizers"] == [keys.SERVICE_FINALIZER]
        assert annotations.items() <= metadata["annotations"].items()

    service.wait_for("ApplicationsRunning", "HeadNotReady", timeout=60)
    assert state(application) == ("Synced", "Progressing")
