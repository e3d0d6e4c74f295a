import json
import textwrap

import pytest

from raytide.meta.errors import SpecError
from raytide.validation.serve_config import is_valid_config, parse_serve_config

APP = "applications:\n- name: chat\n  import_path: chat:app\n"
DEPLOYMENT = f"{APP}  deployments:\n  - name: Model\n"
PARSED = {"applications": [{"name": "chat", "import_path": "chat:app"}]}
IN_APP, IN_DEPLOYMENT = "applications[0]", "applications[0].deployments[0]"


def causes(text):
    with pytest.raises(SpecError) as raised:
        parse_serve_config(text)
    assert {error.field for error in raised.value.errors} == {"spec.serveConfigV2"}
    return [error.cause for error in raised.value.errors]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "applications is needed"),
        ("# none\napplications:\n", 2, "applications is needed"),
        (f"applications: [{'a,' * 201}]", 1, "applications has more than 200"),
        ("applications:\n- chat", 2, f"{IN_APP} must be a mapping"),
        ("applications:\n- name: chat", 2, f"{IN_APP}.import_path is needed"),
        ("applications:\n- name: a\n  import_path: 'chat:'", 3, f"{IN_APP}.import_path is needed"),
        (APP.replace("name: chat", "name: 1"), 2, f"{IN_APP}.name must be text"),
        (APP.replace("chat", "c" * 201, 1), 2, f"{IN_APP}.name must be text of 1 to 200"),
        (f"{APP}  route_prefix: chat", 4, f"{IN_APP}.route_prefix must start with /"),
        (f"{APP}- {{name: b, import_path: b.c}}", 4, "applications[1].route_prefix is that of"),
        (f"{APP}- import_path: b.c\n  name: chat\n  route_prefix:", 5, "applications[1].name is"),
        (f"{APP}  args: [a]", 4, f"{IN_APP}.args must be a mapping"),
        (f"{APP}  runtime_env: a", 4, f"{IN_APP}.runtime_env must be a mapping"),
        (f"{APP}  runtime_env:\n    env_vars: [A]", 5, f"{IN_APP}.runtime_env.env_vars must be"),
        (
            f"{APP}  runtime_env:\n    env_vars:\n      A: a\n      B: 1",
            7,
            f"{IN_APP}.runtime_env.env_vars has a variable whose value needs quotes",
        ),
        (f"{APP}  deployments:", 4, f"{IN_APP}.deployments must be a list"),
        (f"{APP}  deployments: [Model]", 4, f"{IN_DEPLOYMENT} must be a mapping"),
        (f"{APP}  deployments:\n  - num_replicas: 1", 5, f"{IN_DEPLOYMENT}.name is needed"),
        *(
            (f"{DEPLOYMENT}    num_replicas: {n}", 6, f"{IN_DEPLOYMENT}.num_replicas must be auto,")
            for n in ("0", "-1", "1.5", "'2'", "100001", "[1]")
        ),
        (
            f"{DEPLOYMENT}    num_replicas: 1\n    autoscaling_config: {{}}",
            6,
            f"{IN_DEPLOYMENT}.num_replicas must be auto or unset",
        ),
        (f"{DEPLOYMENT}    autoscaling_config: 1", 6, f"{IN_DEPLOYMENT}.autoscaling_config must"),
        (f"{DEPLOYMENT}    ray_actor_options: 1", 6, f"{IN_DEPLOYMENT}.ray_actor_options must"),
        (
            f"{DEPLOYMENT}    ray_actor_options:\n      runtime_env: {{env_vars: {{A: yes}}}}",
            7,
            f"{IN_DEPLOYMENT}.ray_actor_options.runtime_env.env_vars has a variable",
        ),
        (f"{APP}proxy_location: Head", 4, "proxy_location must be EveryNode"),
        *(
            (f"{APP}{key}: 1", 4, f"{key} must be a mapping")
            for key in ("http_options", "grpc_options", "logging_config")
        ),
        *(
            (f"{APP}http_options:\n  port: {port}", 5, "http_options.port must be a port")
            for port in ("0", "65536", "http", "", "00008000a")
        ),
        *(
            (f"{APP}target_capacity: {capacity}", 4, "target_capacity must be a number")
            for capacity in ("-1", "101", "'101'", "50%", "nan")
        ),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_an_error_names_its_line_and_its_key(text, line, cause):
    (found,) = causes(text)
    assert found.startswith(f"line {line}: {cause}")


def test_a_config_leaves_room_for_the_levels_that_orders_add():
    assert causes(f"{APP}x: {'[' * 90}{']' * 90}") == ["is nested more than 90 levels deep"]


@pytest.mark.parametrize(
    "text",
    [
        APP.replace("\n", "\r\n"),
        APP.replace(": ", ":\t"),
        f"\ufeff{APP}",
        f"---\n{APP}...\n",
        f"{APP}---\n",
        f"\n{textwrap.indent(APP, '    ')}    ",
        json.dumps(PARSED, indent="\t"),
    ],
)
def test_the_ways_to_write_one_config_give_the_same(text):
    assert parse_serve_config(text) == PARSED


@pytest.mark.parametrize(
    "text",
    [
        "applications: []",
        "applications: [{import_path: chat.app}]",
        f"{APP}  route_prefix: null\n- {{name: b, import_path: b.c, route_prefix: null}}",
        f"{APP}  runtime_env: {{env_vars: null}}\n  unknown: 1\nunknown: 1",
        f"{APP}target_capacity:\nlogging_config:\nhttp_options: {{port: '8001'}}",
        f"{DEPLOYMENT}    num_replicas:\n    user_config: [1]",
        f"{DEPLOYMENT}    num_replicas: 2.0\n    autoscaling_config:",
        f"{DEPLOYMENT}    num_replicas: auto\n    autoscaling_config: {{min_replicas: '0'}}",
        f"{DEPLOYMENT}    ray_actor_options: {{num_cpus: '0.1'}}",
    ],
)
def test_what_serve_accepts_is_accepted(text):
    assert is_valid_config(parse_serve_config(text))


def test_a_capacity_in_quotes_becomes_a_number():
    assert parse_serve_config(f"{APP}target_capacity: '50'")["target_capacity"] == 50


def test_twenty_applications_can_share_an_anchor():
    variables = {f"NAME_{n}": "value" for n in range(100)}
    shared = {"import_path": "chat:app", "runtime_env": {"env_vars": variables}}
    apps = "".join(f"- {{<<: *app, name: a{n}, route_prefix: /a{n}}}\n" for n in range(20))
    config = parse_serve_config(f"shared: &app {json.dumps(shared)}\napplications:\n{apps}")
    assert config["applications"][19] == shared | {"name": "a19", "route_prefix": "/a19"}


@pytest.mark.parametrize(
    "variables", ["{TOKEN:hunter2}", "{TOKEN: a,hunter2}", "{TOKEN: [hunter2]}", "TOKEN=hunter2"]
)
def test_no_message_quotes_a_secret(variables):
    (cause,) = causes(f"{APP}  runtime_env:\n    env_vars: {variables}")
    assert cause.startswith("line 5") and "hunter2" not in cause
