"""Adds what makes a Pod part of a RayService: a label, variables, a probe and a middleware."""

from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.build.container.variables import add_missing, plain
from raytide.build.container.volumes import mount_annotations
from raytide.build.template import serve_middleware
from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.protocol.serve import HEALTH_PATH
from raytide.rayconfig import users_command
from raytide.rayconfig.serve_config import Proxy

# KubeRay's. They keep replicas and proxies serving while the GCS is down.
_VARIABLES = (
    plain("RAY_timeout_ms_task_wait_for_death_info", 0),
    plain("RAY_gcs_server_request_timeout_seconds", 5),
    plain(names.SERVE_VARIABLE, 5),
)
_FOLDER = "/etc/raytide/serve"
_CALLBACK_VARIABLE = "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH"
# Serve takes only one callback, and the user's wins. In the other three modes it would be loaded
# into replicas, whose runtime_env may have a PYTHONPATH of its own.
_RULED_OUT_BY = (
    _CALLBACK_VARIABLE,
    "RAY_SERVE_ENABLE_HA_PROXY#0",
    "RAY_SERVE_ENABLE_DIRECT_INGRESS#0",
    "RAY_SERVE_THROUGHPUT_OPTIMIZED#0",
)
# The shell decides, since only it sees the variables of the image and of envFrom.
_LOAD_MIDDLEWARE = (
    f'set +u; [ -n "{"".join(f"${{{name}}}" for name in _RULED_OUT_BY)}" ] || '
    f'export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}{_FOLDER}" '
    f"{_CALLBACK_VARIABLE}={serve_middleware.CALLBACK}"
)


def load_middleware(cluster: RayCluster) -> str:
    """Returns the step of a start script that has Serve load the middleware, if there is one."""
    return _LOAD_MIDDLEWARE if keys.SERVICE_UID_ANNOTATION in cluster.metadata.annotations else ""


def add_serve(pod: Json, cluster: RayCluster, group: GroupSpec) -> None:
    """Completes the Pod if its cluster is a RayService's.

    A worker whose readiness follows its proxy starts with the label, and so needs no operator to
    join or leave the Service. The operator labels any other Pod once its proxy is healthy.
    """
    if keys.SERVICE_UID_ANNOTATION not in cluster.metadata.annotations:
        return
    proxy = Proxy.parse(cluster.metadata.annotations.get(keys.PROXY_ANNOTATION, ""))
    ray, is_head = pod["spec"]["containers"][0], isinstance(group, HeadGroupSpec)
    is_probed = proxy.on_workers and not is_head and "readinessProbe" not in group.ray_container
    if is_probed:
        get = {"path": HEALTH_PATH, "port": proxy.port, "scheme": proxy.scheme.upper()}
        timing = {"periodSeconds": 1, "timeoutSeconds": 2, "failureThreshold": 3}
        ray["readinessProbe"] = {"httpGet": get, **timing}
    pod["metadata"]["labels"][keys.SERVE_LABEL] = "true" if is_probed else "false"
    add_missing(ray, _VARIABLES)
    if not users_command.starts_ray(cluster, group):
        _add_middleware(pod)


def _add_middleware(pod: Json) -> None:
    """Mounts the module and its file from the Pod's annotations."""
    pod["metadata"]["annotations"][keys.MIDDLEWARE_ANNOTATION] = serve_middleware.SOURCE
    files = {
        f"{serve_middleware.MODULE}.py": keys.MIDDLEWARE_ANNOTATION,
        serve_middleware.CONNECTIONS_FILE: keys.CONNECTIONS_ANNOTATION,
    }
    mount_annotations(pod["spec"], "raytide-serve", _FOLDER, files)
