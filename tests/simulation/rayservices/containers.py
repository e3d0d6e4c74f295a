"""What runs in each container: the real agent and autoscaler, and a model of a Ray node."""

import asyncio
from functools import partial

from raytide.kube.client import Kube
from raytide.meta import kinds, names
from raytide.pods.summary import read_pod
from raytide.protocol.agent import (
    AGENT_NAME_VARIABLE,
    DASHBOARD_HOST_VARIABLE,
    RESTARTS_ITSELF_VARIABLE,
)
from raytide.protocol.serve import HEALTH_PATH
from raytide_agent.loop import serve
from raytide_agent.settings import AgentSettings
from tests.simulation import programs
from tests.simulation.api_server import MemoryTransport, Network
from tests.simulation.deletion import NAMESPACE
from tests.simulation.gcs import MemoryGcs
from tests.simulation.kubelet import Process
from tests.simulation.links import ApiLink
from tests.simulation.rayservices.dashboard import ServeDashboard

_RAY_START_SECONDS, _QUIET_POLL_SECONDS = 2, 5


def program_of(world, container):
    if container.pod.is_ray(container):
        program = _ray_node
    elif container.spec.get("command") == [names.AGENT_PROGRAM]:
        program = _agent_container
    else:
        program = _autoscaler if container.pod.node_type == "head" else _redis_cleanup
    return partial(program, world, container)


async def _redis_cleanup(world, container, process):
    await asyncio.sleep(1)


async def _ray_node(world, container, process):
    """Joins Ray and follows the readiness probe. After SIGTERM, a worker waits until it is idle."""
    pod, ray = container.pod, world.ray_of(container.pod)
    is_head, probe = pod.node_type == "head", container.spec.get("readinessProbe", {})
    await asyncio.sleep(_RAY_START_SECONDS if is_head else 0)
    while not (is_head or ray.head or pod.terminating):  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    if pod.terminating:
        return
    node, asks_proxy = ray.add_node(container), HEALTH_PATH in str(probe)
    container.become_ready(not asks_proxy)
    failures, period = 0, probe["periodSeconds"] if asks_proxy else 1
    while pod.name in ray.work and not pod.terminating:
        await asyncio.sleep(period)
        failures = failures + 1 if asks_proxy and not ray.is_healthy(node) else 0
        was_ready = container.status["ready"]
        if was_ready != (not failures or (was_ready and failures < probe["failureThreshold"])):
            container.become_ready(not was_ready)
    ray.start_draining(pod.name)
    while not is_head and ray.work.get(pod.name):  # noqa: ASYNC110
        await asyncio.sleep(1)


async def _agent_container(world, container, process):
    """Beside a head, the agent starts itself again, so that the Pod stays ready."""
    run = partial(_agent, world, container, process.terminated)
    if not container.env.get(RESTARTS_ITSELF_VARIABLE):
        await run(process)
    while not process.terminated.is_set():
        ended = asyncio.Event()
        agent = Process(world.clock, run, lambda code, ended=ended: ended.set())
        process.on_exit.append(agent.exit)
        await ended.wait()
        await asyncio.sleep(0 if process.terminated.is_set() else world.agent_restart_seconds)


async def _agent(world, container, terminated, process):
    world.agents.append(process)
    name, host = container.env[AGENT_NAME_VARIABLE], container.env[DASHBOARD_HOST_VARIABLE]
    kube = Kube(MemoryTransport(world.api, ApiLink(world, process, "agent", name)))
    dashboard = ServeDashboard(world, process, partial(world.ray_at, host, container.pod))
    settings = AgentSettings(name=name, namespace=NAMESPACE)
    await serve(kube, dashboard, settings, terminated, proxies=dashboard.check_proxy)


class _AutoscalerLink(Network):
    watch_stretch = 20

    async def delay(self):
        """A message to or from the GCS takes no time."""


async def _autoscaler(world, container, process):
    """Gives the autoscaler a round each second while Ray changes, and few while it does not."""
    pod, ray, link = container.pod, world.ray_of(container.pod), _AutoscalerLink()
    gcs = MemoryGcs(ray, link.delay)
    run = programs.run_autoscaler(MemoryTransport(world.api, link), gcs, read_pod(pod.stored))
    task, last, quiet = world.clock.start(run), None, 0
    try:
        while not pod.terminating:
            await asyncio.sleep(1)
            seen = ray.snapshot(), world.api.find(kinds.RAY_CLUSTER, ray.cluster)
            last, quiet = seen, quiet + 1 if seen == last else 0
            if ray.head and (quiet < 3 or quiet % _QUIET_POLL_SECONDS == 0):
                gcs.answer_poll()
    finally:
        task.cancel()
