"""Which changes of a deployment's replicas count as failures to start."""

import pytest

from raytide_agent.serve.starts import Starts


def failures_after(*looks):
    starts = Starts()
    for target, states in looks:
        starts = starts.after(states, target)
    return starts.failed


FAILED_TWICE = [(2, {"a": "STARTING"}), (2, {"b": "STARTING"}), (2, {"b": "STOPPING"})]


@pytest.mark.parametrize(
    ("looks", "failed"),
    [
        pytest.param(FAILED_TWICE, 2, id="gone or stopping"),
        pytest.param([*FAILED_TWICE, (2, {}), (2, {"c": "STARTING"})], 2, id="each counts once"),
        pytest.param([*FAILED_TWICE, (2, {"c": "STARTING"}), (2, {"c": "RUNNING"})], 0, id="runs"),
        pytest.param([(2, {"a": "STARTING"}), (1, {"a": "STOPPING"})], 0, id="scaled down"),
        pytest.param([(2, {"a": "RUNNING"}), (2, {})], 0, id="had started"),
    ],
)
def test_a_replica_that_goes_while_it_starts_has_failed(looks, failed):
    assert failures_after(*looks) == failed
