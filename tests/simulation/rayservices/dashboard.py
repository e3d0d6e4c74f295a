"""An agent's links to Serve's REST API, the state API and the proxies."""

import asyncio
from urllib.parse import urlsplit

from raytide_agent.replies import DashboardError
from raytide_agent.serve.decide import NOT_LISTENING, ProxyCheck
from tests.simulation.links import Step, hang_if_ended, take_step

_SERVE_START_SECONDS = 1


def _no_answer():
    return DashboardError(0, "no answer from the dashboard")


class ServeDashboard:
    """Stands in for the agent's Dashboard. `find_ray()` returns the Ray that answers, if any."""

    def __init__(self, world, process, find_ray):
        self._world, self._process, self._find_ray = world, process, find_ray

    async def serve_details(self):
        ray = await self._connect()
        if ray.config is None:
            return {"controller_info": {}, "proxies": {}, "applications": {}}
        proxies = (name for name, node in ray.members.items() if node.proxy)
        return {
            "controller_info": _place(ray, ray.head.pod.name),
            "target_capacity": ray.config.get("target_capacity"),
            "proxies": {name: {"actor_id": f"proxy on {name}"} for name in proxies},
            "applications": {name: _application(ray, a) for name, a in ray.applications.items()},
        }

    async def deploy(self, config):
        ray = await self._connect()
        head = ray.head
        await asyncio.sleep(_SERVE_START_SECONDS if ray.config is None else 0)

        def put():
            if ray.head is not head:
                raise _no_answer()
            ray.deploy(config)

        await take_step(self._world, self._process, Step("agent", "PUT Serve", _no_answer()), put)

    async def rows(self, resource, state, *, detail=False):
        ray = await self._connect()
        placed = [replica for replica in ray.replicas if replica.pods]
        if resource == "nodes":
            return [_place(ray, name) for name in ray.members]
        if resource == "actors":
            actors = {f"proxy on {name}": name for name, node in ray.members.items() if node.proxy}
            actors |= {replica.name: replica.pods[0] for replica in placed}
            actors["controller"] = ray.head.pod.name
            return [{"actor_id": actor, "node_id": pod} for actor, pod in actors.items()]
        groups = (replica for replica in placed if len(replica.bundles) > 1)
        return list(map(_placement_group, groups)) if resource == "placement_groups" else []

    async def check_proxy(self, url):
        await hang_if_ended(self._process)
        world, address = self._world, urlsplit(url).hostname
        pod = next((pod for pod in world.kubelet.pods.values() if pod.ip == address), None)
        if pod is None:
            return None
        ray = world.ray_of(pod)
        if not ((node := ray.members.get(pod.name)) and ray.listens(node)):
            return NOT_LISTENING
        idle = max(0, ray.now - node.proxy.busy_until) if node.has_middleware else None
        return ProxyCheck(ray.is_healthy(node), idle)

    async def _connect(self):
        await hang_if_ended(self._process)
        if (ray := self._find_ray()) is None or self._world.dashboards_down:
            raise _no_answer()
        return ray


def _place(ray, pod):
    return {"node_id": pod, "node_ip": ray.members[pod].pod.ip} if pod in ray.members else {}


def _placement_group(replica):
    pairs = zip(replica.pods, replica.bundles, strict=True)
    bundles = [{"node_id": pod, "unit_resources": shape.resources()} for pod, shape in pairs]
    return {"name": replica.name, "bundles": bundles}


def _application(ray, app):
    has_failed = not app.is_built and app.status == "DEPLOY_FAILED"
    return {
        "status": app.status,
        "message": f"ImportError: no module, in {app.variables}" if has_failed else "",
        "deployed_app_config": app.config,
        "deployments": {name: _deployment(ray, each) for name, each in app.deployments.items()},
    }


def _deployment(ray, deployment):
    size = {"autoscaling_config": {"min_replicas": 1} | (deployment.bounds or {})}
    fixed = {"num_replicas": deployment.options.get("num_replicas", 1)}
    return {
        "status": deployment.status,
        "message": deployment.message,
        "deployment_config": size if deployment.bounds else fixed,
        "target_num_replicas": deployment.target,
        "required_resources": deployment.resources,
        "replicas": [
            {"actor_name": r.name, "state": r.state, **_place(ray, next(iter(r.pods), None))}
            for r in deployment.replicas
        ],
    }
