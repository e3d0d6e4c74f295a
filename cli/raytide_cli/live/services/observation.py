"""The objects that were read of one RayService. Any may be garbled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from raytide.api.conditions import Condition
from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.status import RayServiceStatus, has_our_status, read_service_status
from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.owners import is_controlled_by
from raytide.protocol.agent import read_agent_report
from raytide.protocol.serve import ServeReport
from raytide.validation.rayservice import parse_service
from raytide_cli.live.observation import Observation
from raytide_cli.live.owners.ownership import ObservedOwner


@dataclass(frozen=True)
class ServiceObservation(ObservedOwner):
    body: Json
    # The RayClusters that it owns.
    clusters: Sequence[Observation] = ()
    # These are selected by the service's labels, so they may belong to another owner.
    config_maps: Sequence[Json] = ()
    left_alone: str | None = None
    forbidden: frozenset[str] = frozenset()
    now: float = 0.0
    operator_behind: bool = False

    @cached_property
    def service(self) -> RayService:
        return parse_service(self.body)

    @cached_property
    def status(self) -> RayServiceStatus:
        return read_service_status(self.body)

    def condition(self, kind: str, status: str) -> Condition | None:
        found = self.status.condition(kind)
        return found if found and found.status == status else None

    def cluster(self, name: str | None) -> Observation | None:
        return next((each for each in self.clusters if each.metadata["name"] == name), None)

    def report(self, cluster: str) -> ServeReport | None:
        """Returns what the agent of one of its clusters has last reported."""
        name = names.agent_report(names.serve_agent(cluster))
        owned = (c for c in self.config_maps if is_controlled_by(c["metadata"], self.metadata))
        report = read_agent_report(next((c for c in owned if c["metadata"]["name"] == name), None))
        return report.serve if report else None

    @property
    def status_lags(self) -> bool:
        """Whether a status of Raytide's does not follow the spec."""
        if self.deleted or self.is_multikueues or not has_our_status(self.body):
            return False
        return bool((self.status.observed_generation or 0) < self.metadata["generation"])
