"""What Raytide reads from a valid Serve config, and the two things that it changes in one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from raytide.meta import names
from raytide.meta.base import Json, pick
from raytide.meta.quantity import whole_number
from raytide.rayconfig import ports

# Serve reads these only when it starts.
_PROXY_FIELDS = ("proxy_location", "http_options", "grpc_options")
# A change in one of these makes Serve restart replicas.
_OF_APPLICATION = ("import_path", "args", "runtime_env", "autoscaling_policy")
_OF_REPLICA = (
    *("ray_actor_options", "max_replicas_per_node"),
    *("placement_group_bundles", "placement_group_strategy"),
    *("request_router_config", "deployment_actors"),
)


@dataclass(frozen=True)
class Proxy:
    """Where Serve's HTTP proxies listen. Its text is the value of a cluster's annotation."""

    scheme: str = "http"
    port: int = ports.SERVE
    on_workers: bool = True

    def __str__(self) -> str:
        return f"{self.scheme}:{self.port}:{'EveryNode' if self.on_workers else 'HeadOnly'}"

    @classmethod
    def parse(cls, text: str) -> "Proxy":
        match text.split(":", 3):
            case ["http" | "https" as scheme, port, location] if number := whole_number(port):
                return cls(scheme, number, location == "EveryNode")
        return cls()

    @classmethod
    def of(cls, config: Json) -> "Proxy":
        options = config.get("http_options") or {}
        return cls(
            scheme="https" if options.get("ssl_certfile") else "http",
            port=int(options.get("port") or ports.SERVE),
            on_workers=config.get("proxy_location") in (None, "EveryNode"),
        )


def digest(value: object) -> str:
    return names.digest(json.dumps(value, sort_keys=True), names.LONG_DIGEST)


def proxy_settings(config: Json) -> Json:
    """Returns the settings that only a new cluster can get, without the default location."""
    settings = pick(config, *_PROXY_FIELDS).items()
    return {key: value for key, value in settings if value and value != "EveryNode"}


def has_grpc(config: Json) -> bool:
    return bool((config.get("grpc_options") or {}).get("grpc_servicer_functions"))


def applications(config: Json) -> dict[str, Json]:
    return {app.get("name", "default"): app for app in config["applications"]}


def routes(config: Json) -> set[str]:
    return {app.get("route_prefix", "/") for app in config["applications"]} - {None}


def deployment_key(application: str, deployment: str) -> str:
    return f"{application}#{deployment}"


def deployments(config: Json) -> Iterator[tuple[str, Json]]:
    """Yields the key and the options of each deployment that the config names."""
    for name, app in applications(config).items():
        for options in app.get("deployments") or ():
            yield deployment_key(name, options["name"]), options


def restarts_replicas(before: Json, after: Json) -> bool:
    """Whether Serve would restart replicas of an application that both configs have."""
    old, new = applications(before), applications(after)
    return any(_code(old[name]) != _code(new[name]) for name in old.keys() & new.keys())


def _code(app: Json) -> object:
    listed = app.get("deployments") or ()
    options = {each["name"]: own for each in listed if (own := pick(each, *_OF_REPLICA))}
    policies = [each["autoscaling_config"].get("policy") for each in listed if can_pin(each)]
    return [app.get(key) or None for key in _OF_APPLICATION], options, policies


def can_pin(options: Json) -> bool:
    """Whether a deployment's bounds can be rewritten.

    Serve hashes a list with an entry for each autoscaling_config into the code's version. So one
    that is added restarts every replica, and one that is edited restarts none.
    """
    return isinstance(options.get("autoscaling_config"), dict)


def with_capacity(config: Json, capacity: float | None, replicas: Mapping[str, int]) -> Json:
    """Returns the config with this target_capacity, and autoscaling held at these replicas."""
    changed: Json = json.loads(json.dumps(config))
    for key, options in deployments(changed):
        if key in replicas and can_pin(options):
            bounds = ("min_replicas", "initial_replicas", "max_replicas")
            options["autoscaling_config"] |= dict.fromkeys(bounds, replicas[key])
    return changed if capacity is None else changed | {"target_capacity": capacity}


def at_capacity(replicas: int, capacity: float) -> int:
    """Scales a number of replicas by a target_capacity, with Serve's own rounding."""
    if not (replicas and capacity):
        return 0
    scaled = Decimal(replicas * capacity) / 100
    return max(1, int(scaled.to_integral_value(ROUND_HALF_UP)))
