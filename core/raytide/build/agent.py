"""Builds the agent's container, for a head or a Pod of its own, and the objects that it needs."""

from raytide.build import auth, raytide_image
from raytide.build.blueprint import Blueprint
from raytide.build.container.variables import from_field, plain
from raytide.build.options import BuildOptions
from raytide.build.sidecar.raytide import is_guaranteed
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.pods.limit_ranges import LimitRange, fit_to_limit_ranges
from raytide.pods.summary import ray_container
from raytide.protocol import agent as protocol
from raytide.rayconfig.ports import ports_of

REQUESTS = {"cpu": "20m", "memory": "64Mi"}
LIMITS = {"cpu": "500m", "memory": "256Mi"}
# Ray gives the rest of a log only together with all of it.
LIMITS_FOR_LOG = {"cpu": "1", "memory": "1Gi"}
# Queues such as Kueue's reserve nothing for the agent, so this is as little as starts in time.
_GUARANTEED = {"cpu": "200m", "memory": "128Mi"}
_VOLUME = "agent-credential"
# By the address that the dashboard listens on. Any other is taken to be the Pod's.
_LOOPBACK = dict.fromkeys(("", "0.0.0.0", "127.0.0.1"), "127.0.0.1")
_LOOPBACK |= {"localhost": "localhost", "::": "::1", "::1": "::1"}


def add_agent(pod: Json, blueprint: Blueprint, agent: str) -> None:
    """Adds the agent to a head Pod. In SidecarMode it has the name of KubeRay's submitter."""
    spec, cluster = pod["spec"], blueprint.cluster
    prints_log = cluster.metadata.labels.get(keys.SUBMISSION_MODE_LABEL) == "SidecarMode"
    variable = protocol.DASHBOARD_HOST_VARIABLE
    loopback = _LOOPBACK.get(cluster.head.start_params.get("dashboard-host", "").strip("\"' "))
    host = plain(variable, loopback) if loopback else from_field(variable, "status.podIP")
    container = _container(spec, blueprint.options, agent, host, ports_of(cluster.head).dashboard)
    if prints_log:
        container["name"] = names.SUBMITTER_CONTAINER
        container["resources"] = blueprint.resources(LIMITS_FOR_LOG, REQUESTS)
    elif all(map(is_guaranteed, spec["containers"])):
        container["resources"] = blueprint.resources(_GUARANTEED)
    else:
        container["resources"] = blueprint.resources(LIMITS, REQUESTS)
    if keys.SERVICE_UID_ANNOTATION in cluster.metadata.annotations:
        container["env"].append(plain(protocol.RESTARTS_ITSELF_VARIABLE, "true"))
    auth.share_token(spec["containers"][0], container)
    raytide_image.unset_python_variables(container)
    spec["containers"].append(container)
    spec.setdefault("volumes", []).append(_credential_volume(agent))
    raytide_image.add_pull_secrets(spec, blueprint.options)


def complete_pod(
    spec: Json,
    agent: str,
    address: str,
    head_pod: Json,
    options: BuildOptions,
    limit_ranges: tuple[LimitRange, ...],
) -> None:
    """Makes a Pod's spec that of an agent outside the head. `address` is the dashboard's."""
    host, _, port = address.rpartition(":")
    variable = plain(protocol.DASHBOARD_HOST_VARIABLE, host)
    container = _container(spec, options, agent, variable, int(port))
    resources = {"requests": REQUESTS, "limits": LIMITS}
    container["resources"] = fit_to_limit_ranges(resources, limit_ranges)
    spec |= {"containers": [container], "volumes": [_credential_volume(agent)]}
    spec["automountServiceAccountToken"] = False
    add_token(spec, head_pod)
    raytide_image.unset_python_variables(container)
    raytide_image.add_pull_secrets(spec, options)


def add_token(spec: Json, head_pod: Json) -> None:
    """Gives the first container the head's token, and the Pod the volumes that hold it."""
    container, ray = spec["containers"][0], ray_container(head_pod)
    own = len(container.setdefault("volumeMounts", []))
    auth.share_token(ray, container)
    mounted = {mount["name"] for mount in container["volumeMounts"][own:]}
    needed = mounted - {volume["name"] for volume in spec.get("volumes", ())}
    if volumes := [v for v in head_pod["spec"].get("volumes", ()) if v["name"] in needed]:
        spec["volumes"] = [*spec.get("volumes", ()), *volumes]
    # Ray then checks the token of the Pod's ServiceAccount, and knows the head's.
    if any(entry["name"] == names.KUBERNETES_AUTH_VARIABLE for entry in ray.get("env", ())):
        spec.setdefault("serviceAccountName", head_pod["spec"].get("serviceAccountName", "default"))


def _container(pod_spec: Json, options: BuildOptions, agent: str, host: Json, port: int) -> Json:
    """Returns the container, still without resources or Ray's token. `host` is an `env` entry."""
    return {
        "name": names.AGENT_CONTAINER,
        **raytide_image.container_fields(pod_spec, options),
        "command": [names.AGENT_PROGRAM],
        "env": [
            plain(protocol.AGENT_NAME_VARIABLE, agent),
            from_field(protocol.NAMESPACE_VARIABLE, "metadata.namespace"),
            host,
            plain(protocol.DASHBOARD_PORT_VARIABLE, port),
        ],
        "volumeMounts": [
            {"name": _VOLUME, "mountPath": protocol.CREDENTIAL_FOLDER, "readOnly": True}
        ],
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }


def _credential_volume(agent: str) -> Json:
    """Returns the volume with the agent's token. A Secret leaves the Pod its own ServiceAccount.

    With the keys named, the kubelet waits until Kubernetes has filled the Secret in.
    """
    items = [{"key": key, "path": key} for key in ("token", "ca.crt", "namespace")]
    return {"name": _VOLUME, "secret": {"secretName": agent, "items": items}}


def agent_objects(agent: str, namespace: str) -> list[tuple[Kind, str, Json]]:
    """Returns the kind, name and fields of the agent's ConfigMaps, account, token and Role."""
    orders, report = names.agent_orders(agent), names.agent_report(agent)
    config_maps = {"apiGroups": [""], "resources": ["configmaps"]}
    rules = [
        config_maps | {"resourceNames": [orders], "verbs": ["get", "list", "watch"]},
        config_maps | {"resourceNames": [report], "verbs": ["get", "patch"]},
    ]
    subject = {"kind": "ServiceAccount", "name": agent, "namespace": namespace}
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": agent}
    token = {
        "metadata": {"annotations": {"kubernetes.io/service-account.name": agent}},
        "type": "kubernetes.io/service-account-token",
    }
    return [
        (kinds.CONFIG_MAP, orders, {}),
        (kinds.CONFIG_MAP, report, {}),
        (kinds.SERVICE_ACCOUNT, agent, {}),
        (kinds.ROLE, agent, {"rules": rules}),
        (kinds.ROLE_BINDING, agent, {"subjects": [subject], "roleRef": role}),
        (kinds.SECRET, agent, token),
    ]
