"""The writes of a reconcile, apart from those of the status."""

from collections.abc import Sequence
from functools import partial

from raytide.build.rayjob import children, pods
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.protocol.agent import ORDERS_KEY, Orders, read_orders
from raytide_operator.controllers.rayjob.plan.actions import (
    Action,
    CreateAgentPod,
    CreateCluster,
    CreateSubmitter,
    Plan,
)
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot
from raytide_operator.controllers.rayjob.plan.submission import request_of
from raytide_operator.controllers.rayjob.state import CachedJob
from raytide_operator.controllers.rayjob.watches import Watches
from raytide_operator.controllers.shared.actions import Delete, Patch
from raytide_operator.controllers.shared.writer import AgentObjectWriter, ChildWriter
from raytide_operator.runtime.budget import WriteBudget
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.owned.record import OwnedObject
from raytide_operator.runtime.owned_writer import OwnedWriter

_CREATED_KINDS = {
    CreateCluster: kinds.RAY_CLUSTER,
    CreateSubmitter: kinds.JOB,
    CreateAgentPod: kinds.POD,
}


class Applier:
    def __init__(self, context: Context, watches: Watches) -> None:
        self._context, self._kube, self._watches = context, context.kube, watches
        self._services = OwnedWriter(context, keys.ORIGIN_NAME_LABEL)
        self._agent_objects = AgentObjectWriter(context, keys.ORIGIN_NAME_LABEL)
        self._writer = ChildWriter(context)

    def has_work(self, cached: CachedJob, plan: Plan) -> bool:
        writes = plan.cleanup or plan.agent_objects or plan.creates or plan.service
        return bool(writes or self._outdated_orders(cached, plan.orders))

    async def apply(self, cached: CachedJob, snapshot: Snapshot, plan: Plan) -> list[Cause]:
        """Carries the plan out, and returns why parts of it failed."""
        failures = await self._carry_out(cached, snapshot, plan.cleanup)
        outcome = await self._agent_objects.apply(cached, plan.agent_objects, WriteBudget())
        failures += outcome.failures
        stale_orders = None
        if plan.orders and (config_map := self._outdated_orders(cached, plan.orders)):
            write = partial(self._write_orders, cached, config_map, plan.orders)
            stale_orders = await self._writer.guarded(cached, "Update", config_map.kind, write)
            failures += filter(None, [stale_orders])
        # A new agent would carry out the orders of an earlier attempt.
        if not (outcome.failed_creates or stale_orders):
            failures += await self._carry_out(cached, snapshot, plan.creates)
        return failures + (await self._services.apply(cached, plan.service, WriteBudget())).failures

    def _outdated_orders(self, cached: CachedJob, orders: Orders | None) -> OwnedObject | None:
        """Returns the ConfigMap of the orders, if it exists and may hold others than these."""
        state, name = cached.state, names.agent_orders(names.job_agent(cached.key.name))
        owned = self._context.caches.owned.of(cached.owner)
        record = next((o for o in owned if o.kind == kinds.CONFIG_MAP and o.name == name), None)
        if orders is None or record is None:
            return None
        is_ours = record.uid == state.orders_uid and int(record.version) <= state.orders_version
        return None if is_ours and orders == state.orders else record

    async def _write_orders(self, cached: CachedJob, record: OwnedObject, orders: Orders) -> None:
        """Stores the orders. Unless they are known to have changed, they are read first."""
        state, place = cached.state, (record.kind, record.namespace, record.name)
        is_new = orders.job is not None and state.orders is not None and orders != state.orders
        # If the answer is lost, the ConfigMap may hold either.
        state.orders_uid = ""
        stored = None if is_new else await self._kube.get(*place)
        # An agent takes a ConfigMap without orders to mean that it has no job.
        if stored is None or (read_orders(stored) or Orders()) != orders:
            data = {ORDERS_KEY: orders.model_dump_json(exclude_none=True)}
            stored = await self._kube.patch(*place, {"metadata": {"uid": record.uid}, "data": data})
        state.orders, state.orders_uid = orders, record.uid
        state.orders_version = int(stored["metadata"]["resourceVersion"])

    async def _carry_out(
        self, cached: CachedJob, snapshot: Snapshot, actions: Sequence[Action]
    ) -> list[Cause]:
        failures = []
        for action in actions:
            if isinstance(action, Patch | Delete):
                failures.append(await self._writer.change(cached, action))
            else:
                kind, build = _CREATED_KINDS[type(action)], partial(self._build, snapshot, action)
                failures.append(await self._writer.create(cached, kind, build))
        return list(filter(None, failures))

    async def _build(self, snapshot: Snapshot, action: Action) -> Json | None:
        """Returns the object to create, or None if the head that it depends on has just gone."""
        job, status, head = snapshot.job, snapshot.status, snapshot.head
        if isinstance(action, CreateCluster):
            return children.ray_cluster(job, action.name)
        head_pod = await self._kube.get(kinds.POD, job.namespace, head.name) if head else None
        if head_pod is None:
            return None
        attempt = pods.Attempt(
            job=job,
            options=snapshot.settings,
            key=snapshot.attempt,
            submission_id=status.job_id,
            address=status.dashboard_url,
            head_pod=head_pod,
            limit_ranges=self._watches.limit_ranges.of(job.namespace),
        )
        if isinstance(action, CreateAgentPod):
            return pods.agent_pod(attempt, action.name)
        if action == CreateSubmitter(submits=False):
            return pods.log_job(attempt)
        session = snapshot.report.session if snapshot.report else ""
        return pods.submitting_job(attempt, request_of(snapshot), session)
