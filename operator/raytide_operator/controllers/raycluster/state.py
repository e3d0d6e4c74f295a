"""What the controller remembers of a RayCluster between reconciles. All of it is safe to lose."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from raytide.api.raycluster.status import WorkerGroupStatus
from raytide.kube.retry import Backoff
from raytide.meta import names
from raytide.meta.kinds import Kind
from raytide_operator.controllers.raycluster.dry_runs import DryRuns
from raytide_operator.controllers.raycluster.plan.actions import CreateReplica
from raytide_operator.controllers.raycluster.plan.backoff import GroupBackoff
from raytide_operator.controllers.raycluster.plan.snapshot import (
    KueueWorkload,
    RollbackBackoff,
    VolcanoQueueState,
)
from raytide_operator.runtime.object_store import CachedObject

_OUR_MANAGER = "ray.io/kuberay-operator"
# No watch shows another's object that has a cluster's name, so the name is tried again by then.
_NAME_TAKEN_SECONDS = 60.0


@dataclass
class ClusterState:
    backoffs: Mapping[str, GroupBackoff] = field(default_factory=dict)
    rollback_backoffs: Mapping[str, RollbackBackoff] = field(default_factory=dict)
    volcano_queue: VolcanoQueueState = field(default_factory=VolcanoQueueState)
    workload: KueueWorkload | None = None
    dry_runs: DryRuns = field(default_factory=DryRuns)
    # When another's object of each kind was found to have the cluster's name.
    name_conflicts: dict[Kind, float] = field(default_factory=dict)
    # Slows down reconciles that were refused nothing, and still left the same work to do.
    no_progress: Backoff = field(default_factory=lambda: Backoff(first=0.1, longest=10.0))
    # By group: the hosts of a multi-host replica that one reconcile had no budget for.
    unfinished: dict[str, CreateReplica] = field(default_factory=dict)
    # How often each orphan has been given this owner, by its UID.
    adoptions: Counter[str] = field(default_factory=Counter)
    failed_reconciles: int = 0
    # The generation at which the PVC of the embedded GCS store was last checked.
    pvc_generation: int = 0
    # No other operator can still be writing to the cluster.
    handed_over: bool = False
    watches_report: bool = False
    warned_of_origin: bool = False
    # For the gauges.
    workers: Sequence[WorkerGroupStatus] = ()
    tls_expiry: float | None = None

    def taken_kinds(self) -> frozenset[Kind]:
        """Returns the kinds of which another's object has the cluster's name."""
        since = time.monotonic() - _NAME_TAKEN_SECONDS
        return frozenset(kind for kind, found in self.name_conflicts.items() if found > since)


CachedCluster = CachedObject[ClusterState]


def kuberay_origin(cached: CachedCluster) -> str | None:
    """Returns the kind of the object that made the cluster, if KubeRay runs that object."""
    metadata = cached.body["metadata"]
    return names.kuberay_origin(metadata.get("labels", {}), metadata.get("annotations", {}))


def is_ours(cached: CachedCluster) -> bool:
    """Whether Raytide runs the cluster: neither MultiKueue nor KubeRay does."""
    manager = (cached.body.get("spec") or {}).get("managedBy", _OUR_MANAGER)
    return manager == _OUR_MANAGER and not kuberay_origin(cached)
