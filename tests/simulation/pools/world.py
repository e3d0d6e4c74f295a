"""Teams that run timed tasks on a few nodes, with a scheduler that counts each node's GPUs."""

import time
from collections import Counter
from dataclasses import dataclass

from raytide.api.gpupool.status import read_pool_status
from raytide.api.raycluster.status import read_status
from raytide.meta import kinds
from raytide.meta.times import parse_timestamp
from raytide.packing.demand import Shape
from tests import factories
from tests.simulation import pod_status
from tests.simulation.faults import FaultyWorld
from tests.simulation.world import CLUSTERS, PODS, Tenant

NODES, POOLS, EVENTS = (k.path(None) for k in (kinds.NODE, kinds.GPU_POOL, kinds.EVENT))
NAMESPACES = kinds.NAMESPACE.path(None)
GPU = "hami.io/gpu"
FOREVER = 10**6


@dataclass(frozen=True)
class Removal:
    """A worker that had a node, at its deletion."""

    time: float
    team: str
    pod: str
    annotations: dict
    # It still ran work.
    was_busy: bool


class Team(Tenant):
    """Its tasks run for a time. One that is killed is not retried."""

    # While this is set, the autoscaler gets no round.
    gcs_is_slow = False

    def __init__(self, *arguments, **spec):
        super().__init__(*arguments, **spec)
        self.finished, self._lengths, self._ends = 0, {}, {}

    def submit(self, count=1, seconds=FOREVER, gpus=1):
        shape = Shape.of({"GPU": gpus, "CPU": 1})
        self.ray.tasks[shape] += count
        self._lengths.setdefault(shape, []).extend([seconds] * count)

    def finish(self, *pods):
        """Ends the tasks of these workers, or of all."""
        for pod in pods or self.ray.work:
            self.finished += len(self.ray.work[pod])
            self.ray.work[pod].clear()
            self._ends.pop(pod, None)

    @property
    def busy(self):
        return [pod for pod, work in self.ray.work.items() if work]

    @property
    def idle(self):
        return [pod for pod, work in self.ray.work.items() if not work]

    @property
    def unbound(self):
        return [name for name, pod in self.pods.items() if not pod.scheduled]

    @property
    def status(self):
        return read_status(self.world.api.get(CLUSTERS, self.name, self.name))

    @property
    def wait(self):
        """What the pool says of the team's waiting Pods."""
        return self.status.condition("WaitingForPool")

    def events(self, reason):
        found = self.world.objects(EVENTS, self.name)
        return [event["note"] for event in found if event["reason"] == reason]

    def use_cluster(self):
        """Times the tasks that have begun, and ends those that are due. A worker runs one."""
        for pod, work in self.ray.work.items():
            if work and work[0][0] is None and pod not in self._ends:
                self._ends[pod] = time.time() + self._lengths[work[0][1]].pop(0)
        for pod in [pod for pod, end in self._ends.items() if end <= time.time()]:
            self.finish(pod) if pod in self.ray.work else self._ends.pop(pod)

    def answer_poll_if_due(self):
        if not self.gcs_is_slow:
            super().answer_poll_if_due()

    def stop_autoscaler(self):
        self._autoscaler.cancel()


class PoolWorld(FaultyWorld):
    """`nodes` gives each one's GPUs. `pool` is a GPUPool's spec, or None to have no pool."""

    runs_pools = True

    def __init__(self, nodes, pool, *, seed=0, **options):
        super().__init__(sum(nodes.values()), seed=seed, **options)
        self.removals, self.created = [], Counter()
        # Given a Pod and a node's name: a rule of the scheduler's that a pool cannot see.
        self.also_refuses = lambda pod, node: False
        self.api.listeners[PODS].append(self._note_change)
        for name, gpus in nodes.items():
            status = {"allocatable": {GPU: str(gpus), "cpu": "64", "memory": "1Ti", "pods": "110"}}
            metadata = {"name": name, "labels": {"name": name}}
            self.api.create(NODES, {"metadata": metadata, "spec": {}, "status": status})
        if pool is not None:
            self.api.create(POOLS, {"metadata": {"name": "pool"}, "spec": pool})

    def team(self, *groups, **spec):
        """Adds a team. The first is team0, and by default each has one group of one GPU."""
        self.api.create(NAMESPACES, {"metadata": {"name": f"team{len(self.tenants)}"}})
        self.wait(0.5)
        return self.tenant(*groups or [factories.group(maxReplicas=8)], kind=Team, **spec)

    def fill(self, team, count=1, gpus=1):
        """Has a team run so many more tasks, which go on until it finishes them."""
        wanted = len(team.busy) + count
        team.submit(count, gpus=gpus)
        assert self.run(30, lambda: len(team.busy) == wanted)

    def plain_pod(self, name, gpus=1, namespace="other", **spec):
        template = factories.template({GPU: gpus}, spec=spec)
        self.api.create(PODS, {"metadata": {"name": name, "namespace": namespace}} | template)
        return lambda: self.node_of(namespace, name)

    def node_of(self, namespace, pod):
        return self.api.get(PODS, namespace, pod)["spec"].get("nodeName")

    def edit_node(self, name, **spec):
        self.api.patch(NODES, None, name, {"spec": spec})

    def edit_pool(self, **spec):
        self.api.patch(POOLS, None, "pool", {"spec": spec})

    @property
    def status(self):
        return read_pool_status(self.api.get(POOLS, None, "pool"))

    def objects(self, resource, namespace=None):
        found = self.api.all_of(resource)
        return [body for body in found if namespace in (None, body["metadata"].get("namespace"))]

    def annotated(self, key):
        """Returns the names of the Pods that have an annotation."""
        pods = (body["metadata"] for body in self.objects(PODS))
        return [pod["name"] for pod in pods if key in pod.get("annotations", {})]

    def free_gpus(self):
        free = {
            n["metadata"]["name"]: int(n["status"]["allocatable"][GPU]) for n in self.objects(NODES)
        }
        for pod in self.objects(PODS):
            if pod["spec"].get("nodeName") in free:
                free[pod["spec"]["nodeName"]] -= gpus_of(pod)
        return free

    def _schedule(self):
        """Binds the oldest Pods first, each to the first node that takes it."""
        free = self.free_gpus()
        unbound = [pod for pod in self.objects(PODS) if not pod["spec"].get("nodeName")]
        unbound = [pod for pod in unbound if pod["spec"].get("schedulerName") != "absent"]
        for pod in sorted(
            unbound, key=lambda p: parse_timestamp(p["metadata"]["creationTimestamp"])
        ):
            fitting = (n for n in free if free[n] >= gpus_of(pod) and self._accepts(pod, n))
            if node := next(fitting, None):
                free[node] -= gpus_of(pod)
                self.api.update(PODS, pod_status.bound(pod, node))
            else:
                self.api.update(PODS, pod_status.unschedulable(pod, f"Insufficient {GPU}"))

    def _accepts(self, pod, name):
        node, spec = self.api.get(NODES, None, name), pod["spec"]
        tolerated = {entry.get("key") for entry in spec.get("tolerations", ())}
        taints = {taint["key"] for taint in node["spec"].get("taints", ())}
        is_selected = spec.get("nodeSelector", {}).items() <= node["metadata"]["labels"].items()
        is_open = taints <= tolerated and not node["spec"].get("unschedulable")
        return is_selected and is_open and not self.also_refuses(pod, name)

    def _note_change(self, change):
        """Runs before any team's listener, so that Ray has not yet lost a deleted Pod's work."""
        metadata = (change.old or change.new)["metadata"]
        team = next((t for t in self.tenants if t.name == metadata["namespace"]), None)
        if change.old is None and gpus_of(change.new):
            self.created[metadata["namespace"]] += 1
        if team and change.new is None and change.old["spec"].get("nodeName"):
            name, annotations = metadata["name"], metadata.get("annotations", {})
            was_busy = bool(team.ray.work.get(name))
            self.removals.append(Removal(time.time(), team.name, name, annotations, was_busy))


def gpus_of(pod):
    return int(pod["spec"]["containers"][0].get("resources", {}).get("limits", {}).get(GPU, 0))
