"""All that the operator knows of one cluster at one moment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from raytide.api.raycluster.spec import RayCluster
from raytide.api.raycluster.status import GangStatus, RayClusterStatus
from raytide.build.blueprint import Blueprint
from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.pods.summary import Pod
from raytide.pool.snapshot import ShareKey
from raytide_operator.controllers.raycluster.plan.actions import CreateReplica
from raytide_operator.controllers.raycluster.plan.backoff import GroupBackoff
from raytide_operator.controllers.raycluster.plan.pool_orders import NO_POOL, PoolOrders
from raytide_operator.runtime.owned.record import OwnedObject


@dataclass(frozen=True, kw_only=True)
class PreDeleteChecks:
    """What is read just before a plan, for a rollout, a rollback or eviction protection."""

    # For each group whose next Pod was tried in a dry run: why it was refused, or None.
    dry_runs: Mapping[str, Cause | None] = field(default_factory=dict)
    # The workers that the autoscaler reports as idle, and as idle for some seconds.
    idle: frozenset[str] = frozenset()
    long_idle: frozenset[str] = frozenset()
    # The Pods for which a node autoscaler is adding a node. None until it has been looked up.
    pods_getting_nodes: frozenset[str] | None = None

    def passed_dry_run(self, group: str) -> bool:
        return group in self.dry_runs and self.dry_runs[group] is None


@dataclass(frozen=True, kw_only=True)
class VolcanoQueueState:
    """What Volcano's Queue and Events say about why it places nothing."""

    seen: float = 0.0
    queue_missing: bool = False
    # Also None if the Queue may not be read.
    queue: Json | None = None
    # The latest refusal of each PodGroup, by its UID.
    refusals: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class KueueWorkload:
    """What Kueue's Workload for a cluster last said."""

    seen: float
    # Why it is not admitted, if it is not.
    cause: Cause | None = None
    # Why Kueue evicted the one before it, if the cluster has had no quota since.
    eviction: Cause | None = None


@dataclass(frozen=True)
class RollbackBackoff:
    """A group's pause after a multi-host replica was rolled back."""

    failures: int
    until: float
    cause: Cause


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    blueprint: Blueprint
    # Includes Pods that were just created, and shows the deletes and patches just sent.
    pods: Sequence[Pod] = ()
    # Only what the cluster owns.
    owned_objects: Sequence[OwnedObject] = ()
    # What carries the cluster's name in its namespace, and is not its own.
    other_pods: Sequence[Pod] = ()
    orphaned_objects: Sequence[OwnedObject] = ()
    # By group: the rest of a multi-host replica that one reconcile had no budget for.
    unfinished: Mapping[str, CreateReplica] = field(default_factory=dict)
    # For the status: the waits of the last plan, and where each gang stands.
    waits: Mapping[str, Cause] = field(default_factory=dict)
    gangs: Sequence[GangStatus] = ()
    status: RayClusterStatus = field(default_factory=RayClusterStatus)
    stored_status: Json | None = None
    backoffs: Mapping[str, GroupBackoff] = field(default_factory=dict)
    rollback_backoffs: Mapping[str, RollbackBackoff] = field(default_factory=dict)
    volcano_queue: VolcanoQueueState = VolcanoQueueState()
    # Read only while the cluster waits for Kueue.
    workload: KueueWorkload | None = None
    pool: PoolOrders = NO_POOL
    # What each share that has a maxGPUs may still get.
    gpus_left: Mapping[ShareKey, float] = field(default_factory=dict)
    # Why no Pod may be created.
    blocker: Cause | None = None
    # This reconcile's failed writes: those of owned objects, and the first of a Pod.
    object_failures: Sequence[Cause] = ()
    write_failure: Cause | None = None
    checks: PreDeleteChecks = PreDeleteChecks()
    now: float = 0.0

    @property
    def cluster(self) -> RayCluster:
        return self.blueprint.cluster

    @cached_property
    def _by_group(self) -> Mapping[str, Sequence[Pod]]:
        groups = defaultdict(list)
        for pod in self.pods:
            groups[pod.group].append(pod)
        return groups

    def pods_of(self, group: str) -> Sequence[Pod]:
        return self._by_group.get(group, ())

    @cached_property
    def _by_name(self) -> Mapping[tuple[Kind, str | None], OwnedObject]:
        return {(owned.kind, owned.name): owned for owned in self.owned_objects}

    def owned_object(self, kind: Kind, name: str | None) -> OwnedObject | None:
        return self._by_name.get((kind, name))

    @cached_property
    def pod_groups_in_use(self) -> frozenset[str]:
        return frozenset(pod.scheduling.pod_group for pod in self.pods)

    @cached_property
    def removed_group_pods(self) -> list[Pod]:
        """The Pods of groups that are no longer in the spec."""
        known = self.blueprint.template_hashes
        return [pod for name, pods in self._by_group.items() if name not in known for pod in pods]

    @cached_property
    def head(self) -> Pod | None:
        live = (pod for pod in self.pods_of(names.HEAD_GROUP) if pod.live)
        return min(live, key=lambda pod: (pod.created, pod.name), default=None)

    @property
    def has_our_sidecar(self) -> bool:
        """Whether the head runs Raytide's autoscaler, which can drain a worker for us."""
        sidecar = self.head.sidecar if self.head else None
        return self.cluster.autoscaled and sidecar is not None and sidecar.is_raytide

    @property
    def has_rays_sidecar(self) -> bool:
        return bool(self.head and self.head.sidecar and not self.head.sidecar.is_raytide)

    @property
    def suspending(self) -> bool:
        """Whether the cluster is suspended, or a suspension has begun and must run to its end."""
        return self.cluster.suspended or self.status.is_true("RayClusterSuspending")

    def is_outdated(self, pod: Pod) -> bool:
        return not self.blueprint.is_current(pod)

    def may_create(self, group: str) -> bool:
        """Whether no blocker and no back-off keeps the group from getting a Pod now."""
        pauses = (self.backoffs.get(group), self.rollback_backoffs.get(group))
        return self.blocker is None and all(pause.until <= self.now for pause in pauses if pause)
