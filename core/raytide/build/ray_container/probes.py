"""Builds the probes of a Ray container."""

from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.meta import names, shell
from raytide.meta.base import Json, copy_without_nulls
from raytide.rayconfig.ports import ports_of

_FIRST_RAY_WITH_UNIFIED_HEALTH = (2, 53)
# A worker may wait for its head, or a user's command install packages, for this long.
STARTUP_SECONDS = 3600
# An HTTP GET in plain Bash, since an image may have neither wget nor curl.
_GET_ON_LOCALHOST = (
    'exec 3<>"/dev/tcp/localhost/$1" && printf "GET %s HTTP/1.0\\r\\n\\r\\n" "$2" >&3 '
    '&& read -r _ status _ <&3 && [ "$status" = 200 ]'
)


def add_probes(container: Json, cluster: RayCluster, group: GroupSpec) -> None:
    """Adds the startup, readiness and liveness probes that the template leaves out."""
    port = ports_of(group).agent
    if not port:
        return
    # An image's tag can mislead, and the raylet's own path works on every version.
    unified = (cluster.stated_ray_version or (0, 0)) >= _FIRST_RAY_WITH_UNIFIED_HEALTH
    path = names.HEALTH_PATH if unified else names.RAYLET_HEALTH_PATH
    handler: Json = {"httpGet": {"path": path, "port": port}}
    # On a node with several networks, Ray may take another of its addresses than the kubelet.
    on_host = group.pod_spec.get("hostNetwork") and not unified
    if on_host or _may_have_another_address(group):
        handler = {"exec": {"command": ["bash", "-c", _GET_ON_LOCALHOST, "get", str(port), path]}}
    handler["timeoutSeconds"] = 5 if isinstance(group, HeadGroupSpec) else 2

    def probe(period: int, failures: int) -> Json:
        timing = {"periodSeconds": period, "failureThreshold": failures}
        return {**copy_without_nulls(handler), **timing}

    # A startup probe notices a new node within a second. It would hold back a user's own probes.
    if not {"livenessProbe", "readinessProbe"} & container.keys():
        container.setdefault("startupProbe", probe(1, STARTUP_SECONDS))
    container.setdefault("readinessProbe", probe(5, 10))
    container.setdefault("livenessProbe", probe(5, 120))


def _may_have_another_address(group: GroupSpec) -> bool:
    """Whether Ray's node address, where its agent listens, may differ from the probed Pod IP."""
    if any("--node-ip-address" in word for word in group.template_command):
        return True
    if (written := group.start_params.get("node-ip-address")) is None:
        return False
    source = group.ray_env.get(shell.variable_in(written) or "", {}).get("valueFrom", {})
    return bool(source.get("fieldRef", {}).get("fieldPath") != "status.podIP")
