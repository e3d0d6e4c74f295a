"""Parses YAML into nodes, and checks the limits on a file at every step.

PyYAML's own composer builds everything before anything can be counted, and recurses.
docs/limits.md lists every limit.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import yaml

from raytide.meta.limits import MAX_DEPTH, TOO_DEEP, shortened

MAX_BYTES = 16 * 2**20
MAX_VALUES = 500_000
MAX_COLLECTIONS = 125_000
MAX_DOCUMENTS = 50_000
# The parser takes quadratic time in the number of %TAG directives.
MAX_TAG_DIRECTIVES = 100

UNQUOTED = "!unquoted"
STANDARD_TAG = "tag:yaml.org,2002:"
STRING = f"{STANDARD_TAG}str"
# Stands for the tag of a string after |, whose lines are those of the file.
LITERAL = "|"

_PARSER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TAG_DIRECTIVE = re.compile(r"%TAG[ \t]++!")


class UnreadableError(Exception):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


# A plain tuple of the line, the tag and the text.
Scalar = tuple[int, str, str]


@dataclass(slots=True, eq=False)
class Collection:
    """A list, or a mapping whose children are its keys and values in turn."""

    line: int
    is_mapping: bool
    children: list["Node"] = field(default_factory=list)
    # These three count an alias as what it stands for. `values` starts at the limit and is set
    # when the collection ends, so that an alias inside its own anchor is refused.
    values: int = MAX_VALUES
    characters: int = 0
    depth: int = 1
    # A mapping's key and value nodes by name, cached on first use.
    entries: dict[str, tuple["Node", "Node"]] | None = None


Node = Scalar | Collection


def too_large_message(max_values: int) -> str:
    return f"is larger than the limit of {MAX_BYTES // 2**20} MiB or {max_values:,} values"


def line_of(node: Node) -> int:
    return node.line if isinstance(node, Collection) else node[0]


@contextmanager
def garbage_collector_paused() -> Iterator[None]:
    """Turns the garbage collector off. Parsing makes no garbage, and would take twice as long."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@garbage_collector_paused()
def parse(text: str, max_values: int) -> list[Node]:  # noqa: C901
    """Returns the root node of each document. Raises UnreadableError or yaml.YAMLError.

    This is one loop, because a function call for each of the parser's events is too slow.
    """
    if any(islice(_TAG_DIRECTIVE.finditer(text), MAX_TAG_DIRECTIVES, None)):
        raise UnreadableError(f"has more than {MAX_TAG_DIRECTIVES} %TAG directives")
    parent = stream = Collection(1, False)
    # The parent of each open collection, and the counts from before that collection.
    opened: list[tuple[Collection, int, int]] = []
    anchors: dict[str, Node] = {}
    values = characters = collections = 0
    node: Node
    for event in iter(_PARSER(text).get_event, None):
        kind, line = type(event), event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            tag = UNQUOTED if event.implicit[0] else event.tag or STRING
            node = (line, LITERAL if tag == STRING and event.style == LITERAL else tag, event.value)
            values, characters = values + 1, characters + len(event.value)
            parent.children.append(node)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            node = Collection(line, kind is yaml.MappingStartEvent)
            parent.children.append(node)
            opened.append((parent, values, characters))
            parent, values, collections = node, values + 1, collections + 1
            if collections > MAX_COLLECTIONS:
                cause = f"holds more than {MAX_COLLECTIONS:,} lists and mappings"
                raise UnreadableError(cause, line)
            if len(opened) > MAX_DEPTH:
                raise UnreadableError(TOO_DEEP, line)
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            ended, (parent, values_before, characters_before) = parent, opened.pop()
            ended.values, ended.characters = values - values_before, characters - characters_before
            parent.depth = max(parent.depth, ended.depth + 1)
            continue
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                cause = f"the alias *{shortened(event.anchor)} has no anchor before it"
                raise UnreadableError(f"is not valid YAML: {cause}", line)
            node = anchors[event.anchor]
            more_values, more_characters, depth = extent(node)
            values, characters = values + more_values, characters + more_characters
            parent.children.append(node)
            parent.depth = max(parent.depth, depth + 1)
            if len(opened) + depth > MAX_DEPTH:
                raise UnreadableError(f"{TOO_DEEP}, with aliases expanded", line)
        else:
            # A document begins or ends.
            anchors.clear()
            if len(stream.children) > MAX_DOCUMENTS:
                raise UnreadableError(f"holds more than {MAX_DOCUMENTS:,} documents", line)
            continue
        if event.anchor:
            anchors[event.anchor] = node
        if kind is not yaml.AliasEvent and event.tag:
            characters += len(event.tag)
        if values > max_values or characters > MAX_BYTES:
            raise UnreadableError(f"{too_large_message(max_values)}, with aliases expanded", line)
    return stream.children


def extent(node: Node) -> tuple[int, int, int]:
    """Returns a node's number of values, number of characters and depth, with aliases expanded."""
    if isinstance(node, Collection):
        return node.values, node.characters, node.depth
    return 1, len(node[2]), 0
