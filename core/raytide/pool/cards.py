"""The cards that HAMi and Volcano slice, as their annotations on Nodes and Pods describe them."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from raytide.meta.limits import is_within, shortened
from raytide.meta.quantity import whole_number

_HAMI_CARDS, _HAMI_CORDON = "hami.io/node-nvidia-register", "hami.io/device-cordon"
_VOLCANO_CARDS = "volcano.sh/node-vgpu-register"
_SLICES = ("hami.io/vgpu-devices-allocated", "volcano.sh/vgpu-ids-new")
_LONGEST_ANNOTATION = 16_384
_MAX_WISHES = 64
ALL_CORES = 100


class Card(NamedTuple):
    id: str
    # How many containers may share it.
    slots: int
    memory: int
    cores: int = ALL_CORES
    type: str = ""
    # It is healthy and not cordoned.
    is_open: bool = True


class Slice(NamedTuple):
    """What one container holds of a card."""

    card: str
    memory: int
    cores: int = 0


class CardFilter(NamedTuple):
    """The cards that a Pod accepts. Types match in any case, and as part of a card's type."""

    types: tuple[str, ...] = ()
    not_types: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    not_ids: tuple[str, ...] = ()

    def accepts(self, card: Card) -> bool:
        kind = card.type.upper()
        if self.types and not any(wanted.upper() in kind for wanted in self.types):
            return False
        if card.id in self.not_ids or any(word.upper() in kind for word in self.not_types):
            return False
        return card.is_open and (not self.ids or card.id in self.ids)


ANY_CARD = CardFilter()


def read_cards(annotations: Mapping[str, str]) -> tuple[Card, ...]:
    """Returns the cards in a Node's annotations. One that cannot be read gives none."""
    cordoned = _words(annotations.get(_HAMI_CORDON, ""))
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        if (text := annotations.get(_HAMI_CARDS)) and is_within(text, size=4 * _LONGEST_ANNOTATION):
            return tuple(
                Card(
                    id=str(entry["id"]),
                    slots=int(entry.get("count", 0)),
                    memory=max(1, int(entry.get("devmem", 0))),
                    cores=max(1, int(entry.get("devcore", ALL_CORES))),
                    type=str(entry.get("type", "")),
                    is_open=bool(entry.get("health")) and entry["id"] not in cordoned,
                )
                for entry in json.loads(text)
            )
    # Volcano's fit ignores a card's health.
    return tuple(
        Card(card, whole_number(slots) or 0, whole_number(memory) or 1, type=kind)
        for card, slots, memory, kind in _entries(annotations.get(_VOLCANO_CARDS, ""))
    )


def read_slices(annotations: Mapping[str, str]) -> tuple[Slice, ...]:
    """Returns the slices that a scheduler has given a Pod."""
    text = next(filter(None, map(annotations.get, _SLICES)), "")
    return tuple(
        Slice(shortened(card), whole_number(memory) or 0, whole_number(cores) or 0)
        for card, _, memory, cores in _entries(text)
    )


def read_card_filter(annotations: Mapping[str, str]) -> CardFilter:
    def wishes(*keys: str) -> tuple[str, ...]:
        return _words(",".join(annotations.get(key, "") for key in keys))

    return CardFilter(
        wishes("nvidia.com/use-gputype"),
        wishes("nvidia.com/nouse-gputype"),
        wishes("nvidia.com/use-gpuuuid", "volcano.sh/vgpu-use-gpuuuid"),
        wishes("nvidia.com/nouse-gpuuuid", "volcano.sh/vgpu-nouse-gpuuuid"),
    )


def _entries(text: str) -> Iterator[list[str]]:
    """Yields the first four fields of each card. Colons part cards, and semicolons containers."""
    for entry in text[:_LONGEST_ANNOTATION].replace(";", ":").split(":"):
        if len(fields := entry.split(",")) >= 4:
            yield fields[:4]


def _words(text: str) -> tuple[str, ...]:
    words = filter(None, map(str.strip, text[:_LONGEST_ANNOTATION].split(",")))
    return tuple(map(shortened, words))[:_MAX_WISHES]
