"""The RayCluster controller: it sorts out deleted and invalid clusters, and reconciles the rest."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from raytide.api.raycluster.status import read_status
from raytide.kube.client import ApiError
from raytide.meta import keys, kinds
from raytide.meta.base import Json, pick
from raytide.meta.cause import Cause
from raytide.meta.errors import SpecError
from raytide.meta.owners import Owner
from raytide.meta.times import parse_timestamp
from raytide.protocol.scale_request import asks_for_idle_delete
from raytide_operator.controllers.raycluster.apply import Applier
from raytide_operator.controllers.raycluster.finalizers import Finalizers
from raytide_operator.controllers.raycluster.namespace_backoff import NewClusterBackoff
from raytide_operator.controllers.raycluster.observe import Observer
from raytide_operator.controllers.raycluster.plan.actions import PodPlan
from raytide_operator.controllers.raycluster.plan.handover import handover_seconds
from raytide_operator.controllers.raycluster.plan.pool import plan_preemptions
from raytide_operator.controllers.raycluster.reconcile import START_OVER, Reconciler, write_status
from raytide_operator.controllers.raycluster.state import (
    CachedCluster,
    ClusterState,
    is_ours,
    kuberay_origin,
)
from raytide_operator.controllers.raycluster.status import conditions, kueue
from raytide_operator.controllers.raycluster.status.summary import with_conditions
from raytide_operator.runtime.budget import WriteBudget
from raytide_operator.runtime.conditions import ConditionUpdate
from raytide_operator.runtime.controller import Context, Controller, Result
from raytide_operator.runtime.object_store import stub_of
from raytide_operator.runtime.owned.record import OwnedObject

# After about 3 s of retries. A conflict or a lost answer is over by then, and needs no status.
_FAILURES_UNTIL_REPORTED = 6
_AWAIT_DELETES = Result(1.0)


class RayClusterController(Controller[ClusterState]):
    kind, owns, owner_label = kinds.RAY_CLUSTER, kinds.CHILDREN, keys.CLUSTER_LABEL

    def __init__(self, context: Context) -> None:
        self._context, self._now = context, context.kube.clock.now
        self._observer = Observer(context)
        self._applier = Applier(context, self._observer)
        self._reconciler = Reconciler(context, self._observer, self._applier)
        self._finalizers = Finalizers(context, self._observer.pods, self._applier.pod_writer)
        self._new_clusters = NewClusterBackoff()
        # For the GPUPools' controller.
        self.pods, self.pool_orders = self._observer.pods, self._observer.pool_orders

    def new_state(self) -> ClusterState:
        return ClusterState()

    async def reconcile(self, cached: CachedCluster) -> Result:
        is_new = _is_new(cached)
        try:
            # If only a stub was cached, managedBy and the labels have just been read anew.
            result = await self._dispatch(cached) if self._runs(cached) else Result()
        except Exception as error:
            await self._report_failure(cached, error)
            raise
        finally:
            if is_new:
                self._new_clusters.record(cached.key.namespace, read_status(cached.body))
        cached.state.failed_reconciles = 0
        return result

    def postpone(self, cached: CachedCluster) -> Result | None:
        if (origin := kuberay_origin(cached)) and not cached.state.warned_of_origin:
            note = f"Raytide does not run the cluster of a {origin}: keep its namespace on KubeRay"
            # Its owner has an Event of its own, and may be about to be taken over.
            owner = kinds.RAY_JOB if origin == kinds.RAY_JOB.name else kinds.RAY_SERVICE
            if not self._context.caches.serves(owner):
                self._context.events.warning(cached, "LeftToKubeRay", note)
            cached.state.warned_of_origin = True
        if not self._runs(cached):
            return Result()
        backoff = self._new_clusters.seconds_to_wait(cached.key.namespace) if _is_new(cached) else 0
        delay = self._handover_seconds(cached) or backoff
        return Result(delay) if delay else None

    def needs_reconcile(self, state: ClusterState, old: OwnedObject, new: OwnedObject) -> bool:
        is_new_report = replace(old, version=new.version) == new
        return state.watches_report or not is_new_report

    def stub(self, body: Json) -> Json:
        stub = stub_of(body)
        labels = body["metadata"].get("labels")
        stub["metadata"]["labels"] = pick(labels, keys.ORIGIN_KIND_LABEL, keys.ORIGIN_NAME_LABEL)
        stub["metadata"] |= pick(body["metadata"], "ownerReferences")
        annotations = body["metadata"].get("annotations")
        stub["metadata"]["annotations"] = pick(
            annotations, keys.JOB_UID_ANNOTATION, keys.SERVICE_UID_ANNOTATION
        )
        stub["status"] |= pick(body.get("status"), "gangs")
        return stub | {"spec": pick(body.get("spec"), "managedBy")}

    def forget(self, owner: Owner) -> None:
        self._observer.pods.forget_cluster(owner)

    def _runs(self, cached: CachedCluster) -> bool:
        """Whether this operator runs the cluster. It leaves those of kinds that it never runs."""
        settings, marks = self._context.settings, cached.body["metadata"].get("annotations", {})
        owners = {
            keys.JOB_UID_ANNOTATION: settings.ray_jobs,
            keys.SERVICE_UID_ANNOTATION: settings.ray_services,
        }
        is_left = any(mark in marks and run == "never" for mark, run in owners.items())
        return is_ours(cached) and not is_left

    async def _dispatch(self, cached: CachedCluster) -> Result:
        """Finalizes, refuses, deletes or reconciles the cluster, whichever it calls for."""
        deleted = "deletionTimestamp" in cached.body["metadata"]
        try:
            blueprint = self._observer.blueprint(cached)
        except SpecError as error:
            if deleted:
                return await self._finalizers.finalize(cached, None)
            return await self._report_invalid(cached, error)
        if deleted:
            return await self._finalizers.finalize(cached, blueprint)
        idle = blueprint.cluster.spec.idle_termination_options
        if idle and idle.policy == "Delete" and asks_for_idle_delete(blueprint.cluster):
            return await self._delete_idle(cached)
        await self._finalizers.update(cached, blueprint.cluster)
        return await self._reconciler.reconcile(cached, blueprint)

    async def _report_invalid(self, cached: CachedCluster, error: SpecError) -> Result:
        """Puts the error in the status. The Pods stay, unless Kueue or a GPUPool takes them."""
        updates, plan = conditions.invalid_spec_conditions(str(error)), PodPlan()
        if kueue.is_queued_and_suspended(cached.body):
            pods = self._observer.pods.of(cached.owner)
            plan.delete(pods, Cause("Suspended", "the cluster is suspended"))
            # The cache lags, so the suspension is confirmed before any Pod is deleted.
            exists = not plan or await self._context.caches.refresh(cached)
            if not (exists and kueue.is_queued_and_suspended(cached.body)):
                return START_OVER
            await self._applier.pod_writer.change(cached, plan.deletes, WriteBudget())
            updates += conditions.suspension_conditions(pods, self._now())
        elif (orders := self.pool_orders.of(cached.owner)).deadlines:
            plan_preemptions(orders, self.pods.of(cached.owner), self._now(), plan)
            await self._applier.pod_writer.change(cached, plan.deletes, WriteBudget())
        await self._write_conditions(cached, updates)
        return _AWAIT_DELETES if plan or self.pool_orders.of(cached.owner).deadlines else Result()

    async def _delete_idle(self, cached: CachedCluster) -> Result:
        # With the version, a request that was withdrawn meanwhile is not carried out.
        version = cached.body["metadata"]["resourceVersion"]
        await self._context.kube.delete(self.kind, *cached.key, uid=cached.uid, version=version)
        note = "Deleted, as idleTerminationOptions asks"
        self._context.events.normal(cached, "IdleDeleted", note)
        return Result()

    async def _report_failure(self, cached: CachedCluster, error: Exception) -> None:
        """Names in the status what keeps failing, if the API server takes a status at all."""
        cached.state.failed_reconciles += 1
        foreseen = isinstance(error, ApiError)
        lasting = cached.state.failed_reconciles >= _FAILURES_UNTIL_REPORTED or not foreseen
        # Without the whole body, the status would lose its counts.
        if lasting and not cached.is_stub:
            with contextlib.suppress(ApiError):
                cause = str(error) if foreseen else repr(error)
                await self._write_conditions(cached, conditions.reconcile_failed_conditions(cause))

    async def _write_conditions(
        self, cached: CachedCluster, updates: Sequence[ConditionUpdate]
    ) -> None:
        before, generation = read_status(cached.body), cached.body["metadata"]["generation"]
        status = with_conditions(before, updates, generation, self._now())
        await write_status(self._context.status, cached, before, status, updates)

    def _handover_seconds(self, cached: CachedCluster) -> float:
        """Returns how long the operator that had a relabelled cluster may still be writing."""
        if not self._context.settings.selector or cached.state.handed_over:
            return 0
        wait = handover_seconds(
            created=parse_timestamp(cached.body["metadata"]["creationTimestamp"]) or 0,
            first_seen=cached.first_seen,
            pods=self._observer.pods.of(cached.owner),
            has_owned_objects=bool(self._context.caches.owned.of(cached.owner)),
            now=self._now(),
        )
        cached.state.handed_over = not wait
        return wait


def _is_new(cached: CachedCluster) -> bool:
    return not cached.body.get("status", {}).get("conditions")
