"""Saying what keeps Ray from calling a worker idle."""

from collections.abc import Mapping, Sequence

from raytide.api.cause import Cause
from raytide_autoscaler.plan.ray_state import Node

_OBJECT_STORE = "object_store_memory"
_ACTORS_SHOWN = 3
PINS = ("Actor", "Object", "PlacementGroup")


def what_pins(nodes: Sequence[Node], actors: Mapping[bytes, Sequence[str]]) -> Cause:
    """`actors` holds the classes of the live actors on each node."""
    activity = sorted({entry for node in nodes for entry in node.activity})
    if classes := sorted({name for node in nodes for name in actors.get(node.id, ())}):
        return Cause("Actor", f"it holds an actor of {', '.join(classes[:_ACTORS_SHOWN])}")
    if not any(node.runs_work for node in nodes):
        if gangs := sorted({gang for node in nodes for gang in node.gangs}):
            message = f"placement group {gangs[0]} holds a bundle on it, and runs nothing there"
            return Cause("PlacementGroup", message)
        if any(_OBJECT_STORE in entry for entry in activity):
            return Cause("Object", "its object store holds an object that is still referenced")
    return Cause("Busy", " ".join(activity) or "Ray has work on it")
