"""What submits a RayJob where no Pod runs: Raytide's agents, or stand-ins for KubeRay's Jobs."""

import asyncio

import aiohttp
from yarl import URL

from benchmarks.without_ray.dashboards import job_of
from benchmarks.without_ray.load import NAMESPACE
from raytide.kube.client import Kube
from raytide.kube.informer import Informer, Source
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.process.ray_token import RayToken
from raytide_agent import loop
from raytide_agent.dashboard import Dashboard
from raytide_agent.settings import AgentSettings, DashboardSettings


async def run_agents(kube: Kube, http: aiohttp.ClientSession) -> None:
    """Runs the agent's own loop for each job's head, as long as that Pod exists."""
    agents = dict[str, asyncio.Task[None]]()

    def head_changed(old: str | None, new: str | None) -> None:
        if old:
            agents.pop(old).cancel()
        if new:
            dashboard = Dashboard(DashboardSettings(URL(f"http://{new}:8265"), RayToken()), http)
            settings = AgentSettings(name=names.job_agent(job_of(new)), namespace=NAMESPACE)
            agents[new] = tasks.create_task(loop.serve(kube, dashboard, settings))

    # The cluster named `first` belongs to no job.
    labels = f"{keys.NODE_TYPE_LABEL}=head,{keys.CLUSTER_LABEL}!=first"
    heads = Source(kinds.POD, NAMESPACE, labels, metadata_only=True)
    async with asyncio.TaskGroup() as tasks:
        await Informer(kube, heads, lambda pod: pod["metadata"]["name"], head_changed).run()


async def run_jobs(kube: Kube, http: aiohttp.ClientSession) -> None:
    """Submits for each of KubeRay's Jobs as soon as it exists, as if its Pod took no time."""

    async def submit(env: Json) -> None:
        url = f"http://{env['RAY_DASHBOARD_ADDRESS']}/api/jobs/"
        async with http.post(url, json={"submission_id": env["RAY_JOB_SUBMISSION_ID"]}) as response:
            response.raise_for_status()

    def job_changed(old: Json | None, new: Json | None) -> None:
        if new and not old:
            tasks.create_task(submit(new))

    async with asyncio.TaskGroup() as tasks:
        await Informer(kube, Source(kinds.JOB, NAMESPACE), _variables, job_changed).run()


def _variables(job: Json) -> Json:
    container = job["spec"]["template"]["spec"]["containers"][0]
    return {entry["name"]: entry.get("value") for entry in container["env"]}
