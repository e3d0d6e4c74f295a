"""The settings shared by every container that runs Raytide's image in a user's Pod."""

from raytide.build.container.variables import plain
from raytide.build.options import BuildOptions
from raytide.meta.base import Json

_UNPRIVILEGED_USER = 65532
# If the head's envFrom sets these, they name files of Ray's image, and ours could not start.
RAY_IMAGE_VARIABLES = ("PYTHONHOME", "PYTHONPATH", "LD_PRELOAD")


def container_fields(pod_spec: Json, options: BuildOptions) -> Json:
    """Returns the image, pull policy and security context. With seccomp, they pass `restricted`."""
    context = {
        "runAsNonRoot": True,
        "readOnlyRootFilesystem": True,
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
    }
    if options.set_seccomp_profile:
        context["seccompProfile"] = {"type": "RuntimeDefault"}
    inherits_root = pod_spec.get("securityContext", {}).get("runAsUser") == 0
    return {
        "image": options.sidecar_image,
        "imagePullPolicy": options.sidecar_pull_policy,
        "securityContext": context | ({"runAsUser": _UNPRIVILEGED_USER} if inherits_root else {}),
    }


def add_pull_secrets(pod_spec: Json, options: BuildOptions) -> None:
    present = {secret.get("name") for secret in pod_spec.get("imagePullSecrets", ())}
    for name in options.sidecar_pull_secrets:
        if name not in present:
            pod_spec.setdefault("imagePullSecrets", []).append({"name": name})


def unset_python_variables(container: Json) -> None:
    """Empties the variables of Ray's image in a container that has the head's envFrom."""
    if container.get("envFrom"):
        container["env"] += (plain(name, "") for name in RAY_IMAGE_VARIABLES)
