"""`raytide render` on RayServices."""

import ast
import importlib.util
import json
import os
import re
from pathlib import Path

import pytest
import yaml

from raytide.build.options import BuildOptions
from raytide.build.rayservice import clusters, warnings
from raytide.build.template.serve import load_middleware
from raytide.meta import keys, names
from raytide.validation.rayservice import parse_service
from tests.factories import group
from tests.unit.cli.commands.test_render import objects, render, run
from tests.unit.cli.commands.test_render_jobs import commands, named
from tests.unit.cli.service_manifests import CONFIG, INCREMENTAL, ROLLING, service

SAMPLES = sorted(Path(os.environ.get("KUBERAY_SAMPLES") or os.devnull).glob("rayservices/*.yaml"))
CLUSTER, STRATEGY = "spec.rayClusterConfig", "spec.upgradeStrategy"
HEAD = f"{CLUSTER}.headGroupSpec.template.spec.containers[0]"
AUTOSCALED = {"autoscaled": True}


class BlockDumper(yaml.SafeDumper):
    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def only_problem(body, dumper=BlockDumper, newline="\n"):
    """Returns the severity, the file's line, the field and the cause of the one problem."""
    text = yaml.dump(body, Dumper=dumper, sort_keys=False)
    result = run("render", "-", stdin=text.replace("\n", newline).encode())
    (problem,) = result.stderr.splitlines()
    severity, place, field, cause = problem.split(": ", 3)
    assert result.exit_code == (severity == "error") and "hunter2" not in problem
    return severity, text.splitlines()[int(place.rpartition(":")[2]) - 1], field, cause


def with_head(container, **fields):
    body = service(**fields)
    head = body["spec"]["rayClusterConfig"]["headGroupSpec"]
    head["template"]["spec"]["containers"][0] |= container
    return body


@pytest.mark.parametrize("version", ["ray.io/v1", "ray.io/v1alpha1"])
def test_a_service_has_its_cluster_with_pods_an_agent_and_two_services(version):
    result = render(service() | {"apiVersion": version})

    head, worker = objects(result, "Pod")
    assert result.stderr == ""
    assert named(result, "RayCluster") == ["shop-xxxxx"]
    assert named(result, "Service") == ["shop-xxxxx-head-svc", "shop-head-svc", "shop-serve-svc"]
    assert names.serve_agent("shop-xxxxx") in named(result, "Role")
    assert names.AGENT_PROGRAM in commands(head)
    assert worker["metadata"]["labels"][keys.SERVE_LABEL] == "true"


def test_the_incremental_strategy_has_a_route_to_the_clusters_own_service():
    result = render(service(cluster=AUTOSCALED, upgradeStrategy=INCREMENTAL))

    (backend,) = objects(result, "HTTPRoute")[0]["spec"]["rules"][0]["backendRefs"]
    assert (named(result, "Gateway"), result.stderr) == (["shop-gateway"], "")
    assert backend["name"] in named(result, "Service")
    assert "shop-serve-svc" not in named(result, "Service")


def test_a_closed_head_gets_an_agent_pod_and_a_budget_counts_the_workers():
    workers, closed = (
        group(gpus=0, replicas=3, maxReplicas=3),
        {"networkPolicy": {"mode": "DenyAll"}},
    )
    result = render(service(workers, cluster=closed, disruptionBudget={"maxUnavailable": 1}))

    assert "shop-xxxxx-agent-xxxxx" in named(result, "Pod")
    assert objects(result, "PodDisruptionBudget")[0]["spec"]["minAvailable"] == 2


REDIS = {"redisAddress": "redis:6379", "externalStorageNamespace": "fixed"}
FIXED_STORE = {"gcsFaultToleranceOptions": REDIS}
CALLBACK = {"name": "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH", "value": "hunter2"}
QUEUED = {"labels": {keys.KUEUE_QUEUE_LABEL: "gpus"}}
ERRORS = [
    (service(suspend="yes"), "spec.suspend"),
    (service(upgradeStrategy={"type": "Roll"}), f"{STRATEGY}.type"),
    (service(group(minReplicas=3, maxReplicas=1)), f"{CLUSTER}.workerGroupSpecs[0].minReplicas"),
    (service() | {"kind": "Rayservice"}, "kind"),
]
WARNINGS = [
    (service(serveConfig="a"), "spec.serveConfig"),
    (service(suspend=True), "spec.suspend"),
    (service(serviceUnhealthySecondThreshold=0), "spec.serviceUnhealthySecondThreshold"),
    (service(upgradeStrategy={"maxSurge": 2}), f"{STRATEGY}.maxSurge"),
    (service(upgradeStrategy=INCREMENTAL | ROLLING), f"{STRATEGY}.clusterUpgradeOptions"),
    (
        service(cluster=AUTOSCALED, upgradeStrategy=INCREMENTAL, serveService={}),
        "spec.serveService",
    ),
    (
        service(metadata=QUEUED, upgradeStrategy=ROLLING | {"maxUnavailable": 0}),
        f"{STRATEGY}.maxUnavailable",
    ),
    (service(cluster=FIXED_STORE), f"{CLUSTER}.gcsFaultToleranceOptions.externalStorageNamespace"),
    (
        service(cluster={"head": {"rayStartParams": {"num_cpus": "0"}}}),
        f"{CLUSTER}.headGroupSpec.rayStartParams.num_cpus",
    ),
    (with_head({"command": ["ray start --head --block"]}), f"{HEAD}.command"),
    (
        service(serveService={"spec": {"ports": [{"name": "serve", "port": 80}]}}),
        "spec.serveService.spec.ports",
    ),
]


@pytest.mark.parametrize(
    ("severity", "body", "field"),
    [*(("error", *each) for each in ERRORS), *(("warning", *each) for each in WARNINGS)],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_problem_is_shown_once_with_its_line(severity, body, field):
    found, line, path, _ = only_problem(body)
    assert (found, path) == (severity, field)
    assert f"{field.rpartition('.')[2]}:" in line


def test_a_port_and_a_variable_are_named_by_their_place():
    port = with_head({"ports": [{"name": "serve", "containerPort": 9000}]})
    assert only_problem(port)[2] == f"{HEAD}.ports[0]"
    assert only_problem(with_head({"env": [CALLBACK]}))[2] == f"{HEAD}.env[0]"
    assert (
        "listens on 9000" in only_problem(service(config=CONFIG + "http_options: {port: 9000}"))[3]
    )


@pytest.mark.parametrize(
    "body",
    [
        service(cluster=FIXED_STORE, upgradeStrategy={"type": "None"}),
        service(metadata=QUEUED, upgradeStrategy=ROLLING | {"maxUnavailable": "25%"}),
        service(config=CONFIG + "proxy_location: HeadOnly\ntarget_capacity: 50\n"),
        service(config=CONFIG + "        user_config: {anything: 1, deployments: [{a: b}]}\n"),
        service(
            serveService={"spec": {"ports": [{"name": "serve", "port": 80, "targetPort": 8000}]}}
        ),
        with_head({"env": [{"name": "RAY_SERVE_ENABLE_HA_PROXY", "value": "0"}]}),
    ],
)
def test_what_only_looks_like_a_mistake_gets_no_warning(body):
    result = render(body)
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("severity", "last", "words"),
    [
        ("error", "        num_replicas: hunter2", "deployments[0].num_replicas must be"),
        ("error", "  x: hunter2: b", "is not valid YAML: "),
        ("error", "x: [hunter2", "is not valid YAML: "),
        ("error", "x: !!binary hunter2", "has a YAML tag"),
        ("warning", "        num_replica: hunter2", "did you mean num_replicas?"),
        ("warning", "        autoscaling_config: {min_replica: 1}", "did you mean min_replicas?"),
        ("warning", "    env_vars: {A: hunter2}", "applications[0].env_vars is unknown"),
        ("warning", "proxy_location: HeadOnly", "no Rolling upgrade"),
        ("warning", "target_capacity: 50", "no Rolling upgrade"),
        ("warning", "      - {name: B, ray_actor_options: {label_selector: {a: b}}}", "no Rolling"),
    ],
)
def test_a_problem_in_the_config_has_the_files_line(severity, last, words, newline):
    body = service(config=f"\n# comment\n{CONFIG}{last}\n", upgradeStrategy=ROLLING)
    found, line, field, cause = only_problem(body, newline=newline)
    assert (found, field, line.strip()) == (severity, "spec.serveConfigV2", last.strip())
    assert words in cause and "line " not in cause


def test_a_config_in_quotes_keeps_its_own_line_number():
    _, line, _, cause = only_problem(service(config=CONFIG + "proxy_location: x"), yaml.SafeDumper)
    assert "serveConfigV2:" in line and cause.startswith("line 9: proxy_location")


def test_the_groups_of_services_count_towards_a_files_limit():
    text = json.dumps(service(*(group(f"g{n}") for n in range(500)))) * 2
    assert "more than 1,000 groups" in run("render", "-", stdin=text).stderr


def test_the_known_keys_are_those_of_the_installed_ray():
    serve = Path(importlib.util.find_spec("ray").origin).parent / "serve"
    trees = (ast.parse((serve / name).read_text()) for name in ("schema.py", "config.py"))
    fields = {
        model.name: {line.target.id for line in model.body if isinstance(line, ast.AnnAssign)}
        for tree in trees
        for model in tree.body
        if isinstance(model, ast.ClassDef)
    }
    assert {holder: set(known) for holder, known in warnings.SERVE_KEYS.items()} == {
        "": fields["ServeDeploySchema"],
        "http_options": fields["HTTPOptionsSchema"],
        "grpc_options": fields["gRPCOptionsSchema"],
        "applications": fields["ServeApplicationSchema"],
        "deployments": fields["DeploymentSchema"],
        "ray_actor_options": fields["RayActorOptionsSchema"],
        "autoscaling_config": fields["AutoscalingConfig"],
    }


def test_the_variables_that_are_warned_of_are_those_that_the_start_script_tests():
    cluster = clusters.cluster_blueprint(parse_service(service()), BuildOptions()).cluster
    tested = re.findall(r"\$\{(RAY_\w+)#?(\w*)\}", load_middleware(cluster))
    assert dict(tested) == warnings.RULES_OUT_MIDDLEWARE


@pytest.mark.skipif(not SAMPLES, reason="needs samples: set KUBERAY_SAMPLES")
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_kuberays_samples_render(sample):
    result = run("render", sample, "-o", "json")
    assert result.exit_code == 0, result.stderr
    assert objects(result, "RayCluster") and "unknown" not in result.stderr
