"""One round of the autoscaler, as a pure function."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from raytide.api.cluster import RayCluster
from raytide.api.pods import Pod
from raytide_autoscaler.plan.fleet import Group, Phase, Worker, nodes_by_pod, survey
from raytide_autoscaler.plan.launches import Need, find_need
from raytide_autoscaler.plan.memory import Memory, propose, since
from raytide_autoscaler.plan.orders import GroupOrder, Orders
from raytide_autoscaler.plan.ray_state import RayState
from raytide_autoscaler.plan.releases import Release, plan_release, unstarted

# A worker whose Ray has started and is still unknown to the GCS by then belongs to a dead head.
LOST_SECONDS = 30.0
# Keeps the annotation far below the 256 KiB that all of an object's annotations share.
_CANCELS_AT_ONCE = 500


@dataclass(frozen=True)
class Snapshot:
    cluster: RayCluster
    pods: Sequence[Pod]
    ray: RayState
    now: float


@dataclass(frozen=True)
class Step:
    """One thing that the orders do, for the log, the metrics and the report."""

    group: str
    action: str
    count: int
    message: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    orders: Orders
    steps: Sequence[Step]
    groups: Sequence[Group]
    need: Need
    releases: Mapping[str, Release]
    memory: Memory

    @property
    def drains(self) -> list[Worker]:
        return [worker for release in self.releases.values() for worker in release.drains]


def decide(snapshot: Snapshot, memory: Memory) -> Plan:
    """Replicas follow from the Pods that exist, never from the field's last value.

    So an outside edit, a lost patch or a restart is put right by the next round.
    """
    cluster, ray, now = snapshot.cluster, snapshot.ray, snapshot.now
    known = nodes_by_pod(ray.nodes)
    strangers = (pod.name for pod in snapshot.pods if pod.joined_once and pod.name not in known)
    unknown = since(memory.unknown_to_ray, strangers, now)
    lost = {name for name, start in unknown.items() if now - start >= LOST_SECONDS}
    groups = survey(cluster, snapshot.pods, ray.nodes, lost)

    worker_pods = {pod.name for pod in snapshot.pods if not pod.is_head}
    other_nodes = [node for node in ray.nodes if node.takes_work and node.pod not in worker_pods]
    conservative = cluster.autoscaler_options.upscaling_mode == "Conservative"
    need = find_need(groups, other_nodes, ray, conservative=conservative)
    proposal = propose(memory.proposal, need.launches, now)
    launches = need.launches if proposal and now >= proposal.due else {}

    spare = (name for group in groups for name in unstarted(group) if name not in need.workers)
    unneeded = since(memory.unneeded, spare, now)
    ages = {name: now - start for name, start in unneeded.items()}
    releases = {
        group.name: plan_release(group, need.workers, ages, cluster.idle_timeout(group.spec))
        for group in groups
    }
    orders, steps = _orders(snapshot, groups, launches, releases)
    return Plan(
        orders=orders,
        steps=steps,
        groups=groups,
        need=need,
        releases=releases,
        memory=Memory(unneeded=unneeded, unknown_to_ray=unknown, proposal=proposal),
    )


def _orders(
    snapshot: Snapshot,
    groups: Sequence[Group],
    launches: Mapping[str, int],
    releases: Mapping[str, Release],
) -> tuple[Orders, list[Step]]:
    staying = {pod.name: pod for pod in snapshot.pods if not pod.terminating}
    cancelled = {
        name
        for name in snapshot.cluster.cancelled_workers
        if name in staying and not staying[name].ray.ever_ran
    }
    orders, steps = {}, list[Step]()
    for group in groups:
        if group.spec.suspend:
            continue
        release, launched = releases[group.name], launches.get(group.name, 0)
        cancels = release.cancels[: max(0, _CANCELS_AT_ONCE - len(cancelled))]
        cancelled.update(_pod_names(cancels))
        called_off = len(cancels) + release.unborn_dropped
        dead = group.in_phase(Phase.DEAD)
        listed = group.spec.scale_strategy.workers_to_delete
        outstanding = (n for n in listed if n in staying and staying[n].group == group.name)
        order = orders[group.name] = GroupOrder(
            replicas=group.spec.clamp(group.size + launched - called_off),
            workers_to_delete=frozenset((*outstanding, *_pod_names(dead))),
        )
        steps += _steps(group, order, launched, called_off, dead)
    return Orders(orders, frozenset(cancelled)), steps


def _steps(
    group: Group, order: GroupOrder, launched: int, called_off: int, dead: Sequence[Worker]
) -> Iterator[Step]:
    change = f"replicas {group.spec.replicas} to {order.replicas}"
    if launched:
        yield Step(group.name, "launch", launched, f"{change}: pending work needs {launched} more")
    if called_off:
        yield Step(group.name, "cancel", called_off, f"{change}: {called_off} no longer needed")
    if dead:
        shown = ", ".join(_pod_names(dead)[:5]) + (" and more" if len(dead) > 5 else "")
        yield Step(group.name, "release", len(dead), f"{change}: Ray has left {shown}")
    if order.replicas != group.spec.replicas and not (launched or called_off or dead):
        yield Step(group.name, "correct", 1, f"{change}: to match the group's Pods and bounds")


def _pod_names(workers: Sequence[Worker]) -> list[str]:
    return [pod.name for worker in workers for pod in worker.pods]
