"""The annotation that can hold the fields that KubeRay's RayJob lacks, as on a RayCluster."""

import json
from functools import cache

from pydantic import BaseModel

from raytide.api.raycluster import extension_fields as of_cluster
from raytide.api.rayjob.spec import EXTENSION_FIELDS, RayJobSpec
from raytide.meta import keys
from raytide.meta.base import Json


def split_annotation(spec: Json, annotations: dict[str, str]) -> tuple[Json, dict[str, str]]:
    """Returns the spec with the job's annotated fields, and the annotations for its cluster.

    Raises SpecError.
    """
    others = {key: value for key, value in annotations.items() if key != keys.SPEC_ANNOTATION}
    if not (text := annotations.get(keys.SPEC_ANNOTATION, "").strip()):
        return spec, others
    fields = of_cluster.parse_annotation(text, _annotation_model())
    if for_cluster := fields.pop("rayClusterSpec", None):
        others[keys.SPEC_ANNOTATION] = json.dumps(for_cluster)
    return of_cluster.merge_fields("spec", spec, fields), others


@cache
def _annotation_model() -> type[BaseModel]:
    cluster = (of_cluster.annotation_model(), None)
    return of_cluster.submodel(RayJobSpec, EXTENSION_FIELDS, ray_cluster_spec=cluster)
