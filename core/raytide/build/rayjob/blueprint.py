"""The blueprint of the cluster that a RayJob would make, for tools that look at a manifest."""

from raytide.api.rayjob.spec import RayJob
from raytide.build import auth
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.build.rayjob.children import ray_cluster
from raytide.validation.raycluster import parse_cluster


def cluster_name_pattern(job: RayJob) -> str:
    """Returns the name of an attempt's cluster, with xxxxx for the part that differs each time."""
    return job.selected_cluster or f"{job.name}-xxxxx"


def cluster_blueprint(job: RayJob, options: BuildOptions) -> Blueprint | None:
    """Returns the blueprint for a job without errors, or None if it selects a running cluster."""
    if job.selected_cluster:
        return None
    body = ray_cluster(job, cluster_name_pattern(job))
    body["metadata"]["uid"] = job.uid
    cluster = parse_cluster(body, options)
    return Blueprint(cluster, options, auth.choose_auth(cluster, default=options.default_auth_mode))
