"""The real operator and agents, between models of Kubernetes and of Ray's jobs, on virtual time."""

import math

from raytide.api.rayjob.status import Deployment, read_job_status
from raytide.meta import keys, kinds
from raytide_operator.controllers.rayjob.controller import RayJobController
from tests import factories
from tests.simulation.namespace_world import NamespaceWorld
from tests.simulation.rayjobs import containers
from tests.simulation.rayjobs.job_controller import JobController
from tests.simulation.rayjobs.kills import KILLS
from tests.simulation.rayjobs.ray_jobs import Ray

# What an entrypoint does: its seconds, and its result.
SUCCEEDS, FAILS, NEVER_ENDS = (4, "SUCCEEDED"), (4, "FAILED"), (math.inf, None)
REDIS = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}
SHARED = "shared"
ON_SHARED = {"clusterSelector": {keys.CLUSTER_LABEL: SHARED}}


def cluster_spec(workers=1, *, gpus=1, **fields):
    group = factories.group(gpus=gpus, replicas=workers, maxReplicas=workers)
    return factories.manifest(group, **fields)["spec"]


class Job:
    """One RayJob, as its user sees it, with all that has happened to it."""

    def __init__(self, world, name, entrypoints):
        self.world, self.name, self.entrypoints = world, name, entrypoints
        # The last body, each status with its time, and each start of the entrypoint.
        self.body, self.history, self.runs = None, [], []
        self.exists = True

    @property
    def status(self):
        return self.history[-1][1]

    @property
    def state(self):
        return self.status.state

    @property
    def is_deleted(self):
        return not self.exists or "deletionTimestamp" in self.body["metadata"]

    @property
    def is_over(self):
        return self.state in Deployment.FINISHED or not self.exists

    @property
    def is_running(self):
        """Whether the entrypoint runs, and the status says so."""
        return self.status.job_status == "RUNNING" and any(run.is_running for run in self.runs)

    @property
    def cluster(self):
        return self.world.api.find(kinds.RAY_CLUSTER, self.status.ray_cluster_name)

    @property
    def ray(self):
        return self.world.rays.get(self.status.ray_cluster_name)

    @property
    def logs(self):
        """What each of its submitters and agents has printed."""
        clusters = {status.ray_cluster_name for _, status in self.history}
        return [
            bytes(container.log)
            for pod in self.world.kubelet.history
            if pod.labels.get(keys.ORIGIN_NAME_LABEL) == self.name
            or pod.labels.get(keys.CLUSTER_LABEL) in clusters
            for container in pod.containers
        ]

    def pods(self, node_type):
        """Returns the heads or the workers of its present cluster."""
        pods, cluster = self.world.kubelet.pods.values(), self.status.ray_cluster_name
        return [
            p for p in pods if p.node_type == node_type and p.labels[keys.CLUSTER_LABEL] == cluster
        ]

    def entered(self, state):
        """Returns when it first had this state."""
        return next(at for at, status in self.history if status.state == state)

    def edit(self, **spec):
        self.world.api.edit(kinds.RAY_JOB, self.name, {"spec": spec})

    def delete(self):
        self.world.api.discard(kinds.RAY_JOB, self.name)

    def wait(self, until=lambda: False, seconds=900):
        """Runs the world until something holds, or the job is over."""
        found = self.world.run(seconds, lambda: self.is_over or until())
        assert found, f"no end: {self.name} stays {self.state}: {self.status.message}"
        return self

    def wait_until_running(self):
        return self.wait(lambda: self.is_running)


class JobWorld(NamespaceWorld):
    controller, kills, pruned = RayJobController, KILLS, ("conditions", "crdRevision")

    def __init__(self, faults=None, **options):
        super().__init__(containers.program_of, faults, **{"ray_jobs": "always"} | options)
        self.job_controller, self.jobs = JobController(self.api, self.clock), {}
        # Each is called with a Submission whose entrypoint starts.
        self.start_listeners = []
        # Given a Pod, returns how long its Ray takes to end after SIGTERM.
        self.stop_seconds = lambda pod: 1
        self.api.listen(kinds.RAY_JOB, self._on_job)
        self.api.listen(kinds.RAY_CLUSTER, self._on_cluster)
        self.start_operator()

    def add_job(self, *entrypoints, name="train", metadata=None, status=None, **spec):
        """Applies a RayJob. Its runs do as `entrypoints` say in turn, and then as the last."""
        job = self.jobs[name] = Job(self, name, entrypoints or (SUCCEEDS,))
        own = {} if "clusterSelector" in spec else {"rayClusterSpec": cluster_spec()}
        body = {"metadata": {"name": name, **(metadata or {})}}
        body |= {"spec": {"entrypoint": name} | own | spec} | ({"status": status} if status else {})
        self.api.add(kinds.RAY_JOB, body)
        return job

    def add_shared_cluster(self, **fields):
        body = {"metadata": {"name": SHARED}, "spec": cluster_spec(**fields)}
        return self.api.add(kinds.RAY_CLUSTER, body)

    def running(self, *roles):
        """Returns the running containers that have one of these roles."""
        found = (each for pod in self.kubelet.pods.values() for each in pod.containers)
        return [each for each in found if each.is_running and containers.role_of(each) in roles]

    def _on_job(self, change):
        job = self.jobs[(change.new or change.old)["metadata"]["name"]]
        job.body, job.exists = change.new or change.old, change.new is not None
        if change.new and (not change.old or change.old.get("status") != change.new.get("status")):
            job.history.append((self.clock.now, read_job_status(change.new)))

    def _on_cluster(self, change):
        if change.old is None:
            name = change.new["metadata"]["name"]
            tolerant = "gcsFaultToleranceOptions" in change.new["spec"]
            ray = Ray(self.clock, name, self._start_entrypoint, fault_tolerant=tolerant)
            self.rays.setdefault(name, ray)

    def _start_entrypoint(self, run):
        job = self.jobs[run.job]
        for listener in self.start_listeners:
            listener(run)
        job.runs.append(run)
        return job.entrypoints[min(len(job.runs), len(job.entrypoints)) - 1]
