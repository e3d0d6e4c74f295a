"""The annotation that can hold the fields that KubeRay's RayService lacks, as on a RayCluster."""

from functools import cache

from pydantic import BaseModel

from raytide.api.raycluster import extension_fields as of_cluster
from raytide.api.rayservice import strategy
from raytide.api.rayservice.spec import EXTENSION_FIELDS, RayServiceSpec
from raytide.meta.base import Json

_STRATEGY = "upgradeStrategy"


def split_annotation(spec: Json, annotations: dict[str, str]) -> tuple[Json, dict[str, str]]:
    """Returns the spec with the service's annotated fields, and the annotations for its clusters.

    Raises SpecError.
    """
    fields, others = of_cluster.split_owners_annotation(
        annotations, _annotation_model, "rayClusterConfig"
    )
    annotated, written = fields.pop(_STRATEGY, None), spec.get(_STRATEGY) or {}
    if annotated and isinstance(written, dict):
        spec = spec | {_STRATEGY: of_cluster.merge_fields(f"spec.{_STRATEGY}", written, annotated)}
    return of_cluster.merge_fields("spec", spec, fields), others


@cache
def _annotation_model() -> type[BaseModel]:
    upgrades = of_cluster.submodel(strategy.ServiceUpgradeStrategy, strategy.EXTENSION_FIELDS)
    return of_cluster.submodel(
        RayServiceSpec,
        EXTENSION_FIELDS,
        ray_cluster_config=(of_cluster.annotation_model(), None),
        upgrade_strategy=(upgrades, None),
    )
