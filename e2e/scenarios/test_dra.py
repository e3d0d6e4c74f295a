"""Whole GPUs through Dynamic Resource Allocation, with the real scheduler and a fake driver."""

import pytest

from e2e import gpus
from e2e.harness.driver import Driver
from e2e.harness.why import wait_until_why_says
from e2e.scenarios.schedulers import example_cluster
from e2e.waiting import until
from raytide.meta import kinds

CLAIM = kinds.Kind("resource.k8s.io/v1", "ResourceClaim", "resourceclaims")


def devices_by_pod(api):
    """Returns the devices of each claim that is allocated."""
    return {
        status["reservedFor"][0]["name"]: [
            (each["pool"], each["device"]) for each in status["allocation"]["devices"]["results"]
        ]
        for status in (claim["status"] for claim in api.list(CLAIM))
        if status.get("reservedFor")
    }


def test_p12_a_group_scales_from_zero_and_leaves_no_claim_behind(kubernetes, deployed, ray_image):
    with (
        gpus.offered_by_dra(kubernetes, per_node=2),
        deployed(example_cluster("dra", ray_image)) as cluster,
        Driver(cluster) as driver,
    ):
        api = cluster.api
        assert not api.list(CLAIM)
        driver("submit('one', num_gpus=1)")
        first = driver("wait_for_running(1)")["one"]["pod"]
        (before,) = api.list(kinds.CLAIM_TEMPLATE)

        # No template can be edited, so another count takes another template.
        cluster.edit_group(gpu={"count": 2})
        driver("submit('two', num_gpus=2)")
        second = driver("wait_for_running(2)")["two"]["pod"]
        held = devices_by_pod(api)
        assert (len(held[first]), len(held[second]), len({*held[first], *held[second]})) == (
            1,
            2,
            3,
        )
        until(
            "the old template to go",
            lambda: not api.get(kinds.CLAIM_TEMPLATE, before["metadata"]["name"]),
        )

        driver("submit('more', num_gpus=2)")
        assert "cannot allocate all claims" in wait_until_why_says(api, "NoGpuFree")
        driver("finish('one')")
        driver("wait_for_running(2), finish()")

        cluster.wait_until_workers_are_gone()
        until("the claims to go", lambda: not api.list(CLAIM))
        api.delete(kinds.RAY_CLUSTER, cluster.name)
        until("the template to go", lambda: not api.list(kinds.CLAIM_TEMPLATE))


@pytest.mark.slow
def test_a_quota_that_refuses_the_claim_is_named(kubernetes, deployed, ray_image):
    def set_quota(api, devices):
        hard = {"gpu.nvidia.com.deviceclass.resource.k8s.io/devices": devices}
        body = {"metadata": {"name": "gpus"}, "spec": {"hard": hard}}
        api.apply({"apiVersion": "v1", "kind": "ResourceQuota"} | body)

    manifest = example_cluster("dra", ray_image)
    with (
        gpus.offered_by_dra(kubernetes, per_node=1),
        deployed(manifest, before=lambda api: set_quota(api, 0)) as cluster,
        Driver(cluster) as driver,
    ):
        driver("submit('task', num_gpus=1)")
        wait_until_why_says(cluster.api, "NoResourceClaim")
        set_quota(cluster.api, 1)
        assert driver("finish()")["task"]["pod"] in devices_by_pod(cluster.api)
