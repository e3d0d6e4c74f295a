"""Adds an autoscaler container, Raytide's or Ray's, to the head Pod."""

from raytide.build import auth, raytide_image
from raytide.build.blueprint import Blueprint
from raytide.build.container import env_defaults
from raytide.build.container.variables import add_mount_env, enforce, from_field, plain
from raytide.build.container.volumes import share_logs
from raytide.build.ray_container import command
from raytide.build.ray_container.environment import cluster_name_env
from raytide.build.sidecar import rbac
from raytide.build.sidecar.raytide import raytide_sidecar
from raytide.meta import names
from raytide.meta.base import Json, copy_without_nulls
from raytide.rayconfig.ports import DEFAULT_GCS, ports_of


def add_sidecar(pod: Json, blueprint: Blueprint) -> None:
    spec, cluster = pod["spec"], blueprint.cluster
    # Raytide's autoscaler needs no log volume, but manifests written for KubeRay count on one.
    logs = share_logs(spec, cluster)
    if cluster.uses_rays_autoscaler:
        container = _ray_sidecar(spec, blueprint, logs)
    else:
        container = raytide_sidecar(spec, blueprint)
        raytide_image.add_pull_secrets(spec, blueprint.options)
    spec["containers"].append(_with_common_fields(container, spec["containers"][0], blueprint))
    rbac.add_credential(spec, blueprint)


def _ray_sidecar(pod_spec: Json, blueprint: Blueprint, logs: Json) -> Json:
    """Returns the container fields that are specific to Ray's autoscaler."""
    options, ray = blueprint.cluster.autoscaler_options, pod_spec["containers"][0]
    start = (
        "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) "
        "--cluster-namespace $(RAY_CLUSTER_NAMESPACE)"
    )
    port = ports_of(blueprint.cluster.head).gcs
    if port != DEFAULT_GCS:
        start += f" --gcs-address 127.0.0.1:{port}"
    return {
        "image": options.image or ray.get("image"),
        "imagePullPolicy": options.image_pull_policy or "IfNotPresent",
        "command": options.command or list(command.SHELL),
        "args": options.args or [start],
        "env": [plain("KUBERAY_CRD_VER", "v1"), plain("KUBERAY_GEN_AUTOSCALER_START_CMD", start)],
        "volumeMounts": [logs],
        "resources": blueprint.resources({"cpu": "500m", "memory": "512Mi"}),
    }


def _with_common_fields(container: Json, ray: Json, blueprint: Blueprint) -> Json:
    """Returns the container with what both autoscalers get: credentials and autoscalerOptions."""
    options = blueprint.cluster.autoscaler_options
    identity = (*cluster_name_env(), from_field("RAY_HEAD_POD_NAME", "metadata.name"))
    mounts = (rbac.CREDENTIAL_MOUNT, *container["volumeMounts"], *options.volume_mounts)
    common = {
        "env": [*identity, *container["env"]],
        "envFrom": [*_head_env_from(ray, blueprint), *options.env_from] or None,
        "volumeMounts": list({mount["mountPath"]: mount for mount in mounts}.values()),
        "resources": options.resources or container["resources"],
        "securityContext": options.security_context or container.get("securityContext"),
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
    result: Json = copy_without_nulls({"name": names.SIDECAR_CONTAINER, **container, **common})
    enforce(result, options.env)
    auth.share_credentials(ray, result)
    add_mount_env(result, ray)
    if blueprint.auth.unless_env_from:
        env_defaults.add_source(result, blueprint.cluster.name, blueprint.auth.env)
    return result


def _head_env_from(ray: Json, blueprint: Blueprint) -> list[Json]:
    """Returns the head's envFrom for the sidecar, since it may hold the token or TLS files.

    Ray's autoscaler gets it only if Raytide gave the head no token. KubeRay does not pass it on,
    and a proxy set there would come between the autoscaler and the API server.
    """
    may_hold_token = blueprint.auth.mode in (auth.OWN, auth.UNSET)
    needed = may_hold_token or not blueprint.cluster.uses_rays_autoscaler
    return list(ray.get("envFrom", ())) if needed else []
