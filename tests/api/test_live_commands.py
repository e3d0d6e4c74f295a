"""`why`, `status` and `list` with no sidecar of ours, with few rights, and as kubectl is used."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

from e2e import commands, paths
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide.meta.times import parse_timestamp
from raytide.protocol.report import Report, ReportedDecision
from raytide_cli.live.explain import advice
from tests.api.live_commands import (
    cluster_with_changed_template,
    cluster_with_pending_work,
    cluster_with_retiring_worker,
    list_row,
    run,
    successor,
    text_output,
    why,
    write_report,
)
from tests.factories import group


def test_the_report_is_joined_to_the_pods_and_not_trusted_once_the_sidecar_is_down(tenant):
    cluster = cluster_with_pending_work(tenant)
    (wait,) = why(cluster)["waiting"]
    assert (wait["count"], wait["hop"], wait["reason"]) == (2, "scheduler", "NoGpuFree")
    shown = run(
        cluster.api, "why", f"raycluster/{cluster.name}", "-n", cluster.api.namespace
    ).stdout
    assert "CardInsufficientMemory\\x1b[2J.\n" in shown and "\x1b" not in shown

    cluster.kubelet.run(cluster.head(), autoscaler={"running": {}})
    assert [problem["reason"] for problem in why(cluster)["problems"]] == ["AutoscalerStale"]
    cluster.kubelet.run(cluster.head(), autoscaler={"terminated": {"exitCode": 137}})
    found = why(cluster)
    assert [problem["reason"] for problem in found["problems"]] == ["AutoscalerDown"]
    assert [wait["kind"] for wait in found["waiting"]] == ["worker"] and found["missing"]


def test_under_rays_autoscaler_it_shows_what_kubernetes_knows_and_says_what_is_missing(tenant):
    found = why(cluster_with_pending_work(tenant, autoscalerOptions={"implementation": "Ray"}))
    assert [(wait["group"], wait["reason"]) for wait in found["waiting"]] == [("gpu", "NoGpuFree")]
    assert "Ray's own autoscaler runs" in found["missing"][0]


def test_a_reader_needs_no_more_and_the_contexts_namespace_is_the_default(tenant, tmp_path):
    cluster, api = cluster_with_pending_work(tenant), tenant.api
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
    cluster = cluster_with_pending_work(tenant)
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


def test_list_has_a_line_for_each_and_status_follows_changes(tenant):
    cluster = tenant.create(group(replicas=2))
    cluster.kubelet.bind(*cluster.wait_for_workers(2))
    cluster.run_all(2)
    lines = [line.split() for line in run(tenant.api, "-A", "list").stdout.splitlines()]
    own = next(line for line in lines if line[:2] == [tenant.api.namespace, cluster.name])
    assert own[2:8] == ["Ready", "2/2", "2", "-", "-", "off"] and lines[0][0] == "NAMESPACE"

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


def test_a_drains_deadline_is_shown_with_its_effect_and_its_field(tenant):
    cluster, old, deadline = cluster_with_retiring_worker(tenant)

    for shown in (text_output(cluster, "why"), text_output(cluster, "status")):
        assert f"Deadline for {old}: {deadline}, in " in shown and "kills the tasks" in shown
        assert "drainTimeoutSeconds (now 200)" in shown and "when its work has ended" not in shown
    assert "DrainDeadline in " in list_row(cluster)
    (kept,) = why(cluster)["keptWorkers"]
    assert kept["deadline"] == deadline and "kills" in kept["cause"]


def test_the_advice_on_a_drain_saves_the_worker(tenant):
    cluster, old, _ = cluster_with_retiring_worker(tenant)
    assert "onDrainTimeout of group gpu to Keep" in text_output(cluster, "why")

    cluster.edit({"workerGroupSpecs/0/rollingUpdate/onDrainTimeout": "Keep"})
    cluster.settle()
    past = {"annotations": {keys.RETIRE_BY_ANNOTATION: "2020-01-01T00:00:00Z"}}
    cluster.api.patch(kinds.POD, old, {"metadata": past})
    cluster.wait_for("PodsUpToDate", "False", "DrainTimedOut")

    (deadline,) = why(cluster)["deadlines"]
    assert (deadline["reason"], deadline["pods"]) == ("DrainKept", [old])
    assert deadline["secondsLeft"] < 0 and old in cluster.workers()


@pytest.mark.parametrize("hours", [-1, 1])
def test_times_are_right_on_a_machine_whose_clock_is_not(tenant, monkeypatch, hours):
    cluster, _, deadline = cluster_with_retiring_worker(tenant)
    true_time, began = time.time, time.time()
    monkeypatch.setattr(time, "time", lambda: true_time() + hours * 3600)

    found = json.loads(
        run(cluster.api, "status", cluster.name, "-n", cluster.api.namespace, "-ojson").stdout
    )

    assert 0 <= found["ageSeconds"] < 600
    left, due = found["deadlines"][0]["secondsLeft"], parse_timestamp(deadline)
    assert due - true_time() - 2 <= left <= due - began + 2


def test_an_update_on_a_full_pool_is_named_with_the_field_that_frees_it(tenant):
    cluster, old = cluster_with_changed_template(tenant, rollingUpdate={})
    cluster.kubelet.cannot_schedule(successor(cluster, old), "1 Insufficient hami.io/gpu")
    cluster.settle()

    for shown in (text_output(cluster, "why"), text_output(cluster, "status")):
        assert "1 x Pod of group gpu outdated" in shown and "Free or add GPUs" not in shown
        assert "Set rollingUpdate.maxUnavailable of group gpu to 1" in shown

    cluster.edit({"workerGroupSpecs/0/rollingUpdate/maxUnavailable": 1})
    until("the old worker to retire", lambda: why(cluster)["updates"][0]["retiring"])


def test_workers_that_nothing_replaces_are_counted_and_so_is_the_head(tenant):
    cluster, _ = cluster_with_changed_template(tenant)
    for shown in (text_output(cluster, "why"), text_output(cluster, "status")):
        assert "1 x Pod of group gpu outdated" in shown and "Set rollingUpdate" in shown

    cluster.edit({"headGroupSpec/template/spec/containers/0/image": "ray:next"})
    cluster.settle()

    assert [update["group"] for update in why(cluster)["updates"]] == ["headgroup", "gpu"]
    assert "2 x Pod outdated" in list_row(cluster)


def test_the_list_shows_that_workers_wait_and_one_group_has_no_fallback(tenant):
    cluster = tenant.create(group(), autoscaled=True)
    cluster.run_all(0)
    cluster.edit_group(replicas=2)
    for worker in cluster.wait_for_workers(2):
        cluster.kubelet.cannot_schedule(worker, "1 Insufficient hami.io/gpu")
    said = "its Pods have not come in 30 s: other groups go first"
    fallback = ReportedDecision(
        time="2026-01-01T00:00:00Z", group="gpu", action="fallback", message=said
    )
    write_report(cluster, Report(backed_off=["gpu"], decisions=[fallback]))
    cluster.settle()

    assert "2 x worker waiting: NoGpuFree" in list_row(cluster)
    shown = text_output(cluster, "status") + text_output(cluster, "why")
    assert "fallback" not in shown and "other group" not in shown

    cluster.edit({"workerGroupSpecs/-": group("spare")})
    cluster.settle()
    assert "BackedOff" in text_output(cluster, "why") and said in text_output(cluster, "status")


def test_with_no_operator_the_list_agrees_with_why(new_tenant):
    tenant = new_tenant()
    cluster = tenant.create(group(replicas=1))
    cluster.run_all(1)
    tenant.operator.kill()
    assert list_row(cluster).split()[1] == "Ready" and why(cluster)["problems"] == []

    cluster.edit_group(replicas=2)

    assert list_row(cluster).split()[1:3] == ["OperatorBehind", "1/2"]
    assert [problem["reason"] for problem in why(cluster)["problems"]] == ["OperatorBehind"]


def test_a_deletion_names_what_it_waits_for_and_blames_no_operator(tenant):
    cluster = tenant.create(group(), metadata={"finalizers": ["example.com/hold"]})
    cluster.run_all(0)
    cluster.api.delete(kinds.RAY_CLUSTER, cluster.name)

    (problem,) = why(cluster)["problems"]

    assert problem["reason"] == list_row(cluster).split()[1] == "Terminating"
    assert "example.com/hold" in problem["cause"]
    cluster.api.patch(kinds.RAY_CLUSTER, cluster.name, {"metadata": {"finalizers": None}})


def test_a_namespaces_viewer_sees_all_that_its_admin_does(tenant, tmp_path):
    (cluster, _, deadline), api = cluster_with_retiring_worker(tenant), tenant.api
    api.kubectl("create", "serviceaccount", "viewer")
    account = f"--serviceaccount={api.namespace}:viewer"
    api.kubectl("create", "rolebinding", "viewer", "--clusterrole=view", account)
    api.kubectl("create", "role", "rays", "--verb=get,list", "--resource=rayclusters")
    api.kubectl("create", "rolebinding", "rays", "--role=rays", account)
    config = yaml.safe_load(Path(api.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.kubectl("create", "token", "viewer").strip()}
    (path := tmp_path / "viewer").write_text(yaml.safe_dump(config))
    until(
        "its rights", lambda: run(api, "list", "-n", api.namespace, kubeconfig=path).exit_code == 0
    )

    found = why(cluster, kubeconfig=path)

    assert (found["problems"], found["missing"]) == ([], [])
    assert found["deadlines"][0]["time"] == deadline and found["updates"][0]["outdated"] == 1
    assert list_row(cluster, kubeconfig=path).split()[1] == "Ready"
    assert deadline in text_output(cluster, "status", kubeconfig=path)
    checked = run(api, "preflight", "-n", api.namespace, kubeconfig=path).stdout
    assert "RayCluster CRD: unknown" in checked and f"/{cluster.name}\n" in checked


def test_the_manual_explains_every_reason():
    page = (paths.ROOT / "docs" / "troubleshooting.md").read_text()
    assert [reason for reason in (*advice.WAITS, *advice.KEPT) if f"`{reason}`" not in page] == []
