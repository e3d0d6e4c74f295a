"""What the tests of RayServices share."""

import time

from e2e.harness.history import History
from e2e.harness.ray_service import GPU, RayService, serve_config
from e2e.scenarios.manifests import ray_service
from e2e.waiting import until
from raytide.meta import kinds

ROLLING = {"type": "Rolling"}
SECRET = "hf_s3cr3t-of-the-model"


def set_quota(api, gpus):
    hard = {f"requests.{GPU}": str(gpus)}
    body = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "gpus"}}
    api.apply(body | {"spec": {"hard": hard}})
    until("the quota", lambda: api.get(kinds.RESOURCE_QUOTA, "gpus")["status"].get("hard") == hard)


def config(version, replicas=1, **options):
    return serve_config(version, {"MODEL_TOKEN": SECRET}, num_replicas=replicas, **options)


def start(api, image, serve_config, *groups, **spec):
    """Returns a service that has answered with version v1, and the history of its Pods."""
    pods = History(api, kinds.POD)
    service = RayService(api, ray_service(image, serve_config, *groups, **spec)).create()
    service.wait_for("Ready")
    with service.load(["fresh"]) as load:
        load.wait_for("v1")
    return service, pods


def release(service, serve_config, mark, settled="UpToDate"):
    """Releases a config on a new cluster, and waits until one cluster is left."""
    began = time.time()
    service.release(serve_config, mark)
    service.wait_until_settled(settled)
    print(f"{mark}: {settled} after {time.time() - began:.0f} s")


def assert_no_request_failed(load):
    print(load.summary())
    assert not load.failures
    assert {result.kind for result in load.results} == set(load.clients)


def assert_secret_is_kept(service):
    reports = (c for c in service.api.list(kinds.CONFIG_MAP) if "report" in c["metadata"]["name"])
    logs = service.api.kubectl("logs", service.cluster().head(), "--container=raytide-agent")
    assert SECRET not in str([service.status(), service.api.list(kinds.CORE_EVENT), *reports, logs])
