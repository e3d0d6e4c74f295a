"""Reads the manifests of Raytide's kinds in a file, with their errors and warnings."""

import errno
import itertools
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Literal, TypeVar, cast

from raytide.api.raycluster.groups import MAX_PODS
from raytide.api.raycluster.spec import RayCluster
from raytide.api.raycluster.spec_limits import MAX_OBJECT_BYTES, MAX_SPEC_VALUES
from raytide.api.raycronjob.spec import RayCronJob
from raytide.api.rayjob.spec import RayJob
from raytide.api.rayservice.spec import RayService
from raytide.meta import kinds, limits, names
from raytide.meta.base import Json, copy_without_nulls
from raytide.meta.errors import FieldError, SpecError
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation.raycluster import parse_cluster
from raytide.validation.raycronjob import parse_cron_job
from raytide.validation.rayjob import parse_job
from raytide.validation.rayservice import CLUSTER_FIELD, parse_service
from raytide_cli.kind_names import KINDS, any_of
from raytide_cli.manifests import fields
from raytide_cli.manifests.documents import Document, documents_in
from raytide_cli.manifests.nodes import MAX_BYTES, MAX_VALUES, Collection, UnreadableError

Severity = Literal["error", "warning"]
Parsed = RayCluster | RayJob | RayCronJob | RayService
_Parsed = TypeVar("_Parsed", bound=Parsed)

STANDARD_INPUT = "-"
# These stand in for the random values that the API server generates.
PLACEHOLDER_UID = "00000000-0000-0000-0000-000000000000"
RANDOM_SUFFIX = "xxxxx"

MAX_CLUSTERS = 250
# Counted over all of a file's RayClusters, heads included. Each group becomes a Pod of the output.
MAX_GROUPS = 1_000

# The limit is for each severity in a file. Finding what a misspelt field meant is slow.
_PROBLEMS_SHOWN = 50
_MESSAGE_LENGTH = 2_000
# How an error in a field that holds YAML names its line there.
_INNER_LINE = re.compile(r"(?:^|(?<=^is not valid YAML: ))line (\d+): | \(line (\d+)\)$")
_KIND_NAMES = tuple(kind.name for kind in KINDS)
_PARSERS: dict[str, Callable[[Json, OperatorDefaults | None], RayJob | RayCronJob | RayService]] = {
    kinds.RAY_JOB.name: parse_job,
    kinds.RAY_CRON_JOB.name: parse_cron_job,
    kinds.RAY_SERVICE.name: parse_service,
}


@dataclass(frozen=True)
class FileProblem:
    severity: Severity
    source: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''}: {self.message}"


@dataclass(frozen=True)
class Origin:
    source: str
    document: Document
    # How many problems of each severity were found so far. The manifests of a file share it.
    found: Counter[Severity] = field(default_factory=Counter, compare=False)

    def problems(self, severity: Severity, errors: Iterable[FieldError]) -> list[FileProblem]:
        """Adds the file and line to each error, up to a limit, and says if there are more."""
        room = max(0, _PROBLEMS_SHOWN - self.found[severity])
        taken = list(itertools.islice(errors, room + 1))
        self.found[severity] += len(taken)
        problems = [self._located(severity, error) for error in taken[:room]]
        more = FileProblem(severity, self.source, self.document.line, f"has more {severity}s")
        return problems + ([more] if len(taken) > room else [])

    def _located(self, severity: Severity, error: FieldError) -> FileProblem:
        inner = _INNER_LINE.search(error.cause)
        line = inner and self.document.line_inside(error.field, int(inner[1] or inner[2]))
        if line:
            error = FieldError(error.field, _INNER_LINE.sub("", error.cause, count=1))
        message = limits.shortened(str(error), _MESSAGE_LENGTH)
        return FileProblem(
            severity, self.source, line or self.document.line_of(error.field), message
        )


@dataclass(frozen=True)
class Manifest(Generic[_Parsed]):
    parsed: _Parsed
    origin: Origin


@dataclass
class ManifestFile(Generic[_Parsed]):
    """A file's valid manifests, and all its errors and warnings, in the order of the file."""

    manifests: list[Manifest[_Parsed]] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)


def read_clusters(
    file: str, *, namespace: str = "default", defaults: OperatorDefaults | None = None
) -> ManifestFile[RayCluster]:
    """Reads and validates only the RayClusters of a file."""
    result = read_manifests(file, [names.KIND], namespace=namespace, defaults=defaults)
    return cast("ManifestFile[RayCluster]", result)


def read_manifests(
    file: str,
    wanted: Sequence[str] = _KIND_NAMES,
    *,
    namespace: str = "default",
    defaults: OperatorDefaults | None = None,
) -> ManifestFile[Parsed]:
    """Reads and validates the wanted kinds. Bad input gives problems, never an exception."""
    source, result, found = source_name(file), ManifestFile[Parsed](), Counter[Severity]()
    try:
        for document in _checked_against_limits(_kinds_among(read_documents(file), wanted)):
            _read_manifest(Origin(source, document, found), namespace, defaults, result)
    except UnreadableError as error:
        result.problems.append(FileProblem("error", source, error.line, str(error)))
    if not (result.manifests or result.problems):
        result.problems.append(FileProblem("warning", source, None, f"holds no {any_of(wanted)}"))
    return result


def source_name(file: str) -> str:
    return "<stdin>" if file == STANDARD_INPUT else file


def read_documents(file: str, max_values: int = MAX_VALUES) -> list[Document]:
    """Parses a file, or standard input for -. Raises UnreadableError, also if it is empty."""
    try:
        if file == STANDARD_INPUT:
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(file).open("rb") as stream:
                content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        advice = "; name the files in it" if error.errno == errno.EISDIR else ""
        raise UnreadableError(f"cannot be read: {error.strerror}{advice}") from None
    if not (documents := documents_in(content, max_values)):
        raise UnreadableError("is empty")
    return documents


def _kinds_among(documents: Iterable[Document], wanted: Sequence[str]) -> Iterator[Document]:
    """Yields the documents of the wanted kinds, looking inside lists and skipping other kinds."""
    for document in documents:
        if (items := document.items()) is not None:
            yield from _kinds_among(items, wanted)
            continue
        kind, api_version = _string_field(document, "kind"), _string_field(document, "apiVersion")
        if not kind:
            raise UnreadableError("is no Kubernetes object: it has no kind", document.line)
        if kind in wanted:
            yield document
        elif kind in ("List", *(f"{name}List" for name in wanted)):
            listed = document.field("items")
            yield from _kinds_among((listed and listed.items()) or (), wanted)
        elif api_version.startswith(f"{names.GROUP}/") and kind not in _KIND_NAMES:
            meant = fields.closest(kind, _KIND_NAMES)
            if meant in wanted:
                cause = f"kind: there is no {kind}; did you mean {meant}?"
                raise UnreadableError(cause, document.line_of("kind"))


def _checked_against_limits(manifests: Iterable[Document]) -> list[Document]:
    """Returns the manifests, or raises UnreadableError if they are too many or too large."""
    accepted, groups = list[Document](), 0
    for manifest in manifests:
        kind, (values, characters) = _string_field(manifest, "kind"), manifest.size
        # `values` also counts the keys, which the limit does not. They are at most half.
        if values > 2 * limits.MAX_VALUES:
            raise UnreadableError(f"this {kind} {limits.TOO_MANY_VALUES}", manifest.line)
        spec = _cluster_spec(manifest, kind)
        # workersToDelete does not count towards the spec's limit, and can name every Pod.
        if spec and spec.size[0] > 2 * MAX_SPEC_VALUES + MAX_PODS:
            raise UnreadableError(f"spec: holds more than {MAX_SPEC_VALUES} values", spec.line)
        if characters > MAX_OBJECT_BYTES:
            cause = f"this {kind} is larger than {MAX_OBJECT_BYTES // 2**20} MiB"
            raise UnreadableError(cause, manifest.line)
        workers = spec.field("workerGroupSpecs") if spec else None
        groups += 1 + len((workers and workers.items()) or ())
        if groups > MAX_GROUPS:
            cause = f"holds more than {MAX_GROUPS:,} groups, heads included; split the file"
            raise UnreadableError(cause, manifest.line)
        if len(accepted) == MAX_CLUSTERS:
            cause = f"holds more than {MAX_CLUSTERS} RayClusters, jobs and services; split the file"
            raise UnreadableError(cause, manifest.line)
        accepted.append(manifest)
    return accepted


def _cluster_spec(document: Document, kind: str) -> Document | None:
    """Returns the part of a manifest that is the spec of a RayCluster."""
    spec = document.field("spec")
    if spec and kind == kinds.RAY_CRON_JOB.name:
        spec = spec.field("jobTemplate")
    name = CLUSTER_FIELD if kind == kinds.RAY_SERVICE.name else "rayClusterSpec"
    return spec.field(name) if spec and kind != names.KIND else spec


def _string_field(document: Document, name: str) -> str:
    found = document.field(name)
    value = found.value() if found and not isinstance(found.node, Collection) else None
    return value if isinstance(value, str) else ""


def _read_manifest(
    origin: Origin, namespace: str, defaults: OperatorDefaults | None, result: ManifestFile[Parsed]
) -> None:
    """Validates one manifest, and adds it and its problems to `result`."""
    body = copy_without_nulls(origin.document.value())
    kind, versions = body["kind"], [names.API_VERSION]
    versions += [] if kind == kinds.RAY_CRON_JOB.name else [names.DEPRECATED_API_VERSION]
    problems = origin.problems("warning", fields.unknown_fields(body, kind))
    served = body.get("apiVersion") in versions
    version_errors = [] if served else [FieldError("apiVersion", f"must be {names.API_VERSION}")]
    type_errors = fields.wrong_types(body, kind)
    errors = origin.problems("error", itertools.chain(version_errors, type_errors))
    if not errors:
        try:
            parsed = _parse(_as_created(body, namespace), defaults)
            result.manifests.append(Manifest(parsed, origin))
        except SpecError as error:
            errors = origin.problems("error", error.errors)
    result.problems += sorted(problems + errors, key=lambda problem: problem.line or 0)


def _parse(body: Json, defaults: OperatorDefaults | None) -> Parsed:
    """Parses a manifest by its kind. Raises SpecError."""
    if body["kind"] == names.KIND:
        return parse_cluster(body, defaults)
    if not body["metadata"].get("name"):
        raise SpecError.at("metadata.name", "is needed, unless there is a generateName")
    parsed = _PARSERS[body["kind"]](body, defaults)
    if parsed.errors:
        raise SpecError(parsed.errors)
    return parsed


def _as_created(body: Json, namespace: str) -> Json:
    """Fills in the name, namespace and UID, as the API server does on create."""
    metadata = dict(body.get("metadata", {}))
    if "generateName" in metadata:
        metadata.setdefault("name", metadata["generateName"] + RANDOM_SUFFIX)
    metadata["namespace"] = metadata.get("namespace") or namespace
    metadata["uid"] = metadata.get("uid") or PLACEHOLDER_UID
    return body | {"metadata": metadata}
