"""A real cause for each alert, on the demo's cluster. Only a service starts another Ray node."""

from e2e.harness import gpu_pool, release
from e2e.harness.driver import Driver
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.ray_service import RayService, serve_config
from e2e.monitoring import chart, troubled_jobs
from e2e.monitoring.cluster_metrics import ClusterMetrics
from e2e.waiting import until
from raytide.meta import kinds, names

_CLUSTER_ROLE = kinds.Kind("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles")
_WORKER = "workerGroupSpecs/0/template/spec"
_NOWHERE = {"no": "such-node"}


def cause_job_alerts(cluster: RayCluster, metrics: ClusterMetrics) -> None:
    """Causes each alert about jobs, waits for it, and deletes the jobs."""
    with troubled_jobs.created(cluster):
        for name in (name for name in chart.alerts() if "Job" in name):
            matchers = f'alertname="{name}",namespace="{cluster.api.namespace}"'
            metrics.prometheus.wait_for(f"ALERTS{{{matchers}}}")


def cause_service_alerts(service: RayService, metrics: ClusterMetrics) -> None:
    """Creates the service, causes each alert about services, waits for it, and deletes it again.

    Its replica runs on the head, and it gets no worker.
    """

    def config(version: str) -> str:
        return serve_config(version, ray_actor_options={"num_cpus": 0})

    def wait_for(name: str) -> None:
        matchers = f'alertname="RaytideService{name}",namespace="{service.api.namespace}"'
        metrics.prometheus.wait_for(f"ALERTS{{{matchers}}}")

    service.manifest["spec"]["serveConfigV2"] = config("v1")
    service.create()
    try:
        wait_for("NotStarting")
        service.wait_for("Ready")
        service.edit(serveConfigV2="[")
        wait_for("Invalid")
        service.edit(serveConfigV2=config("broken"))
        service.wait_for("ApplicationsRunning", "DeployFailed")
        wait_for("ApplicationsFailing")
        service.edit(serveConfigV2=config("v1"))
        service.wait_for("ApplicationsRunning")

        unplaced = {"headGroupSpec": {"template": {"spec": {"nodeSelector": _NOWHERE}}}}
        service.edit(upgradeStrategy={"type": "None"}, rayClusterConfig=unplaced)
        wait_for("UpgradeBlocked")
        service.edit(upgradeStrategy={"type": "NewCluster"})
        wait_for("UpgradeSlow")
        service.edit(upgradeStrategy={"progressDeadlineSeconds": 1})
        wait_for("RolledBack")

        # Without its agent the head is not ready, and it is the only endpoint.
        image = f"{names.AGENT_CONTAINER}=Not:An:Image"
        service.api.kubectl("set", "image", f"pod/{service.cluster().head()}", image)
        wait_for("AgentDown")
        wait_for("Down")
    finally:
        service.api.kubectl("delete", "rayservice", service.name)


def cause_pool_alerts(cluster: RayCluster, driver: Driver, metrics: ClusterMetrics) -> None:
    """Causes each alert about pools, waits for it, and deletes the pool and the actor again."""
    with gpu_pool.created(cluster.api, {}) as pool:
        driver("where_is(forgotten := actor(num_gpus=1, name='forgotten', lifetime='detached'))")
        metrics.wait_for_alerts("RaytideDetachedActorHoldsGpus")
        metrics.wait_for_scrape()
        driver("ray.kill(forgotten)")
        selector = {"matchLabels": _NOWHERE}
        pool.api.patch(kinds.GPU_POOL, pool.name, {"spec": {"nodeSelector": selector}})
        metrics.prometheus.wait_for('ALERTS{alertname="RaytidePoolNotReady"}')


def cause_pending_work_alerts(cluster: RayCluster, driver: Driver, metrics: ClusterMetrics) -> None:
    """Causes each alert about waiting work and failing workers, and waits for it.

    The work is left waiting, and the group unable to start a worker.
    """
    cluster.edit_group(maxReplicas=1)
    driver("(leaked := placement_group([{'GPU': 1}], 'PACK')) and None")
    driver("submit('huge', num_gpus=64), submit('plain', num_gpus=1)")
    metrics.wait_for_alerts(
        "RaytideWorkersPinned", "RaytideGpusIdle", "RaytideWorkCannotFit", "RaytideWorkAtLimit"
    )

    cluster.edit(
        {
            "workerGroupSpecs/0/maxReplicas": 4,
            f"{_WORKER}/containers/0/image": "localhost/no-such-image",
            f"{_WORKER}/containers/0/imagePullPolicy": "Never",
        }
    )
    metrics.wait_for_alerts("RaytideWorkersFailing")

    # The failing Pod goes, or it would stay the group's first pending reason.
    cluster.edit({f"{_WORKER}/nodeSelector": _NOWHERE})
    for name, pod in cluster.workers().items():
        if pod["status"]["phase"] == "Pending":
            cluster.api.delete(kinds.POD, name, grace=0)
    driver("(gang := ray.util.placement_group([{'GPU': 1}] * 2)) and None")
    metrics.wait_for_alerts("RaytideWorkersNotScheduled")
    metrics.prometheus.wait_for(f"raytide_cluster_gangs{{{metrics.matchers}}}")


def cause_head_alerts(cluster: RayCluster, metrics: ClusterMetrics) -> None:
    """Deletes the head, so that its replacement finds no node, and waits for the alerts."""
    cluster.edit({"headGroupSpec/template/spec/nodeSelector": _NOWHERE})
    # The workers go too: one that is stopped after its head sits out its grace period.
    for name in cluster.pods():
        cluster.api.delete(kinds.POD, name, grace=1)
    metrics.wait_for_alerts("RaytideClusterNotReady", "RaytideAutoscalerDown")


def cause_operator_alerts(
    cluster: RayCluster, installed: release.Release, metrics: ClusterMetrics
) -> None:
    """Takes a right from the operator and then stops it, and waits for the alert of each.

    Afterwards the operator runs again, with all its rights.
    """
    api, name = cluster.api.within(None), f"{release.NAME}-operator"
    rules = api.get(_CLUSTER_ROLE, name)["rules"]
    fewer = [rule for rule in rules if "rayclusters/status" not in rule["resources"]]
    try:
        api.patch(_CLUSTER_ROLE, name, {"rules": fewer})

        def a_pass_has_failed() -> bool:
            # Each edit asks for a new status, and the first may come before the right has gone.
            cluster.edit_group(priority=cluster.group()["priority"] + 1)
            return bool(metrics.prometheus.now('ALERTS{alertname="RaytideReconcilesFailing"}'))

        until("a pass to fail", a_pass_has_failed, timeout=60, interval=0.5)
    finally:
        api.patch(_CLUSTER_ROLE, name, {"rules": rules})
    try:
        installed.stop()
        metrics.prometheus.wait_for('ALERTS{alertname="RaytideOperatorDown"}')
    finally:
        installed.start()
