"""The values of rayStartParams, which KubeRay's manifests write for a shell to read."""

import json
import re
import shlex

_SHELL_SYNTAX = re.compile(r"""["'`$]|^~""")
_EXPANSION = re.compile(r"[`$]")


def expands(value: str) -> bool:
    """Whether the value is known only once the Pod runs."""
    return bool(_EXPANSION.search(value)) and not _is_json_object(value)


def literal(value: str) -> str:
    """The text that `ray start` receives for a value with no expansion in it.

    Raises ValueError if a shell could not read it as one word.
    """
    if _is_json_object(value) or not _SHELL_SYNTAX.search(value):
        return value.strip()
    try:
        words = shlex.split(value)
    except ValueError:
        raise ValueError(f"{value!r} opens a quote that it does not close") from None
    if len(words) != 1:
        raise ValueError(f"{value!r} is neither valid JSON nor one quoted word")
    return words[0]


def word(value: str) -> str:
    """The value as one word of a command: as written if it expands, and quoted otherwise."""
    value = value.strip()
    if expands(value) and value.startswith("{"):
        return '"' + re.sub(r'(?<!\\)"', r'\\"', value) + '"'
    return value if expands(value) or value.startswith("~") else quote(literal(value))


def quote(text: str) -> str:
    """Text that reaches the program unchanged, through the kubelet's $(VAR) and the shell."""
    return shlex.quote(text).replace("$", "$$")


def _is_json_object(value: str) -> bool:
    try:
        return isinstance(json.loads(value), dict)
    except (ValueError, RecursionError):
        return False
