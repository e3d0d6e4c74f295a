"""What the operator keeps of a RayService's EndpointSlices, and of its agents' Pods."""

from dataclasses import dataclass

from raytide.meta import keys
from raytide.meta.base import Json
from raytide.meta.limits import shortened
from raytide.meta.owners import Owner, controller_uid
from raytide.pods.summary import Pod, read_pod

_SERVICE_LABEL = "kubernetes.io/service-name"


@dataclass(frozen=True, slots=True, kw_only=True)
class EndpointSlice:
    uid: str
    namespace: str
    service: str
    # The UIDs of the Pods that get requests.
    ready: frozenset[str]


def read_endpoint_slice(body: Json) -> EndpointSlice:
    metadata = body["metadata"]
    ready = (
        each for each in body.get("endpoints") or () if each.get("conditions", {}).get("ready")
    )
    return EndpointSlice(
        uid=metadata["uid"],
        namespace=metadata["namespace"],
        service=metadata.get("labels", {}).get(_SERVICE_LABEL, ""),
        ready=frozenset(shortened(each.get("targetRef", {}).get("uid", "")) for each in ready),
    )


@dataclass(frozen=True, slots=True)
class AgentPod:
    owner: Owner
    cluster: str
    pod: Pod


def read_agent_pod(body: Json) -> AgentPod:
    metadata = body["metadata"]
    owner = Owner(metadata["namespace"], controller_uid(metadata))
    return AgentPod(owner, metadata.get("labels", {}).get(keys.AGENT_LABEL, ""), read_pod(body))
