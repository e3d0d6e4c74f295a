"""Reading Serve's answer into a report."""

import pytest

from raytide.protocol import serve as protocol
from raytide.protocol.agent import REPORT_KEY, AgentReport, read_serve_report
from raytide.protocol.serve import MAX_PODS, DeploymentReport, ServeReport
from raytide_agent.replies import DashboardError
from raytide_agent.serve import details
from raytide_agent.serve.details import Details, Work, occupied_nodes, read_applications
from tests.unit.agent.fake_serve import answer_of, replica
from tests.unit.ray_services import config_of

CONFIG, SECRET = config_of(), "hunter2-x'y"


def read(answer, config=CONFIG, **work):
    return read_applications(Details.of(answer), Work(**work), config)


def shown(message, config=CONFIG):
    return read(answer_of(config, message), {})[0].message


def test_a_deployment_has_its_counts_bounds_and_sizes():
    states = ("RUNNING", "PENDING_MIGRATION", "STARTING", "STOPPING")
    bounds = {"min_replicas": 1, "max_replicas": 9, "initial_replicas": None}
    answer = answer_of(
        CONFIG,
        target_num_replicas=3,
        replicas=[replica(f"w{n}", state) for n, state in enumerate(states)],
        deployment_config={"autoscaling_config": bounds, "max_replicas_per_node": 2},
    )
    bundles = [{"node_id": node, "unit_resources": {"GPU": 1}} for node in "aab"]
    (app,) = read(answer, placement_groups=[{"name": "actor-w1", "bundles": bundles}])
    assert app.deployments == [
        DeploymentReport(
            name="Model",
            status="HEALTHY",
            target=3,
            running=2,
            total=4,
            min_replicas=1,
            initial_replicas=1,
            max_replicas=9,
            resources={"GPU": 1, protocol.SHARE_OF_NODE: 0.5},
            bundles=[{"GPU": 2}, {"GPU": 1}],
        )
    ]


def test_a_proxy_alone_does_not_occupy_its_node():
    work = Work(
        nodes=[{"node_id": name, "node_ip": name} for name in "abcde"],
        actors=[{"node_id": "a", "actor_id": "proxy"}, {"node_id": "b", "actor_id": "other"}],
        tasks=[{"node_id": "a", "actor_id": "proxy"}, {"node_id": "c", "actor_id": None}],
        placement_groups=[{"bundles": [{"node_id": "d"}]}],
    )
    assert occupied_nodes(Details.of(answer_of(CONFIG)), work) == ["b", "c", "d", "w1"]


@pytest.mark.parametrize("answer", [None, [], {}, {"applications": []}])
def test_an_answer_that_is_not_serves_is_a_failed_call(answer):
    with pytest.raises(DashboardError, match="no applications"):
        Details.of(answer)


@pytest.mark.parametrize("value", [None, True, -1, float("nan"), [None], {"a": "\ud800"}])
def test_a_field_of_another_shape_counts_as_unset(value):
    fields = ("status", "target_num_replicas", "deployment_config", "required_resources")
    (app,) = read(answer_of(CONFIG, value, replicas=[], **dict.fromkeys(fields, value)))
    assert (app.message, app.deployments) == ("", [DeploymentReport(name="Model")])


@pytest.mark.parametrize(
    "config",
    [
        config_of(app={"runtime_env": {"env_vars": {"TOKEN": SECRET}}}),
        config_of(app={"args": {"models": [{"runtime_env": {"env_vars": {"TOKEN": SECRET}}}]}}),
        config_of(app={"args": {"key": SECRET}}),
        config_of({"user_config": SECRET}),
        config_of({"user_config": {"keys": [SECRET]}}),
        config_of({"ray_actor_options": {"runtime_env": {"env_vars": {"TOKEN": SECRET}}}}),
        config_of(app={"runtime_env": {"working_dir": f"https://me:{SECRET}@code.example/a.zip"}}),
    ],
)
def test_a_secret_of_the_order_or_of_serves_config_is_in_no_message(config):
    quoting = f"KeyError: {SECRET} in {[SECRET + chr(34)]!r}"
    of_order = read(answer_of(CONFIG, quoting), config)[0].message
    for message in (of_order, shown(quoting, config)):
        assert message.startswith("KeyError: <hidden> in") and "hunter2" not in message


def test_parts_of_secrets_are_hidden_and_names_of_packages_stay():
    runtime_env = {"pip": ["torch==9"], "working_dir": "https://me:hunter2.b@code.example/a.zip"}
    message = shown(
        'File "working_dir_files/https_me_hunter2_b_code_example_a/chat.py": no torch==9 at '
        "https://you:hunter2@index.example/simple?key=hunter2 "
        "[type=missing, input_value={'key': 'hun...ter2'}, input_type=dict]",
        config_of(app={"runtime_env": runtime_env}),
    )
    assert "torch==9" in message and "index.example/simple" in message
    assert "hun" not in message and "ter2" not in message


def test_a_long_message_keeps_its_ends_and_is_never_cut_inside_a_secret():
    message = shown(f"start{'-' * 5000}cause")
    assert (message[:5], message[-5:], len(message)) == ("start", "cause", 1500)
    huge = f"{SECRET}{'-' * (64 * 1024 - len(SECRET) + 1)}"
    assert "unter2" not in shown(huge, config_of(app={"args": {"key": SECRET}}))


def many_deployments(message, **fields):
    apps = [{"name": f"{n:030}"} for n in range(protocol.MAX_APPLICATIONS + 1)]
    answer = answer_of({"applications": apps}, message, **fields)
    for app in answer["applications"].values():
        app["deployments"] = {f"{n:030}": app["deployments"]["Model"] for n in range(3)}
    return answer


@pytest.mark.parametrize("letter", ["x", "\x1b", "\U0001f600"])
def test_the_operator_can_read_the_report_of_the_largest_service(letter):
    pods = [f"{n:063}" for n in range(MAX_PODS)]
    nodes = Details.of(answer_of(CONFIG, replicas=[*map(replica, pods)]))
    report = ServeReport(
        refusal=letter * 1000,
        applications=read(many_deployments(letter * 2000)),
        occupied=occupied_nodes(nodes, Work()),
        healthy=pods,
        busy=pods,
    )
    text = AgentReport(serve=report, problem=letter * 1000).model_dump_json(exclude_defaults=True)
    assert read_serve_report({"data": {REPORT_KEY: text}}).serve == report
    assert len(text.encode()) < 2**20, "a ConfigMap cannot hold it"
    assert sum(len(app.deployments) for app in report.applications) == protocol.MAX_DEPLOYMENTS
    assert 0 < sum(bool(app.message) for app in report.applications) <= details.MAX_MESSAGES


def test_what_no_report_can_hold_is_a_failed_call():
    wide = {f"{n:0200}": 1 for n in range(12)}
    with pytest.raises(DashboardError, match="too many to report"):
        read(many_deployments("", required_resources=wide))
    bundles = [{"node_id": str(n), "unit_resources": {"GPU": 1}} for n in range(64)]
    with pytest.raises(DashboardError, match="too many to report"):
        read(many_deployments(""), placement_groups=[{"name": "actor-w1", "bundles": bundles}])
    nodes = answer_of(CONFIG, replicas=[replica(f"{n:0200}") for n in range(1000)])
    with pytest.raises(DashboardError, match="too many to report"):
        occupied_nodes(Details.of(nodes), Work())
