"""How many whole replicas a namespace's quotas have room for."""

from decimal import Decimal

import pytest

from raytide_operator.controllers.raycluster.plan.quota import replicas_that_fit


def quota(name, hard, used, **spec):
    status = {"hard": {name: hard}, "used": {name: used}}
    return {"metadata": {"name": "q"}, "spec": spec, "status": status}


@pytest.mark.parametrize(
    ("quotas", "fit"),
    [
        ([quota("pods", "10", "1")], 2),
        ([quota("pods", "1k", "1"), quota("requests.hami.io/gpu", "16", "1")], 1),
        ([quota("count/pods", "1", "5")], 0),
        ([quota("pods", "1", "1", scopes=["BestEffort"])], None),
        ([quota("requests.cpu", "1", "1"), quota("pods", "16E", "1")], None),
    ],
)
def test_the_tightest_quota_on_pods_or_devices_decides(quotas, fit):
    room = replicas_that_fit(quotas, {"cpu": Decimal(1), "hami.io/gpu": Decimal(2)}, hosts=4)
    assert (room and room[0]) == fit


def test_claimed_devices_have_no_prefix_in_a_quota():
    name = "gpu.nvidia.com.deviceclass.resource.k8s.io/devices"
    assert replicas_that_fit([quota(name, "2", "0")], {name: Decimal(2)}, hosts=2)[0] == 0
