"""Which unschedulable Pods claim room, and which of them do so together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from raytide.pods.summary import Pod
from raytide.pool.pods import PoolPod
from raytide.pool.snapshot import Claim, waiting_of
from raytide.protocol.gangs import PLACEMENT_GROUP_PREFIX
from raytide_operator.controllers.gpupool.plan.specs import ClusterSpec
from raytide_operator.controllers.raycluster.plan.actions import Replica
from raytide_operator.controllers.raycluster.plan.pool import in_order_of_need, is_unbound

# A PodGroup's size is not known, so its members are waited for until none has come for this long.
_GANG_SECONDS = 3.0


def plain_claims(pods: Iterable[PoolPod], now: float) -> Iterator[Claim]:
    """Yields a claim for each Pod of no RayCluster, or one for those of the same PodGroup."""
    gangs = defaultdict[tuple[str, str], list[PoolPod]](list)
    for pod in pods:
        if pod_group := waiting_of(pod).pod_group:
            gangs[pod.namespace, pod_group].append(pod)
        else:
            yield Claim((pod,))
    for members in gangs.values():
        members.sort(key=lambda pod: (waiting_of(pod).created, pod.name))
        if now - waiting_of(members[-1]).created >= _GANG_SECONDS:
            yield Claim(tuple(members))


def ray_claims(
    cluster: str,
    spec: ClusterSpec | None,
    by_group: Mapping[str, Sequence[Replica]],
    most_unbound: Mapping[str, int | None],
    pods: Mapping[str, PoolPod],
) -> Iterator[Claim]:
    """Yields the awaited replicas and gangs all of whose unbound GPU Pods are unschedulable."""
    units, created = defaultdict[str, list[Pod]](list), Counter[str]()
    for name, replicas in by_group.items():
        most = most_unbound.get(name)
        surplus = in_order_of_need(filter(is_unbound, replicas))[most:] if most is not None else []
        unwanted = {replica[0].name for replica in surplus}
        for pod in (pod for r in replicas if r[0].name not in unwanted for pod in r):
            is_gang = pod.scheduling.pod_group or pod.gang.startswith(PLACEMENT_GROUP_PREFIX)
            created[unit := pod.gang if is_gang else f"/{pod.replica}"] += 1
            if not (pod.scheduled or pod.scheduling.awaits_lock):
                units[unit].append(pod)
    for unit, members in units.items():
        found = [pods.get(pod.uid) for pod in members]
        waiting = tuple(pod for pod in found if pod and pod.requests.gpus)
        is_whole = all(found) and created[unit] >= _size_of(unit, members[0], spec)
        if is_whole and waiting and all(pod.unschedulable for pod in waiting):
            yield Claim(waiting, cluster)


def _size_of(unit: str, member: Pod, spec: ClusterSpec | None) -> int:
    """Returns how many Pods a gang or a replica has once all of them have been created."""
    if spec and unit in spec.gangs:
        return sum(count * spec.hosts.get(group, 0) for group, count in spec.gangs[unit].items())
    return member.hosts or 1
