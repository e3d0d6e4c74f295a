"""Bad specs, damaged ConfigMaps and agents that fall silent."""

import pytest

from raytide.meta import kinds, names
from raytide.protocol.agent import ORDERS_KEY, REPORT_KEY
from tests.simulation.rayjobs import containers
from tests.simulation.rayjobs.invariants import checked_world
from tests.simulation.rayjobs.scenarios import CLEAN_UP, HTTP, SIDECAR, WHOLE_LOG, apply
from tests.simulation.rayjobs.world import NEVER_ENDS, ON_SHARED

BAD_EDITS = {
    "runtimeEnvYAML": "[",
    "submissionMode": "K8SJobMode",
    "activeDeadlineSeconds": 0,
    "ttlSecondsAfterFinished": -1,
    "clusterSelector": {"app": "ray"},
}
AGENT = names.job_agent("train")
CONFIG_MAPS = {ORDERS_KEY: names.agent_orders(AGENT), REPORT_KEY: names.agent_report(AGENT)}


@pytest.mark.parametrize("field", BAD_EDITS)
def test_a_bad_edit_ends_nothing_and_is_forgotten_once_mended(field):
    world, invariants = checked_world()
    job = apply(world, (30, "SUCCEEDED"), **HTTP, **CLEAN_UP).wait_until_running()
    before = job.body["spec"].get(field)
    job.edit(**{field: BAD_EDITS[field]})
    world.run(10)
    assert job.is_running and f"spec.{field}" in job.status.condition("SpecValid").message
    job.edit(**{field: before})
    invariants.check()
    assert job.state == "Complete" and job.status.condition("SpecValid").status == "True"
    assert field not in str(job.body["status"])
    assert not world.api.all(kinds.JOB)


def test_validation_failed_is_undone_once_the_spec_is_mended():
    world, invariants = checked_world()
    job = apply(world, runtimeEnvYAML="[", **CLEAN_UP)
    world.run(60)
    assert job.state == "ValidationFailed" and "spec.runtimeEnvYAML" in job.status.message
    assert not world.api.all(kinds.RAY_CLUSTER)
    job.edit(runtimeEnvYAML=None)
    invariants.check()
    assert (job.state, job.status.reason) == ("Complete", "")


@pytest.mark.parametrize("spec", [HTTP, ON_SHARED], ids=["in the head", "in its own Pod"])
def test_a_silent_agent_is_replaced(spec):
    world, invariants = checked_world()
    job = apply(world, **spec).wait_until_running()
    world.running(containers.AGENT)[0].process.freeze()
    invariants.check()
    assert (job.state, len(job.runs)) == ("Complete", 1) and job.entered("Complete") < 200
    assert world.events("AgentSilent")


def test_a_silent_agent_is_replaced_to_stop_the_driver_of_a_failed_job():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, activeDeadlineSeconds=10, **ON_SHARED).wait_until_running()
    world.running(containers.AGENT)[0].process.freeze()
    invariants.check()
    assert job.runs[0].result == "STOPPED" and job.runs[0].ended < 200


def test_a_driver_is_stopped_however_long_the_operator_was_down_after_the_failure():
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, activeDeadlineSeconds=10, **ON_SHARED).wait_until_running()
    (agent,) = world.running(containers.AGENT)
    agent.process.freeze()
    job.wait()
    world.stop_operator(600)
    agent.pod.vanish()
    world.run(600)
    invariants.check()
    assert job.runs[0].result == "STOPPED"


def test_an_agent_that_nothing_restarts_is_replaced_at_once():
    world, invariants = checked_world()
    job = apply(world, **SIDECAR, **CLEAN_UP).wait_until_running()
    world.faults.inject("kill agent")
    invariants.check()
    assert job.entered("Complete") < job.runs[0].ended + 5 and WHOLE_LOG in job.logs


def damage(world, key, how):
    if how == "garbled":
        world.api.edit(kinds.CONFIG_MAP, CONFIG_MAPS[key], {"data": {key: '{"job": 7'}})
    else:
        world.api.discard(kinds.CONFIG_MAP, CONFIG_MAPS[key])


@pytest.mark.parametrize("how", ["garbled", "deleted"])
@pytest.mark.parametrize("key", CONFIG_MAPS)
def test_a_damaged_config_map_loses_no_result(key, how):
    world, invariants = checked_world()
    job = apply(world, **HTTP, **CLEAN_UP).wait_until_running()
    damage(world, key, how)
    invariants.check()
    assert job.entered("Complete") < job.runs[0].ended + 5


@pytest.mark.parametrize("how", ["garbled", "deleted"])
def test_a_damaged_report_lets_no_job_run_again_on_a_new_head(how):
    world, invariants = checked_world()
    job = apply(world, NEVER_ENDS, **HTTP).wait_until_running()
    world.stop_operator(45)
    damage(world, REPORT_KEY, how)
    world.faults.inject("lose head")
    invariants.check()
    assert (job.state, len(job.runs)) == ("Failed", 1)
