"""Deciding whether a rolling upgrade's step is done, and taking the next."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from raytide.api.rayservice.upgrade import Phase, Upgrade, UpgradeCluster
from raytide.meta.cause import Cause
from raytide.pods.summary import Pod, replicas_of
from raytide.rayconfig.serve_config import at_capacity
from raytide_operator.controllers.rayservice.plan import waiting
from raytide_operator.controllers.rayservice.plan.bounds import is_stuck
from raytide_operator.controllers.rayservice.plan.drain import Drain, drain_state, is_drained
from raytide_operator.controllers.rayservice.plan.rolling import steps
from raytide_operator.controllers.rayservice.plan.rolling.workers import Sizer
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

_Replica = tuple[Pod, ...]
# A replica's actor and placement group outlast it by a moment, and it may take 20 s to stop.
_EXIT_SECONDS = 40


def advance(snapshot: Snapshot, upgrade: Upgrade) -> Upgrade | Cause:
    """Returns the upgrade after its next change, or what it waits for."""
    source = snapshot.view(upgrade.source.ray_cluster_name)
    target = snapshot.view(upgrade.target.ray_cluster_name)
    if not (source and source.parsed and target and target.parsed and upgrade.budget):
        return Cause("ClusterInvalid", "one of the two RayClusters is missing or invalid")
    sizers = Sizer(source.parsed, upgrade.source), Sizer(target.parsed, upgrade.target)
    if cause := steps.why_too_large(*sizers):
        return cause
    step = _Step(snapshot, upgrade, source, target, steps.Steps(upgrade.budget, *sizers))
    return step.removal() or step.growth() or step.shrinking() or step.successor()


def running_capacity(view: ClusterView, planned: UpgradeCluster) -> float:
    """Returns the capacity that the cluster's running replicas make up."""
    sizer = Sizer(view.parsed, planned) if view.parsed and planned.in_service else None
    if sizer is None or steps.why_too_large(sizer):
        return 0.0
    running = {key: deployment.running for key, deployment in view.deployments.items()}
    return steps.capacity_reached(sizer, planned, running)


@dataclass(frozen=True)
class _Step:
    """Each method returns a change or a cause to wait, or None if its part of the step is done."""

    snapshot: Snapshot
    upgrade: Upgrade
    source: ClusterView
    target: ClusterView
    steps: steps.Steps

    def removal(self) -> Upgrade | None:
        """Lowers the source's workers by those that are empty and have no more requests."""
        upgrade, planned = self.upgrade, self.upgrade.source
        going = [replica for replica in self._surplus() if self._may_go(replica)]
        named = {pod.name for replica in going for pod in replica}
        keep, staying = self.steps.workers_to_keep(planned), self._replicas()
        workers = {
            group: max(count, sum(replica[0].name not in named for replica in staying[group]))
            for group, count in keep.items()
        }
        if not named and all(workers[group] >= n for group, n in planned.workers.items()):
            return None
        pods = (*self.source.pods, *self.target.pods)
        named.update(p.name for p in pods if p.name in upgrade.workers_to_delete)
        changed = upgrade.with_clusters(planned.but(workers=workers), upgrade.target)
        return changed.but(workers_to_delete=sorted(named))

    def growth(self) -> Upgrade | Cause | None:
        """Waits for the target's replicas, lets them take requests, and waits until they have."""
        snapshot, upgrade, planned = self.snapshot, self.upgrade, self.upgrade.target
        if not planned.target_capacity:
            return None
        if cause := waiting.why_not_known(snapshot, self.target):
            return cause
        running = {key: each.running for key, each in self.target.deployments.items()}
        for key, owed in steps.missing_replicas(planned, planned.target_capacity, running).items():
            said = f"{running.get(key, 0)} of {owed} replicas of {key} run on {self.target.name}"
            return waiting.worker_shortage(self.target) or Cause("ReplicasStarting", said)
        if not (upgrade.ready_time and planned.in_service):
            changed = upgrade.with_clusters(upgrade.source, planned.but(in_service=True))
            return changed.but(ready_time=snapshot.timestamp)
        if not self.target.endpoints:
            return Cause("AwaitingEndpoints", f"no Pod of {self.target.name} is in the Service yet")
        soak = 0 if upgrade.is_rollback else snapshot.service.strategy.min_ready_seconds or 0
        if snapshot.since(upgrade.ready_time) < soak:
            return Cause("MinReadySeconds", f"the new replicas serve for {soak} s first")
        return None

    def shrinking(self) -> Cause | None:
        """Waits until the source has stopped its replicas, and the emptied Pods are gone."""
        planned, view = self.upgrade.source, self.source
        if self.upgrade.target.target_capacity >= steps.FULL:
            return None
        if planned.target_capacity and (cause := waiting.why_not_known(self.snapshot, view)):
            return cause
        for each in planned.deployments if planned.target_capacity else ():
            report = view.deployments.get(each.name)
            if report and report.total > at_capacity(each.max_replicas, planned.target_capacity):
                return Cause("ReplicasStopping", f"replicas of {each.name} stop on {view.name}")
        if surplus := self._surplus():
            return Cause("Draining", f"Pod {surplus[0][0].name} finishes its requests")
        if pod := next(self._going(), None):
            return Cause("PodTerminating", f"Pod {pod.name} has yet to give its GPUs back")
        if not _has_bounds(view, planned):
            return Cause("Resizing", f"RayCluster {view.name} is getting its new size")
        return None

    def successor(self) -> Upgrade | Cause:
        upgrade, now = self.upgrade, self.snapshot.timestamp
        if upgrade.target.target_capacity >= steps.FULL:
            return upgrade.but(phase=Phase.ROLLED_BACK if upgrade.is_rollback else Phase.PROMOTED)
        step = self.steps.after(upgrade.source, upgrade.target)
        if isinstance(step, Cause):
            return self._pinned() or step
        source, target = step
        has_grown = target is not upgrade.target
        # With no replica anywhere, requests wait on the target's head instead of being refused.
        target = target.but(in_service=target.in_service or not source.in_service)
        return upgrade.with_clusters(source, target).but(
            step=upgrade.step + 1,
            step_start_time=now,
            ready_time=None if has_grown else upgrade.ready_time,
            workers_to_delete=[],
        )

    def _going(self) -> Iterator[Pod]:
        """Returns the counted Pods that are on their way out, and whose GPUs no step may use yet.

        Of the target's, those are only the ones that it gave up just before a rollback began.
        """
        upgrade, named = self.upgrade, self.upgrade.workers_to_delete
        going = [
            pod
            for pod in self.source.pods
            if pod.group in upgrade.source.workers and (pod.name in named or not pod.live)
        ]
        going += (pod for pod in self.target.pods if pod.name in named)
        # An upgrade that waits too long is rolled back, but a rollback has nothing to fall back on.
        return (pod for pod in going if not (upgrade.is_rollback and is_stuck(self.snapshot, pod)))

    def _replicas(self) -> defaultdict[str, list[_Replica]]:
        """Returns the source's workers that are to stay so far, by group."""
        replicas, named = defaultdict[str, list[_Replica]](list), self.upgrade.workers_to_delete
        for replica in replicas_of(pod for pod in self.source.workers if pod.name not in named):
            replicas[replica[0].group].append(replica)
        return replicas

    def _surplus(self) -> list[_Replica]:
        """Returns the source's workers that hold no work, and that its capacity can spare."""
        planned, replicas, surplus = self.upgrade.source, self._replicas(), []
        is_known = not waiting.why_not_known(self.snapshot, self.source)
        for group, count in self.steps.workers_to_keep(planned).items():
            empty = [
                replica
                for replica in reversed(replicas[group])
                if not planned.target_capacity
                or (is_known and not any(pod.name in self.source.occupied for pod in replica))
            ]
            surplus += empty[: max(0, len(replicas[group]) - count)]
        return surplus

    def _may_go(self, replica: _Replica) -> bool:
        snapshot, service, view = self.snapshot, self.snapshot.service, self.source
        waited = snapshot.since(self.upgrade.step_start_time)
        if self.upgrade.source.target_capacity:
            is_over = is_drained(view, replica) or waited >= service.strategy.drain_timeout
            return is_over and not any(pod.uid in view.endpoint_uids for pod in replica)
        # These still have replicas, which any proxy of their cluster may be using.
        delay_end = snapshot.now - waited + service.deletion_delay
        is_over = drain_state(snapshot, view, delay_end, early=True) is not Drain.WAITING
        has_served = self.upgrade.has_served or not self.upgrade.is_rollback
        return not view.endpoints and (is_over or not has_served)

    def _pinned(self) -> Cause | None:
        """Names a worker that should be empty by now, and is not."""
        keep, replicas = self.steps.workers_to_keep(self.upgrade.source), self._replicas()
        if self.snapshot.since(self.upgrade.step_start_time) < _EXIT_SECONDS:
            return Cause("ReplicasStopping", f"replicas stop on {self.source.name}")
        for group, count in keep.items():
            if len(replicas[group]) > count:
                return Cause(
                    "WorkersInUse",
                    f"{len(replicas[group])} workers of group {group} in {self.source.name} still "
                    f"hold replicas, actors or tasks, where {count} would do",
                )
        return None


def _has_bounds(view: ClusterView, planned: UpgradeCluster) -> bool:
    groups = (g for g in view.cluster.worker_groups if g.get("groupName") in planned.workers)
    return all(group.get("maxReplicas") == planned.workers[group["groupName"]] for group in groups)
