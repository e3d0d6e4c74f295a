"""The parts of a RayService's spec, and the code that its import paths name."""

import yaml

from raytide.api.rayservice import strategy
from tests import factories
from tests.simulation.rayservices.deployments import Code

V1, V2, V3 = "v1:app", "v2:app", "v3:app"
RAISES, RAISES_LATER, NO_MODULE, SLOW = "raises:app", "later:app", "missing:app", "slow:app"
CODE = {
    **dict.fromkeys((V1, V2, V3), Code()),
    RAISES: Code(raises_from=0),
    RAISES_LATER: Code(raises_from=1),
    NO_MODULE: Code(import_fails=True),
    SLOW: Code(start_seconds=30),
}
MODEL = "llm#Model"
REDIS = {"redisAddress": "redis:6379"}

ROLLING, NEW_CLUSTER = {"type": strategy.ROLLING}, {"type": strategy.NEW_CLUSTER}
NO_UPGRADE = {"type": strategy.NO_UPGRADE}
INCREMENTAL = {
    "type": strategy.INCREMENTAL,
    "clusterUpgradeOptions": {
        "maxSurgePercent": 50,
        "stepSizePercent": 25,
        "intervalSeconds": 2,
        "gatewayClassName": "traefik",
    },
}


def deployment(name="Model", replicas=3, gpus=1, **options):
    count = {"num_replicas": replicas} if replicas else {}
    return {"name": name, **count, "ray_actor_options": {"num_gpus": gpus}, **options}


def serve_config(code=V1, *deployments, app=None, **fields):
    application = {"name": "llm", "import_path": code, **(app or {})}
    application["deployments"] = list(deployments or [deployment()])
    return yaml.safe_dump({"applications": [application], **fields})


def gpu_group(workers=None, image="ray:1", **fields):
    """Returns a group of so many workers, or else one for an autoscaler."""
    sizes = {"replicas": workers or 0, "minReplicas": 0, "maxReplicas": 8}
    group = factories.group(**{"cpus": 4} | sizes | fields)
    group["template"]["spec"]["containers"][0]["image"] = image
    return group


def cluster_config(*groups, workers=None, image="ray:1", head=None, **fields):
    """Returns a cluster of so many GPU workers, or else an autoscaled one."""
    head = {"rayStartParams": {"num-cpus": "0"}} | (head or {})
    groups = groups or [gpu_group(workers, image)]
    return factories.manifest(*groups, head=head, autoscaled=workers is None, **fields)["spec"]
