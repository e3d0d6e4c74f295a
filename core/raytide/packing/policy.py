"""Which groups a piece of work may start, and what a launch costs."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from raytide.packing.demand import UNIT, Shape
from raytide.packing.supply import Offer
from raytide.rayconfig.resources import CPU, GPU, GPU_MEMORY, MEMORY

# A cost is one integer with a bit field for each aim, wide enough that no sum overflows it.
_FIELD_BITS = 96
_FIELDS = 4
_CARD = 10**9


class NodeCost(NamedTuple):
    """The cost of launching one host of a group."""

    # The exact cost. Low-priority groups weigh most, then cards, CPU, memory and Pods.
    cost: int
    # For the greedy pass: a lower rank is always preferred, and `size` compares within a rank.
    rank: tuple[int, bool]
    size: float


def node_costs(offers: Sequence[Offer]) -> dict[str, NodeCost]:
    priorities = sorted({offer.priority for offer in offers}, reverse=True)
    return {offer.name: _cost_of_host(offer, priorities.index(offer.priority)) for offer in offers}


def _cost_of_host(offer: Offer, level: int) -> NodeCost:
    cards, cpu = round(_cost_in_cards(offer) * _CARD), offer.resources.get(CPU, 0)
    cost = 0
    for amount in (cards, cpu, offer.resources.get(MEMORY, 0), 1):
        cost = (cost << _FIELD_BITS) + amount
    size = cards / _CARD or cpu / UNIT or 1.0
    return NodeCost(cost << (level * _FIELDS * _FIELD_BITS), (level, cards > 0), size)


def _cost_in_cards(offer: Offer) -> Fraction:
    return offer.gpus * offer.card_share if offer.cost is None else offer.cost


def has_devices_for(offer: Offer, parts: Iterable[Shape]) -> bool:
    """Whether the GPUs that each part asks for have enough gpu_memory on this group's hosts."""
    # A host's gpu_memory is the sum over its GPUs.
    per_gpu = offer.resources.get(GPU_MEMORY, 0) // max(1, offer.gpus)
    return all(p.amount(GPU_MEMORY) <= per_gpu * max(1, p.amount(GPU) // UNIT) for p in parts)


def launchable(shape: Shape, holders: Sequence[Offer]) -> Sequence[Offer]:
    """Returns the groups in `holders`, which all fit the shape, that may be launched for it."""
    if not shape.amount(GPU):
        return [offer for offer in holders if not offer.gpus] or holders
    sized = [offer for offer in holders if _offers_its_size(offer)]
    if len(sized) == len(holders) or shape.amount(GPU_MEMORY):
        return holders
    return [o for o in holders if _offers_its_size(o) or all(_is_preferred(o, s) for s in sized)]


def _offers_its_size(offer: Offer) -> bool:
    """Whether one GPU in Ray is one card here, unlike a slice that counts as a whole GPU."""
    return offer.card_share >= 1 or offer.resources[GPU] < UNIT


def _is_preferred(sliced: Offer, other: Offer) -> bool:
    """Whether the user's priority, or cost for each GPU, puts the group of slices ahead."""
    if sliced.priority != other.priority:
        return sliced.priority > other.priority
    theirs = _cost_in_cards(other) * sliced.resources[GPU]
    return sliced.cost is not None and sliced.cost * other.resources[GPU] < theirs
