"""Finds the fields of a manifest that are misspelt or have the wrong type."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from raytide.api.kubernetes_types import QUANTITY_PATTERN, TIME_PATTERN
from raytide.api.raycluster.spec import RayCluster
from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.errors import FieldError
from raytide_cli.manifests import schema
from raytide_cli.manifests.schema import FieldType

# The Python types that each type of field takes, and how a message describes it.
_ACCEPTED: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "a mapping of fields"),
    "array": ((list,), "a list"),
    "string": ((str,), "a string"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "integer or string": ((int, str), "a whole number or a string"),
    schema.EMPTY_LIST: ((list,), "empty"),
    schema.QUANTITY: ((int, float, str), "a quantity such as 2, 500m or 4Gi"),
    schema.WHOLE_QUANTITY: ((int, str), "a quantity such as 2, 500m or 4Gi"),
    schema.TIME: ((str,), "a time such as 2025-01-31T12:00:00Z"),
}
_QUANTITY = re.compile(QUANTITY_PATTERN, re.ASCII)
_TIME = re.compile(TIME_PATTERN, re.ASCII)
_SHOWN_LENGTH = 60
_LONGEST_MISSPELLING = 100
# Ray's other flags vary by version, so an unknown key alone proves nothing.
_COMMON_START_PARAMS = {
    *("num-cpus", "num-gpus", "memory", "resources", "object-store-memory", "temp-dir", "port"),
    *("dashboard-host", "dashboard-port", "include-dashboard", "metrics-export-port"),
    *("ray-client-server-port", "dashboard-agent-listen-port", "redis-password"),
}
# More than `ray start` has. The limit is there because comparing is slow.
_MAX_START_PARAMS_COMPARED = 100


def wrong_types(body: Json, kind: str = names.KIND) -> Iterator[FieldError]:
    """Yields an error for each value of the wrong type. Pydantic alone would take "2" for 2."""
    for path, value, expected in _walk("", body, schema.manifest_type(kind)):
        if not _has_type(value, expected):
            yield FieldError(path, _wrong_type_message(value, expected))


def unknown_fields(body: Json, kind: str = names.KIND) -> Iterator[FieldError]:
    """Yields an error for each field that the CRD lacks, suggesting what was meant."""
    for path, name, parent in find_unknown(body, kind):
        cause = "unknown field; it has no effect, and kubectl apply refuses it"
        if meant := closest(name, parent.fields or ()):
            cause = f"unknown field; did you mean {meant}?"
        elif parent.fields and parent.fields.keys() == {"metadata", "spec"}:
            cause = "unknown field; it is dropped, since a template has only metadata and spec"
        elif parent.open:
            cause = "unknown field; it is dropped, unless your Kubernetes is new enough to know it"
        yield FieldError(path, cause)


def find_unknown(body: Json, kind: str = names.KIND) -> Iterator[tuple[str, str, FieldType]]:
    """Yields the path and name of each field that the CRD lacks, and its parent's type."""
    for path, value, expected in _walk("", body, schema.manifest_type(kind)):
        if expected.fields is not None and isinstance(value, dict):
            unknown = (name for name in value if name not in expected.fields)
            yield from ((f"{path}.{name}".removeprefix("."), name, expected) for name in unknown)


def misspelt_start_params(cluster: RayCluster) -> Iterator[FieldError]:
    """Yields an error for each key of rayStartParams that nearly matches a common flag."""
    groups, meant = cluster.groups_by_path(), {}
    flags = {flag for group in groups.values() for flag in group.start_params}
    for flag in sorted(flags - _COMMON_START_PARAMS)[:_MAX_START_PARAMS_COMPARED]:
        dashed = flag.lower().replace("_", "-")
        if matches := difflib.get_close_matches(dashed, _COMMON_START_PARAMS, n=1, cutoff=0.88):
            meant[flag] = matches[0]
    for path, group in groups.items():
        for flag in sorted(group.start_params.keys() & meant.keys()):
            advice = f"unknown flag; did you mean {meant[flag]}?"
            yield FieldError(f"{path}.rayStartParams.{flag}", advice)


def closest(word: str, known: Iterable[str]) -> str | None:
    """Returns the known name that `word` is probably a misspelling of, or None."""
    if len(word) > _LONGEST_MISSPELLING:
        return None
    by_folded = {name.lower(): name for name in known}
    folded = unicodedata.normalize("NFKC", word).lower()
    matches = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.75)
    return by_folded[matches[0]] if matches else None


def _walk(path: str, value: Any, expected: FieldType) -> Iterator[tuple[str, Any, FieldType]]:
    """Yields `value` and everything inside it that the CRD knows, each with its path and type."""
    yield path.removeprefix("."), value, expected
    if expected.type == "array" and isinstance(value, list) and expected.element:
        for index, item in enumerate(value):
            yield from _walk(f"{path}[{index}]", item, expected.element)
    elif expected.type == "object" and isinstance(value, dict):
        for name, item in value.items():
            if inner := expected.element or (expected.fields or {}).get(name):
                yield from _walk(f"{path}.{name}", item, inner)


def _has_type(value: object, expected: FieldType) -> bool:
    if expected.type == schema.ANYTHING:
        return True
    if type(value) not in _ACCEPTED[expected.type][0]:
        return False
    if isinstance(value, str) and expected.type in (schema.QUANTITY, schema.WHOLE_QUANTITY):
        return bool(_QUANTITY.fullmatch(value))
    if isinstance(value, str) and expected.type == schema.TIME:
        return _is_timestamp(value)
    if type(value) is int and expected.largest:
        return -expected.largest - 1 <= value <= expected.largest
    return expected.type != schema.EMPTY_LIST or not value


def _is_timestamp(text: str) -> bool:
    try:
        datetime.strptime(text[: len("2025-01-31T12:00:00")], "%Y-%m-%dT%H:%M:%S")
    except ValueError:
        return False
    return bool(_TIME.fullmatch(text))


def _wrong_type_message(value: object, expected: FieldType) -> str:
    wanted = f"must be {_ACCEPTED[expected.type][1]}"
    if expected.type == schema.EMPTY_LIST:
        return f"{wanted}, since no Pod can be created with any"
    if type(value) is int and expected.largest and "integer" in expected.type:
        return f"is out of range: it must be from {-expected.largest - 1} to {expected.largest}"
    if isinstance(value, dict | list):
        return f"{wanted}, not a {'list' if isinstance(value, list) else 'mapping'}"
    if "string" in expected.type and value is not None:
        return f"{wanted}: put the value in quotes"
    shown = json.dumps(value, ensure_ascii=False)[:_SHOWN_LENGTH]
    quoted = isinstance(value, str) and (value.isdigit() or value.lower() in ("true", "false"))
    unquote = quoted and expected.type in ("integer", "number", "boolean")
    return f"{wanted}, not {shown}" + (": remove the quotes" if unquote else "")
