"""Parsing a RayCronJob, with every check that the CRD's schema cannot make.

Parsing never fails. As for a RayJob, it returns the errors with the object.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC
from typing import TypeVar

from pydantic import ValidationError

from raytide.api.raycluster.spec import NAME_PATTERN
from raytide.api.raycronjob.extension_fields import split_annotation
from raytide.api.raycronjob.schedule import parse_schedule, parse_zone
from raytide.api.raycronjob.spec import MAX_NAME_LENGTH, JobMetadata, RayCronJob, RayCronJobSpec
from raytide.meta import keys, limits
from raytide.meta.base import Json
from raytide.meta.errors import FieldError, SpecError, field_errors
from raytide.meta.limits import quoted
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation.rayjob import parse_job

_T = TypeVar("_T")

# Half of what Kubernetes allows for annotations, which leaves room for those that others add.
MAX_JOB_METADATA_BYTES = 128 * 1024
_NAME = r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?"
_DNS_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_KEY = re.compile(rf"(?:(?=[^/]{{1,253}}/){_DNS_LABEL}(?:\.{_DNS_LABEL})*/)?{_NAME}", re.ASCII)
_LABEL_VALUE = re.compile(f"(?:{_NAME})?", re.ASCII)
_JOB_METADATA = "spec.jobMetadata"
_ANNOTATION = f"metadata.annotations[{keys.SPEC_ANNOTATION}]"


def parse_cron_job(body: Json, defaults: OperatorDefaults | None = None) -> RayCronJob:
    """Parses a RayCronJob. One without `errors` can be trusted by the builders."""
    metadata = body["metadata"]
    cron_job = RayCronJob(
        # The API server adds five characters to a generateName.
        name=metadata.get("name") or f"{metadata.get('generateName', '')}xxxxx",
        namespace=metadata.get("namespace") or "default",
        uid=metadata.get("uid", ""),
        generation=metadata.get("generation", 1),
        labels=metadata.get("labels") or {},
    )
    try:
        return _with_spec(cron_job, body, defaults)
    except SpecError as error:
        return replace(cron_job, errors=error.errors)


def in_cron_job(error: FieldError) -> FieldError:
    """Returns an error or a warning of a RayJob, with the path that it has in its RayCronJob."""
    if error.field.startswith(_ANNOTATION):
        field = f"{_ANNOTATION}.jobTemplate{error.field.removeprefix(_ANNOTATION)}"
    elif error.field.startswith("metadata."):
        field = _JOB_METADATA + error.field.removeprefix("metadata")
    else:
        field = re.sub(r"^spec\b", "spec.jobTemplate", error.field)
    return FieldError(field, error.cause)


def _with_spec(cron_job: RayCronJob, body: Json, defaults: OperatorDefaults | None) -> RayCronJob:
    metadata, fields = body["metadata"], body.get("spec")
    if errors := [*filter(None, map(limits.refused_part, (metadata, fields)))]:
        raise SpecError(errors)
    if not isinstance(fields, dict):
        raise SpecError.at("spec", "must be a mapping of fields")
    fields, annotated = split_annotation(fields, metadata.get("annotations") or {})
    spec = _typed_spec(fields)

    def attempt(field: str, parse: Callable[[], _T]) -> _T | None:
        try:
            return parse()
        except ValueError as error:
            errors.append(FieldError(field, str(error)))
            return None

    errors += _name_errors(cron_job.name)
    zone = attempt("spec.timeZone", lambda: parse_zone(spec.time_zone)) or UTC
    schedule = attempt("spec.schedule", lambda: parse_schedule(spec.schedule, zone))
    given = spec.job_metadata or JobMetadata()
    errors += _metadata_errors(given)
    cron_job = replace(
        cron_job,
        spec=spec,
        schedule=schedule,
        job_spec=fields["jobTemplate"],
        job_labels=given.labels,
        job_annotations=given.annotations | annotated,
    )
    job_errors = parse_job(cron_job.job_template, defaults).errors
    errors += (in_cron_job(error) for error in job_errors if error.field != "metadata.name")
    if errors:
        raise SpecError(errors)
    return cron_job


def _typed_spec(fields: Json) -> RayCronJobSpec:
    """Reads all but the template's fields, which are checked as a RayJob's. Raises SpecError."""
    blank: Json = {"jobTemplate": {}} if isinstance(fields.get("jobTemplate"), dict) else {}
    try:
        return RayCronJobSpec.model_validate(fields | blank, by_name=False)
    except ValidationError as error:
        raise SpecError(field_errors("spec", error)) from None


def _name_errors(name: str) -> Iterator[FieldError]:
    if len(name) > MAX_NAME_LENGTH or not re.fullmatch(NAME_PATTERN, name):
        form = "lower-case letters, digits and dashes, and start with a letter"
        yield FieldError("metadata.name", f"must have at most {MAX_NAME_LENGTH} {form}")


def _metadata_errors(given: JobMetadata) -> Iterator[FieldError]:
    texts = (key + value for key, value in (*given.labels.items(), *given.annotations.items()))
    if sum(len(text.encode(errors="replace")) for text in texts) > MAX_JOB_METADATA_BYTES:
        yield FieldError(_JOB_METADATA, f"is larger than {MAX_JOB_METADATA_BYTES // 1024} KiB")
        return
    for key, value in given.labels.items():
        if not _KEY.fullmatch(key):
            yield FieldError(f"{_JOB_METADATA}.labels", f"{quoted(key)} is not a valid key")
        elif not _LABEL_VALUE.fullmatch(value):
            cause = f"{quoted(value)} is not a valid value of a label"
            yield FieldError(f"{_JOB_METADATA}.labels[{key}]", cause)
    for key in given.annotations:
        if not _KEY.fullmatch(key.lower()):
            yield FieldError(f"{_JOB_METADATA}.annotations", f"{quoted(key)} is not a valid key")
        elif key == keys.SPEC_ANNOTATION:
            cause = "belongs on the RayCronJob itself, with its fields under jobTemplate"
            yield FieldError(f"{_JOB_METADATA}.annotations[{key}]", cause)
