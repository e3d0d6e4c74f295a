"""What users do with a RayJob. Each scenario is run with a fault at each of its steps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from raytide.api.rayjob.spec import HTTP_MODE, INTERACTIVE_MODE, K8S_JOB_MODE, SIDECAR_MODE
from tests.factories import template
from tests.simulation.rayjobs import containers, kuberay
from tests.simulation.rayjobs.containers import OWN_COMMAND
from tests.simulation.rayjobs.invariants import Invariants
from tests.simulation.rayjobs.kills import HEAD_KILLS
from tests.simulation.rayjobs.world import (
    FAILS,
    NEVER_ENDS,
    ON_SHARED,
    REDIS,
    SUCCEEDS,
    JobWorld,
    cluster_spec,
)

CLEAN_UP = {"shutdownAfterJobFinishes": True}
WHOLE_LOG = b"first line\nlast line\n"
# The fields that choose each way to submit.
AGENT, HTTP = {}, {"submissionMode": HTTP_MODE}
SIDECAR, INTERACTIVE = {"submissionMode": SIDECAR_MODE}, {"submissionMode": INTERACTIVE_MODE}
PROGRAM = {"runtimeEnvYAML": "working_dir: /code"}
COMMAND = {"submitterPodTemplate": template(command=[OWN_COMMAND, "train"])}
WITH_REDIS, ON_WORKER = {"rayClusterSpec": cluster_spec(**REDIS)}, {"entrypointNumGpus": 1}


def apply(world, *entrypoints, shared=None, **spec):
    """Applies a RayJob with what it needs: a shared cluster, or a user who submits."""
    if "clusterSelector" in spec:
        world.add_shared_cluster(**(shared or {}))
    job = world.add_job(*entrypoints, **spec)
    if spec.get("submissionMode") == INTERACTIVE_MODE:
        job.wait(lambda: job.state == "Waiting" and job.ray.head)
        if not job.is_over:
            job.ray.submit({"entrypoint": job.name, "submission_id": "mine"}, "user")
            job.edit(jobId="mine")
    return job


def suspend_and_resume(world, **spec):
    job = apply(world, NEVER_ENDS, SUCCEEDS, **spec).wait_until_running()
    job.edit(suspend=True)
    job.wait(lambda: job.state == "Suspended")
    job.edit(suspend=False)
    return job


def suspend_as_it_starts(world, **spec):
    job = apply(world, SUCCEEDS, **spec)
    _wait_for_submitter(job)
    job.edit(suspend=True)
    job.wait(lambda: job.state in ("Suspending", "Suspended"))
    job.edit(suspend=False)
    return job


def delete_mid_run(world, **spec):
    job = apply(world, NEVER_ENDS, **spec).wait_until_running()
    job.delete()
    return job


def delete_as_it_starts(world, **spec):
    job = apply(world, NEVER_ENDS, **spec)
    _wait_for_submitter(job)
    job.delete()
    return job


def _wait_for_submitter(job):
    """Waits until the agent or the submitter that will submit the job has started."""
    role = containers.PROGRAM if "runtimeEnvYAML" in job.body["spec"] else containers.AGENT
    job.wait(lambda: job.world.running(role))


def take_over(world, *entrypoints, mode, stage, **spec):
    job = kuberay.start_job(world, mode, stage, *entrypoints, **spec)
    world.start_operator()
    return job


@dataclass(frozen=True)
class Scenario:
    play: Callable
    # The state and the count of failures at the end, unless a head was lost. None if it is deleted.
    outcome: tuple[str, int] | None = ("Complete", 0)

    def run(self, faults=None, seed=0):
        """Plays it, and checks the invariants. Returns them, and the job."""
        world = JobWorld(faults, seed=seed)
        invariants = Invariants(world)
        job = self.play(world)
        invariants.check()
        if self.outcome is None:
            assert not job.exists, "it was not deleted"
        elif not world.faults.has_injected(*HEAD_KILLS):
            self._check_outcome(job)
        return invariants, job

    def _check_outcome(self, job):
        faults, status = job.world.faults, job.status
        # Nothing takes the place of a submitter that has died too often before it submitted.
        has_died = faults.has_injected("kill submitter", "evict submitter")
        if not job.runs and (has_died or faults.unheard & {*containers.SUBMITTERS}):
            return
        assert (job.state, status.failed) == self.outcome, f"wrong outcome: {status.message}"
        mode = job.body["spec"].get("submissionMode", K8S_JOB_MODE)
        if job.state == "Complete" and mode in (K8S_JOB_MODE, SIDECAR_MODE) and not faults.injected:
            assert WHOLE_LOG in job.logs, f"the log is not whole: {job.logs}"


def _scenario(play, *entrypoints, spec, outcome=("Complete", 0)):
    return Scenario(lambda world: play(world, *entrypoints, **spec), outcome)


_retried = partial(_scenario, apply, FAILS, SUCCEEDS, outcome=("Complete", 1))
_overdue = partial(_scenario, apply, NEVER_ENDS, outcome=("Failed", 1))
_RETRY, _DEADLINE = {"backoffLimit": 1}, {"activeDeadlineSeconds": 10}
_REUSE = _RETRY | {"reuseClusterOnRetry": True}
_TAKEOVERS = {
    K8S_JOB_MODE: (kuberay.INITIALIZING, kuberay.READY, kuberay.RUNNING),
    HTTP_MODE: (kuberay.READY, kuberay.SUBMITTED),
    SIDECAR_MODE: (kuberay.INITIALIZING, kuberay.RUNNING),
}

SCENARIOS = {
    "K8sJobMode": _scenario(apply, spec=CLEAN_UP),
    "HTTPMode": _scenario(apply, spec=HTTP | CLEAN_UP),
    "SidecarMode": _scenario(apply, spec=SIDECAR | CLEAN_UP),
    "InteractiveMode": _scenario(apply, spec=INTERACTIVE | CLEAN_UP),
    "program": _scenario(apply, spec=PROGRAM | CLEAN_UP),
    "command": _scenario(apply, spec=COMMAND | CLEAN_UP),
    "command, kept": _scenario(apply, spec=COMMAND),
    "failure, delay": _scenario(
        apply, FAILS, spec=CLEAN_UP | {"ttlSecondsAfterFinished": 20}, outcome=("Failed", 1)
    ),
    "Redis": _scenario(apply, spec=WITH_REDIS | CLEAN_UP),
    "Redis, driver on a worker": _scenario(apply, spec=WITH_REDIS | ON_WORKER | CLEAN_UP),
    "shared": _scenario(apply, spec=ON_SHARED),
    "shared, retry": _retried(spec=ON_SHARED | HTTP | _RETRY),
    "retry": _retried(spec=_RETRY | CLEAN_UP),
    "reuse": _retried(spec=_REUSE | CLEAN_UP),
    "reuse, program": _retried(spec=_REUSE | PROGRAM | CLEAN_UP),
    "suspend": _scenario(suspend_and_resume, spec=CLEAN_UP),
    "shared, suspend": _scenario(suspend_and_resume, spec=ON_SHARED | HTTP),
    "shared, Redis, suspend": _scenario(
        suspend_and_resume, spec=ON_SHARED | HTTP | ON_WORKER | {"shared": REDIS}
    ),
    "shared, early suspend": _scenario(suspend_as_it_starts, spec=ON_SHARED | HTTP),
    "shared, early suspend, program": _scenario(suspend_as_it_starts, spec=ON_SHARED | PROGRAM),
    "deadline": _overdue(spec=_DEADLINE | CLEAN_UP),
    "shared, deadline": _overdue(spec=_DEADLINE | ON_SHARED),
    "deletion": _scenario(delete_mid_run, spec=AGENT, outcome=None),
    "shared, deletion": _scenario(delete_mid_run, spec=ON_SHARED, outcome=None),
    "shared, early deletion": _scenario(delete_as_it_starts, spec=ON_SHARED, outcome=None),
    "shared, early deletion, program": _scenario(
        delete_as_it_starts, spec=ON_SHARED | PROGRAM, outcome=None
    ),
    **{
        f"takeover, {mode}, {stage}": _scenario(
            partial(take_over, mode=mode, stage=stage), spec=CLEAN_UP
        )
        for mode, stages in _TAKEOVERS.items()
        for stage in stages
    },
}
