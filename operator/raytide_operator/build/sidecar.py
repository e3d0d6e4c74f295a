"""The autoscaler's container in the head Pod."""

import itertools
from pathlib import PurePosixPath

from raytide.api import names, quantity
from raytide.api.base import Json
from raytide.api.ports import ports_of
from raytide.api.resources import container_amounts
from raytide_operator.build import access
from raytide_operator.build.blueprint import Blueprint, copied
from raytide_operator.build.environment import cluster_identity
from raytide_operator.build.variables import from_field, plain

_PORT_NAME = "raytide-metrics"
_PREFERRED_PORT = 8089
_LIMITS = {"cpu": "500m", "memory": "512Mi"}
_REQUESTS = {"cpu": "50m", "memory": "128Mi"}
_UNPRIVILEGED_USER = 65532


def add_sidecar(pod: Json, blueprint: Blueprint) -> None:
    spec, cluster = pod["spec"], blueprint.cluster
    spec["containers"].append(_container(spec, blueprint))
    access.add_credential(spec, cluster)
    present = {secret["name"] for secret in spec.get("imagePullSecrets", ())}
    for name in blueprint.settings.sidecar_pull_secrets:
        if name not in present:
            spec.setdefault("imagePullSecrets", []).append({"name": name})
    if spec.get("restartPolicy") == "Never":
        # The sidecar has to come back after a crash. Ray's exit still ends the Pod.
        spec["restartPolicy"] = "OnFailure"
        pod["metadata"]["annotations"][names.REPLACE_ON_EXIT_ANNOTATION] = "true"


def _container(pod_spec: Json, blueprint: Blueprint) -> Json:
    options, settings = blueprint.cluster.autoscaler_options, blueprint.settings
    port = _free_port(pod_spec, blueprint)
    credentials = _ray_credentials(pod_spec["containers"][0])
    env = [
        *cluster_identity(),
        from_field("RAY_HEAD_POD_NAME", "metadata.name"),
        from_field("RAYTIDE_GCS_HOST", "status.podIP"),
        plain("RAYTIDE_GCS_PORT", ports_of(blueprint.cluster.head).gcs),
        plain("RAYTIDE_LISTEN_PORT", port),
        *credentials,
        *options.env,
    ]
    mounts = [
        access.CREDENTIAL_MOUNT,
        *_mounts_of(credentials, pod_spec["containers"][0]),
        *options.volume_mounts,
    ]
    container = {
        "name": names.SIDECAR_CONTAINER,
        "image": options.sidecar_image or settings.sidecar_image,
        "imagePullPolicy": options.image_pull_policy or settings.sidecar_pull_policy,
        "command": ["raytide-autoscaler"],
        "env": list({entry["name"]: entry for entry in env}.values()),
        "envFrom": options.env_from or None,
        "volumeMounts": list({mount["mountPath"]: mount for mount in mounts}.values()),
        "ports": [{"name": _PORT_NAME, "containerPort": port}],
        "resources": options.resources or _resources(pod_spec),
        "securityContext": options.security_context or _security_context(pod_spec),
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "readinessProbe": _probe("/readyz", port, period=1, failures=10),
        "livenessProbe": _probe("/healthz", port, period=10, failures=6),
    }
    result: Json = copied(container)
    return result


def _ray_credentials(ray: Json) -> list[Json]:
    """The sidecar reaches the GCS with the same token and certificates as Ray."""
    prefixes = ("RAY_AUTH_", "RAY_TLS_", "RAY_USE_TLS")
    return [entry for entry in ray["env"] if entry["name"].startswith(prefixes)]


def _mounts_of(credentials: list[Json], ray: Json) -> list[Json]:
    paths = [PurePosixPath(entry.get("value", "")) for entry in credentials]
    return [
        mount | {"readOnly": True}
        for mount in ray.get("volumeMounts", ())
        if any(path.is_relative_to(mount["mountPath"]) for path in paths)
    ]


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
