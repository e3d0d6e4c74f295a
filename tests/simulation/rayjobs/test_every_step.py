"""Each scenario with one fault at each step, and with seeded schedules of several."""

import pytest

from tests.simulation.rayjobs.kills import HEAD_KILLS
from tests.simulation.rayjobs.scenarios import SCENARIOS
from tests.simulation.step_faults import FindPoints, OneFault, RandomFaults

pytestmark = pytest.mark.timeout(3600)


def points_of(scenario):
    """Makes a clean run, and returns every fault that can come at any of its steps."""
    finder = FindPoints()
    scenario.run(finder)
    return finder.points


def run_with(scenario, points):
    for point in points:
        try:
            _, job = scenario.run(OneFault(point))
        except AssertionError as error:
            raise AssertionError(f"{point}: {error}") from error
        assert job.world.faults.has_injected(point.fault), f"{point} did not come"


def run_random_schedule(seed):
    name = list(SCENARIOS)[seed % len(SCENARIOS)]
    try:
        # More is known of how a job has to end if its head stays.
        return SCENARIOS[name].run(RandomFaults(seed, HEAD_KILLS), seed)[1]
    except AssertionError as error:
        raise AssertionError(f"seed {seed}, {name}: {error}") from error


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_fault_at_any_step_breaks_no_invariant(name, repeats):
    points = points_of(SCENARIOS[name])
    assert len(points) > 100
    run_with(SCENARIOS[name], points[:: repeats(usually=23, soak=1)])


def test_schedules_of_several_faults_break_no_invariant(repeats):
    for seed in range(repeats(usually=len(SCENARIOS), soak=3000)):
        run_random_schedule(seed)


def test_a_seed_gives_the_same_run_twice():
    first, second = (run_random_schedule(1).world for _ in range(2))
    assert first.faults.injected and first.writes == second.writes
