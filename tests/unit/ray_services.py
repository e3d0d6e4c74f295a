"""Small RayServices and Serve configs."""

import yaml

from raytide.validation.rayservice import parse_service
from tests.factories import manifest

INCREMENTAL = {
    "type": "NewClusterWithIncrementalUpgrade",
    "clusterUpgradeOptions": {"stepSizePercent": 5, "intervalSeconds": 1, "gatewayClassName": "gw"},
}


def config_of(deployment=None, app=None, **fields):
    """Returns a config with one application and one deployment, which get the given fields."""
    deployments = [{"name": "Model"} | (deployment or {})]
    own = {"name": "chat", "import_path": "chat:app", "deployments": deployments}
    return {"applications": [own | (app or {})]} | fields


def service_manifest(*groups, name="chat", metadata=None, cluster=None, config=None, **spec):
    """Returns a RayService whose cluster has these groups. `cluster` adds to that one's spec."""
    own = {
        "rayClusterConfig": manifest(*groups, **cluster or {})["spec"],
        "serveConfigV2": yaml.safe_dump(config or config_of()),
    }
    metadata = {"name": name, "namespace": "team", "uid": "service-uid"} | (metadata or {})
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayService",
        "metadata": metadata,
        "spec": own | spec,
    }


def service_of(*groups, **fields):
    service = parse_service(service_manifest(*groups, **fields))
    assert not service.errors
    return service
