"""The container of Raytide's autoscaler."""

import itertools

from raytide.api import names, quantity
from raytide.api.base import Json
from raytide.api.demand_period import demand_period
from raytide.api.gpu_profiles import DEFAULT_PROFILE
from raytide.api.ports import ports_of
from raytide.api.resources import container_amounts
from raytide.build import own_image
from raytide.build.blueprint import Blueprint
from raytide.build.variables import from_field, plain

PORT_NAME = "raytide-metrics"
_PREFERRED_PORT = 8089
_LIMITS = {"cpu": "500m", "memory": "512Mi"}
_REQUESTS = {"cpu": "50m", "memory": "128Mi"}
_RAY_IMAGES_USER = 1000


def own_sidecar(pod_spec: Json, blueprint: Blueprint) -> Json:
    """The fields in which it differs from Ray's."""
    chosen = blueprint.cluster.autoscaler_options
    usual = own_image.container_fields(pod_spec, blueprint)
    port, profile = _free_port(pod_spec, blueprint), blueprint.options.gpu_profile
    return {
        "image": chosen.sidecar_image or usual["image"],
        "imagePullPolicy": chosen.image_pull_policy or usual["imagePullPolicy"],
        "command": [names.SIDECAR_PROGRAM],
        "env": [
            from_field("RAYTIDE_GCS_HOST", "status.podIP"),
            plain("RAYTIDE_GCS_PORT", ports_of(blueprint.cluster.head).gcs),
            plain("RAYTIDE_LISTEN_PORT", port),
            plain("RAYTIDE_DEMAND_PERIOD_MS", demand_period(blueprint.cluster)),
            *(
                []
                if profile == DEFAULT_PROFILE
                else [plain("RAYTIDE_GPU_PROFILE", profile.as_text())]
            ),
        ],
        "volumeMounts": [],
        "ports": [{"name": PORT_NAME, "containerPort": port}],
        "resources": _resources(pod_spec),
        "securityContext": usual["securityContext"] | _as_owner_of_key(pod_spec, blueprint),
        "readinessProbe": _probe("/readyz", port, period=1, failures=4),
        "livenessProbe": _probe("/healthz", port, period=10, failures=6),
    }


def _free_port(pod_spec: Json, blueprint: Blueprint) -> int:
    taken = {p["containerPort"] for c in pod_spec["containers"] for p in c.get("ports", ())}
    taken |= set(vars(ports_of(blueprint.cluster.head)).values())
    return next(port for port in itertools.count(_PREFERRED_PORT) if port not in taken)


def _resources(pod_spec: Json) -> Json:
    # One container below its limits would cost the head its Guaranteed class.
    guaranteed = all(map(_is_guaranteed, pod_spec["containers"]))
    return {"requests": _LIMITS if guaranteed else _REQUESTS, "limits": _LIMITS}


def _is_guaranteed(container: Json) -> bool:
    limits = container_amounts(container, "limits")
    requests = limits | container_amounts(container, "requests")
    return all(
        name in limits and quantity.parse(limits[name]) == quantity.parse(requests[name])
        for name in ("cpu", "memory")
    )


def _as_owner_of_key(pod_spec: Json, blueprint: Blueprint) -> Json:
    """A key that the template makes for Ray is often readable by Ray's user alone."""
    if "RAY_TLS_SERVER_KEY" not in blueprint.cluster.head.ray_env:
        return {}
    contexts = (pod_spec["containers"][0], pod_spec)
    users = (part.get("securityContext", {}).get("runAsUser") for part in contexts)
    user = next((user for user in users if user is not None), _RAY_IMAGES_USER)
    return {"runAsUser": user} if user else {}


def _probe(path: str, port: int, *, period: int, failures: int) -> Json:
    return {
        "httpGet": {"path": path, "port": port},
        "periodSeconds": period,
        "timeoutSeconds": 3,
        "failureThreshold": failures,
    }
