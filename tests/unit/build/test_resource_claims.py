"""The dra profile: a claim in place of limits."""

import pytest

from raytide.build.pods import Slot, worker_pod
from raytide.build.resource_claims import claim_templates
from raytide.build.warnings import spec_warnings
from raytide.meta import keys
from raytide.meta.errors import SpecError
from raytide.packing.offers import offers_of
from raytide_operator.controllers.gpupool.plan.specs import read_spec
from raytide_operator.controllers.rayservice.plan.rolling.workers import has_devices
from tests.factories import blueprint, cluster, group, template

DRA = {"gpuProfile": {"preset": "dra"}}


def claiming(name="gpu", **gpu):
    return group(name, gpus=0, gpu=gpu)


def spec_of(built, index=0):
    return worker_pod(built, built.cluster.workers[index], "w", Slot())["spec"]


def test_groups_that_claim_alike_share_a_template_and_ray_knows_the_count():
    groups = claiming("a", count=2), claiming("b", count=2, type="NVIDIA-H100"), claiming(count=1)
    built = blueprint(*groups, group("cpu", gpus=0), **DRA)
    asked = {
        body["metadata"]["name"]: body["spec"]["spec"]["devices"]["requests"][0]["exactly"]
        for body in claim_templates(built)
    }
    named = [spec_of(built, i)["resourceClaims"][0]["resourceClaimTemplateName"] for i in range(3)]
    assert [asked[name]["count"] for name in named] == [2, 2, 1] and len(asked) == 2
    assert {each["deviceClassName"] for each in asked.values()} == {"gpu.nvidia.com"}
    assert spec_of(built, 1)["nodeSelector"] == {"nvidia.com/gpu.product": "NVIDIA-H100"}
    assert "resourceClaims" not in spec_of(built, 3)

    (ray,) = spec_of(built)["containers"]
    assert ray["resources"] == {"limits": {"cpu": 1}, "claims": [{"name": "raytide-gpu"}]}
    assert "--num-gpus=2" in ray["args"][0]
    assert "NVIDIA_VISIBLE_DEVICES" not in {entry["name"] for entry in ray["env"]}
    assert [offer.gpus for offer in offers_of(built.cluster)] == [2, 2, 1, 0]


def test_the_users_claims_stay_and_a_copy_of_ours_is_replaced():
    claims = [{"name": name, "resourceClaimTemplateName": "x"} for name in ("raytide-gpu", "nic")]
    used = {"claims": [{"name": "raytide-gpu"}, {"name": "nic"}]}
    own = template(spec={"resourceClaims": claims}, resources=used)
    built = blueprint(group(template=own, gpu={"count": 1}), **DRA)
    spec, (made,) = spec_of(built), claim_templates(built)
    names = [claim["resourceClaimTemplateName"] for claim in spec["resourceClaims"]]
    assert names == ["x", made["metadata"]["name"]]
    assert spec["containers"][0]["resources"]["claims"] == used["claims"][::-1]


def test_a_rolling_upgrade_counts_claimed_gpus_and_a_pool_does_not():
    built = blueprint(claiming(count=1), **DRA)
    assert has_devices(built.cluster.workers[0]) and not read_spec(built).groups


@pytest.mark.parametrize(
    ("gpu", "profile", "words"),
    [
        ({"memory": 4000}, {"preset": "dra"}, "gpu.memory: the GPU profile dra cannot divide"),
        ({"count": 33}, {"preset": "dra"}, "gpu.count: one ResourceClaim holds at most 32"),
        ({"count": 1}, {"deviceClassName": "gpu.amd.com"}, "start from the preset dra"),
        ({"count": 1}, {"preset": "dra", "deviceClassName": "A/b"}, "gpuProfile.deviceClassName"),
        ({"count": 1}, {"preset": "dra", "deviceClassName": ""}, "has no countResource"),
    ],
)
def test_mistakes(gpu, profile, words):
    with pytest.raises(SpecError, match=words):
        cluster(claiming(**gpu), gpuProfile=profile)


def test_kueue_would_not_count_the_claim():
    queued = {"labels": {keys.KUEUE_QUEUE_LABEL: "team"}}
    (warning,) = spec_warnings(blueprint(claiming(count=1), metadata=queued, **DRA))
    assert "Kueue does not see the claim" in str(warning)
