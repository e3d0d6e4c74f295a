"""One pass over one cluster: observe, decide, act, report."""

import asyncio
import itertools
import random
import time
from collections.abc import Sequence

from raytide.api import names
from raytide.api.cluster import RayCluster
from raytide.api.errors import SpecError
from raytide.api.pods import Cause
from raytide.api.validation import parse_cluster
from raytide.build import auth
from raytide.build.blueprint import Blueprint
from raytide.build.children import children_of
from raytide.kube import kinds
from raytide.kube.client import Kube
from raytide_operator.plan import backoff, conditions, support
from raytide_operator.plan.children import CreateChild, DeleteChild, plan_children
from raytide_operator.plan.groups import group_status
from raytide_operator.plan.pods import LOST_HEAD_SECONDS, CreateReplica, PodPlan, plan_pods
from raytide_operator.plan.snapshot import Snapshot
from raytide_operator.plan.status import read_status, status_of, status_of_invalid
from raytide_operator.runtime.caches import Caches
from raytide_operator.runtime.child_writer import ChildWriter
from raytide_operator.runtime.cluster_store import Key, Tracked
from raytide_operator.runtime.events import Events
from raytide_operator.runtime.metrics import Metrics
from raytide_operator.runtime.pod_writer import PodWriter
from raytide_operator.runtime.status_writer import StatusWriter
from raytide_operator.settings import Settings

_RESYNC_SECONDS = 300.0
_RETRY_SECONDS = 3.0


class Reconciler:
    def __init__(
        self, kube: Kube, caches: Caches, events: Events, metrics: Metrics, settings: Settings
    ) -> None:
        self._kube, self._caches, self._metrics, self._settings = kube, caches, metrics, settings
        self._pods = PodWriter(kube, caches.pods, events, metrics)
        self._children = ChildWriter(kube, caches.children, events)
        self._status = StatusWriter(kube, caches.clusters, events)

    async def reconcile(self, key: Key) -> float | None:
        """Returns the seconds until the next pass is due, should nothing else start one."""
        tracked = self._caches.clusters.get(key)
        if tracked is None or not _is_ours_to_run(tracked):
            return None
        metrics = self._metrics
        with metrics.reconcile_seconds.time(), metrics.reconcile_errors.count_exceptions():
            try:
                cluster = parse_cluster(tracked.body)
            except SpecError as error:
                await self._report_invalid(tracked, error)
                return None
            return await self._run(tracked, cluster)

    async def _run(self, tracked: Tracked, cluster: RayCluster) -> float | None:
        await self._pods.confirm_overdue(tracked)
        self._update_backoffs(tracked, cluster)
        blueprint = Blueprint(cluster, self._settings, self._auth(tracked, cluster))
        blocker = support.missing_protection(cluster)
        existing = self._caches.children.of(tracked.uid)
        child_actions = [] if blocker else plan_children(children_of(blueprint), existing)
        has_work = child_actions or plan_pods(self._snapshot(tracked, cluster, blocker))
        if has_work and not await self._is_current(tracked, cluster):
            return 0
        failures = await self._children.apply(tracked, child_actions)
        missing = (cause for action, cause in failures if isinstance(action, CreateChild))
        blocker = blocker or next(missing, None)
        if has_work:
            await self._apply(
                tracked, blueprint, plan_pods(self._snapshot(tracked, cluster, blocker))
            )
        else:
            tracked.delete_failure = None
        snapshot = self._snapshot(tracked, cluster, blocker)
        await self._report(tracked, blueprint, snapshot, [cause for _, cause in failures])
        if failures or tracked.delete_failure:
            return _RETRY_SECONDS
        replaced = any(isinstance(action, DeleteChild) for action in child_actions)
        return 0 if replaced else self._next_due(tracked, snapshot)

    async def _is_current(self, tracked: Tracked, cluster: RayCluster) -> bool:
        """The watch lags, and misses a deletion across a gap: nothing is written on its word."""
        fresh = await self._kube.get(kinds.RAY_CLUSTER, *tracked.key)
        if fresh is None:
            self._caches.clusters.remove(tracked.uid)
            return False
        self._caches.clusters.put(fresh)
        metadata = fresh["metadata"]
        return (metadata["uid"], metadata["generation"]) == (
            tracked.uid,
            cluster.metadata.generation,
        ) and "deletionTimestamp" not in metadata

    async def _apply(self, tracked: Tracked, blueprint: Blueprint, plan: PodPlan) -> None:
        by_group = itertools.groupby(plan.creates, lambda replica: replica.group)
        # Deletes go first: a replacement must not exceed the maximum, or wait on a held quota.
        tracked.delete_failure = await self._pods.delete(tracked, plan.deletes)
        await asyncio.gather(*(self._create(tracked, blueprint, list(r)) for _, r in by_group))

    async def _create(
        self, tracked: Tracked, blueprint: Blueprint, replicas: Sequence[CreateReplica]
    ) -> None:
        group = replicas[0].group
        refusal = await self._pods.create(tracked, blueprint, replicas)
        before = tracked.backoffs.get(group)
        if refusal:
            pods = [pod for pod in self._caches.pods.of(tracked.uid) if pod.group == group]
            spec = blueprint.cluster.group(group)
            tracked.backoffs[group] = backoff.after_refusal(
                before, spec, refusal, pods, time.time()
            )
        elif before and before.refused:
            del tracked.backoffs[group]

    def _update_backoffs(self, tracked: Tracked, cluster: RayCluster) -> None:
        snapshot = self._snapshot(tracked, cluster, None)
        tracked.backoffs = backoff.review(tracked.backoffs, cluster, snapshot.pods_of, snapshot.now)

    def _auth(self, tracked: Tracked, cluster: RayCluster) -> auth.Auth:
        recorded = (child.auth_mode for child in self._caches.children.of(tracked.uid))
        pods = (pod for pod in self._caches.pods.of(tracked.uid) if pod.uid)
        running = (pod.auth_mode or auth.UNSET for pod in pods)
        established = next(filter(None, itertools.chain(recorded, running)), None)
        return auth.choose_auth(
            cluster, established=established, default=self._settings.default_auth_mode
        )

    def _snapshot(self, tracked: Tracked, cluster: RayCluster, blocker: Cause | None) -> Snapshot:
        return Snapshot(
            cluster=cluster,
            pods=self._caches.pods.of(tracked.uid),
            status=read_status(tracked.body),
            backoffs=tracked.backoffs,
            blocker=blocker,
            delete_failure=tracked.delete_failure,
            now=time.time(),
        )

    async def _report(
        self, tracked: Tracked, blueprint: Blueprint, snapshot: Snapshot, failures: Sequence[Cause]
    ) -> None:
        children = self._caches.children.of(tracked.uid)
        wanted = (kinds.SERVICE.name, blueprint.head_service)
        service = next((c for c in children if (c.kind, c.name) == wanted), None)
        workers = [group_status(snapshot, group) for group in snapshot.cluster.workers]
        verdicts = conditions.judge(snapshot, workers, blueprint.auth.mode, failures)
        status = status_of(snapshot, service, workers, verdicts)
        await self._status.write(tracked, snapshot.status, status, verdicts)

    async def _report_invalid(self, tracked: Tracked, error: SpecError) -> None:
        before, verdicts = read_status(tracked.body), conditions.judge_invalid(str(error))
        generation = tracked.body["metadata"]["generation"]
        status = status_of_invalid(before, verdicts, generation, time.time())
        await self._status.write(tracked, before, status, verdicts)

    def _next_due(self, tracked: Tracked, snapshot: Snapshot) -> float:
        moments = [
            self._caches.pods.next_due(tracked.uid),
            *(entry.until for entry in tracked.backoffs.values()),
            *(
                p.gone_by + LOST_HEAD_SECONDS
                for p in snapshot.pods_of(names.HEAD_GROUP)
                if p.gone_by
            ),
        ]
        waits = [moment - snapshot.now for moment in moments if moment and moment > snapshot.now]
        # Work can be left over from this pass, or have fallen due during it.
        if plan_pods(snapshot) or self._caches.pods.overdue(tracked.uid, snapshot.now):
            waits.append(0.1)
        return min([*waits, _RESYNC_SECONDS * random.uniform(0.8, 1.2)])


def _is_ours_to_run(tracked: Tracked) -> bool:
    manager = (tracked.body.get("spec") or {}).get("managedBy", "ray.io/kuberay-operator")
    deleting = "deletionTimestamp" in tracked.body["metadata"]
    return manager == "ray.io/kuberay-operator" and not deleting
