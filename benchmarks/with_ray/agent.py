"""What following a running job costs: the agent, and the Pod that prints the job's log."""

import time

from benchmarks.results import RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray import usage
from benchmarks.with_ray.job_manifests import delete_jobs, ray_job
from benchmarks.with_ray.testbed import Testbed
from e2e.harness.ray_job import RayJob
from e2e.waiting import until
from raytide.meta import kinds, names

AGENT_CPU = Figure("agent-cpu", "A running job: the agent's CPU", "% of a core", at_most=1)
AGENT_MEMORY = Figure("agent-memory", "A running job: the agent's memory", "MiB", at_most=60)
SUBMITTER_CPU = Figure("submitter-cpu", "A running job: the submitter's CPU", "% of a core")
SUBMITTER_MEMORY = Figure("submitter-memory", "A running job: the submitter's memory", "MiB")

_SETTLING_SECONDS, _SAMPLE_SECONDS = 5, 30


def measure(run: Run, testbed: Testbed) -> None:
    """Measures a job that prints nothing, while it is young and the agent polls most often."""
    # Tuned KubeRay's submitter is a stand-in, whose cost would say nothing about KubeRay.
    jobs = {
        column: ray_job(testbed, column, "resting", "sleep 600", testbed.job_cluster(column))
        for column in run.contenders()
        if column != TUNED
    }
    for job in jobs.values():
        job.create()
    submitters = {column: _wait_for_submitter(job) for column, job in jobs.items()}
    ours = jobs[RAYTIDE]
    agent = usage.Container(ours.api, ours.cluster().head(), names.AGENT_CONTAINER)
    # KubeRay's submitter starts another program to follow the log.
    time.sleep(_SETTLING_SECONDS)
    used = usage.of_containers(_SAMPLE_SECONDS, [agent, *submitters.values()])
    run.results.add(AGENT_CPU, RAYTIDE, used[agent].percent_of_core)
    run.results.add(AGENT_MEMORY, RAYTIDE, used[agent].mib)
    for column, submitter in submitters.items():
        run.results.add(SUBMITTER_CPU, column, used[submitter].percent_of_core)
        run.results.add(SUBMITTER_MEMORY, column, used[submitter].mib)
        delete_jobs(submitter.api)


def _wait_for_submitter(job: RayJob) -> usage.Container:
    """Waits until the driver and the Pod of the job's Job run, and returns that Pod's container."""

    def running() -> list[str]:
        pods = job.api.list(kinds.POD, f"job-name={job.name}")
        return [pod["metadata"]["name"] for pod in pods if pod["status"]["phase"] == "Running"]

    job.wait_for(jobStatus="RUNNING")
    return usage.Container(job.api, until("the submitter", running)[0], names.SUBMITTER_CONTAINER)
