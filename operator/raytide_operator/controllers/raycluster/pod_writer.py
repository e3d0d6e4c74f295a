"""Deleting and annotating a cluster's Pods."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Sequence
from http import HTTPStatus

from raytide.kube.client import ApiError
from raytide.meta import kinds
from raytide.meta.cause import Cause
from raytide.pods.summary import read_pod
from raytide_operator.controllers.raycluster.expectations import PodStore
from raytide_operator.controllers.raycluster.plan.actions import AnnotatePod, DeletePod
from raytide_operator.controllers.raycluster.state import CachedCluster
from raytide_operator.runtime.budget import LARGEST_BATCH, WriteBudget
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.events import list_pods

Change = DeletePod | AnnotatePod

_LOSSES = ("Failed", "DrainTimedOut", "RolledBack", "Preempted")
# For a drained worker whose GPUs are waited for. Ray would hold them for the 30 s in which Serve
# keeps an idle proxy, and so would a container that ignores SIGTERM.
_DRAINED_SECONDS = 2


class PodWriter:
    def __init__(self, context: Context, store: PodStore) -> None:
        self._kube, self._events, self._metrics = context.kube, context.events, context.metrics
        self._store = store

    async def change(
        self, cached: CachedCluster, actions: Sequence[Change], budget: WriteBudget
    ) -> Cause | None:
        """Carries out the deletes and then the annotations. Returns why one failed, if one did."""
        failures = []
        for verb, kind in (("Delete", DeletePod), ("Update", AnnotatePod)):
            if chosen := [action for action in actions if isinstance(action, kind)]:
                standing = cached.write_backoffs.active(f"{verb}Pod")
                failures.append(standing or await self._change_all(cached, verb, chosen, budget))
        return next(filter(None, failures), None)

    async def _change_all(
        self, cached: CachedCluster, verb: str, actions: list[Change], budget: WriteBudget
    ) -> Cause | None:
        """Carries out actions of one verb, up to the first batch in which a write fails."""
        # At random, so that Pods that cannot be written do not take up every reconcile.
        random.shuffle(actions)
        done: dict[tuple[str, Cause], list[str]] = defaultdict(list)
        failures: list[tuple[str, str]] = []
        for batch in budget.batches(actions, first=LARGEST_BATCH):
            errors = await asyncio.gather(*map(self._change, batch))
            for action, error in zip(batch, errors, strict=True):
                role = "Head" if action.pod.is_head else "Worker"
                if error is None and not (isinstance(action, AnnotatePod) and action.quiet):
                    done[role, action.cause].append(action.pod.name)
                elif error and error.status not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                    failures.append((role, f"{action.pod.name}: {error}"))
            if failures or cached.gone:
                break
        for (role, cause), pods in done.items():
            self._record_event(cached, verb, role, cause, pods)
        failure = None
        if failures:
            role, message = min(failures)
            self._events.warning(cached, f"FailedTo{verb}{role}Pod", message)
            failure = Cause(f"Failed{verb}{role}Pod", message)
        cached.write_backoffs.record(f"{verb}Pod", failure)
        return failure

    def _record_event(
        self, cached: CachedCluster, verb: str, role: str, cause: Cause, pods: Sequence[str]
    ) -> None:
        if verb == "Delete":
            self._metrics.pods_deleted.labels(cause.reason).inc(len(pods))
        word = "Deleted" if verb == "Delete" else cause.reason
        record = self._events.warning if cause.reason in _LOSSES else self._events.normal
        record(cached, f"{word}{role}Pod", f"{word} {list_pods(pods)}: {cause.message}")

    async def _change(self, action: Change) -> ApiError | None:
        pod = action.pod
        try:
            if isinstance(action, AnnotatePod):
                patch = {"metadata": {"uid": pod.uid, "annotations": dict(action.annotations)}}
                answer = await self._kube.patch(kinds.POD, pod.namespace, pod.name, patch)
                self._store.patched(read_pod(answer))
            else:
                version = pod.resource_version if action.only_if_unchanged else None
                self._store.expect_delete(pod, self._kube.clock.now())
                is_drained = pod.serving and pod.serving.needs_no_grace
                is_wanted = pod.pool.reclaim or pod.pool.preempt
                grace = _DRAINED_SECONDS if is_drained or is_wanted else None
                await self._kube.delete(
                    kinds.POD, pod.namespace, pod.name, uid=pod.uid, version=version, grace=grace
                )
        except ApiError as error:
            self._store.forget_delete(pod)
            return error
        return None
