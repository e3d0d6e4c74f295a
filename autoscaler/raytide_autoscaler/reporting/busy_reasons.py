"""Saying what keeps a worker: its actors, bundles and objects, or a request for resources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from raytide.meta.cause import Cause
from raytide.packing.demand import Shape
from raytide.protocol.report import Holder
from raytide_autoscaler.plan.inventory.ray_state import RayNode
from raytide_autoscaler.reporting.actors import Actor, describe_actor

_OBJECT_STORE = "object_store_memory"
_ACTORS_SHOWN = _SHAPES_SHOWN = 3
_RESOURCES_SHOWN = 4
# These actors serve other actors, and are named only once those have gone.
_SUPPORT_ACTORS = (Holder.SERVE_PROXY, Holder.LIBRARY_ACTOR)
PINNED_REASONS = ("Actor", "Object", "PlacementGroup")


@dataclass(frozen=True, slots=True)
class CauseWithHolders(Cause):
    """A cause, with the kinds of actor or request behind it. The advice depends on those."""

    holders: tuple[Holder, ...] = ()
    # The oldest of the user's own detached actors.
    detached: Actor | None = None


def why_busy(nodes: Sequence[RayNode], actors: Mapping[bytes, Sequence[Actor]]) -> Cause:
    """Returns what keeps Ray from calling a worker idle. `actors` holds those of each node."""
    activity = sorted({entry for node in nodes for entry in node.activity})
    if held := [actor for node in nodes for actor in actors.get(node.id, ())]:
        return _cause_for_actors(held)
    if not any(node.runs_work for node in nodes):
        if gangs := sorted({gang for node in nodes for gang in node.gangs}):
            message = f"placement group {gangs[0]} holds a bundle on it, and runs nothing there"
            return Cause("PlacementGroup", message)
        if any(_OBJECT_STORE in entry for entry in activity):
            return Cause("Object", "its object store holds an object that is still referenced")
    return Cause("Busy", " ".join(activity) or "Ray has work on it")


def cause_for_request(requested: Mapping[Shape, int], maker: str | None) -> CauseWithHolders:
    """Returns the cause for an idle worker that only request_resources() counts on."""
    shapes = [f"{count} x ({_format_amounts(shape)})" for shape, count in sorted(requested.items())]
    caller = f", probably called by {maker}," if maker else ""
    message = f"no work waits for it, but request_resources(){caller} asks for "
    holder = Holder.LIBRARY_REQUEST if maker else Holder.REQUEST
    return CauseWithHolders("Needed", message + _join_up_to(shapes, _SHAPES_SHOWN), (holder,))


def _cause_for_actors(actors: Sequence[Actor]) -> CauseWithHolders:
    described = sorted(set(map(describe_actor, actors)))
    shown = [entry for entry in described if entry[0] not in _SUPPORT_ACTORS] or described
    message = f"it holds {_join_up_to([words for _, words in shown], _ACTORS_SHOWN)}"
    detached = (a for a in actors if a.detached and describe_actor(a)[0] == Holder.DETACHED_ACTOR)
    holders = tuple(dict.fromkeys(holder for holder, _ in shown))
    oldest = min(detached, key=lambda actor: actor.started, default=None)
    return CauseWithHolders("Actor", message, holders, oldest)


def _format_amounts(shape: Shape) -> str:
    amounts = list(shape.resources().items())[:_RESOURCES_SHOWN]
    return ", ".join(f"{name} {amount:.15g}" for name, amount in amounts)


def _join_up_to(items: Sequence[str], most: int) -> str:
    return "; ".join(items[:most]) + (f"; and {len(items) - most} more" if items[most:] else "")
