"""Jobs that give a real cause for each alert about jobs. None of them starts a Pod."""

import contextlib
from collections.abc import Iterator

from e2e.harness.ray_cluster import RayCluster
from raytide.meta import keys, kinds
from raytide.meta.base import Json


@contextlib.contextmanager
def created(cluster: RayCluster) -> Iterator[None]:
    """Keeps the jobs in the namespace of a ready cluster, which can start no Pod meanwhile."""
    api = cluster.api

    def create(kind: kinds.Kind, name: str, spec: Json) -> None:
        api.create(kind, {"metadata": {"name": name}, "spec": spec})

    def on_cluster(name: str) -> Json:
        return {"entrypoint": "true", "clusterSelector": {keys.CLUSTER_LABEL: name}}

    ray = {"name": "ray", "image": "unused", "resources": {"limits": {"hami.io/gpu": 1}}}
    with_gpu = {"headGroupSpec": {"template": {"spec": {"containers": [ray]}}}}
    overdue = {"entrypoint": "true", "rayClusterSpec": with_gpu, "preRunningDeadlineSeconds": 3}
    create(kinds.RESOURCE_QUOTA, "no-pods", {"hard": {"pods": "0"}})
    try:
        create(kinds.RAY_JOB, "misplaced", on_cluster("no-such-cluster"))
        create(kinds.RAY_JOB, "invalid", on_cluster(cluster.name) | {"runtimeEnvYAML": "["})
        create(kinds.RAY_JOB, "agentless", on_cluster(cluster.name))
        create(kinds.RAY_JOB, "overdue", overdue)
        create(kinds.RAY_CRON_JOB, "never", {"schedule": "often", "jobTemplate": overdue})
        yield
    finally:
        api.kubectl("delete", "raycronjobs,rayjobs", "--all", "--wait=false")
        # The operator would wait for its agent to say that no driver runs.
        if api.get(kinds.RAY_JOB, "agentless"):
            api.patch(kinds.RAY_JOB, "agentless", {"metadata": {"finalizers": None}})
        api.delete(kinds.RESOURCE_QUOTA, "no-pods")
