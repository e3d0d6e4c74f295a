"""Reading YAML that a tenant has written into a string field, as KubeRay reads it."""

import json
import re
from collections.abc import Sequence
from typing import Any

import yaml

from raytide.meta import limits
from raytide.meta.base import Json
from raytide.meta.errors import SpecError
from raytide.meta.yaml_scalars import parse_unquoted

# The keys and indices that lead to a value.
Path = tuple[str | int, ...]

MAX_BYTES = 128 * 1024
MAX_VALUES = 10_000
_UNQUOTED = "!unquoted"
_TOO_LARGE = "is too large once its aliases are expanded"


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
        raise SpecError.at(field, _TOO_LARGE)
    mapping: Json = json.loads(as_json)
    return mapping


def lines_of(text: str, paths: Sequence[Path]) -> list[int]:
    """Returns the line of each path in a text that was read, or of as much of it as exists."""
    root = yaml.compose(text.encode(errors="replace"), _Loader)
    return [_line_of(root, path) if root else 1 for path in paths]


def _line_of(node: yaml.Node, path: Path) -> int:
    line: int = node.start_mark.line
    for step in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            marked = node = node.value[step]
        elif isinstance(node, yaml.MappingNode) and (
            entries := [pair for pair in node.value if pair[0].value == step]
        ):
            marked, node = entries[-1]
        else:
            break
        line = marked.start_mark.line
    return line + 1


def _check_events(field: str, text: bytes) -> None:
    """Raises SpecError for what would be slow to load, or could not be written as JSON."""
    # An alias counts as all that it stands for.
    values = characters = 0
    unfinished, anchors = list[tuple[str | None, int, int]](), dict[str | None, tuple[int, int]]()
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            is_endless = any(event.anchor == anchor for anchor, _, _ in unfinished)
            size = (MAX_BYTES, 0) if is_endless else anchors.get(event.anchor, (0, 0))
            more_values, more_characters = size
            values, characters = values + more_values, characters + more_characters
        elif isinstance(event, yaml.NodeEvent):
            unfinished.append((event.anchor, values, characters))
            values, characters = values + 1, characters + len(getattr(event, "value", ""))
        if isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
            anchor, values_before, characters_before = unfinished.pop()
            anchors[anchor] = values - values_before, characters - characters_before
        problems = {
            limits.TOO_DEEP: len(unfinished) > limits.MAX_DEPTH,
            f"holds more than {MAX_VALUES} values, with its aliases expanded": values
            > 2 * MAX_VALUES,
            _TOO_LARGE: characters > 2 * MAX_BYTES,
            "has a YAML tag other than !!str": getattr(event, "tag", None)
            not in (None, "tag:yaml.org,2002:str"),
        }
        if cause := next((cause for cause, holds in problems.items() if holds), None):
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise SpecError.at(field, f"{cause} (line {line})")
