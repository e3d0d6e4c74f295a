"""From launches and releases to each group's order, and what that order does in words."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from raytide.api.gangs import GangOrder
from raytide.api.pods import Pod
from raytide_autoscaler.plan.fallback import Stall
from raytide_autoscaler.plan.fleet import Group, Phase, Worker
from raytide_autoscaler.plan.orders import GroupOrder, Orders
from raytide_autoscaler.plan.releases import Release

# Keeps the annotation far below the 256 KiB that all of an object's annotations share.
_CANCELS_AT_ONCE = 500


@dataclass(frozen=True)
class Step:
    """One thing that the orders do, for the log, the metrics and the report."""

    group: str
    action: str
    message: str


def group_orders(
    pods: Sequence[Pod],
    already_cancelled: frozenset[str],
    groups: Sequence[Group],
    launches: Mapping[str, int],
    releases: Mapping[str, Release],
) -> tuple[Orders, list[Step]]:
    staying = {pod.name: pod for pod in pods if not pod.terminating}
    cancelled = set(already_cancelled)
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


def fallback_steps(
    before: Mapping[str, Stall], after: Mapping[str, Stall], timeout: int
) -> Iterator[Step]:
    for group, stall in after.items():
        if stall.until and not (group in before and before[group].until):
            yield Step(
                group, "fallback", f"its Pods have not come in {timeout} s: other groups go first"
            )


def gang_steps(
    before: Sequence[GangOrder], after: Sequence[GangOrder], joined: Collection[str]
) -> Iterator[Step]:
    """`joined` names the gangs that have a worker and none that is still starting."""
    for order in after:
        about, groups = f"placement group {order.placement_group}", ",".join(order.replicas)
        if order not in before and order.rolled_back:
            yield Step("", "gang-rollback", f"{about}: {order.rolled_back}")
        elif order not in before:
            size = sum(order.replicas.values())
            yield Step(groups, "gang-order", f"{about} needs {size} more at once: {order.name}")
    staying = {order.name for order in after}
    for order in before:
        if order.replicas and order.name not in staying:
            outcome = "joined" if order.name in joined else "withdrawn"
            yield Step(",".join(order.replicas), f"gang-{outcome}", f"gang {order.name}: {outcome}")


def _steps(
    group: Group, order: GroupOrder, launched: int, called_off: int, dead: Sequence[Worker]
) -> Iterator[Step]:
    change = f"replicas {group.spec.replicas} to {order.replicas}"
    if launched:
        yield Step(group.name, "launch", f"{change}: pending work needs {launched} more")
    if called_off:
        yield Step(group.name, "cancel", f"{change}: {called_off} no longer needed")
    if dead:
        shown = ", ".join(_pod_names(dead)[:5]) + (" and more" if len(dead) > 5 else "")
        yield Step(group.name, "release", f"{change}: Ray has left {shown}")
    if order.replicas != group.spec.replicas and not (launched or called_off or dead):
        yield Step(group.name, "correct", f"{change}: to match the group's Pods and bounds")


def _pod_names(workers: Sequence[Worker]) -> list[str]:
    return [pod.name for worker in workers for pod in worker.pods]
