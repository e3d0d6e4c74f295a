"""All that the operator knows of one RayService at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.status import ConditionType, RayServiceStatus
from raytide.api.rayservice.upgrade import Failure, Phase, Upgrade
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.meta.times import parse_timestamp, timestamp
from raytide.pods.summary import Pod
from raytide_operator.controllers.rayservice.plan.view import ClusterView
from raytide_operator.runtime.owned.record import OwnedObject
from raytide_operator.settings import OperatorSettings


@dataclass(frozen=True, kw_only=True)
class Progress:
    """The part of the status that decides what happens. It is stored before anything is done."""

    active: str = ""
    pending: str = ""
    upgrade: Upgrade | None = None
    failure: Failure | None = None
    # The type of the condition Suspending or Suspended, if one of them is true.
    suspension: str = ""

    @classmethod
    def of(cls, status: RayServiceStatus) -> "Progress":
        suspensions = filter(status.is_true, (ConditionType.SUSPENDING, ConditionType.SUSPENDED))
        stored = cls(
            active=status.active_service_status.ray_cluster_name,
            pending=status.pending_service_status.ray_cluster_name,
            failure=status.failure,
            suspension=next(suspensions, ""),
        )
        return stored.with_upgrade(status.upgrade) if status.upgrade else stored

    def with_upgrade(self, upgrade: Upgrade) -> "Progress":
        """Returns this with an upgrade's record, which says which cluster is the active one."""
        if upgrade.phase in Phase.OVER:
            active, pending = upgrade.target.ray_cluster_name, ""
        else:
            active, pending = upgrade.old.ray_cluster_name, upgrade.new.ray_cluster_name
        return replace(self, active=active, pending=pending, upgrade=upgrade)


class Decision(NamedTuple):
    progress: Progress
    # What an upgrade waits for, or why it cannot start.
    waits: Cause | None = None


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    service: RayService
    status: RayServiceStatus
    progress: Progress
    settings: OperatorSettings
    # The RayService's resourceVersion, from which new names are made.
    version: str = ""
    deleted: bool = False
    # The RayClusters that it owns, by name. Those that are being deleted too.
    clusters: Mapping[str, ClusterView] = field(default_factory=dict)
    # The Pods of the cluster that an upgrade has left, which may outlast their RayCluster.
    remaining_pods: Sequence[Pod] = ()
    # Also those of clusters that have gone.
    agent_pods: Mapping[str, Sequence[Pod]] = field(default_factory=dict)
    owned_objects: Sequence[OwnedObject] = ()
    # The namespace's ResourceQuotas, read only while a rolling upgrade is to be planned.
    quotas: Sequence[Json] = ()
    # The writes that were refused.
    failures: Sequence[Cause] = ()
    now: float = 0.0

    def view(self, name: str) -> ClusterView | None:
        """Returns one of its clusters, unless that is being deleted."""
        found = self.clusters.get(name)
        return found if found and not found.cluster.terminating else None

    @property
    def active(self) -> ClusterView | None:
        return self.view(self.progress.active)

    @property
    def pending(self) -> ClusterView | None:
        return self.view(self.progress.pending)

    @property
    def serving(self) -> ClusterView | None:
        """The cluster that the Services lead to: the active one, or else the first."""
        return self.active if self.progress.active else self.pending

    @property
    def staying(self) -> list[ClusterView]:
        return [view for view in self.clusters.values() if not view.cluster.terminating]

    @property
    def retired(self) -> list[ClusterView]:
        """The clusters that are neither active nor pending, and have yet to be deleted."""
        in_use = () if self.deleted else (self.progress.active, self.progress.pending)
        return [view for view in self.staying if view.name not in in_use]

    @property
    def upgrade_under_way(self) -> Upgrade | None:
        upgrade = self.progress.upgrade
        return upgrade if upgrade and upgrade.phase not in Phase.OVER else None

    @property
    def timestamp(self) -> str:
        return timestamp(self.now)

    def since(self, moment: str | None) -> float:
        return self.now - (parse_timestamp(moment) or self.now)

    def owned(self, *wanted: Kind) -> list[OwnedObject]:
        return [owned for owned in self.owned_objects if owned.kind in wanted]
