"""Whether a job's cluster is ready for it, and whether it still has the job's driver."""

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayjob.spec import SIDECAR_MODE
from raytide.meta.cause import Cause
from raytide.rayconfig.ports import ports_of
from raytide.rayconfig.resources import GPU, asks_for_no_gpu, ray_resources
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot


def dashboard_address(snapshot: Snapshot) -> str | None:
    """Returns the cluster's dashboard as host:port, once the job may start on it."""
    cluster, head = snapshot.cluster, snapshot.head
    stated = cluster.status.head if cluster else None
    if not (cluster and head and stated and stated.service_name and not cluster.terminating):
        return None
    # The cluster's status may still describe a head that has gone.
    if stated.pod_name not in (None, head.name) or not _has_enough_ready(snapshot):
        return None
    if cluster.parsed is None:
        return None
    domain = f"{snapshot.job.namespace}.svc.{snapshot.settings.cluster_domain}"
    return f"{stated.service_name}.{domain}:{ports_of(cluster.parsed.head).dashboard}"


def _has_enough_ready(snapshot: Snapshot) -> bool:
    assert snapshot.cluster and snapshot.head
    status, least = snapshot.cluster.status, snapshot.job.spec.min_ready_workers
    # KubeRay's submitter does not wait for workers, and makes its head unready as it ends.
    if snapshot.is_adopted and snapshot.job.mode == SIDECAR_MODE:
        return snapshot.head.ray.ready
    if status.is_true("Ready") if status.condition("Ready") else status.state == "ready":
        return True
    return (
        least is not None and snapshot.head.ready and (status.ready_worker_replicas or 0) >= least
    )


def pod_error(snapshot: Snapshot) -> Cause | None:
    """Returns what keeps a Pod of the cluster from starting, unless that is only a lack of room."""
    for pod in snapshot.pods:
        if error := pod.scheduled and not pod.terminating and (pod.ended or pod.problem):
            return Cause(error.reason, f"Pod {pod.name}: {error.reason}: {error.message}")
    groups = snapshot.cluster.status.worker_groups if snapshot.cluster else None
    failure = next((group.last_failure for group in groups or () if group.last_failure), None)
    return Cause(failure.reason, failure.message) if failure else None


def loss_of_head(snapshot: Snapshot) -> str | None:
    """Says how the head that may have had the job was lost, if the job cannot have survived."""
    cluster, status = snapshot.cluster, snapshot.status
    if cluster is None or cluster.terminating:
        return f"RayCluster {status.ray_cluster_name} was deleted"
    had = status.ray_cluster_status.head if status.ray_cluster_status else None
    # KubeRay's copy of the cluster's status is stale until it has seen the job.
    name = had.pod_name if had and (status.job_status or not snapshot.is_adopted) else None
    if snapshot.head and name in (None, snapshot.head.name):
        return None
    driver = snapshot.report.driver_ip if snapshot.report else ""
    keeps_records = (
        cluster.parsed and cluster.parsed.gcs_store and snapshot.job.mode != SIDECAR_MODE
    )
    if keeps_records and any(
        p.ip == driver != "" and p.live for p in snapshot.pods if not p.is_head
    ):
        return None
    ended = next((pod.ended for pod in snapshot.pods if pod.is_head and pod.ended), None)
    how = f"ended ({ended.reason}): {ended.message}" if ended else "was deleted"
    return f"The head Pod {name + ' ' if name else ''}{how}"


def can_add_node_for(resources: dict[str, float], cluster: RayCluster | None) -> bool:
    """Whether some worker group's nodes may hold these Ray resources, as far as the spec tells."""
    if cluster is None or not resources:
        return True
    for group in cluster.workers:
        known = ray_resources(group)
        # Ray detects what `ray start` is not told.
        detected = {"CPU", "memory"} | (set() if asks_for_no_gpu(group) else {GPU})
        missing = (
            name
            for name, amount in resources.items()
            if known.totals().get(name, amount if name in detected else 0) < amount
        )
        if (group.ceiling if cluster.autoscaled else group.desired_replicas) and not any(missing):
            return True
    return False
