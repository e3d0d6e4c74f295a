"""What a Pod asks of a node, as the scheduler counts it."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import cast

from raytide.api import quantity
from raytide.api.base import Json

Requests = tuple[tuple[str, Decimal], ...]


def effective_requests(spec: Json) -> Requests:
    """The containers and sidecars together, or the costliest step of the start if that is more."""
    sidecars, peak = Counter[str](), Counter[str]()
    for container in spec.get("initContainers", ()):
        if container.get("restartPolicy") == "Always":
            sidecars += _asked(container)
        else:
            peak |= sidecars + _asked(container)
    running = sum(map(_asked, spec["containers"]), sidecars)
    for_whole_pod = _amounts(spec.get("resources", {}).get("requests", {}))
    total = Counter({**(peak | running), **for_whole_pod}) + _amounts(spec.get("overhead", {}))
    return tuple(sorted((name, Decimal(amount)) for name, amount in total.items()))


def _asked(container: Json) -> Counter[str]:
    resources = container.get("resources", {})
    return _amounts(resources.get("limits", {}) | resources.get("requests", {}))


def _amounts(written: Mapping[str, object]) -> Counter[str]:
    return Counter({name: cast(int, quantity.parse(value)) for name, value in written.items()})
