"""The caches of what RayServices run on. A change queues the service that it concerns."""

from collections.abc import Collection
from typing import Any

from raytide.kube.reflector import Source
from raytide.meta import keys, kinds
from raytide.meta.owners import Owner, controller_uid
from raytide.pods.summary import Pod, read_pod
from raytide_operator.controllers.rayservice.plan.records import (
    AgentPod,
    EndpointSlice,
    read_agent_pod,
    read_endpoint_slice,
)
from raytide_operator.controllers.shared.cluster import Cluster
from raytide_operator.controllers.shared.limit_ranges import LimitRanges
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.index import Index
from raytide_operator.runtime.object_store import CachedObject, ObjectKey

OF_A_SERVICE = f"{keys.ORIGIN_KIND_LABEL}={kinds.RAY_SERVICE.name}"


class Watches:
    """Needs the RayCluster controller to be registered first, and shares its caches."""

    def __init__(self, context: Context) -> None:
        caches = self._caches = context.caches
        self._profile = context.settings.gpu_profile
        # By the cluster that their label names, and by their Service.
        self.pods, self.slices = Index[ObjectKey, Pod](), Index[ObjectKey, EndpointSlice]()
        self.agent_pods = Index[Owner, AgentPod]()
        # Those that are being deleted too, by their names.
        self.clusters = Index[Owner, Cluster]()
        # Those that Raytide has made and that have no owner, by their service's name.
        self.orphaned_clusters, self._orphans = Index[ObjectKey, str](), dict[str, ObjectKey]()
        self.limit_ranges = LimitRanges(caches)
        self._owners: dict[str, Owner] = {}
        # The RayServices that follow the clusters and Services of each name, and those names.
        self._followers, self._followed = Index[ObjectKey, Owner](), dict[Owner, frozenset[str]]()
        caches.stores[kinds.RAY_CLUSTER].listeners.append(self._on_cluster)
        caches.watch(Source(kinds.POD, labels=keys.CLUSTER_LABEL), read_pod, self._on_pod)
        caches.watch(Source(kinds.POD, labels=OF_A_SERVICE), read_agent_pod, self._on_agent_pod)
        # An EndpointSlice has the labels of its Service. Only those for requests have the second.
        labels = f"{OF_A_SERVICE},{keys.SERVE_LABEL}"
        slices = Source(kinds.ENDPOINT_SLICE, labels=labels, optional=True)
        caches.watch(slices, read_endpoint_slice, self._on_slice)

    def follow(self, service: Owner, names: Collection[str]) -> None:
        """Has the service queued when the Pods or endpoints of just these names change."""
        before = self._followed.pop(service, frozenset())
        for name in before.difference(names):
            self._followers.discard(ObjectKey(service.namespace, name), service.uid)
        for name in names:
            self._followers.put(ObjectKey(service.namespace, name), service.uid, service)
        if names:
            self._followed[service] = frozenset(names)

    def has_our_cluster(self, service: CachedObject[Any]) -> bool:
        """Whether Raytide has run a service of this name, even if a restore lost its status."""
        owned = self.clusters[service.owner].values()
        is_marked = any(each.has_annotation(keys.SERVICE_UID_ANNOTATION) for each in owned)
        return is_marked or bool(self.orphaned_clusters[service.key])

    def _on_cluster(self, cached: CachedObject[Any]) -> None:
        metadata = cached.body["metadata"]
        if before := self._owners.pop(cached.uid, None):
            self.clusters.discard(before, cached.key.name)
            self._queue(before)
        if service := self._orphans.pop(cached.uid, None):
            self.orphaned_clusters.discard(service, cached.key.name)
        labels = metadata.get("labels", {})
        if cached.gone or labels.get(keys.ORIGIN_KIND_LABEL) != kinds.RAY_SERVICE.name:
            return
        if uid := controller_uid(metadata):
            owner = self._owners[cached.uid] = Owner(cached.key.namespace, uid)
            self.clusters.put(owner, cached.key.name, Cluster(cached.body, self._profile))
            self._queue(owner)
        elif keys.SERVICE_UID_ANNOTATION in metadata.get("annotations", {}):
            service = ObjectKey(cached.key.namespace, labels.get(keys.ORIGIN_NAME_LABEL, ""))
            if "deletionTimestamp" not in metadata:
                self._orphans[cached.uid] = service
                self.orphaned_clusters.put(service, cached.key.name, cached.uid)

    def _on_pod(self, old: Pod | None, new: Pod | None) -> None:
        if old and old.serving:
            self.pods.discard(ObjectKey(old.namespace, old.cluster), old.uid)
        if new and new.serving and new.owner_uid:
            self.pods.put(ObjectKey(new.namespace, new.cluster), new.uid, new)
        for pod in (pod for pod in (old, new) if pod and pod.serving):
            self._queue_followers(ObjectKey(pod.namespace, pod.cluster))

    def _on_agent_pod(self, old: AgentPod | None, new: AgentPod | None) -> None:
        if old:
            self.agent_pods.discard(old.owner, old.pod.uid)
            self._queue(old.owner)
        if new:
            self.agent_pods.put(new.owner, new.pod.uid, new)
            self._queue(new.owner)

    def _on_slice(self, old: EndpointSlice | None, new: EndpointSlice | None) -> None:
        if old:
            self.slices.discard(ObjectKey(old.namespace, old.service), old.uid)
        if new:
            self.slices.put(ObjectKey(new.namespace, new.service), new.uid, new)
        for each in filter(None, (old, new)):
            self._queue_followers(ObjectKey(each.namespace, each.service))

    def _queue_followers(self, key: ObjectKey) -> None:
        for owner in self._followers[key].values():
            self._queue(owner)

    def _queue(self, owner: Owner) -> None:
        if service := self._caches.stores[kinds.RAY_SERVICE].find(owner):
            self._caches.queues[kinds.RAY_SERVICE].add(service.key)
