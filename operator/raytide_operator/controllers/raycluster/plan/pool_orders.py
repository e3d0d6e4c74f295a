"""What the GPUPools ask of one cluster."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from raytide.meta.cause import Cause
from raytide.pool.snapshot import ShareKey
from raytide.protocol.pool import PoolAnnotations


@dataclass(frozen=True)
class Hold:
    """A limit on a group's new Pods, which would take the room that another Pod waits for."""

    cause: Cause
    may_create: bool = True
    # Replicas past this many that have no node are deleted, and none is created.
    most_unbound: int | None = None


@dataclass(frozen=True)
class ShareLimit:
    """The share whose maxGPUs a group counts towards."""

    share: ShareKey
    gpus_per_pod: float
    cause: Cause


@dataclass(frozen=True, kw_only=True)
class PoolOrders:
    # By the Pod's UID. None while the pools have yet to see the cluster, which keeps what it has.
    annotations: Mapping[str, PoolAnnotations] | None = field(default_factory=dict)
    # By the Pod's UID: when a preempted one is deleted.
    deadlines: Mapping[str, float] = field(default_factory=dict)
    # By group.
    holds: Mapping[str, Hold] = field(default_factory=dict)
    # By group, if a share may limit the cluster. A GPU group that is missing has to wait.
    limits: Mapping[str, ShareLimit | None] | None = None
    # What a pool does about the cluster's waiting Pods.
    wait: Cause | None = None
    head_notice: Cause | None = None


NO_POOL = PoolOrders()
# For a cluster whose spec the pools have yet to see, without and with a limit on its namespace.
UNSEEN, UNCOUNTED = PoolOrders(annotations=None), PoolOrders(annotations=None, limits={})
