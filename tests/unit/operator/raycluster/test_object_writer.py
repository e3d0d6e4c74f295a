"""What the status says when an object of a cluster cannot be created."""

from unittest.mock import create_autospec

from raytide.kube.client import ApiError
from raytide.meta import kinds
from raytide_operator.controllers.raycluster.object_writer import ClusterObjectWriter


def test_an_api_server_without_dra_is_named():
    writer, missing = create_autospec(ClusterObjectWriter, instance=True), ApiError(404, "no")
    cause = ClusterObjectWriter.failure_cause(writer, "Create", kinds.CLAIM_TEMPLATE, missing)
    assert cause.reason == "DRAUnavailable" and "resource.k8s.io/v1 is not served" in cause.message
