"""Adding an autoscaler, ours or Ray's, to the head Pod."""

from raytide.api import names
from raytide.api.base import Json
from raytide.build import access, auth, own_image
from raytide.build.blueprint import Blueprint, copied
from raytide.build.environment import cluster_identity
from raytide.build.own_sidecar import own_sidecar
from raytide.build.rays_sidecar import rays_sidecar
from raytide.build.variables import from_field
from raytide.build.volumes import share_logs


def add_sidecar(pod: Json, blueprint: Blueprint) -> None:
    spec, cluster = pod["spec"], blueprint.cluster
    # Ours has no use for it, but manifests written for KubeRay count on this volume.
    logs = share_logs(spec, cluster.head)
    if cluster.uses_rays_autoscaler:
        container = rays_sidecar(spec, blueprint, logs)
    else:
        container = own_sidecar(spec, blueprint)
        own_image.add_pull_secrets(spec, blueprint)
    spec["containers"].append(_completed(container, spec["containers"][0], blueprint))
    access.add_credential(spec, cluster)
    if spec.get("restartPolicy") == "Never":
        # The sidecar has to come back after a crash. Ray's exit still ends the Pod.
        spec["restartPolicy"] = "OnFailure"
        pod["metadata"]["annotations"][names.REPLACE_ON_EXIT_ANNOTATION] = "true"


def _completed(container: Json, ray: Json, blueprint: Blueprint) -> Json:
    options = blueprint.cluster.autoscaler_options
    identity = (*cluster_identity(), from_field("RAY_HEAD_POD_NAME", "metadata.name"))
    env = (*identity, *container["env"], *options.env)
    mounts = (access.CREDENTIAL_MOUNT, *container["volumeMounts"], *options.volume_mounts)
    # A head that we give no token may have one in a source that we cannot look into.
    sources = ray.get("envFrom", []) if blueprint.auth.mode in (auth.OWN, auth.UNSET) else []
    result: Json = copied(
        {"name": names.SIDECAR_CONTAINER, **container}
        | {
            "env": list({entry["name"]: entry for entry in env}.values()),
            "envFrom": [*sources, *options.env_from] or None,
            "volumeMounts": list({mount["mountPath"]: mount for mount in mounts}.values()),
            "resources": options.resources or container["resources"],
            "securityContext": options.security_context or container.get("securityContext"),
            "terminationMessagePolicy": "FallbackToLogsOnError",
        }
    )
    auth.share_credentials(ray, result)
    return result
