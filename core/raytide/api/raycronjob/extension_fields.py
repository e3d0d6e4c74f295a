"""The annotation that can hold the fields that KubeRay's RayCronJob lacks, as on a RayJob."""

import json
from functools import cache

from pydantic import BaseModel

from raytide.api.raycluster import extension_fields as of_cluster
from raytide.api.raycronjob.spec import EXTENSION_FIELDS, RayCronJobSpec
from raytide.api.rayjob import spec as of_job
from raytide.meta import keys
from raytide.meta.base import Json


def split_annotation(spec: Json, annotations: dict[str, str]) -> tuple[Json, dict[str, str]]:
    """Returns the spec with its annotated fields, and the annotation for its RayJobs, if any.

    Raises SpecError.
    """
    if not (text := annotations.get(keys.SPEC_ANNOTATION, "").strip()):
        return spec, {}
    fields = of_cluster.parse_annotation(text, _annotation_model())
    template = fields.pop("jobTemplate", None)
    for_jobs = {keys.SPEC_ANNOTATION: json.dumps(template)} if template else {}
    return of_cluster.merge_fields("spec", spec, fields), for_jobs


@cache
def _annotation_model() -> type[BaseModel]:
    cluster = (of_cluster.annotation_model(), None)
    job = of_cluster.submodel(of_job.RayJobSpec, of_job.EXTENSION_FIELDS, ray_cluster_spec=cluster)
    return of_cluster.submodel(RayCronJobSpec, EXTENSION_FIELDS, job_template=(job, None))
