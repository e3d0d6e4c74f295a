"""Manifests of RayCronJobs for tests."""

from tests import factories


def cron_manifest(schedule="* * * * *", *, name="nightly", metadata=None, job=None, **spec):
    template = {"entrypoint": "true", "rayClusterSpec": factories.manifest()["spec"], **(job or {})}
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayCronJob",
        "metadata": {"name": name, **(metadata or {})},
        "spec": {"schedule": schedule, "jobTemplate": template, **spec},
    }
