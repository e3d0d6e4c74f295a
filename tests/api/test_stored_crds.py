"""The API server stores each CRD as it is written.

It silently drops a keyword that it does not know. The keyword then checks nothing, Helm's apply
conflicts with the stored CRD, and a GitOps tool shows a difference for ever.
"""

import json

import pytest
import yaml

from e2e import paths
from e2e.harness.api import Api


@pytest.mark.parametrize("kind", ["rayclusters", "rayjobs", "raycronjobs", "rayservices"])
def test_the_api_server_drops_nothing_from_a_crd(plane, kind):
    written = yaml.safe_load((paths.ROOT / "crds" / f"ray.io_{kind}.yaml").read_text())
    stored = json.loads(Api(plane.env).kubectl("get", "crd", f"{kind}.ray.io", "--output=json"))
    assert stored["spec"]["versions"] == written["spec"]["versions"]
