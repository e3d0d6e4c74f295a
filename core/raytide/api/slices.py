"""How much of a card each GPU of a worker is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

# What a T4 offers. Most cards in a data centre have more, so a whole card is rarely overrated.
DEFAULT_CARD_MIB = 15_360

_MEMORY = re.compile(r"/(gpumem|vgpu-memory)$")
_MEMORY_PERCENTAGE = re.compile(r"/(gpumem|vgpu-memory)-percentage$")
_CORES_PERCENTAGE = re.compile(r"/(gpucores|vgpu-cores)$")
_MIG = re.compile(r"nvidia\.com/mig-(?:[0-9]+c\.)?[0-9]+g\.([0-9]{1,4})gb(?:[-.].*)?")
# A MIG profile's name rounds its memory up: 1g.5gb has 4,864 MiB.
_MIB_PER_MIG_GB = 950


@dataclass(frozen=True)
class Device:
    """One GPU as its container sees it."""

    memory: int
    # The part of the card that its limits state as a percentage.
    stated_share: Fraction
    # Whether its memory is stated as an amount, whose share depends on the card's size.
    sized: bool


def device_of(limits: Mapping[str, Decimal], card_memory: int | None) -> Device:
    def limit(pattern: re.Pattern[str]) -> int:
        return next((int(amount) for name, amount in limits.items() if pattern.search(name)), 0)

    profiles = (found for name in limits if (found := _MIG.fullmatch(name)))
    size = limit(_MEMORY) or next((int(found[1]) * _MIB_PER_MIG_GB for found in profiles), 0)
    cores = Fraction(limit(_CORES_PERCENTAGE), 100)
    if size:
        return Device(size, min(cores, Fraction(1)), sized=True)
    share = min(Fraction(limit(_MEMORY_PERCENTAGE) or 100, 100), Fraction(1))
    memory = int((card_memory or DEFAULT_CARD_MIB) * share)
    return Device(memory, min(max(share, cores), Fraction(1)), sized=False)


def card_share(device: Device, card_memory: int) -> Fraction:
    by_size = Fraction(device.memory, card_memory) if device.sized else Fraction(0)
    return min(max(by_size, device.stated_share), Fraction(1))
