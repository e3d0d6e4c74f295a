"""Builds the environment variables of a Ray container."""

import json

from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec, WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.build.auth import TOKEN
from raytide.build.blueprint import Blueprint
from raytide.build.container import env_defaults
from raytide.build.container.variables import add_missing, enforce, from_field, from_label, plain
from raytide.build.ray_container import command
from raytide.meta import keys, shell
from raytide.meta.base import Json
from raytide.rayconfig import backlog, users_command
from raytide.rayconfig.ports import ports_of
from raytide.rayconfig.resources import CPU, GPU, OVERRIDE_VARIABLE, asks_for_no_gpu, ray_resources

# The part of the grace period that is left for Ray to stop after it has drained.
_SHUTDOWN_SECONDS = 2
# A raylet often calls its own object store before that listens, and would then sleep for a second.
# These settings keep the same total timeout, but retry more often.
QUICK_RETRIES = (
    plain("RAY_raylet_client_connect_timeout_milliseconds", 100),
    plain("RAY_raylet_client_num_connect_attempts", 100),
)


def set_ray_environment(container: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    add_missing(container, _kuberay_defaults(blueprint, group))
    defaults = raytide_defaults(blueprint, group)
    if group.has_env_from:
        env_defaults.add_source(container, blueprint.cluster.name, defaults)
    else:
        add_missing(container, defaults)
    enforced = [
        *cluster_name_env(),
        from_field("RAY_CLOUD_INSTANCE_ID", "metadata.name"),
        from_label("RAY_NODE_TYPE_NAME", keys.GROUP_LABEL),
        *_merged_override(blueprint, group),
        # Last, since the flags may refer to any other variable.
        plain(users_command.VARIABLE, command.ray_start_command(blueprint, group)),
    ]
    enforce(container, enforced)


def cluster_name_env() -> list[Json]:
    name = from_label("RAY_CLUSTER_NAME", keys.CLUSTER_LABEL)
    return [name, from_field("RAY_CLUSTER_NAMESPACE", "metadata.namespace")]


def head_host_env(blueprint: Blueprint) -> list[Json]:
    return [plain("FQ_RAY_IP", blueprint.head_host), plain("RAY_IP", blueprint.head_service)]


def _kuberay_defaults(blueprint: Blueprint, group: GroupSpec) -> list[Json]:
    is_head, cluster = isinstance(group, HeadGroupSpec), blueprint.cluster
    port, version = ports_of(cluster.head).gcs, cluster.autoscaler_options.version
    env = [] if is_head else head_host_env(blueprint)
    env += [
        plain("RAY_PORT", port),
        plain("RAY_ADDRESS", f"{'127.0.0.1' if is_head else blueprint.head_host}:{port}"),
        plain("RAY_USAGE_STATS_KUBERAY_IN_USE", 1),
        plain("RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE", 1),
    ]
    if is_head and cluster.autoscaled and (version or not cluster.uses_rays_autoscaler):
        # With Raytide's autoscaler, `ray status` and request_resources() need the v2 setting.
        is_v2 = version == "v2" or not cluster.uses_rays_autoscaler
        env.append(plain("RAY_enable_autoscaler_v2", "true" if is_v2 else "false"))
    return env


def raytide_defaults(blueprint: Blueprint, group: GroupSpec) -> list[Json]:
    """Returns the variables that KubeRay does not set, which the user can override by any route."""
    is_head, env = isinstance(group, HeadGroupSpec), [*QUICK_RETRIES]
    declared = any(port.get("name") == "metrics" for port in group.ray_container.get("ports", ()))
    is_scraped = declared or group.pod_annotations.get("prometheus.io/scrape") == "true"
    if blueprint.auth.by_default and blueprint.auth.mode == TOKEN and is_scraped:
        # Prometheus has no token, and Ray would answer it with 401.
        env.append(plain("RAY_AUTH_SKIP_METRICS", 1))
    if asks_for_no_gpu(group) and not ray_resources(group).standard.get(GPU):
        # A CUDA image otherwise shows every card of the node to a Pod that asked for none.
        # With "none", NVIDIA's runtime would still put the driver into the container.
        env.append(plain("NVIDIA_VISIBLE_DEVICES", "void"))
    if resources := command.resources_outside_flags(blueprint, group):
        env.append(plain(OVERRIDE_VARIABLE, json.dumps(resources)))
    grace = group.pod_spec.get("terminationGracePeriodSeconds")
    if grace is not None and not is_head:
        drain = max(0, grace - _SHUTDOWN_SECONDS)
        env.append(plain("RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S", drain))
    if not is_head and keys.JOB_UID_ANNOTATION in blueprint.cluster.metadata.annotations:
        # A job's workers are idle when they go, and Ray would notice that only after 0.5 s.
        env.append(plain("RAY_GRACEFUL_SHUTDOWN_POLL_INTERVAL_S", 0.05))
    return env + _autoscaling_env(blueprint.cluster, group)


def _merged_override(blueprint: Blueprint, group: GroupSpec) -> list[Json]:
    """Returns the user's RAY_OVERRIDE_RESOURCES with the group's custom resources merged in."""
    ours = command.resources_outside_flags(blueprint, group)
    given = shell.json_object(group.ray_env.get(OVERRIDE_VARIABLE, {}).get("value", ""))
    return [] if given is None or not ours else [plain(OVERRIDE_VARIABLE, json.dumps(ours | given))]


def _autoscaling_env(cluster: RayCluster, group: GroupSpec) -> list[Json]:
    if not cluster.autoscaled or cluster.uses_rays_autoscaler:
        return []
    env = [plain(backlog.VARIABLE, backlog.MILLISECONDS)]
    keeps_spares = isinstance(group, WorkerGroupSpec) and group.spare_replicas
    # A spare's first task would otherwise wait for Python to start and import Ray. Ray starts a
    # process for each CPU, and with none stated it counts the machine's.
    if keeps_spares and CPU in ray_resources(group).standard:
        env.append(plain("RAY_enable_worker_prestart", "true"))
    return env
