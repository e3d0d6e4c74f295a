"""One new RayJob beside 100 running ones, of which 20 have frozen heads, and the same job alone."""

import asyncio
import contextlib
import itertools
import logging
import random
import statistics
import time
from collections.abc import AsyncIterator

import aiohttp

from benchmarks.kuberay import TUNINGS
from benchmarks.results import RAYTIDE, Figure
from benchmarks.run import Run
from benchmarks.without_ray import load, operator_process, submitters
from benchmarks.without_ray.dashboards import Dashboards
from benchmarks.without_ray.operator_process import OperatorProcess
from e2e import daemons
from raytide.kube.client import Kube, connect
from raytide.kube.informer import Informer, Source
from raytide.meta import kinds, names
from raytide.meta.base import Json

ALONE = Figure("job-alone", "RayJob applied, until a stand-in for Ray has it")
BESIDE = Figure("job-beside", "The same beside 100 others, 20 with frozen heads")
SLOWDOWN = Figure("job-neighbour", "Beside the others, against alone", "times", at_most=1.1)

_OTHERS, _FROZEN = 100, 20
# By then an agent's calls have timed out twice, and it has reported that.
_FROZEN_SECONDS = 22
# No sample begins after this long. One of KubeRay's can take minutes.
_SAMPLING_SECONDS = 40


class _Jobs:
    """Applies RayJobs, and follows them."""

    def __init__(self, kube: Kube, dashboards: Dashboards) -> None:
        self._kube, self.dashboards = kube, dashboards
        self._names = (f"job-{number}" for number in itertools.count())
        source = Source(kinds.RAY_JOB, load.NAMESPACE)
        self.informer = Informer(kube, source, _job_status, lambda *_: None)

    async def start_others(self, count: int) -> list[str]:
        """Creates jobs, and returns their names once the operator has seen them run."""
        others = list(itertools.islice(self._names, count))
        await load.for_each(others, self._create)
        await load.until(lambda: list(self.informer.records.values()).count("RUNNING") == count)
        return others

    async def time_one(self) -> float:
        """Creates a job and deletes it again. Returns the seconds until its head had it."""
        name, began = next(self._names), time.monotonic()
        created = await self._create(name)
        await load.until(lambda: name in self.dashboards.submitted)
        await self._kube.delete(kinds.RAY_JOB, load.NAMESPACE, name, uid=created["metadata"]["uid"])
        return self.dashboards.submitted[name] - began

    async def time_several(self, samples: int) -> list[float]:
        times, deadline = list[float](), time.monotonic() + _SAMPLING_SECONDS
        while len(times) < samples and time.monotonic() < deadline:
            # The last job's objects go meanwhile, and polls come at another point of their period.
            await asyncio.sleep(random.uniform(1, 2))
            times.append(await self.time_one())
        return times

    async def _create(self, name: str) -> Json:
        group = {"groupName": "w", "replicas": 1, "minReplicas": 1, "maxReplicas": 1}
        cluster = {
            "rayVersion": "2.61.0",
            "headGroupSpec": {"template": load.template()},
            "workerGroupSpecs": [group | {"template": load.template()}],
        }
        spec = {"entrypoint": "work", "shutdownAfterJobFinishes": True, "rayClusterSpec": cluster}
        metadata = {"name": name, "namespace": load.NAMESPACE}
        body = {"apiVersion": names.API_VERSION, "kind": kinds.RAY_JOB.name}
        return await self._kube.create(kinds.RAY_JOB, body | {"metadata": metadata, "spec": spec})


def measure(run: Run) -> None:
    """Times new jobs until their heads have them, first alone and then beside the others."""
    # Each agent of a frozen head would warn of it.
    logging.getLogger("raytide_agent").setLevel(logging.ERROR)
    for column in run.contenders():
        port = daemons.free_port()
        flags = TUNINGS[column].flags_for_many_jobs if column in TUNINGS else {}
        env = {"HTTP_PROXY": f"http://127.0.0.1:{port}", "NO_PROXY": "127.0.0.1"}
        with operator_process.running(run, column, flags, env) as operator:
            asyncio.run(_measure_column(run, column, operator, port))


async def _measure_column(run: Run, column: str, operator: OperatorProcess, port: int) -> None:
    async with _connected(column, operator, port) as jobs:
        # Raytide holds back a namespace's first job, which would flatter the comparison.
        await jobs.time_one()
        alone = await jobs.time_several(run.samples)
        for seconds in alone:
            run.results.add(ALONE, column, seconds)
        await load.until(lambda: not jobs.informer.records)
        others = await jobs.start_others(_OTHERS)
        jobs.dashboards.frozen.update(random.sample(others, _FROZEN))
        await asyncio.sleep(_FROZEN_SECONDS)
        beside = await jobs.time_several(run.samples)
        for seconds in beside:
            run.results.add(BESIDE, column, seconds)
        run.results.add(SLOWDOWN, column, statistics.median(beside) / statistics.median(alone))


@contextlib.asynccontextmanager
async def _connected(column: str, operator: OperatorProcess, port: int) -> AsyncIterator[_Jobs]:
    """Yields a `_Jobs`, while stand-ins run for the kubelets, the dashboards and the submitters."""
    dashboards, connector = Dashboards(), aiohttp.TCPConnector(limit=0)
    submit = submitters.run_agents if column == RAYTIDE else submitters.run_jobs
    async with (
        dashboards.serving(port),
        aiohttp.ClientSession(connector=connector, proxy=f"http://127.0.0.1:{port}") as http,
        connect("bench", kubeconfig=str(operator.kubeconfig)) as kube,
        load.connected(operator) as user,
        asyncio.TaskGroup() as group,
    ):
        jobs = _Jobs(user.kube, dashboards)
        tasks = [group.create_task(job) for job in (jobs.informer.run(), submit(kube, http))]
        yield jobs
        for task in tasks:
            task.cancel()


def _job_status(job: Json) -> str:
    return str(job.get("status", {}).get("jobStatus", ""))
