"""What runs in each container: the real agent and log follower, and models of the rest."""

import asyncio
import json
from contextlib import suppress
from functools import partial

from raytide.build.rayjob.request import ADDRESS_VARIABLE, ID_VARIABLE
from raytide.kube.client import Kube
from raytide.meta import keys, names
from raytide.protocol.agent import AGENT_NAME_VARIABLE, DASHBOARD_HOST_VARIABLE
from raytide_agent.job_log import print_job_log
from raytide_agent.loop import serve
from raytide_agent.replies import DashboardError
from raytide_agent.settings import AgentSettings
from tests.simulation.api_server import MemoryTransport
from tests.simulation.deletion import NAMESPACE
from tests.simulation.links import ApiLink
from tests.simulation.rayjobs.dashboard import MemoryDashboard

RAY, AGENT, FOLLOWER, PROGRAM, COMMAND = "ray", "agent", "follower", "program", "command"
SUBMITTERS = (FOLLOWER, PROGRAM, COMMAND)
# A submitter's own command. The word after it is the entrypoint.
OWN_COMMAND = "submit-unless-known"
_ROLES = {
    names.AGENT_PROGRAM: AGENT,
    names.LOG_PROGRAM: FOLLOWER,
    "python": PROGRAM,
    OWN_COMMAND: COMMAND,
}
_RAY_START_SECONDS, _IMPORT_SECONDS, _PATIENCE_SECONDS = 2, 2, 120


def role_of(container):
    if container.pod.is_ray(container):
        return RAY
    is_cleanup = container.pod.node_type == "redis-cleanup"
    return None if is_cleanup else _ROLES[container.spec["command"][0]]


def program_of(world, container):
    programs = {RAY: _ray_node, AGENT: _agent, None: _redis_cleanup}
    return partial(programs.get(role_of(container), _submitter), world, container)


async def _redis_cleanup(world, container, process):
    await asyncio.sleep(1)


async def _ray_node(world, container, process):
    pod = container.pod
    ray = world.rays[pod.labels[keys.CLUSTER_LABEL]]
    await asyncio.sleep(_RAY_START_SECONDS if pod.node_type == "head" else 0)
    while not (pod.node_type == "head" or ray.head or pod.terminating):  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    if not pod.terminating:
        ray.join(container)
        container.become_ready()
        await process.terminated.wait()
        await asyncio.sleep(world.stop_seconds(pod))


def _dashboard(world, container, process, address):
    find_ray = partial(world.ray_at, address.partition(":")[0], container.pod)
    return MemoryDashboard(world, process, role_of(container), find_ray)


async def _agent(world, container, process):
    name = container.env[AGENT_NAME_VARIABLE]
    kube = Kube(MemoryTransport(world.api, ApiLink(world, process, AGENT, name)))
    dashboard = _dashboard(world, container, process, container.env[DASHBOARD_HOST_VARIABLE])
    settings = AgentSettings(name=name, namespace=NAMESPACE)
    await serve(kube, dashboard, settings, process.terminated, container.log.extend)


async def _submitter(world, container, process):
    """Runs one of the three submitters. Python as PID 1 ignores SIGTERM, so the program does."""
    dashboard = _dashboard(world, container, process, container.env[ADDRESS_VARIABLE])
    submitters = {FOLLOWER: _follow_log, PROGRAM: _guarded_program, COMMAND: _own_command}
    role = role_of(container)
    signal = asyncio.create_task(process.terminated.wait())
    if role != PROGRAM:
        signal.add_done_callback(lambda _: signal.cancelled() or process.exit(143))
    try:
        await asyncio.sleep(0 if role == FOLLOWER else _IMPORT_SECONDS)
        return await submitters[role](dashboard, container.env[ID_VARIABLE], container)
    except DashboardError:
        return 1
    finally:
        signal.cancel()


async def _follow_log(dashboard, job_id, container):
    await print_job_log(dashboard, job_id, container.log.extend)


async def _patiently(call, *arguments):
    for _ in range(_PATIENCE_SECONDS):
        with suppress(DashboardError):
            return await call(*arguments)
        await asyncio.sleep(1)
    return await call(*arguments)


async def _guarded_program(dashboard, job_id, container):
    """Makes the calls of `submit_program.PROGRAM`, which submits only in the session it is told."""
    _, entrypoint, rest, _, session = container.spec["args"]
    if await _patiently(dashboard.job, job_id) is None:
        if await dashboard.session() != json.loads(session):
            return 1
        await dashboard.submit(json.loads(rest) | {"entrypoint": entrypoint})
    with suppress(DashboardError):
        while (record := await _patiently(dashboard.job, job_id)) and not record.ended:  # noqa: ASYNC110
            await asyncio.sleep(1)
        await _print_log(dashboard, job_id, container)
    return 0


async def _own_command(dashboard, job_id, container):
    """Submits whenever Ray answers 404, as KubeRay's command does each time that it starts."""
    request = {"entrypoint": container.spec["command"][1], "submission_id": job_id}
    while not ((record := await _patiently(dashboard.job, job_id)) and record.ended):
        if record is None:
            await dashboard.submit(request)
        await asyncio.sleep(1)
    await _print_log(dashboard, job_id, container)


async def _print_log(dashboard, job_id, container):
    async for chunk in dashboard.read_log(job_id, ""):
        container.log.extend(chunk)
