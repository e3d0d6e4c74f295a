"""The room left on one node, real or planned, as work is placed on it."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace

from raytide.api.resources import GPU
from raytide_autoscaler.plan.demand import UNIT, Shape

# Every node has one of each resource so named. Serve uses them to limit replicas per node.
_IMPLICIT = "node:__internal_implicit_resource_"


@dataclass(frozen=True)
class Room:
    """Ray grants a fraction of a GPU from one device, so partly used devices are kept apart."""

    free: Mapping[str, int]
    whole_gpus: int
    partial_gpus: tuple[int, ...]

    @classmethod
    def of(cls, free: Mapping[str, int]) -> "Room":
        # The GCS gives only the sum, so this takes the free share to be as whole as it can be.
        whole, rest = divmod(free.get(GPU, 0), UNIT)
        return cls(free, whole, (rest,) if rest else ())

    def holds(self, shape: Shape) -> int:
        """How many of the shape fit."""
        counts = (self._holds(name, amount) for name, amount in shape.amounts)
        return min(counts, default=sys.maxsize)

    def without(self, shape: Shape, count: int) -> "Room":
        used = {name: self._free(name) - amount * count for name, amount in shape.amounts}
        room = replace(self, free={**self.free, **used})
        gpu = shape.amount(GPU)
        if gpu >= UNIT or not gpu:
            return replace(room, whole_gpus=self.whole_gpus - gpu // UNIT * count)
        whole, partial = self.whole_gpus, list(self.partial_gpus)
        while count:
            # Like Ray, take the tightest device that fits.
            device = min((share for share in partial if share >= gpu), default=UNIT)
            if device == UNIT:
                whole -= 1
            else:
                partial.remove(device)
            taken = min(count, device // gpu)
            partial.append(device - taken * gpu)
            count -= taken
        return replace(room, whole_gpus=whole, partial_gpus=tuple(filter(None, partial)))

    def _holds(self, name: str, amount: int) -> int:
        if name != GPU:
            return self._free(name) // amount
        if amount >= UNIT:
            return self.whole_gpus * UNIT // amount
        return self.whole_gpus * (UNIT // amount) + sum(s // amount for s in self.partial_gpus)

    def _free(self, name: str) -> int:
        return self.free.get(name, UNIT if name.startswith(_IMPLICIT) else 0)
