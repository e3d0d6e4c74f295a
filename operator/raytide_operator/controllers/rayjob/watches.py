"""The caches of what RayJobs run on and run with. A change queues the jobs that it concerns."""

from typing import Any

from raytide.kube.reflector import Source
from raytide.meta import keys, kinds
from raytide.meta.owners import Owner, controller_uid
from raytide.pods.summary import Pod, read_pod
from raytide_operator.controllers.rayjob.plan.records import (
    JobPod,
    Submitter,
    read_job_pod,
    read_submitter,
)
from raytide_operator.controllers.shared.cluster import Cluster
from raytide_operator.controllers.shared.limit_ranges import LimitRanges
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.index import Index
from raytide_operator.runtime.object_store import CachedObject, ObjectKey

OF_A_JOB = f"{keys.ORIGIN_KIND_LABEL}={kinds.RAY_JOB.name}"


class Watches:
    """Needs the RayCluster controller to be registered first, and shares its caches."""

    def __init__(self, context: Context) -> None:
        caches = self._caches = context.caches
        self._profile = context.settings.gpu_profile
        # By the cluster that their label names, and by the RayJob that theirs does.
        self.cluster_pods, self.job_pods = Index[ObjectKey, Pod](), Index[ObjectKey, JobPod]()
        self.submitters = Index[Owner, Submitter]()
        # The UID of each RayCluster that a RayJob owns and has yet to delete, by its name.
        self.owned_clusters = Index[Owner, str]()
        self._owners: dict[str, Owner] = {}
        # The RayJobs that use each cluster, and the cluster that each RayJob uses.
        self._users, self._uses = Index[ObjectKey, ObjectKey](), dict[Owner, ObjectKey]()
        self._clusters: dict[ObjectKey, Cluster] = {}
        self.limit_ranges = LimitRanges(caches)
        caches.stores[kinds.RAY_CLUSTER].listeners.append(self._on_cluster)
        caches.watch(Source(kinds.POD, labels=keys.CLUSTER_LABEL), read_pod, self._on_cluster_pod)
        jobs = Source(kinds.JOB, labels=OF_A_JOB, optional=True)
        caches.watch(jobs, read_submitter, self._on_submitter)
        caches.watch(Source(kinds.POD, labels=OF_A_JOB), read_job_pod, self._on_job_pod)

    def follow(self, job: CachedObject[Any], cluster: ObjectKey) -> None:
        """Has the job queued whenever this cluster changes, instead of any earlier one."""
        if self._uses.get(job.owner) != cluster:
            self.forget(job.owner)
            self._uses[job.owner] = cluster
            self._users.put(cluster, job.uid, job.key)

    def forget(self, job: Owner) -> None:
        if cluster := self._uses.pop(job, None):
            self._users.discard(cluster, job.uid)
            self._clusters.pop(cluster, None)

    def cluster(self, key: ObjectKey) -> Cluster | None:
        """Returns a cluster if the cache has all of it. Jobs that share one share its parse."""
        cached = self._caches.stores[kinds.RAY_CLUSTER].get(key)
        if cached is None or cached.is_stub:
            return None
        if key not in self._clusters:
            self._clusters[key] = Cluster(cached.body, self._profile)
        return self._clusters[key]

    def _on_cluster(self, cached: CachedObject[Any]) -> None:
        key, metadata = cached.key, cached.body["metadata"]
        self._clusters.pop(key, None)
        if before := self._owners.pop(cached.uid, None):
            self.owned_clusters.discard(before, key.name)
        is_staying = not cached.gone and "deletionTimestamp" not in metadata
        if is_staying and (uid := controller_uid(metadata)):
            owner = self._owners[cached.uid] = Owner(key.namespace, uid)
            self.owned_clusters.put(owner, key.name, cached.uid)
            self._queue_owner(owner)
        self._queue_users(key)

    def _on_cluster_pod(self, old: Pod | None, new: Pod | None) -> None:
        if old:
            self.cluster_pods.discard(ObjectKey(old.namespace, old.cluster), old.uid)
        if new and new.owner_uid:
            self.cluster_pods.put(ObjectKey(new.namespace, new.cluster), new.uid, new)
        # Any other change of a worker that matters also changes its cluster's status.
        for pod in filter(None, (old, new)):
            if pod.is_head or new is None or new.terminating or new.problem:
                self._queue_users(ObjectKey(pod.namespace, pod.cluster))

    def _on_submitter(self, old: Submitter | None, new: Submitter | None) -> None:
        if old:
            self.submitters.discard(old.owner, old.name)
            self._queue_owner(old.owner)
        if new:
            self.submitters.put(new.owner, new.name, new)
            self._queue_owner(new.owner)

    def _on_job_pod(self, old: JobPod | None, new: JobPod | None) -> None:
        if old:
            self.job_pods.discard(ObjectKey(old.namespace, old.job), old.uid)
        if new:
            self.job_pods.put(ObjectKey(new.namespace, new.job), new.uid, new)
        for pod in filter(None, (old, new)):
            self._caches.queues[kinds.RAY_JOB].add(ObjectKey(pod.namespace, pod.job))

    def _queue_owner(self, owner: Owner) -> None:
        if job := self._caches.stores[kinds.RAY_JOB].find(owner):
            self._caches.queues[kinds.RAY_JOB].add(job.key)

    def _queue_users(self, cluster: ObjectKey) -> None:
        for job in self._users[cluster].values():
            self._caches.queues[kinds.RAY_JOB].add(job)
