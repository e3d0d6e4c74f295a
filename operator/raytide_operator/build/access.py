"""The sidecar's identity: its ServiceAccount and Role, and the credential that it alone mounts."""

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cluster import RayCluster
from raytide.kube import kinds
from raytide_operator.build.blueprint import Blueprint

_VOLUME = "autoscaler-credential"
_TOKEN_SECONDS = 3600

CREDENTIAL_MOUNT = {
    "name": _VOLUME,
    "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount",
    "readOnly": True,
}


def users_account(cluster: RayCluster) -> str | None:
    """The ServiceAccount whose token the head's own containers expect, if any."""
    spec = cluster.head.pod_spec
    named = spec.get("serviceAccountName") or spec.get("serviceAccount")
    return named or ("default" if spec.get("automountServiceAccountToken") else None)


def access_objects(blueprint: Blueprint) -> list[Json]:
    cluster, name = blueprint.cluster, _account(blueprint.cluster)
    objects = [
        blueprint.child(kinds.SERVICE_ACCOUNT, name),
        blueprint.child(kinds.ROLE, name, rules=_rules(cluster)),
        blueprint.child(
            kinds.ROLE_BINDING,
            name,
            subjects=[{"kind": "ServiceAccount", "name": name, "namespace": cluster.namespace}],
            roleRef={"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name},
        ),
    ]
    if users_account(cluster):
        metadata = {"annotations": {"kubernetes.io/service-account.name": name}}
        kind = "kubernetes.io/service-account-token"
        objects.append(blueprint.child(kinds.SECRET, name, metadata=metadata, type=kind))
    return objects


def add_credential(pod_spec: Json, cluster: RayCluster) -> None:
    """A Pod has one ServiceAccount. If the user's has that place, ours comes from a Secret."""
    if users_account(cluster):
        volume: Json = {"secret": {"secretName": _account(cluster)}}
    else:
        pod_spec["serviceAccountName"] = _account(cluster)
        pod_spec["automountServiceAccountToken"] = False
        token = {"serviceAccountToken": {"path": "token", "expirationSeconds": _TOKEN_SECONDS}}
        volume = {"projected": {"sources": [token, {"configMap": {"name": "kube-root-ca.crt"}}]}}
    pod_spec.setdefault("volumes", []).append({"name": _VOLUME, **volume})


def _account(cluster: RayCluster) -> str:
    # A user's own ServiceAccount often has the cluster's name. No cluster's name holds a dot.
    return f"{cluster.name}.autoscaler" if users_account(cluster) else cluster.name


def _rules(cluster: RayCluster) -> list[Json]:
    return [
        {"apiGroups": [""], "resources": ["pods"], "verbs": ["list", "watch"]},
        {
            "apiGroups": [names.GROUP],
            "resources": [names.PLURAL],
            "resourceNames": [cluster.name],
            "verbs": ["get", "list", "watch", "patch"],
        },
        {
            "apiGroups": [""],
            "resources": ["configmaps"],
            "resourceNames": [names.report_config_map(cluster.name)],
            "verbs": ["get", "patch"],
        },
    ]
