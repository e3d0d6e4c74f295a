"""RayServices with real Serve: updates in place, new clusters, scaling to zero, and losses."""

import time

import pytest
import requests

from e2e.harness.ray_service import gpus_over_time, serve_config
from e2e.scenarios import services
from e2e.scenarios.manifests import group, pod_template
from e2e.scenarios.redis import REDIS, start_redis
from e2e.scenarios.services import assert_no_request_failed, config, start
from e2e.waiting import until
from raytide.meta import keys, kinds

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def configs_sent(service):
    log = service.api.kubectl("logs", service.cluster().head(), "--container=raytide-agent")
    return log.count("sending Serve its config")


def test_s7_s8_s11_s17_edits_in_place_need_no_new_cluster(services_api, serve_image, release):
    def on_the_head(version):
        return "proxy_location: HeadOnly\n" + config(version, 2)

    strategy = {"revertFailedConfig": True}
    service, _ = start(services_api, serve_image, on_the_head("v1"), upgradeStrategy=strategy)
    cluster = service.cluster()
    pods = cluster.pods().keys()
    assert all(
        c["ready"] for p in cluster.workers().values() for c in p["status"]["containerStatuses"]
    )
    assert service.status()["numServeEndpoints"] == 1

    with service.load(["fresh", "pooled"]) as load:
        service.edit(serveConfigV2="applications:\n  - name: model\n    import_path: [model\n")
        assert "line 4" in service.wait_for("SpecValid", "InvalidRayServiceSpec")["message"]
        assert service.condition("Ready")["status"] == "True"

        groups = service.body()["spec"]["rayClusterConfig"]["workerGroupSpecs"]
        in_cluster = {"workerGroupSpecs": [groups[0] | {"maxReplicas": 7}]}
        in_cluster["headServiceAnnotations"] = {"team": "search"}
        in_service = {"metadata": {"labels": {"team": "search"}}}
        service.edit(
            serveConfigV2=on_the_head("v1"), rayClusterConfig=in_cluster, serveService=in_service
        )
        until("the bound", lambda: cluster.group()["maxReplicas"] == 7)
        for name, part in (("model-head-svc", "annotations"), ("model-serve-svc", "labels")):
            until(
                name,
                lambda n=name, p=part: "team" in services_api.get(kinds.SERVICE, n)["metadata"][p],
            )
        release.api.delete(kinds.POD, release.pod())
        release.wait_until_ready()
        assert cluster.pods().keys() == pods and configs_sent(service) == 1

        service.edit(serveConfigV2=on_the_head("v2"))
        service.wait_for("ApplicationsRunning", "Deploying")
        service.wait_for("ApplicationsRunning")
        service.edit(serveConfigV2=on_the_head("broken"))
        assert "cannot load" in service.wait_for("UpToDate", "ConfigReverted")["message"]
        service.wait_for("ApplicationsRunning")
        load.wait_for("v2", since=time.time())
    assert_no_request_failed(load)
    assert service.clusters() == [cluster.name]
    services.assert_secret_is_kept(service)

    address = services_api.get(kinds.SERVICE, "model-serve-svc")["spec"]["clusterIP"]
    service.edit(suspend=True)
    service.wait_for("Suspended")
    assert not service.clusters()
    assert services_api.get(kinds.SERVICE, "model-serve-svc")["spec"]["clusterIP"] == address


@pytest.mark.timeout(3600)
def test_s2_pooled_clients_follow_each_new_cluster(services_api, serve_image, repeats):
    service, _ = start(services_api, serve_image, config("v1"), rayClusterDeletionDelaySeconds=0)
    with service.load() as load:
        for number in range(2, 2 + repeats(usually=2, soak=20)):
            services.release(service, config(f"v{number}"), f"v{number}")
            load.wait_for(f"v{number}", since=time.time())
    assert_no_request_failed(load)


def test_s3_a_stream_of_two_minutes_outlasts_the_switch(services_api, serve_image):
    service, _ = start(services_api, serve_image, config("v1"), rayClusterDeletionDelaySeconds=5)
    with service.load(["long", "fresh"]) as load:
        load.wait_for("v1")
        services.release(service, config("v2"), "v2")
    assert_no_request_failed(load)
    (stream,) = (result for result in load.results if result.kind == "long")
    assert stream.version == "v1" and stream.end > load.wait_for("v2").end + 5


def test_a_service_at_zero_holds_no_gpu_and_a_request_brings_one(services_api, serve_image):
    scaling = {"min_replicas": 0, "max_replicas": 1, "downscale_delay_s": 2, "upscale_delay_s": 0}
    at_zero = serve_config(autoscaling_config=scaling | {"look_back_period_s": 11})
    service, pods = start(services_api, serve_image, at_zero, excludeHeadPodFromServeSvc=True)
    assert gpus_over_time(pods)[-1][1] == 1

    until("the GPU to go back", lambda: gpus_over_time(pods)[-1][1] == 0, timeout=240)
    assert service.condition("Ready")["status"] == "True"
    with service.load(["fresh"]) as load:
        load.wait_for("v1")
    assert_no_request_failed(load)


def test_s4_each_worker_is_evicted_in_turn_once_the_replicas_run_again(services_api, serve_image):
    def is_evicted(pod):
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
        try:
            services_api.create_part(kinds.POD, pod, "eviction", eviction)
        except requests.HTTPError as error:
            assert "disruption budget" in str(error)
            return False
        return True

    service, _ = start(services_api, serve_image, config("v1", 2), disruptionBudget={})
    first, second = service.cluster().workers()
    with service.load() as load:
        until("the first eviction", lambda: is_evicted(first))
        assert not is_evicted(second)
        until("the second eviction", lambda: is_evicted(second), interval=1)
        until("both to be gone", lambda: not services_api.get(kinds.POD, second))
        service.wait_for("ApplicationsRunning")
        load.wait_for("v1", since=time.time())
    assert_no_request_failed(load)


def test_s5_workers_serve_on_while_a_fault_tolerant_head_is_replaced(services_api, serve_image):
    start_redis(services_api, serve_image)
    cluster = {"template": pod_template(spec={"terminationGracePeriodSeconds": 2}), **REDIS}
    options = {"cluster": cluster, "excludeHeadPodFromServeSvc": True}
    service, _ = start(services_api, serve_image, config("v1"), group(), **options)
    cluster = service.cluster()
    old_head = cluster.head()
    with service.load() as load:
        replica = load.wait_for("v1").answer
        services_api.delete(kinds.POD, old_head)
        service.wait_for("ApplicationsRunning", "HeadNotReady")
        service.wait_for("ApplicationsRunning")
        assert load.wait_for("v1", since=time.time()).answer == replica
    assert_no_request_failed(load)
    assert cluster.head() != old_head


def test_a_restarted_head_gets_the_config_while_the_operator_is_down(
    services_api, serve_image, release
):
    on_head = serve_config(ray_actor_options={"num_cpus": 0})
    service, _ = start(services_api, serve_image, on_head, cluster={"autoscaled": False})
    cluster = service.cluster()
    release.stop()
    try:
        before = services_api.get(kinds.POD, cluster.head())["metadata"]
        assert before["labels"][keys.SERVE_LABEL] == "true"
        with service.load(["fresh"]) as load:
            load.wait_for("v1")
            gcs = "kill -9 $(ps -C gcs_server -o pid=)"
            cluster.run_on_head("sh", "-c", gcs)
            until("the outage", lambda: load.failures)
            load.wait_for("v1", since=load.failures[0].end)
        containers = services_api.get(kinds.POD, before["name"])["status"]["containerStatuses"]
        assert {each["name"]: each["restartCount"] for each in containers}["ray"] == 1
    finally:
        release.start()
    assert configs_sent(service) == 2
