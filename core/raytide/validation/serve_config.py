"""Parsing serveConfigV2, with the checks of its shape. Serve checks the values when it gets them.

No message quotes a value, since runtime_env and args hold secrets. Nor does one name a variable:
in {TOKEN:abc}, which lacks a space, the name holds the secret.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice

from raytide.api.rayservice.spec import CONFIG_FIELD
from raytide.meta import limits, yaml_text
from raytide.meta.base import Json
from raytide.meta.errors import MAX_ERRORS, FieldError, SpecError
from raytide.meta.yaml_text import Path
from raytide.protocol.serve import MAX_APPLICATIONS, MAX_REPLICAS

_Problem = tuple[Path, str]
_LOCATIONS = (None, "EveryNode", "HeadOnly", "Disabled")
_NOT_A_MAPPING = "must be a mapping of keys to values"
MAX_NAME_LENGTH = 200
# The agent's orders add levels around the config.
MAX_DEPTH = limits.MAX_DEPTH - 10


def parse_serve_config(text: str) -> Json:
    """Returns the config as KubeRay would send it. Raises SpecError, which names each line."""
    config = yaml_text.read_mapping(CONFIG_FIELD, text)
    if limits.measure(json.dumps(config).encode()).depth > MAX_DEPTH:
        raise SpecError.at(CONFIG_FIELD, f"is nested more than {MAX_DEPTH} levels deep")
    if problems := list(islice(_problems(config), MAX_ERRORS)):
        lines = yaml_text.lines_of(text, [path for path, _ in problems])
        raise SpecError(
            FieldError(CONFIG_FIELD, f"line {line}: {_written(path)} {cause}")
            for line, (path, cause) in zip(lines, problems, strict=True)
        )
    if isinstance(capacity := config.get("target_capacity"), str):
        config["target_capacity"] = float(capacity)
    return config


def is_valid_config(config: Json) -> bool:
    return not any(_problems(config))


def _written(path: Path) -> str:
    shown = path[: path.index("env_vars") + 1] if "env_vars" in path else path
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in shown)
    return "".join(steps).lstrip(".")


def _problems(config: Json) -> Iterator[_Problem]:
    if config.get("proxy_location") not in _LOCATIONS:
        yield ("proxy_location",), "must be EveryNode, HeadOnly or Disabled"
    yield from _mappings(config, (), "http_options", "grpc_options", "logging_config")
    options = config.get("http_options")
    port = options.get("port", 1) if isinstance(options, dict) else 1
    if not (re.fullmatch("[0-9]{1,5}", str(port)) and 0 < int(port) < 2**16):
        yield ("http_options", "port"), "must be a port's number"
    capacity = config.get("target_capacity")
    # Serve takes a number in quotes too.
    if isinstance(capacity, str) and re.fullmatch(r"[0-9]+(\.[0-9]*)?", capacity):
        capacity = float(capacity)
    if capacity is not None and not (type(capacity) in (int, float) and 0 <= capacity <= 100):
        yield ("target_capacity",), "must be a number from 0 to 100"
    apps = config.get("applications")
    if not isinstance(apps, list):
        yield ("applications",), "is needed, as a list of Serve's applications"
    elif len(apps) > MAX_APPLICATIONS:
        yield ("applications",), f"has more than {MAX_APPLICATIONS} entries"
    else:
        taken = set[tuple[str, str]]()
        for index, app in enumerate(apps):
            yield from _application_problems(app, ("applications", index), taken)


def _application_problems(
    app: object, path: Path, taken: set[tuple[str, str]]
) -> Iterator[_Problem]:
    if not isinstance(app, dict):
        yield path, _NOT_A_MAPPING
        return
    if not _is_name(app.get("name", "default")):
        yield (*path, "name"), f"must be text of 1 to {MAX_NAME_LENGTH} characters"
    route = app.get("route_prefix", "/")
    if route is not None and not (isinstance(route, str) and route.startswith("/")):
        yield (*path, "route_prefix"), "must start with /"
    for key, value in (("name", app.get("name", "default")), ("route_prefix", route)):
        if isinstance(value, str) and (key, value) in taken:
            yield (*path, key), "is that of an earlier application"
        taken.add((key, str(value)))
    target = app.get("import_path")
    if not (isinstance(target, str) and {*".:"} & {*target[1:-1]}):
        yield (*path, "import_path"), "is needed, in the form module:application"
    yield from _mappings(app, path, "runtime_env", "args")
    yield from _variable_problems(app, path)
    if not isinstance(deployments := app.get("deployments", []), list):
        yield (*path, "deployments"), "must be a list"
        return
    for index, options in enumerate(deployments):
        yield from _deployment_problems(options, (*path, "deployments", index))


def _deployment_problems(options: object, path: Path) -> Iterator[_Problem]:
    if not isinstance(options, dict):
        yield path, _NOT_A_MAPPING
        return
    if not _is_name(options.get("name")):
        yield (*path, "name"), f"is needed, as text of 1 to {MAX_NAME_LENGTH} characters"
    replicas = options.get("num_replicas")
    if type(replicas) is int and options.get("autoscaling_config") is not None:
        yield (*path, "num_replicas"), "must be auto or unset beside autoscaling_config"
    elif replicas not in (None, "auto") and not (
        type(replicas) is int and 0 < replicas <= MAX_REPLICAS
    ):
        yield (*path, "num_replicas"), f"must be auto, or a whole number from 1 to {MAX_REPLICAS}"
    yield from _mappings(options, path, "autoscaling_config", "ray_actor_options")
    if isinstance(actor := options.get("ray_actor_options"), dict):
        yield from _variable_problems(actor, (*path, "ray_actor_options"))


def _variable_problems(parent: Json, path: Path) -> Iterator[_Problem]:
    runtime_env, path = parent.get("runtime_env"), (*path, "runtime_env")
    if not isinstance(runtime_env, dict):
        return
    yield from _mappings(runtime_env, path, "env_vars")
    variables = runtime_env.get("env_vars")
    for name, value in variables.items() if isinstance(variables, dict) else ():
        if not isinstance(value, str):
            yield (*path, "env_vars", name), "has a variable whose value needs quotes"


def _mappings(parent: Json, path: Path, *keys: str) -> Iterator[_Problem]:
    wrong = (key for key in keys if not isinstance(parent.get(key), dict | None))
    return (((*path, key), _NOT_A_MAPPING) for key in wrong)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_NAME_LENGTH
