"""`raytide render` prints the objects for a manifest, with no cluster."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, Literal

import typer

from raytide.api.raycluster.options import PullPolicy
from raytide.api.raycronjob.spec import RayCronJob
from raytide.api.rayjob.spec import RayJob
from raytide.api.rayservice.spec import RayService
from raytide.build import auth, support
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.build.rayjob.blueprint import cluster_blueprint
from raytide.build.rayjob.warnings import job_warnings, warning_in_job
from raytide.build.rayservice import clusters
from raytide.build.rayservice.warnings import service_warnings, warning_in_service
from raytide.build.scheduled_jobs import scheduled_job
from raytide.build.warnings import spec_warnings
from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.meta.errors import FieldError
from raytide.validation.raycronjob import in_cron_job
from raytide.validation.rayjob import parse_job
from raytide_cli import terminal
from raytide_cli.job_objects import job_objects
from raytide_cli.manifests import writer
from raytide_cli.manifests.fields import misspelt_start_params
from raytide_cli.manifests.reader import PLACEHOLDER_UID, FileProblem, Parsed, read_manifests
from raytide_cli.objects import objects_of
from raytide_cli.service_objects import service_objects
from raytide_cli.shared_flags import DEFAULTS, OperatorFlags, expand_flags

_LEFT_TO_MULTIKUEUE = FieldError(
    "spec.managedBy", "the objects are created only where MultiKueue sends it"
)


@expand_flags
def render(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="YAML or JSON; - is standard input.")
    ],
    output: Annotated[
        Literal["yaml", "json"], typer.Option("--output", "-o", help="JSON is one List.")
    ] = "yaml",
    namespace: Annotated[
        str, typer.Option("--namespace", "-n", help="For a manifest that names none.")
    ] = "default",
    sidecar_image: Annotated[
        str, typer.Option(help="The image of the autoscaler's sidecar.")
    ] = DEFAULTS.sidecar_image,
    sidecar_pull_policy: Annotated[
        PullPolicy, typer.Option(help="Its pull policy.")
    ] = "IfNotPresent",
    sidecar_pull_secrets: Annotated[
        str, typer.Option(help="Its pull secrets, with commas between.", show_default=False)
    ] = "",
    *,
    flags: OperatorFlags,
    set_seccomp_profile: Annotated[
        Literal["true", "false"], typer.Option(help="false gives Raytide's containers none.")
    ] = "true",
) -> None:
    """Print the objects that the operator would create.

    It reads RayClusters, RayJobs, RayCronJobs and RayServices, and passes over other kinds. Each
    group gets one Pod. No cluster is needed. After an error nothing is printed, and the exit
    status is 1.
    """
    options = flags.to_build_options(
        sidecar_image=sidecar_image,
        sidecar_pull_policy=sidecar_pull_policy,
        sidecar_pull_secrets=tuple(sidecar_pull_secrets.replace(",", " ").split()),
        set_seccomp_profile=set_seccomp_profile == "true",
    )
    objects: list[Json] = []
    problems: list[FileProblem] = []
    for file in files:
        result = read_manifests(file, namespace=namespace, defaults=options)
        problems += result.problems
        for manifest in result.manifests:
            made, warnings = _objects_and_warnings(manifest.parsed, options)
            problems += manifest.origin.problems("warning", warnings)
            objects += made
    for problem in problems:
        terminal.print_labelled(problem.severity, str(problem), err=True)
    if any(problem.severity == "error" for problem in problems):
        raise typer.Exit(1)
    write = writer.as_json_list if output == "json" else writer.as_yaml
    typer.echo(write(objects).encode(), nl=False)


def _objects_and_warnings(
    parsed: Parsed, options: BuildOptions
) -> tuple[list[Json], Iterable[FieldError]]:
    if isinstance(parsed, RayCronJob):
        body = scheduled_job(parsed, tick=0)
        stored = body | {"metadata": body["metadata"] | {"uid": PLACEHOLDER_UID}}
        made, of_job = _objects_and_warnings(parse_job(stored, options), options)
        own = [FieldError("spec.suspend", "no RayJob is created until this is unset")]
        is_suspended = bool(parsed.spec and parsed.spec.suspend)
        return [body, *made], chain(own * is_suspended, map(in_cron_job, of_job))
    if isinstance(parsed, RayJob):
        of_cluster = cluster_blueprint(parsed, options)
        made = list(job_objects(parsed, of_cluster, options))
        return made, dict.fromkeys(_job_warnings(parsed, of_cluster, options))
    if isinstance(parsed, RayService):
        first = clusters.cluster_blueprint(parsed, options)
        return list(service_objects(parsed, first)), dict.fromkeys(_service_warnings(parsed, first))
    auth_choice = auth.choose_auth(parsed, default=options.default_auth_mode)
    blueprint = Blueprint(parsed, options, auth_choice)
    return objects_of(blueprint), _cluster_warnings(blueprint)


def _job_warnings(
    job: RayJob, blueprint: Blueprint | None, options: BuildOptions
) -> Iterator[FieldError]:
    yield from job_warnings(job, options)
    if job.spec.suspend and not job.queue:
        yield FieldError("spec.suspend", "the objects are created only once the job resumes")
    if job.spec.managed_by == names.MULTIKUEUE:
        yield _LEFT_TO_MULTIKUEUE
    if blueprint:
        yield from map(warning_in_job, _cluster_warnings(blueprint))


def _service_warnings(service: RayService, blueprint: Blueprint) -> Iterator[FieldError]:
    yield from service_warnings(service, blueprint.options)
    if service.suspend:
        yield FieldError("spec.suspend", "the objects are created only once the service resumes")
    if service.spec and service.spec.managed_by == names.MULTIKUEUE:
        yield _LEFT_TO_MULTIKUEUE
    yield from map(warning_in_service, _cluster_warnings(blueprint))


def _cluster_warnings(blueprint: Blueprint) -> Iterator[FieldError]:
    cluster = blueprint.cluster
    for field in support.ignored_fields(blueprint):
        # The reader has already warned of an unknown field at the top of a Pod template.
        if not field.rpartition(".")[0].endswith(".template"):
            yield FieldError(field, "Raytide does not act on it")
    yield from spec_warnings(blueprint)
    if cluster.suspended:
        field = "spec.suspend" if cluster.spec.suspend else "spec.idleSuspend"
        yield FieldError(field, "the Pods are created only once the cluster resumes")
    if cluster.spec.managed_by == names.MULTIKUEUE:
        yield _LEFT_TO_MULTIKUEUE
    if names.kuberay_origin(cluster.metadata.labels, cluster.metadata.annotations):
        field = f"metadata.labels[{keys.ORIGIN_KIND_LABEL}]"
        yield FieldError(field, "the operator leaves a cluster with this label to KubeRay")
    if cause := support.too_old_for_sidecar(cluster):
        yield FieldError("spec.rayVersion", cause.message)
    yield from misspelt_start_params(cluster)
    if advice := support.too_old_for_token(blueprint):
        yield FieldError("spec.rayVersion", advice)
