"""The writes of a reconcile, apart from those of the status."""

import asyncio
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from raytide.build.rayservice.agent import agent_pod
from raytide.kube.client import ApiError
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.protocol.agent import ORDERS_KEY, Orders
from raytide.protocol.serve import ServeOrder
from raytide_operator.controllers.rayservice.observe import config_map_of
from raytide_operator.controllers.rayservice.plan.agents import CreateAgentPod
from raytide_operator.controllers.rayservice.plan.objects import Plan
from raytide_operator.controllers.rayservice.plan.pods import PodChange
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.state import CachedService
from raytide_operator.controllers.rayservice.watches import Watches
from raytide_operator.controllers.shared.writer import AgentObjectWriter, ChildWriter
from raytide_operator.runtime.budget import LARGEST_BATCH, WriteBudget
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.object_store import CachedObject
from raytide_operator.runtime.owned_writer import OwnedWriter


class _TrafficWriter(OwnedWriter):
    def failure_cause(self, verb: str, kind: Kind, error: ApiError) -> Cause:
        cause = super().failure_cause(verb, kind, error)
        is_absent = verb == "Create" and error.status == HTTPStatus.NOT_FOUND
        if is_absent and kind in (kinds.GATEWAY, kinds.HTTP_ROUTE):
            advice = "install them and a Gateway controller, or use the strategy Rolling"
            return Cause(cause.reason, f"the Gateway API's CRDs are not installed: {advice}")
        return cause

    def record_event(self, owner: CachedObject[Any], verb: str, kind: Kind, what: str) -> None:
        # The budget changes with every worker.
        if (verb, kind) != ("Updated", kinds.DISRUPTION_BUDGET):
            super().record_event(owner, verb, kind, what)


async def _as_it_is(body: Json) -> Json:
    return body


class Applier:
    def __init__(self, context: Context, watches: Watches) -> None:
        self._context, self._kube, self._watches = context, context.kube, watches
        self._traffic = _TrafficWriter(context, keys.ORIGIN_NAME_LABEL)
        self._agent_objects = AgentObjectWriter(context, keys.ORIGIN_NAME_LABEL)
        self._writer = ChildWriter(context)

    async def apply(self, cached: CachedService, snapshot: Snapshot, plan: Plan) -> list[Cause]:
        """Carries the plan out, and returns why parts of it failed."""
        writer, failures = self._writer, list[Cause | None]()
        if plan.pods:
            write = partial(self._change_pods, cached, plan.pods)
            failures.append(await writer.guarded(cached, "Update", kinds.POD, write))
        failures += (await self._traffic.apply(cached, plan.traffic, WriteBudget())).failures
        outcome = await self._agent_objects.apply(cached, plan.agent_objects, WriteBudget())
        failures += outcome.failures
        for cluster, order in plan.orders.items():
            write = partial(self._write_order, cached, cluster, order)
            failures.append(await writer.guarded(cached, "Update", kinds.CONFIG_MAP, write))
        failures += [await writer.change(cached, change) for change in plan.changes]
        # A head or an agent would mount the token of whoever has the name of its Secret.
        if not outcome.failed_creates:
            if plan.new_cluster:
                build = partial(_as_it_is, plan.new_cluster)
                failures.append(await writer.create(cached, kinds.RAY_CLUSTER, build))
            for action in plan.agent_pods:
                build_pod = partial(self._build_agent_pod, snapshot, action)
                failures.append(await writer.create(cached, kinds.POD, build_pod))
        return list(filter(None, failures))

    async def _change_pods(self, cached: CachedService, changes: Sequence[PodChange]) -> None:
        """Patches Pods. Those that leave the Service come last, so that it is never empty."""
        budget = WriteBudget()
        for leaves in (False, True):
            chosen = [change for change in changes if change.leaves_service == leaves]
            for batch in budget.batches(chosen, first=LARGEST_BATCH):
                await asyncio.gather(*(self._change_pod(cached, change) for change in batch))

    async def _change_pod(self, cached: CachedService, change: PodChange) -> None:
        pod = change.pod
        metadata = {"uid": pod.uid, "labels": change.labels, "annotations": change.annotations}
        try:
            await self._kube.patch(kinds.POD, pod.namespace, pod.name, {"metadata": metadata})
        except ApiError as error:
            if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT):
                raise
            return
        if pod.is_head and (value := change.labels.get(keys.SERVE_LABEL)):
            note = f"Set {keys.SERVE_LABEL} to {value} on the head Pod {pod.name}"
            self._context.events.normal(cached, "UpdatedHeadPodServeLabel", note)

    async def _write_order(self, cached: CachedService, cluster: str, order: ServeOrder) -> None:
        name = names.agent_orders(names.serve_agent(cluster))
        record, agent = config_map_of(self._context, cached, name), cached.state.agents[cluster]
        if record is None:
            return
        text = Orders(serve=order).model_dump_json(exclude_none=True)
        # If the answer is lost, the ConfigMap may hold either, and is read again.
        before, agent.order_version = agent.order, 0
        patch = {"metadata": {"uid": record.uid}, "data": {ORDERS_KEY: text}}
        stored = await self._kube.patch(record.kind, record.namespace, name, patch)
        agent.order, agent.order_version = order, int(stored["metadata"]["resourceVersion"])
        events = self._context.events
        if not order.only_if_deployed and (before is None or before.config != order.config):
            events.normal(cached, "UpdatedServeApplications", f"Ordered the config for {cluster}")
        elif before and before.target_capacity != order.target_capacity:
            capacity = "unset" if order.target_capacity is None else f"{order.target_capacity:.0f}"
            note = f"Ordered target_capacity {capacity} for {cluster}"
            events.normal(cached, "UpdatedServeTargetCapacity", note)

    async def _build_agent_pod(self, snapshot: Snapshot, action: CreateAgentPod) -> Json | None:
        """Returns the Pod, or None if the head that it takes its token from has just gone."""
        service = snapshot.service
        head_pod = await self._kube.get(kinds.POD, service.namespace, action.head)
        return head_pod and agent_pod(
            service,
            action.name,
            address=action.address,
            head_pod=head_pod,
            options=snapshot.settings,
            limit_ranges=self._watches.limit_ranges.of(service.namespace),
        )
