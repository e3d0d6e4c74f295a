"""The entry point of `raytide` and `kubectl-raytide`."""

import re
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from raytide_cli.commands.plan import plan
from raytide_cli.commands.preflight import preflight
from raytide_cli.commands.render import render

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(render)
app.command()(plan)
app.command()(preflight)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"raytide {version('raytide')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    """Inspect RayCluster manifests and the clusters that run them."""


def main() -> None:
    # kubectl's users write -n=team, where the parser would keep the equals sign.
    app([re.sub(r"^(-[no])=", r"\1", argument) for argument in sys.argv[1:]])
