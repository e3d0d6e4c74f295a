"""Reading YAML that a tenant has written into a string field, as KubeRay reads it."""

import json
import re
from typing import Any

import yaml

from raytide.meta import limits
from raytide.meta.base import Json
from raytide.meta.errors import SpecError
from raytide.meta.yaml_scalars import parse_unquoted

MAX_BYTES = 128 * 1024
MAX_VALUES = 10_000
# Each alias can double what a merge key expands to.
MAX_ALIASES = 12
_UNQUOTED = "!unquoted"


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("<<$"), ["<"])
_Loader.add_implicit_resolver(_UNQUOTED, re.compile(""), None)
_Loader.add_constructor(_UNQUOTED, lambda _, node: parse_unquoted(node.value))


def read_mapping(field: str, text: str) -> Json:
    """Returns the mapping as JSON. Raises SpecError, which quotes no value that may be secret."""
    if len(encoded := text.encode(errors="replace")) > MAX_BYTES:
        raise SpecError.at(field, f"is larger than {MAX_BYTES // 1024} KiB")
    try:
        _check_events(field, encoded)
        value = yaml.load(encoded, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SpecError.at(field, f"is not valid YAML: line {line}: {error.problem}") from None
    except yaml.YAMLError:
        raise SpecError.at(field, "is not valid YAML: it holds a control character") from None
    if not isinstance(value, dict | None):
        raise SpecError.at(field, "must be a mapping of keys to values")
    if excess := limits.value_limit_error(field, value, most=MAX_VALUES):
        raise SpecError.at(field, excess.cause)
    if len(as_json := json.dumps(value or {}, ensure_ascii=False)) > 2 * MAX_BYTES:
        raise SpecError.at(field, "is too large once its aliases are expanded")
    mapping: Json = json.loads(as_json)
    return mapping


def _check_events(field: str, text: bytes) -> None:
    """Raises SpecError for what would be slow to load, or could not be written as JSON."""
    depth = aliases = 0
    for values, event in enumerate(yaml.parse(text, _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        problems = {
            limits.TOO_DEEP: depth > limits.MAX_DEPTH,
            f"holds more than {MAX_VALUES} values": values > 3 * MAX_VALUES,
            f"has more than {MAX_ALIASES} aliases": aliases > MAX_ALIASES,
            "has a YAML tag other than !!str": getattr(event, "tag", None)
            not in (None, "tag:yaml.org,2002:str"),
        }
        if cause := next((cause for cause, holds in problems.items() if holds), None):
            raise SpecError.at(field, cause)
