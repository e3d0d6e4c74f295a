"""`raytide render`, from its arguments to its output."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from e2e import paths
from raytide_cli.main import app
from tests.factories import group, manifest, template

EXAMPLES = sorted((paths.ROOT / "deploy" / "examples").glob("*.yaml"))


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def render(*bodies, flags=()):
    text = yaml.safe_dump_all(bodies, sort_keys=False)
    return run("render", "-", "-o", "json", *flags, stdin=text)


def objects(result, kind):
    return [item for item in json.loads(result.stdout)["items"] if item["kind"] == kind]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_renders_alike_in_both_forms_with_no_warning(example):
    as_yaml, as_json = run("render", example), run("render", example, "-o", "json")

    assert (as_yaml.exit_code, as_yaml.stderr) == (0, "")
    listed = {"apiVersion": "v1", "kind": "List", "items": list(yaml.safe_load_all(as_yaml.stdout))}
    assert json.loads(as_json.stdout) == listed


def test_each_group_gets_one_pod_and_the_store_its_claim():
    groups = group("none", replicas=0), group("many", replicas=3, numOfHosts=2)

    result = render(manifest(*groups, gcsFaultToleranceOptions={"backend": "rocksdb"}))

    found = [pod["metadata"]["name"] for pod in objects(result, "Pod")]
    assert found == ["demo-head-xxxxx", "demo-none-worker-xxxxx", "demo-many-worker-xxxxx"]
    assert len(objects(result, "PersistentVolumeClaim")) == 1


def test_lists_are_opened_and_other_kinds_passed_over():
    service = {"apiVersion": "v1", "kind": "Service"}
    listed = {"apiVersion": "v1", "kind": "List", "items": [service, manifest(name="b")]}

    result = render(manifest(name="a"), {"apiVersion": "v1", "kind": "ConfigMap"}, listed)

    assert [s["metadata"]["name"] for s in objects(result, "Secret")] == ["a", "b"]
    assert (render(service).exit_code, render(service).stderr) == (
        0,
        "warning: <stdin>: holds no RayCluster, RayJob, RayCronJob or RayService\n",
    )


def test_flags_stand_in_for_the_operators_settings():
    flags = ["--namespace=team", "--sidecar-image=mine:1", "--default-auth-mode=disabled"]

    result = render(manifest(autoscaled=True), flags=[*flags, "--batch-scheduler=yunikorn"])

    (head,) = objects(result, "Pod")
    assert (head["metadata"]["namespace"], head["spec"]["schedulerName"]) == ("team", "yunikorn")
    assert head["spec"]["containers"][1]["image"] == "mine:1"
    assert objects(result, "Secret") == []


@pytest.mark.parametrize(
    ("body", "error"),
    [
        (manifest(group(replicas="2")), '[0].replicas: must be a whole number, not "2": remove'),
        (manifest(group(replicas=True)), "[0].replicas: must be a whole number, not true"),
        (manifest(suspend="false"), "spec.suspend: must be true or false"),
        (manifest(rayVersion=2.5), "spec.rayVersion: must be a string: put the value in quotes"),
        (manifest(head={"template": template(tty="yes")}), "containers[0].tty: must be true or"),
        (manifest(group(minReplicas=2, maxReplicas=1)), "[0].minReplicas: must not be above"),
        (manifest(group(gpus=0, gpu={"memory": 16})), "gpu.memory: 16 is 16 MiB"),
        (manifest() | {"apiVersion": "ray.io/v2"}, "apiVersion: must be ray.io/v1"),
        (manifest() | {"kind": "Raycluster"}, "did you mean RayCluster?"),
        (manifest() | {"metadata": []}, "metadata: must be a mapping"),
        ({"spec": {}}, "it has no kind"),
    ],
)
def test_after_an_error_nothing_is_printed(body, error):
    result = render(manifest(name="good"), body)

    assert (result.exit_code, result.stdout) == (1, "")
    assert error in result.stderr


def test_an_error_names_the_file_the_line_and_the_field(tmp_path):
    text = yaml.safe_dump(manifest(group(replicas=-1)))
    (file := tmp_path / "cluster.yaml").write_text(text)

    line = text.splitlines().index("    replicas: -1") + 1
    expected = f"error: {file}:{line}: spec.workerGroupSpecs[0].replicas: "
    assert run("render", file).stderr.startswith(expected)


def test_a_missing_file_a_folder_and_an_empty_file_are_errors(tmp_path):
    result = run("render", tmp_path / "missing", tmp_path, "-", stdin="# nothing")

    assert result.exit_code == 1
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == ["error"] * 3


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        (manifest(group(maxReplica=3)), "[0].maxReplica: unknown field; did you mean maxReplicas?"),
        (manifest(head={"template": template(volumemount=[])}), "did you mean volumeMounts?"),
        (manifest(autoscalerOptions={"resources": {"limit": {}}}), "did you mean limits?"),
        (manifest(metadata={"labels": {"volcano.sh/queue-name": "q"}}), "does not act on it"),
        (manifest(suspend=True), "spec.suspend: the Pods are created only once"),
    ],
)
def test_a_warning_does_not_stop_the_output(body, warning):
    result = render(body)

    assert (result.exit_code, len(objects(result, "Service"))) == (0, 1)
    assert warning in result.stderr


@pytest.mark.parametrize(("maker", "left"), [("RayJob", True), ("RayCluster", False)])
def test_only_a_cluster_that_the_operator_leaves_to_kuberay_is_said_to_be(maker, left):
    result = render(manifest(metadata={"labels": {"ray.io/originated-from-crd": maker}}))
    assert ("to KubeRay" in result.stderr) == left


def test_a_near_miss_of_a_flag_and_a_ray_too_old_to_autoscale_are_warned_of():
    params = {"num-gpu": "1", "num_cpus": "3", "dashboard-agent-grpc-port": "1", "node-name": "a"}
    result = render(manifest(group(rayStartParams=params), autoscaled=True, rayVersion="2.9.0"))
    assert result.exit_code == 0 and "not made for Ray before 2.46" in result.stderr
    assert re.findall(r"did you mean (\S+)\?", result.stderr) == ["num-gpus", "num-cpus"]


def test_a_field_of_a_newer_kubernetes_passes_through():
    result = render(manifest(head={"template": template(spec={"quantumLink": {"on": 1}})}))

    assert objects(result, "Pod")[0]["spec"]["quantumLink"] == {"on": 1}
    assert "quantumLink: unknown field; it is dropped, unless" in result.stderr


def test_the_installed_program_prints_no_control_codes_into_a_pipe():
    program = Path(sys.executable).with_name("raytide")
    text = yaml.safe_dump(manifest(**{"[red]\x1b[2J\n": 1}))
    command = [program, "render", "-", "-o=yaml"]

    done = subprocess.run(command, input=text, capture_output=True, text=True)

    assert done.returncode == 0
    assert "\x1b" not in done.stdout + done.stderr
    assert r"spec.[red]\x1b[2J\n: unknown field" in done.stderr


def test_version():
    assert run("--version").stdout.startswith("raytide 0.")


def nested_aliases():
    """Each list holds the one before, so no line is deep and the last stands for 5,400 levels."""
    return "- &a0 []\n" + "".join(f"- &a{n + 1} {'[' * 90}*a{n}{']' * 90}\n" for n in range(60))


def unknown_keys(count):
    return json.dumps(manifest(**{f"key{n}": 1 for n in range(count)}))


PAST_A_LIMIT = {
    "nested list aliases": (nested_aliases, "nested more than 100 levels deep, with aliases"),
    "unknown keys": (lambda: unknown_keys(200_000), "holds more than 100000 values"),
    "one large cluster": (lambda: json.dumps(manifest(rayVersion="1" * 2**22)), "than 3 MiB"),
    "aliased clusters": (
        lambda: f"- &a {json.dumps(manifest())}\n" + "- *a\n" * 250,
        "more than 250 RayClusters",
    ),
    "aliased groups": (
        lambda: f"- &a {json.dumps(manifest(*map(group, 'abcdefghi')))}\n" + "- *a\n" * 100,
        "more than 1,000 groups",
    ),
}


@pytest.mark.parametrize(("text", "error"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_file_past_a_limit_gives_one_error(text, error):
    result = run("render", "-", stdin=text())

    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and error in line


def test_a_files_warnings_are_bounded_and_hide_no_error():
    noisy = [manifest(name=f"c{n}", **{f"key{k}": 1 for k in range(40)}) for n in range(4)]

    result = render(*noisy, manifest(group(replicas=-1)))

    assert result.stderr.count("unknown field") == 50 and "has more warnings" in result.stderr
    assert result.exit_code == 1 and "[0].replicas" in result.stderr


def test_a_pod_group_counts_every_member_of_its_gang():
    groups = group("fixed", replicas=3, gpus=2), group("none", replicas=0)

    result = render(manifest(*groups, gangScheduling={"backend": "volcano"}))

    base, elastic = (found["spec"] for found in objects(result, "PodGroup"))
    assert (base["minMember"], base["minResources"]) == (4, {"cpu": "4", "hami.io/gpu": "6"})
    assert elastic["minMember"] == 1 and "minResources" not in elastic


def test_without_the_seccomp_profile_nothing_else_changes_and_so_no_hash():
    body = manifest(group(), autoscaled=True, tlsOptions={"enabled": True})
    usual = json.loads(render(body).stdout)
    bare = render(body, flags=["--set-seccomp-profile=false"]).stdout

    specs = [item["spec"] for item in usual["items"] if item["kind"] == "Pod"]
    containers = [c for spec in specs for c in (*spec["initContainers"], *spec["containers"])]
    profiles = [c.get("securityContext", {}).pop("seccompProfile", None) for c in containers]

    assert profiles.count({"type": "RuntimeDefault"}) == 3  # the sidecar, and two certificates
    assert "seccomp" not in bare and json.loads(bare) == usual
