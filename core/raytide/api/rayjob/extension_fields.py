"""The annotation that can hold the fields that KubeRay's RayJob lacks, as on a RayCluster."""

from functools import cache

from pydantic import BaseModel

from raytide.api.raycluster import extension_fields as of_cluster
from raytide.api.rayjob.spec import EXTENSION_FIELDS, RayJobSpec
from raytide.meta.base import Json


def split_annotation(spec: Json, annotations: dict[str, str]) -> tuple[Json, dict[str, str]]:
    """Returns the spec with the job's annotated fields, and the annotations for its cluster.

    Raises SpecError.
    """
    fields, others = of_cluster.split_owners_annotation(
        annotations, _annotation_model, "rayClusterSpec"
    )
    return of_cluster.merge_fields("spec", spec, fields), others


@cache
def _annotation_model() -> type[BaseModel]:
    cluster = (of_cluster.annotation_model(), None)
    return of_cluster.submodel(RayJobSpec, EXTENSION_FIELDS, ray_cluster_spec=cluster)
