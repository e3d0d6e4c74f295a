"""Kubernetes' controllers of EndpointSlices and of a ResourceQuota, and a Gateway controller."""

import itertools
from http import HTTPStatus

from raytide.kube.errors import ApiError
from raytide.meta import kinds
from raytide.meta.owners import owner_reference

GPU = "hami.io/gpu"
_GATEWAY_SECONDS = 1


class Endpoints:
    """Writes each Service's EndpointSlice after `lag`. The nodes follow after as long again."""

    def __init__(self, api, clock):
        self._api, self._clock, self._is_due, self.lag = api, clock, False, 0.4
        # By Service, the names of the Pods in its slice, and of those that connections go to.
        self.listed, self.routed = {}, {}
        self._addresses = (f"10.96.0.{number}" for number in itertools.count(1))
        api.admission_hooks.append(self._assign_address)
        api.listen(kinds.POD, self._on_change)
        api.listen(kinds.SERVICE, self._on_change)

    def _assign_address(self, resource, old, new):
        if resource == kinds.SERVICE.path(None) and old is None and "clusterIP" not in new["spec"]:
            new["spec"]["clusterIP"] = next(self._addresses)

    def _on_change(self, change):
        if not self._is_due:
            self._is_due = True
            self._clock.later(self.lag, self._sync)

    def _sync(self):
        self._is_due, api, routed = False, self._api, {}
        for service in api.all(kinds.SERVICE):
            metadata, selector = service["metadata"], service["spec"]["selector"]
            pods = api.all(kinds.POD, ",".join(map("=".join, selector.items())))
            ready = [pod["metadata"] for pod in pods if _is_ready(pod)]
            name = metadata["name"]
            routed[name] = [pod["name"] for pod in ready]
            labels = metadata.get("labels", {}) | {"kubernetes.io/service-name": name}
            owners = [owner_reference(name, metadata["uid"], "Service")]
            body = {"metadata": {"name": name, "labels": labels, "ownerReferences": owners}}
            body["endpoints"] = [
                {"conditions": {"ready": True}, "targetRef": {"uid": pod["uid"]}} for pod in ready
            ]
            if api.find(kinds.ENDPOINT_SLICE, name):
                api.edit(kinds.ENDPOINT_SLICE, name, body)
            else:
                api.add(kinds.ENDPOINT_SLICE, body)
        self.listed = routed
        self._clock.later(self.lag, setattr, self, "routed", routed)


def _is_ready(pod):
    conditions = pod.get("status", {}).get("conditions", ())
    is_ready = any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)
    return is_ready and "deletionTimestamp" not in pod["metadata"]


class Quota:
    """Counts the GPUs of all Pods, terminating ones too, and refuses a Pod beyond `hard`."""

    def __init__(self, api, kubelet):
        self._api, self._kubelet = api, kubelet
        self.hard, self.peak, self.refusals = None, 0, 0
        api.admission_hooks.append(self._admit)
        api.listen(kinds.POD, self._count)

    @property
    def used(self):
        return sum(pod.gpus for pod in self._kubelet.pods.values())

    def set(self, gpus):
        if self.hard is None:
            self._api.add(kinds.RESOURCE_QUOTA, {"metadata": {"name": "gpus"}, "spec": {}})
        self.hard = gpus
        self._count()

    def _admit(self, resource, old, new):
        if resource == kinds.POD.path(None) and old is None and self.hard is not None:
            limits = new["spec"]["containers"][0].get("resources", {}).get("limits", {})
            if (asked := int(limits.get(GPU, 0))) and self.used + asked > self.hard:
                self.refusals += 1
                raise ApiError(HTTPStatus.FORBIDDEN, f"exceeded quota: gpus, requested: {GPU}")

    def _count(self, change=None):
        self.peak = max(self.peak, self.used)
        amounts = {"hard": self.hard, "used": self.used}
        status = {part: {f"requests.{GPU}": str(n)} for part, n in amounts.items()}
        self._api.edit(kinds.RESOURCE_QUOTA, "gpus", {"status": status}, "status")


class GatewayController:
    """Accepts each Gateway and route a second after it changes, and then uses its weights."""

    def __init__(self, api, clock):
        # By Service. None while there is no route.
        self._api, self.weights = api, None
        for kind in (kinds.GATEWAY, kinds.HTTP_ROUTE, kinds.SERVICE):
            api.listen(kind, lambda change: clock.later(_GATEWAY_SECONDS, self._sync))

    def _sync(self):
        api, self.weights = self._api, None
        for gateway in api.all(kinds.GATEWAY):
            status = _conditions(gateway, Accepted=True, Programmed=True)
            api.edit(kinds.GATEWAY, gateway["metadata"]["name"], {"status": status}, "status")
        for route in api.all(kinds.HTTP_ROUTE):
            backends = route["spec"]["rules"][0]["backendRefs"]
            self.weights = {each["name"]: each["weight"] for each in backends}
            found = all(api.find(kinds.SERVICE, name) for name in self.weights)
            status = {"parents": [_conditions(route, Accepted=True, ResolvedRefs=found)]}
            api.edit(kinds.HTTP_ROUTE, route["metadata"]["name"], {"status": status}, "status")


def _conditions(body, **values):
    seen = {"observedGeneration": body["metadata"]["generation"]}
    return {"conditions": [seen | {"type": k, "status": str(v)} for k, v in values.items()]}
