"""The checks that RayJobs and RayServices share, as the owners of clusters."""

import re
from collections.abc import Iterator

from raytide.api.raycluster.spec import NAME_PATTERN, RayCluster
from raytide.api.rayjob.spec import MAX_NAME_LENGTH, RayJob
from raytide.api.rayservice.spec import RayService
from raytide.meta.base import Json
from raytide.meta.errors import FieldError, SpecError
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation.raycluster import parse_cluster


def name_errors(name: str) -> Iterator[FieldError]:
    """Yields an error unless the name, with a suffix, can be a cluster's."""
    if len(name) > MAX_NAME_LENGTH or not re.fullmatch(NAME_PATTERN, name):
        form = "lower-case letters, digits and dashes, and start with a letter"
        yield FieldError("metadata.name", f"must have at most {MAX_NAME_LENGTH} {form}")


def parse_owned_cluster(
    owner: RayJob | RayService, field: str, spec: Json | None, defaults: OperatorDefaults | None
) -> RayCluster:
    """Parses the RayCluster spec in a field of its owner. Raises SpecError, with those paths."""
    name = "owner" if any(name_errors(owner.name)) else owner.name
    metadata: Json = {"name": name, "namespace": owner.namespace}
    metadata |= {"labels": owner.labels, "annotations": owner.annotations}
    try:
        return parse_cluster({"metadata": metadata, "spec": spec}, defaults)
    except SpecError as error:
        raise SpecError(in_owner(field, each) for each in error.errors) from None


def in_owner(field: str, error: FieldError) -> FieldError:
    """Returns an error or a warning of a cluster, with the path that it has in its owner."""
    return FieldError(re.sub(r"^spec\b", f"spec.{field}", error.field), error.cause)
