"""`why`, `status` and `list` on garbled reports, clusters and Pods."""

import json

import pytest

from raytide.meta import keys, kinds, names
from raytide.protocol.report import Report
from tests.api.live_commands import (
    WAITS,
    cluster_with_pending_work,
    run,
    text_output,
    write_report,
)
from tests.factories import group, manifest


@pytest.mark.parametrize("name", ["absent", "a,b=c", "../pods"])
def test_an_unknown_cluster_is_one_line(api, name):
    result = run(api, "why", name, "-n", api.namespace)
    assert result.exit_code == 1
    absent = f'there is no RayCluster, RayJob, RayCronJob or RayService "{name}"'
    assert result.stderr == f"error: {absent} in namespace {api.namespace}\n"


@pytest.mark.parametrize("amount", ["NaN", "1e999", "[" * 2000])
def test_a_garbled_report_is_called_unreadable(tenant, amount):
    cluster = cluster_with_pending_work(tenant)
    report = Report(waiting=[WAITS.model_copy(update={"resources": {"memory": 7.0}})])
    write_report(cluster, report.model_dump_json().replace("7.0", amount))

    for shown in (text_output(cluster, "why"), text_output(cluster, "status")):
        assert f"{cluster.name}-autoscaler-report is unreadable" in shown and "NoGpuFree" in shown


def test_a_huge_amount_in_a_report_is_shown(tenant):
    cluster = cluster_with_pending_work(tenant)
    write_report(
        cluster, Report(waiting=[WAITS]).model_dump_json().replace('"GPU":1.0', '"memory":1e300')
    )

    assert "2 x task or actor (memory " in text_output(cluster, "why")


def owned_pod(owner, name, containers):
    metadata = owner["metadata"]
    labels = {keys.CLUSTER_LABEL: metadata["name"], keys.GROUP_LABEL: "gpu"}
    reference = {"apiVersion": names.API_VERSION, "kind": names.KIND, "controller": True}
    return {
        "metadata": {
            "name": name,
            "labels": labels | {keys.NODE_TYPE_LABEL: "worker"},
            "ownerReferences": [reference | {"name": metadata["name"], "uid": metadata["uid"]}],
        },
        "spec": {"containers": containers, "nodeName": "node"},
    }


def test_bad_clusters_and_pods_break_no_command_for_the_others(api):
    api.create(kinds.RAY_CLUSTER, manifest(name="good"))
    deep = manifest(group(), name="deep")
    deep["spec"]["headGroupSpec"]["template"]["x"] = json.loads("[" * 300 + "]" * 300)
    api.create(kinds.RAY_CLUSTER, deep)
    heavy = api.create(kinds.RAY_CLUSTER, manifest(group(), name="heavy"))
    ray = {"name": "ray", "image": "ray:test"}
    api.create(
        kinds.POD, owned_pod(heavy, "huge", [ray | {"resources": {"limits": {"memory": "16E"}}}])
    )
    api.create(kinds.POD, owned_pod(heavy, "wordy", [ray | {"args": ["a"] * 110_000}]))

    shown = {
        c: run(api, c, "-n", api.namespace).stdout for c in ("list", "status", "why", "preflight")
    }

    for output in shown.values():
        assert "good" in output and "heavy" in output and "cannot read it" not in output
    for command in ("status", "why", "preflight"):
        assert "nested more than 100 levels deep" in shown[command]
        assert "more than 100000 values" in shown[command]
    api.kubectl("delete", "rayclusters,pods", "--all", "--force", "--wait=false")
