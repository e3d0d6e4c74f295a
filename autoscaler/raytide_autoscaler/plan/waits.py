"""All the work that waits: the planner's account, and the causes that lie inside Ray."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from raytide.api.cause import Cause
from raytide.api.resources import GPU
from raytide.packing import result
from raytide.packing.demand import UNIT, Doubt, Shape, matches
from raytide_autoscaler.plan.fragments import fitting_in_sum
from raytide_autoscaler.plan.ray_state import BUNDLE_RESOURCE, Node, RayState

FRAGMENTED, BUNDLE_FULL = "GpusFragmented", "BundleFull"
_AT_A_LIMIT = (result.MAX_REPLICAS, result.GPU_CAP, result.NODES_BUSY)


def waits_of(
    need: result.Plan, ray: RayState, distrusted: Collection[Doubt]
) -> list[result.Waiting]:
    with_gpu_left = [node for node in ray.nodes if node.takes_work and node.free.get(GPU)]
    waits = []
    for entry in need.waiting:
        pieces = _fragments(entry, with_gpu_left, refused=entry.shape in distrusted)
        waits.append(replace(entry, cause=Cause(FRAGMENTED, pieces)) if pieces else entry)
    return [*waits, *_in_full_bundles(ray)]


def _fragments(entry: result.Waiting, nodes: Sequence[Node], *, refused: bool) -> str | None:
    """Only Ray's refusal shows that what one node has left is spread over its devices."""
    wanted, reason = entry.shape.amount(GPU), entry.cause.reason
    if not wanted or entry.kind == result.REQUEST or reason not in (*_AT_A_LIMIT, result.PLACING):
        return None
    eligible = [n for n in nodes if any(matches(s, n.labels) for s in entry.shape.selectors)]
    in_use = fitting_in_sum(entry.shape, nodes)
    need = f"and it needs {wanted / UNIT:g} in one place"
    if refused and in_use and not entry.gang:
        node = in_use[0]
        pieces = (
            f"{node.free[GPU] / UNIT:g} GPUs are free on {node.pod}, on several devices, {need}"
        )
        stays = (
            "Ray sees only their sum, and does not move it to the worker that was started for it"
        )
        return f"{pieces}; {stays if reason == result.PLACING else entry.cause.message}"
    free = [node.free[GPU] for node in eligible]
    if reason in _AT_A_LIMIT and sum(free) >= wanted > max(free):
        return f"{sum(free) / UNIT:g} GPUs are free on several nodes, {need}; {entry.cause.message}"
    return None


def _in_full_bundles(ray: RayState) -> Iterator[result.Waiting]:
    """Work whose placement group has no bundle is left out: that group waits, or is gone."""
    holders: dict[str, list[Node]] = {}
    for node in ray.nodes if ray.in_bundles else ():
        for gang in node.gangs:
            holders.setdefault(gang, []).append(node)
    for shape, count in ray.in_bundles.items():
        parts = {n: found for n, _ in shape.amounts if (found := BUNDLE_RESOURCE.fullmatch(n))}
        gang, plain = next(iter(parts.values()))[3], {n: found[1] for n, found in parts.items()}
        nodes = [n for n in holders.get(gang, ()) if all(name in n.total for name in parts)]
        if short := min((_short(shape, node, plain) for node in nodes), key=len, default=[]):
            needs = {
                plain.get(n, n): amount for n, amount in shape.amounts if plain.get(n) != "bundle"
            }
            message = f"its bundles in placement group {gang} have no {' and no '.join(short)} left"
            cause = Cause(BUNDLE_FULL, message)
            yield result.Waiting(
                result.TASK, Shape(tuple(sorted(needs.items()))), count, cause, gang
            )


def _short(shape: Shape, node: Node, plain: Mapping[str, str]) -> list[str]:
    return sorted(
        {plain.get(name, name) for name, n in shape.amounts if node.free.get(name, 0) < n}
    )
