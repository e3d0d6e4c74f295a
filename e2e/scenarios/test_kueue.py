"""RayClusters in the queues of Kueue's real manager."""

import json

import pytest
from requests import HTTPError

from e2e import peers
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.why import wait_until_why_says, why
from e2e.scenarios.manifests import group, pod_template, ray_cluster
from e2e.scenarios.schedulers import running_or_skip
from e2e.waiting import until
from raytide.meta import keys, kinds

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

GPU = "hami.io/gpu"
OWN = {"cost": 2, "priority": 3, "rollingUpdate": {"maxUnavailable": 1}}
# The sandbox has no HAMi, and its device plugin serves the default scheduler.
PROFILE = {"schedulerName": ""}
ELASTIC = {"kueue.x-k8s.io/elastic-job": "true"}
HOLD = "test.raytide.io/hold"
FORMS = {
    "gpu field": lambda: (group(gpus=0, gpu={"count": 1}, **OWN), {}),
    "raw limits": lambda: (
        group(),
        {keys.SPEC_ANNOTATION: json.dumps({"workerGroupSpecs": [{"groupName": "gpu", **OWN}]})},
    ),
}


@pytest.fixture(scope="module")
def kueue(kubernetes, release):
    with running_or_skip(peers.kueue.running(kubernetes)) as running:
        running.apply("WorkloadPriorityClass", {"name": "urgent"}, value=100)
        yield running


def add_to_queue(manifest, *, annotations=None, **labels):
    manifest["metadata"]["labels"] = {keys.KUEUE_QUEUE_LABEL: "team", **labels}
    manifest["metadata"]["annotations"] = annotations or {}
    return manifest


def with_quota(kueue, gpus):
    def before(api):
        kueue.cluster_queue(api.namespace, {"cpu": 100, "memory": "100Gi", GPU: gpus})
        kueue.local_queue(api.namespace, "team", api.namespace)

    return before


def longest_wait(cluster):
    return max(
        wait["seconds"]
        for wait in json.loads(why(cluster.api, cluster.name, "-o", "json"))["waiting"]
    )


def gated_workers(cluster):
    return [name for name, pod in cluster.workers().items() if pod["spec"].get("schedulingGates")]


def urgent_cluster_beside(cluster):
    """Returns a cluster of higher priority that takes two GPUs of quota and never starts."""
    pods = pod_template({GPU: 1}, spec={"nodeSelector": {"nowhere": "true"}})
    manifest = ray_cluster(
        "none", group(replicas=1, template=pods), template=pods, autoscaled=False
    )
    manifest["metadata"]["name"] = "rival"
    return RayCluster(
        cluster.api, add_to_queue(manifest, **{"kueue.x-k8s.io/priority-class": "urgent"})
    )


@pytest.mark.parametrize("form", FORMS)
def test_an_elastic_cluster_is_admitted_scaled_preempted_and_admitted_again(
    kueue, deployed, ray_image, form
):
    workers, annotations = FORMS[form]()
    options = {"fallbackAfterSeconds": 1, "idleTimeoutSeconds": 600}
    manifest = ray_cluster(
        ray_image, workers, group("other"), autoscalerOptions=options, gpuProfile=PROFILE
    )
    add_to_queue(manifest, annotations=ELASTIC | annotations)
    with deployed(manifest, before=with_quota(kueue, 1)) as cluster:
        queue, pods = cluster.api.namespace, History(cluster.api, kinds.POD)
        stated = {field: cluster.group().get(field) for field in workers.keys() & {*OWN, "gpu"}}
        assert all(stated.values())
        cluster.wait_for("Admitted")
        cluster.apply("--server-side", "--force-conflicts")

        with Driver(cluster) as driver:
            driver("submit('a', num_gpus=1) and wait_for_running(1)")
            until("the GPU to be counted", lambda: kueue.usage(queue)[GPU] == "1")

            driver("submit('b', num_gpus=1)")
            (waiting,) = until("a gated worker", lambda: gated_workers(cluster))
            wait_until_why_says(
                cluster.api, "SchedulingGated", "LocalQueue team", f"quota for {GPU}"
            )
            # By then, a worker that failed to be scheduled would have cost its group the work.
            until("the work to have waited", lambda: longest_wait(cluster) >= 5)
            assert gated_workers(cluster) == [waiting] and not cluster.workers("other")

            kueue.cluster_queue(queue, {"cpu": 100, "memory": "100Gi", GPU: 2})
            assert driver("wait_for_running(2)")["b"]["pod"] == waiting
            until("both GPUs to be counted", lambda: kueue.usage(queue)[GPU] == "2")
        assert len(pods.names("ADDED")) == 2

        cluster.api.patch(kinds.POD, waiting, {"metadata": {"finalizers": [HOLD]}})
        rival = urgent_cluster_beside(cluster)
        rival.apply()
        until("all other Pods to go", lambda: list(cluster.pods(terminating=True)) == [waiting])
        cluster.wait_for("RayClusterSuspending")
        assert cluster.status()["state"] == "ready"
        assert kueue.usage(queue)[GPU] == "2" and rival.body()["spec"]["suspend"]

        cluster.api.patch(kinds.POD, waiting, {"metadata": {"finalizers": None}})
        rival.wait_for("Admitted")
        assert cluster.group()["replicas"] == 0

        # With no workers it needs no GPU, so it does not have to wait for its rival.
        cluster.wait_for("Ready")
        cluster.api.delete(kinds.RAY_CLUSTER, rival.name)
        with Driver(cluster) as driver:
            (ran,) = driver("submit('c', num_gpus=1) and wait_for_running(1)").values()
        assert ran["pod"] in cluster.workers("gpu")
        until("the GPU to be counted again", lambda: kueue.usage(queue)[GPU] == "1")
        assert {field: cluster.group().get(field) for field in stated} == stated
        limits = cluster.workers()[ran["pod"]]["spec"]["containers"][0]["resources"]["limits"]
        assert limits[GPU] == "1"


def test_a_fixed_cluster_waits_whole_and_survives_being_applied_again(kueue, deployed, ray_image):
    workers = group(gpus=0, gpu={"count": 1}, replicas=1)
    spec = {"gpuProfile": PROFILE, "upgradeStrategy": {"type": "Recreate"}}
    manifest = add_to_queue(ray_cluster(ray_image, workers, autoscaled=False, **spec))
    with deployed(manifest, before=with_quota(kueue, 0), wait=False) as cluster:
        wait_until_why_says(cluster.api, "Suspended", "LocalQueue team", f"quota for {GPU}")
        assert "spec.suspend" not in why(cluster.api) and not cluster.pods()

        with_quota(kueue, 1)(cluster.api)
        cluster.wait_for("Ready")
        assert kueue.usage(cluster.api.namespace)[GPU] == "1"

        before = cluster.pods().keys()
        cluster.apply()
        cluster.wait_for("PodsUpToDate")
        assert cluster.pods().keys() == before and not cluster.body()["spec"]["suspend"]
        assert (
            cluster.group()["template"]["spec"]["containers"][0]["resources"]["limits"][GPU] == "1"
        )


def test_a_preemption_during_a_scale_up_still_frees_the_gpus(kueue, deployed, ray_image):
    manifest = add_to_queue(ray_cluster(ray_image, group()), annotations=ELASTIC)
    with deployed(manifest, before=with_quota(kueue, 2)) as cluster:
        with Driver(cluster) as driver:
            (ran,) = driver("submit('a', num_gpus=1) and wait_for_running(1)").values()
            driver("submit('b', 'c', num_gpus=1)")
            until("two gated workers", lambda: len(gated_workers(cluster)) == 2)
            wait_until_why_says(cluster.api, "insufficient")
            rival = urgent_cluster_beside(cluster)
            rival.apply()
            until("the worker to go", lambda: ran["pod"] not in cluster.workers(terminating=True))
        rival.wait_for("Admitted")
        cluster.wait_for("Ready")
        assert cluster.group()["replicas"] == 0


def test_without_mutation_only_the_annotation_is_admitted(kueue, release, deployed, ray_image):
    release.install(**{"admissionPolicy.mutate": False})
    try:
        fields = {"workerGroupSpecs": [{"groupName": "gpu", "gpu": {"count": 1}, "cost": 2}]}
        manifest = ray_cluster(
            ray_image, group(replicas=1, rayStartParams={}), autoscaled=False, gpuProfile=PROFILE
        )
        add_to_queue(manifest, annotations={keys.SPEC_ANNOTATION: json.dumps(fields)})
        with deployed(manifest, before=with_quota(kueue, 1), wait=False) as cluster:
            cluster.wait_for_workers(1)
            until("the GPU to be counted", lambda: kueue.usage(cluster.api.namespace)[GPU] == "1")
            with pytest.raises(HTTPError, match="into the annotation"):
                cluster.edit_group(spareReplicas=1)
    finally:
        release.install()
