"""Running `why`, `status` and `list` in this process, and clusters for them to explain."""

import json

from typer.testing import CliRunner

from e2e.waiting import until
from raytide.meta import keys, kinds, names
from raytide.protocol.report import Report, ReportedWorker, WaitingWork
from raytide_cli.main import app, normalize_kubectl_arguments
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
    return CliRunner().invoke(app, normalize_kubectl_arguments(arguments), catch_exceptions=False)


def why(cluster, **options):
    result = run(
        cluster.api, f"-n={cluster.api.namespace}", "why", cluster.name, "-ojson", **options
    )
    return json.loads(result.stdout)


def text_output(cluster, command, **options):
    named = [] if command == "list" else [cluster.name]
    result = run(cluster.api, command, *named, "-n", cluster.api.namespace, **options)
    assert result.exit_code == 0, result.stderr
    print(result.stdout)
    return result.stdout


def list_row(cluster, **options):
    lines = text_output(cluster, "list", **options).splitlines()
    return next(line for line in lines if line.startswith(f"{cluster.name} "))


def write_report(cluster, report):
    data = {"report.json": report if isinstance(report, str) else report.model_dump_json()}
    cluster.api.patch(kinds.CONFIG_MAP, names.report_config_map(cluster.name), {"data": data})


def cluster_with_changed_template(tenant, **fields):
    """A running cluster of one worker, whose template has then changed."""
    cluster = tenant.create(group(replicas=1, **fields), autoscaled=True)
    (old,) = cluster.wait_for_workers(1)
    cluster.kubelet.bind(old)
    cluster.run_all(1)
    cluster.edit({"workerGroupSpecs/0/template/spec/containers/0/image": "ray:next"})
    cluster.wait_for("PodsUpToDate", "False")
    return cluster, old


def successor(cluster, old):
    (new,) = cluster.wait_for_workers(2).keys() - {old}
    return new


def cluster_with_retiring_worker(tenant, seconds=200):
    """A cluster whose old worker is busy, with the report that the released sidecar writes."""
    cluster, old = cluster_with_changed_template(
        tenant, rollingUpdate={"drainTimeoutSeconds": seconds}
    )
    cluster.kubelet.run(successor(cluster, old))

    def marked():
        return cluster.pods()[old]["metadata"]["annotations"].get(keys.RETIRE_BY_ANNOTATION)

    deadline = until("the drain", marked)
    said = "it takes no new work, and goes when its work has ended"
    kept = ReportedWorker(pod=old, group="gpu", reason="Retiring", message=said)
    write_report(cluster, Report(workers=[kept]))
    return cluster, old, deadline


def cluster_with_pending_work(tenant, **options):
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
