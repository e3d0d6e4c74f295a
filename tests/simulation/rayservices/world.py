"""The real operator, agents and autoscalers, between models of Kubernetes and of Ray Serve."""

import asyncio
import json

from raytide.api.rayservice import strategy
from raytide.api.rayservice.status import OWN_FIELDS, read_service_status
from raytide.meta import keys, kinds, names
from raytide_operator.controllers.rayservice.controller import RayServiceController
from tests.simulation.namespace_world import NamespaceWorld
from tests.simulation.rayservices import containers, manifests
from tests.simulation.rayservices.clients import Clients
from tests.simulation.rayservices.kubernetes import Endpoints, GatewayController, Quota
from tests.simulation.rayservices.ray_serve import ServeRay
from tests.simulation.step_faults import OPERATOR_KILLS, OUTAGE_SECONDS, Kill

_TICK_SECONDS = 0.5


class Service:
    """One RayService, as its user sees it."""

    def __init__(self, world, name):
        self.world, self.name, self._status = world, name, (None, None)

    @property
    def body(self):
        return self.world.api.find(kinds.RAY_SERVICE, self.name)

    @property
    def status(self):
        if self._status[0] is not (body := self.body):
            self._status = body, read_service_status(body)
        return self._status[1]

    @property
    def upgrade(self):
        return self.status.upgrade

    @property
    def active(self):
        return self.status.active_service_status.ray_cluster_name

    @property
    def pending(self):
        return self.status.pending_service_status.ray_cluster_name

    @property
    def ray(self):
        return self.world.rays[self.active]

    @property
    def clusters(self):
        found = self.world.api.all(kinds.RAY_CLUSTER, f"{keys.ORIGIN_NAME_LABEL}={self.name}")
        return {body["metadata"]["name"]: body for body in found}

    @property
    def serve_service(self):
        return self.world.api.find(kinds.SERVICE, names.serve_service(self.name))

    @property
    def running(self):
        """What a restart would change: the clusters, the active one's Pods, and its replicas."""
        pods = [pod.name for pod in self.pods("head") + self.pods("worker") if not pod.terminating]
        return list(self.clusters), pods, [(each, each.state) for each in self.ray.replicas]

    def pods(self, node_type, cluster=None):
        pods = (pod for pod in self.world.kubelet.pods.values() if pod.node_type == node_type)
        return [pod for pod in pods if pod.labels[keys.CLUSTER_LABEL] == (cluster or self.active)]

    def reason(self, kind):
        found = self.status.condition(kind)
        return found and found.reason

    def message(self, kind):
        return self.status.condition(kind).message

    def edit(self, **spec):
        """Merges fields into the spec. Under KubeRay's CRD, Raytide's own go in the annotation."""
        patch = {"spec": spec}
        if self.world.kuberays_crd and (written := spec.get("upgradeStrategy")):
            own = {key: value for key, value in written.items() if key in strategy.EXTENSION_FIELDS}
            spec["upgradeStrategy"] = {key: written[key] for key in written.keys() - own.keys()}
            annotation = json.dumps({"upgradeStrategy": own})
            patch["metadata"] = {"annotations": {keys.SPEC_ANNOTATION: annotation}}
        self.world.api.edit(kinds.RAY_SERVICE, self.name, patch)

    def wait(self, until, seconds=600):
        found = self.world.run(seconds, until)
        conditions = self.status.conditions if self.body else ()
        said = [f"{c.type}: {c.reason}: {c.message}" for c in conditions if c.status == "False"]
        assert found, f"no end: {said}"
        return self

    def wait_for(self, kind, reason, seconds=600):
        return self.wait(lambda: self._is_current() and self.reason(kind) == reason, seconds)

    def settle(self, reason="UpToDate", seconds=900):
        """Waits until one cluster is left and runs its config, with this reason for UpToDate."""

        def is_settled():
            is_still = self._is_current() and not (self.upgrade or self.pending)
            is_up = all(map(self.status.is_true, ("Ready", "ApplicationsRunning")))
            is_over = is_still and is_up and self.reason("UpToDate") == reason
            return is_over and len(self.clusters) == 1

        return self.wait(is_settled, seconds)

    def _is_current(self):
        return self.status.observed_generation == self.body["metadata"]["generation"]


def _agents(world):
    return [agents] if (agents := [each for each in world.agents if each.alive]) else []


def _kill_agents(seconds):
    def hit(world, agents):
        world.agent_restart_seconds = seconds
        for agent in agents:
            agent.exit()

    return Kill(_agents, hit)


class ServiceWorld(NamespaceWorld):
    controller, pruned = RayServiceController, (*OWN_FIELDS, "crdRevision")
    kills = OPERATOR_KILLS | {
        "restart agents": _kill_agents(1),
        "stop agents": _kill_agents(OUTAGE_SECONDS),
    }

    def __init__(self, *, quota=None, has_gateway_api=True, **options):
        super().__init__(containers.program_of, **{"ray_services": "always"} | options)
        api, clock = self.api, self.clock
        self.endpoints, self.gateway = Endpoints(api, clock), GatewayController(api, clock)
        self.quota, self.clients = Quota(api, self.kubelet), Clients(self)
        self.code, self.dashboards_down = dict(manifests.CODE), False
        # Every process that an agent has had.
        self.agents, self.agent_restart_seconds = [], 1
        if quota is not None:
            self.quota.set(quota)
        if not has_gateway_api:
            api.unserved |= {kinds.GATEWAY.path(None), kinds.HTTP_ROUTE.path(None)}
        api.listen(kinds.RAY_CLUSTER, self._on_cluster)
        clock.start(self._tick())
        self.start_operator()

    def add_service(self, name="llm", metadata=None, **spec):
        usual = {"serveConfigV2": manifests.serve_config()}
        usual["rayClusterConfig"] = manifests.cluster_config()
        upgrades = spec.pop("upgradeStrategy", None)
        body = {"metadata": {"name": name, **(metadata or {})}, "spec": usual | spec}
        self.api.add(kinds.RAY_SERVICE, body)
        service = Service(self, name)
        if upgrades:
            service.edit(upgradeStrategy=upgrades)
        return service

    def serve(self, **spec):
        """Applies a RayService, waits until it serves, and starts its clients."""
        service = self.add_service(**spec).settle()
        self.start_clients(service)
        return service

    def start_clients(self, service):
        self.run(3)
        self.clients.service = names.serve_service(service.name)
        self.run(1)

    def ray_of(self, pod):
        return self.rays[pod.labels[keys.CLUSTER_LABEL]]

    async def _tick(self):
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            for ray in self.rays.values():
                if ray.members:
                    ray.control(_TICK_SECONDS)
            if self.clients.service:
                self.clients.send()

    def _on_cluster(self, change):
        if change.old is None:
            name = change.new["metadata"]["name"]
            tolerant = "gcsFaultToleranceOptions" in change.new["spec"]
            self.rays[name] = ServeRay(self, name, fault_tolerant=tolerant)
