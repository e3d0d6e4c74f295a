"""A RayCluster, as the controller of its owner sees it."""

from dataclasses import dataclass
from functools import cached_property

from raytide.api.raycluster.gpu_profiles import GpuProfile
from raytide.api.raycluster.spec import RayCluster
from raytide.api.raycluster.status import RayClusterStatus, read_status
from raytide.meta.base import Json
from raytide.meta.errors import SpecError
from raytide.meta.owners import controller_uid
from raytide.validation.raycluster import parse_for_planning


@dataclass(frozen=True)
class Cluster:
    """One version of a RayCluster. Its parts are parsed when first used."""

    body: Json
    profile: GpuProfile

    @property
    def name(self) -> str:
        return str(self.body["metadata"]["name"])

    @property
    def uid(self) -> str:
        return str(self.body["metadata"]["uid"])

    @property
    def owner_uid(self) -> str:
        return controller_uid(self.body["metadata"])

    @property
    def terminating(self) -> bool:
        return "deletionTimestamp" in self.body["metadata"]

    @property
    def annotations(self) -> dict[str, str]:
        return self.body["metadata"].get("annotations") or {}

    @property
    def worker_groups(self) -> list[Json]:
        """The worker groups as they are stored."""
        return self.body["spec"].get("workerGroupSpecs") or []

    def has_annotation(self, key: str) -> bool:
        return key in self.annotations

    @cached_property
    def status(self) -> RayClusterStatus:
        return read_status(self.body)

    @cached_property
    def parsed(self) -> RayCluster | None:
        """The spec, or None if it is invalid. The cluster's status then says why."""
        try:
            return parse_for_planning(self.body, self.profile)
        except SpecError:
            return None
