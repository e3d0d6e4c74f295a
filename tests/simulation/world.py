"""The real operator and autoscalers, between models of Kubernetes and Ray, on virtual time."""

import asyncio
import itertools
import math
import time
from collections import Counter
from http import HTTPStatus

from raytide.kube.errors import ApiError
from raytide.meta import kinds, names
from raytide.packing.demand import UNIT, to_units
from raytide.pods.summary import read_pod
from raytide.protocol.gangs import ELASTIC
from raytide.protocol.report import read_report
from raytide.rayconfig.resources import ray_resources
from raytide.validation.raycluster import parse_cluster
from tests import factories
from tests.simulation import pod_status, programs
from tests.simulation.api_server import ApiServer, MemoryTransport, Network
from tests.simulation.gcs import MemoryGcs
from tests.simulation.ray_model import RayModel
from tests.simulation.virtual_time import VirtualTime

PODS, CLUSTERS = kinds.POD.path(None), kinds.RAY_CLUSTER.path(None)
CONFIG_MAPS, EVENTS = kinds.CONFIG_MAP.path(None), kinds.CORE_EVENT.path(None)
POD_GROUPS = kinds.COSCHEDULING_POD_GROUP.path(None)
# Calls take no time, so this is enough for the programs to react to each other.
REACTION_SECONDS = 0.01
# Longer than an autoscaler's pause between two polls of the GCS.
POLL_SECONDS = 0.2
# Once a tenant has not changed for this long, its autoscaler gets only one round in this long.
QUIET_SECONDS = 5


class PausableNetwork(Network):
    """Holds up every request and watch event for as long as `connected` is clear."""

    def __init__(self):
        self.connected = asyncio.Event()
        self.connected.set()

    async def send(self, request, answer):
        await self.connected.wait()
        return answer()

    async def before_watch_event(self, resource):
        await self.connected.wait()

    async def delay(self):
        """Waits for as long as a message to or from the GCS takes, which here is no time."""


class Tenant:
    """One RayCluster in a namespace of its own, with its Pods, its Ray and its autoscaler."""

    def __init__(self, world, name, *groups, **spec):
        self.world, self.name, self.ray = world, name, RayModel()
        # The workers that exist, oldest first, and how many each group has ever had.
        self.pods, self.created = {}, Counter()
        self._network = world.new_network()
        self._gcs = MemoryGcs(self.ray, self._network.delay)
        self.head = self._autoscaler = self._cluster = None
        self._last_seen, self._unchanged_seconds = None, 0
        metadata = {"namespace": name} | spec.pop("metadata", {})
        self._manifest = factories.manifest(
            *groups, name=name, metadata=metadata, autoscaled=True, **spec
        )

    def start(self):
        """Creates the RayCluster, and runs until its head and its autoscaler are up."""
        self.world.api.listeners[PODS].append(self._follow_pod)
        self.world.api.create(CLUSTERS, self._manifest)
        self._resources = {
            group.name: to_units(ray_resources(group).totals()) for group in self.cluster.workers
        }
        self.operate()
        self.change(self.head, pod_status.bound)
        self.change(self.head, pod_status.running)
        self.restart_autoscaler()
        self.world.wait(REACTION_SECONDS)

    @property
    def cluster(self):
        """The RayCluster as the API server has it now."""
        body = self.world.api.get(CLUSTERS, self.name, self.name)
        if self._cluster is None or self._cluster[0] is not body:
            self._cluster = body, parse_cluster(body)
        return self._cluster[1]

    @property
    def gpus_held(self):
        return sum(self.gpus_of(pod) for pod in self.pods.values() if pod.scheduled)

    @property
    def gangs(self):
        """The number of workers in each gang. Those with no gang label count as elastic."""
        return dict(Counter(pod.gang or ELASTIC for pod in self.pods.values()))

    @property
    def report(self):
        """The autoscaler's report, which it writes once a second."""
        name = names.report_config_map(self.name)
        return read_report(self.world.api.get(CONFIG_MAPS, self.name, name))

    @property
    def actions(self):
        """What the latest decisions in the report did, oldest first."""
        return [decision.action for decision in self.report.decisions]

    def gpus_of(self, pod):
        return self._resources[pod.group].get("GPU", 0) // UNIT

    def edit(self, path, value):
        """Sets one field of the RayCluster, as its user would."""
        patch = [{"op": "add", "path": path, "value": value}]
        self.world.api.patch(CLUSTERS, self.name, self.name, patch)

    def change(self, pod, transition, *arguments):
        """Applies one of the functions of `pod_status` to a Pod."""
        api = self.world.api
        api.update(PODS, transition(api.get(PODS, self.name, pod.name), *arguments))

    def lose_pod(self, name):
        """Deletes a Pod without Ray noticing, as when its machine fails."""
        del self.pods[name]
        self.world.api.delete(PODS, self.name, name)

    def promise_node(self, pod):
        """Records the Event by which Cluster Autoscaler says that it adds a node for a Pod."""
        event = {
            "metadata": {"namespace": self.name, "name": pod.name},
            "involvedObject": {"kind": "Pod", "name": pod.name, "uid": pod.uid},
            "reason": "TriggeredScaleUp",
        }
        self.world.api.create(EVENTS, event)

    def restart_autoscaler(self):
        if self._autoscaler:
            self._autoscaler.cancel()
        transport = MemoryTransport(self.world.api, self._network)
        program = programs.run_autoscaler(transport, self._gcs, self.head)
        self._autoscaler = self.world.clock.start(program)

    def operate(self):
        """Lets the operator catch up, while the autoscaler gets no round."""
        self.world.wait(REACTION_SECONDS)

    def autoscale(self):
        """Gives the autoscaler one round, while the operator is cut off from the API server."""
        world = self.world
        world.operator_network.connected.clear()
        world.clock.advance(POLL_SECONDS)
        self._gcs.answer_poll()
        world.clock.advance(REACTION_SECONDS)

    def start_pods(self):
        """Starts each worker that has been bound for long enough, and joins it to Ray."""
        for pod in list(self.pods.values()):
            due = pod.scheduled and time.time() >= pod.scheduling.bound_at + self.world.start_time
            if due and not (pod.ray.ever_ran or pod.problem or pod.ended):
                self.change(pod, pod_status.running)
                self.ray.join(pod.name, self._resources[pod.group], pod.group)

    def answer_poll_if_due(self):
        """Gives the autoscaler this second's round, unless nothing has changed for a while."""
        seen = self.world.api.get(CLUSTERS, self.name, self.name), dict(self.pods)
        seen += self.ray.snapshot()
        seconds = self._unchanged_seconds + 1 if seen == self._last_seen else 0
        self._last_seen, self._unchanged_seconds = seen, seconds
        if seconds < QUIET_SECONDS or seconds % QUIET_SECONDS == 0 or self._needs_every_round():
            self._gcs.answer_poll()

    def use_cluster(self):
        """Does what the cluster's user does each second. A subclass submits work here."""

    def _needs_every_round(self):
        """Whether a Train run waits, or Ray has yet to notice a lost Pod.

        The autoscaler remembers either for only 2 or 3 seconds after the last round that saw it.
        """
        return bool((self.ray.requested and self.ray.pending) or self.ray.work.keys() - self.pods)

    def _follow_pod(self, change):
        """Keeps `pods` in step with the API server, and kills the Ray node of a deleted Pod."""
        metadata = (change.new or change.old)["metadata"]
        if metadata["namespace"] != self.name:
            return
        if change.new is None:
            if self.pods.pop(metadata["name"], None):
                self.ray.kill_node(metadata["name"])
        elif (pod := read_pod(change.new)).is_head:
            self.head = pod
        else:
            self.pods[pod.name] = pod
            self.created.update([] if change.old else [pod.group])


class World:
    """A Kubernetes cluster with one operator, whose tenants share some GPUs.

    A World owns the process's clocks, so making one closes the one before.
    """

    runs_pools = False

    def __init__(self, gpus, *, gang_scheduler=False, start_time=2, quota=math.inf, seed=0):
        """`start_time` is the seconds from binding to running, and `quota` a tenant's workers."""
        self.clock, self.api = VirtualTime(seed), ApiServer()
        self.gpus, self.gang_scheduler, self.start_time = gpus, gang_scheduler, start_time
        self.quota, self.tenants = quota, []
        # The groups whose Pods no node accepts.
        self.unplaceable = set()
        self.api.admission_hooks += self._enforce_quota, _default_crd_revision
        self.operator_network, self._operator = self.new_network(), None
        self.restart_operator()

    def new_network(self):
        return PausableNetwork()

    def tenant(self, *groups, kind=Tenant, **spec):
        """Adds and starts a tenant, whose RayCluster has these groups and fields."""
        self.tenants.append(kind(self, f"team{len(self.tenants)}", *groups, **spec))
        self.tenants[-1].start()
        return self.tenants[-1]

    def restart_operator(self):
        if self._operator:
            self._operator.cancel()
        options = {"batch_scheduler": "scheduler-plugins"} if self.gang_scheduler else {}
        transport = MemoryTransport(self.api, self.operator_network)
        program = programs.run_operator(transport, pools=self.runs_pools, **options)
        self._operator = self.clock.start(program)

    def run(self, seconds, until=lambda: False):
        """Runs everything for this long, or until `until()` holds. Returns whether it did."""
        for _ in range(seconds):
            self.wait(1 - self.clock.now % 1)
            self.tick()
            self.wait(REACTION_SECONDS)
            for tenant in self.tenants:
                tenant.answer_poll_if_due()
            self.wait(REACTION_SECONDS)
            if until():
                return True
        return False

    def wait(self, seconds):
        """Lets time pass for the programs alone. Pods and Ray stand still, so no round runs."""
        self.operator_network.connected.set()
        self.clock.advance(seconds)

    def tick(self):
        """Does one second's work of the scheduler, the kubelets, Ray and its users."""
        self._schedule()
        for tenant in self.tenants:
            tenant.start_pods()
            tenant.ray.tick()
            tenant.use_cluster()

    def _schedule(self):
        """Binds the Pods that fit. Tenants take turns, with one Pod or one gang at a time."""
        queues = [[(t, pods) for pods in self._unbound_units(t)] for t in self.tenants]
        for tenant, pods in filter(None, itertools.chain(*itertools.zip_longest(*queues))):
            free = self.gpus - sum(t.gpus_held for t in self.tenants)
            fits = sum(map(tenant.gpus_of, pods)) <= free and pods[0].group not in self.unplaceable
            fits = fits and self._has_min_members(tenant, pods[0])
            for pod in pods:
                if fits:
                    tenant.change(pod, pod_status.bound)
                elif not pod.problem:
                    tenant.change(pod, pod_status.unschedulable, "Insufficient hami.io/gpu")

    def _unbound_units(self, tenant):
        """Groups a tenant's unbound workers into the lists that are bound together."""
        units = {}
        for pod in tenant.pods.values():
            together = self.gang_scheduler and pod.gang != ELASTIC
            if not pod.scheduled:
                units.setdefault(pod.gang if together else pod.name, []).append(pod)
        return units.values()

    def _has_min_members(self, tenant, pod):
        """Whether the Pod's PodGroup, if it names one, exists and has all the Pods it needs."""
        if not (name := pod.scheduling.pod_group):
            return True
        try:
            needed = self.api.get(POD_GROUPS, tenant.name, name)["spec"]["minMember"]
        except ApiError:
            return False
        members = (tenant.head, *tenant.pods.values())
        return sum(member.scheduling.pod_group == name for member in members) >= needed

    def _enforce_quota(self, resource, old, new):
        if resource == PODS and old is None:
            own = (t for t in self.tenants if t.name == new["metadata"]["namespace"])
            if sum(len(tenant.pods) for tenant in own) >= self.quota:
                raise ApiError(HTTPStatus.FORBIDDEN, "exceeded quota: workers")


def _default_crd_revision(resource, old, new):
    """Fills in the status field by which the operator knows that its own CRD is installed."""
    if resource == CLUSTERS and "status" in new:
        new["status"] = {"crdRevision": 1} | new["status"]
