"""The default token gives way to a manifest's own settings for authentication."""

import pytest

from raytide.build import auth
from raytide.pods.summary import read_pod
from raytide.validation.raycluster import parse_cluster
from tests.factories import group, manifest, template
from tests.unit.manifests.rendering import GENERATED_TOKEN, IMAGE, from_secret, render, variable
from tests.unit.manifests.test_users_settings import everywhere, with_worker


def test_a_token_that_refers_to_another_variable_reaches_workers_and_the_sidecar():
    env = [variable("TEAM", "red"), variable("RAY_AUTH_MODE", "token")]
    env.append(variable("RAY_AUTH_TOKEN", "$(TEAM)-key"))

    pods = render(manifest(group("work"), head={"template": template(env=env)}, autoscaled=True))

    assert pods.token("work") == pods.token(name="autoscaler") == "red-key"


@pytest.mark.parametrize("default", ["token", "disabled"])
@pytest.mark.parametrize(
    ("team", "token"),
    [
        ({"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": "ours"}, "ours"),
        ({"RAY_AUTH_MODE": "disabled"}, None),
    ],
)
def test_auth_from_env_from_wins_over_the_default(default, team, token):
    pods = render(everywhere(envFrom=from_secret("team")), "--default-auth-mode", default)

    places = (("headgroup", "ray"), ("headgroup", "autoscaler"), ("work", "ray"))
    assert {pods.token(*place, team=team) for place in places} == {token}


def test_a_token_file_from_env_from_wins_too():
    volumes = {"volumes": [{"name": "key", "secret": {"secretName": "key"}}]}
    mounts = [{"name": "key", "mountPath": "/key"}]
    pods = render(everywhere(envFrom=from_secret("team"), volumeMounts=mounts, spec=volumes))

    sources = {"team": {"RAY_AUTH_TOKEN_PATH": "/key/text"}, "key": {"text": "filed"}}
    assert pods.token("work", **sources) == "filed"


@pytest.mark.parametrize("implementation", ["Raytide", "Ray"])
def test_an_env_from_about_something_else_leaves_the_default_token_in_force(implementation):
    head = {"template": template(envFrom=from_secret("team"))}
    options = {"implementation": implementation}
    pods = render(manifest(group("work"), head=head, autoscaled=True, autoscalerOptions=options))

    places = (("headgroup", "ray"), ("headgroup", "autoscaler"), ("work", "ray"))
    assert {pods.token(*place, team={"BUCKET": "b"}) for place in places} == {GENERATED_TOKEN}


def test_a_cluster_that_runs_with_an_enforced_token_keeps_it_beside_env_from():
    cluster = parse_cluster(everywhere(envFrom=from_secret("team")))

    chosen = auth.choose_auth(cluster, default="token", established="token")

    assert [entry["name"] for entry in chosen.env] == ["RAY_AUTH_MODE", "RAY_AUTH_TOKEN"]
    assert not chosen.unless_env_from


def test_the_mode_is_found_again_in_a_pod_whose_variables_do_not_show_it():
    body = everywhere(envFrom=from_secret("team"))
    head = render(body).pod()
    head["metadata"] |= {"uid": "u", "resourceVersion": "1", "creationTimestamp": None}
    cluster = parse_cluster(body)

    found = auth.established_mode([read_pod(head)], [])

    again = auth.choose_auth(cluster, default="disabled", established=found)
    assert again == auth.choose_auth(cluster, default="token")


@pytest.mark.parametrize(
    ("part", "fields"),
    [
        ("initContainers", {"args": ["until ray health-check; do sleep 1; done"]}),
        ("initContainers", {"restartPolicy": "Always", "image": "exporter:1"}),
        ("containers", {"image": "app:1", "envFrom": from_secret("team")}),
    ],
)
def test_the_default_token_reaches_every_container_of_the_template(part, fields):
    pods = template()
    pods["spec"].setdefault(part, []).append({"name": "own", "image": IMAGE} | fields)

    made = render(manifest(group("work", template=pods)))

    assert made.token("work", "own", team={}) == GENERATED_TOKEN


@pytest.mark.parametrize(
    "container",
    [
        {"readinessProbe": {"httpGet": {"path": "/api/version", "port": 8265}}},
        {
            "ports": [{"name": "dashboard", "containerPort": 8265}],
            "livenessProbe": {"httpGet": {"path": "/api/jobs/", "port": "dashboard"}},
        },
        {"lifecycle": {"postStart": {"exec": {"command": ["curl", "localhost:8265/api/jobs/"]}}}},
    ],
)
def test_a_pod_that_calls_the_dashboard_without_a_token_gets_no_default_one(container):
    pods = render(manifest(head={"template": template(**container)}))

    assert pods.token() is None
    assert ["gets no default token" in warning for warning in pods.warnings] == [True]


@pytest.mark.parametrize(
    "call", ["wget -qO- localhost:8265/api/gcs_healthz", "ray job list --address http://x:8265/"]
)
def test_a_call_that_works_with_a_token_leaves_it_on(call):
    probe = {"exec": {"command": ["bash", "-c", call]}}

    pods = render(manifest(head={"template": template(readinessProbe=probe)}))

    assert (pods.token(), pods.warnings) == (GENERATED_TOKEN, [])


def test_the_default_token_leaves_open_the_metrics_that_a_template_offers():
    offered = with_worker(ports=[{"name": "metrics", "containerPort": 8080}])

    assert offered.environment("work")["RAY_AUTH_SKIP_METRICS"] == "1"
    assert "RAY_AUTH_SKIP_METRICS" not in offered.environment()
