"""Prints lines and tables for people. Colour is dropped in a pipe and under NO_COLOR."""

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

import typer

from raytide.meta import quantity
from raytide.meta.limits import shortened
from raytide.rayconfig.resources import MEMORY

# One long cell would widen every row, and one long message would fill the screen.
_CELL_LENGTH, _LINE_LENGTH = 100, 10_000
_COLOURS = {"change": "green"} | dict.fromkeys(("cause", "error", "blocks"), "red")
_COLOURS |= dict.fromkeys(("not shown", "warning", "changes"), "yellow")


def print_line(text: str = "", *, bold: bool = False) -> None:
    _write_line(typer.style(_escaped(text), bold=True) if bold else _escaped(text), err=False)


def print_labelled(label: str, text: str, *, indent: int = 0, err: bool = False) -> None:
    styled = typer.style(f"{label}:", fg=_COLOURS.get(label))
    _write_line(f"{' ' * indent}{styled} {_escaped(text)}", err=err)


def print_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints columns as kubectl does. The last one is never padded or wrapped."""
    lines = [list(titles)]
    lines += ([*(_escaped(shortened(c, _CELL_LENGTH)) for c in row[:-1]), row[-1]] for row in rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    widths[-1] = 0
    for number, line in enumerate(lines):
        print_line("   ".join(map(str.ljust, line, widths)).rstrip(), bold=number == 0)


def print_tables(tables: Mapping[tuple[str, ...], Sequence[Sequence[str]]]) -> None:
    """Prints each table that has rows, after an empty line. Its key is its titles."""
    for titles, rows in tables.items():
        if rows:
            print_line()
            print_table(titles, rows)


def format_resource(resource: str, value: float) -> str:
    shown = quantity.as_binary(Decimal(value)) if resource == MEMORY else f"{value:.15g}"
    return f"{resource} {shown}"


def number_or_dash(value: float | None) -> str:
    return "-" if value is None else f"{value:g}"


def format_duration(seconds: int) -> str:
    """Formats a duration in its two largest units, such as 3h20m, as kubectl shows an age."""
    minutes, hours, days = seconds // 60, seconds // 3600, seconds // 86400
    if days:
        return f"{days}d{hours % 24}h"
    if hours:
        return f"{hours}h{minutes % 60}m"
    return f"{minutes}m{seconds % 60}s" if minutes else f"{seconds}s"


def _write_line(line: str, *, err: bool) -> None:
    typer.echo(line, err=err, color=False if os.environ.get("NO_COLOR") else None)


def _escaped(text: str) -> str:
    """Shortens text and escapes control characters, so that it cannot steer the terminal."""
    text = shortened(text, _LINE_LENGTH)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
