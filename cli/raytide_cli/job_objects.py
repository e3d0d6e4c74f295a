"""Builds the objects that the operator would create for one attempt of a RayJob."""

from collections.abc import Iterator

from raytide.api.rayjob.spec import K8S_JOB_MODE, RayJob
from raytide.build import origin
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.build.rayjob import children, pods, request
from raytide.build.rayjob.blueprint import cluster_name_pattern
from raytide.meta import names
from raytide.meta.base import Json
from raytide.rayconfig.ports import ports_of
from raytide_cli.manifests.reader import RANDOM_SUFFIX
from raytide_cli.objects import objects_of, pods_of

# Only a running cluster can say what its head is like, and where its dashboard listens.
_UNKNOWN_HEAD = {"metadata": {}, "spec": {"containers": [{"name": "ray", "image": RANDOM_SUFFIX}]}}
_USUAL_DASHBOARD_PORT = 8265


def job_objects(job: RayJob, blueprint: Blueprint | None, options: BuildOptions) -> Iterator[Json]:
    """Yields the agent's objects, the cluster with its own objects, the Service and the Job.

    `blueprint` is that of the job's cluster, or None if the job selects a running one.
    """
    yield from (body for _, body in children.agent_objects(job))
    if blueprint:
        yield children.ray_cluster(job, blueprint.cluster.name)
        yield from objects_of(blueprint)
        if service := origin.head_service(job, blueprint.cluster, options):
            yield service
    attempt = _first_attempt(job, blueprint, options)
    if not children.has_agent_in_head(job):
        yield pods.agent_pod(attempt, f"{job.name}-agent-{RANDOM_SUFFIX}")
    if request.is_submitted_by_its_job(job):
        ids = {"submission_id": attempt.submission_id, "attempt": attempt.key}
        body = request.job_request(job, number=1, address=attempt.address, **ids)
        yield pods.submitting_job(attempt, body, session=RANDOM_SUFFIX)
    elif job.mode == K8S_JOB_MODE:
        yield pods.log_job(attempt)


def _first_attempt(job: RayJob, blueprint: Blueprint | None, options: BuildOptions) -> pods.Attempt:
    service, port = names.default_head_service(cluster_name_pattern(job)), _USUAL_DASHBOARD_PORT
    if blueprint:
        service, port = blueprint.head_service, ports_of(blueprint.cluster.head).dashboard
    return pods.Attempt(
        job=job,
        options=options,
        key=RANDOM_SUFFIX,
        submission_id=job.spec.job_id or f"{job.name}-{RANDOM_SUFFIX}",
        address=f"{service}.{job.namespace}.svc.{options.cluster_domain}:{port}",
        head_pod=next(pods_of(blueprint)) if blueprint else _UNKNOWN_HEAD,
    )
