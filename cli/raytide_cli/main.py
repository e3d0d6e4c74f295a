"""The entry point of `raytide` and `kubectl-raytide`."""

import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from raytide_cli.commands.crd import crd
from raytide_cli.commands.plan import plan
from raytide_cli.commands.preflight import preflight
from raytide_cli.commands.render import render
from raytide_cli.commands.simulate import simulate
from raytide_cli.commands.status import list_clusters, status
from raytide_cli.commands.top import top
from raytide_cli.commands.why import why

_KUBECTL_FLAG = re.compile(
    r"-A|--all-namespaces|(?P<valued>-[no]|--(namespace|context|kubeconfig|output))(?P<value>.*)"
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(why)
app.command()(status)
app.command("list")(list_clusters)
app.command()(top)
app.command()(render)
app.command()(plan)
app.command()(simulate)
app.command()(preflight)
app.command()(crd)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"raytide {version('raytide')}")
        raise typer.Exit


_VERSION_FLAG = typer.Option(
    "--version", callback=_print_version, is_eager=True, help="Print the version."
)


@app.callback()
def _root(_: Annotated[bool, _VERSION_FLAG] = False) -> None:
    """Inspect Ray's clusters, jobs and services, and their manifests."""


def main() -> None:
    app(normalize_kubectl_arguments(sys.argv[1:]))


def normalize_kubectl_arguments(arguments: Sequence[str]) -> list[str]:
    """Moves flags from before the command to after it, and turns -n=team into -nteam.

    kubectl accepts both forms, and Typer neither.
    """
    words = [re.sub(r"^(-[no])=", r"\1", argument) for argument in arguments]
    start = 0
    while start < len(words) and (flag := _KUBECTL_FLAG.fullmatch(words[start])):
        start += 2 if flag["valued"] and not flag["value"] else 1
    return [*words[start : start + 1], *words[:start], *words[start + 1 :]]
