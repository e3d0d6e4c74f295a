"""Splits a YAML or JSON file into documents, each of which knows the lines of its fields."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from raytide.meta import limits, yaml_scalars
from raytide.meta.quantity import whole_number
from raytide_cli.manifests import nodes
from raytide_cli.manifests.nodes import MAX_BYTES, Collection, Node, UnreadableError

# YAML's own limit for a key that has no "?" before it.
MAX_KEY_LENGTH = 1024

_TYPED = {nodes.UNQUOTED, *(nodes.STANDARD_TAG + n for n in ("int", "float", "bool", "null"))}
_TEXT = (nodes.STRING, nodes.LITERAL, f"{nodes.STANDARD_TAG}timestamp")
_VISIBLE = re.compile(r"\S")
_SURROGATE_PAIRS = re.compile(r"\\u[dD][89abAB]..(?:\\u[dD][89a-fA-F]..)++")
_STEP_END = re.compile(r"[.\[]|\Z")
# How much of the lines around a syntax error is searched for its cause.
_NEARBY = 1000

_Entries = dict[str, tuple[Node, Node]]


@dataclass(frozen=True, slots=True)
class Document:
    """A parsed YAML value. It is converted on demand, so an error in an unused part is harmless."""

    node: Node

    @property
    def line(self) -> int:
        return nodes.line_of(self.node)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, Collection) and self.node.is_mapping

    @property
    def size(self) -> tuple[int, int]:
        """The number of keys and values, and of their characters, with aliases expanded."""
        return nodes.extent(self.node)[:2]

    def items(self) -> list["Document"] | None:
        """Returns the elements of a list, or None if this is not a list."""
        if isinstance(self.node, Collection) and not self.node.is_mapping:
            return list(map(Document, self.node.children))
        return None

    def field(self, name: str) -> "Document | None":
        entry = _entries(self.node).get(name)
        return Document(entry[1]) if entry else None

    def value(self) -> Any:
        """Converts the document to plain dicts, lists and scalars. Raises UnreadableError."""
        with nodes.garbage_collector_paused():
            return _to_python(self.node)

    def line_of(self, path: str) -> int:
        """Returns the line of a field such as `spec.replicas`, or else of its nearest parent."""
        node, line, rest = self.node, self.line, f".{path}"
        while step := next(_path_steps(node, rest), None):
            key, node, rest = step
            line = nodes.line_of(key)
        return line

    def line_inside(self, path: str, line: int) -> int | None:
        """Returns the file's line for a line of a field's text, if that is a block after |."""
        node, rest = self.node, f".{path}"
        while step := next(_path_steps(node, rest), None):
            _, node, rest = step
        if rest or isinstance(node, Collection) or node[1] != nodes.LITERAL:
            return None
        # The parser reports an unfinished text one line past its end.
        return node[0] + min(line, len(node[2].splitlines()))


class _Reader(yaml.reader.Reader):
    """PyYAML's decoder. It leaves a file's text in `buffer`, followed by a NUL."""

    def check_printable(self, data: str) -> None:
        """Leaves this check to the parser, because JSON allows characters that YAML forbids."""


def documents_in(content: bytes, max_values: int = nodes.MAX_VALUES) -> list[Document]:
    """Parses a file's bytes into its non-empty documents. Raises UnreadableError."""
    if len(content) > MAX_BYTES:
        raise UnreadableError(nodes.too_large_message(max_values))
    try:
        text = _Reader(content).buffer[:-1].removeprefix("\N{BYTE ORDER MARK}")
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise UnreadableError("is neither UTF-8 nor UTF-16: save it as UTF-8", line) from None
    if text.lstrip().startswith("{"):
        text = _json_as_yaml(text, max_values)
    try:
        roots = nodes.parse(text, max_values)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        raise UnreadableError(f"is not valid YAML: {error.reason}; save it as UTF-8") from None
    return [Document(n) for n in roots if isinstance(n, Collection) or _to_python(n) is not None]


def _json_as_yaml(text: str, max_values: int) -> str:
    """Rewrites JSON so that YAML reads it alike, on the same lines. Other text is left as it is."""
    if limits.measure(text.encode()).values > max_values:
        raise UnreadableError(nodes.too_large_message(max_values))
    decoder, end = json.JSONDecoder(), 0
    parts: list[str] = []
    try:
        while len(parts) <= max_values and (start := _VISIBLE.search(text, end)):
            begin, end = end, decoder.raw_decode(text, start.start())[1]
            parts.append(text[begin:end])
    except (ValueError, RecursionError):
        return text
    # YAML differs on several objects in a row, tabs, control codes and an emoji's pair of escapes.
    joined = parts[0] if len(parts) == 1 else f"[{','.join(parts)}]"
    joined = joined.replace("\t", " ").replace("\\\\", r"\x5c").replace("\x7f", r"\x7f")
    joined = _SURROGATE_PAIRS.sub(lambda pairs: json.loads(f'"{pairs[0]}"'), joined)
    return joined.encode("ascii", "backslashreplace").decode()


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> UnreadableError:
    """Rewrites the parser's error for people, naming a common cause such as a tab."""
    cause = ", ".join(filter(None, (error.context, error.problem)))
    if error.problem_mark is None:
        return UnreadableError(f"is not valid YAML: {cause}")
    number = error.problem_mark.line
    column, index = error.problem_mark.column, error.problem_mark.index
    before, _, start = text[max(0, index - column - _NEARBY) : index].rpartition("\n")
    line = start + text[index : index + _NEARBY].partition("\n")[0]
    # The parser may report an error one line after its cause.
    nearby = before.rpartition("\n")[2] + line
    if "\t" in line[: len(line) - len(line.lstrip())]:
        cause = "it is indented with a tab; use spaces"
    elif "\N{NO-BREAK SPACE}" in nearby:
        cause = "this line or the one before has a no-break space; use a plain one"
    elif line.startswith("```"):
        cause = "remove the Markdown fence"
    elif "{{" in line:
        cause += ". If it is a Helm template, pipe in the output of helm template"
    return UnreadableError(f"is not valid YAML: {cause}", number + 1)


def _path_steps(node: Node, path: str) -> Iterator[tuple[Node, Node, str]]:
    """Yields each child that `path` may begin with, as (key, child, the rest of the path)."""
    ends = [end.start() for end in _STEP_END.finditer(path, 1, MAX_KEY_LENGTH + 3)]
    # A key may itself hold dots, so the longest match comes first.
    for end in reversed(ends if path else []):
        name = path[1:end] if path[0] == "." else path[1:end].removesuffix("]")
        if entry := _entries(node).get(name):
            yield *entry, path[end:]
        elif isinstance(node, Collection) and not node.is_mapping:
            index = whole_number(name)
            if index is not None and index < len(node.children):
                yield node.children[index], node.children[index], path[end:]


def _entries(node: Node) -> _Entries:
    """Returns a mapping's key and value nodes by name, including those that `<<` merges in."""
    if not (isinstance(node, Collection) and node.is_mapping):
        return {}
    if node.entries is None:
        entries: _Entries = {}
        _collect_entries(node, entries)
        node.entries = entries
    return node.entries


def _collect_entries(mapping: Collection, entries: _Entries) -> None:
    """Adds a mapping's fields to `entries`. Its own keys win, then those of earlier merges."""
    own: _Entries = {}
    sources: list[Collection] = []
    for key, value in zip(mapping.children[::2], mapping.children[1::2], strict=True):
        if isinstance(key, Collection):
            cause = "a key must be plain text. If this is a Helm template, pipe in helm template"
            raise UnreadableError(cause, key.line)
        if key[1:] == (nodes.UNQUOTED, "<<"):
            sources += _merged_mappings(value)
        elif (name := _key_as_string(key)) in own:
            first = nodes.line_of(own[name][0])
            cause = f"{limits.shortened(name)} is set twice; the first is on line {first}"
            raise UnreadableError(cause, nodes.line_of(key))
        else:
            own[name] = (key, value)
    for source in reversed(sources):
        _collect_entries(source, entries)
    entries |= own


def _merged_mappings(value: Node) -> Iterator[Collection]:
    """Yields the mappings that a `<<` key merges in, given that key's value."""
    for source in Document(value).items() or [Document(value)]:
        if not (isinstance(source.node, Collection) and source.is_mapping):
            raise UnreadableError("<< can merge only mappings", source.line)
        yield source.node


def _key_as_string(node: nodes.Scalar) -> str:
    line, _, text = node
    if len(text) > MAX_KEY_LENGTH:
        raise UnreadableError(f"a key is longer than {MAX_KEY_LENGTH} characters", line)
    key = _to_python(node)
    return key if isinstance(key, str) else json.dumps(key)


def _to_python(node: Node) -> Any:
    if isinstance(node, Collection):
        if node.is_mapping:
            return {name: _to_python(value) for name, (_, value) in _entries(node).items()}
        return list(map(_to_python, node.children))
    line, tag, text = node
    if tag in _TYPED:
        return yaml_scalars.parse_unquoted(text)
    if tag not in _TEXT:
        raise UnreadableError(f"the tag {limits.shortened(tag)} is not supported", line)
    return text
