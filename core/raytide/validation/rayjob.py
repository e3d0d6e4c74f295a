"""Parsing a RayJob, with every check that the CRD's schema cannot make.

Parsing never fails. It returns the errors with the job, so that a running job can be followed to
its end whatever was edited.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pydantic import ValidationError

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayjob.extension_fields import split_annotation
from raytide.api.rayjob.spec import (
    INTERACTIVE_MODE,
    SIDECAR_MODE,
    SUBMISSION_MODES,
    RayJob,
    RayJobSpec,
)
from raytide.meta import keys, limits, shell, yaml_text
from raytide.meta.base import Json
from raytide.meta.errors import MAX_ERRORS, FieldError, SpecError, field_errors
from raytide.meta.limits import quoted
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation import pod_template
from raytide.validation.deletion_checks import deletion_errors
from raytide.validation.owners import in_owner, name_errors, parse_owned_cluster

_T = TypeVar("_T")

# Linux passes at most 128 KiB in one argument, and Ray hands the entrypoint to a shell as one.
MAX_ENTRYPOINT_BYTES = 120 * 1024
MAX_METADATA_BYTES = 32 * 1024
MAX_RESOURCES_BYTES = 8 * 1024
MAX_TEMPLATE_BYTES = 256 * 1024
MAX_JOB_ID_LENGTH = 200
_MOST_BYTES = {
    "entrypoint": MAX_ENTRYPOINT_BYTES,
    "metadata": MAX_METADATA_BYTES,
    "clusterSelector": MAX_METADATA_BYTES,
    "entrypointResources": MAX_RESOURCES_BYTES,
    "submitterPodTemplate": MAX_TEMPLATE_BYTES,
}
_CLUSTER = "rayClusterSpec"
# With only some of these, the rest could delete more, or sooner, than the user meant.
_DELETION_FIELDS = {"shutdownAfterJobFinishes", "ttlSecondsAfterFinished", "deletionStrategy"}
_TOP_FIELD = re.compile(r"spec\.(\w+)")


def parse_job(body: Json, defaults: OperatorDefaults | None = None) -> RayJob:
    """Parses a RayJob. One without `errors` can be trusted by the builders."""
    metadata, spec = body["metadata"], body.get("spec")
    errors = [*filter(None, map(limits.refused_part, (metadata, spec)))]
    errors += filter(None, [limits.value_limit_error("spec", spec)])
    if not isinstance(spec, dict):
        errors.append(FieldError("spec", "must be a mapping of fields"))
    fields: Json = spec if isinstance(spec, dict) and not errors else {}

    def attempt(parse: Callable[[], _T], fallback: _T) -> _T:
        try:
            return parse()
        except SpecError as error:
            errors.extend(error.errors)
            return fallback

    written, none = metadata.get("annotations") or {}, dict[str, str]()
    fields, annotations = attempt(lambda: split_annotation(fields, written), (fields, none))
    errors += _size_errors(fields)
    errors += _type_errors(_without_faulty(fields, errors))
    typed = _typed_spec(fields, errors)
    job = RayJob(
        # The API server adds five characters to a generateName.
        name=metadata.get("name") or f"{metadata.get('generateName', '')}xxxxx",
        namespace=metadata.get("namespace") or "default",
        uid=metadata.get("uid", ""),
        generation=metadata.get("generation", 1),
        labels=metadata.get("labels") or {},
        annotations=annotations,
        spec=typed,
        cluster_spec=fields.get(_CLUSTER),
        runtime_env=attempt(lambda: _runtime_env(typed.runtime_env_yaml), {}),
        entrypoint_resources=attempt(lambda: _resources(typed.entrypoint_resources), {}),
    )
    makes_cluster = job.cluster_spec is not None and not fields.get("clusterSelector")
    parse_cluster = partial(parse_owned_cluster, job, _CLUSTER, job.cluster_spec, defaults)
    cluster = attempt(parse_cluster, None) if makes_cluster else None
    if fields or not errors:
        errors += (*_cluster_errors(job, fields, cluster), *_value_errors(job))
        errors += (*_mode_errors(job, cluster), *deletion_errors(job))
    if not errors:
        return job
    return replace(job, spec=_typed_spec(fields, errors), errors=SpecError(errors).errors)


def in_job(error: FieldError) -> FieldError:
    """Returns an error or a warning of a job's cluster, with the path that it has in the RayJob."""
    return in_owner(_CLUSTER, error)


def _without_faulty(fields: Json, errors: list[FieldError]) -> Json:
    """Returns the fields that the model reads, but for those that have an error."""
    faulty = {found[1] for error in errors if (found := _TOP_FIELD.match(error.field))}
    faulty |= _DELETION_FIELDS if faulty & _DELETION_FIELDS else set()
    return {key: value for key, value in fields.items() if key not in (*faulty, _CLUSTER)}


def _typed_spec(fields: Json, errors: list[FieldError]) -> RayJobSpec:
    return RayJobSpec.model_validate(_without_faulty(fields, errors), by_name=False)


def _size_errors(fields: Json) -> Iterator[FieldError]:
    for name, most in _MOST_BYTES.items():
        value = fields.get(name)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if len(text.encode(errors="replace")) > most:
            yield FieldError(f"spec.{name}", f"is larger than {most // 1024} KiB")


def _type_errors(fields: Json) -> list[FieldError]:
    """Returns errors that name every field of a wrong type, so that the rest can be read."""
    errors: list[FieldError] = []
    for name, value in fields.items():
        try:
            RayJobSpec.model_validate({name: value}, by_name=False)
            if name == "submitterPodTemplate" and value is not None:
                pod_template.PodTemplateShape.model_validate(value, by_name=False)
        except ValidationError as error:
            parent = "spec" if error.title == RayJobSpec.__name__ else f"spec.{name}"
            errors += list(field_errors(parent, error))[:MAX_ERRORS]
    return errors


def _runtime_env(text: str) -> Json:
    field = "spec.runtimeEnvYAML"
    runtime_env = yaml_text.read_mapping(field, text)
    variables = runtime_env.get("env_vars") or {}
    if not isinstance(variables, dict):
        raise SpecError.at(field, "env_vars must be a mapping of names to values")
    for name, value in variables.items():
        if not isinstance(value, str):
            raise SpecError.at(field, f"env_vars: {quoted(name)} needs its value in quotes")
    return runtime_env


def _resources(text: str) -> dict[str, float]:
    field = "spec.entrypointResources"
    amounts: Json | None = shell.json_object(text) if text.strip() else {}
    if amounts is None:
        raise SpecError.at(field, f'{quoted(text)} is not a JSON object such as {{"licence": 2}}')
    for name, amount in amounts.items():
        if type(amount) not in (int, float) or not 0 <= amount <= limits.MAX_NUMBER:
            raise SpecError.at(field, f"the amount of {quoted(name)} must be a number from 0 up")
    return amounts


def _cluster_errors(job: RayJob, fields: Json, cluster: RayCluster | None) -> Iterator[FieldError]:
    yield from name_errors(job.name)
    if job.cluster_spec is None and not fields.get("clusterSelector"):
        yield FieldError(f"spec.{_CLUSTER}", "is needed, unless clusterSelector names a cluster")
    if job.spec.cluster_selector and not re.fullmatch(
        r"[a-z0-9][a-z0-9.-]{0,252}", job.selected_cluster or ""
    ):
        cause = f"needs the key {keys.CLUSTER_LABEL}, with the name of a RayCluster"
        yield FieldError("spec.clusterSelector", cause)
    if cluster and cluster.spec.auth_options and cluster.spec.auth_options.enable_k8s_token_auth:
        yield FieldError(f"spec.{_CLUSTER}.authOptions.enableK8sTokenAuth", "is not for a RayJob")


def _value_errors(job: RayJob) -> Iterator[FieldError]:
    spec = job.spec
    lowest = (
        ("backoffLimit", spec.backoff_limit, 0),
        ("activeDeadlineSeconds", spec.active_deadline_seconds, 1),
        ("entrypointNumCpus", spec.entrypoint_num_cpus, 0),
        ("entrypointNumGpus", spec.entrypoint_num_gpus, 0),
    )
    for name, value, least in lowest:
        if value is not None and not least <= value <= limits.MAX_NUMBER:
            yield FieldError(f"spec.{name}", f"must be a number from {least} up")
    if not shell.is_valid_argument(spec.entrypoint):
        yield FieldError("spec.entrypoint", "holds a character that no command can hold")
    # Ray puts the id into URLs and file names.
    usable = spec.job_id.isprintable() and not {*"/?#%"} & {*spec.job_id}
    if len(spec.job_id.encode(errors="replace")) > MAX_JOB_ID_LENGTH or not usable:
        cause = f"must have at most {MAX_JOB_ID_LENGTH} bytes, and none of / ? # %"
        yield FieldError("spec.jobId", cause)


def _mode_errors(job: RayJob, cluster: RayCluster | None) -> Iterator[FieldError]:
    spec = job.spec
    if job.mode not in SUBMISSION_MODES:
        cause = f"{quoted(job.mode)} is not one of {', '.join(SUBMISSION_MODES)}"
        yield FieldError("spec.submissionMode", cause)
    if job.mode == INTERACTIVE_MODE and spec.backoff_limit > 0:
        yield FieldError("spec.backoffLimit", f"must be 0 in {INTERACTIVE_MODE}")
    if job.mode != SIDECAR_MODE:
        return
    given = {
        "clusterSelector": spec.cluster_selector or None,
        "submitterPodTemplate": spec.submitter_pod_template,
        "submitterConfig": spec.submitter_config,
    }
    for name in (name for name, value in given.items() if value is not None):
        yield FieldError(f"spec.{name}", f"cannot be used in {SIDECAR_MODE}")
    if cluster and cluster.head.pod_spec.get("restartPolicy", "") not in ("", "Never"):
        field = f"spec.{_CLUSTER}.headGroupSpec.template.spec.restartPolicy"
        yield FieldError(field, f"must be Never or unset in {SIDECAR_MODE}")
