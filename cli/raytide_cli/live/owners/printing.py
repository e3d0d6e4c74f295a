"""Prints what the output for jobs and for services has in common."""

from collections.abc import Sequence

from raytide_cli import terminal
from raytide_cli.live.owners.summary import Summary
from raytide_cli.terminal import print_line

_LOG_LINES = 40


def print_list(
    kind: str,
    items: Sequence[Summary],
    titles: list[str],
    rows: list[list[str]],
    with_namespace: bool,
) -> None:
    first = 0 if with_namespace else 1
    named = ([item.namespace, item.name, *row] for item, row in zip(items, rows, strict=True))
    terminal.print_table(["NAMESPACE", kind, *titles][first:], (row[first:] for row in named))


def print_facts(**facts: str | None) -> None:
    print_line("   ".join(f"{name}: {value or '-'}" for name, value in facts.items()))


def print_message(lines: Sequence[str]) -> None:
    """Prints the end of Ray's message, behind a bar so that no log can pass for a finding."""
    if len(lines) > _LOG_LINES:
        print_line(f"  --output=json has the {len(lines) - _LOG_LINES} lines before these:")
    for line in lines[-_LOG_LINES:]:
        print_line(f"  | {line}".rstrip())
