"""An API server with finalizers and grace periods, and the garbage collector beside it."""

import time
from collections import defaultdict

from raytide.kube.errors import ApiError
from raytide.meta import kinds
from raytide.meta.times import timestamp
from tests.simulation.api_server import ApiServer, Selection, check_preconditions

NAMESPACE = "team"
GRACE_SECONDS, _COLLECTION_SECONDS = 30, 0.1


class DeletingApiServer(ApiServer):
    """Keeps a deleted object while it has a finalizer, and a Pod until its kubelet removes it."""

    def __init__(self, clock):
        super().__init__()
        self._clock = clock
        # The resource and name of each object by its UID, and the UIDs of each one's dependents.
        self._places, self._dependents = {}, defaultdict(dict)

    def find(self, kind, name):
        try:
            return self.get(kind.path(None), NAMESPACE, name)
        except ApiError:
            return None

    def all(self, kind, labels=""):
        return self.list(kind.path(None), Selection(NAMESPACE, labels))

    def listen(self, kind, listener):
        self.listeners[kind.path(None)].append(listener)

    def add(self, kind, body):
        metadata = body["metadata"] | {"namespace": NAMESPACE}
        typed = {"apiVersion": kind.api_version, "kind": kind.name}
        return self.create(kind.path(None), typed | body | {"metadata": metadata})

    def edit(self, kind, name, patch, subresource=None):
        """Patches an object, if it exists."""
        if self.find(kind, name):
            self.patch(kind.path(None), NAMESPACE, name, patch, subresource=subresource)

    def discard(self, kind, name):
        """Deletes an object, if it exists."""
        if self.find(kind, name):
            self.delete(kind.path(None), NAMESPACE, name)

    def discard_leaving_orphans(self, kind, name):
        """Deletes an object as `kubectl delete --cascade=orphan` does."""

        def finalizers():
            return self.find(kind, name)["metadata"].get("finalizers", [])

        def release(owner):
            for uid in (uid for uid in self._dependents.pop(owner, ()) if uid in self._places):
                self.patch(*self._places[uid], {"metadata": {"ownerReferences": None}})
            others = [each for each in finalizers() if each != "orphan"]
            self.edit(kind, name, {"metadata": {"finalizers": others}})

        self.edit(kind, name, {"metadata": {"finalizers": [*finalizers(), "orphan"]}})
        self.discard(kind, name)
        self._clock.later(1, release, self.find(kind, name)["metadata"]["uid"])

    def remove_pod(self, name):
        """Deletes a Pod with no grace period."""
        super().delete(kinds.POD.path(None), NAMESPACE, name)

    def delete(self, resource, namespace, name, preconditions=None, grace=None):
        old = self.get(resource, namespace, name)
        check_preconditions(old, preconditions or {})
        grace = (grace or GRACE_SECONDS) if _has_grace_period(old) else 0
        if not (grace or old["metadata"].get("finalizers")):
            return super().delete(resource, namespace, name)
        marks = {"deletionTimestamp": timestamp(time.time() + grace)}
        marks["deletionGracePeriodSeconds"] = grace
        return super().update(resource, old | {"metadata": marks | old["metadata"]})

    def update(self, resource, new):
        new = super().update(resource, new)
        metadata, is_pod = new["metadata"], resource == kinds.POD.path(None)
        if "deletionTimestamp" in metadata and not (is_pod or metadata.get("finalizers")):
            super().delete(resource, metadata["namespace"], metadata["name"])
        return new

    def _commit(self, resource, key, old, new):
        metadata = (new or old)["metadata"]
        uid = metadata["uid"]
        if new is None:
            del self._places[uid]
            self._clock.later(_COLLECTION_SECONDS, self._collect, uid)
        elif old is None:
            self._places[uid] = resource, *key
            for owner in metadata.get("ownerReferences", ()):
                self._dependents[owner["uid"]][uid] = None
                if owner["uid"] not in self._places:
                    self._clock.later(_COLLECTION_SECONDS, self._collect, owner["uid"])
        super()._commit(resource, key, old, new)

    def _collect(self, owner):
        for uid in self._dependents.pop(owner, ()):
            if uid in self._places:
                self.delete(*self._places[uid])


def _has_grace_period(body):
    has_ended = body.get("status", {}).get("phase") in ("Succeeded", "Failed")
    return body.get("kind") == "Pod" and "nodeName" in body["spec"] and not has_ended
