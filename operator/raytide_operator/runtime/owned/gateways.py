"""Reading from a Gateway's or an HTTPRoute's status whether it is in effect."""

from raytide.meta.base import Json
from raytide.meta.limits import shortened

_MESSAGE_LENGTH = 400


def gateway_problem(body: Json) -> str:
    """Returns why the object's controller has not put its present spec into effect, or nothing."""
    status, generation = body.get("status", {}), body["metadata"].get("generation")
    if "listeners" in body["spec"]:
        needed, conditions = ("Accepted", "Programmed"), status.get("conditions", ())
    else:
        parent: Json = next(iter(status.get("parents", ())), {})
        needed, conditions = ("Accepted", "ResolvedRefs"), parent.get("conditions", ())
    by_type = {condition["type"]: condition for condition in conditions}
    for name in needed:
        found = by_type.get(name, {})
        if found.get("observedGeneration", generation) != generation or not found:
            return "its controller has not seen it yet"
        if found["status"] != "True":
            return shortened(f"it is not {name}: {found.get('message', '')}", _MESSAGE_LENGTH)
    return ""
