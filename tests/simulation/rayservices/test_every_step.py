"""Each upgrade and rollback with one fault at each step, and with seeded schedules of several."""

import itertools
from dataclasses import replace

import pytest

from raytide.meta import kinds
from raytide_operator.controllers.rayservice.plan import drain, retirement
from tests.simulation.rayservices.scenarios import SCENARIOS, undone_after
from tests.simulation.step_faults import FindPoints, KillsAfterEachWrite, OneFault, RandomFaults

pytestmark = pytest.mark.timeout(4 * 3600)

_IN_CI = ("rolling", "first replica raises", "edit undone", "new cluster", "incremental raises")


def run_random_schedule(seed):
    """Consecutive seeds take each scenario in turn, and the two CRDs by turns."""
    name = list(SCENARIOS)[seed % len(SCENARIOS)]
    try:
        return SCENARIOS[name].run(RandomFaults(seed), seed=seed, kuberays_crd=bool(seed % 2))
    except AssertionError as error:
        raise AssertionError(f"seed {seed}, {name}: {error}") from error


@pytest.mark.slow
@pytest.mark.parametrize("kuberays_crd", [False, True], ids=["Raytide's CRD", "KubeRay's CRD"])
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_fault_at_any_step_breaks_no_invariant(name, kuberays_crd, repeats):
    scenario, finder = SCENARIOS[name], FindPoints()
    scenario.run(finder, kuberays_crd=kuberays_crd)
    assert len(finder.points) > 100
    for point in finder.points[:: repeats(usually=211, soak=1)]:
        try:
            service = scenario.run(OneFault(point), kuberays_crd=kuberays_crd)
        except AssertionError as error:
            raise AssertionError(f"{point}: {error}") from error
        assert service.world.faults.has_injected(point.fault), f"{point} did not come"


@pytest.mark.parametrize("kuberays_crd", [False, True], ids=["Raytide's CRD", "KubeRay's CRD"])
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in _IN_CI[:2] else pytest.mark.slow)
        for name in SCENARIOS
    ],
)
def test_the_operator_and_the_agents_are_killed_after_every_write(name, kuberays_crd):
    faults = KillsAfterEachWrite("restart operator", "restart agents")
    SCENARIOS[name].run(faults, kuberays_crd=kuberays_crd)
    assert faults.has_injected("restart agents") and len(faults.injected) > 10


@pytest.mark.parametrize(
    "first",
    [
        pytest.param(number, id=name, marks=() if name in _IN_CI else pytest.mark.slow)
        for number, name in enumerate(SCENARIOS)
    ],
)
def test_schedules_of_several_faults_break_no_invariant(first, repeats):
    for turn in range(repeats(usually=1, soak=100)):
        service = run_random_schedule(first + turn * len(SCENARIOS))
        assert turn or service.world.faults.injected


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["rolling", "rolling, no autoscaler", "rolling, no surge", "incremental"]
)
def test_an_edit_that_is_undone_at_any_step_keeps_the_limits(name, repeats):
    scenario = SCENARIOS[name]
    changes = scenario.run().world.api.changes_after(kinds.RAY_SERVICE.path(None), 0)
    records = [change.new["status"].get("upgrade") for change in changes]
    count = sum(bool(record) for record, _ in itertools.groupby(records))
    assert count > 8
    for number in range(count)[:: repeats(usually=5, soak=1)]:
        # After the promotion the edit starts a new upgrade, beside the first cluster's last minute.
        if name == "incremental" and number == count - 1:
            scenario = replace(scenario, budget=3 * scenario.replicas)
        try:
            undone_after(scenario, number).run()
        except AssertionError as error:
            raise AssertionError(f"after {number} changes: {error}") from error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limits", "words"),
    [({"budget": 3}, "Pods held 4 GPUs"), ({"fewest": 4}, "only 3 replicas")],
)
def test_the_limits_are_tight(limits, words):
    with pytest.raises(AssertionError, match=words):
        replace(SCENARIOS["rolling, no autoscaler"], **limits).run()


def test_a_cluster_that_goes_before_it_is_drained_fails_requests(monkeypatch):
    monkeypatch.setattr(retirement, "drain_state", lambda *_, early: drain.Drain.DONE)
    with pytest.raises(AssertionError, match="requests failed"):
        SCENARIOS["new cluster"].run()


@pytest.mark.slow
def test_a_seed_gives_the_same_run_twice():
    first, second = (run_random_schedule(1).world for _ in range(2))
    assert first.faults.injected and first.writes == second.writes
