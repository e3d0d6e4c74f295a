"""Reads the name of one of Raytide's kinds, in the forms that kubectl takes."""

from collections.abc import Sequence

from raytide.api.resources import RESOURCES
from raytide.meta import names
from raytide.meta.kinds import Kind

KINDS = tuple(resource.kind for resource in RESOURCES)
CHOICES = ", ".join(kind.name.lower() for kind in KINDS)


def kind_named(word: str) -> Kind | None:
    """Returns the kind that a word such as rayjob, RayJobs or rayjobs.ray.io stands for."""
    short = word.lower().removesuffix(f".{names.GROUP}")
    return next((kind for kind in KINDS if short in (kind.name.lower(), kind.plural)), None)


def any_of(kind_names: Sequence[str]) -> str:
    """Joins names for a message: RayCluster, RayJob or RayCronJob."""
    return " or ".join(filter(None, (", ".join(kind_names[:-1]), kind_names[-1])))
