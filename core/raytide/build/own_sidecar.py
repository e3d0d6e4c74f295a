"""The container of Raytide's autoscaler."""

import itertools

from raytide.api import names, quantity
from raytide.api.base import Json
from raytide.api.gpu_profiles import DEFAULT_PROFILE
from raytide.api.ports import ports_of
from raytide.api.resources import container_amounts
from raytide.build.blueprint import Blueprint
from raytide.build.variables import from_field, plain

PORT_NAME = "raytide-metrics"
_PREFERRED_PORT = 8089
_LIMITS = {"cpu": "500m", "memory": "512Mi"}
_REQUESTS = {"cpu": "50m", "memory": "128Mi"}
_UNPRIVILEGED_USER = 65532


def own_sidecar(pod_spec: Json, blueprint: Blueprint) -> Json:
    """The fields in which it differs from Ray's."""
    chosen, defaults = blueprint.cluster.autoscaler_options, blueprint.options
    port, profile = _free_port(pod_spec, blueprint), defaults.gpu_profile
    return {
        "image": chosen.sidecar_image or defaults.sidecar_image,
        "imagePullPolicy": chosen.image_pull_policy or defaults.sidecar_pull_policy,
        "command": [names.SIDECAR_PROGRAM],
        "env": [
            from_field("RAYTIDE_GCS_HOST", "status.podIP"),
            plain("RAYTIDE_GCS_PORT", ports_of(blueprint.cluster.head).gcs),
            plain("RAYTIDE_LISTEN_PORT", port),
            *(
                []
                if profile == DEFAULT_PROFILE
                else [plain("RAYTIDE_GPU_PROFILE", profile.as_text())]
            ),
        ],
        "volumeMounts": [],
        "ports": [{"name": PORT_NAME, "containerPort": port}],
        "resources": _resources(pod_spec),
        "securityContext": _security_context(pod_spec),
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


def _security_context(pod_spec: Json) -> Json:
    context = {
        "runAsNonRoot": True,
        "readOnlyRootFilesystem": True,
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "seccompProfile": {"type": "RuntimeDefault"},
    }
    inherits_root = pod_spec.get("securityContext", {}).get("runAsUser") == 0
    return context | ({"runAsUser": _UNPRIVILEGED_USER} if inherits_root else {})


def _probe(path: str, port: int, *, period: int, failures: int) -> Json:
    return {
        "httpGet": {"path": path, "port": port},
        "periodSeconds": period,
        "timeoutSeconds": 3,
        "failureThreshold": failures,
    }
