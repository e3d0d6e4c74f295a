"""Choosing the fewest workers of one node that make room for a Pod."""

from collections.abc import Sequence
from dataclasses import replace

from raytide.gpu.requests import GpuRequest
from raytide.pool.cards import Card
from raytide.pool.pods import PoolPod, Requests, slice_of
from raytide.pool.room import Room
from raytide.pool.snapshot import Worker, waiting_of


def fewest_victims(room: Room, pod: PoolPod, candidates: Sequence[Worker]) -> list[Worker] | None:
    """Returns the workers to release, or None if even all would not do.

    Among equals, earlier candidates are taken. None of the result could be left out. It is as small
    as can be where only whole GPUs, or one slice, are lacking; otherwise the choice is greedy.
    """
    requests, cards = pod.requests, waiting_of(pod).constraints.cards

    def makes_room(workers: Sequence[Worker]) -> bool:
        return without(room, workers).fit(requests, cards) is not None

    if makes_room(()):
        return []
    if not makes_room(candidates):
        return None
    victims = _for_cards(room, pod, candidates) if room.node.cards else []
    others = [worker for worker in candidates if worker not in victims]
    victims += _for_resources(without(room, victims), requests, others)
    if not makes_room(victims):
        victims = list(candidates)
    for worker in [each for each in reversed(candidates) if each in victims]:
        if makes_room(rest := [each for each in victims if each is not worker]):
            victims = rest
    return victims


def without(room: Room, workers: Sequence[Worker]) -> Room:
    name = room.node.name
    return (
        room.without([p for worker in workers for p in worker.pods_on(name)]) if workers else room
    )


def _for_resources(room: Room, requests: Requests, candidates: Sequence[Worker]) -> list[Worker]:
    """Takes, again and again, the worker that covers the most of what is still lacking."""
    victims, left, name = list[Worker](), list(candidates), room.node.name

    def cost(worker: Worker) -> tuple[float, float]:
        freed = dict.fromkeys(lacking, 0)
        for pod in worker.pods_on(name):
            for resource, amount in pod.requests.amounts:
                if resource in freed:
                    freed[resource] += amount
        return -sum(min(1, freed[r] / amount) for r, amount in lacking.items()), worker.gpus

    while left and (lacking := room.lacking(requests)):
        victims.append(min(left, key=cost))
        left.remove(victims[-1])
        room = without(room, victims[-1:])
    return victims


def _for_cards(room: Room, pod: PoolPod, candidates: Sequence[Worker]) -> list[Worker]:
    """Clears, for each container, the cards that cost the fewest workers."""
    victims, cards = list[Worker](), waiting_of(pod).constraints.cards
    for request in pod.requests.gpus:
        open_cards = list(filter(cards.accepts, room.node.cards.values()))
        for _ in range(request.count):
            left = [worker for worker in candidates if worker not in victims]
            ways = {card: _for_card(room, card, request, left) for card in open_cards}
            costs = {c: _cost(way, left) for c, way in ways.items() if way is not None}
            if not costs:
                return victims
            card = min(costs, key=costs.__getitem__)
            open_cards.remove(card)
            victims += (cleared := ways[card] or [])
            holder = replace(pod, requests=Requests(), slices=(slice_of(request, card),))
            room = without(room, cleared).with_pods([holder])
    return victims


def _for_card(
    room: Room, card: Card, request: GpuRequest, candidates: Sequence[Worker]
) -> list[Worker] | None:
    """Takes the largest slices of a card, until a single one is enough."""
    sizes = {worker: _memory_on(worker, card) for worker in candidates}
    victims, left = list[Worker](), [worker for worker, size in sizes.items() if size is not None]
    while not room.card_has_room(card, request):
        if not left:
            return None
        enough = [w for w in left if without(room, [w]).card_has_room(card, request)]
        smallest = min(enough, key=lambda worker: worker.gpus, default=None)
        victims.append(smallest or max(left, key=lambda worker: sizes[worker] or 0))
        left.remove(victims[-1])
        room = without(room, victims[-1:])
    return victims


def _memory_on(worker: Worker, card: Card) -> int | None:
    held = [part.memory for pod in worker.pods for part in pod.slices if part.card == card.id]
    return sum(held) if held else None


def _cost(victims: Sequence[Worker], candidates: Sequence[Worker]) -> tuple[int, float, int]:
    last = max(map(candidates.index, victims), default=0)
    return len(victims), sum(worker.gpus for worker in victims), last
