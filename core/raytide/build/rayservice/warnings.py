"""Warnings about a RayService that is valid, but will probably not run or upgrade as intended.

No warning quotes a value of serveConfigV2 but its port, since runtime_env and args hold secrets.
"""

import difflib
from collections.abc import Iterator
from itertools import chain, islice

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.spec import CONFIG_FIELD, RayService, RayServiceSpec
from raytide.api.rayservice.strategy import INCREMENTAL, NEW_CLUSTER, NO_UPGRADE, ROLLING
from raytide.build import services
from raytide.build.options import BuildOptions
from raytide.build.rayservice import traffic
from raytide.build.rayservice.clusters import cluster_blueprint
from raytide.build.warnings import spec_warnings
from raytide.meta import yaml_text
from raytide.meta.base import Json
from raytide.meta.errors import FieldError, shortened
from raytide.meta.yaml_text import Path
from raytide.rayconfig import users_command
from raytide.rayconfig.serve_config import Proxy
from raytide.rayconfig.upgrade_obstacles import named_store, obstacles_to_rolling
from raytide.validation.owners import in_owner
from raytide.validation.rayservice import CLUSTER_FIELD

# The keys that Ray 2.61 reads, by the key that holds them. It drops any other without a word.
SERVE_KEYS = {
    "": (
        *("proxy_location", "http_options", "grpc_options", "controller_options", "config_id"),
        *("logging_config", "tracing_config", "applications", "target_capacity"),
    ),
    "http_options": (
        *("host", "port", "root_path", "request_timeout_s", "keep_alive_timeout_s"),
        *("ssl_keyfile", "ssl_certfile", "ssl_keyfile_password", "ssl_ca_certs"),
    ),
    "grpc_options": ("port", "grpc_servicer_functions", "request_timeout_s", "enable_reflection"),
    "applications": (
        *("name", "route_prefix", "import_path", "runtime_env", "host", "port", "deployments"),
        *("autoscaling_policy", "args", "logging_config", "external_scaler_enabled"),
    ),
    "deployments": (
        *("name", "num_replicas", "max_ongoing_requests", "max_queued_requests", "user_config"),
        *("backpressure_config", "autoscaling_config", "ray_actor_options", "logging_config"),
        *("graceful_shutdown_wait_loop_s", "graceful_shutdown_timeout_s", "deployment_actors"),
        *("health_check_period_s", "health_check_timeout_s", "max_replicas_per_node"),
        *("placement_group_bundles", "placement_group_strategy", "request_router_config"),
        *("placement_group_bundle_label_selector", "gang_scheduling_config"),
        *("rolling_update_percentage", "max_surge_percent"),
    ),
    "ray_actor_options": (
        *("runtime_env", "num_cpus", "num_gpus", "memory", "resources", "accelerator_type"),
        *("label_selector", "fallback_strategy"),
    ),
    "autoscaling_config": (
        *("min_replicas", "initial_replicas", "max_replicas", "target_ongoing_requests", "policy"),
        *("metrics_interval_s", "look_back_period_s", "aggregation_function", "smoothing_factor"),
        *("upscale_smoothing_factor", "downscale_smoothing_factor", "upscaling_factor"),
        *("downscaling_factor", "upscale_delay_s", "downscale_delay_s"),
        "downscale_to_zero_delay_s",
    ),
}
# Each of these keeps Raytide's middleware from loading, unless it is empty or has that value.
RULES_OUT_MIDDLEWARE = {
    "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH": "",
    "RAY_SERVE_ENABLE_HA_PROXY": "0",
    "RAY_SERVE_ENABLE_DIRECT_INGRESS": "0",
    "RAY_SERVE_THROUGHPUT_OPTIMIZED": "0",
}

_MAX_CONFIG_WARNINGS, _LONGEST_KEY = 50, 60
_STRATEGY = "spec.upgradeStrategy"
_HEAD = "spec.headGroupSpec.template.spec.containers[0]"
_NO_ROLL = f"so no {ROLLING} upgrade can start: remove it, or use {NEW_CLUSTER}"
_NO_MIDDLEWARE = (
    "so the proxy runs without Raytide's middleware. In an upgrade it sends no Connection: close, "
    "and a client that keeps its connection open may see that break"
)


def service_warnings(service: RayService, options: BuildOptions | None = None) -> list[FieldError]:
    """Returns the warnings of a service and of its cluster. A service with errors has none."""
    if service.errors:
        return []
    assert service.spec and service.config is not None
    blueprint = cluster_blueprint(service, options or BuildOptions())
    cluster, of_cluster = blueprint.cluster, list(spec_warnings(blueprint))
    if service.strategy.name != NO_UPGRADE:
        of_cluster += (*_store_warnings(cluster), *_middleware_warnings(cluster))
    return [
        *_ignored_fields(service, service.spec),
        *_queue_warnings(service),
        *_config_warnings(service, service.spec.serve_config_v2, service.config),
        *_port_warnings(service, cluster, Proxy.of(service.config).port),
        *map(warning_in_service, of_cluster),
    ]


def warning_in_service(warning: FieldError) -> FieldError:
    """Returns a cluster's warning with the service's paths, also where its advice names a field."""
    cause = warning.cause.replace(" spec.", f" spec.{CLUSTER_FIELD}.")
    return in_owner(CLUSTER_FIELD, FieldError(warning.field, cause))


def _ignored_fields(service: RayService, spec: RayServiceSpec) -> Iterator[FieldError]:
    strategy, unused = service.strategy, dict[str, dict[str, object]]()
    unused["it is deprecated"] = {
        "spec.serviceUnhealthySecondThreshold": spec.service_unhealthy_second_threshold,
        "spec.deploymentUnhealthySecondThreshold": spec.deployment_unhealthy_second_threshold,
    }
    if strategy.name != ROLLING:
        unused[f"the strategy is {strategy.name}, and not {ROLLING}"] = {
            f"{_STRATEGY}.maxSurge": strategy.max_surge,
            f"{_STRATEGY}.maxUnavailable": strategy.max_unavailable,
            f"{_STRATEGY}.minReadySeconds": strategy.min_ready_seconds,
        }
    if strategy.name == INCREMENTAL:
        unused["requests go through the Gateway, and no serve Service is created"] = {
            "spec.serveService": spec.serve_service
        }
    else:
        unused[f"the strategy is {strategy.name}, and not {INCREMENTAL}"] = {
            f"{_STRATEGY}.clusterUpgradeOptions": strategy.cluster_upgrade_options
        }
    for why, fields in unused.items():
        given = (field for field, value in fields.items() if value is not None)
        yield from (FieldError(field, f"has no effect, since {why}") for field in given)


def _queue_warnings(service: RayService) -> Iterator[FieldError]:
    _, unavailable = service.strategy.limits(100)
    if service.strategy.name == ROLLING and service.queue and not unavailable:
        cause = "is 0, and Kueue admits no surge, so an upgrade has no GPU worker to start with"
        yield FieldError(f"{_STRATEGY}.maxUnavailable", f"{cause}: set it to 1 or more")


def _config_warnings(service: RayService, text: str, config: Json) -> Iterator[FieldError]:
    to_rolling = obstacles_to_rolling(config) if service.strategy.name == ROLLING else ()
    obstacles = ((path, f"{cause}, {_NO_ROLL}") for path, cause in to_rolling)
    found = list(islice(chain(obstacles, _unknown_keys(config, (), "")), _MAX_CONFIG_WARNINGS))
    lines = yaml_text.lines_of(text, [path for path, _ in found]) if found else []
    for line, (path, cause) in zip(lines, found, strict=True):
        steps = (f"[{s}]" if isinstance(s, int) else f".{shortened(s, _LONGEST_KEY)}" for s in path)
        yield FieldError(CONFIG_FIELD, f"line {line}: {''.join(steps)[1:]} {cause}")


def _unknown_keys(value: object, path: Path, holder: str) -> Iterator[tuple[Path, str]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _unknown_keys(item, (*path, index), holder)
    for key, item in value.items() if isinstance(value, dict) else ():
        if key not in SERVE_KEYS[holder]:
            meant = difflib.get_close_matches(key[:_LONGEST_KEY], SERVE_KEYS[holder], 1, 0.75)
            hint = f"; did you mean {meant[0]}?" if meant else ""
            yield (*path, key), f"is unknown to Ray 2.61's Serve, which ignores it{hint}"
        elif key in SERVE_KEYS:
            yield from _unknown_keys(item, (*path, key), key)


def _port_warnings(service: RayService, cluster: RayCluster, proxy: int) -> Iterator[FieldError]:
    ports = services.serve_ports(cluster.head)
    if service.strategy.name != INCREMENTAL:
        ports = traffic.serve_service(service, cluster)["spec"]["ports"]
    for_http = [port for port in ports if port.get("name") == "serve"] or ports
    targets = [port.get("targetPort") or port.get("port") for port in for_http]
    # Only a Pod says which number a name stands for.
    if proxy in targets or not all(isinstance(target, int) for target in targets):
        return
    cause = f"requests go to port {targets[0]}, and Serve listens on {proxy}"
    cause += ": give http_options.port and the head's port named serve the same number"
    for index, port in enumerate(cluster.head.ray_container.get("ports") or ()):
        if (port.get("name"), port["containerPort"]) == ("serve", targets[0]):
            yield warning_in_service(FieldError(f"{_HEAD}.ports[{index}]", cause))
            return
    is_given = service.spec and (service.spec.serve_service or {}).get("spec", {}).get("ports")
    yield FieldError("spec.serveService.spec.ports" if is_given else CONFIG_FIELD, cause)


def _store_warnings(cluster: RayCluster) -> Iterator[FieldError]:
    cause = "would give a new cluster the running one's GCS state, so no upgrade starts"
    advice = "remove it, or change it with each upgrade"
    if store := named_store(cluster):
        yield FieldError(store[0], f"{cause}: {advice}")


def _middleware_warnings(cluster: RayCluster) -> Iterator[FieldError]:
    for path, group in cluster.groups_by_path().items():
        container = f"{path}.template.spec.containers[0]"
        if users_command.starts_ray(cluster, group):
            field = "args" if group.ray_container.get("args") else "command"
            yield FieldError(f"{container}.{field}", f"starts Ray itself, {_NO_MIDDLEWARE}")
            continue
        for index, entry in enumerate(group.ray_container.get("env") or ()):
            off = RULES_OUT_MIDDLEWARE.get(entry["name"])
            if off is not None and (
                "valueFrom" in entry or entry.get("value", "") not in ("", off)
            ):
                cause = f"sets {entry['name']}, {_NO_MIDDLEWARE}"
                yield FieldError(f"{container}.env[{index}]", cause)
                break
