"""How much of a card each GPU of a worker is."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from raytide.api.raycluster.groups import GroupSpec
from raytide.gpu.requests import request_of

# What a T4 offers. Most cards in a data centre have more, so a whole card is rarely overrated.
DEFAULT_CARD_MIB = 15_360


@dataclass(frozen=True)
class Device:
    """One GPU as its container sees it."""

    memory: int
    # The part of the card that its limits state as a percentage.
    stated_share: Fraction
    # Whether its memory is stated as an amount, whose share depends on the card's size.
    sized: bool


def device_of(group: GroupSpec) -> Device:
    """Returns the memory, in MiB, and the stated share of a card of each of the group's GPUs."""
    request = request_of(group)
    cores = Fraction(request.cores, 100)
    if request.memory:
        return Device(request.memory, min(cores, Fraction(1)), sized=True)
    share = min(Fraction(request.memory_percentage or 100, 100), Fraction(1))
    memory = int((group.card_memory or DEFAULT_CARD_MIB) * share)
    return Device(memory, min(max(share, cores), Fraction(1)), sized=False)


def card_share(device: Device, card_memory: int) -> Fraction:
    """Returns the fraction of a card with `card_memory` MiB that this GPU takes up."""
    by_size = Fraction(device.memory, card_memory) if device.sized else Fraction(0)
    return min(max(by_size, device.stated_share), Fraction(1))


def memory_share(group: GroupSpec) -> Decimal:
    """Returns the part of a card's memory that each GPU has, to Ray's four decimal places.

    It is rounded to the nearest, since a quarter of most cards is no whole number of MiB.
    """
    request = request_of(group)
    if not request.memory:
        return Decimal(request.memory_percentage or 100) / 100
    card = group.card_memory or DEFAULT_CARD_MIB
    return round(Decimal(min(request.memory, card)) / card, 4)


def gpu_fraction(group: GroupSpec) -> Decimal | None:
    """Returns the fraction of a GPU that each node offers Ray, or None if it offers whole ones."""
    share = memory_share(group) if group.asks_for_gpu_fraction else None
    return share.normalize() if share and share < 1 and request_of(group).count == 1 else None
