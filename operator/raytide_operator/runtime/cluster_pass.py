"""One pass over one valid cluster: observe, decide, act, report."""

import asyncio
import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cause import Cause
from raytide.api.status import RayClusterStatus, read_status
from raytide.build.blueprint import Blueprint
from raytide.build.fault_tolerance import storage_claim
from raytide.kube import kinds
from raytide.kube.client import Kube
from raytide_operator.plan import admission, backoff, conditions, rollbacks
from raytide_operator.plan.actions import CreateReplica, DeletePod, MarkPod, PodPlan
from raytide_operator.plan.children import ChildAction, CreateChild, plan_children
from raytide_operator.plan.groups import group_status
from raytide_operator.plan.pods import groups_to_try, plan_pods
from raytide_operator.plan.snapshot import Admission, Clearance, Snapshot
from raytide_operator.plan.stages import gang_statuses
from raytide_operator.plan.status import status_of
from raytide_operator.plan.timing import seconds_to_next_pass
from raytide_operator.runtime.caches import Caches
from raytide_operator.runtime.child_writer import ChildWriter
from raytide_operator.runtime.claims import ensure_claim
from raytide_operator.runtime.clearance import obtain_clearance
from raytide_operator.runtime.cluster_store import Tracked
from raytide_operator.runtime.events import Events
from raytide_operator.runtime.pod_writer import PodWriter
from raytide_operator.runtime.status_writer import StatusWriter
from raytide_operator.runtime.volcano import read_admission


@dataclass(frozen=True)
class Means:
    """What every pass works with."""

    kube: Kube
    caches: Caches
    events: Events
    pods: PodWriter
    children: ChildWriter
    status: StatusWriter


class ClusterPass:
    def __init__(self, means: Means, tracked: Tracked, blueprint: Blueprint) -> None:
        self._means, self._caches = means, means.caches
        self._tracked, self._blueprint = tracked, blueprint
        self._blocker: Cause | None = None
        self._clearance = Clearance()
        self._failures: list[Cause] = []
        self._read_status: tuple[Json, RayClusterStatus] | None = None

    async def run(self) -> float:
        """Returns the seconds until the next pass is due."""
        tracked = self._tracked
        await self._means.pods.confirm_overdue(tracked)
        pods = self._caches.pods.of(tracked.uid)
        tracked.backoffs = backoff.review(tracked.backoffs, self._blueprint, pods, time.time())
        tracked.write_failure = None
        tracked.follows_report = self._blueprint.cluster.protects_from_consolidation
        snapshot = self._snapshot()
        child_actions = plan_children(snapshot)
        overdue = any(moment <= snapshot.now for moment in rollbacks.deadlines(snapshot))
        has_work = child_actions or overdue or plan_pods(snapshot) or groups_to_try(snapshot)
        crd_may_have_changed = snapshot.status.crd_revision is None
        if (has_work or crd_may_have_changed) and not await self._is_current():
            return 0
        await self._write_children(child_actions)
        if has_work or snapshot.cluster.protects_from_consolidation:
            means = self._means
            self._clearance = await obtain_clearance(means.kube, means.pods, self._snapshot())
            await self._write_pods(plan_pods(self._snapshot()))
        await self._follow_gangs()
        snapshot = self._snapshot()
        await self._report(snapshot)
        # An object that was found instead of created, or deleted to be made anew, has a next step.
        if child_actions and not self._failures and plan_children(snapshot):
            return 0.1
        confirm_at = self._caches.pods.next_due(tracked.uid)
        unfinished = bool(self._failures or tracked.status_due_since)
        return seconds_to_next_pass(snapshot, unfinished=unfinished, confirm_at=confirm_at)

    def _snapshot(self) -> Snapshot:
        tracked = self._tracked
        return Snapshot(
            blueprint=self._blueprint,
            pods=self._caches.pods.of(tracked.uid),
            children=self._caches.children.of(tracked.uid),
            status=self._status(),
            backoffs=tracked.backoffs,
            rests=tracked.rests,
            admission=tracked.admission,
            blocker=self._blocker,
            write_failure=tracked.write_failure,
            clearance=self._clearance,
            now=time.time(),
        )

    def _status(self) -> RayClusterStatus:
        body = self._tracked.body
        if self._read_status is None or self._read_status[0] is not body:
            self._read_status = body, read_status(body)
        return self._read_status[1]

    async def _is_current(self) -> bool:
        """The watch lags, and misses a deletion across a gap: nothing is written on its word."""
        return await self._caches.refresh(self._tracked) and self._spec_is_unchanged()

    def _spec_is_unchanged(self) -> bool:
        # Deleting an object raises its generation too.
        generation = self._tracked.body["metadata"]["generation"]
        return bool(generation == self._blueprint.cluster.metadata.generation)

    async def _write_children(self, actions: Sequence[ChildAction]) -> None:
        means, tracked = self._means, self._tracked
        failures = await means.children.apply(tracked, actions)
        self._failures += (cause for _, cause in failures)
        missing = [cause for action, cause in failures if isinstance(action, CreateChild)]
        claim, generation = storage_claim(self._blueprint), tracked.body["metadata"]["generation"]
        if claim and (tracked.claim_generation != generation or self._snapshot().head is None):
            if cause := await ensure_claim(means.kube, means.events, tracked, claim):
                self._failures.append(cause)
                missing.append(cause)
            else:
                tracked.claim_generation = generation
        self._blocker = self._blocker or next(iter(missing), None)

    async def _write_pods(self, plan: PodPlan) -> None:
        # The Pods are as they are now, and an edit that arrived meanwhile may explain them.
        if not self._spec_is_unchanged():
            return
        if plan.rollbacks:
            self._tracked.rests = rollbacks.rests_after(self._snapshot(), plan)
        # These go first: a new Pod must not exceed the maximum, or wait on a held quota.
        changes: list[DeletePod | MarkPod] = [*plan.deletes, *plan.marks]
        self._tracked.write_failure = await self._means.pods.change(self._tracked, changes)
        if changes:
            plan = plan_pods(self._snapshot()) if self._spec_is_unchanged() else PodPlan()
        by_group = itertools.groupby(plan.creates_now, lambda replica: replica.group)
        await asyncio.gather(*(self._create(list(replicas)) for _, replicas in by_group))

    async def _create(self, replicas: Sequence[CreateReplica]) -> None:
        tracked, group = self._tracked, replicas[0].group
        refusal = await self._means.pods.create(tracked, self._blueprint, replicas)
        before = tracked.backoffs.get(group)
        if refusal:
            template_hash = self._blueprint.template_hashes[group]
            pods = self._snapshot().pods_of(group)
            tracked.backoffs[group] = backoff.after_refusal(
                before, template_hash, refusal, pods, time.time()
            )
        elif before and before.refused:
            del tracked.backoffs[group]

    async def _follow_gangs(self) -> None:
        tracked, snapshot = self._tracked, self._snapshot()
        tracked.rests = rollbacks.rests_after(snapshot, PodPlan())
        due = admission.next_look(snapshot)
        if due is None:
            tracked.admission = Admission()
        elif due <= snapshot.now:
            tracked.admission = await read_admission(self._means.kube, snapshot.cluster)

    async def _report(self, snapshot: Snapshot) -> None:
        tracked = self._tracked
        gangs = gang_statuses(snapshot)
        workers = [group_status(snapshot, group) for group in snapshot.cluster.workers]
        authority = snapshot.child(kinds.SECRET, names.authority_secret(snapshot.cluster.name))
        tracked.workers = workers
        tracked.tls_expiry = authority.expires if authority and snapshot.cluster.uses_tls else None
        verdicts = conditions.judge(snapshot, workers, self._failures)
        status = status_of(snapshot, workers, gangs, verdicts)
        await self._means.status.write(tracked, snapshot.status, status, verdicts)
