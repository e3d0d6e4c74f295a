"""Rolling upgrades of real Serve, under requests from clients that never retry."""

import time

import pytest

from e2e.harness.history import History
from e2e.harness.ray_service import GPU, RayService, gpus_over_time, serve_config
from e2e.scenarios.manifests import ray_service
from e2e.waiting import until
from raytide.meta import kinds

pytestmark = pytest.mark.timeout(3600)

ROLLING = {"type": "Rolling"}
SECRET = "hf_s3cr3t-of-the-model"


def set_quota(api, gpus):
    hard = {f"requests.{GPU}": str(gpus)}
    body = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "gpus"}}
    api.apply(body | {"spec": {"hard": hard}})
    until("the quota", lambda: api.get(kinds.RESOURCE_QUOTA, "gpus")["status"].get("hard") == hard)


def start(api, image, replicas, quota):
    """Returns a ready service, and the history of its Pods."""
    set_quota(api, quota)
    pods = History(api, kinds.POD)
    manifest = ray_service(image, serve_config(num_replicas=replicas), upgradeStrategy=ROLLING)
    service = RayService(api, manifest).create()
    service.wait_for("Ready")
    with service.load(["fresh"]) as load:
        load.wait_for("v1")
    return service, pods


def release(service, version, replicas, mark=None, settled="UpToDate"):
    began = time.time()
    config = serve_config(version, {"MODEL_TOKEN": SECRET}, num_replicas=replicas)
    service.release(config, mark or version)
    service.wait_until_settled(settled)
    print(f"{version}: {settled} after {time.time() - began:.0f} s")


def assert_no_request_failed(load):
    print(load.summary())
    assert not load.failures
    assert {result.kind for result in load.results} == {"fresh", "pooled", "streaming"}


def assert_no_pod_was_refused(api):
    assert not [e for e in api.list(kinds.CORE_EVENT) if "exceeded quota" in e.get("message", "")]


@pytest.mark.slow
def test_three_replicas_roll_and_roll_back_under_a_quota_of_four(
    services_api, serve_image, repeats
):
    service, pods = start(services_api, serve_image, replicas=3, quota=4)
    for number in range(2, 2 + repeats(usually=1, soak=10)):
        version = f"v{number}"
        with service.load() as load:
            load.wait_for(f"v{number - 1}")
            release(service, version, replicas=3)
            load.wait_for(version, since=time.time())
        assert_no_request_failed(load)

        workers = service.cluster().workers().keys()
        with service.load() as load:
            release(service, "broken", replicas=3, mark=f"after-{version}", settled="RolledBack")
            load.wait_for(version, since=time.time())
        assert_no_request_failed(load)
        assert {result.version for result in load.results} == {version}
        assert service.cluster().workers().keys() == workers and len(workers) == 3
        assert "cannot load the model" in service.condition("UpToDate")["message"]
    assert max(count for _, count in gpus_over_time(pods)) == 4
    assert_no_pod_was_refused(services_api)
    assert SECRET not in str([service.status(), services_api.list(kinds.CORE_EVENT)])
