"""Rolling upgrades of real Serve, under requests from clients that never retry."""

import time

import pytest
import yaml

from e2e import paths
from e2e.harness.history import History
from e2e.harness.ray_cluster import use_image
from e2e.harness.ray_service import RayService, gpus_over_time, serve_config, with_quiet_ray
from e2e.scenarios import services
from e2e.scenarios.manifests import group
from e2e.scenarios.services import ROLLING, assert_no_request_failed, config, set_quota, start
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide.pods.serving import DRAINED

pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def clusters(services_api):
    return History(services_api, kinds.RAY_CLUSTER)


def assert_peak(clusters, pods, gpus):
    """Checks the Pods, and what the clusters asked for, since a quota would hold only the first."""
    assert max(count for _, count in gpus_over_time(pods)) == gpus
    asked = {}
    for change in clusters.changes:
        (workers,) = change.body["spec"]["workerGroupSpecs"]
        asked[change.name] = 0 if change.type == "DELETED" else workers["replicas"]
        assert sum(asked.values()) <= gpus, asked


def test_the_example_gets_a_new_greeting_with_one_spare_gpu(services_api, serve_image, clusters):
    example = (paths.ROOT / "deploy" / "examples" / "rayservice.yaml").read_text()
    code, manifest = yaml.safe_load_all(example)
    use_image({"spec": with_quiet_ray(manifest["spec"]["rayClusterConfig"])}, serve_image)
    set_quota(services_api, 3)
    pods, service = History(services_api, kinds.POD), RayService(services_api, manifest)
    services_api.apply(code)
    services_api.apply(manifest)
    service.wait_for("Ready")
    with service.load(["fresh"]) as load:
        load.wait_for("Hello")

    with service.load(["fresh", "pooled"]) as load:
        spec = manifest["spec"]
        spec["serveConfigV2"] = spec["serveConfigV2"].replace("Hello", "Welcome")
        services_api.apply(manifest)
        service.wait_until_settled()
        load.wait_for("Welcome", since=time.time())

    assert_no_request_failed(load)
    assert_peak(clusters, pods, 3)
    assert service.cluster().group()["maxReplicas"] == 4


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_three_replicas_roll_and_roll_back_under_a_quota_of_four(
    services_api, serve_image, clusters, repeats
):
    set_quota(services_api, 4)
    service, pods = start(services_api, serve_image, config("v1", 3), upgradeStrategy=ROLLING)
    for number in range(2, 2 + repeats(usually=1, soak=10)):
        version = f"v{number}"
        with service.load() as load:
            load.wait_for(f"v{number - 1}")
            services.release(service, config(version, 3), version)
            load.wait_for(version, since=time.time())
        assert_no_request_failed(load)

        workers = service.cluster().workers().keys()
        with service.load() as load:
            services.release(service, config("broken", 3), f"after-{version}", "RolledBack")
            load.wait_for(version, since=time.time())
        assert_no_request_failed(load)
        assert {result.version for result in load.results} == {version}
        assert service.cluster().workers().keys() == workers and len(workers) == 3
        assert "cannot load the model" in service.condition("UpToDate")["message"]
    assert_peak(clusters, pods, 4)
    services.assert_secret_is_kept(service)


@pytest.mark.slow
def test_s1_with_no_spare_gpu_it_says_why_and_then_rolls_one_short(
    services_api, serve_image, clusters
):
    set_quota(services_api, 2)
    fixed, options = group(replicas=2), {"cluster": {"autoscaled": False}}
    service, pods = start(
        services_api, serve_image, config("v1", 2), fixed, upgradeStrategy=ROLLING, **options
    )
    with service.load() as load:
        service.release(config("v2", 2), "v2")
        assert "leaves them 2" in service.wait_for("UpToDate", "QuotaTooLow")["message"]
        assert len(service.clusters()) == 1

        service.edit(upgradeStrategy={"maxUnavailable": 1})
        service.wait_until_settled()
        load.wait_for("v2", since=time.time())
    assert_no_request_failed(load)
    assert_peak(clusters, pods, 2)


@pytest.mark.slow
def test_s6_a_replica_on_two_pods_is_one_endpoint_and_rolls_whole(
    services_api, serve_image, clusters
):
    def on_two_pods(version):
        return serve_config(version, placement_group_bundles=[{"GPU": 1}] * 2, num_replicas=1)

    options = {"upgradeStrategy": ROLLING, "excludeHeadPodFromServeSvc": True}
    service, pods = start(services_api, serve_image, on_two_pods("v1"), **options)
    service.cluster().wait_for("Ready")
    assert service.cluster().status()["readyWorkerReplicas"] == 2
    assert service.status()["numServeEndpoints"] == 1

    with service.load() as load:
        service.release(on_two_pods("v2"), "v2")
        assert "needs 4 workers" in service.wait_for("UpToDate", "MaxSurgeTooLow")["message"]
        service.edit(upgradeStrategy={"maxSurge": 2})
        service.wait_until_settled()
        load.wait_for("v2", since=time.time())
    assert_no_request_failed(load)
    assert_peak(clusters, pods, 4)


def kill_agents(api):
    """Kills the agent's own process in each head that runs."""
    program = "import os; os.kill(int(open('/proc/1/task/1/children').read().split()[0]), 9)"
    for head in api.list(kinds.POD, f"{keys.NODE_TYPE_LABEL}=head"):
        is_up = head["status"]["phase"] == "Running" and "deletionTimestamp" not in head["metadata"]
        if is_up and head["metadata"]["annotations"].get(keys.CONNECTIONS_ANNOTATION) != DRAINED:
            name = head["metadata"]["name"]
            api.kubectl("exec", name, "--container=raytide-agent", "--", "python", "-c", program)


@pytest.mark.slow
@pytest.mark.timeout(1500)
def test_both_programs_are_killed_at_each_step_of_an_upgrade_and_of_a_rollback(
    services_api, serve_image, clusters, release
):
    def step():
        upgrade = service.status().get("upgrade")
        return upgrade and (upgrade["phase"], upgrade["step"])

    def kill_at_each_step(until_phase=None):
        seen = [service.wait("an upgrade", step)]
        while seen[-1] and seen[-1] != until_phase:
            release.api.delete(kinds.POD, release.pod(), grace=0)
            kill_agents(services_api)
            seen.append(service.wait("the next step", lambda: step() != seen[-1] and [step()])[0])
        print(seen)
        return seen

    set_quota(services_api, 3)
    service, pods = start(services_api, serve_image, config("v1", 2), upgradeStrategy=ROLLING)
    with service.load() as load:
        service.release(config("v2", 2), "v2")
        assert {("Progressing", n) for n in (1, 2, 3)} <= set(kill_at_each_step())
        service.wait_until_settled()
        second = service.clusters()

        # Undone once the old cluster has shrunk, so that the rollback has to grow it again.
        service.release(config("v3", 2), "v3")
        kill_at_each_step(until_phase=("Progressing", 3))
        service.release(config("v2", 2), "v2")
        assert ("RollingBack", 1) in kill_at_each_step()
        service.wait_until_settled()
        until("two workers", lambda: len(service.cluster().workers()) == 2)
        load.wait_for("v2", since=time.time())
    assert_no_request_failed(load)
    assert_peak(clusters, pods, 3)
    assert service.clusters() == second
