"""The container of Raytide's autoscaler."""

import itertools

from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE
from raytide.build import raytide_image
from raytide.build.blueprint import Blueprint
from raytide.build.container.variables import from_field, plain
from raytide.build.ray_container.probes import STARTUP_SECONDS
from raytide.meta import names, quantity
from raytide.meta.base import Json
from raytide.rayconfig.ports import DEFAULT_GCS, ports_of
from raytide.rayconfig.resources import container_amounts

PORT_NAME = "raytide-metrics"
_PORT_VARIABLE = "RAYTIDE_LISTEN_PORT"
_PREFERRED_PORT = 8089
# Above Ray's worker ports, Kubernetes' node ports and those that Linux hands out by itself.
_HOST_PORTS = range(61_000, 65_500)
_LIMITS = {"cpu": "500m", "memory": "512Mi"}
_REQUESTS = {"cpu": "50m", "memory": "128Mi"}
_RAY_IMAGE_USER = 1000


def raytide_sidecar(pod_spec: Json, blueprint: Blueprint) -> Json:
    """Returns the container fields that are specific to Raytide's autoscaler."""
    chosen = blueprint.cluster.autoscaler_options
    defaults = raytide_image.container_fields(pod_spec, blueprint.options)
    port, profile = _listen_port(pod_spec, blueprint), blueprint.options.gpu_profile
    has_profile = profile != DEFAULT_PROFILE
    head = blueprint.cluster.head
    # One container below its limits would cost the head its Guaranteed class.
    guaranteed = all(map(is_guaranteed, pod_spec["containers"]))
    return {
        "image": chosen.sidecar_image or defaults["image"],
        "imagePullPolicy": chosen.image_pull_policy or defaults["imagePullPolicy"],
        "command": [names.SIDECAR_PROGRAM],
        "env": [
            from_field("RAYTIDE_GCS_HOST", "status.podIP"),
            plain("RAYTIDE_GCS_PORT", ports_of(blueprint.cluster.head).gcs),
            plain(_PORT_VARIABLE, port),
            *(plain(name, "") for name in raytide_image.RAY_IMAGE_VARIABLES if head.has_env_from),
            *([plain("RAYTIDE_GPU_PROFILE", profile.as_text())] if has_profile else []),
        ],
        "volumeMounts": [],
        "ports": [{"name": PORT_NAME, "containerPort": port}],
        "resources": blueprint.resources(_LIMITS, _LIMITS if guaranteed else _REQUESTS),
        "securityContext": defaults["securityContext"] | _run_as_key_owner(pod_spec, blueprint),
        # Only this one is frequent, since a probe costs the sidecar as much as a poll of Ray.
        "startupProbe": _http_probe("/readyz", port, period=1, failures=STARTUP_SECONDS),
        "readinessProbe": _http_probe("/readyz", port, period=5, failures=2),
        "livenessProbe": _http_probe("/healthz", port, period=10, failures=6),
    }


def _listen_port(pod_spec: Json, blueprint: Blueprint) -> int:
    """Picks the sidecar's port. On the host's network it follows the GCS port, to avoid clashes."""
    chosen = {v["name"]: v.get("value") for v in blueprint.cluster.autoscaler_options.env}
    if port := quantity.whole_number(chosen.get(_PORT_VARIABLE)):
        return port
    gcs = ports_of(blueprint.cluster.head).gcs
    shares_network = pod_spec.get("hostNetwork") and gcs != DEFAULT_GCS
    first = _HOST_PORTS[gcs % len(_HOST_PORTS)] if shares_network else _PREFERRED_PORT
    taken = {p["containerPort"] for c in pod_spec["containers"] for p in c.get("ports", ())}
    taken |= set(vars(ports_of(blueprint.cluster.head)).values())
    return next(port for port in itertools.count(first) if port not in taken)


def is_guaranteed(container: Json) -> bool:
    limits = container_amounts(container, "limits")
    requests = limits | container_amounts(container, "requests")
    return all(
        name in limits and quantity.parse(limits[name]) == quantity.parse(requests[name])
        for name in ("cpu", "memory")
    )


def _run_as_key_owner(pod_spec: Json, blueprint: Blueprint) -> Json:
    """Returns `runAsUser` for Ray's user if the template has a TLS key, which only it may read."""
    if "RAY_TLS_SERVER_KEY" not in blueprint.cluster.head.ray_env:
        return {}
    contexts = (pod_spec["containers"][0], pod_spec)
    users = (part.get("securityContext", {}).get("runAsUser") for part in contexts)
    user = next((user for user in users if user is not None), _RAY_IMAGE_USER)
    return {"runAsUser": user} if user else {}


def _http_probe(path: str, port: int, *, period: int, failures: int) -> Json:
    timing = {"periodSeconds": period, "timeoutSeconds": 3, "failureThreshold": failures}
    return {"httpGet": {"path": path, "port": port}, **timing}
