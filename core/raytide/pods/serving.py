"""What a Pod of a RayService shows of its part in serving requests."""

from dataclasses import dataclass

from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.protocol.serve import HEALTH_PATH

# The values of CONNECTIONS_ANNOTATION. With either, the proxy closes a connection after an answer.
CLOSE, DRAINED = "close", "drained"


@dataclass(frozen=True, slots=True, kw_only=True)
class PodServing:
    # Whether it has ray.io/serve: "true", and whether it has raytide.io/serving.
    is_labelled: bool
    is_shared: bool = False
    connections: str = ""
    # Whether its readiness probe asks Serve's proxy, which a healthy worker may well not have.
    probes_proxy: bool = False
    # The Pod's own Ready condition.
    ready: bool = False
    # Whether it has nothing but Ray to stop: no other container, and no preStop hook.
    is_only_ray: bool = False

    @property
    def can_be_endpoint(self) -> bool:
        return self.is_labelled and self.ready

    @property
    def needs_no_grace(self) -> bool:
        """Whether its grace period would only go on Ray's wait for a proxy that is idle."""
        return self.connections == DRAINED and self.is_only_ray


def read_serving(pod: Json, ray: Json, *, ready: bool) -> PodServing | None:
    """Returns None unless Raytide or KubeRay made the Pod for a RayService."""
    labels = pod["metadata"].get("labels", {})
    if keys.SERVE_LABEL not in labels:
        return None
    if all(variable["name"] != names.SERVE_VARIABLE for variable in ray.get("env", ())):
        return None
    probe = ray.get("readinessProbe", {})
    words = (probe.get("httpGet", {}).get("path", ""), *probe.get("exec", {}).get("command", ()))
    connections = pod["metadata"].get("annotations", {}).get(keys.CONNECTIONS_ANNOTATION)
    has_hook = "preStop" in ray.get("lifecycle", {})
    has_sidecar = any(c.get("restartPolicy") for c in pod["spec"].get("initContainers", ()))
    return PodServing(
        is_labelled=labels[keys.SERVE_LABEL] == "true",
        is_shared=keys.SERVING_LABEL in labels,
        connections=connections if connections in (CLOSE, DRAINED) else "",
        probes_proxy=any(HEALTH_PATH in word for word in words),
        ready=ready,
        is_only_ray=len(pod["spec"]["containers"]) == 1 and not (has_hook or has_sidecar),
    )
