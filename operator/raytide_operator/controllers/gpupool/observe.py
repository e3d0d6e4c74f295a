"""Keeping the pools' view of nodes and clusters up to date. Only what has changed is redone."""

import asyncio
import logging
from collections.abc import Mapping
from http import HTTPStatus

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.raycluster.status import read_status
from raytide.build.blueprint import Blueprint
from raytide.kube.client import ApiError
from raytide.meta import keys, kinds
from raytide.meta.owners import Owner
from raytide.pool.pods import KUEUE, QUEUEING_SCHEDULERS, PoolPod
from raytide.pool.snapshot import Snapshot
from raytide_operator.controllers.gpupool.plan.claims import plain_claims
from raytide_operator.controllers.gpupool.plan.clusters import ClusterInputs, ClusterView, view_of
from raytide_operator.controllers.gpupool.plan.pools import Pools
from raytide_operator.controllers.gpupool.plan.specs import ClusterSpec, read_spec
from raytide_operator.controllers.gpupool.reports import Reports
from raytide_operator.controllers.gpupool.watches import Watches
from raytide_operator.controllers.raycluster.expectations import PodStore
from raytide_operator.controllers.raycluster.state import CachedCluster, is_ours
from raytide_operator.runtime.controller import Context

log = logging.getLogger(__name__)

_KUEUE_POLL_SECONDS = 300.0


class Observer:
    """Sets `changed` whenever something may call for a new plan."""

    def __init__(self, context: Context, ray_pods: PodStore, changed: asyncio.Event) -> None:
        self._context, self._ray_pods, self._changed = context, ray_pods, changed
        self._clusters = context.caches.stores[kinds.RAY_CLUSTER]
        self.watches = Watches(context, self._on_pod, self._on_layout)
        self.reports = Reports(context.kube, self.on_cluster)
        self.pools = Pools({}, (), {}, {}, 0)
        # By the RayCluster's UID.
        self.views: dict[str, ClusterView] = {}
        self._pool_specs: Mapping[str, GpuPoolSpec] | None = None
        self._specs: dict[Owner, ClusterSpec] = {}
        self._parsed: dict[Owner, Blueprint] = {}
        self._stale = set[Owner]()
        # Until it is known: a cluster that is wrongly left to Kueue loses nothing.
        self._has_kueue = True
        for cached in self._clusters:
            self.on_cluster(cached.owner, cached.parsed)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self.watches.run())
            group.create_task(self.reports.run())
            while True:
                await self._look_for_kueue()
                await asyncio.sleep(_KUEUE_POLL_SECONDS)

    def on_cluster(self, owner: Owner, blueprint: Blueprint | None = None) -> None:
        """Notes a change to a RayCluster, its Pods or its report."""
        if owner.uid in self.views or self._clusters.find(owner):
            self._stale.add(owner)
            self._parsed |= {owner: blueprint} if blueprint else {}
            self._changed.set()

    def snapshot(self, specs: Mapping[str, GpuPoolSpec]) -> Snapshot:
        """Brings `pools` and `views` up to date, and returns what the choice is made from."""
        watches, now = self.watches, self._context.kube.clock.now()
        if specs != self._pool_specs:
            namespaces = dict(watches.namespaces.values())
            self.pools = Pools(specs, watches.nodes.values(), namespaces, self.pools.notices, now)
            self._pool_specs = specs
            self._stale.update(view.inputs.owner for view in self.views.values())
        while self._stale:
            owner = self._stale.pop()
            try:
                self._refresh(owner)
            except Exception:
                # A tenant wrote all of this. Its Pods then count as plain ones.
                log.exception("cannot read a RayCluster of %s for the GPUPools", owner.namespace)
                self.views.pop(owner.uid, None)
        views = self.views.values()
        plain = (pod for pod in watches.unschedulable.values() if not self._is_ray_pod(pod))
        specs_read = self._specs.items()
        return Snapshot(
            pools=self.pools.all,
            pods=watches.pods,
            node_infos=watches.node_infos,
            workers={key: worker for view in views for key, worker in view.workers.items()},
            above_minimum={key: n for view in views for key, n in view.above_minimum.items()},
            claims=[*(claim for view in views for claim in view.claims), *plain_claims(plain, now)],
            queues=(*QUEUEING_SCHEDULERS, *[KUEUE] * self._has_kueue),
            in_kueue={owner.uid: spec.in_kueue for owner, spec in specs_read},
            now=now,
        )

    def cluster(self, uid: str) -> CachedCluster | None:
        return self._clusters.find(view.inputs.owner) if (view := self.views.get(uid)) else None

    def _refresh(self, owner: Owner) -> None:
        cached, blueprint = self._clusters.find(owner), self._parsed.pop(owner, None)
        if cached is None or not is_ours(cached):
            self.reports.forget(owner)
            self._specs.pop(owner, None)
            if (view := self.views.get(owner.uid)) and view.inputs.owner == owner:
                del self.views[owner.uid]
            return
        if blueprint:
            self._specs[owner] = read_spec(blueprint)
        spec, refusals = (
            self._specs.get(owner),
            (g.message for g in cached.state.workers if g.refused),
        )
        if spec and spec.autoscaled and spec.groups:
            self.reports.follow(owner, spec.name)
        is_jobs = keys.JOB_UID_ANNOTATION in cached.body["metadata"].get("annotations", {})
        inputs = ClusterInputs(
            owner=owner,
            name=cached.key.name,
            spec=spec,
            pods=self._ray_pods.of(owner),
            report=self.reports.of(owner),
            is_over_quota=any("exceeded quota" in (message or "") for message in refusals),
            holds_up_job=is_jobs and not read_status(cached.body).is_true("RayClusterProvisioned"),
        )
        self.views[owner.uid] = view_of(inputs, self.watches.pods, self.pools)

    def _is_ray_pod(self, pod: PoolPod) -> bool:
        view = self.views.get(pod.owner_uid)
        return view is not None and view.inputs.owner.namespace == pod.namespace

    def _on_pod(self, pod: PoolPod) -> None:
        if pod.owner_uid in self.views:
            self.on_cluster(Owner(pod.namespace, pod.owner_uid))
        elif pod.requests.gpus or (self.watches.unschedulable and pod.node in self.pools.of_node):
            self._changed.set()

    def _on_layout(self) -> None:
        self._pool_specs = None
        self._changed.set()

    async def _look_for_kueue(self) -> None:
        """Without Kueue, anybody could put its label on a cluster to escape a share."""
        namespace = next(iter(self._context.settings.namespaces), None)
        try:
            await self._context.kube.list_page(kinds.WORKLOAD, namespace, {"limit": "1"}, slim=True)
            self._has_kueue = True
        except ApiError as error:
            self._has_kueue &= error.status != HTTPStatus.NOT_FOUND
        self._changed.set()
