"""The GPUPools' latest orders for each cluster. The pools' controller fills it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from raytide.build.blueprint import Blueprint
from raytide.meta.owners import Owner
from raytide.pool.snapshot import ShareKey
from raytide_operator.controllers.raycluster.plan.pool_orders import (
    NO_POOL,
    UNCOUNTED,
    UNSEEN,
    PoolOrders,
)


@dataclass(frozen=True)
class Published:
    orders: Mapping[Owner, PoolOrders]
    # The namespaces of the shares that have a maxGPUs, and what each of those shares has left.
    limited: Collection[str]
    gpus_left: Mapping[ShareKey, float]


@dataclass(eq=False)
class _Reservation:
    gpus: Mapping[ShareKey, float]
    has_ended: bool = False


class OrderStore:
    def __init__(self) -> None:
        # None while there is no pool.
        self.published: Published | None = None
        # There is a pool, and its first plan has yet to come.
        self.is_starting = False
        # Is told of a cluster whose Pods have changed, or whose spec has been parsed anew.
        self.on_change: Callable[[Owner, Blueprint | None], None] = lambda owner, blueprint: None
        self._reservations: list[_Reservation] = []

    def of(self, owner: Owner) -> PoolOrders:
        if (published := self.published) is None:
            return UNCOUNTED if self.is_starting else NO_POOL
        unseen = UNCOUNTED if owner.namespace in published.limited else UNSEEN
        return published.orders.get(owner, unseen)

    def gpus_left(self) -> Mapping[ShareKey, float]:
        """Returns what each share has left, after the creates that the last plan did not see."""
        left = self.published.gpus_left if self.published else {}
        if self._reservations:
            left = {
                share: gpus - sum(each.gpus.get(share, 0) for each in self._reservations)
                for share, gpus in left.items()
            }
        return left

    def publish(self, published: Published | None) -> None:
        """Takes a plan that has seen every create that has ended."""
        self.published, self.is_starting = published, False
        self._reservations = [each for each in self._reservations if not each.has_ended]

    @contextmanager
    def creating(self, owner: Owner, gpus: Mapping[ShareKey, float]) -> Iterator[None]:
        """Sets GPUs aside while Pods are created, so that no other cluster counts on them."""
        reservation = _Reservation(gpus)
        self._reservations += [reservation] if gpus else []
        try:
            yield
        finally:
            reservation.has_ended = True
            if gpus:
                self.on_change(owner, None)
