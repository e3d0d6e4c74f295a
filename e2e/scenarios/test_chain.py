"""The demo's cluster: the whole chain, and what a user and Prometheus see of it from outside.

The tests share one cluster, which the last few damage and delete.
"""

import json
import statistics
import time

import pytest
import requests
from packaging.version import Version

from e2e import commands, tools
from e2e.commands import CommandError
from e2e.harness import chain
from e2e.harness.driver import Driver
from e2e.harness.ray_service import RayService
from e2e.images import recipes
from e2e.monitoring import alert_causes, chart, server
from e2e.monitoring.cluster_metrics import ClusterMetrics, allow_metrics_without_token
from e2e.scenarios.manifests import ray_service
from e2e.waiting import until
from raytide.meta import kinds


@pytest.fixture(scope="module")
def prometheus(kubernetes):
    with server.running(kubernetes) as prometheus:
        yield prometheus


@pytest.fixture(scope="module")
def cluster(prometheus, deployed, ray_image):
    """Prometheus comes first, so that it looks for its targets while Ray starts."""
    with deployed(allow_metrics_without_token(chain.example(ray_image))) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def metrics(prometheus, cluster):
    return ClusterMetrics(prometheus, cluster)


@pytest.fixture(scope="module")
def driver(cluster):
    with Driver(cluster) as driver:
        yield driver


@pytest.fixture(scope="module")
def run(cluster, driver, metrics):
    """The hops of one run, and how long each task on a new worker waited by the tasks' clock."""
    metrics.wait_for_scrape()
    hops = chain.Chain(cluster, driver)
    up = list(hops.up())
    _, *began = sorted(task["time"] for task in driver("running()").values())
    submitted = began[-1] - up[-1].seconds
    return [*up, *hops.down()], [moment - submitted for moment in began]


def test_pending_gpu_tasks_become_pods_run_and_give_their_gpus_back(run, cluster, release):
    seen = [hop.who for hop in run[0]]
    assert seen[:5] == ["Ray", "autoscaler", "operator", "scheduler", "kubelet"]
    assert cluster.group()["replicas"] == len(cluster.workers(terminating=True)) == 1
    until("the list to be pruned", lambda: not cluster.group()["scaleStrategy"]["workersToDelete"])
    sidecar = cluster.sidecar_metrics()
    assert sidecar.total("raytide_autoscaler_decisions_total", action="launch") == 1
    assert sidecar.total("raytide_autoscaler_drains_total", outcome="accepted") == 2
    assert sidecar.total("process_resident_memory_bytes") < 100 * 2**20
    assert release.metrics().total("raytide_operator_pods_deleted_total", reason="Named") >= 2


def test_the_hops_histograms_add_up_to_the_time_that_the_tasks_waited(run, metrics):
    hops, waited = metrics.mean_hops(launches=2), statistics.mean(run[1])
    print(f"the tasks waited {waited:.2f} s; the hops took {sum(hops.values()):.2f} s: {hops}")
    assert sum(hops.values()) == pytest.approx(waited, rel=0.15)
    assert metrics.value("chain_duration_seconds_sum") == pytest.approx(2 * sum(hops.values()))


def test_a_healthy_run_starts_no_alert_but_that_for_its_idle_minimum(run, metrics):
    metrics.wait_for_alerts("RaytideGpusIdle")
    started = metrics.prometheus.now(f"ALERTS{{{metrics.matchers}}}")
    assert [series.labels["alertname"] for series in started] == ["RaytideGpusIdle"]


def test_the_charts_monitors_find_the_operator_the_sidecar_and_ray(metrics):
    for name, job in (
        ("raytide_cluster_ready", server.OPERATOR_JOB),
        ("raytide_autoscaler_active", server.AUTOSCALER_JOB),
        ("ray_node_cpu_count", server.RAY_JOB),
    ):
        found = metrics.prometheus.wait_for(f"{name}{{{metrics.matchers}}}")
        assert {series.labels["job"] for series in found} == {job}
        assert not [label for label in found[0].labels if label.startswith("exported_")]


def test_prometheus_has_a_page_for_a_browser(prometheus):
    with requests.Session() as session:
        session.trust_env = False
        assert "PromQL query" in session.get(prometheus.url, timeout=30).text


def test_promtool_accepts_both_programs_metrics(run, cluster, release, tier):
    with tier("promtool"):
        promtool = tools.promtool()
    for page in (cluster.sidecar_metrics(), release.metrics()):
        assert page.lines("raytide_")
        commands.run(promtool, "check", "metrics", stdin=page.text)


def test_ray_status_and_the_dashboard_show_a_worker_that_cannot_be_scheduled(cluster, driver):
    cluster.edit({"workerGroupSpecs/0/template/spec/nodeSelector": {"no": "such-node"}})
    driver("submit('a', 'b', num_gpus=1)")
    until("ray status", lambda: "unschedulable" in cluster.run_on_head("ray", "status"))
    fetch = "wget -qO- --header \"Authorization: Bearer $RAY_AUTH_TOKEN\" '%s'"
    url = "http://127.0.0.1:8265/api/cluster_status?format=1"
    page = json.loads(cluster.run_on_head("bash", "-c", fetch % url))
    assert "unschedulable" in page["data"]["clusterStatus"]
    assert cluster.status()["workerGroups"][0]["reason"] == "Unschedulable"
    driver("finish()")
    cluster.wait_for_workers(1)
    assert cluster.group()["replicas"] == 1
    cluster.apply()


def submit_job(cluster, image, name, env):
    """Runs `ray job submit` in a Pod of its own, and returns its phase and log."""
    program = (
        "import ray; print('GPUs:', ray.get(ray.remote(num_gpus=1)(ray.get_gpu_ids).remote()))"
    )
    address = f"--address=http://{cluster.name}-head-svc:8265"
    command = ["ray", "job", "submit", address, "--", "python", "-c", program]
    container = {"name": "client", "image": image, "command": command, "env": env}
    spec = {"restartPolicy": "Never", "containers": [container]}
    cluster.api.create(kinds.POD, {"metadata": {"name": name}, "spec": spec})

    def final_phase():
        phase = cluster.api.get(kinds.POD, name)["status"]["phase"]
        return phase in ("Succeeded", "Failed") and phase

    return until("the job", final_phase), cluster.api.kubectl("logs", name)


@pytest.mark.slow
@pytest.mark.skipif(Version(recipes.ray_version()) < Version("2.52"), reason="Ray has no tokens")
def test_a_job_is_submitted_through_the_head_service_with_the_token_only(cluster, ray_image):
    mode = {"name": "RAY_AUTH_MODE", "value": "token"}
    secret = {"secretKeyRef": {"name": cluster.name, "key": "auth_token"}}
    token = {"name": "RAY_AUTH_TOKEN", "valueFrom": secret}
    phase, log = submit_job(cluster, ray_image, "member", [mode, token])
    assert phase == "Succeeded" and "GPUs: [" in log and "GPUs: []" not in log

    guess = {"name": "RAY_AUTH_TOKEN", "value": "a-guess"}
    phase, log = submit_job(cluster, ray_image, "stranger", [mode, guess])
    assert phase == "Failed" and "Authentication" in log


def test_the_ray_container_has_no_kubernetes_credential(cluster):
    with pytest.raises(CommandError, match="No such file"):
        cluster.run_on_head("cat", "/var/run/secrets/kubernetes.io/serviceaccount/token")


@pytest.fixture(scope="module")
def alerts_caused_since(run, cluster, driver, metrics, release, serve_image):
    """Causes every alert, and returns the time at which that began."""
    start = time.time()
    service = RayService(cluster.api, ray_service(serve_image, ""))
    alert_causes.cause_service_alerts(service, metrics)
    alert_causes.cause_job_alerts(cluster, metrics)
    alert_causes.cause_pool_alerts(cluster, driver, metrics)
    alert_causes.cause_pending_work_alerts(cluster, driver, metrics)
    alert_causes.cause_head_alerts(cluster, metrics)
    alert_causes.cause_operator_alerts(cluster, release, metrics)
    return start


@pytest.mark.slow
def test_every_alert_has_a_real_cause_that_starts_it(alerts_caused_since, prometheus):
    started = prometheus.since(alerts_caused_since, "count by (alertname) (ALERTS)", step=0.5)
    assert {series.labels["alertname"] for series in started} == chart.alerts().keys()


@pytest.mark.slow
def test_every_query_of_the_dashboard_has_had_data(alerts_caused_since, prometheus, cluster):
    queries = chart.panel_queries(namespace=cluster.api.namespace, cluster=cluster.name)
    start = time.time() - 600
    answers = {name: prometheus.since(start, query) for name, query in queries}
    assert answers and [name for name, series in answers.items() if not series] == []


def test_deleting_the_cluster_leaves_nothing(cluster, prometheus):
    series = f'{{__name__=~"(raytide|kuberay)_.+",namespace="{cluster.api.namespace}"}}'
    prometheus.wait_for(series)
    assert cluster.children()
    cluster.api.kubectl("delete", "raycluster", cluster.name)
    until("every child to be gone", lambda: not cluster.children())
    until("its series to be gone", lambda: not prometheus.now(series))
