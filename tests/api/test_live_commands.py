"""`why`, `status` and `list` with no sidecar of ours, with few rights, and as kubectl is used."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from e2e import commands, paths
from e2e.waiting import until
from raytide.api.report import Report, WaitingWork
from raytide.kube import kinds
from raytide_cli.live import advice
from raytide_cli.main import app, as_the_parser_wants
from tests.factories import group

WAITS = WaitingWork(
    kind="task or actor",
    resources={"GPU": 1},
    count=2,
    reason="WorkersStarting",
    message="",
    since="2026-01-01T00:00:00Z",
    groups=["gpu"],
)


def run(api, *words, kubeconfig=None):
    arguments = ["--kubeconfig", str(kubeconfig or api.env["KUBECONFIG"]), *words]
    return CliRunner().invoke(app, as_the_parser_wants(arguments), catch_exceptions=False)


def why(cluster, **options):
    result = run(
        cluster.api, f"-n={cluster.api.namespace}", "why", cluster.name, "-ojson", **options
    )
    return json.loads(result.stdout)


def reporting(tenant, **options):
    """A cluster whose sidecar has reported two tasks, and whose worker finds no GPU."""
    cluster = tenant.create(group(replicas=1), autoscaled=True, **options)
    cluster.kubelet.run(cluster.head())
    (worker,) = cluster.wait_for_workers(1)
    cluster.kubelet.cannot_schedule(worker, "1 CardInsufficientMemory\x1b[2J. preemption: no")
    data = {"report.json": Report(waiting=[WAITS]).model_dump_json()}
    if not options:
        cluster.api.patch(kinds.CONFIG_MAP, f"{cluster.name}-autoscaler-report", {"data": data})
    cluster.settle()
    return cluster


def test_the_report_is_joined_to_the_pods_and_not_trusted_once_the_sidecar_is_down(tenant):
    cluster = reporting(tenant)
    (wait,) = why(cluster)["waiting"]
    assert (wait["count"], wait["hop"], wait["reason"]) == (2, "scheduler", "NoGpuFree")
    text = run(cluster.api, "why", f"raycluster/{cluster.name}", "-n", cluster.api.namespace).stdout
    assert "CardInsufficientMemory\\x1b[2J.\n" in text and "\x1b" not in text

    cluster.kubelet.run(cluster.head(), autoscaler={"running": {}})
    assert [problem["reason"] for problem in why(cluster)["problems"]] == ["AutoscalerStale"]
    cluster.kubelet.run(cluster.head(), autoscaler={"terminated": {"exitCode": 137}})
    found = why(cluster)
    assert [problem["reason"] for problem in found["problems"]] == ["AutoscalerDown"]
    assert [wait["kind"] for wait in found["waiting"]] == ["worker"] and found["missing"]


def test_under_rays_autoscaler_it_shows_what_kubernetes_knows_and_says_what_is_missing(tenant):
    found = why(reporting(tenant, autoscalerOptions={"implementation": "Ray"}))
    assert [(wait["group"], wait["reason"]) for wait in found["waiting"]] == [("gpu", "NoGpuFree")]
    assert "Ray's own autoscaler runs" in found["missing"][0]


def test_a_reader_needs_no_more_and_the_contexts_namespace_is_the_default(tenant, tmp_path):
    cluster, api = reporting(tenant), tenant.api
    api.kubectl("create", "serviceaccount", "reader")
    api.kubectl("create", "role", "reader", "--verb=get,list", "--resource=rayclusters,configmaps")
    api.kubectl(
        "create",
        "rolebinding",
        "reader",
        "--role=reader",
        f"--serviceaccount={api.namespace}:reader",
    )
    config = yaml.safe_load(Path(api.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.kubectl("create", "token", "reader").strip()}
    config["contexts"][0]["context"]["namespace"] = api.namespace
    context = config["contexts"][0]["name"]
    (unchosen := tmp_path / "unchosen").write_text(yaml.safe_dump(config | {"current-context": ""}))
    (path := tmp_path / "reader").write_text(yaml.safe_dump(config))

    until("its rights", lambda: run(api, "list", kubeconfig=path).exit_code == 0)

    found = why(cluster, kubeconfig=path)
    assert found["waiting"][0]["count"] == 2 and "may not read pods" in found["missing"][0]
    assert found["waiting"][0]["reason"] == "NoGpuFree"
    assert cluster.name in run(api, "list", "--context", context, kubeconfig=unchosen).stdout
    everywhere = run(api, "list", "-A", kubeconfig=path)
    assert everywhere.exit_code == 1 and "forbidden" in everywhere.stderr


def test_a_dead_operator_and_a_lost_head_are_problems(new_tenant):
    tenant = new_tenant()
    cluster = reporting(tenant)
    tenant.operator.kill()
    assert why(cluster)["problems"] == []
    lost = [{"type": "Ready", "status": "False"}, {"type": "ContainersReady", "status": "True"}]
    tenant.api.patch(kinds.POD, cluster.head(), {"status": {"conditions": lost}}, "status")
    cluster.edit_group(replicas=3)
    found = why(cluster)
    assert [problem["reason"] for problem in found["problems"]] == [
        "OperatorBehind",
        "HeadNotReady",
    ]
    assert found["missing"]


@pytest.mark.parametrize("name", ["absent", "a,b=c", "../pods"])
def test_an_unknown_cluster_is_one_line(api, name):
    result = run(api, "why", name, "-n", api.namespace)
    assert result.exit_code == 1
    assert result.stderr == f'error: there is no RayCluster "{name}" in namespace {api.namespace}\n'


def test_list_has_a_line_for_each_and_status_follows_changes(tenant):
    cluster = tenant.create(group(replicas=2))
    cluster.kubelet.bind(*cluster.wait_for_workers(2))
    cluster.run_all(2)
    lines = [line.split() for line in run(tenant.api, "-A", "list").stdout.splitlines()]
    row = next(line for line in lines if line[:2] == [tenant.api.namespace, cluster.name])
    assert row[2:8] == ["Ready", "2/2", "2", "-", "-", "off"] and lines[0][0] == "NAMESPACE"

    program = Path(sys.executable).with_name("raytide")
    words = ["status", cluster.name, "-n", tenant.api.namespace, "--watch"]
    command = [*commands.DIE_WITH_PARENT, program, *words]
    with subprocess.Popen(command, env=tenant.api.env, stdout=subprocess.PIPE, text=True) as watch:
        try:
            desired = (line.split()[1] for line in watch.stdout if line.startswith("gpu "))
            assert next(desired) == "2"
            cluster.edit_group(replicas=3)
            assert "3" in desired
        finally:
            watch.kill()


def test_the_manual_explains_every_reason():
    page = (paths.ROOT / "docs" / "troubleshooting.md").read_text()
    assert [reason for reason in (*advice.WAITS, *advice.KEPT) if f"`{reason}`" not in page] == []
