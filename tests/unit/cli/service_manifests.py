"""A RayService for the tests of the command line."""

from tests.factories import group, manifest

CONFIG = """\
applications:
  - name: shop
    import_path: shop:app
    runtime_env:
      env_vars: {TOKEN: hunter2}
    deployments:
      - name: Model
        ray_actor_options: {num_gpus: 1}
"""
ROLLING = {"type": "Rolling"}
_STEPS = {"stepSizePercent": 10, "intervalSeconds": 5, "gatewayClassName": "traefik"}
INCREMENTAL = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": _STEPS}


def service(*groups, config=CONFIG, cluster=(), metadata=(), **spec):
    """Returns a RayService. `cluster` holds more arguments for its cluster's manifest."""
    of_cluster = manifest(*groups or [group(gpus=0)], **dict(cluster))["spec"]
    spec = {"serveConfigV2": config, "rayClusterConfig": of_cluster} | spec
    head = {"apiVersion": "ray.io/v1", "kind": "RayService"}
    return head | {"metadata": {"name": "shop"} | dict(metadata), "spec": spec}
