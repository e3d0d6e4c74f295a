"""The reads of a reconcile: the caches, each agent's orders and report, and the quotas."""

from collections import defaultdict
from dataclasses import replace

from raytide.api.rayservice.spec import RayService
from raytide.api.rayservice.status import read_service_status
from raytide.api.rayservice.strategy import ROLLING
from raytide.api.rayservice.upgrade import Phase
from raytide.kube.client import MAX_PAGE_BYTES
from raytide.meta import kinds, names
from raytide.meta.base import Json
from raytide.meta.owners import controller_uid
from raytide.pods.summary import Pod
from raytide.protocol.agent import read_orders, read_serve_report
from raytide.validation.rayservice import parse_service
from raytide.validation.serve_config import is_valid_config
from raytide_operator.controllers.rayservice.plan.edits import wants_new_cluster
from raytide_operator.controllers.rayservice.plan.snapshot import Progress, Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView
from raytide_operator.controllers.rayservice.state import AgentState, CachedService
from raytide_operator.controllers.rayservice.watches import Watches
from raytide_operator.controllers.shared.cluster import Cluster
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.object_store import ObjectKey
from raytide_operator.runtime.owned.record import OwnedObject

QUOTA_SECONDS = 5.0
# Anybody in the namespace can name a RayService as a cluster's owner. The rest wait their turn.
_MOST_CLUSTERS = 16


class Observer:
    def __init__(self, context: Context, watches: Watches) -> None:
        self._context, self._kube, self._watches = context, context.kube, watches

    async def snapshot(self, cached: CachedService) -> Snapshot:
        body, state, namespace = cached.body, cached.state, cached.key.namespace
        service: RayService = cached.parsed or parse_service(body, self._context.settings)
        cached.parsed, status = service, read_service_status(body)
        # `kubectl replace` removes the annotation that holds the record under KubeRay's CRD.
        if status.upgrade is None and state.upgrade and status.is_during(state.upgrade):
            status = status.but(upgrade=state.upgrade)
        progress, state.upgrade = Progress.of(status), status.upgrade
        clusters = await self._clusters(cached, progress)
        state.agents = {name: state.agents.get(name) or AgentState() for name in clusters}
        for name, agent in state.agents.items():
            await self._read_agent(cached, name, agent)
        owned = self._context.caches.owned.of(cached.owner)
        left = progress.upgrade.source.ray_cluster_name if progress.upgrade else ""
        services = {o.name for o in owned if o.kind == kinds.SERVICE}
        services.update(map(names.serve_service, clusters))
        self._watches.follow(cached.owner, {*clusters, *services, left} - {""})
        slices = (
            s
            for name in services
            for s in self._watches.slices[ObjectKey(namespace, name)].values()
        )
        endpoints = frozenset().union(*(each.ready for each in slices))
        agent_pods = defaultdict[str, list[Pod]](list)
        for each in self._watches.agent_pods[cached.owner].values():
            agent_pods[each.cluster].append(each.pod)
        snapshot = Snapshot(
            service=service,
            status=status,
            progress=progress,
            settings=self._context.settings,
            version=body["metadata"]["resourceVersion"],
            deleted="deletionTimestamp" in body["metadata"],
            clusters={
                name: self._view(cluster, state.agents[name], endpoints, agent_pods.get(name, []))
                for name, cluster in clusters.items()
            },
            remaining_pods=list(self._watches.pods[ObjectKey(namespace, left)].values()),
            agent_pods=agent_pods,
            owned_objects=owned,
            failures=state.failures,
            now=self._kube.clock.now(),
        )
        return replace(snapshot, quotas=await self._quotas(cached, snapshot))

    def _view(
        self, cluster: Cluster, agent: AgentState, endpoints: frozenset[str], agent_pods: list[Pod]
    ) -> ClusterView:
        key, now = ObjectKey.of(cluster.body), self._kube.clock.now()
        pods = [pod for pod in self._watches.pods[key].values() if pod.owner_uid == cluster.uid]
        if not (agent.heard and any(pod.is_head and pod.live and pod.ray.ready for pod in pods)):
            agent.heard = now
        return ClusterView(
            cluster=cluster,
            pods=sorted(pods, key=lambda pod: pod.name),
            endpoint_uids=endpoints,
            order=agent.order,
            agent_report=agent.report,
            silence=now - agent.heard,
            agent_pods=agent_pods,
        )

    async def _clusters(self, cached: CachedService, progress: Progress) -> dict[str, Cluster]:
        """Returns the service's clusters. One that the cache lacks may be new, or only a stub."""
        known, store = (
            self._watches.clusters[cached.owner],
            self._context.caches.stores[kinds.RAY_CLUSTER],
        )
        in_use = filter(None, (progress.active, progress.pending))
        # With --cascade=orphan, the cache may not know yet that a cluster has been released.
        clusters, is_deleted = {}, "deletionTimestamp" in cached.body["metadata"]
        for name in list(dict.fromkeys((*in_use, *sorted(known))))[:_MOST_CLUSTERS]:
            stored = store.get(key := ObjectKey(cached.key.namespace, name))
            if (cluster := known.get(name)) and stored and not (stored.is_stub or is_deleted):
                clusters[name] = cluster
            elif (body := await self._kube.get(kinds.RAY_CLUSTER, *key)) and controller_uid(
                body["metadata"]
            ) == cached.uid:
                clusters[name] = Cluster(body, self._context.settings.gpu_profile)
        return clusters

    async def _read_agent(self, cached: CachedService, cluster: str, agent: AgentState) -> None:
        """Reads the agent's ConfigMaps if they have changed. Only the service's own count."""
        name = names.serve_agent(cluster)
        orders = config_map_of(self._context, cached, names.agent_orders(name))
        if orders is None:
            agent.order, agent.order_version = None, 0
        elif body := await self._if_newer(orders, agent.order_version):
            agent.order_version, stored = (
                int(body["metadata"]["resourceVersion"]),
                read_orders(body),
            )
            order = stored.serve if stored else None
            configs = filter(None, (order.config, order.last_good)) if order else ()
            agent.order = (
                order if order and order.config and all(map(is_valid_config, configs)) else None
            )
        report = config_map_of(self._context, cached, names.agent_report(name))
        if report and (body := await self._if_newer(report, agent.report_version)):
            agent.report_version = int(body["metadata"]["resourceVersion"])
            if (said := read_serve_report(body)) and said != agent.report:
                agent.report, agent.heard = said, self._kube.clock.now()

    async def _if_newer(self, record: OwnedObject, version: int) -> Json | None:
        if int(record.version) <= version:
            return None
        body = await self._kube.get(record.kind, record.namespace, record.name)
        return body if body and body["metadata"]["uid"] == record.uid else None

    async def _quotas(self, cached: CachedService, snapshot: Snapshot) -> list[Json]:
        """Returns the namespace's ResourceQuotas, if a rolling upgrade is about to be planned."""
        service, state, active = snapshot.service, cached.state, snapshot.active
        upgrade = snapshot.progress.upgrade
        is_before_steps = (
            upgrade.phase == Phase.STARTING if upgrade else not snapshot.progress.failure
        )
        is_due = service.strategy.name == ROLLING and is_before_steps
        if not (is_due and active and wants_new_cluster(service, active)):
            state.quotas, state.quotas_read = (), 0
        elif snapshot.now - state.quotas_read >= QUOTA_SECONDS:
            state.quotas = await self._kube.list_all(
                kinds.RESOURCE_QUOTA, service.namespace, most_bytes=MAX_PAGE_BYTES
            )
            state.quotas_read = snapshot.now
        return list(state.quotas)


def config_map_of(context: Context, cached: CachedService, name: str) -> OwnedObject | None:
    owned = context.caches.owned.of(cached.owner)
    return next((o for o in owned if o.kind == kinds.CONFIG_MAP and o.name == name), None)
