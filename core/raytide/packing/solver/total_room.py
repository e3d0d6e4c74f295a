"""The free resources of all hosts added up, which quickly rule out work that cannot fit."""

from raytide.packing.solver.capacity import Counts, sum_needs
from raytide.packing.solver.layout import Layout

# The position of the GPU in `Capacity.free`.
_GPU = 0


class TotalRoom:
    """What is left of a layout's hosts in sum. Only the resources that are asked for are added."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._left = layout, dict[int, int]()

    def suffices_for(self, wanted: Counts) -> bool:
        return all(amount <= self._left_of(at) for at, amount in sum_needs(wanted).items())

    def take(self, wanted: Counts) -> None:
        for at, amount in sum_needs(wanted).items():
            self._left[at] = self._left_of(at) - amount

    def _left_of(self, at: int) -> int:
        if at not in self._left:
            bins, cap = self._layout.bins, self._layout.gpus_left
            paid_for = sum(b.limit * max(0, b.capacity.free[at]) for b in bins if not b.gpus)
            new = sum(b.available(0, cap) * b.capacity.free[at] for b in bins if b.gpus)
            self._left[at] = paid_for + (min(new, cap) if at == _GPU else new)
        return self._left[at]
