"""Reading YAML that a tenant has written into a string field, as KubeRay reads it.

Serve restarts its replicas for any difference in args or runtime_env. So where Go's parser and
PyYAML differ, this follows Go: only the first document counts, an anchor's name can be used again,
and a merge key overrides the keys before it.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import yaml

from raytide.meta import limits
from raytide.meta.base import Json
from raytide.meta.errors import SpecError
from raytide.meta.yaml_scalars import parse_unquoted

# The keys and indices that lead to a value.
Path = tuple[str | int, ...]

MAX_BYTES = 128 * 1024
MAX_VALUES = 10_000
_TOO_LARGE = "is too large once its aliases are expanded"
_STANDARD = "tag:yaml.org,2002:"
_SCALAR_TYPES = {
    f"{_STANDARD}{name}": types
    for name, types in (
        ("int", (int,)),
        ("float", (int, float)),
        ("bool", (bool,)),
        ("null", (type(None),)),
    )
}
_TAGS = {None, "!", *_SCALAR_TYPES, *(_STANDARD + name for name in ("str", "map", "seq"))}
# Go writes a smaller float without an exponent, and so as a whole number.
_FIRST_WITH_EXPONENT = 1e21


@dataclass(slots=True)
class _Node:
    """A value with its line. Its sizes count an alias as all that it stands for."""

    line: int
    value: object
    is_merge_key: bool = False
    children: dict[str | int, "_Node"] = field(default_factory=dict)
    depth: int = 0
    values: int = 1
    characters: int = 0


def read_mapping(field: str, text: str) -> Json:
    """Returns the mapping as JSON. Raises SpecError, which quotes no value that may be secret."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise SpecError.at(field, f"is larger than {MAX_BYTES // 1024} KiB")
    try:
        value = _Reader(field, text).document().value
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
    root = _Reader("", text).document()
    return [_line_of(root, path) for path in paths]


def _line_of(node: _Node, path: Path) -> int:
    child = node.children.get(path[0]) if path else None
    return _line_of(child, path[1:]) if child else node.line


class _Reader:
    """Builds values from the parser's events, and stops as soon as one passes a limit."""

    def __init__(self, field: str, text: str) -> None:
        self._field = field
        self._events = yaml.parse(text.encode(errors="replace"), yaml.CSafeLoader)
        # None while the anchor's value is being read.
        self._anchors: dict[str | None, _Node | None] = {}
        self._values = self._characters = 0

    def document(self) -> _Node:
        first = next((e for e in self._events if isinstance(e, yaml.NodeEvent)), None)
        return self._node(first, 1) if first else _Node(1, None)

    def _node(self, event: yaml.NodeEvent, level: int) -> _Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._invalid(line, "an alias has no anchor. Does a value need quotes?")
            if (node := self._anchors[event.anchor]) is None:
                raise self._refusal(line, limits.TOO_DEEP)
            self._count(node, line, level)
            return node
        if getattr(event, "tag", None) not in _TAGS:
            raise self._refusal(line, "has a YAML tag that is not one of JSON's types")
        self._anchors[event.anchor], values, characters = None, self._values, self._characters
        node = self._scalar(event, line) if isinstance(event, yaml.ScalarEvent) else _Node(line, ())
        self._count(node, line, level)
        if isinstance(event, yaml.SequenceStartEvent):
            node.children = dict(enumerate(self._items(level)))
            node.value = [child.value for child in node.children.values()]
        elif isinstance(event, yaml.MappingStartEvent):
            node.children = dict(self._entries(self._items(level)))
            node.value = {key: child.value for key, child in node.children.items()}
        node.depth = max((child.depth + 1 for child in node.children.values()), default=0)
        node.values, node.characters = self._values - values, self._characters - characters
        self._anchors[event.anchor] = node
        return node

    def _items(self, level: int) -> Iterator[_Node]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield self._node(event, level + 1)

    def _entries(self, items: Iterator[_Node]) -> Iterator[tuple[str | int, _Node]]:
        for key, node in zip(items, items, strict=True):
            if key.is_merge_key:
                merged = [*node.children.values()] if isinstance(node.value, list) else [node]
                if not all(isinstance(each.value, dict) for each in merged):
                    raise self._invalid(key.line, "<< needs a mapping, or a list of them")
                yield from (entry for each in reversed(merged) for entry in each.children.items())
            elif isinstance(key.value, dict | list):
                raise self._invalid(key.line, "a key cannot be a list or a mapping")
            else:
                name = key.value if isinstance(key.value, str) else json.dumps(key.value)
                yield name, _Node(key.line, node.value, children=node.children, depth=node.depth)

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> _Node:
        is_plain, types = event.tag is None and not event.style, _SCALAR_TYPES.get(event.tag or "")
        value = _as_go_writes(parse_unquoted(event.value)) if is_plain or types else event.value
        if types and type(value) not in types:
            raise self._invalid(line, "a value is not of the type that its tag names")
        return _Node(line, value, is_plain and value == "<<", characters=len(event.value))

    def _count(self, node: _Node, line: int, level: int) -> None:
        self._values += node.values
        self._characters += node.characters
        if level + node.depth > limits.MAX_DEPTH:
            raise self._refusal(line, limits.TOO_DEEP)
        # Keys are counted here too.
        if self._values > 2 * MAX_VALUES:
            cause = f"holds more than {MAX_VALUES} values, with its aliases expanded"
            raise self._refusal(line, cause)
        if self._characters > 2 * MAX_BYTES:
            raise self._refusal(line, _TOO_LARGE)

    def _refusal(self, line: int, cause: str) -> SpecError:
        return SpecError.at(self._field, f"{cause} (line {line})")

    def _invalid(self, line: int, cause: str) -> SpecError:
        return SpecError.at(self._field, f"is not valid YAML: line {line}: {cause}")


def _as_go_writes(value: object) -> object:
    """Rounds a number that is too large for an int64 to the digits of a float."""
    if isinstance(value, int | float) and limits.MAX_NUMBER < abs(value) < _FIRST_WITH_EXPONENT:
        return value if value == -(2**63) else int(Decimal(repr(float(value))))
    return value
