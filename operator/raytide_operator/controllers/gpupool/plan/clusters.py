"""One RayCluster as the pools see it: its workers, its claims, and what its groups still need."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from raytide.api.gpupool.status import PinnedWorker
from raytide.meta.owners import Owner
from raytide.meta.times import parse_timestamp
from raytide.pods.summary import Pod, replicas_of
from raytide.pool.pods import PoolPod
from raytide.pool.snapshot import Claim, GroupKey, Pool, Worker
from raytide.protocol.report import KEPT_WARM, Report, ReportedWorker
from raytide_operator.controllers.gpupool.plan import usage
from raytide_operator.controllers.gpupool.plan.claims import ray_claims
from raytide_operator.controllers.gpupool.plan.pools import Pools
from raytide_operator.controllers.gpupool.plan.specs import ClusterSpec, GpuGroup
from raytide_operator.controllers.raycluster.plan.actions import Replica
from raytide_operator.controllers.raycluster.plan.pool import is_unbound


@dataclass(frozen=True, kw_only=True)
class ClusterInputs:
    owner: Owner
    name: str
    # None until a reconcile has parsed it. An invalid edit leaves the last valid one here.
    spec: ClusterSpec | None
    pods: Sequence[Pod]
    report: Report | None = None
    # A ResourceQuota refuses one of its Pods.
    is_over_quota: bool = False
    # A RayJob waits for all of its replicas, spares included, before it submits any work.
    holds_up_job: bool = False

    @property
    def trusted_report(self) -> Report | None:
        """The report, if Raytide's autoscaler runs and can act."""
        sidecars = (pod.sidecar for pod in self.pods if pod.is_head and pod.live)
        runs = any(sidecar and sidecar.is_raytide and sidecar.ready for sidecar in sidecars)
        can_act = self.spec and self.spec.autoscaled and self.report and not self.report.problem
        return self.report if runs and can_act else None


@dataclass(frozen=True, kw_only=True)
class GroupNeed:
    spec: GpuGroup
    # The pools that have a node for it, and that select its namespace.
    pools: Sequence[Pool]
    # How many of its replicas that have no node are waited for. None stands for all.
    most_unbound: int | None
    # The replicas that have no Pods yet: all, and those that are waited for.
    missing: int
    missing_and_awaited: int


@dataclass(kw_only=True)
class ClusterView:
    inputs: ClusterInputs
    workers: dict[str, Worker] = field(default_factory=dict)
    above_minimum: dict[GroupKey, int] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    needs: dict[str, GroupNeed] = field(default_factory=dict)
    # By the Pod's UID, for those with GPUs of a pool.
    states: dict[str, str] = field(default_factory=dict)
    # Each with its pool's name.
    pinned: list[tuple[str, PinnedWorker]] = field(default_factory=list)


def view_of(inputs: ClusterInputs, pods: Mapping[str, PoolPod], pools: Pools) -> ClusterView:
    """`pods` has every Pod by its UID."""
    view, report, spec = ClusterView(inputs=inputs), inputs.trusted_report, inputs.spec
    reported = {worker.pod: worker for worker in report.workers} if report else {}
    by_group = defaultdict[str, list[Replica]](list)
    for replica in replicas_of(pod for pod in inputs.pods if not pod.terminating):
        by_group[replica[0].group].append(replica)
    for name, replicas in by_group.items():
        counted = (r for r in replicas if r[0].ray.ever_ran and not _is_leaving(r))
        floor = group.floor if spec and (group := spec.groups.get(name)) else 0
        spare = sum(1 for _ in counted) - floor if report else 0
        view.above_minimum[inputs.owner.uid, name] = spare
        for replica in replicas:
            if worker := _worker_of(inputs.owner, replica, reported, pods, pools):
                view.workers[worker.id] = worker
    for group in spec.groups.values() if spec else ():
        view.needs[group.name] = _need_of(inputs, group, by_group[group.name], report, pools)
    most_unbound = {name: need.most_unbound for name, need in view.needs.items()}
    view.claims += ray_claims(inputs.owner.uid, spec, by_group, most_unbound, pods)
    _add_states(view, reported, pods, pools)
    return view


def _add_states(
    view: ClusterView,
    reported: Mapping[str, ReportedWorker],
    pods: Mapping[str, PoolPod],
    pools: Pools,
) -> None:
    inputs = view.inputs
    at_minimum = usage.kept_by_minimum(view.workers.values(), view.above_minimum)
    for pod in inputs.pods:
        held = pods.get(pod.uid)
        pool = pools.of_node.get(held.node) if held and held.requests.gpus else None
        if held and pool and held.node in pool.nodes and pool.covers(pod.namespace):
            entry, is_kept = reported.get(pod.name), pod.uid in at_minimum
            view.states[pod.uid] = usage.PINNED if is_kept else usage.state_of(pod, entry)
            if view.states[pod.uid] == usage.PINNED:
                gpus = held.gpus_on(pool.nodes[held.node])
                pinned = usage.pinned_worker(inputs.name, pod, gpus, entry, at_minimum=is_kept)
                view.pinned.append((pool.name, pinned))


def _is_leaving(replica: Replica) -> bool:
    return any(pod.retiring or pod.superseded for pod in replica)


def _worker_of(
    owner: Owner,
    replica: Replica,
    reported: Mapping[str, ReportedWorker],
    pods: Mapping[str, PoolPod],
    pools: Pools,
) -> Worker | None:
    """Returns a replica that holds GPUs of a pool that selects its namespace. A head is none."""
    bound = [found for pod in replica if (found := pods.get(pod.uid)) and found.node]
    if replica[0].is_head or len(bound) < len(replica):
        return None
    pool = pools.of_node.get(bound[0].node)
    if not (pool and pool.covers(owner.namespace)):
        return None
    gpus = sum(pod.gpus_on(pool.nodes[pod.node]) for pod in bound if pod.node in pool.nodes)
    entries = [entry for pod in replica if (entry := reported.get(pod.name))]
    entry = entries[0] if entries and not any(pod.retiring for pod in replica) else None
    worker = Worker(
        id=bound[0].uid,
        pods=tuple(bound),
        group=(owner.uid, replica[0].group),
        pool=pool.name,
        gpus=gpus,
        bound_at=replica[0].scheduling.bound_at or replica[0].created,
        idle_since=parse_timestamp(entry.idle_since) if entry else None,
        is_spare=bool(entry and entry.reason == "Spare"),
        is_kept_warm=bool(entry and entry.reason == KEPT_WARM),
        refused=next((each.refused for each in entries if each.refused), ""),
        is_retiring=_is_leaving(replica),
    )
    return worker if gpus else None


def _need_of(
    inputs: ClusterInputs,
    group: GpuGroup,
    replicas: Sequence[Replica],
    report: Report | None,
    pools: Pools,
) -> GroupNeed:
    staying = [replica for replica in replicas if not any(pod.retiring for pod in replica)]
    unbound = sum(map(is_unbound, staying))
    missing = max(0, group.desired - sum(not _is_leaving(replica) for replica in replicas))
    most = None if inputs.holds_up_job else _wanted_replicas(group, report)
    if most is not None:
        placed = (r for r in staying if not is_unbound(r) and not any(pod.problem for pod in r))
        most = max(0, most - sum(1 for _ in placed))
    return GroupNeed(
        spec=group,
        pools=[p for p in pools.accepted_by(group.constraints) if p.covers(inputs.owner.namespace)],
        most_unbound=most,
        missing=missing,
        missing_and_awaited=missing if most is None else min(missing, max(0, most - unbound)),
    )


def _wanted_replicas(group: GpuGroup, report: Report | None) -> int | None:
    """Returns the replicas that run or are waited for, or None if all have to count as such."""
    reported = report.groups if report else ()
    counts = next((each for each in reported if each.name == group.name), None)
    if report is None or counts is None:
        return group.floor if group.has_spares else None
    # An earlier autoscaler says only which groups work waits for.
    is_awaited = any(group.name in entry.groups for entry in report.waiting)
    if counts.awaited is None and (is_awaited or not group.has_spares):
        return None
    return max(group.floor, counts.busy + counts.idle + (counts.awaited or 0))
