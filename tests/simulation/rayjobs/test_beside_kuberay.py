"""Which RayJobs Raytide runs where KubeRay is, or has been, installed."""

import pytest

from raytide.api.rayjob.spec import K8S_JOB_MODE
from raytide.meta import kinds, names
from tests.simulation.rayjobs import kuberay
from tests.simulation.rayjobs.invariants import checked_world
from tests.simulation.rayjobs.scenarios import CLEAN_UP, apply
from tests.simulation.rayjobs.world import FAILS, NEVER_ENDS, SUCCEEDS, JobWorld


def operator_writes(world):
    return [what for _, who, what in world.writes if who == "operator" and "events" not in what]


def test_kuberays_crd_causes_no_write_loop():
    world, invariants = checked_world(kuberays_crd=True)
    job = apply(world, FAILS, (200, "SUCCEEDED"), backoffLimit=1, **CLEAN_UP)
    job.wait(lambda: len(job.runs) == 2)
    world.run(5)
    before = operator_writes(world)
    world.run(180)
    assert job.is_running and operator_writes(world) == before
    invariants.check()
    assert job.state == "Complete" and not job.status.conditions


@pytest.mark.parametrize(
    ("run", "kuberays_crd", "is_run"),
    [("auto", False, True), ("auto", True, False), ("always", True, True), ("never", False, False)],
)
def test_the_setting_and_the_crd_decide_on_a_new_job(run, kuberays_crd, is_run):
    world = JobWorld(ray_jobs=run, kuberays_crd=kuberays_crd)
    job = world.add_job()
    world.run(200)
    assert job.state == ("Complete" if is_run else "")
    assert bool(operator_writes(world)) == is_run
    assert len(world.events("LeftToKubeRay")) == (run == "auto" and not is_run)


def test_auto_gives_kuberay_the_time_to_start_a_job():
    world = JobWorld(ray_jobs="auto")
    job = world.add_job()
    world.run(1)
    status = {"status": {"jobDeploymentStatus": "Initializing"}}
    world.api.edit(kinds.RAY_JOB, job.name, status, "status")
    world.run(200)
    assert not operator_writes(world)


def test_auto_leaves_a_namespace_with_kuberays_jobs_until_always_takes_it_over():
    world, invariants = checked_world(ray_jobs="auto")
    old = kuberay.start_job(world, K8S_JOB_MODE, kuberay.RUNNING, (100, "SUCCEEDED"), **CLEAN_UP)
    new, pods = world.add_job(SUCCEEDS, name="new"), old.pods("head") + old.pods("worker")
    world.start_operator()
    world.run(70)
    assert not operator_writes(world) and len(world.events("LeftToKubeRay")) == 2
    world.settings["ray_jobs"] = "always"
    world.stop_operator(0)
    new.wait()
    assert old.is_running and old.pods("head") + old.pods("worker") == pods
    invariants.check()
    assert (old.state, len(old.runs), new.state) == ("Complete", 1, "Complete")


def test_auto_keeps_its_own_job_when_kuberay_starts_another():
    world = JobWorld(ray_jobs="auto")
    ours = world.add_job((20, "SUCCEEDED")).wait_until_running()
    theirs = world.add_job(NEVER_ENDS, name="theirs", status={"jobDeploymentStatus": "Running"})
    assert ours.wait().state == "Complete" and len(theirs.history) == 1


def test_a_job_of_multikueue_is_never_touched():
    world = JobWorld()
    world.add_job(managedBy=names.MULTIKUEUE)
    world.run(200)
    assert not world.writes
