"""The API server stores each CRD as it is written.

It silently drops a keyword that it does not know. The keyword then checks nothing, Helm's apply
conflicts with the stored CRD, and a GitOps tool shows a difference for ever.
"""

import json

import pytest
import yaml

from e2e import paths
from e2e.harness.api import Api


@pytest.mark.parametrize("path", sorted((paths.ROOT / "crds").iterdir()), ids=lambda p: p.stem)
def test_the_api_server_drops_nothing_from_a_crd(plane, path):
    written = yaml.safe_load(path.read_text())
    stored = json.loads(
        Api(plane.env).kubectl("get", "crd", written["metadata"]["name"], "--output=json")
    )
    assert stored["spec"]["versions"] == written["spec"]["versions"]
