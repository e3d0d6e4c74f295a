"""The reads of a reconcile: the cached Pods and objects, and what has to be asked for."""

import itertools
import logging
from dataclasses import replace
from typing import Any

from raytide.api.raycluster.spec import RayCluster
from raytide.api.raycluster.status import read_status
from raytide.build.auth import choose_auth, established_mode
from raytide.build.blueprint import Blueprint
from raytide.build.schedulers.backend import released_gangs
from raytide.kube.events import pods_getting_nodes
from raytide.kube.reflector import Source
from raytide.meta import keys, kinds, names
from raytide.meta.cause import Cause
from raytide.meta.owners import Owner
from raytide.pods.limit_ranges import MAX_LIMIT_RANGES, LimitRange, read_limit_range
from raytide.pods.summary import Pod, read_pod
from raytide.protocol.report import Report, read_report
from raytide.validation.raycluster import parse_cluster
from raytide_operator.controllers.raycluster.expectations import PodStore
from raytide_operator.controllers.raycluster.kueue import read_workload
from raytide_operator.controllers.raycluster.order_store import OrderStore
from raytide_operator.controllers.raycluster.plan import multi_host
from raytide_operator.controllers.raycluster.plan.pods import groups_needing_dry_run
from raytide_operator.controllers.raycluster.plan.snapshot import (
    PreDeleteChecks,
    Snapshot,
    VolcanoQueueState,
)
from raytide_operator.controllers.raycluster.state import CachedCluster
from raytide_operator.controllers.raycluster.status import kueue, volcano
from raytide_operator.controllers.raycluster.volcano import read_queue_state
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.index import Index

log = logging.getLogger(__name__)


class Observer:
    """Watches Pods and LimitRanges, and makes the snapshots that plans are computed from."""

    def __init__(self, context: Context) -> None:
        self.pods, self.pool_orders = PodStore(), OrderStore()
        self._context, self._kube, self._caches = context, context.kube, context.caches
        self._limit_ranges = Index[str, LimitRange]()
        self._caches.watch(Source(kinds.POD, labels=keys.CLUSTER_LABEL), read_pod, self._on_pod)
        # A Role that was written for an earlier release does not grant these.
        ranges = Source(kinds.LIMIT_RANGE, optional=True)
        self._caches.watch(ranges, read_limit_range, self._on_limit_range)

    def blueprint(self, cached: CachedCluster) -> Blueprint:
        """Returns the parsed spec with the choices that its objects follow. Raises SpecError."""
        known: Blueprint | None = cached.parsed
        settings, taken = self._context.settings, cached.state.taken_kinds()
        cluster = known.cluster if known else parse_cluster(cached.body, settings)
        pods, objects = self.pods.of(cached.owner), self._caches.owned.of(cached.owner)
        recorded = [owned.auth_mode for owned in objects if owned.kind == kinds.SERVICE]
        secrets = {owned.name for owned in objects if owned.kind == kinds.SECRET}
        tokens = (name for name in names.token_secrets(cluster.name) if name in secrets)
        auth = choose_auth(
            cluster,
            default=settings.default_auth_mode,
            established=established_mode(pods, recorded),
            existing_secret=next(tokens, None),
            name_taken=kinds.SECRET in taken,
        )
        ranges = self._limit_ranges[cluster.namespace].values()
        blueprint = Blueprint(
            cluster,
            settings,
            auth,
            self._caches.is_installed(kinds.COSCHEDULING_POD_GROUP),
            released_gangs(cluster.name, pods),
            taken=taken,
            limit_ranges=tuple(itertools.islice(ranges, MAX_LIMIT_RANGES)),
        )
        # An equal one from an earlier reconcile has already worked out its hashes.
        cached.parsed = blueprint = known if known and known == blueprint else blueprint
        if blueprint is not known:
            self.pool_orders.on_change(cached.owner, blueprint)
        return blueprint

    def snapshot(self, cached: CachedCluster, blueprint: Blueprint) -> Snapshot:
        """Returns the cluster as the caches show it now."""
        blocker = kueue.uncounted_gpus_cause(blueprint.cluster)
        return Snapshot(blueprint=blueprint, blocker=blocker, **self._read_caches(cached, None))

    def snapshot_after(self, cached: CachedCluster, earlier: Snapshot, **fields: Any) -> Snapshot:
        """Returns a new snapshot, which keeps the checks and failures of this reconcile so far."""
        return replace(earlier, **self._read_caches(cached, earlier), **fields)

    async def is_current(self, cached: CachedCluster, planned: RayCluster) -> bool:
        """Reads the RayCluster anew. Returns False if it was deleted, or its spec has changed.

        Call this before writing: the cache lags, and misses a deletion while its watch is down.
        """
        return await self._caches.refresh(cached) and has_same_spec(cached, planned)

    async def pre_delete_checks(
        self, snapshot: Snapshot, dry_runs: dict[str, Cause | None]
    ) -> PreDeleteChecks:
        """Reads what a rollout, a rollback or eviction protection needs, if one is under way."""
        cluster, report = snapshot.cluster, Report()
        wanted = cluster.protects_from_consolidation or groups_needing_dry_run(snapshot)
        if wanted and snapshot.has_our_sidecar:
            # The report only ranks and protects Pods, so a missing or stale one is safe.
            name = names.report_config_map(cluster.name)
            body = await self._kube.get(kinds.CONFIG_MAP, cluster.namespace, name)
            report = read_report(body) or report
        overdue = multi_host.has_overdue_replica(snapshot)
        getting_nodes = await pods_getting_nodes(self._kube, cluster.namespace) if overdue else None
        return PreDeleteChecks(
            dry_runs=dry_runs,
            idle=frozenset(worker.pod for worker in report.workers if worker.idle),
            long_idle=frozenset(worker.pod for worker in report.workers if worker.idle == "long"),
            pods_getting_nodes=getting_nodes,
        )

    async def poll_queues(self, cached: CachedCluster, snapshot: Snapshot) -> Snapshot:
        """Reads why Volcano or Kueue holds Pods back, when due. Returns a snapshot with that."""
        state, cluster = cached.state, snapshot.cluster
        volcano_due, kueue_due = volcano.next_poll(snapshot), kueue.next_poll(snapshot)
        if volcano_due is None:
            state.volcano_queue = VolcanoQueueState()
        elif volcano_due <= snapshot.now:
            uids = {owned.uid for owned in snapshot.owned_objects}
            state.volcano_queue = await read_queue_state(self._kube, cluster, uids)
        if kueue_due is None:
            state.workload = None
        elif kueue_due <= snapshot.now:
            state.workload = await read_workload(self._kube, *_queued_object(cluster))
        # The last Pod may have gone during a read, and Kueue must hear of that in the right order.
        before = snapshot.volcano_queue, snapshot.workload, snapshot.rollback_backoffs
        unchanged = before == (state.volcano_queue, state.workload, state.rollback_backoffs)
        return snapshot if unchanged else self.snapshot_after(cached, snapshot)

    def _read_caches(self, cached: CachedCluster, earlier: Snapshot | None) -> dict[str, Any]:
        state, stored = cached.state, cached.body.get("status")
        known = earlier.status if earlier and earlier.stored_status == stored else None
        return {
            "pods": self.pods.of(cached.owner),
            "owned_objects": self._caches.owned.of(cached.owner),
            "other_pods": self.pods.others(cached.owner, cached.key.name),
            "orphaned_objects": self._caches.owned.orphans(*cached.key),
            "unfinished": dict(state.unfinished),
            "status": known or read_status(cached.body),
            "stored_status": stored,
            "backoffs": state.backoffs,
            "rollback_backoffs": state.rollback_backoffs,
            "volcano_queue": state.volcano_queue,
            "workload": state.workload,
            "pool": self.pool_orders.of(cached.owner),
            "gpus_left": self.pool_orders.gpus_left(),
            "now": self._kube.clock.now(),
        }

    def _on_pod(self, old: Pod | None, new: Pod | None) -> None:
        if new and new.unreadable and not (old and old.unreadable):
            log.warning("cannot read all of Pod %s/%s: %s", new.namespace, new.name, new.unreadable)
            self._context.metrics.count_unreadable(kinds.POD)
        self.pods.observe(old, new)
        for pod in filter(None, (old, new)):
            if cached := self._caches.find_owner(kinds.RAY_CLUSTER, pod.owner, pod.cluster):
                self._caches.queues[kinds.RAY_CLUSTER].add(cached.key)
                self.pool_orders.on_change(cached.owner, None)

    def _on_limit_range(self, old: LimitRange | None, new: LimitRange | None) -> None:
        if new:
            self._limit_ranges.put(new.namespace, new.uid, new)
        elif old:
            self._limit_ranges.discard(old.namespace, old.uid)


def has_same_spec(cached: CachedCluster, planned: RayCluster) -> bool:
    """Whether the cache still holds the spec that a plan was made from."""
    # Deleting an object raises its generation too, and an annotation does not.
    now, then = cached.body["metadata"], planned.metadata
    annotated = now.get("annotations", {}).get(keys.SPEC_ANNOTATION)
    same_annotation = annotated == then.annotations.get(keys.SPEC_ANNOTATION)
    return bool(now["generation"] == then.generation and same_annotation)


def _queued_object(cluster: RayCluster) -> tuple[Owner, kinds.Kind]:
    """Returns what Kueue has made the cluster's Workload for: its job, its service or itself."""
    marks = {keys.JOB_UID_ANNOTATION: kinds.RAY_JOB, keys.SERVICE_UID_ANNOTATION: kinds.RAY_SERVICE}
    for mark, kind in marks.items():
        if uid := cluster.metadata.annotations.get(mark):
            return Owner(cluster.namespace, uid), kind
    return Owner(cluster.namespace, cluster.metadata.uid), kinds.RAY_CLUSTER
