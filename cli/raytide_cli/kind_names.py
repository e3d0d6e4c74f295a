"""Reads the name of one of Raytide's kinds, in the forms that kubectl takes."""

from collections.abc import Sequence

from raytide.api.resources import RESOURCES
from raytide.meta import names
from raytide.meta.kinds import Kind

ALL_KINDS = tuple(resource.kind for resource in RESOURCES)
# The kinds that describe Ray's work, which a GPUPool does not.
KINDS = tuple(kind for kind in ALL_KINDS if kind.api_version == names.API_VERSION)
CHOICES = ", ".join(kind.name.lower() for kind in ALL_KINDS)


def kind_named(word: str, among: Sequence[Kind] = KINDS) -> Kind | None:
    """Returns the kind that a word such as rayjob, RayJobs or rayjobs.ray.io stands for."""
    short, dot, group = word.lower().partition(".")
    of_group = (kind for kind in among if not dot or kind.api_version.startswith(f"{group}/"))
    return next((kind for kind in of_group if short in (kind.name.lower(), kind.plural)), None)


def any_of(kind_names: Sequence[str]) -> str:
    """Joins names for a message: RayCluster, RayJob or RayCronJob."""
    return " or ".join(filter(None, (", ".join(kind_names[:-1]), kind_names[-1])))
