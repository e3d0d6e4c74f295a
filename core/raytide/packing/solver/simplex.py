"""A small linear program solver that accepts new columns between runs."""

from collections.abc import Sequence
from typing import NamedTuple

TOLERANCE = 1e-7
_PIVOTS = 30


class Column(NamedTuple):
    cost: float
    # Each row in which it is not zero, with its amount there.
    entries: Sequence[tuple[int, float]]


class Simplex:
    """The revised simplex method. Its solution is always feasible, so it can stop at any step."""

    def __init__(self, targets: Sequence[float], slack_costs: Sequence[float]) -> None:
        rows = range(len(targets))
        self.columns = [Column(cost, [(row, 1.0)]) for row, cost in enumerate(slack_costs)]
        # What one more unit of each row's target would cost.
        self.prices = list(slack_costs)
        self._basis, self._values = list(rows), [float(target) for target in targets]
        self._inverse = [[float(i == j) for j in rows] for i in rows]

    def solution(self) -> list[tuple[int, float]]:
        """Returns the index and value of each column in the basis."""
        return list(zip(self._basis, self._values, strict=True))

    def improve(self) -> bool:
        """Pivots a bounded number of times to lower the cost. Returns whether it pivoted at all."""
        for pivots in range(_PIVOTS):
            gain, entering = self._entering_column()
            if entering is None or not self._pivot_column_in(entering, gain):
                return pivots > 0
        return True

    def _entering_column(self) -> tuple[float, int | None]:
        most, best, prices = TOLERANCE, None, self.prices
        for index, (cost, entries) in enumerate(self.columns):
            gain = -cost
            for row, amount in entries:
                gain += prices[row] * amount
            if gain > most:
                most, best = gain, index
        return most, best

    def _pivot_column_in(self, entering: int, gain: float) -> bool:
        entries, inverse, values = self.columns[entering].entries, self._inverse, self._values
        direction = [sum([line[row] * amount for row, amount in entries]) for line in inverse]
        blocking = [(values[i] / rate, i) for i, rate in enumerate(direction) if rate > TOLERANCE]
        if not blocking:
            return False
        distance, out = min(blocking)
        pivot = [entry / direction[out] for entry in inverse[out]]
        for i, rate in enumerate(direction):
            if rate:
                values[i] -= distance * rate
                inverse[i] = [a - rate * b for a, b in zip(inverse[i], pivot, strict=True)]
        self._basis[out], values[out], inverse[out] = entering, distance, pivot
        self.prices = [old - gain * entry for old, entry in zip(self.prices, pivot, strict=True)]
        return True
