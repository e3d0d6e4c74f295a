"""The dra profile's ResourceClaimTemplates, under the API server's own validation and defaults."""

from e2e.waiting import until
from raytide.meta import kinds
from tests.factories import group


def test_a_template_is_written_once_and_comes_back_if_it_is_deleted(tenant):
    claiming = group(gpus=0, gpu={"count": 2}, replicas=2)
    cluster = tenant.create(claiming, gpuProfile={"preset": "dra"})
    cluster.run_all(2)
    cluster.settle()
    assert len(cluster.writes(resource=kinds.CLAIM_TEMPLATE.plural)) == 1
    assert cluster.status()["desiredGPU"] == "4"

    pod = next(iter(cluster.workers().values()))
    name = pod["spec"]["resourceClaims"][0]["resourceClaimTemplateName"]
    cluster.api.delete(kinds.CLAIM_TEMPLATE, name)
    until("the template", lambda: cluster.api.get(kinds.CLAIM_TEMPLATE, name))
