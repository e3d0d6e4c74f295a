"""Mutual TLS: builds the cluster's CA Secret, and gives each Pod a certificate from it."""

from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec
from raytide.build import raytide_image
from raytide.build.blueprint import Blueprint
from raytide.build.container.variables import enforce, from_field, plain
from raytide.build.container.volumes import ensure_mount
from raytide.meta import kinds, names
from raytide.meta.base import Json

SECRET_TYPE = "kubernetes.io/tls"
_CA_MOUNT = {"name": "raytide-ca", "mountPath": "/etc/raytide/ca", "readOnly": True}
_FOLDER = "/etc/raytide/tls"
# A template's own containers may mount the volume by KubeRay's name, and read KubeRay's folder.
_KUBERAY_MOUNT = {"name": "ray-tls", "mountPath": "/etc/ray/tls", "readOnly": True}
_RESOURCES = {"cpu": "500m", "memory": "96Mi"}


def authority_secret(blueprint: Blueprint) -> Json:
    """Returns the Secret of the cluster's CA, empty. The key is generated when it is created."""
    name = names.ca_secret(blueprint.cluster.name)
    return blueprint.child(kinds.SECRET, name, type=SECRET_TYPE)


def add_certificate(spec: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    """Adds an init container that issues the Pod's certificate, and makes Ray use TLS.

    Only that container mounts the CA's key, and it runs none of the user's code.
    """
    ray, secret = spec["containers"][0], names.ca_secret(blueprint.cluster.name)
    taken = any(volume["name"] == _KUBERAY_MOUNT["name"] for volume in spec.get("volumes", ()))
    own: Json = {"name": "raytide-tls" if taken else _KUBERAY_MOUNT["name"], "mountPath": _FOLDER}
    volumes = spec.setdefault("volumes", [])
    volumes.append({"name": _CA_MOUNT["name"], "secret": {"secretName": secret}})
    volumes.append({"name": own["name"], "emptyDir": {"medium": "Memory"}})
    hosts = ["$(POD_IPS)", "127.0.0.1", "::1", "localhost"]
    if isinstance(group, HeadGroupSpec):
        labels = blueprint.head_host.split(".")
        hosts += dict.fromkeys(".".join(labels[:count]) for count in (1, 2, 3, len(labels)))
    issuer = {
        "name": names.CERTIFICATE_PROGRAM,
        **raytide_image.container_fields(spec, blueprint.options),
        "command": [names.CERTIFICATE_PROGRAM, _CA_MOUNT["mountPath"], _FOLDER, ",".join(hosts)],
        "env": [from_field("POD_IPS", "status.podIPs")],
        "volumeMounts": [dict(_CA_MOUNT), own],
        "resources": blueprint.resources(_RESOURCES),
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
    spec.setdefault("initContainers", []).insert(0, issuer)
    raytide_image.add_pull_secrets(spec, blueprint.options)
    ray.setdefault("volumeMounts", []).append(own | {"readOnly": True})
    folder = _FOLDER
    if not taken and ensure_mount(spec, ray, _KUBERAY_MOUNT, {})["name"] == own["name"]:
        folder = str(_KUBERAY_MOUNT["mountPath"])
    files = {"CA_CERT": "ca.crt", "SERVER_CERT": "tls.crt", "SERVER_KEY": "tls.key"}
    paths = (plain(f"RAY_TLS_{role}", f"{folder}/{file}") for role, file in files.items())
    enforce(ray, [plain("RAY_USE_TLS", 1), *paths])
