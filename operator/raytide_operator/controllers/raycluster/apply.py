"""The writes of a reconcile. Each step returns the snapshot with what went wrong added to it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from raytide.build.fault_tolerance import storage_claim
from raytide.meta import keys, kinds
from raytide.meta.cause import Cause
from raytide_operator.controllers.raycluster.gcs_pvc import ensure_pvc
from raytide_operator.controllers.raycluster.kueue import edit_spec
from raytide_operator.controllers.raycluster.object_writer import ClusterObjectWriter
from raytide_operator.controllers.raycluster.observe import Observer, has_same_spec
from raytide_operator.controllers.raycluster.plan import backoff, multi_host, pool
from raytide_operator.controllers.raycluster.plan.pods import groups_needing_dry_run, plan_pods
from raytide_operator.controllers.raycluster.plan.snapshot import Snapshot
from raytide_operator.controllers.raycluster.pod_creator import PodCreator
from raytide_operator.controllers.raycluster.pod_writer import Change, PodWriter
from raytide_operator.controllers.raycluster.state import CachedCluster
from raytide_operator.controllers.raycluster.status import kueue
from raytide_operator.runtime.budget import WriteBudget
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.owned.diff import ObjectAction


class Applier:
    def __init__(self, context: Context, observer: Observer) -> None:
        self.creator = PodCreator(context, observer.pods)
        self.pod_writer = PodWriter(context, observer.pods)
        self._objects = ClusterObjectWriter(context, keys.CLUSTER_LABEL)
        self._context, self._observer = context, observer

    async def write_objects(
        self,
        cached: CachedCluster,
        snapshot: Snapshot,
        actions: Sequence[ObjectAction],
        budget: WriteBudget,
    ) -> Snapshot:
        """Writes the owned objects and the GCS's PVC. One that cannot be created blocks Pods."""
        outcome = await self._objects.apply(cached, actions, budget)
        cached.state.name_conflicts |= dict.fromkeys(outcome.to_rename, time.monotonic())
        pvc = [*filter(None, [await self._write_pvc(cached, snapshot)])]
        if not (outcome.failures or pvc):
            return snapshot
        return replace(
            snapshot,
            object_failures=(*snapshot.object_failures, *outcome.failures, *pvc),
            blocker=snapshot.blocker or next(iter(outcome.failed_creates + pvc), None),
        )

    async def write_pods(
        self, cached: CachedCluster, snapshot: Snapshot, budget: WriteBudget
    ) -> Snapshot:
        """Plans the Pods anew, now that their other objects exist, and carries that plan out."""
        state, observer, blueprint = cached.state, self._observer, snapshot.blueprint
        cluster, snapshot = blueprint.cluster, observer.snapshot_after(cached, snapshot)
        generation, groups = cluster.metadata.generation, groups_needing_dry_run(snapshot)
        dry_run = partial(self.creator.dry_run, blueprint)
        refusals = await state.dry_runs.outcomes(generation, groups, dry_run, budget)
        checks = await observer.pre_delete_checks(snapshot, refusals)
        if groups or cluster.protects_from_consolidation or checks.pods_getting_nodes is not None:
            snapshot = observer.snapshot_after(cached, snapshot, checks=checks)
        # The Pods are as they are now, and an edit that arrived meanwhile may explain them.
        if not has_same_spec(cached, cluster):
            return snapshot
        plan = plan_pods(snapshot)
        if plan.rollbacks:
            state.rollback_backoffs = multi_host.next_rollback_backoffs(snapshot, plan)
        creates = plan.creates_now
        # These go first: a new Pod must not exceed the maximum, or wait on a held quota.
        changes: list[Change] = [*plan.deletes, *plan.patches]
        if changes:
            failure = await self.pod_writer.change(cached, changes, budget)
            snapshot = observer.snapshot_after(cached, snapshot, write_failure=failure)
            creates = plan_pods(snapshot).creates_now if has_same_spec(cached, cluster) else []
        with observer.pool_orders.creating(cached.owner, pool.gpus_by_share(snapshot, creates)):
            outcomes = await self.creator.create(cached, blueprint, creates, budget)
        pods, now = observer.pods.of(cached.owner), self._context.kube.clock.now()
        state.backoffs = backoff.after_creates(state.backoffs, outcomes, blueprint, pods, now)
        return snapshot

    async def edit_for_kueue(
        self, cached: CachedCluster, snapshot: Snapshot, *, polled: bool
    ) -> bool:
        """Suspends an evicted cluster, and lowers a suspended one's replicas. True if it tried."""
        lowered = kueue.replicas_after_suspension(snapshot).items()
        edits: dict[str, object] = {f"workerGroupSpecs/{i}/replicas": n for i, n in lowered}
        eviction = snapshot.workload.eviction if snapshot.workload and polled else None
        if eviction and not snapshot.cluster.spec.suspend:
            self._context.events.warning(cached, eviction.reason, eviction.message)
            edits["suspend"] = True
        if edits:
            await edit_spec(self._context.kube, snapshot.cluster, edits)
        return bool(edits)

    async def _write_pvc(self, cached: CachedCluster, snapshot: Snapshot) -> Cause | None:
        """Returns why the head cannot have the PVC of its embedded store, if it needs one."""
        pvc, generation = storage_claim(snapshot.blueprint), snapshot.cluster.metadata.generation
        # The head may have gone since the snapshot, and its successor needs the PVC checked.
        checked = cached.state.pvc_generation == generation
        if not pvc or (checked and self._observer.snapshot_after(cached, snapshot).head):
            return None
        if not (cause := cached.write_backoffs.active(kinds.PVC.name)):
            cause = await ensure_pvc(self._context.kube, self._context.events, cached, pvc)
            cached.write_backoffs.record(kinds.PVC.name, cause)
            cached.state.pvc_generation = 0 if cause else generation
        return cause
