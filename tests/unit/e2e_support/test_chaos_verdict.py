"""Which lost tasks a chaos run excuses."""

import pytest

from e2e.chaos.verdict import lost_to_scaling


@pytest.mark.parametrize(
    ("blow", "error", "lost"),
    [(105, "the node died", False), (50, "the node died", True), (105, "idle (Raytide)", True)],
)
def test_only_a_fault_at_that_time_is_an_excuse_and_a_drain_never(blow, error, lost):
    task = {"submitted": 100, "ended": 110, "error": error}
    assert bool(lost_to_scaling([task], [blow])) == lost
