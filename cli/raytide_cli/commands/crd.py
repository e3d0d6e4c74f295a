"""`raytide crd` prints the CRDs, for users who have no checkout."""

from typing import Annotated

import typer

from raytide.api.crd import as_yaml
from raytide.api.resources import RESOURCES
from raytide.meta.limits import quoted
from raytide_cli.kind_names import ALL_KINDS, CHOICES, kind_named


def crd(
    kinds: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KIND]...", help=f"Any of {CHOICES}. Default: raycluster."),
    ] = None,
    every_kind: Annotated[bool, typer.Option("--all", help="Print the CRD of every kind.")] = False,
) -> None:
    """Print CRDs of this version, for `kubectl apply -f -`."""
    named = {word: kind_named(word, ALL_KINDS) for word in kinds or ["raycluster"]}
    for word in (word for word, kind in named.items() if kind is None):
        raise typer.BadParameter(f"{quoted(word)} is not one of {CHOICES}")
    wanted = ALL_KINDS if every_kind else tuple(named.values())
    texts = (as_yaml(resource) for resource in RESOURCES if resource.kind in wanted)
    typer.echo("---\n".join(texts), nl=False)
