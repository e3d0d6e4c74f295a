"""The documents of a YAML or JSON file, each of which knows the lines of its fields."""

import codecs
import json
import re
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from raytide_cli.manifests import scalars

MAX_BYTES = 16 * 2**20
MAX_VALUES = 500_000
MAX_DEPTH = 100
TOO_LARGE = f"is larger than the limit of {MAX_BYTES // 2**20} MiB or {MAX_VALUES:,} values"

_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"
_UNQUOTED = "!unquoted"
_STANDARD = "tag:yaml.org,2002:"
_TYPED = {_UNQUOTED, *(_STANDARD + name for name in ("int", "float", "bool", "null"))}
_LIBRARY_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_VISIBLE = re.compile(r"\S")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')


class UnreadableError(Exception):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class _Loader(_LIBRARY_LOADER):  # type: ignore[misc]
    """Leaves the meaning of unquoted values to `scalars`."""

    yaml_implicit_resolvers = {None: [(_UNQUOTED, re.compile(""))]}  # noqa: RUF012


@dataclass(frozen=True)
class Document:
    """Parts are converted on demand, so that a flaw in an object of another kind does no harm."""

    node: Node

    @property
    def line(self) -> int:
        return int(self.node.start_mark.line) + 1

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, MappingNode)

    def items(self) -> list["Document"] | None:
        """None unless this is a list."""
        return list(map(Document, self.node.value)) if isinstance(self.node, SequenceNode) else None

    def field(self, name: str) -> "Document | None":
        entry = _entries(self.node).get(name)
        return Document(entry[1]) if entry else None

    def value(self) -> Any:
        """Plain JSON. Raises UnreadableError."""
        return _value(self.node)

    def line_of(self, path: str) -> int:
        """The line of a field such as `spec.workerGroupSpecs[0]`, or of its nearest parent."""
        node, line, rest = self.node, self.line, f".{path}"
        while True:
            entries = _entries(node).items()
            steps = {step: entry for name, entry in entries for step in (f".{name}", f"[{name}]")}
            if isinstance(node, SequenceNode):
                steps = {f"[{index}]": (item, item) for index, item in enumerate(node.value)}
            # A key may hold dots itself, so the longest that fits is taken.
            fits = (s for s in steps if f"{rest}.".startswith((f"{s}.", f"{s}[")))
            if (step := max(fits, key=len, default=None)) is None:
                return line
            key, node = steps[step]
            line, rest = Document(key).line, rest.removeprefix(step)


def documents_in(content: bytes) -> list[Document]:
    """Leaves out empty documents. Raises UnreadableError."""
    if len(content) > MAX_BYTES:
        raise UnreadableError(TOO_LARGE)
    text = _decoded(content)
    if text.lstrip().startswith("{"):
        text = _json_as_yaml(text)
    try:
        _check_size(text)
        nodes = list(yaml.compose_all(text, Loader=_Loader))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        raise UnreadableError(f"is not valid YAML: {error.reason}") from None
    return [Document(n) for n in nodes if not (isinstance(n, ScalarNode) and _value(n) is None)]


def _decoded(content: bytes) -> str:
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = None if wide else content.count(b"\n", 0, error.start) + 1
        raise UnreadableError("is neither UTF-8 nor UTF-16: save it as UTF-8", line) from None


def _json_as_yaml(text: str) -> str:
    """YAML reads JSON, except for several objects in a row and an emoji's pair of escapes."""
    decoder, end = json.JSONDecoder(), 0
    parts: list[str] = []
    try:
        while len(parts) <= MAX_VALUES and (start := _VISIBLE.search(text, end)):
            begin, end = end, decoder.raw_decode(text, start.start())[1]
            parts.append(text[begin:end].replace("\t", " "))
    except (ValueError, RecursionError):
        return text
    joined = parts[0] if len(parts) == 1 else f"[{','.join(parts)}]"
    return _JSON_STRING.sub(lambda string: _yaml_string(string[0]), joined)


def _yaml_string(written: str) -> str:
    escaped = json.loads(written).encode("unicode_escape").decode().replace('"', '\\"')
    return f'"{escaped}"'


def _check_size(text: str) -> None:
    """Counts an alias as what it stands for, before anything is built."""
    values = characters = 0
    anchored: dict[str, tuple[int, int]] = {}
    opened: list[tuple[str, int, int]] = []
    for event in yaml.parse(text, Loader=_Loader):
        if isinstance(event, yaml.AliasEvent):
            more_values, more_characters = anchored.get(event.anchor or "", (1, 0))
            values, characters = values + more_values, characters + more_characters
        elif isinstance(event, yaml.ScalarEvent):
            values, characters = values + 1, characters + len(event.value)
            anchored[event.anchor or ""] = (1, len(event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor or "", values, characters))
            # An alias inside its own anchor would never end.
            anchored[event.anchor or ""] = (MAX_VALUES, 0)
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            anchored[anchor] = (values - values_before, characters - characters_before)
        line = event.start_mark.line + 1 if event.start_mark else None
        if len(opened) > MAX_DEPTH:
            raise UnreadableError(_TOO_DEEP, line)
        if values > MAX_VALUES or characters > MAX_BYTES:
            raise UnreadableError(f"{TOO_LARGE}, with aliases expanded", line)


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> UnreadableError:
    cause = ", ".join(filter(None, (error.context, error.problem)))
    if error.problem_mark is None:
        return UnreadableError(f"is not valid YAML: {cause}")
    number = error.problem_mark.line
    lines = text.splitlines()
    line = "".join(lines[number : number + 1])
    # The parser may notice only on the next line.
    nearby = "".join(lines[max(0, number - 1) : number + 1])
    if "\t" in line[: len(line) - len(line.lstrip())]:
        cause = "it is indented with a tab; use spaces"
    elif "\N{NO-BREAK SPACE}" in nearby:
        cause = "this line or the one before has a no-break space; use a plain one"
    elif line.startswith("```"):
        cause = "remove the Markdown fence"
    elif "{{" in line:
        cause += ". If it is a Helm template, pipe in the output of helm template"
    return UnreadableError(f"is not valid YAML: {cause}", number + 1)


def _entries(node: Node, depth: int = 0) -> dict[str, tuple[Node, Node]]:
    """The key and value of each field of a mapping, with those that `<<` merges in."""
    if depth > MAX_DEPTH:
        raise UnreadableError(_TOO_DEEP, Document(node).line)
    merged: dict[str, tuple[Node, Node]] = {}
    own: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value if isinstance(node, MappingNode) else ():
        if (key.tag, key.value) == (_UNQUOTED, "<<"):
            for source in Document(value).items() or [Document(value)]:
                if not source.is_mapping:
                    raise UnreadableError("<< can merge only mappings", source.line)
                merged = _entries(source.node, depth + 1) | merged
        elif (name := _key(key)) in own:
            cause = f"{name} is set twice; the first is on line {Document(own[name][0]).line}"
            raise UnreadableError(cause, Document(key).line)
        else:
            own[name] = (key, value)
    return merged | own


def _key(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        cause = "a key must be plain text. If this is a Helm template, pipe in helm template"
        raise UnreadableError(cause, Document(node).line)
    key = _value(node)
    return key if isinstance(key, str) else json.dumps(key)


def _value(node: Node, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise UnreadableError(_TOO_DEEP, Document(node).line)
    if isinstance(node, MappingNode):
        return {name: _value(value, depth + 1) for name, (_, value) in _entries(node).items()}
    if isinstance(node, SequenceNode):
        return [_value(item, depth + 1) for item in node.value]
    if node.tag in _TYPED:
        return scalars.unquoted(node.value)
    if node.tag not in (f"{_STANDARD}str", f"{_STANDARD}timestamp"):
        raise UnreadableError(f"the tag {node.tag} is not supported", Document(node).line)
    return node.value
